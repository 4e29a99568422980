"""Printed figures, their verdicts beside computed ones, and the tables that hold them."""

import re
from dataclasses import astuple, dataclass
from fractions import Fraction
from typing import Any, Literal, get_args

from exact.bets.bet import catalogue_entry, catalogue_names
from exact.bets.pays import pay_text
from exact.common.errors import InputError, quote
from exact.common.numbers import Approximation, Estimate, Root
from exact.display import cells as shown
from exact.display.cells import Figure, Link
from exact.display.json_format import members
from exact.display.report import Report, Table
from exact.display.shown import Shown
from exact.game import inputs
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau

Value = Fraction | Root | Estimate | Approximation | None  # None where there is no such figure
Verdict = Literal["agrees", "fifteen_digits", "recorded", "unexplained"]
Place = tuple[str, str]  # the labels of a row and a column
Record = tuple["Printed", str]  # of a known difference: the right value, and the likely cause

SPREADSHEET_DIGITS = 15
STANDARD_ERRORS = 4
_SPARE_PLACES = 40  # of a square root, beyond those printed

_NUMBER = re.compile(
    r"(?P<whole>[+-]?(?:[1-9][0-9]{0,2}(?:,[0-9]{3}){1,30}|[0-9]{0,90}))"
    r"(?:\.(?P<decimals>[0-9]{1,90}))?(?:[eE](?P<exponent>[+-]?[0-9]{1,2}))? ?(?P<percent>%)?"
)

# Figures that show as percentages unless the table prints them otherwise.
_SHARES = re.compile("house_edge.*|return_to_player|.*_frequency|foresight_gain|advantage")
_COUNTS = ("figures", "agree", "known_differences", "unexplained")


@dataclass(frozen=True)
class Printed:
    """A figure as it was printed. It claims so many decimal `places`, perhaps of a `percent`."""

    text: str
    value: Fraction
    places: int
    percent: bool

    @property
    def unit(self) -> Fraction:
        """What a 1 in its last place is worth."""
        return Fraction(10) ** -(self.places + 2 * self.percent)


def read_printed(text: object, least_places: int = 0) -> Printed:
    """Read a figure as printed. `least_places` is for a source that drops final zeros.

    >>> figure = read_printed("1.06%")
    >>> figure.value, figure.places
    (Fraction(53, 5000), 2)
    """
    plain = text.strip().replace("\u2212", "-") if isinstance(text, str) else ""
    match = _NUMBER.fullmatch(plain)
    if not match or not (match["decimals"] or match["whole"][-1:].isdigit()):
        raise InputError(
            f"{quote(text)} is not a printed figure. Write it in quotes, with a point for "
            'decimals: "0.4586", "1.06%" or "2,101,008".'
        )
    decimals, percent = match["decimals"] or "", bool(match["percent"])
    places = len(decimals) - int(match["exponent"] or 0)
    value = int(match["whole"].replace(",", "") + decimals) / Fraction(10) ** (places + 2 * percent)
    return Printed(plain, value, max(places, least_places) if least_places else places, percent)


def agrees(printed: Printed, value: Value, slack: Fraction | int = 0) -> bool:
    """Within half a unit of the last place, and the value's own `slack` or sampling error."""
    if isinstance(value, Estimate):
        slack, value = STANDARD_ERRORS * Fraction(value.error), Fraction(value.value)
    elif isinstance(value, Root):
        value = Fraction(value.text(max(printed.places, 0) + _SPARE_PLACES))
    return isinstance(value, Fraction) and abs(value - printed.value) <= printed.unit / 2 + slack


def lost_in_spreadsheet(printed: Printed) -> int:
    """The error that a long whole number stays under, if a spreadsheet has kept just 15 digits.

    It then has zeros after its 15th digit, which may be rounded, cut off, or a sum of cut cells.
    """
    digits_lost = len(str(int(abs(printed.value)))) - SPREADSHEET_DIGITS
    unit: int = 10 ** max(digits_lost, 0)
    return 2 * unit if digits_lost > 0 and printed.value % unit == 0 else 0


