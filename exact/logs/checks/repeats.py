"""Runs of cards that come again, as from a shoe that was not shuffled.

A card's surprise is minus the logarithm of its value's chance, given the shoe and the cards before
it. From any two places, a fair shoe gives the same values for as long as it takes to gather a
surprise of s with a chance of at most exp(-s). Place j has fewer than j places before it, and the
sum of 1 / j**2 from j = 2 is under 1. So s - 3 log(j) is a weight of evidence for the whole log.
"""

from __future__ import annotations

from dataclasses import dataclass
from math import log
from typing import NamedTuple

import numpy as np

from exact.engine.arithmetic import Array
from exact.engine.deals import counts_by
from exact.game.shoe import Shoe
from exact.logs.checks.coup_arrays import NO_CARD, CoupArrays
from exact.pricing.shoes.priced import Group

SHORTEST = 16  # cards in a run. At four bits each, their values fill one 64-bit key.
MOST_COUPS = 1_200_000  # that are compared with one another; later ones start afresh
MOST_LISTED = 20

_STEPS = 16  # a surprise is kept in a byte, as so many steps to a unit, rounded down
_LOST_ORDER = log(6) / 3  # for each card: a hand in no order stands for up to six that have one
_SLICE = 1 << 18  # keys that are looked up at a time


@dataclass(frozen=True)
class Repeat:
    """A run of cards whose values were dealt before, in the same order.

    Attributes
    ----------
    coup : int
        The place in the whole log, from 1, of the coup in which the run starts.
    earlier_coup : int
        That of the coup in which it first started.
    cards : int
        Its length. Where the cards that it repeats are themselves a repeat, another run starts.
    """

    coup: int
    earlier_coup: int
    cards: int


class _Held(NamedTuple):
    """`values` and `surprise` are by coup and seat."""

    values: Array
    surprise: Array
    table: Array


def _surprise(values: Array, shoes: Array, replacement: bool) -> Array:
    """`[coup, seat]`, for shoes by value. It is 0 where there is no card, or could be none."""
    left = shoes.astype(np.float64)
    sizes = left.sum(axis=1)
    surprise = np.zeros(values.shape)
    for seat, drawn in enumerate(values.T):
        coup = np.flatnonzero(drawn != NO_CARD)
        coup = coup[left[coup, drawn[coup]] > 0]
        surprise[coup, seat] = np.log(sizes[coup] / left[coup, drawn[coup]])
        if not replacement:
            left[coup, drawn[coup]] -= 1
            sizes[coup] -= 1
    return surprise


def _keys(values: Array) -> Array:
    """For each place, the values of the SHORTEST cards from there on, as one number."""
    places = len(values) - SHORTEST + 1
    keys = np.zeros(places, np.uint64)
    for offset in range(SHORTEST):
        keys <<= np.uint64(4)
        keys |= values[offset : offset + places]
    return keys


def _repeated_keys(values: Array) -> Array:
    """Those that occur more than once, in rising order."""
    keys = _keys(values)
    keys.sort()
    is_again = keys[1:] == keys[:-1]
    is_again[1:] &= ~is_again[:-1]  # once is enough
    repeated: Array = keys[1:][is_again]
    return repeated


def _distances(values: Array, repeated: Array) -> Array:
    """For each place, how far back its key first occurred. 0 if this is the first time."""
    places = len(values) - SHORTEST + 1
    first = np.full(len(repeated), places, np.int32)
    distances = np.zeros(places, np.int32)
    for start in range(0, places, _SLICE):
        keys = _keys(values[start : start + _SLICE + SHORTEST - 1])
        found = np.minimum(repeated.searchsorted(keys), len(repeated) - 1)
        matches = np.flatnonzero(repeated[found] == keys)
        found, at = found[matches], (start + matches).astype(np.int32)
        np.minimum.at(first, found, at)
        distances[at] = at - first[found]
    return distances


class _Runs(NamedTuple):
    """The cards from each of `starts` up to its end are those that came its distance earlier."""

    starts: Array
    ends: Array
    distances: Array


def _runs(values: Array) -> _Runs | None:
    if len(values) <= SHORTEST or not len(repeated := _repeated_keys(values)):
        return None
    distances = _distances(values, repeated)
    starts = np.flatnonzero(np.concatenate([[True], distances[1:] != distances[:-1]]))
    ends = np.append(starts[1:], len(distances)) + SHORTEST - 1
    repeats = distances[starts] > 0
    return _Runs(starts[repeats], ends[repeats], distances[starts[repeats]])


class RepeatFinder:
    """Keeps 16 bytes a coup, and searches them when it is full and when it is told to.

    Runs with less than `least_weight` of evidence are put down to chance. Of the others, `found`
    is the number and `listed` has the first few. `weight` is the most that any run had.
    """

    def __init__(self, fresh: Shoe, least_weight: float) -> None:
        self._fresh, self._least_weight = fresh, least_weight
        self._held: list[_Held] = []
        self._coups_held = 0
        self.coups_searched = 0
        self.cards = 0
        self.weight = 0.0
        self.found = 0
        self.listed: list[Repeat] = []

    def add(self, coups: CoupArrays, groups: list[Group]) -> None:
        values = coups.from_shoe("value")
        shoes = np.zeros((len(coups), 10), np.int64)
        for rows, odds in groups:
            shoes[rows] = counts_by(odds.counts, "value")
        shoes[coups.ran_over] = self._fresh.counts_by("value")
        surprise = _surprise(values, shoes, self._fresh.replacement)
        surprise[~coups.ordered] -= _LOST_ORDER
        steps = np.clip(surprise * _STEPS, 0, 255).astype(np.uint8)
        self._held.append(_Held(values.astype(np.int8), steps, coups.table))
        self._coups_held += len(coups)
        if self._coups_held >= MOST_COUPS:
            self.search()

    def search(self) -> None:
        """Compare the coups that are held, table by table, and let them go."""
        if not self._held:
            return
        values, surprise, table = map(np.concatenate, zip(*self._held, strict=True))
        self._held = []
        order = np.argsort(table, kind="stable").astype(np.int32)
        dealt = values[order] != NO_CARD
        values = values[order][dealt].view(np.uint8)
        surprise = surprise[order][dealt]
        if runs := _runs(values):
            self._weigh(runs, surprise, order, np.cumsum(dealt.sum(axis=1)))
        self.cards += len(values)
        self.coups_searched += self._coups_held
        self._coups_held = 0

    def _weigh(self, runs: _Runs, surprise: Array, order: Array, coup_ends: Array) -> None:
        """`order` has the coups as they were searched, and `coup_ends` where their cards end."""
        gathered = np.zeros(len(surprise) + 1, np.int32)
        np.cumsum(surprise, out=gathered[1:])
        weights = (gathered[runs.ends] - gathered[runs.starts]) / _STEPS
        weights -= 3 * np.log(self.cards + runs.starts + 1)
        self.weight = max(self.weight, float(weights.max()))
        telling = np.flatnonzero(weights >= self._least_weight)
        self.found += len(telling)

        def coup_at(card: int) -> int:
            return self.coups_searched + int(order[coup_ends.searchsorted(card, "right")]) + 1

        for run in telling[: MOST_LISTED - len(self.listed)].tolist():
            start, end, distance = (int(column[run]) for column in runs)
            earlier, later = sorted([coup_at(start - distance), coup_at(start)])
            self.listed.append(Repeat(later, earlier, end - start))
