"""What counting is worth with a given number of cards left."""

from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from math import comb, perm

from exact.analyses.batch_pricing import face_tally, scale_of
from exact.analyses.counting import by_tags
from exact.analyses.counting.perfect import MAX_RATIONAL, RELATIVE_ERROR, Job
from exact.analyses.counting.systems import System, rated
from exact.analyses.counting.tags import Strategy, TagsLike, require_countable, strategy
from exact.bets.bet import Bet, BetLike, as_bet, payoffs
from exact.common.errors import InputError, located
from exact.common.lists import one_or_many
from exact.common.numbers import MAX_DIGITS, Estimate, Number, whole
from exact.common.progress import OnProgress, Progress
from exact.common.shown import Shown
from exact.game.coup import MOST_CARDS
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import Tableau, TableauLike, as_tableau
from exact.language.tally import Tally
from exact.work.runner import Runner, runner

PERFECT_DEPTHS = (26, 20, 16, 13, 10, 8, 6)
_QUICK = 100_000_000  # compositions that a default depth may have, and that need no forecast


@dataclass(frozen=True)
class Depth:
    """`gain` is in units for each coup dealt, bet on or not."""

    left: int
    bet_frequency: Fraction | Estimate
    gain: Fraction | Estimate

    @property
    def advantage(self) -> Fraction | Estimate | None:
        """The units won for each unit bet. None if no bet is made."""
        gain, frequency = self.gain, self.bet_frequency
        if isinstance(gain, Fraction) and isinstance(frequency, Fraction):
            return gain / frequency if frequency else None
        if not float(frequency):
            return None
        value = float(gain) / float(frequency)
        return Estimate(value, 3 * RELATIVE_ERROR * value, "enumerated")


@dataclass(frozen=True)
class Count(Shown):
    """What counting is worth at each depth. `system` and `trigger` are None for perfect play."""

    bet: Bet
    shoe: Shoe
    tableau: Tableau
    system: System | None
    trigger: Fraction | None
    depths: tuple[Depth, ...]


def counted_tally(
    bet: Bet, shoe: Shoe, tableau: Tableau, plan: Strategy | None
) -> tuple[Tally, tuple[int, ...], Strategy | None]:
    """The bet, the counts and the tags, all by rank if either the bet or the tags need that."""
    require_countable(shoe)
    lines = face_tally(bet, tableau, by_rank=plan is not None and plan.tags.detail == "rank")
    with located(bet.name):
        counts = shoe.counts_by(lines.faces)
    return lines, counts, plan and replace(plan, tags=plan.tags.by(lines.faces))


def _short_enough(shoe: Shoe, left: int) -> bool:
    """Whether the number of subsets, which every sum is counted in, stays quick to work with."""
    fewer = min(left, shoe.size - left)
    return fewer < 4 * MAX_DIGITS and comb(shoe.size, fewer) < 10**MAX_DIGITS


def _depths(left: int | Iterable[int], shoe: Shoe) -> list[int]:
    depths = [whole(each, "The number of cards left", 0, 10**18) for each in one_or_many(left)]
    if not depths or min(depths) < MOST_CARDS or max(depths) > shoe.size:
        raise InputError(
            f"Cannot have {', '.join(map(str, depths[:9])) or 'no'} cards left: a coup can need "
            f"{MOST_CARDS}, and the shoe holds {shoe.size:,}. Use a number between those."
        )
    for depth in depths:
        if not _short_enough(shoe, depth):
            raise InputError(
                f"With {depth:,} of {shoe.size:,} cards left, the fractions would have over "
                f"{MAX_DIGITS:,} digits. Use fewer cards, or 'exact simulate'."
            )
    return list(dict.fromkeys(depths))


def _perfect(jobs: list[Job], scale: int, workers: Runner, progress: OnProgress) -> list[Depth]:
    sizes = [job.compositions() for job in jobs]
    done, total, depths = 0, sum(sizes), []
    if progress and total > _QUICK:
        seconds = jobs[sizes.index(max(sizes))].seconds() * total / max(sizes) / workers.workers
        progress(Progress(0, total, "compositions", seconds))
    for job, size in zip(jobs, sizes, strict=True):
        job = replace(job, rational=size <= MAX_RATIONAL)
        pieces = list(job.pieces())
        frequency = gain = Fraction(0)
        for piece, (bets, won) in zip(pieces, workers.results(job, pieces), strict=True):
            frequency, gain, done = frequency + bets, gain + won, done + len(piece)
            if progress:
                progress(Progress(done, total, "compositions"))
        sums = frequency, gain / scale / perm(job.left, job.degree)
        # Only a shoe with more subsets than floats can count has weights that underflow.
        underflow = 1e-250 * (comb(sum(job.counts), job.left) > 10**250)
        rounded = [
            Estimate(float(x), float(x) * RELATIVE_ERROR + underflow, "enumerated") for x in sums
        ]
        depths.append(Depth(job.left, *(sums if job.rational else rounded)))
    return depths


def count(
    bet: BetLike,
    shoe: Shoe | None = None,
    *,
    tags: TagsLike | None = None,
    trigger: Number | None = None,
    perfect: bool = False,
    left: int | Iterable[int] | None = None,
    order: str | None = None,
    tableau: TableauLike = None,
    workers: int | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    progress: OnProgress = None,
) -> Count:
    """How often a counter bets, and what they gain, when `left` cards of the shoe are unseen.

    One unit is bet when the true count by `tags` is at least `trigger`; or, with `perfect`,
    whenever the unseen cards favour the bet. Those cards are a random subset of the shoe.

    >>> depth = count("tie", perfect=True, left=6).depths[0]
    >>> round(float(depth.gain), 7)
    0.2469095
    """
    bet, shoe, rules = as_bet(bet), as_shoe(shoe), as_tableau(tableau)
    lines, counts, plan = counted_tally(bet, shoe, rules, strategy(tags, trigger, perfect, order))
    scale, degree = scale_of(bet), lines.polynomial.degree
    won = {(place,): int(pay * scale) for place, pay in enumerate(payoffs(bet))}
    coefficients = lines.coefficients(won)
    if plan:
        usual = [shoe.size * part // 16 for part in range(15, 0, -1)] + [shoe.size // 32]
        usual = [each for each in usual if each >= MOST_CARDS] or [shoe.size]
        within = [
            x for x in usual if _short_enough(shoe, x) and by_tags.affordable(counts, plan, x)
        ]
        wanted = _depths((within or usual[-1:]) if left is None else left, shoe)
        job = partial(by_tags.worth, coefficients, degree, counts, plan)
        with runner(workers, executor, scheduler) as found:
            (worth,) = found.results(job, [wanted])
        depths = tuple(Depth(n, frequency, gain / scale) for n, (frequency, gain) in worth.items())
        return Count(bet, shoe, rules, rated(plan.tags, bet, shoe, rules), plan.trigger, depths)

    usual = [each for each in PERFECT_DEPTHS if each <= shoe.size] or [shoe.size]
    jobs = [
        Job(coefficients, degree, counts, n) for n in _depths(usual if left is None else left, shoe)
    ]
    jobs = [job for job in jobs if job.compositions() <= _QUICK or left is not None]
    with runner(workers, executor, scheduler) as found:
        return Count(bet, shoe, rules, None, None, tuple(_perfect(jobs, scale, found, progress)))