def judged(
    printed: Printed, value: Value, record: Record | None = None, slack: Fraction = Fraction(0)
) -> tuple[Verdict, str]:
    """The verdict and its cause. A record counts only while it is true."""
    if agrees(printed, value, slack):
        if record:
            return "unexplained", "A difference is recorded, but the printed figure is right."
        return "agrees", ""
    if record:
        right, why = record
        if agrees(right, value):
            return "recorded", why
        return "unexplained", f"The value recorded as right, {right.text}, is wrong too."
    if value is None:
        return "unexplained", "There is no such figure for this cell."
    lost = lost_in_spreadsheet(printed)
    if isinstance(value, Fraction) and lost and abs(printed.value - value) < lost + slack:
        return "fifteen_digits", "Only 15 digits were kept, as in a spreadsheet."
    return "unexplained", "No difference is recorded for this cell."


@dataclass(frozen=True)
class Cell:
    """One computed figure of a table, beside the one that was printed.

    `figure` says what the `value` is, such as "house_edge". The `verdict` is "agrees",
    "fifteen_digits", "recorded" or "unexplained", and `why` is the cause of any difference.
    Where nothing was `printed`, that and the verdict are None.
    """

    row: str
    column: str
    figure: str
    value: Value
    printed: Printed | None = None
    verdict: Verdict | None = None
    why: str = ""

    _json = ("row", "column", "figure", "value=_value", "printed=_text", "verdict", "why")

    @property
    def differs(self) -> bool:
        """Whether a figure was printed, and is not the computed one."""
        return self.verdict not in (None, "agrees")

    @property
    def _value(self) -> Value | str:
        """A count is text in JSON, whose readers would round it."""
        is_count = self.figure == "combinations" and isinstance(self.value, Fraction)
        return str(self.value) if is_count else self.value

    @property
    def _text(self) -> str | None:
        return self.printed.text if self.printed else None

    def _like(self, printed: list[Printed], more_places: int = 0, mark: str = "") -> shown.Cell:
        """The value in the manner of some printed figures, with no fewer places."""
        if self.value is None:
            return None
        if self.figure == "pays" and isinstance(self.value, Fraction):
            return mark + pay_text(self.value)
        are_whole = printed and not any(each.places or each.percent for each in printed)
        if self.figure == "combinations" or (
            are_whole and self.value in [x.value for x in printed]
        ):
            return Figure(self.value, "integer", mark=mark)
        places = [each.places + more_places for each in printed]
        if printed[0].percent if printed else _SHARES.fullmatch(self.figure):
            return Figure(self.value, "percent", max([4, *places]), mark)
        return Figure(self.value, "decimal", max([6, *places]), mark)


def in_words(name: str) -> str:
    """What varies along an axis: a setting, a parameter or an expression."""
    name = name.removeprefix("set.")
    hand, _, what = name.partition(".")
    of_a_hand = {"initial": "two-card total", "total": "total", "size": "cards"}
    of_a_hand |= {f"{card}.value": f"{card} card" for card in ("first", "second", "third")}
    if hand in ("player", "banker") and what in of_a_hand:
        return f"{hand.title()}'s {of_a_hand[what]}"
    if name.isidentifier():
        return {"remove": "Card removed"}.get(name, name.replace("_", " ").capitalize())
    return name


def shoe_name(shoe: Shoe) -> str:
    return re.split(" [(]|,", str(shoe))[0]


def _label_in_words(label: str, varied: str) -> str:
    if varied == "bet" and label in catalogue_names():
        return str(catalogue_entry(label)["name"])
    if varied == "pays" and label[:1].islower():  # the name of a pay table
        return label.replace("-", " ").title()
    return "Infinite" if (varied, label) == ("decks", "inf") else label


