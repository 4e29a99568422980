"""The shoe before each coup, as a running sum of the cards that have gone."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from exact.common.errors import listed
from exact.engine.arithmetic import Array
from exact.game.cards import DETAILS, Detail
from exact.game.shoe import Shoe
from exact.logs.cells import CARDS, NO_CARD
from exact.logs.coups import Coups, Fault, is_start, kinds, occurrence
from exact.pricing.many import Shoes

TOO_MANY = "More copies of a card than the shoe holds"

# A shoe is its counts in each detail, each less just the cards that were noted so well, so that a
# ninth Kh is caught even after an unsuited card. After them come tallies, which fall below 0: of
# the cards that were noted only by value, or by rank, and of those that the shoe did not hold.
# One more is 1 in the log's first shoe, which may have started otherwise than the later ones.
_LEVELS: dict[Detail, slice] = {"value": slice(0, 10), "rank": slice(10, 23), "card": slice(23, 75)}
_BY_VALUE, _BY_RANK, _ABSENT, _IS_FIRST, _SPARE = range(75, 80)
_ENDLESS = 2**62  # the counts in a detail that the shoe never had
_COUNTS = np.array(  # [token, detail]: the count that a card comes out of, or else a tally
    [
        np.where(kinds(detail) >= 0, _LEVELS[detail].start + kinds(detail), tally)
        for detail, tally in zip(DETAILS, (_SPARE, _BY_VALUE, _BY_RANK), strict=True)
    ]
).T


def _as_counts(shoe: Shoe) -> Array:
    counts = np.zeros(_SPARE + 1, np.int64)
    counts[:_BY_VALUE] = _ENDLESS
    for detail in DETAILS[: DETAILS.index(shoe.start_known_by) + 1]:
        counts[_LEVELS[detail]] = shoe.require(detail)[0]
    counts[[_BY_VALUE, _BY_RANK]] = -(shoe.known_by == "value"), -(shoe.known_by != "card")
    return counts


class Left(NamedTuple):
    """`counts[count, coup]` is the shoe before each coup."""

    counts: Array
    ran_over: Array  # whether its shoe has by then given a card that it did not hold

    def by(self, detail: Detail) -> Array:
        return self.counts[_LEVELS[detail]]

    @property
    def known(self) -> Array:
        """For each coup, the index in DETAILS of how well its shoe is known."""
        return np.where(self.counts[_BY_VALUE] < 0, 0, np.where(self.counts[_BY_RANK] < 0, 1, 2))

    @property
    def is_first(self) -> Array:
        is_first: Array = self.counts[_IS_FIRST] > 0
        return is_first

    def groups(self, replacement: bool) -> Iterator[Shoes]:
        """The shoes that are known alike, with what is known of them in more detail."""
        start = sum(self.by(detail)[0] < _ENDLESS // 2 for detail in DETAILS[1:])
        alike = 3 * self.known + start
        for kind in np.unique(alike).tolist():
            rows = np.flatnonzero(alike == kind)
            known, finest = divmod(kind, 3)
            pick = rows if len(rows) < len(alike) else slice(None)
            counts, *finer = (self.by(x)[:, pick].T for x in DETAILS[known : finest + 1])
            finer = [level[:1] if (level == level[0]).all() else level for level in finer]
            yield Shoes(rows, counts, () if replacement else finer[::-1])


class Tables:
    """The shoe at each table, as the coups take their cards."""

    def __init__(self, first: Shoe, later: Shoe) -> None:
        self._replacement = first.replacement
        self._first, self._later = _as_counts(first), _as_counts(later)
        self._first[_IS_FIRST] = 1
        self._left: dict[int, Array] = {}

    def fresh(self, detail: Detail) -> Array:
        """The first shoe and each later one, as they start."""
        return np.stack([x[_LEVELS[detail]] % _ENDLESS for x in (self._first, self._later)])

    def after(self, coups: Coups) -> Left:
        """The shoe that the last of these left."""
        counts = self._left[int(coups.streams[-1])]
        return Left(counts[:, None], counts[[_ABSENT]] < 0)

    def deal(self, coups: Coups) -> tuple[Left, dict[int, Fault]]:
        """Cards that the shoe does not hold change nothing, and are faults."""
        order = np.argsort(coups.streams, kind="stable")
        streams, is_fresh = coups.streams[order], coups.starts_shoe[order]
        is_first = is_fresh | (np.diff(streams, prepend=-1) != 0)
        firsts = np.flatnonzero(is_first)  # a stretch is one shoe's coups in this chunk
        starts = np.tile(self._later, (len(firsts), 1))
        if not self._left:
            starts[np.flatnonzero(order[firsts] == 0)] = self._first
        for stretch in np.flatnonzero(~is_fresh[firsts]).tolist():
            starts[stretch] = self._left[int(streams[firsts[stretch]])]

        tokens = np.hstack([coups.burned, coups.hands.reshape(len(coups), -1)])[order]
        burns = coups.burned.shape[1]
        tokens[is_start(tokens[:, burns], coups.tableau), burns] = NO_CARD
        coup, place = np.nonzero(tokens != NO_CARD)
        tokens, stretch = tokens[coup, place], np.cumsum(is_first) - 1
        taken = _COUNTS.take(tokens, axis=0)
        is_absent = self._absent(taken, stretch[coup], starts)
        if self._replacement:
            taken[:] = _SPARE
        taken[is_absent] = _ABSENT

        # Each stretch has one step more than it has coups, for the shoe that it leaves.
        steps, size = np.arange(len(coups)) + stretch, len(coups) + len(firsts)
        felt = steps[coup] + (place >= burns)
        keys = (felt * (_SPARE + 1))[:, None] + taken
        gone = np.bincount(keys.ravel(), minlength=size * (_SPARE + 1)).reshape(size, -1)
        ends = starts - np.add.reduceat(gone, steps[firsts])
        gone[steps[firsts]] -= starts
        gone[steps[firsts[1:]]] += ends[:-1]
        np.cumsum(gone, axis=0, out=gone)
        self._left.update(zip(streams[firsts].tolist(), ends, strict=True))

        absent: dict[int, dict[str, None]] = {}
        for index, token in zip(order[coup[is_absent]].tolist(), tokens[is_absent], strict=True):
            absent.setdefault(index, {})[str(CARDS[token])] = None
        faults = {at: (TOO_MANY, f"it has no {listed(x, 'or')} left") for at, x in absent.items()}
        steps = steps[np.argsort(order)]
        left = gone.take(steps, axis=0)
        return Left(np.negative(left, out=left).T, gone[steps + 1, _ABSENT] > 0), faults

    def _absent(self, taken: Array, stretch: Array, starts: Array) -> Array:
        """For each card, whether its count has run out by then, in any detail."""
        is_absent = np.zeros(len(taken), bool)
        keys, held = stretch[:, None] * starts.shape[1] + taken, starts.ravel()
        is_count = taken < _BY_VALUE
        if self._replacement:
            return np.asarray((is_count & (held[keys] == 0)).any(axis=1))
        dealt = np.bincount(keys.ravel(), minlength=len(held)).reshape(starts.shape)
        if (dealt > starts)[:, :_BY_VALUE].any():
            for detail in reversed(range(len(DETAILS))):
                at = np.flatnonzero(is_count[:, detail] & ~is_absent)
                is_absent[at] = occurrence(keys[at, detail]) >= held[keys[at, detail]]
        return is_absent
