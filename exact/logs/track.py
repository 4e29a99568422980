"""Following a log through its shoes: the odds before each coup, and the audit of them all."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from math import nan
from tempfile import SpooledTemporaryFile
from typing import TYPE_CHECKING, Any

import numpy as np

from exact.bets.bet import Bet
from exact.bets.choice import BetsLike, choose_bets
from exact.common.errors import InputError, argument, how_many, listed, quote, worded
from exact.common.numbers import Number, rational
from exact.common.progress import OnProgress, Pace
from exact.display.cells import one_line
from exact.display.json_format import NULL, JsonRows, Members, json_text, objects, strings
from exact.display.pictures import stacked_panels
from exact.display.report import Column, Field, Listing, Part, Prose, Report
from exact.display.shown import Shown
from exact.engine.arithmetic import Array
from exact.engine.winners import require_playable
from exact.game.coup import WINNERS
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import TOTALS, TableauLike, as_tableau
from exact.logs.cells import NO_CARD
from exact.logs.coups import NO_CARDS, STOOD, Coups, Fault
from exact.logs.fairness import Fairness, FairnessCheck
from exact.logs.findings import CELLS, Findings, Problem, Setting
from exact.logs.hand_log import Batch, HandLog, Log, LoggedCoup, read_log
from exact.logs.pays import BettingCheck
from exact.logs.shoes import TOO_MANY, Left, Tables
from exact.pricing.many import NOTE, Game, Priced, carried_fields
from exact.pricing.odds import Odds
from exact.reading.tables import Source, column_advice, options_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_PROBLEMS = 10_000  # that a summary keeps, and as many again for coups with no cards
MOST_SHOES, MOST_BETS = 20, 12  # in a plot
_SPOOLED = 1_000_000  # characters of problems, beyond which they wait in a file
_WINNERS = np.array([*WINNERS, ""], object)
_NO_CARDS = (
    "The log has no cards, so every coup has the odds off the top. Draws, the make-up of the shoe, "
    "repeats, counting, and bets that read cards cannot be checked."
)
_MADE_CASES = Fairness(
    (), (), ("Fairness is not tested: these are test cases, whose cards were chosen.",)
)


@dataclass(frozen=True)
class TrackedCoup:
    """The `coup` of that number, from 1, with what is `logged` of it and the `odds` before it.

    It has no odds if too few cards were left to be sure of a coup. The `winner` is by its cards,
    or as logged if those are not all known.
    """

    coup: int
    logged: LoggedCoup
    odds: Odds | None
    problems: tuple[Problem, ...]
    winner: str | None = None


@dataclass(frozen=True)
class _Rows:
    """Some rows of the report, from the number `first` on. With no `batch`, it is the next coup."""

    first: int
    priced: Priced
    labels: list[str]  # the roles that name a row
    carried: list[str]
    batch: Batch | None
    problems: dict[int, list[Problem]]  # by the row's index

    def __len__(self) -> int:
        return len(self.priced)

    def _texts(self) -> dict[str, list[str]]:
        if not self.batch:
            return {name: [""] for name in ("player_cards", "banker_cards", "problems", "winner")}
        coups, messages = self.batch.coups, [""] * len(self)
        for index, problems in self.problems.items():
            messages[index] = " ".join([problem.message for problem in problems])
        hands = {"player_cards": coups.texts(0), "banker_cards": coups.texts(1)}
        return hands | {"problems": messages, "winner": _WINNERS[coups.winner].tolist()}

    def columns(self, digits: int | None) -> list[Column]:
        labels = {role: [""] for role in self.labels} | {"coup": ["next"]}
        initials = ["-"]
        if self.batch:
            coups = self.batch.coups
            labels = {x: list(map(one_line, getattr(coups, f"{x}s"))) for x in self.labels}
            labels["coup"] = [
                f"{'! ' * (at in self.problems)}{self.first + at}" for at in range(len(self))
            ]
            initials = [winner[:1].upper() or "-" for winner in _WINNERS[coups.winner]]
        found = [
            Column(("", role.title()), role == "coup", cells) for role, cells in labels.items()
        ]
        return [*found, *self.priced.columns(digits), Column(("Won", "by"), True, initials)]

    def fields(self, digits: int | None) -> list[Field]:
        numbers = Field("coup", "number", list(range(self.first, self.first + len(self))))
        lines = Field("line", "number", self.batch.coups.lines.tolist() if self.batch else [None])
        own = self.priced.fields(digits) + [
            Field(name, "text", x) for name, x in self._texts().items()
        ]
        carried = self.batch.carried() if self.batch else {name: [""] for name in self.carried}
        taken = [field.name for field in (numbers, lines, *own)]
        return [numbers, lines, *carried_fields(carried, taken), *own]

    def json_objects(self, digits: int | None) -> list[str]:
        if not self.batch:  # JSON has the next coup among the findings
            return []
        texts = self._texts()
        members: dict[str, Any] = {
            "coup": range(self.first, self.first + len(self)),
            "line": self.batch.coups.lines.tolist(),
        }
        for side in ("player_cards", "banker_cards"):  # nothing in a card needs escaping
            members[side] = [
                '["' + x.replace(" ", '", "') + '"]' if x else "[]" for x in texts[side]
            ]
        members["winner"] = [f'"{winner}"' if winner else NULL for winner in texts["winner"]]
        carried: Members = {name: strings(cells) for name, cells in self.batch.carried().items()}
        return objects(
            {**members, "carried": carried, **self.priced.json_members(digits)}, len(self)
        )

    def problem_lines(self, unit: str) -> Iterator[str]:
        """Coups with no cards are only counted, so that they do not bury real faults."""
        texts = self._texts() if self.problems else {}
        for index, problems in self.problems.items():
            player, banker = texts["player_cards"][index], texts["banker_cards"][index]
            hands = f", Player {player or '-'}, Banker {banker or '-'}" if player or banker else ""
            shown = (problem for problem in problems if problem.cause != NO_CARDS)
            yield from (one_line(f"{x._place(unit)}{hands}: {x.message}") for x in shown)


class _Audit:
    """The state of one pass over a log."""

    def __init__(self, log: Log, setting: Setting, chip: Fraction | None) -> None:
        self._log, self._setting, self._game = log, setting, setting.game
        self._tables = Tables(setting.shoe, setting.later_shoes)
        self._fairness = FairnessCheck(setting.game, setting.later_shoes)
        self._betting = BettingCheck(log, setting.game, chip)
        self._reached = np.zeros((len(TOTALS), STOOD + 1), bool)
        self._causes, self._seen = Counter[str](), Counter[bool]()
        self._kept: list[Problem] = []
        self._averaged: dict[str, None] = {}
        self._coups = self._faulty = self._unseen = self._guesses = 0
        self._has_cards = False
        layouts = [reading.layout for reading in log.readings]
        self._labels = [x for x in ("table", "shoe") if any(each.columns(x) for each in layouts)]
        self._labels += ["shoe"] * (len(layouts) > 1 and "shoe" not in self._labels)
        self.warnings = list(log.warnings)

    def _priced(self, game: Game, left: Left, lines: Array) -> Priced:
        groups = left.groups(game.replacement)
        priced = Priced(
            game, len(lines), groups, lambda row: self._log.part.place(lines[row]), True
        )
        for _, odds in priced.groups:
            self._averaged |= {x.bet.name: None for x in odds.prices if x.is_averaged}
        return priced

    def _moments(self, left: Left, coups: Coups, priced: Priced, bet: Bet) -> tuple[Array, Array]:
        """A bet's edge and mean square net before each coup."""
        edges, mean_squares = np.full((2, len(coups)), nan)
        if bet not in self._game.bets:
            try:
                priced = self._priced(
                    Game((bet,), self._game.replacement, self._game.rules), left, coups.lines
                )
            except InputError:  # the shoe is not known well enough
                return edges, mean_squares
        for rows, odds in priced.groups:
            prices = odds.prices[priced.game.bets.index(bet)]
            edges[rows] = prices.house_edge.floats()
            mean_squares[rows] = prices.ratio(lambda outcome: outcome.mean_square).floats()
        return edges, mean_squares

    def rows(self, batch: Batch) -> _Rows:
        coups = batch.coups
        left, absent = self._tables.deal(coups)
        priced = self._priced(self._game, left, coups.lines)
        self._fairness.add(coups, left, priced)
        played_on = coups.whole & ~coups.play.natural  # whether or not Banker then does right
        self._reached[coups.play.initial[played_on, 1], coups.play.third[played_on, 0]] = True
        self._unseen += coups.unseen
        self._guesses += int(coups.is_guess.sum())
        self._has_cards = self._has_cards or bool((coups.hands != NO_CARD).any())

        faults: dict[int, list[tuple[int, Fault]]] = defaultdict(list)
        for index in coups.faulty():
            faults[index] = [(int(coups.lines[index]), fault) for fault in coups.faults(index)]
        for index, fault in absent.items():
            faults[index].append((int(coups.lines[index]), fault))
        if batch.reading.layout.wagers.stakes:
            for index, line, fault in self._betting.add(
                batch, partial(self._moments, left, coups, priced)
            ):
                faults[index].append((line, fault))
        first, problems = self._coups + 1, {}
        self._coups += len(coups)
        for index in filter(faults.get, sorted(faults)):
            labels = coups.tables[index], coups.shoes[index], coups.numbers[index]
            problems[index] = [
                Problem(first + index, line, cause, f"{cause} ({particulars}).", *labels)
                for line, (cause, particulars) in faults[index]
            ]
            self._count(problems[index])
        return _Rows(first, priced, self._labels, batch.names, batch, problems)

    def _count(self, problems: list[Problem]) -> None:
        self._faulty += 1
        self._causes.update(list({problem.cause: None for problem in problems}))
        for problem in problems:
            self._seen[problem.cause == NO_CARDS] += 1
            if self._seen[problem.cause == NO_CARDS] <= MOST_PROBLEMS:
                self._kept.append(problem)

    def next_coup(self, last: Batch) -> _Rows:
        priced = self._priced(self._game, self._tables.after(last.coups), last.coups.lines[-1:])
        return _Rows(self._coups + 1, priced, self._labels, last.names, None, {})

    def _notes(self) -> Iterator[str]:
        if self._averaged:
            yield (
                f"The odds of {listed(self._averaged)} are exact averages over the suits or ranks "
                "that were not noted."
            )
        if self._unseen:
            yield f"Burning {how_many(self._unseen, 'card')} unseen changes no odds."
        yield from self._betting.notes

    def _warnings(self) -> Iterator[str]:
        if not self._has_cards:
            yield _NO_CARDS
        if self._guesses:
            yield (
                f"In {how_many(self._guesses, 'coup')}, five cards make two hands in two ways. The "
                "odds are the same either way, but bets that read the hands went unchecked."
            )
        if self._causes[TOO_MANY]:
            endless = worded(python="shoe=Shoe.decks('inf')", command="--decks inf")
            yield (
                f"Cards run over. Check the number of decks, or name the shoes' column with "
                f"{column_advice(shoe='...')}. If each coup had a fresh shoe, give {endless}."
            )
        yield from self._betting.warnings()

    def findings(self, after: _Rows) -> Findings:
        layout, winnings = self._log.readings[0].layout, self._betting.winnings()
        is_made = {"case", "shoe_order"} <= set(layout.names) and layout.cells(
            layout.names.index("case")
        )
        total = self._betting.total(winnings, self._setting.later_shoes)
        return Findings(
            coups=self._coups,
            faulty=self._faulty,
            causes=dict((+self._causes).most_common()),
            problems=tuple(self._kept),
            problems_not_listed=self._seen.total() - len(self._kept),
            fairness=_MADE_CASES if is_made else self._fairness.fairness(self._tables.held),
            winnings=winnings,
            total_winnings=total,
            cells_not_reached=tuple(
                x for x, met in zip(CELLS, self._reached.flat, strict=True) if not met
            ),
            warnings=tuple(dict.fromkeys([*self.warnings, *self._warnings()])),
            notes=tuple(self._notes()),
            next=after.priced.odds(0),
            _setting=self._setting,
        )