@dataclass(frozen=True)
class Part:
    """One grid of a table, with its `cells` by the labels of their row and column.

    `rows` and `columns` say what varies along each, if one thing does. `shoe` is the shoe before
    any row or column removes cards, and is None if they change it in another way.
    """

    title: str
    shoe: Shoe | None
    rows: str
    columns: str
    cells: dict[Place, Cell]

    _json = ("title", "shoe", "rows", "columns", "cells=_cells")

    @property
    def _cells(self) -> list[Cell]:
        return list(self.cells.values())

    def _heading(self, across: str) -> str:
        phrases = [self.title, str(self.shoe or ""), across and f"across: {across}"]
        return "; ".join(filter(None, phrases))

    @property
    def _name(self) -> str:
        """Programs know a part by this, with its columns named as in the file."""
        return self._heading(self.columns.removeprefix("set."))

    def _labels(self, row: str, column: str) -> tuple[str, str]:
        return _label_in_words(row, self.rows), _label_in_words(column, self.columns)

    def _table(self) -> Table:
        printed: dict[str, list[Printed]] = {cell.figure: [] for cell in self._cells}
        for cell in self._cells:
            printed[cell.figure] += [cell.printed] if cell.printed else []
        figures = {
            self._labels(*place): cell._like(printed[cell.figure], mark="* " * cell.differs)
            for place, cell in self.cells.items()
        }
        labels, columns = (dict.fromkeys(each) for each in zip(*figures, strict=True))
        rows = [[row, *(figures.get((row, column)) for column in columns)] for row in labels]
        title = self._heading("" if self.columns == "bet" else in_words(self.columns))
        return Table(title[:1].upper() + title[1:], [in_words(self.rows), *columns], rows)


@dataclass(frozen=True)
class Source:
    """Who printed a table, where and when. `via` is the copy that the figures came from.

    Whatever is not known is empty.
    """

    publisher: str = ""
    url: str = ""
    dated: str = ""
    via: str = ""

    _json = ("*_with_nulls",)

    @property
    def _with_nulls(self) -> dict[str, str | None]:
        return {key: value or None for key, value in vars(self).items()}

    def __str__(self) -> str:
        *found, via = astuple(self)
        return ", ".join(filter(None, [*found, via and f"via {via}"]))


def _how_many(*verdicts: Verdict) -> Any:
    return property(lambda result: sum(cell.verdict in verdicts for cell in result.cells))


class _Counted(Shown):
    """A result that counts its printed `figures` by their verdicts."""

    figures: int = _how_many(*get_args(Verdict))
    agree: int = _how_many("agrees")
    known_differences: int = _how_many("fifteen_digits", "recorded")
    unexplained: int = _how_many("unexplained")

    @property
    def _counts(self) -> dict[str, int]:
        return {name: getattr(self, name) for name in _COUNTS}


def _sampling_notes(cells: list[Cell]) -> list[str]:
    note = f"A simulated figure agrees if print is within {STANDARD_ERRORS} standard errors of it."
    return [note] * any(isinstance(cell.value, Estimate) and cell.printed for cell in cells)


