"""What is asked of each coup, compiled: the nodes to evaluate, and how their values make a key.

Draws and lucky cards do not depend on the cards. So coups are first sorted by all that is asked of
their cards, and for each class every case of the draws is then run at once.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations, islice, product
from math import comb, gcd, prod
from operator import itemgetter
from typing import Any, NamedTuple, Protocol, cast

import numpy as np

from exact.common.cache import cached
from exact.common.errors import InputError, listed, quote
from exact.common.progress import paced
from exact.engine.arithmetic import Array
from exact.engine.deals import PLAYER, SHAPES
from exact.game.cards import KINDS, Card
from exact.language.circuit import Circuit, Node, needed, run
from exact.language.scope import Draw, LuckyCards
from exact.language.values import NAMED, Scalar, same_card, truth
from exact.language.vocabulary import Vocabulary

MAX_CASES = 300_000  # of the draws and lucky cards together, in one coup
MAX_VISITS = 50_000_000  # of a case, over all the classes of coups
MAX_RESULTS = 2_000_000  # different sets of values, likewise

_VISITS_TO_LIST_A_CASE = 6
_VISITS_A_CLASS = 100
_FEW_VISITS = 1_000_000  # too quick to report on
_MOST_DOUBTS = 3  # in one message

Values = tuple[int, ...]
Key = tuple[Any, ...]  # a value for each term
Columns = Mapping[Node, Array]  # each node's value in each class of coups

# For each different card of a coup, how many times each lucky leaf multiplies by it.
_Uses = tuple[Values, ...]

_DECK = len(KINDS["card"])
_CERTAIN = Fraction(1)


def _require_few(number: int, limit: int) -> None:
    if number > limit:
        raise InputError(
            "The draws and lucky cards have too many cases to visit. Use fewer draws or values, "
            "and apply lucky to whole lists, such as lucky(player.cards)."
        )


class Reading(NamedTuple):
    """Several nodes, which may depend on chance, and what their values mean together.

    In a key it stands as a frozenset of (meaning, chance). `meaning` is the same for every shape.
    """

    nodes: tuple[Node, ...]
    meaning: Callable[[Values], Hashable]


class Term(Hashable, Protocol):
    """Anything that has one value, or one set of chances, in each coup.

    One that reads the cards only through expressions may say so, with `in_words = True`. The order
    of a hand's first two cards then matters only if they are named.
    """

    def compile(self, words: Vocabulary) -> Scalar | Reading: ...


def _reading_of(circuit: Circuit, scalar: Scalar) -> Reading:
    def meaning(values: Values) -> Hashable:
        value, defined = values
        if not defined:  # it reads an undrawn card
            return None
        if scalar.kind in NAMED:
            return NAMED[scalar.kind][value]
        whole, remainder = divmod(value, scalar.denominator)
        return Fraction(value, scalar.denominator) if remainder else whole

    return Reading((circuit.choice(scalar.defined, scalar.node, 0), scalar.defined), meaning)


class _Reader:
    """Gives a term's part of each key. `card_nodes` are all that it needs of a coup."""

    def __init__(self, circuit: Circuit, term: Scalar | Reading) -> None:
        self._is_scalar = isinstance(term, Scalar)
        self.nodes, self._meaning = _reading_of(circuit, term) if isinstance(term, Scalar) else term
        self._random = [node for node in needed(*self.nodes, stop=_is_certain) if node.chance]
        self._draws = [node for node in self._random if node.operation == "draw"]
        self._lucky = [node for node in self._random if node.operation == "lucky"]
        sources = [node.source for node in self._random]
        self._sources = tuple(each for each in sources if isinstance(each, Draw))
        self._lucky_cards = next((each for each in sources if isinstance(each, LuckyCards)), None)
        inputs = [each for node in self._random for each in node.inputs]
        self._known = list(filter(_is_certain, dict.fromkeys([*self.nodes, *inputs])))

        self._seats = sorted({seat for leaf in self._lucky for seat in leaf.seats})
        self._identical = {pair: same_card(circuit, *pair) for pair in combinations(self._seats, 2)}
        self.card_nodes = [*self._known, *self._identical.values()]

    def read(self, columns: Columns) -> list[object]:
        if not self._random:
            rows = list(zip(*(columns[node].tolist() for node in self.nodes), strict=True))
            if self._is_scalar:
                return list(map(self._meaning, rows))
            certain = {x: frozenset([(self._meaning(x), _CERTAIN)]) for x in dict.fromkeys(rows)}
            return [certain[row] for row in rows]

        situations = list(self._situations(columns))
        different = sorted(set(situations), key=itemgetter(1))  # so that cases are reused
        visits = 0
        for uses, classes in Counter(uses for _, uses in different).items():
            cases = len(_cases(self._sources, self._lucky_cards, uses).weights)
            visits += _VISITS_TO_LIST_A_CASE * cases + classes * (cases + _VISITS_A_CLASS)
            _require_few(visits, MAX_VISITS)

        meaning = cache(self._meaning)
        found = {}
        results = 0
        slow = paced(different, len(different), "classes of coups")
        for known, uses in different if visits < _FEW_VISITS else slow:
            weights: Counter[Hashable] = Counter()
            for values, weight in self._weights(known, uses).items():
                weights[meaning(values)] += weight
            total = weights.total()
            found[known, uses] = frozenset((x, Fraction(n, total)) for x, n in weights.items())
            results += len(weights)
            _require_few(results, MAX_RESULTS)
        return [found[situation] for situation in situations]

    def _situations(self, columns: Columns) -> Iterator[tuple[Values, _Uses]]:
        """For each class of coups, all that its chances depend on."""
        classes = len(next(iter(columns.values())))
        table = np.array([columns[node] for node in self.card_nodes], np.int64)
        for row in table.reshape(len(self.card_nodes), classes).T.tolist():
            first_copy = {seat: seat for seat in self._seats}
            for (earlier, later), holds in zip(
                self._identical, row[len(self._known) :], strict=True
            ):
                if holds:
                    first_copy[later] = first_copy[earlier]
            copies = [[first_copy[seat] for seat in leaf.seats] for leaf in self._lucky]
            uses = (tuple(leaf.count(card) for leaf in copies) for card in set(first_copy.values()))
            yield tuple(row[: len(self._known)]), tuple(sorted(uses))

    def _weights(self, known: Values, uses: _Uses) -> Counter[Values]:
        """How many equally likely cases give each set of values."""
        cases = _cases(self._sources, self._lucky_cards, uses)
        pairs = zip(self._known, known, strict=True)
        arrays = {node: np.array([value], node.dtype) for node, value in pairs}
        drawn = dict(zip([*self._draws, *self._lucky], cases.values, strict=True))
        values = run(self._random, arrays, lambda leaf: drawn[leaf].astype(leaf.dtype))
        results = [np.broadcast_to(values[node], len(cases.weights)) for node in self.nodes]

        weights: Counter[Values] = Counter()
        for row, weight in zip(np.array(results).T.tolist(), cases.weights, strict=True):
            weights[tuple(row)] += weight
        return weights


