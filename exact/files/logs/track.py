"""The odds before each coup of a hand log, and its audit."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from exact.analyses.odds import Odds
from exact.bets.choice import BetsLike, choose_bets
from exact.common.errors import InputError, quote
from exact.common.numbers import Number
from exact.common.progress import OnProgress
from exact.engine.winners import require_playable
from exact.files.cells.rows import Source
from exact.files.logs.audit import TOO_MANY, Problem, Referee, Remaining
from exact.files.logs.hand_log import HandLog, LoggedCoup, read_log
from exact.files.logs.order import Order
from exact.files.priced import Counts, Priced, PricingOptions, in_chunks
from exact.files.streams import Chunk, Stream
from exact.game.cards import cards_text
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import TableauLike, as_tableau


@dataclass(frozen=True)
class TrackedCoup:
    """`odds` are those before the coup, or None if too few cards were left to be sure of one."""

    coup: int
    logged: LoggedCoup
    odds: Odds | None
    problems: tuple[Problem, ...]


@dataclass(frozen=True)
class TrackChunk(Chunk):
    """The last chunk of a log is one row with no coup: the next."""

    coups: list[LoggedCoup] = field(default_factory=list)


@dataclass(frozen=True)
class Summary:
    """What is known once the whole log is read. `first` is kept for plots."""

    coups: int
    faulty: int
    causes: dict[str, int]
    warnings: tuple[str, ...]
    next: Odds | None
    first: TrackChunk


class Track(Stream):
    """A `TrackedCoup` for each row of a log. The file is read anew for each pass over them."""

    def __init__(
        self, log: HandLog, shoe: Shoe, fresh: Shoe, game: PricingOptions, progress: OnProgress
    ) -> None:
        self.shoe, self._fresh, self._log, self._game = shoe, fresh, log, game
        self.layout, self._name, self._progress = log.layout, log._body.file.name, progress
        self._finished: Summary | None = None

    def _priced(self, shoes: list[Counts], lines: list[int]) -> Priced:
        try:
            return Priced(self._game, shoes, self._name, lines, lenient=True)
        except InputError as error:
            hint = " If 10 in this log is the rank alone, give --tens rank." * self._log._any_ten
            raise InputError(f"{error}{hint}") from None

    def _chunk(
        self, first: int, coups: list[LoggedCoup], shoes: list[Counts], problems: list[Problem]
    ) -> TrackChunk:
        lines = [coup.line for coup in coups]
        messages = [""] * len(coups)
        for problem in problems:
            row = problem.coup - first
            messages[row] += " " * bool(messages[row]) + problem.message
        notes = {
            "player_cards": [cards_text(coup.player) for coup in coups],
            "banker_cards": [cards_text(coup.banker) for coup in coups],
            "problems": messages,
        }
        return TrackChunk(
            {"coup": list(range(first, first + len(coups))), "line": lines},
            {name: [coup.carried[name] for coup in coups] for name in self._log._carried},
            self._priced(shoes, lines),
            problems,
            notes,
            coups,
        )

    def _doubts(self, causes: Counter[str]) -> Iterator[str]:
        layout = self._log._layout
        if not layout.roles.get("result"):
            for place in layout.unused("result")[:1]:
                name = quote(layout.body.name(place))
                yield f"Winners were not checked: {name} does not hold Player, Banker or Tie."
        if causes[TOO_MANY] and not layout.roles.get("shoe"):
            yield "If the log covers several shoes, name their column with --column shoe=..."

    def _chunks(self) -> Iterator[TrackChunk]:
        referee, left, order = Referee(self._game.tableau), Remaining(self.shoe), Order(self._log)
        number, faulty, causes, first = 0, 0, Counter[str](), None
        for coups in in_chunks(self._log._coups(self._game.tableau)):
            shoes, problems = [], []
            for coup in coups:
                if order.starts_a_shoe(coup):
                    left = Remaining(self._fresh)
                faults = left.take(coup.burned) if coup.burned else []
                number += 1
                shoes.append(left.counts())
                if faults := faults + referee.faults(coup) + left.take(coup.player + coup.banker):
                    problems += [
                        Problem(number, coup.line, c, f"{c} ({why}).") for c, why in faults
                    ]
                    causes.update(dict(faults).keys())
                    faulty += 1
            chunk = self._chunk(number - len(coups) + 1, coups, shoes, problems)
            first = first or chunk
            yield chunk
            if self._progress:
                self._progress(self._log._body.file.progress())
        assert first is not None  # a log with no coups was refused
        after = self._priced([left.counts()], [coup.line])
        warnings = (*order.warnings.values(), *self._doubts(causes))
        ranked = dict(causes.most_common())
        self._finished = Summary(number, faulty, ranked, warnings, after.odds(0), first)
        yield TrackChunk(
            {"coup": [number + 1], "line": [None]},
            {name: [""] for name in first.carried},
            after,
            notes={name: [""] for name in first.notes},
        )

    @property
    def _summary(self) -> Summary:
        if self._finished is None:
            for _ in self._chunks():
                pass
        assert self._finished is not None
        return self._finished

    def __iter__(self) -> Iterator[TrackedCoup]:
        for chunk in self._chunks():
            by_coup: dict[int, tuple[Problem, ...]] = {}
            for problem in chunk.problems:
                by_coup[problem.coup] = (*by_coup.get(problem.coup, ()), problem)
            for row, (number, coup) in enumerate(
                zip(chunk.labels["coup"], chunk.coups, strict=False)
            ):
                yield TrackedCoup(number, coup, chunk.priced.odds(row), by_coup.get(number, ()))

    @property
    def next(self) -> Odds | None:
        """The odds of the coup after the last one logged."""
        return self._summary.next

    @cached_property
    def problems(self) -> list[Problem]:
        return [problem for chunk in self._chunks() for problem in chunk.problems]

    @property
    def causes(self) -> dict[str, int]:
        """The number of coups with each kind of problem, commonest first."""
        return self._summary.causes

    @property
    def warnings(self) -> tuple[str, ...]:
        """Signs that the log may not mean what it was taken to mean."""
        return self._summary.warnings


def track(
    log: Source | HandLog,
    shoe: Shoe | None = None,
    *,
    later_shoes: Shoe | None = None,
    bets: BetsLike = None,
    commission: Number | None = None,
    tie_pays: Number | None = None,
    tableau: TableauLike = None,
    progress: OnProgress = None,
) -> Track:
    """Follow a log, or what `read_log` returns, through a shoe, and audit each coup.

    When the log's shoe column changes, play starts again from `later_shoes`, or else from `shoe`.

    >>> from io import StringIO
    >>> track(StringIO("player,banker\\n10 6,K 5")).causes
    {'Banker stood on 5 after Player stood': 1}
    """
    shoe, rules = as_shoe(shoe), as_tableau(tableau)
    fresh = shoe if later_shoes is None else as_shoe(later_shoes)
    if fresh.replacement != shoe.replacement:
        raise InputError("Only one of the shoes is dealt with replacement. Make them alike.")
    require_playable(shoe.counts_by("value"), shoe.replacement, rules)
    game = PricingOptions(choose_bets(bets, commission, tie_pays), shoe.replacement, rules)
    return Track(log if isinstance(log, HandLog) else read_log(log), shoe, fresh, game, progress)