@dataclass(frozen=True)
class PublishedTable(_Counted):
    """A table computed afresh. `name` is its file's, and `about` its set-up.

    `tableau` is None if its cells use several. For a table copied off a page, `bets` has the key
    of the bet that each part was found to be, or None, and `notes` say what was checked.
    Of its printed `figures`, so many `agree`, are `known_differences`, or are `unexplained`.
    """

    name: str
    title: str
    about: str
    source: Source
    tableau: Tableau | None
    parts: tuple[Part, ...]
    bets: tuple[str | None, ...] = ()
    notes: tuple[str, ...] = ()

    _json = ("tableau?=_variant", *_COUNTS, "name", "title", "about", "source", "parts", "*_found")

    @property
    def cells(self) -> list[Cell]:
        """The cells of all the parts, row by row."""
        return [cell for part in self.parts for cell in part.cells.values()]

    @property
    def _variant(self) -> Tableau | None:
        return self.tableau._variant if self.tableau else None

    @property
    def _found(self) -> dict[str, object]:
        return {"bets": self.bets, "notes": self.notes} if self.bets else {}

    def _differences(self, *verdicts: Verdict, title: str = "") -> list[Table]:
        """The cells with these verdicts: one table for each cause."""
        by_kind: dict[str, dict[str, list[list[shown.Cell]]]] = {}
        shoes_differ = len({part.shoe for part in self.parts}) > 1
        for part in self.parts:
            within = part.title or (shoe_name(part.shoe) if part.shoe and shoes_differ else "")
            for cell in part.cells.values():
                if cell.printed and cell.verdict in verdicts:
                    kind = "UNEXPLAINED" if cell.verdict == "unexplained" else "Known"
                    causes = by_kind.setdefault(title or f"{kind} differences from print", {})
                    place = " / ".join(filter(None, [within, *part._labels(cell.row, cell.column)]))
                    computed = cell._like([cell.printed], more_places=3)  # to show the rounding
                    causes.setdefault(cell.why, []).append([place, cell.printed.text, computed])
        return [
            Table(title * (index == 0), ["Cell", "Printed", "Computed"], rows, why)
            for title, causes in by_kind.items()
            for index, (why, rows) in enumerate(causes.items())
        ]

    def _every_cell(self) -> Table:
        rows: list[list[shown.Cell]] = []
        for part in self.parts:
            for cell in part.cells.values():
                figure = cell._like([])
                if cell.figure == "pays" and cell.value is not None:  # a number, for programs
                    figure = Figure(cell.value, "decimal", 6)
                compared = [cell._text, cell.verdict, cell.why if cell.printed else None]
                rows.append([part._name, cell.row, cell.column, figure, *compared])
        return Table("", ["part", "row", "column", "computed", "printed", "verdict", "why"], rows)

    def _report(self) -> Report:
        facts = {"Source": str(self.source), "Set-up": self.about}
        facts |= inputs.facts(None, self.tableau) if self.tableau else {"Tableau": "more than one"}
        if self.figures:
            marks = "; * marks the others" if self.agree < self.figures else ""
            facts["Print"] = f"{self.agree} of {self.figures} figures agree{marks}"
        tables = [part._table() for part in self.parts]
        tables += self._differences("fifteen_digits", "recorded", "unexplained")
        facts = {label: fact for label, fact in facts.items() if fact}
        notes = [*self.notes, *_sampling_notes(self.cells)]
        return Report(self.title, facts, tables, notes, flat=self._every_cell())


@dataclass(frozen=True)
class TableCheck(_Counted):
    """Some `tables`, with their counts added up. The check passes if none is `unexplained`."""

    tables: dict[str, PublishedTable]
    _suffix: str = ""  # of the tables' files, if this is the index of a folder

    _json = (*_COUNTS, "tables=_summaries", "differences=_differences")

    @property
    def cells(self) -> list[Cell]:
        """The cells of all the tables."""
        return [cell for table in self.tables.values() for cell in table.cells]

    @property
    def _summaries(self) -> dict[str, object]:
        return {name: table._counts | table._found for name, table in self.tables.items()}

    @property
    def _differences(self) -> list[dict[str, Any]]:
        return [
            {"table": name, "part": part._name, **dict(members(cell))}
            for name, table in self.tables.items()
            for part in table.parts
            for cell in part.cells.values()
            if cell.differs
        ]

    def _report(self) -> Report:
        rows: list[list[shown.Cell]] = []
        differences, notes = [], []
        for name, table in self.tables.items():
            rows.append([Link(name + self._suffix) if self._suffix else name])
            rows[-1] += table._counts.values()
            differences += table._differences("unexplained", title=f"Unexplained in {name}")
            notes += [f"{name}: {note}" if len(self.tables) > 1 else note for note in table.notes]
        rows.append(["Total", *self._counts.values()])
        summary = Table("", ["Table", *map(in_words, _COUNTS)], rows)
        if self.known_differences:
            notes.append("'exact tables NAME' shows each known difference, with its cause.")
        notes += _sampling_notes(self.cells)
        title = "Printed figures beside computed ones"
        return Report(title, {}, [summary, *differences], notes, flat=summary)


@dataclass(frozen=True)
class Listing:
    """One table in a list. `figures` is how many printed figures it holds."""

    title: str
    source: Source
    figures: int


@dataclass(frozen=True)
class TableList(Shown):
    """The published tables, by name."""

    tables: dict[str, Listing]

    _json = ("tables",)

    def _report(self) -> Report:
        rows = [(name, each.title, each.figures) for name, each in self.tables.items()]
        note = "'exact tables NAME' computes one and gives its source; --check compares them all."
        return Report(
            "Published tables", {}, [Table("", ["Name", "Title", "Figures"], rows)], [note]
        )
