"""Following a log through its shoes, a chunk of coups at a time."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from exact.analyses.odds import Odds
from exact.common.arguments import argument, worded
from exact.common.errors import InputError
from exact.common.progress import OnProgress
from exact.files.cells.columns import column_advice
from exact.files.logs.audit import TOO_MANY, Fault, Problem, Referee, Remaining
from exact.files.logs.log_reader import LogReader
from exact.files.logs.logged_coup import Doubts, LoggedCoup
from exact.files.priced import Counts, Priced, PricingOptions, in_chunks
from exact.files.streams import Chunk, FileJob
from exact.game.cards import cards_text
from exact.game.shoe import Shoe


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


class _Audit:
    """The state of one pass: each table's shoe, and the count of what was found."""

    def __init__(self, first_shoe: Shoe, later_shoes: Shoe, referee: Referee) -> None:
        self._next_shoe, self._later_shoes, self._referee = first_shoe, later_shoes, referee
        self.tables: dict[str, Remaining] = {}
        self.coups = 0
        self.faulty = 0
        self.causes = Counter[str]()

    def replay(self, coup: LoggedCoup) -> tuple[Counts, list[Problem]]:
        """The shoe before a coup, and the coup's problems."""
        if coup.starts_shoe:
            self.tables[coup.table] = Remaining(self._next_shoe)
            self._next_shoe = self._later_shoes
        remaining = self.tables[coup.table]
        self.coups += 1
        faults = remaining.take(coup.burned) if coup.burned else []
        before = remaining.counts()
        faults += self._referee.faults(coup)
        faults += remaining.take(coup.player + coup.banker)
        if not faults:
            return before, []
        self.faulty += 1
        self.causes.update(dict(faults).keys())
        return before, [self._problem(coup, fault) for fault in faults]

    def _problem(self, coup: LoggedCoup, fault: Fault) -> Problem:
        cause, particulars = fault
        message = f"{cause} ({particulars})."
        return Problem(self.coups, coup.line, cause, message, coup.table, coup.shoe, coup.number)


class Replay(FileJob):
    """The work behind a `Track`."""

    def __init__(
        self,
        log: LogReader,
        shoe: Shoe,
        later_shoes: Shoe,
        game: PricingOptions,
        progress: OnProgress,
    ) -> None:
        self.log, self.shoe, self.later_shoes = log, shoe, later_shoes
        self.game, self.progress = game, progress
        self.name, self.unit, self.layout = log.name, log.unit, log.layout
        self._summary: Summary | None = None

    def summary(self) -> Summary:
        """This takes a pass over the log, unless one has been made."""
        if self._summary is None:
            for _ in self.chunks():
                pass
        assert self._summary is not None
        return self._summary

    def _priced(self, shoes: list[Counts], lines: list[int]) -> Priced:
        try:
            return Priced(self.game, shoes, self.name, lines, lenient=True)
        except InputError as error:
            if not self.log.any_ten:
                raise
            hint = f"If 10 in this log is the rank alone, give {argument('tens', 'rank')}."
            raise InputError(f"{error} {hint}") from None

    def _chunk(self, coups: list[LoggedCoup], audit: _Audit) -> TrackChunk:
        first = audit.coups + 1
        shoes, problems, messages = [], [], []
        for coup in coups:
            before, found = audit.replay(coup)
            shoes.append(before)
            problems += found
            messages.append(" ".join([problem.message for problem in found]) if found else "")
        lines = [coup.line for coup in coups]
        return TrackChunk(
            labels={"coup": list(range(first, first + len(coups))), "line": lines},
            carried={name: [coup.carried[name] for coup in coups] for name in self.log.carried},
            priced=self._priced(shoes, lines),
            problems=problems,
            notes={
                "player_cards": [cards_text(coup.player) for coup in coups],
                "banker_cards": [cards_text(coup.banker) for coup in coups],
                "problems": messages,
            },
            coups=coups,
        )

    def _advice_on_extra_cards(self, audit: _Audit) -> Iterator[str]:
        if not audit.causes[TOO_MANY]:
            return
        endless = worded(python="shoe=Shoe.decks('inf')", command="--decks inf")
        independent = (
            f"If each coup was dealt from a fresh shoe, as in a simulation, give {endless}."
        )
        if self.log.has("shoe"):
            yield f"Cards run over. Check the number of decks. {independent}"
        else:
            several = f"name their column with {column_advice(shoe='...')}"
            yield f"Cards run over. If the log covers several shoes, {several}. {independent}"

    def chunks(self) -> Iterator[TrackChunk]:
        audit = _Audit(self.shoe, self.later_shoes, Referee(self.game.tableau))
        doubts: Doubts = {}
        first = None
        for coups in in_chunks(self.log.coups(doubts)):
            chunk = self._chunk(coups, audit)
            first = first or chunk
            yield chunk
            if self.progress:
                self.progress(self.log.progress())
        if first is None:
            raise InputError(f"{self.name} has no whole coup. Add the cards of one.")
        last = coups[-1]
        after = self._priced([audit.tables[last.table].counts()], [last.line])
        self._summary = Summary(
            coups=audit.coups,
            faulty=audit.faulty,
            causes=dict(audit.causes.most_common()),
            warnings=(*doubts.values(), *self._advice_on_extra_cards(audit)),
            next=after.odds(0),
            first=first,
        )
        yield TrackChunk(
            labels={"coup": [audit.coups + 1], "line": [None]},
            carried={name: [""] for name in first.carried},
            priced=after,
            notes={name: [""] for name in first.notes},
        )
