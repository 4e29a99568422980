"""The odds before each coup of a hand log, and its audit."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from exact.bets.choice import BetsLike, choose_bets
from exact.common.errors import InputError, argument, quote
from exact.common.numbers import Number, rational
from exact.common.progress import OnProgress
from exact.display.pictures import Picture
from exact.display.report import Report
from exact.engine.winners import require_playable
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import TableauLike, as_tableau
from exact.logs.checks.fairness import Fairness
from exact.logs.checks.tickets import has_bets
from exact.logs.findings import Findings
from exact.logs.hand_log import HandLog, read_log, reader_of
from exact.logs.logged_coup import LoggedCoup
from exact.logs.problems import Problem
from exact.logs.replay import Replay
from exact.pricing.odds import Odds
from exact.pricing.shoes.priced import PricingOptions
from exact.pricing.shoes.streams import Stream
from exact.reading.columns import column_advice, options_of
from exact.reading.rows import Source


@dataclass(frozen=True)
class TrackedCoup:
    """One coup of a log.

    Attributes
    ----------
    coup : int
        Its place in the whole log, from 1.
    logged : LoggedCoup
        What the log says of it.
    odds : Odds or None
        The odds before it, or None if too few cards were left to be sure of a coup.
    problems : tuple of Problem
        What is wrong with it.
    winner : {"banker", "player", "tie"} or None
        By its cards; or as logged, if those are not all known.
    """

    coup: int
    logged: LoggedCoup
    odds: Odds | None
    problems: tuple[Problem, ...]
    winner: str | None = None


class Track(Stream):
    """A `TrackedCoup` for each coup of a log, computed as it is asked for. `track` makes one.

    Attributes
    ----------
    shoe : Shoe
        The shoe before the first coup.
    layout : str
        How the log was understood.
    """

    def __init__(self, replay: Replay) -> None:
        super().__init__(replay)
        self._replay = replay
        self.shoe = replay.setting.shoe

    def __iter__(self) -> Iterator[TrackedCoup]:
        for chunk in self._replay.chunks():
            problems = defaultdict(list)
            for problem in chunk.problems:
                problems[problem.coup].append(problem)
            for row, coup in enumerate(chunk.coups):
                number = chunk.labels["coup"][row]
                odds = chunk.priced.odds(row)
                winner = chunk.notes["winner"][row] or None
                yield TrackedCoup(number, coup, odds, tuple(problems[number]), winner)

    @property
    def summary(self) -> Findings:
        """All that the audit found, without the rows."""
        return self._replay.findings()

    @property
    def fairness(self) -> Fairness:
        """Whether the shoes look fair."""
        return self.summary.fairness

    @property
    def next(self) -> Odds | None:
        """The odds of the coup after the last one logged, at its table."""
        return self.summary.next

    @cached_property
    def problems(self) -> list[Problem]:
        """Every problem, in the order of the log."""
        return [problem for chunk in self._replay.chunks() for problem in chunk.problems]

    @property
    def causes(self) -> dict[str, int]:
        """The number of coups with each kind of problem, commonest first."""
        return self.summary.causes

    @property
    def warnings(self) -> tuple[str, ...]:
        """Signs that the log may not mean what it was taken to mean."""
        return self.summary.warnings

    def _report(self) -> Report:
        from exact.logs.track_view import track_report

        return track_report(self)

    def _picture(self) -> Picture:
        from exact.logs.track_view import draw_track

        return draw_track(self)


def replay_of(track: Track) -> Replay:
    return track._replay


def track(
    log: Source | HandLog,
    shoe: Shoe | None = None,
    *,
    later_shoes: Shoe | None = None,
    bets: BetsLike = None,
    commission: Number | None = None,
    tie_pays: Number | None = None,
    chip: Number | None = None,
    tableau: TableauLike = None,
    progress: OnProgress = None,
) -> Track:
    """Follow a log through its shoes, giving the odds before each coup and auditing it.

    Parameters
    ----------
    log : path, open file, data frame, iterable of coups or HandLog
        Anything that `read_log` takes, or what it returns if the log needs its options.
    shoe : Shoe, optional
        The shoe before the first coup. By default, 8 decks.
    later_shoes : Shoe, optional
        What each later shoe starts as, at any table. By default, the same as `shoe`.
    bets : str, Bet or list of them, optional
        The bets to price. By default Banker, Player and Tie.
    commission : number or str, optional
        The commission on Banker, such as "4%".
    tie_pays : number or str, optional
        What Tie pays, to one.
    chip : number or str, optional
        The smallest chip, to which a logged commission may be rounded either way. By default
        every pay must be exact. Pays are checked if `read_log` was given their columns.
    tableau : Tableau or path, optional
        The drawing rules. By default, punto banco.
    progress : callable, optional
        Called with a `Progress` as the log is read.

    Returns
    -------
    Track
        The coups, with the `problems`, `fairness` and `summary` of the whole log.

    Examples
    --------
    >>> track([("10 6", "K 5")]).causes
    {'Banker stood on 5 after Player stood': 1}
    """
    shoe, rules = as_shoe(shoe), as_tableau(tableau)
    fresh = shoe if later_shoes is None else as_shoe(later_shoes)
    if fresh.replacement != shoe.replacement:
        raise InputError("Only one of the shoes is dealt with replacement. Make them alike.")
    game = PricingOptions(choose_bets(bets, commission, tie_pays), shoe.replacement, rules)
    require_playable(shoe, game.rules)
    if not isinstance(log, HandLog):
        with options_of("read_log"):
            log = read_log(log)
    reader = reader_of(log).under(game.rules)
    smallest = None if chip is None else _checked_chip(chip, has_bets(reader))
    return Track(Replay(reader, shoe, fresh, game, smallest, progress))


def _checked_chip(chip: Number, has_pays: bool) -> Fraction:
    size = rational(chip, argument("chip"))
    if size <= 0:
        raise InputError(f"{argument('chip')} is {quote(chip)}. Use an amount above 0, as in 0.25.")
    if not has_pays:
        columns = column_advice(bet="...", stake="...", net="...")
        raise InputError(f"{argument('chip')} is for checking pays. Name their columns: {columns}")
    return size
