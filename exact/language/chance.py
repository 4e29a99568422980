"""The part of a bet that does not depend on the cards: draws, and lucky cards.

Coups are first sorted by all that such nodes ask of the cards. For each class, every case of the
draws is then run at once.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, product
from math import comb, gcd, prod
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from exact.common.cache import cached
from exact.common.errors import InputError
from exact.engine.arithmetic import Array
from exact.game.cards import KINDS
from exact.language.circuit import Circuit, Node, needed, run
from exact.language.equality import same_card
from exact.language.scope import Draw, LuckyCards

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
