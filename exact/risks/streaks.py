"""The chance of a run of wins, or of losses. A push neither adds to a run nor ends it."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from decimal import Decimal, localcontext
from fractions import Fraction
from itertools import islice, repeat
from typing import TypeVar

from exact.common.progress import Pace
from exact.risks.amounts import WIDE, Amount, as_decimal, bounded, fits_a_fraction
from exact.risks.lattice import common_step

Real = TypeVar("Real", Fraction, Decimal)

# A slip in the recurrence grows by at most the number of coups, and there is one a coup. With 60
# digits and 10^7 coups, that leaves over 40 right.
RELATIVE_ERROR = Decimal("1e-30")
_TIMED_TERMS = 10_000


def decided_coups(coups: int, push: Real) -> Iterator[Real]:
    """The chance that 0, 1, 2 and so on of the coups are not pushes."""
    if not push:
        yield from repeat(push, coups)
        yield 1 - push
        return
    chance = push**coups
    odds = (1 - push) / push
    for decided in range(coups + 1):
        yield chance
        chance = chance * odds * (coups - decided) / (decided + 1)


def streak_chance(length: int, coups: int, hit: Fraction, push: Fraction) -> Amount:
    """The chance of at least `length` hits in a row, somewhere among the coups."""
    if not hit or length > coups:
        return Fraction(0)
    share = hit / (1 - push)
    if fits_a_fraction(common_step([hit, push]).denominator, coups):
        return _with_pushes(length, coups, share, push)
    with localcontext(WIDE):
        chance = _with_pushes(length, coups, as_decimal(share), as_decimal(push))
        return bounded(chance, chance * RELATIVE_ERROR)


def _with_pushes(length: int, coups: int, share: Real, push: Real) -> Real:
    pairs = zip(decided_coups(coups, push), _streak_by_now(length, share), strict=False)
    terms = (decided * streak for decided, streak in pairs)
    chance = 0 * share
    pace = Pace(coups, "coups")
    for _ in range(0, coups + 1, _TIMED_TERMS):
        chance = sum(islice(terms, _TIMED_TERMS), chance)
        pace.advance(_TIMED_TERMS)
    return chance


def _streak_by_now(length: int, share: Real) -> Iterator[Real]:
    """The chance of the run within 0, 1, 2 and so on of coups that are all decided.

    The first run ends now if there was none, then a miss, then `length` hits.
    """
    none = 0 * share
    yield from repeat(none, length)
    chance = share**length
    miss_then_run = (1 - share) * chance
    recent = deque(repeat(none, length))
    while True:
        yield chance
        recent.append(chance)
        chance += miss_then_run * (1 - recent.popleft())
