"""The page's polynomials, packed as `web/polynomials.js` reads them.

A bet on suits is a polynomial in the counts by rank, averaged over the suits of whole decks. A
multiset's coefficient is then the fresh decks' deals that end in the event, over their ways to
deal one ordering of its ranks. Both are the number of decks times a polynomial in it of degree 5
at most, so their values for 1 to 6 decks give them for any number.
"""

import json
from collections import defaultdict
from functools import cache
from math import perm
from operator import sub
from typing import Any

import numpy as np

from exact.common.errors import InputError
from exact.engine import multisets
from exact.engine.arithmetic import Array
from exact.engine.polynomial import Polynomial
from exact.game.cards import RANKS, SUITS
from exact.game.coup import MOST_CARDS
from exact.game.shoe import Shoe

Data = dict[str, Any]
Differences = tuple[int, ...]  # a polynomial in the number of decks: its forward differences at 1
Groups = dict[tuple[int, Differences], dict[Differences, list[int]]]  # by degree and divisor

MAX_TERMS = 3_000_000  # in the whole page, at about three bytes each

# The printable characters that need no escape in JSON or HTML. The later half mean "more follows".
DIGITS = "".join(chr(code) for code in range(ord("#"), ord("~") + 1) if chr(code) not in "<\\")
_BASE = len(DIGITS) // 2
_DECKS = np.arange(1, MOST_CARDS + 1)


class Polynomials:
    """Those of one page. Bets that ask about the same event share one."""

    def __init__(self) -> None:
        self.packed: list[list[Data]] = []
        self._indices: dict[str, int] = {}
        self._terms = 0

    def add(self, polynomial: Polynomial) -> Data:
        """Its outputs as events. The largest is left out, since it is all the other coups."""
        outputs: list[Groups] = [
            defaultdict(lambda: defaultdict(list)) for _ in range(polynomial.outputs)
        ]
        (_add_over_suits if polynomial.needs == "card" else _add_plain)(polynomial, outputs)
        largest = max(outputs, key=_term_count)
        indices = [None if groups is largest else self._index(groups) for groups in outputs]
        return {"needs": polynomial.needs, "polynomials": indices}

    def _index(self, groups: Groups) -> int:
        parts = [
            {
                "degree": degree,
                "divisor": divisor,
                "orderings": list(by_orderings),
                "multisets": [_gaps_text(numbers) for numbers in by_orderings.values()],
            }
            for (degree, divisor), by_orderings in groups.items()
        ]
        index = self._indices.setdefault(json.dumps(parts), len(self.packed))
        if index == len(self.packed):
            self.packed.append(parts)
            self._terms += _term_count(groups)
        if self._terms > MAX_TERMS:
            raise InputError(
                f"These bets have over {MAX_TERMS:,} terms, which is too many for a page. "
                "Choose fewer bets, or ones that read values in place of ranks and suits."
            )
        return index


def _term_count(groups: Groups) -> int:
    return sum(len(numbers) for part in groups.values() for numbers in part.values())


def _add_plain(polynomial: Polynomial, outputs: list[Groups]) -> None:
    """Group each output's multisets by their coefficient."""
    for degree in sorted({terms.degree for terms in polynomial.plain}):
        table = np.zeros((len(outputs), multisets.count(polynomial.kinds, degree)), np.int64)
        for terms in polynomial.plain:
            if terms.degree == degree:
                table[terms.output, terms.multiset] += terms.coefficient
        for groups, row in zip(outputs, table, strict=True):
            present = np.flatnonzero(row)
            for multiset, orderings in zip(present.tolist(), row[present].tolist(), strict=True):
                groups[degree, (1,)][orderings,].append(multiset)


def _add_over_suits(polynomial: Polynomial, outputs: list[Groups]) -> None:
    by_decks = [polynomial.deals_by(Shoe.decks(int(decks)).counts, "rank") for decks in _DECKS]
    for degree in by_decks[-1]:
        factors, divisors = _ways_to_deal(degree)
        for output, groups in enumerate(outputs):
            deals = np.array([tables[degree][output] for tables in by_decks], np.int64)
            present = np.flatnonzero(deals[-1])
            orderings = _differences(deals[:, present] // factors[:, present])
            for multiset, each in zip(present.tolist(), orderings, strict=True):
                divisor = divisors[multiset]
                groups[degree, divisor][each[: len(divisor)]].append(multiset)


@cache
def _ways_to_deal(degree: int) -> tuple[Array, list[Differences]]:
    """The ways to deal one ordering of each multiset of ranks, as a factor and what it leaves.

    The factor, `[decks, multiset]`, is the number of decks for each different rank. It divides
    every count of that multiset's deals, and taking it out shortens them.
    """
    held = multisets.exponents(len(RANKS), degree)
    of_rank = [[perm(len(SUITS) * decks, cards) for cards in range(degree + 1)] for decks in _DECKS]
    ranks = np.count_nonzero(held, axis=0)
    factors = _DECKS[:, None] ** ranks
    ways = _differences(np.array(of_rank)[:, held].prod(axis=1) // factors)
    return factors, [each[: degree - count + 1] for each, count in zip(ways, ranks, strict=True)]


def _differences(values: Array) -> list[Differences]:
    """For each column of `values[decks]`."""
    orders = [np.diff(values, order, axis=0)[0].tolist() for order in range(len(values))]
    return list(zip(*orders, strict=True))


def _gaps_text(numbers: list[int]) -> str:
    """The gaps between rising numbers have fewer digits than the numbers."""
    return "".join(map(_gap_text, map(sub, numbers, [0, *numbers])))


@cache
def _gap_text(gap: int) -> str:
    text = DIGITS[gap % _BASE]
    while gap := gap // _BASE:
        text = DIGITS[_BASE + gap % _BASE] + text
    return text
