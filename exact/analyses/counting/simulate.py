"""What counting is worth over whole shoes.

Only the shuffle is random. Each bet scores its exact expected return given the cards seen, in
place of its result, which has the same mean and far less variance.
"""

from concurrent.futures import Executor
from dataclasses import dataclass
from fractions import Fraction
from math import sqrt

import numpy as np

from exact.analyses.batch_pricing import batch_edges
from exact.analyses.counting.dealing import Procedure, running_sum, seen_before
from exact.analyses.counting.depth import counted_tally
from exact.analyses.counting.systems import System, rated
from exact.analyses.counting.tags import Strategy, TagsLike, strategy
from exact.bets.bet import Bet, BetLike, as_bet
from exact.common.numbers import Estimate, Number, whole
from exact.common.progress import OnProgress, Progress
from exact.common.shown import Shown
from exact.engine.arithmetic import Array
from exact.game.cards import RANK_VALUES
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import VALUES, Tableau, TableauLike, as_tableau
from exact.work.runner import runner

MAX_SHOES = 10**10
PIECE_CARDS = 800_000  # fixed, because each piece has its own stream of random numbers

_SHOES, _COUPS, _BETS, _GAIN = range(4)


@dataclass(frozen=True)
class Simulation(Shown):
    """`advantage` is the units won for each unit bet, and None if no bet was made."""

    bet: Bet
    shoe: Shoe
    tableau: Tableau
    system: System | None
    trigger: Fraction | None
    shoes: int
    seed: int
    burn: int | str
    cut: int
    extra_coups: int
    coups_per_shoe: Estimate
    bet_frequency: Estimate
    advantage: Estimate | None
    gain_per_shoe: Estimate
    gain_per_100_coups: Estimate

    @property
    def warnings(self) -> tuple[str, ...]:
        bets = self.bet_frequency.value * self.coups_per_shoe.value * self.shoes
        few = "Too few bets were made for the standard errors to be trusted. Use more shoes."
        return (few,) * (bets < 1000 or self.shoes < 100)


@dataclass(frozen=True)
class _Job:
    bet: Bet
    counts: tuple[int, ...]
    tableau: Tableau
    plan: Strategy | None
    procedure: Procedure
    shoes: int
    seed: int

    @property
    def piece_size(self) -> int:
        return PIECE_CARDS // sum(self.counts)

    def __call__(self, piece: int) -> Array:
        """Sums of products, over one piece's shoes, of 1, coups, bets and gain."""
        shoes = min(self.piece_size, self.shoes - piece * self.piece_size)
        kinds, cards = len(self.counts), sum(self.counts)
        random = np.random.Generator(np.random.PCG64(np.random.SeedSequence([self.seed, piece])))
        faces = np.tile(np.repeat(np.arange(kinds), self.counts), (shoes, 1))
        random.permuted(faces, axis=1, out=faces)
        values = np.array(VALUES if kinds == len(VALUES) else RANK_VALUES, np.int8).take(faces)

        shown, burned = self.procedure.burned(values)
        shoe, start = self.procedure.coup_starts(values, shown + burned, self.tableau)
        coups = np.bincount(shoe, minlength=shoes)
        hidden = faces[:, shown : shown + burned.max()]
        hidden[np.arange(hidden.shape[1]) < burned[:, None]] = kinds
        places = shoe * cards + start
        if plan := self.plan:
            least = [plan.tags.least_count(plan.trigger, unseen) for unseen in range(cards + 1)]
            needed = np.array([max(-(2**62), min(count, 2**62)) for count in least], np.int64)
            running = running_sum(np.array([*plan.tags.whole(), 0], np.int64), faces, places)
            bets = running >= needed[cards - start + burned[shoe]]
            shoe, places = shoe[bets], places[bets]
        unseen = np.array(self.counts) - seen_before(faces, kinds, max(self.counts), places)
        returns = -batch_edges(self.bet, unseen, tableau=self.tableau, workers=1).value
        if not plan:
            shoe, returns = shoe[returns > 0], returns[returns > 0]
        scores = [np.bincount(shoe, weights, minlength=shoes) for weights in (None, returns)]
        by_shoe = np.array([np.ones(shoes), coups, *scores])
        products: Array = (by_shoe[:, None] * by_shoe).sum(axis=2)
        return products


def _ratio(sums: Array, top: int, bottom: int, scale: int = 1) -> Estimate:
    """A ratio of totals, with its standard error by the delta method. Shoes are independent."""
    shoes, ratio = sums[_SHOES, _SHOES], sums[_SHOES, top] / sums[_SHOES, bottom]
    squares = sums[top, top] - 2 * ratio * sums[top, bottom] + ratio**2 * sums[bottom, bottom]
    error = sqrt(max(0.0, squares) * shoes / (shoes - 1)) / sums[_SHOES, bottom]
    return Estimate(float(ratio * scale), float(error * scale), "simulated")


def simulate(
    bet: BetLike,
    shoe: Shoe | None = None,
    *,
    tags: TagsLike | None = None,
    trigger: Number | None = None,
    perfect: bool = False,
    shoes: int = 100_000,
    seed: int = 0,
    burn: int | str = "value",
    cut: int = 14,
    extra_coups: int = 1,
    order: str | None = None,
    tableau: TableauLike = None,
    workers: int | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    progress: OnProgress = None,
) -> Simulation:
    """Deal whole shoes, betting as in `count`. The seed fixes the result, wherever it runs.

    One card is shown and its value is burned unseen, unless `burn` is a number of cards. Once a
    coup leaves `cut` cards or fewer, `extra_coups` more are dealt.
    """
    bet, shoe, rules = as_bet(bet), as_shoe(shoe), as_tableau(tableau)
    _, counts, plan = counted_tally(bet, shoe, rules, strategy(tags, trigger, perfect, order))
    dealing = Procedure.checked(shoe.size, burn, cut, extra_coups)
    shoes = whole(shoes, "The number of shoes", 2, MAX_SHOES)
    job = _Job(bet, counts, rules, plan, dealing, shoes, whole(seed, "The seed", 0, 2**64 - 1))
    batch_edges(bet, [counts], tableau=rules)  # compiled once here, not once on each thread
    sums = np.zeros((4, 4))
    with runner(workers, executor, scheduler) as found:
        for products in found.results(job, range(-(-shoes // job.piece_size))):
            sums += products
            if progress:
                progress(Progress(int(sums[_SHOES, _SHOES]), shoes, "shoes"))
    return Simulation(
        bet,
        shoe,
        rules,
        system=rated(plan.tags, bet, shoe, rules) if plan else None,
        trigger=plan.trigger if plan else None,
        shoes=shoes,
        seed=job.seed,
        burn="value" if dealing.burn is None else dealing.burn,
        cut=dealing.cut,
        extra_coups=dealing.extra_coups,
        coups_per_shoe=_ratio(sums, _COUPS, _SHOES),
        bet_frequency=_ratio(sums, _BETS, _COUPS),
        advantage=_ratio(sums, _GAIN, _BETS) if sums[_SHOES, _BETS] else None,
        gain_per_shoe=_ratio(sums, _GAIN, _SHOES),
        gain_per_100_coups=_ratio(sums, _GAIN, _COUPS, 100),
    )