class _Spool:
    """Lines that wait while the rows are written."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_SPOOLED, "w+", encoding="utf-8", errors="replace")  # noqa: SIM115

    def __del__(self) -> None:
        self._file.close()

    def __bool__(self) -> bool:
        return self._file.tell() > 0

    def extend(self, lines: Iterable[str]) -> None:
        self._file.write("".join([f"{line}\n" for line in lines]))

    def __iter__(self) -> Iterator[str]:
        self._file.seek(0)
        for line in self._file:
            yield line[:-1]


class _InJson:
    """A track's JSON. The findings and the problems are those of the pass that writes the coups."""

    _json = ("*track._setting", "coups", "*track.summary._found", "problems")

    def __init__(self, track: Track) -> None:
        self.track, self._problems = track, _Spool()
        self.coups = JsonRows(self._coups)
        self.problems = JsonRows(lambda _: ([line] for line in self._problems))

    def _coups(self, digits: int | None) -> Iterator[list[str]]:
        for rows in self.track._rows():
            self._problems.extend(
                json_text(x, None) for each in rows.problems.values() for x in each
            )
            yield rows.json_objects(digits)


class Track(Shown):
    """A `TrackedCoup` for each coup of a log, computed as it is asked for. `track` makes one.

    `shoe` is the shoe before the first coup, and `layout` says how the log was understood.
    """

    _json = ("*_in_json",)

    def __init__(
        self, log: Log, setting: Setting, chip: Fraction | None, progress: OnProgress
    ) -> None:
        self._log, self._setting, self._chip, self._progress = log, setting, chip, progress
        self.shoe, self.layout = setting.shoe, setting.layout
        self._findings: Findings | None = None
        self._first: tuple[Array, Array, list[Array]] | None = None  # what a plot shows
        BettingCheck(log, setting.game, chip)  # it may refuse, which must come before any row

    def __reduce__(self) -> tuple[Any, ...]:
        return Track, (
            self._log,
            self._setting,
            self._chip,
            None,
        )  # a callback stays in its process

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Track) and (self.summary, *self) == (other.summary, *other)

    def _rows(self) -> Iterator[_Rows]:
        """One pass over the log, which ends with the next coup and leaves the findings."""
        audit, part, batch, done = (
            _Audit(self._log, self._setting, self._chip),
            self._log.part,
            None,
            0,
        )
        pace = Pace(part.progress().total, "bytes", self._progress)
        for batch in self._log.batches(audit.warnings):
            rows = audit.rows(batch)
            if rows.first == 1:
                edges = [100 * each.floats() for each in rows.priced.figures[len(WINNERS) :]]
                self._first = batch.coups.streams, batch.coups.starts_shoe, edges
            yield rows
            pace.advance(max(part.progress().done - done, 0))
            done = max(part.progress().done, done)
        assert batch is not None  # a log with no coup is refused as it is read
        after = audit.next_coup(batch)
        self._findings = self._findings or audit.findings(after)
        yield after

    def __iter__(self) -> Iterator[TrackedCoup]:
        for rows in self._rows():
            for at, logged in enumerate(rows.batch.logged() if rows.batch else ()):
                assert rows.batch
                winner, problems = _WINNERS[rows.batch.coups.winner[at]], rows.problems.get(at, ())
                yield TrackedCoup(
                    rows.first + at, logged, rows.priced.odds(at), tuple(problems), winner or None
                )

    @property
    def summary(self) -> Findings:
        """All that the audit found, without the rows."""
        if self._findings is None:
            for _ in self._rows():
                pass
        assert self._findings is not None
        return self._findings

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
        if not self.summary.problems_not_listed:
            return list(self.summary.problems)
        return [
            problem for rows in self._rows() for each in rows.problems.values() for problem in each
        ]

    @property
    def causes(self) -> dict[str, int]:
        """The number of coups with each kind of problem, commonest first."""
        return self.summary.causes

    @property
    def warnings(self) -> tuple[str, ...]:
        """What could not be checked."""
        return self.summary.warnings

    @property
    def _in_json(self) -> _InJson:
        return _InJson(self)

    def _parts(self) -> Iterator[Part]:
        lines = _Spool()

        def chunks() -> Iterator[_Rows]:
            for rows in self._rows():
                lines.extend(rows.problem_lines(self._setting.unit))
                yield rows

        yield Listing("Coups", chunks(), NOTE)
        if lines:
            yield Prose("Problems, in the coups marked !:", lines, sheet="Problems")
        verdict, *causes = self.summary._lines()
        yield Prose(verdict, causes)
        yield from self.summary._total()
        yield from self.summary._details()
        yield from (Prose(f"Warning: {warning}") for warning in self.warnings)

    def _report(self) -> Report:
        return Report("Odds before each coup", self._setting.facts(), self._parts())

    def _picture(self) -> Figure:
        bets, coups, after = self._setting.game.bets, self.summary.coups, self.next
        if not 0 < len(bets) <= MOST_BETS:
            raise InputError(
                f"A plot shows 1 to {MOST_BETS} bets, not {len(bets)}. Choose that many."
            )
        assert self._first is not None
        streams, starts, all_edges = self._first
        shoes: list[list[int]] = []
        at_table: dict[int, list[int]] = {}
        for index in np.flatnonzero(np.cumsum(starts) <= MOST_SHOES).tolist():
            if starts[index]:
                shoes.append([])
                at_table[streams[index]] = shoes[-1]
            at_table[streams[index]].append(index)
        drawn = sum(map(len, shoes))
        title = "House edge before each coup" + f" (the first {drawn:,} coups)" * (drawn < coups)
        figure, panels = stacked_panels(
            title, [f"{bet.name}, %" for bet in bets], "Coup of the shoe"
        )
        style = {"marker": ".", "linewidth": 1.5} if len(shoes) == 1 else {"linewidth": 0.8}
        for panel, bet, edges in zip(panels, bets, all_edges, strict=True):
            for rows in shoes:
                line = edges[rows].tolist()
                if rows[-1] == coups - 1 and after and bet.key in after.bets:
                    line.append(100 * float(after.bets[bet.key].house_edge))
                panel.plot(range(1, len(line) + 1), line, **style)
            low, high = panel.get_ylim()
            if low < 0:
                panel.axhspan(low, 0, color="tab:green", alpha=0.12, label="favours the bettor")
                panel.set_ylim(low, high)
                panel.legend(loc="lower left", frameon=False)
        return figure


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

    `log` is anything that `read_log` takes, or what it returns if the log needs its options.
    `later_shoes` is what each shoe after the first starts as; by default, the same as `shoe`.
    `chip` is the smallest chip, to which a commission may be rounded either way; without it, pays
    must be exact. `progress` is called with a `Progress` as the log is read.

    >>> track([("10 6", "K 5")]).causes
    {'Banker stood on 5 after Player stood': 1}
    """
    shoe = as_shoe(shoe)
    fresh = shoe if later_shoes is None else as_shoe(later_shoes)
    if fresh.replacement != shoe.replacement:
        raise InputError("Only one of the shoes is dealt with replacement. Make them alike.")
    if isinstance(log, HandLog) and tableau is None:
        tableau = log._tableau
    game = Game(choose_bets(bets, commission, tie_pays), shoe.replacement, as_tableau(tableau))
    require_playable(shoe, game.rules)
    if isinstance(log, HandLog):
        read = log._under(game.rules)
    else:
        with options_of("read_log"):
            read = read_log(log)._under(game.rules)
    smallest = None if chip is None else rational(chip, argument("chip"))
    if smallest is not None and smallest <= 0:
        raise InputError(f"{argument('chip')} is {quote(chip)}. Use an amount above 0, as in 0.25.")
    if smallest and not any(reading.layout.wagers.stakes for reading in read.readings):
        columns = column_advice(bet="...", stake="...", net="...")
        raise InputError(f"{argument('chip')} is for checking pays. Name their columns: {columns}")
    setting = Setting(read.part.name, read.part.unit, read.layout, shoe, fresh, game)
    return Track(read, setting, smallest, progress)
