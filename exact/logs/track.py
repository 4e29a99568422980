"""Following a log through its shoes: the odds before each coup, and the audit of them all."""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from itertools import chain
from math import nan
from typing import TYPE_CHECKING, Any

import numpy as np

from exact.bets.bet import Bet
from exact.bets.choice import BetsLike, choose_bets
from exact.common.errors import InputError, argument, how_many, listed, quote, worded
from exact.common.numbers import Number, rational
from exact.common.progress import OnProgress, Pace
from exact.display.cells import one_line
from exact.display.json_format import NULL, JsonRows, json_text, objects, strings
from exact.display.pictures import stacked_panels
from exact.display.report import Column, Field, Listing, Part, Prose, Report
from exact.display.shown import Shown
from exact.engine.arithmetic import Array
from exact.engine.winners import require_playable
from exact.game.coup import WINNERS
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import TOTALS, TableauLike, as_tableau
from exact.logs.cells import texts_of
from exact.logs.coups import NO_CARDS, STOOD, Coups
from exact.logs.fairness import Fairness, FairnessCheck
from exact.logs.findings import CELLS, Findings, Problem, Setting
from exact.logs.hand_log import HandLog, Log, LoggedCoup, logged_coups, read_log
from exact.logs.pays import BettingCheck
from exact.logs.shoes import TOO_MANY, Left, Tables
from exact.pricing.many import NOTE, Game, Priced, carried_fields
from exact.pricing.odds import Odds
from exact.reading.tables import Source, column_advice, options_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_PROBLEMS = 10_000  # that a summary keeps, and as many again for coups with no cards
MOST_SHOES, MOST_BETS = 20, 12  # in a plot
_WINNERS = np.array([*WINNERS, ""], object)
_NO_CARDS = (
    "The log has no cards, so every coup has the odds off the top. Draws, the make-up of the shoe, "
    "repeats, counting, and bets that read cards cannot be checked."
)
_MADE_CASES = "Fairness is not tested: these are test cases, whose cards were chosen."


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
    """Some rows of the report, from the number `first` on. With no `coups`, it is the next coup."""

    first: int
    priced: Priced
    labels: dict[str, Sequence[str]]
    carried: dict[str, Array]
    coups: Coups | None
    problems: dict[int, list[Problem]]  # by the row's index

    def __len__(self) -> int:
        return len(self.priced)

    @cached_property
    def texts(self) -> dict[str, list[str]]:
        coups, messages = self.coups, [""] * len(self)
        for index, problems in self.problems.items():
            messages[index] = " ".join([problem.message for problem in problems])
        return {
            "player_cards": coups.texts[0] if coups else [""],
            "banker_cards": coups.texts[1] if coups else [""],
            "problems": messages,
            "winner": _WINNERS[coups.winner].tolist() if coups else [""],
        }

    def _carried(self) -> dict[str, list[str]]:
        return {name: texts_of(cells).tolist() for name, cells in self.carried.items()}

    def columns(self, digits: int | None) -> list[Column]:
        numbers = [f"{'! ' * (at in self.problems)}{self.first + at}" for at in range(len(self))]
        labels = self.labels.items()
        return [
            *(Column(("", role.title()), False, list(map(one_line, x))) for role, x in labels),
            Column(("", "Coup"), True, numbers if self.coups else ["next"]),
            *self.priced.columns(digits),
            Column(("Won", "by"), True, [x[:1].upper() or "-" for x in self.texts["winner"]]),
        ]

    def fields(self, digits: int | None) -> list[Field]:
        numbers = Field("coup", "number", list(range(self.first, self.first + len(self))))
        lines = Field("line", "number", self.coups.lines.tolist() if self.coups else [None])
        own = [*self.priced.fields(digits), *(Field(x, "text", self.texts[x]) for x in self.texts)]
        taken = [field.name for field in (numbers, lines, *own)]
        return [numbers, lines, *carried_fields(self._carried(), taken), *own]

    def json_objects(self, digits: int | None) -> list[str]:
        if not self.coups:  # JSON has the next coup among the findings
            return []
        numbers = range(self.first, self.first + len(self))
        members: dict[str, Any] = {"coup": numbers, "line": self.coups.lines.tolist()}
        for side in ("player_cards", "banker_cards"):  # nothing in a card needs escaping
            lists = (hand.replace(" ", '", "') for hand in self.texts[side])
            members[side] = [f'["{cards}"]' if cards else "[]" for cards in lists]
        members["winner"] = [f'"{winner}"' if winner else NULL for winner in self.texts["winner"]]
        members["carried"] = {name: strings(cells) for name, cells in self._carried().items()}
        return objects({**members, **self.priced.json_members(digits)}, len(self))


