"""Following a log through its shoes, a chunk of coups at a time."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from exact.common.errors import InputError, argument, worded
from exact.common.progress import OnProgress
from exact.game.cards import cards_text
from exact.game.shoe import Shoe
from exact.logs.checks.betting import BettingCheck
from exact.logs.checks.coup_arrays import CoupArrays
from exact.logs.checks.coverage import Coverage
from exact.logs.checks.fairness import OF_MADE_CASES, FairnessCheck
from exact.logs.checks.logged_outcomes import is_of_game
from exact.logs.checks.tickets import has_bets
from exact.logs.findings import MOST_PROBLEMS, Findings, Setting
from exact.logs.log_reader import LogReader
from exact.logs.logged_coup import Doubts, LoggedCoup
from exact.logs.problems import NO_CARDS, TOO_MANY, Fault, Problem
from exact.logs.referee import Referee
from exact.logs.remaining import Remaining
from exact.pricing.shoes.priced import Counts, Priced, PricingOptions
from exact.pricing.shoes.streams import Chunk, FileJob
from exact.reading.columns import column_advice

Faults = dict[int, list[tuple[int, Fault]]]  # by a coup's place in its chunk, each with its line


@dataclass(frozen=True)
class TrackChunk(Chunk):
    """The last chunk of a log is one row with no coup: the next."""

    coups: list[LoggedCoup] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


class _Dealt(NamedTuple):
    """A chunk of coups, with the shoe before each."""

    shoes: list[Counts]
    arrays: CoupArrays
    faults: Faults


class _Tables:
    """The shoe at each table, as the coups take their cards."""

    def __init__(self, setting: Setting) -> None:
        self._next_shoe, self._later_shoes = setting.shoe, setting.later_shoes
        self._rules = setting.game.rules
        self._referee = Referee(self._rules)
        self._numbers: dict[str, int] = {}
        self.shoes: dict[str, Remaining] = {}

    def _start_shoe(self, table: str) -> None:
        self.shoes[table] = Remaining(self._next_shoe)
        self._numbers.setdefault(table, len(self._numbers))
        self._next_shoe = self._later_shoes

    def deal(self, coups: list[LoggedCoup]) -> _Dealt:
        referee = self._referee
        shoes, ran_over = [], []
        faults: Faults = defaultdict(list)
        for row, coup in enumerate(coups):
            if coup.starts_shoe:
                self._start_shoe(coup.table)
            if not coup.ordered:
                referee.put_start_first(coup)
            remaining = self.shoes[coup.table]
            found = remaining.take(coup.burned) if coup.burned else []
            shoes.append(remaining.counts())
            found += referee.faults(coup)
            found += remaining.take(referee.from_shoe(coup))
            ran_over.append(remaining.ran_over)
            if found:
                faults[row] = [(coup.line, fault) for fault in found]
        tables = [self._numbers[coup.table] for coup in coups]
        return _Dealt(shoes, CoupArrays(coups, self._rules, tables, ran_over), faults)


class _ProblemList:
    """Counts every problem, and keeps the first ones."""

    def __init__(self) -> None:
        self.faulty = 0
        self.causes = Counter[str]()
        self.kept: list[Problem] = []
        self.not_kept = 0
        self._seen = Counter[bool]()  # by whether the problem is that there are no cards

    def add(self, of_coup: list[Problem]) -> None:
        self.faulty += 1
        self.causes.update(dict.fromkeys(problem.cause for problem in of_coup).keys())
        for problem in of_coup:
            no_cards = problem.cause == NO_CARDS
            self._seen[no_cards] += 1
            if self._seen[no_cards] <= MOST_PROBLEMS:
                self.kept.append(problem)
            else:
                self.not_kept += 1


def _problem(number: int, coup: LoggedCoup, line: int, fault: Fault) -> Problem:
    cause, particulars = fault
    message = f"{cause} ({particulars})."
    return Problem(number, line, cause, message, coup.table, coup.shoe, coup.number)


class _Pass:
    """The state of one pass over a log."""

    def __init__(self, replay: "Replay") -> None:
        self._replay, self._log = replay, replay.log
        self._tables = _Tables(replay.setting)
        self._problems = _ProblemList()
        self._fairness = FairnessCheck(replay.game, replay.setting.later_shoes)
        self._coverage = Coverage()
        self._betting = replay.betting_check()
        self.coups = 0

    def _priced(self, shoes: list[Counts], lines: list[int]) -> Priced:
        try:
            return self._replay.priced(shoes, lines, lenient=True)
        except InputError as error:
            if not self._log.any_ten:
                raise
            hint = f"If 10 in this log is the rank alone, give {argument('tens', 'rank')}."
            raise InputError(f"{error} {hint}") from None

    def chunk(self, coups: list[LoggedCoup]) -> TrackChunk:
        shoes, arrays, faults = self._tables.deal(coups)
        lines = [coup.line for coup in coups]
        priced = self._priced(shoes, lines)
        self._fairness.add(arrays, priced)
        self._coverage.add(arrays)
        if self._betting:
            for row, line, fault in self._betting.add(coups, arrays, priced):
                faults[row].append((line, fault))

        numbers = list(range(self.coups + 1, self.coups + 1 + len(coups)))
        self.coups += len(coups)
        problems = []
        messages = [""] * len(coups)
        for row in sorted(faults):
            found = [_problem(numbers[row], coups[row], *each) for each in faults[row]]
            self._problems.add(found)
            problems += found
            messages[row] = " ".join([problem.message for problem in found])
        return TrackChunk(
            labels={"coup": numbers, "line": lines},
            carried={name: [coup.carried[name] for coup in coups] for name in self._log.carried},
            priced=priced,
            problems=problems,
            notes={
                "player_cards": [cards_text(coup.player) for coup in coups],
                "banker_cards": [cards_text(coup.banker) for coup in coups],
                "problems": messages,
                "winner": arrays.winner_names(),
            },
            coups=coups,
        )

    def next_coup(self, last: TrackChunk) -> TrackChunk:
        """The row of the coup that follows the last one logged, at its table."""
        coup = last.coups[-1]
        return TrackChunk(
            labels={"coup": [self.coups + 1], "line": [None]},
            carried={name: [""] for name in last.carried},
            priced=self._priced([self._tables.shoes[coup.table].counts()], [coup.line]),
            notes={name: [""] for name in last.notes},
        )

    def findings(self, doubts: Doubts, after: Priced) -> Findings:
        warnings = [*doubts.values(), *self._advice_on_extra_cards(), *self._other_games()]
        if self._betting:
            warnings += self._betting.warnings()
        return Findings(
            coups=self.coups,
            faulty=self._problems.faulty,
            causes=dict(self._problems.causes.most_common()),
            problems=tuple(self._problems.kept),
            problems_not_listed=self._problems.not_kept,
            fairness=OF_MADE_CASES if self._log.has_made_cases() else self._fairness.fairness(),
            winnings=self._betting.winnings() if self._betting else {},
            cells_not_reached=self._coverage.not_reached(),
            warnings=tuple(warnings),
            next=after.odds(0),
            _setting=self._replay.setting,
        )

    def _advice_on_extra_cards(self) -> Iterator[str]:
        if not self._problems.causes[TOO_MANY]:
            return
        endless = worded(python="shoe=Shoe.decks('inf')", command="--decks inf")
        independent = (
            f"If each coup was dealt from a fresh shoe, as in a simulation, give {endless}."
        )
        if self._log.has("shoe"):
            yield f"Cards run over. Check the number of decks. {independent}"
        else:
            several = f"name their column with {column_advice(shoe='...')}"
            yield f"Cards run over. If the log covers several shoes, {several}. {independent}"

    def _other_games(self) -> Iterator[str]:
        game = self._replay.game
        for bet in game.bets:
            if not is_of_game(bet, game.rules):
                yield (
                    f"{bet.name} gives Player a first card of {bet.player_starts_with}, but the "
                    "other bets do not, so every logged card was taken from the shoe. If the log "
                    f"is of that game, give {argument('tableau')} with player_starts_with."
                )


class Replay(FileJob):
    """The work behind a `Track`. `chip` is that to which commission may be rounded."""

    def __init__(
        self,
        log: LogReader,
        shoe: Shoe,
        later_shoes: Shoe,
        game: PricingOptions,
        chip: Fraction | None,
        progress: OnProgress,
    ) -> None:
        self.log, self.game, self.progress = log, game, progress
        self.name, self.unit, self.layout = log.name, log.unit, log.layout
        self.setting = Setting(log.name, log.unit, log.layout, log.misread, shoe, later_shoes, game)
        self._chip = chip
        self._findings: Findings | None = None
        self._first: TrackChunk | None = None
        self.betting_check()  # columns that do not fit are refused before any row is written

    def betting_check(self) -> BettingCheck | None:
        if not has_bets(self.log):
            return None
        return BettingCheck(self.log, self.game, self._chip)

    def findings(self) -> Findings:
        """This takes a pass over the log, unless one has been made."""
        if self._findings is None:
            for _ in self.chunks():
                pass
        assert self._findings is not None
        return self._findings

    def first_chunk(self) -> TrackChunk:
        """It is kept for plots."""
        self.findings()
        assert self._first is not None
        return self._first

    def chunks(self) -> Iterator[TrackChunk]:
        state = _Pass(self)
        doubts: Doubts = {}
        chunk = None
        rows, cards = self.log.coups(doubts), self.setting.later_shoes.size
        for coups in self.game.in_chunks(rows, lambda _: cards, self.log.progress):
            chunk = state.chunk(coups)
            self._first = self._first or chunk
            yield chunk
            if self.progress:
                self.progress(self.log.progress())
        if chunk is None:
            raise InputError(f"{self.name} has no whole coup. Add the cards of one.")
        after = state.next_coup(chunk)
        self._findings = state.findings(doubts, after.priced)
        yield after