def _is_certain(node: Node) -> bool:
    return not node.chance


class _Cases(NamedTuple):
    """`values[leaf, case]`, for the draws and then the lucky leaves, and each case's weight."""

    values: Array
    weights: list[int]


@cached
def _cases(draws: tuple[Draw, ...], lucky_cards: LuckyCards | None, uses: _Uses) -> _Cases:
    factors: list[dict[Values, int]] = [
        {(value,): weight for value, weight in zip(draw.numerators, draw.weights, strict=True)}
        for draw in draws
    ]
    if lucky_cards:
        factors.append(_lucky_products(lucky_cards, uses))
    _require_few(prod(map(len, factors)), MAX_CASES)
    rows, weights = [], []
    for case in product(*(factor.items() for factor in factors)):
        rows.append([value for values, _ in case for value in values])
        weights.append(prod(weight for _, weight in case))
    return _Cases(np.array(rows, np.int64).T, weights)


def _lucky_products(lucky_cards: LuckyCards, uses: _Uses) -> dict[Values, int]:
    """Weights for the values of the lucky leaves, over the coup's different cards."""
    multiplier = lucky_cards.multiplier
    multipliers = list(zip(multiplier.numerators, multiplier.weights, strict=True))

    # By how many of the cards are lucky: the products, weighted by the multipliers' own weights.
    states: Counter[tuple[int, Values]] = Counter({(0, (1,) * len(uses[0])): 1})
    for powers in uses:
        for (lucky, products), weight in list(states.items()):
            for factor, factor_weight in multipliers:
                pairs = zip(products, powers, strict=True)
                grown = tuple(value * factor**power for value, power in pairs)
                states[lucky + 1, grown] += weight * factor_weight
        _require_few(len(states), MAX_CASES)

    just_those = [
        _chance_of_just_those(lucky_cards.how_many, lucky, len(uses))
        / sum(multiplier.weights) ** lucky
        for lucky in range(len(uses) + 1)
    ]
    scale = prod({chance.denominator for chance in just_those})
    whole = [int(chance * scale) for chance in just_those]
    common = gcd(*whole)
    weights: Counter[Values] = Counter()
    for (lucky, products), weight in states.items():
        weights[products] += weight * (whole[lucky] // common)
    return +weights


def _chance_of_just_those(how_many: Draw, lucky: int, cards: int) -> Fraction:
    """The chance that, of so many different cards, a given few are lucky and the rest are not."""
    chance = Fraction(0)
    for drawn, weight in zip(how_many.numerators, how_many.weights, strict=True):
        if drawn >= lucky:
            chance += Fraction(weight * comb(_DECK - cards, drawn - lucky), comb(_DECK, drawn))
    return chance / sum(how_many.weights)


class Questions:
    """Terms, and conditions given, compiled for the coups of one shape.

    `roots` are the nodes to evaluate on the cards. Another shape's questions are these very ones if
    they have the same `nodes`.
    """

    def __init__(self, words: Vocabulary, terms: Sequence[Term], given: Sequence[Term]) -> None:
        circuit, self.shape = words.circuit, words.shape
        self._readers = [_Reader(circuit, term.compile(words)) for term in terms]
        self._holds = circuit.all([truth(cast(Scalar, each.compile(words))) for each in given])
        if words.slips:
            raise InputError(words.slips[0])
        in_words = all(getattr(term, "in_words", False) for term in (*terms, *given))
        self.seats_named = words.seats_named if in_words else set(words.shape)
        self._checks = [self._doubt(words, terms, given)] if words.doubts else []
        readers = self._readers + self._checks
        self.nodes = [self._holds, *(node for each in readers for node in each.nodes)]
        card_nodes = [node for each in readers for node in each.card_nodes]
        self.roots = list(dict.fromkeys([self._holds, *card_nodes]))

    def _doubt(self, words: Vocabulary, terms: Sequence[Term], given: Sequence[Term]) -> _Reader:
        """Refuses any coup whose key would change if undrawn cards were passed over."""
        circuit = words.circuit
        other = Questions(Vocabulary(circuit, words.shape, pass_over=True), terms, given)
        ours = [node for reader in self._readers for node in reader.nodes]
        same = circuit.implies(self._holds, circuit.all(map(circuit.equal, ours, other.nodes[1:])))
        agree = circuit.all([circuit.equal(self._holds, other._holds), same])

        def refuse(values: Values) -> None:
            if not values[0]:
                calls = dict(islice(words.doubts.items(), _MOST_DOUBTS))
                raise InputError(
                    f"{listed(quote(call, 100) for call in calls)} can meet a card that was not "
                    "drawn, and it matters whether that card is passed over or voids the whole. "
                    f"To pass over it, write {listed(calls.values())}. To need every card, join a "
                    "test to the condition with 'and', such as size == 6 or player.size == 3."
                )

        return _Reader(circuit, Reading((agree,), refuse))

    def keys(self, columns: Columns) -> list[Key | None]:
        """The key of each class of coups. None where what is given does not hold."""
        for check in self._checks:
            check.read(columns)
        values = [reader.read(columns) for reader in self._readers]
        rows = zip(columns[self._holds].tolist(), *values, strict=True)
        return [row[1:] if row[0] else None for row in rows]


def compile_terms(terms: Sequence[Term], given: Sequence[Term] = ()) -> list[Questions]:
    """The questions for each of the SHAPES."""
    circuit = Circuit()
    return [Questions(Vocabulary(circuit, shape), terms, given) for shape in SHAPES]


def roots_of(by_shape: Iterable[Questions]) -> list[Node]:
    return [root for questions in by_shape for root in questions.roots]


def differ_by_shape(by_shape: Sequence[Questions]) -> bool:
    """Whether it matters who draws, so that the coup has to be played."""
    return any(questions.nodes != by_shape[0].nodes for questions in by_shape)


def seats_read(roots: Iterable[Node]) -> list[int]:
    return sorted({seat for root in roots for seat in root.faces | root.suits})


def require_readable(roots: Iterable[Node], outside: Card | None) -> None:
    """Refuse to read more of a card from outside the shoe than it has."""
    if outside is None:
        return
    lacking = ("suit",) if outside.rank else ("suit", "rank")
    for node in needed(*roots):
        if node.operation in lacking and node.seats == PLAYER[:1]:
            raise InputError(
                f"This reads the {node.operation} of Player's first card, but here that is a "
                f"{outside} from outside the shoe, which has none. Leave that card out of it."
            )