class _Audit:
    """The state of one pass over a log."""

    def __init__(self, log: Log, setting: Setting, chip: Fraction | None) -> None:
        self._log, self._setting, self._game = log, setting, setting.game
        self._tables = Tables(setting.shoe, setting.later_shoes)
        self._fairness = FairnessCheck(setting.game, self._tables)
        self._betting = BettingCheck(log, setting.game, chip)
        self._reached = np.zeros((len(TOTALS), STOOD + 1), bool)
        self._causes, self._seen = Counter[str](), Counter[bool]()
        self._kept: list[Problem] = []
        self._averaged: dict[str, None] = {}
        self._coups = self._faulty = self._unseen = self._guesses = 0
        layouts = [reading.layout for reading in log.readings]
        self._labels = [x for x in ("table", "shoe") if any(each.columns(x) for each in layouts)]
        self._labels += ["shoe"] * (len(layouts) > 1)
        self.warnings = list(log.warnings)

    def _priced(self, game: Game, left: Left, lines: Array) -> Priced:
        groups, place = left.groups(game.replacement), self._log.part.place
        priced = Priced(game, len(lines), groups, lambda row: place(lines[row]), lenient=True)
        for _, odds in priced.groups:
            self._averaged |= {x.bet.name: None for x in odds.prices if x.is_averaged}
        return priced

    def _moments(self, left: Left, coups: Coups, priced: Priced, bet: Bet) -> tuple[Array, Array]:
        """A bet's edge and mean square net before each coup."""
        edges, mean_squares = np.full((2, len(coups)), nan)
        with suppress(InputError):  # the shoe is not known well enough
            if bet not in self._game.bets:
                game = Game((bet,), self._game.replacement, self._game.rules)
                priced = self._priced(game, left, coups.lines)
            for rows, odds in priced.groups:
                prices = odds.prices[priced.game.bets.index(bet)]
                edges[rows] = prices.house_edge.floats()
                mean_squares[rows] = prices.ratio(lambda outcome: outcome.mean_square).floats()
        return edges, mean_squares

    def rows(self, coups: Coups) -> _Rows:
        left, absent = self._tables.deal(coups)
        priced = self._priced(self._game, left, coups.lines)
        self._fairness.add(coups, left, priced)
        played_on = coups.whole & ~coups.play.natural  # whether or not Banker then does right
        self._reached[coups.play.initial[played_on, 1], coups.play.third[played_on, 0]] = True
        self._unseen += coups.unseen
        self._guesses += int(coups.is_guess.sum())

        of_cards = [*((at, x) for at in coups.faulty() for x in coups.faults(at)), *absent.items()]
        faults = [(index, int(coups.lines[index]), fault) for index, fault in of_cards]
        faults += self._betting.add(coups, partial(self._moments, left, coups, priced))
        first, problems = self._coups + 1, defaultdict(list)
        self._coups += len(coups)
        for index, line, (cause, particulars) in sorted(faults, key=lambda fault: fault[0]):
            table, shoe, number = (labels[index] for labels in coups.labels.values())
            player, banker = (coups.texts[side][index] or "-" for side in (0, 1))
            hands = f", Player {player}, Banker {banker}" * ((player, banker) != ("-", "-"))
            said = cause, f"{cause} ({particulars})."
            problems[index].append(Problem(first + index, line, *said, table, shoe, number, hands))
        for each in problems.values():
            self._count(each)
        labels: dict[str, Any] = {role: coups.labels[role] for role in self._labels}
        return _Rows(first, priced, labels, coups.carried, coups, dict(problems))

    def _count(self, problems: list[Problem]) -> None:
        self._faulty += 1
        self._causes.update(list({problem.cause: None for problem in problems}))
        for problem in problems:
            self._seen[problem.cause == NO_CARDS] += 1
            if self._seen[problem.cause == NO_CARDS] <= MOST_PROBLEMS:
                self._kept.append(problem)

    def next_coup(self, last: Coups) -> _Rows:
        priced = self._priced(self._game, self._tables.after(last), last.lines[-1:])
        carried = dict.fromkeys(last.carried, np.array([""]))
        return _Rows(self._coups + 1, priced, {x: [""] for x in self._labels}, carried, None, {})

    def _notes(self) -> Iterator[str]:
        if self._averaged:
            yield (
                f"The odds of {listed(self._averaged)} are exact averages over the suits or ranks "
                "that were not noted."
            )
        if self._unseen:
            yield f"Burning {how_many(self._unseen, 'card')} unseen changes no odds."
        yield from dict.fromkeys(self._betting.notes)

    def _warnings(self) -> Iterator[str]:
        if not any(reading.has_cards for reading in self._log.readings):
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
        layout = self._log.readings[0].layout
        is_made = layout.has_vectors and layout.cells(layout.names.index("case"))
        winnings, total = self._betting.winnings(self._setting.later_shoes)
        missed = (cell for cell, met in zip(CELLS, self._reached.flat, strict=True) if not met)
        return Findings(
            coups=self._coups,
            faulty=self._faulty,
            causes=dict(self._causes.most_common()),
            problems=tuple(self._kept),
            problems_not_listed=self._seen.total() - len(self._kept),
            fairness=Fairness((), (), (_MADE_CASES,)) if is_made else self._fairness.fairness(),
            winnings=winnings,
            total_winnings=total,
            cells_not_reached=tuple(missed),
            warnings=tuple(dict.fromkeys([*self.warnings, *self._warnings()])),
            notes=tuple(self._notes()),
            next=after.priced.odds(0),
            _setting=self._setting,
        )


