"""The worth of perfect play at any depth, summed from the pieces that `perfect` visits."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import comb, perm

from exact.common.errors import InputError, argument
from exact.common.numbers import Estimate
from exact.common.progress import OnProgress, Progress
from exact.common.workers import Runner
from exact.counting.perfect import MAX_RATIONAL, RELATIVE_ERROR, Job
from exact.counting.returns import Returns
from exact.counting.strategies import call
from exact.counting.worth import Depth
from exact.game.coup import MOST_CARDS
from exact.game.shoe import Shoe

USUAL_DEPTHS = (26, 20, 16, 13, 10, 8, 6)
_QUICK = 100_000_000  # compositions that a usual depth may have, and that need no forecast
_UNDERFLOW = 1e-250  # weights smaller than this may be lost in floats


def worth(
    returns: Returns,
    shoe: Shoe,
    depths: Sequence[int] | None,
    running: Runner,
    progress: OnProgress,
) -> tuple[Depth, ...]:
    """Perfect play with each number of cards left, or at the usual depths that are quick."""
    _require_suitable(returns)
    returns.counts(shoe, returns.needs)
    mean = returns.outcomes.mean_return
    counts = mean.won.grouping.of_shoe(shoe)
    (coefficients,) = mean.won.coefficients()
    jobs = [
        Job(coefficients, mean.won.degree, counts, left) for left in depths or _usual_depths(shoe)
    ]
    if depths is None:
        jobs = [job for job in jobs if job.compositions() <= _QUICK]
    total = sum(job.compositions() for job in jobs)
    if progress and sum(job.effort() for job in jobs) > _QUICK:
        longest = max(jobs, key=Job.compositions)
        seconds = longest.seconds() * total / longest.compositions() / running.workers
        progress(Progress(0, total, "compositions", seconds))

    done = 0
    found = []
    for job in jobs:
        job = replace(job, rational=job.compositions() <= MAX_RATIONAL)
        pieces = list(job.pieces())
        frequency = won = Fraction(0)
        for piece, part in zip(pieces, running.results(job, pieces), strict=True):
            frequency += part.bets
            won += part.gain
            done += len(piece)
            if progress:
                progress(Progress(done, total, "compositions"))
        gain = won / mean.scale / perm(job.left, job.degree)
        found.append(Depth(job.left, _figure(frequency, job), _figure(gain, job)))
    return tuple(found)


def _require_suitable(returns: Returns) -> None:
    name = returns.bet.name
    instead = (
        f"Use {call('simulate')} with {argument('perfect', True)}, or give {argument('tags')}."
    )
    if returns.outcomes.polynomial.suited:
        raise InputError(f"{name} reads suits, so there are too many compositions. {instead}")
    if not returns.outcomes.always_offered:
        raise InputError(f"{name} is not always offered, which this method cannot count. {instead}")


def _usual_depths(shoe: Shoe) -> list[int]:
    if shoe.size < MOST_CARDS:
        raise InputError(
            f"A coup can need {MOST_CARDS} cards, and the shoe holds {shoe.size}. Use a larger one."
        )
    return [left for left in USUAL_DEPTHS if left <= shoe.size]


def _figure(total: Fraction, job: Job) -> Fraction | Estimate:
    """A sum over compositions, with a bound on its error if it was taken in floats."""
    if job.rational:
        return total
    error = float(total) * RELATIVE_ERROR
    if comb(sum(job.counts), job.left) > 1 / _UNDERFLOW:
        error += _UNDERFLOW
    return Estimate(float(total), error, "enumerated")
