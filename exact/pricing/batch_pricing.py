"""Many shoes at once, from an array of counts."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from exact.bets.bet import BetLike, as_bet
from exact.bets.edges import edges
from exact.bets.outcomes import never_offered, outcomes
from exact.common.errors import located
from exact.common.numbers import yes_or_no
from exact.common.progress import expect
from exact.common.workers import worker_count
from exact.display.report import Report
from exact.display.shown import PREVIEW, Shown
from exact.engine.arithmetic import Array
from exact.engine.winners import require_all_playable, winner_counts_of_many
from exact.game.cards import DETAILS
from exact.game.tableau import TableauLike, as_tableau
from exact.pricing.count_arrays import checked_counts


@dataclass(frozen=True, eq=False)
class BatchOdds(Shown):
    """Exact counts of ordered six-card deals, one entry a shoe.

    The arrays are int64, or hold Python ints when some total is too large for that.
    """

    banker: Array
    player: Array
    tie: Array
    total: Array

    def __len__(self) -> int:
        return len(self.total)

    # TO GO: Shown no longer calls _preview. Give a Listing.
    def _preview(self) -> tuple[BatchOdds, int]:
        columns = (self.banker, self.player, self.tie, self.total)
        return BatchOdds(*(column[:PREVIEW] for column in columns)), max(0, len(self) - PREVIEW)

    def _report(self) -> Report:
        from exact.pricing.batch_pricing_view import batch_odds_report

        return batch_odds_report(self)


@dataclass(frozen=True, eq=False)
class BatchEdges(Shown):
    """Exact house edges, one entry a shoe, as integer arrays that are not in lowest terms."""

    numerator: Array
    denominator: Array

    def __len__(self) -> int:
        return len(self.numerator)

    def _preview(self) -> tuple[BatchEdges, int]:
        first = BatchEdges(self.numerator[:PREVIEW], self.denominator[:PREVIEW])
        return first, max(0, len(self) - PREVIEW)

    @property
    def value(self) -> Array:
        """The edges as floats, each within 2 units in the last place and with the right sign."""
        return np.asarray(self.numerator / self.denominator, np.float64)

    def _report(self) -> Report:
        from exact.pricing.batch_pricing_view import batch_edges_report

        return batch_edges_report(self)


def batch_odds(
    counts: ArrayLike,
    *,
    replacement: bool = False,
    tableau: TableauLike = None,
    workers: int | None = None,
) -> BatchOdds:
    """Exact odds for many shoes.

    Parameters
    ----------
    counts : array or data frame
        A row for each shoe, with its counts by value, 0 to 9. A row of four or five cards counts
        the orderings of the whole shoe.
    replacement : bool
        Whether each card goes back as soon as it is dealt.
    tableau : Tableau or path, optional
        Other drawing rules than those of punto banco.
    workers : int, optional
        Threads for a large batch: one for each core by default.

    Returns
    -------
    BatchOdds

    Examples
    --------
    >>> many = batch_odds([[3, 0, 0, 0, 3, 0, 0, 0, 0, 0]])
    >>> many.banker.tolist(), many.total.tolist()
    ([216], [720])
    """
    array, rules = checked_counts(counts, ("value",)), as_tableau(tableau)
    replacement = yes_or_no(replacement, "replacement")
    require_all_playable(array, replacement, rules)
    return BatchOdds(*winner_counts_of_many(array, replacement, rules, worker_count(workers)))


def batch_edges(
    bet: BetLike,
    counts: ArrayLike,
    *,
    replacement: bool = False,
    tableau: TableauLike = None,
    workers: int | None = None,
) -> BatchEdges:
    """A bet's exact house edge in many shoes.

    Parameters
    ----------
    bet : str, path or Bet
        A catalogue name, a file or a `Bet`.
    counts : array or data frame
        A row for each shoe, with its counts by value (0 to 9), by rank (A to K) or, for a bet that
        reads suits, by card (As Ah Ad Ac 2s ... Kc).
    replacement : bool
        Whether each card goes back as soon as it is dealt.
    tableau : Tableau or path, optional
        Other drawing rules than those of punto banco.
    workers : int, optional
        Threads for a large batch: one for each core by default.

    Returns
    -------
    BatchEdges

    Examples
    --------
    >>> batch_edges("dragon-7", [[128] + [32] * 9]).value.round(6).tolist()
    [0.076113]
    """
    compiled = outcomes(as_bet(bet), as_tableau(tableau))
    array = checked_counts(counts, DETAILS)
    replacement = yes_or_no(replacement, "replacement")
    require_all_playable(array, replacement, compiled.tableau)
    if compiled.polynomial.suited:
        seconds = compiled.polynomial.seconds_for(array.sum(axis=1).tolist())
        expect(seconds, f"Pricing {len(array):,} shoes")
    lost, staked, _ = edges(compiled, array, replacement, worker_count(workers))
    if not compiled.always_offered and not staked.all():
        with located(f"counts[{np.flatnonzero(staked == 0)[0]}]"):
            raise never_offered(compiled.bet)
    return BatchEdges(lost, staked)
