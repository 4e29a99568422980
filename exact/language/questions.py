"""What is asked of each coup, compiled: the nodes to evaluate, and how their values make a key."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from itertools import combinations, product
from math import comb, gcd, prod
from operator import itemgetter
from typing import Any, NamedTuple, Protocol

import numpy as np

from exact.common.cache import cached
from exact.common.errors import InputError
from exact.engine.arithmetic import Array
from exact.engine.deals import PLAYER, SHAPES
from exact.game.cards import KINDS, Card, Detail
from exact.language.circuit import Circuit, Node, needed, run
from exact.language.scope import Draw, LuckyCards
from exact.language.values import NAMED, Scalar, same_card, truth
from exact.language.vocabulary import Vocabulary

MAX_CASES = 300_000  # of the draws and lucky cards together, in one coup

_SECONDS_A_CLASS = 1e-5
_SECONDS_A_RUN = 1e-4
_SECONDS_A_CASE = 1e-6
_SECONDS_TO_LIST_A_CASE = 6e-6
_SECONDS_A_RESULT = 2e-5
_SAMPLE = 12  # about so many classes, and at most one in so many
_MOST_CASES_IN_A_SAMPLE = 50_000

Values = tuple[int, ...]
Chances = dict[Values, Fraction]

# For each different card of a coup, how many times each lucky leaf multiplies by it.
_Uses = tuple[Values, ...]

_DECK = len(KINDS["card"])


FEWER_CASES = (
    "Use fewer draws or values, and apply lucky to whole lists, such as lucky(player.cards)."
)


def too_many_cases() -> InputError:
    return InputError(f"The draws and lucky cards have too many cases to visit. {FEWER_CASES}")


class RandomNodes:
    """Nodes that may depend on chance. `card_nodes` are all that they need to know of a coup."""

    def __init__(self, circuit: Circuit, roots: Sequence[Node]) -> None:
        self._roots = roots
        self._random = [node for node in needed(*roots) if node.chance]
        self._draws = [node for node in self._random if node.operation == "draw"]
        self._lucky = [node for node in self._random if node.operation == "lucky"]
        sources = [node.source for node in self._random]
        self._sources = tuple(each for each in sources if isinstance(each, Draw))
        self._lucky_cards = next((each for each in sources if isinstance(each, LuckyCards)), None)
        inputs = [each for node in self._random for each in node.inputs]
        self._known = [node for node in dict.fromkeys([*roots, *inputs]) if not node.chance]

        self._seats = sorted({seat for leaf in self._lucky for seat in leaf.seats})
        self._identical = {pair: same_card(circuit, *pair) for pair in combinations(self._seats, 2)}
        self.card_nodes = [*self._known, *self._identical.values()]

    def chances(self, columns: Mapping[Node, Array]) -> list[Chances]:
        """For each class of coups, the chance of each set of values that the roots can take."""
        situations = self._situations(columns)
        found: dict[tuple[Values, _Uses], Chances] = {}
        for known_row, uses in sorted(set(situations), key=itemgetter(1)):  # so cases are reused
            found[known_row, uses] = self._run(known_row, self._cases(uses))
        return [found[situation] for situation in situations]

    def seconds(self, columns: Mapping[Node, Array]) -> float:
        """Roughly what `chances` will cost, with the work that each of its results leads to."""
        if not self._random:
            return 0
        situations = self._situations(columns)
        different = list(dict.fromkeys(situations))
        cases = {uses: self._most_cases(uses) for uses in {uses for _, uses in different}}
        visited = sum(cases[uses] for _, uses in different)

        # Many cases give one result. A few of the smaller classes show how many.
        small = [each for each in different if cases[each[1]] <= _MOST_CASES_IN_A_SAMPLE]
        sample = small[:: max(_SAMPLE, len(small) // _SAMPLE)]
        sampled = sum(cases[uses] for _, uses in sample)
        results = sum(len(self._run(known_row, self._cases(uses))) for known_row, uses in sample)
        results_a_case = results / sampled if sample else 1
        return (
            _SECONDS_A_CLASS * len(situations)
            + _SECONDS_A_RUN * len(different)
            + _SECONDS_TO_LIST_A_CASE * sum(cases.values())
            + (_SECONDS_A_CASE + _SECONDS_A_RESULT * results_a_case) * visited
        )

    def _most_cases(self, uses: _Uses) -> int:
        """Cards that are used alike count only by the product of their multipliers."""
        cases = prod(len(draw.weights) for draw in self._sources)
        if self._lucky_cards:
            for alike in Counter(uses).values():
                cases *= _different_products(self._lucky_cards.multiplier.numerators, alike)
        return min(cases, MAX_CASES)

    def _situations(self, columns: Mapping[Node, Array]) -> list[tuple[Values, _Uses]]:
        """For each class of coups, all that its chances depend on."""
        known = np.array([columns[node] for node in self._known], np.int64)
        classes = len(next(iter(columns.values())))
        known_rows = list(map(tuple, known.reshape(-1, classes).T.tolist()))
        return list(zip(known_rows, self._uses(columns, classes), strict=True))

    def _uses(self, columns: Mapping[Node, Array], classes: int) -> Iterator[_Uses]:
        identical = {pair: columns[node].tolist() for pair, node in self._identical.items()}
        for row in range(classes):
            first_copy = {seat: seat for seat in self._seats}
            for (earlier, later), holds in identical.items():
                if holds[row]:
                    first_copy[later] = first_copy[earlier]
            copies = [[first_copy[seat] for seat in leaf.seats] for leaf in self._lucky]
            cards = set(first_copy.values())
            yield tuple(sorted(tuple(leaf.count(card) for leaf in copies) for card in cards))

    def _cases(self, uses: _Uses) -> "_Cases":
        return _cases(self._sources, self._lucky_cards, uses)

    def _run(self, known_row: Values, cases: "_Cases") -> Chances:
        known = dict(zip(self._known, known_row, strict=True))
        if not self._random:
            return {tuple(known[root] for root in self._roots): Fraction(1)}
        arrays = {node: np.array([value], node.dtype) for node, value in known.items()}
        drawn = dict(zip([*self._draws, *self._lucky], cases.values, strict=True))
        values = run(self._random, arrays, lambda leaf: drawn[leaf].astype(leaf.dtype))
        results = (np.broadcast_to(values[root], len(cases.weights)) for root in self._roots)

        weights: Counter[Values] = Counter()
        for row, weight in zip(np.array(list(results)).T.tolist(), cases.weights, strict=True):
            weights[tuple(row)] += weight
        total = weights.total()
        return {row: Fraction(weight, total) for row, weight in weights.items()}


@lru_cache(maxsize=32)
def _different_products(multipliers: Values, cards: int) -> int:
    """Of the multipliers of so many cards, any of which may be lucky."""
    products = {1}
    for _ in range(cards):
        if len(products) <= MAX_CASES:
            products |= {each * multiplier for each in products for multiplier in multipliers}
    return len(products)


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
    if prod(map(len, factors)) > MAX_CASES:
        raise too_many_cases()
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
        if len(states) > MAX_CASES:
            raise too_many_cases()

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


Key = tuple[Any, ...]  # a value for each term
Columns = Mapping[Node, Array]  # each node's value in each class of coups

_SECONDS_A_READING = 1e-4  # for one class of coups, with the exact arithmetic that it leads to


class Reading(NamedTuple):
    """Several nodes, which may depend on chance, and what their values mean together.

    In a key it stands as a frozenset of (meaning, chance). `meaning` is the same for every shape.
    """

    nodes: tuple[Node, ...]
    meaning: Callable[[Values], Hashable]


class Term(Hashable, Protocol):
    """Anything that has one value, or one set of chances, in each coup."""

    def compile(self, words: Vocabulary) -> Scalar | Reading: ...


class _ScalarReader:
    """None stands for a value that reads an undrawn card."""

    def __init__(self, circuit: Circuit, scalar: Scalar) -> None:
        self._scalar = scalar
        self._value = circuit.choice(scalar.defined, scalar.node, scalar.node.low)
        self.nodes = self.card_nodes = [self._value, scalar.defined]

    def _meaning(self, value: int) -> object:
        if self._scalar.kind in NAMED:
            return NAMED[self._scalar.kind][value]
        whole, remainder = divmod(value, self._scalar.denominator)
        return Fraction(value, self._scalar.denominator) if remainder else whole

    def read(self, columns: Columns) -> list[object]:
        values, defined = (columns[node].tolist() for node in self.nodes)
        pairs = zip(values, defined, strict=True)
        return [self._meaning(value) if there else None for value, there in pairs]


class _ChanceReader:
    def __init__(self, circuit: Circuit, reading: Reading) -> None:
        self._meaning = reading.meaning
        self._random = RandomNodes(circuit, reading.nodes)
        self.nodes = list(reading.nodes)
        self.card_nodes = self._random.card_nodes

    def seconds(self, columns: Columns) -> float:
        return self._random.seconds(columns)

    def read(self, columns: Columns) -> list[object]:
        meaning = cache(self._meaning)
        made: dict[int, object] = {}  # equal classes share their chances
        by_class = self._random.chances(columns)
        for chances in by_class:
            if id(chances) not in made:
                merged: dict[Hashable, Fraction] = {}
                for values, chance in chances.items():
                    meant = meaning(values)
                    merged[meant] = merged[meant] + chance if meant in merged else chance
                made[id(chances)] = frozenset(merged.items())
        return [made[id(chances)] for chances in by_class]


class Questions:
    """Terms, and conditions given, compiled for the coups of one shape.

    `roots` are the nodes to evaluate on the cards.
    """

    def __init__(self, words: Vocabulary, terms: Sequence[Term], given: Sequence[Term]) -> None:
        circuit = words.circuit
        self._readers: list[_ScalarReader | _ChanceReader] = []
        for term in terms:
            compiled = term.compile(words)
            if isinstance(compiled, Reading):
                self._readers.append(_ChanceReader(circuit, compiled))
            else:
                self._readers.append(_ScalarReader(circuit, compiled))
        self._holds = circuit.all([_condition(each.compile(words)) for each in given])
        card_nodes = [node for reader in self._readers for node in reader.card_nodes]
        self.roots = list(dict.fromkeys([self._holds, *card_nodes]))

    def same_as(self, other: "Questions") -> bool:
        """Whether another shape's questions are these very ones."""
        pairs = zip(self._readers, other._readers, strict=True)
        return self._holds is other._holds and all(a.nodes == b.nodes for a, b in pairs)

    def seconds_of_chance(self, columns: Columns) -> float:
        """Roughly what draws and lucky cards add to the cost of `keys`."""
        readers = (reader for reader in self._readers if isinstance(reader, _ChanceReader))
        return sum(reader.seconds(columns) for reader in readers)

    def seconds_of_readings(self, columns: Columns) -> float:
        """Roughly what they cost even with no chance in them, since each is read by itself."""
        readings = sum(isinstance(reader, _ChanceReader) for reader in self._readers)
        return _SECONDS_A_READING * readings * len(columns[self._holds])

    def keys(self, columns: Columns) -> list[Key | None]:
        """The key of each class of coups. None where what is given does not hold."""
        values = [reader.read(columns) for reader in self._readers]
        rows = zip(columns[self._holds].tolist(), *values, strict=True)
        return [row[1:] if row[0] else None for row in rows]


def _condition(compiled: Scalar | Reading) -> Node:
    assert isinstance(compiled, Scalar)
    return truth(compiled)


def compile_terms(terms: Sequence[Term], given: Sequence[Term] = ()) -> list[Questions]:
    """The questions for each of the SHAPES."""
    circuit = Circuit()
    return [Questions(Vocabulary(circuit, shape), terms, given) for shape in SHAPES]


def roots_of(by_shape: Iterable[Questions]) -> list[Node]:
    return [root for questions in by_shape for root in questions.roots]


def differ_by_shape(by_shape: Sequence[Questions]) -> bool:
    """Whether it matters who draws, so that the coup has to be played."""
    return not all(questions.same_as(by_shape[0]) for questions in by_shape)


def seats_read(roots: Iterable[Node]) -> list[int]:
    return sorted({seat for root in roots for seat in root.faces | root.suits})


def detail_read(roots: Iterable[Node]) -> Detail:
    """How much these nodes read of a card."""
    operations = {node.operation for node in needed(*roots)}
    if "suit" in operations:
        return "card"
    return "rank" if "rank" in operations else "value"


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