class Track(Shown):
    """A `TrackedCoup` for each coup of a log, computed as it is asked for. `track` makes one.

    `shoe` is the shoe before the first coup, and `layout` says how the log was understood.
    """

    # The findings are asked for after the coups are written, so one pass serves both.
    _json = ("*_setting", "coups=_json_coups", "*summary._found", "problems=_json_problems")

    def __init__(
        self, log: Log, setting: Setting, chip: Fraction | None, progress: OnProgress
    ) -> None:
        self._log, self._setting, self._chip, self._progress = log, setting, chip, progress
        self.shoe, self.layout = setting.shoe, setting.layout
        self._findings: Findings | None = None
        self._first: tuple[Array, Array, list[Array]] | None = None  # what a plot shows
        BettingCheck(log, setting.game, chip)  # it may refuse, which must come before any row

    def __reduce__(self) -> tuple[Any, ...]:
        """A callback stays in its process."""
        return Track, (self._log, self._setting, self._chip, None)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Track) and (self.summary, *self) == (other.summary, *other)

    def _rows(self) -> Iterator[_Rows]:
        """One pass over the log, which ends with the next coup and leaves the findings."""
        audit, progress = _Audit(self._log, self._setting, self._chip), self._log.part.progress
        pace, done = Pace(progress().total, "bytes", self._progress), 0
        for coups in self._log.batches(audit.warnings):  # a log with none is refused as it is read
            rows = audit.rows(coups)
            if rows.first == 1:
                edges = [100 * each.floats() for each in rows.priced.figures[len(WINNERS) :]]
                self._first = coups.streams, coups.starts_shoe, edges
            yield rows
            pace.advance(more := max(progress().done - done, 0))
            done += more
        after = audit.next_coup(coups)
        self._findings = self._findings or audit.findings(after)
        yield after

    def __iter__(self) -> Iterator[TrackedCoup]:
        for rows in self._rows():
            for at, logged in enumerate(logged_coups(rows.coups) if rows.coups else ()):
                odds, problems = rows.priced.odds(at), tuple(rows.problems.get(at, ()))
                winner = rows.texts["winner"][at] or None
                yield TrackedCoup(rows.first + at, logged, odds, problems, winner)

    @property
    def summary(self) -> Findings:
        """All that the audit found, without the rows."""
        if self._findings is None:
            deque(self._rows(), maxlen=0)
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

    def _problems(self) -> Iterable[Problem]:
        """If the findings could not keep them all, that takes another pass."""
        if not self.summary.problems_not_listed:
            return self.summary.problems
        return (problem for rows in self._rows() for problem in chain(*rows.problems.values()))

    @cached_property
    def problems(self) -> list[Problem]:
        """Every problem, in the order of the log."""
        return list(self._problems())

    @property
    def causes(self) -> dict[str, int]:
        """The number of coups with each kind of problem, commonest first."""
        return self.summary.causes

    @property
    def warnings(self) -> tuple[str, ...]:
        """What could not be checked."""
        return self.summary.warnings

    @property
    def _json_coups(self) -> JsonRows:
        return JsonRows(lambda digits: (rows.json_objects(digits) for rows in self._rows()))

    @property
    def _json_problems(self) -> JsonRows:
        return JsonRows(lambda _: ([json_text(problem, None)] for problem in self._problems()))

    def _parts(self) -> Iterator[Part]:
        yield Listing("Coups", self._rows(), NOTE)
        if self.causes.keys() - {NO_CARDS}:  # those are only counted, so as not to bury real faults
            unit, shown = self._setting.unit, (x for x in self._problems() if x.cause != NO_CARDS)
            lines = (one_line(f"{x._place(unit)}{x._hands}: {x.message}") for x in shown)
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
            raise InputError(f"A plot shows 1 to {MOST_BETS} bets, not {len(bets)}. Change them.")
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
        figure, panels = stacked_panels(title, [f"{x.name}, %" for x in bets], "Coup of the shoe")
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
    `chip` is the smallest chip, to which a commission may be rounded; without it, pays are exact.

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
        read = log._under[game.rules]
    else:
        with options_of("read_log"):
            read = read_log(log)._under[game.rules]
    smallest = None if chip is None else rational(chip, argument("chip"))
    if smallest is not None and smallest <= 0:
        raise InputError(f"{argument('chip')} is {quote(chip)}. Use an amount above 0, as in 0.25.")
    if smallest and not any(reading.layout.wagers.stakes for reading in read.readings):
        columns = column_advice(bet="...", stake="...", net="...")
        raise InputError(f"{argument('chip')} is for checking pays. Name their columns: {columns}")
    setting = Setting(read.part.name, read.part.unit, read.layout, shoe, fresh, game)
    return Track(read, setting, smallest, progress)
