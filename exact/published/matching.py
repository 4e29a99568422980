"""Checking a copied return table against a bet, or against itself.

Each figure of a row is the row's chance times a scale: the base of the counts, 1, or the net pay.
Rows find their lines by those chances, so labels and order do not matter, and a misprint is
outvoted by the rest of its row. A table with no bet is taken as one line of chance 1, split up.
"""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from typing import NamedTuple, TypeVar

from exact.common.errors import InputError, listed, quote
from exact.common.numbers import Approximation, decimal_text
from exact.common.sequences import unique
from exact.pricing.price import Price
from exact.published.copied import COMBINATIONS, PAYS, PROBABILITY, RETURN, Copied, Row
from exact.published.results import Cell, Printed, agrees, judged, lost_in_spreadsheet, read_printed

SURE_DIGITS = 5  # figures that agree in so many do not do so by chance
_LONGEST_RUNS = 24  # the most rows or lines among which any run of neighbours is tried as one
ZERO, ONE = Fraction(0), Fraction(1)

Item = TypeVar("Item")


class NoMatchError(InputError):
    """The figures are not those of this bet and shoe, though so many rows were `matched`."""

    matched = 0


class Chance(NamedTuple):
    """A chance, and how far off it may be if it comes from rounded figures."""

    value: Fraction
    slack: Fraction = ZERO

    def times(self, scale: Fraction) -> "Chance":
        return Chance(self.value * scale, self.slack * abs(scale))


@dataclass(frozen=True, eq=False)
class _Line:
    """A line of the bet, or several `parts` taken as one, whose `pay` is then their mean."""

    name: str
    chance: Fraction
    pay: Fraction
    parts: tuple["_Line", ...] = ()

    def goes_against(self, row: Row) -> bool:
        """Whether the row wins where the bet loses, or loses where it wins."""
        sign = row.pay.numerator if row.pay else 0
        return any(sign * each.pay.numerator < 0 for each in self.parts or [self])

    def pay_for(self, row: Row) -> Fraction:
        return self.pay if row.pay is None or self.goes_against(row) else row.pay


@dataclass
class _Entry:
    """A row, and the chance and pay that it is held to. `source` is a figure that gave that."""

    row: Row
    chance: Chance
    pay: Fraction | None
    source: str = ""


def _merged(lines: tuple[_Line, ...]) -> _Line:
    chance = sum((line.chance for line in lines), ZERO)
    return _Line("", chance, sum(line.pay * line.chance for line in lines) / chance, lines)


def _groups(items: Sequence[Item], *keys: Callable[[Item], Hashable]) -> list[tuple[Item, ...]]:
    """The sets of items that a publisher may take as one: those alike, or a run of neighbours."""
    alike = defaultdict(list)
    for key, item in product(keys, items):
        alike[key, key(item)].append(item)
    groups = [tuple(group) for group in alike.values() if len(group) > 1]
    if len(items) <= _LONGEST_RUNS:
        groups += [tuple(items[i : j + 1]) for i, j in combinations(range(len(items)), 2)]
    return groups


def _sum(chances: Iterable[Chance]) -> Chance:
    return Chance(*(sum(each, ZERO) for each in zip(Chance(ZERO), *chances, strict=True)))


def digits(figure: Printed) -> int:
    """How many significant digits a figure has."""
    return len(str(abs(round(figure.value / figure.unit))).lstrip("0"))


class Matching:
    """A table beside a bet's lines. Each of its `notes` is a way in which it is not just the bet's.

    Its counts are out of the `base`, and its returns have the `stake` in them if that is 1.
    """

    def __init__(self, table: Copied, base: Fraction | None, stake: int, fee: Fraction) -> None:
        self._table, self._base, self._stake, self._fee = table, base, stake, fee
        self._rows, self._lines = list(table.rows), list[_Line]()  # those still to match
        self._entries: list[_Entry] = []
        self._sums: list[tuple[str, list[_Entry], Fraction]] = []
        self._said = cache(self._chances)
        self.cells: list[Cell] = []
        self.notes: list[str] = []
        self.other_pays = 0  # rows that do not pay what the bet does
        self.regroups_pays = False  # rows or lines that pay differently were taken as one

    @property
    def differences(self) -> int:
        return sum(cell.verdict == "unexplained" for cell in self.cells)

    def _scale(self, role: str, pay: Fraction | None) -> Fraction | None:
        if role == RETURN:
            return None if pay is None else (pay - self._fee) / (1 + self._fee) + self._stake
        return self._base if role == COMBINATIONS else ONE

    def _chances(self, row: Row, pay: Fraction | None) -> dict[str, Chance]:
        """What each figure says the row's chance is. The return of a push says nothing."""
        return {
            role: Chance(figure.value, figure.unit / 2 + lost_in_spreadsheet(figure)).times(
                1 / scale
            )
            for role, figure in row.figures.items()
            if (scale := self._scale(role, pay))
        }

    def _no_match(self, row: Row, cause: str) -> NoMatchError:
        error = NoMatchError(f"the row {quote(row.label)} (line {row.line}) {cause}")
        error.matched = len(self._entries)
        return error

    def match(self, lines: list[_Line], is_named: bool) -> None:
        """Rows take lines of their own, then merged ones, then share those that are left."""
        self._lines = lines
        self._take_best(lines)
        self._lines = [line for line in self._lines if line.chance]
        # If no row has a line of its own, the rest is worth its time only for a short, named bet.
        if self._rows and (self._entries or (is_named and len(self._lines) <= 4)):
            groups = _groups(self._lines, lambda line: line.pay, lambda line: line.name)
            self._take_best(list(map(_merged, groups)))
            for line, rows in product(self._lines, _groups(self._rows, lambda row: row.pay)):
                if line in self._lines and all(row in self._rows for row in rows):
                    self._take_if_split(line, rows)
        if len(self._rows) == 1 and self._lines and self._entries:
            self._take_if_misprinted(self._rows[0])
        if self._rows:
            raise self._no_match(self._rows[0], "has the figures of none of its lines")
        turned = [each.row for each in self._entries if each.row.pay not in (None, each.pay)]
        if len(turned) > 1:
            raise self._no_match(turned[0], "has the chance of a line that goes the other way")
        if self._lines:
            self.notes.append(f"The table has no row for {_names(self._lines)}.")

    def _support(self, row: Row, line: _Line) -> tuple[int, ...]:
        """How many of a row's figures are the line's, and how many nearly. Empty if too few."""
        said = self._said(row, line.pay_for(row))
        errors = {role: abs(each.value - line.chance) / each.slack for role, each in said.items()}
        right = [role for role in said if errors[role] <= 1]
        near = sum(error <= 2 for error in errors.values())  # as when cut off, and not rounded
        is_sure = any(digits(row.figures[role]) >= SURE_DIGITS for role in right)
        is_likely = 2 * near >= len(said) if said else line.pay <= 0
        return (len(right), near) if is_sure or is_likely else ()

    def _take_best(self, lines: list[_Line]) -> None:
        """The surest pairs go first. Pays settle which of two equal chances a row has."""
        pairs = []
        for row, line in product(self._rows, lines):
            if not (line.parts and line.goes_against(row)) and (found := self._support(row, line)):
                rank = (*found, row.pay == line.pay, not line.goes_against(row), -len(line.parts))
                pairs.append((rank, row, line))
        for _, row, line in sorted(pairs, key=lambda pair: pair[0], reverse=True):
            if row in self._rows and all(each in self._lines for each in line.parts or [line]):
                self._take(row, line)

    def _take(self, row: Row, line: _Line) -> None:
        self._entries.append(_Entry(row, Chance(line.chance), line.pay_for(row)))
        self._rows.remove(row)
        self._lines = [each for each in self._lines if each not in (line, *line.parts)]
        self.other_pays += row.pay not in (None, line.pay)
        if len({each.name for each in line.parts}) > 1:
            self.notes.append(f"The row {quote(row.label)} holds the lines {_names(line.parts)}.")
            self.regroups_pays |= len({each.pay for each in line.parts}) > 1

    def _take_if_misprinted(self, row: Row) -> None:
        """The last row, if it has one figure, takes the last line, or the nearest with its pay."""

        def errors(line: _Line) -> list[Fraction]:
            return [abs(x.value - line.chance) for x in self._said(row, line.pay_for(row)).values()]

        lines = [line for line in self._lines if len(self._lines) == 1 or line.pay == row.pay]
        if lines and len(errors(line := min(lines, key=errors))) <= 1:
            self._take(row, line)

    def _take_if_split(self, line: _Line, rows: Sequence[Row]) -> None:
        if any(line.goes_against(row) or not self._said(row, line.pay_for(row)) for row in rows):
            return
        entries, slack = self._shares({row: line.pay_for(row) for row in rows}, line.chance)
        error = abs(sum(each.chance.value for each in entries) - line.chance)
        if error <= slack <= line.chance / 20:  # figures much rougher would fit by chance
            self._entries += entries
            self._sums.append((" + ".join(row.label for row in rows), entries, line.chance))
            self._rows = [row for row in self._rows if row not in rows]
            self._lines = [each for each in self._lines if each is not line]
            self.regroups_pays |= len({row.pay for row in rows}) > 1
            self.notes.append(
                f"The rows {listed(quote(row.label) for row in rows)} share the line "
                f"{quote(line.name)}. Their sum is checked against it, and each against itself."
            )

    def _shares(
        self, pays: dict[Row, Fraction | None], whole: Fraction
    ) -> tuple[list[_Entry], Fraction]:
        """Rows that share a chance, and how far off their sum could be by their roughest figures.

        Each is held to its most exact figure among those that most others bear out. If none
        bears another out, it is held to the one that makes the sum right.
        """
        sources, rough = {}, ZERO
        for row, pay in pays.items():
            said = self._said(row, pay) or {"": Chance(ZERO, ONE)}
            backing = {
                role: [x.slack for x in said.values() if abs(x.value - value) <= x.slack + slack]
                for role, (value, slack) in said.items()
            }
            most = max(map(len, backing.values()))
            best = sorted((said[x].slack, x) for x in said if len(backing[x]) == most)
            sources[row] = [(role, said[role]) for _, role in (best if most == 1 else best[:1])]
            rough += 2 * max(max(backing[role]) for _, role in best)
        gap = whole - sum(choices[0][1].value for choices in sources.values())
        entries = []
        for row, choices in sources.items():
            wanted = choices[0][1].value + gap
            role, chance = min((abs(x[1].value - wanted), x) for x in choices)[1]
            if role == COMBINATIONS and row.figures[role].unit == 1:  # a count is not rounded
                chance = Chance(
                    chance.value, lost_in_spreadsheet(row.figures[role]) / (self._base or ONE)
                )
            entries.append(_Entry(row, chance, pays[row], source=role))
        return entries, rough

    def share_out(self) -> None:
        """With no bet, the rows share a chance of 1. If they all win, the other coups lose."""
        self._entries, _ = self._shares({row: row.pay for row in self._rows}, ONE)
        total = _sum(each.chance for each in self._entries)
        if self._base is None and COMBINATIONS in self._table.columns:
            self.notes.append("The counts were not checked: no total says what they are out of.")
        if all((row.pay or 0) > 0 for row in self._rows) and total.value + total.slack < 1:
            self._lines = [_Line("", 1 - total.value, -ONE)]
            self.notes.append("Every row wins, so the other coups were taken to lose.")
        elif total.slack < 1:
            self._sums.append(("Sum of the rows", self._entries, ONE))

    def _returned(self, entries: Iterable[_Entry]) -> Chance:
        """The return of some rows. One with no pay must be taken at its word."""
        shares = []
        for each in entries:
            scale, figure = self._scale(RETURN, each.pay), each.row.figures.get(RETURN)
            own = Chance(figure.value, figure.unit / 2) if figure else Chance(ZERO)
            shares.append(own if scale is None else each.chance.times(scale))
        return _sum(shares)

    def _blame_a_pay(self, total: Printed) -> None:
        """If a row's return and the total both show another round pay, the pay is the misprint."""
        for entry in self._entries:
            figure, chance, pay = entry.row.figures.get(RETURN), entry.chance.value, entry.pay
            if agrees(total, *self._returned(self._entries)):
                return
            if figure and chance and entry.row.pay is not None:
                net = figure.value / chance - self._stake
                entry.pay = round(net * (1 + self._fee) + self._fee, 2)
                is_mended = agrees(total, *self._returned(self._entries))
                if not (is_mended and agrees(figure, *self._returned([entry]))):
                    entry.pay = pay

    def _row_cells(self, label: str, entry: _Entry, returned: Chance | None = None) -> list[Cell]:
        cells, row = [], entry.row
        for role in self._table.columns:
            scale = self._scale(role, entry.pay)
            found = None if scale is None else entry.chance.times(scale)
            figure = row.figures.get(role) if role != entry.source else None
            cell = _cell(label, role, returned or found if role == RETURN else found, figure)
            if role == PAYS:
                cell = replace(cell, value=entry.pay)
            if role == PAYS and row.pay is not None and row.pay != entry.pay:
                why = "The other figures are those of another pay."
                printed = Printed(row.pay_text, row.pay, 0, False)
                cell = replace(cell, printed=printed, verdict="unexplained", why=why)
            cells.append(cell)
        return cells

    def _total_cells(self, label: str, row: Row) -> list[Cell]:
        """A total is of the whole bet, or of just the rows that the table has."""
        left_out = [_Entry(row, Chance(line.chance), line.pay) for line in self._lines]
        shown = Chance(1 - _sum(each.chance for each in left_out).value)
        totals = [(Chance(ONE), self._entries + left_out), (shown, self._entries)]
        choices = [
            self._row_cells(label, _Entry(row, x, None), self._returned(y)) for x, y in totals
        ]
        return min(choices, key=lambda cells: sum(cell.differs for cell in cells))

    def _sum_cell(self, label: str, entries: list[_Entry], chance: Fraction) -> Cell:
        """The sum of some rows' own figures, as if it had been printed, beside its right value."""
        total, slack = _sum(each.chance for each in entries)
        role, scale, places = COMBINATIONS, self._base or ONE, 0
        if any(each.source != COMBINATIONS for each in entries):
            role, scale, places = PROBABILITY, ONE, len(str(int(1 / slack)))
        figure = read_printed(decimal_text(total * scale, places))
        cell = _cell(label, role, Chance(chance, slack).times(scale), figure)
        return replace(cell, value=chance * scale)

    def judge(self) -> None:
        table = self._table
        if table.totals and RETURN in table.totals[0].figures:
            self._blame_a_pay(table.totals[0].figures[RETURN])
        self._entries.sort(key=lambda entry: table.rows.index(entry.row))
        labels = unique(row.label for row in table.rows + table.totals)
        compared, wrong = Counter[str](), defaultdict(list)
        for label, entry in zip(labels, self._entries, strict=False):
            self.cells += (cells := self._row_cells(label, entry))
            compared.update(cell.figure for cell in cells if cell.printed)
            for cell in cells:
                wrong[cell.figure] += [entry.row] * _is_far_out(cell, entry.pay)
        for role, rows in wrong.items():  # such a column means something else than we took it to
            if len(rows) > max(1, compared[role] / 2):
                raise self._no_match(rows[0], f"is wrong under {role.title()}, as most rows are")
        for total in table.totals:
            self.cells += self._total_cells(labels[-1], total)
        self.cells += [self._sum_cell(*each) for each in self._sums]


def _names(lines: Iterable[_Line]) -> str:
    return listed(dict.fromkeys(quote(line.name) for line in lines))


def _cell(label: str, role: str, found: Chance | None, figure: Printed | None) -> Cell:
    if found is None:
        return Cell(label, role.title(), role, None)
    value = Approximation(float(found.value)) if found.slack else found.value
    cell = Cell(
        label, role.title(), role, Fraction(round(found.value)) if role == COMBINATIONS else value
    )
    if figure is None:
        return cell
    verdict, why = judged(figure, found.value, slack=found.slack)
    return replace(
        cell, printed=figure, verdict=verdict, why="" if verdict == "unexplained" else why
    )


def _is_far_out(cell: Cell, pay: Fraction | None) -> bool:
    """By more than rounding explains, even that of a chance before it was multiplied by its pay."""
    if cell.verdict != "unexplained" or cell.printed is None or cell.value is None:
        return False
    times = max(1, abs(pay or 1)) if cell.figure == RETURN else 1
    value = cell.value if isinstance(cell.value, Fraction) else Fraction(float(cell.value))
    least = max(times * cell.printed.unit, abs(value) / 10**SURE_DIGITS)
    return abs(value - cell.printed.value) > least


def _counts(rows: Iterable[Row]) -> list[Printed]:
    return [row.figures[COMBINATIONS] for row in rows if COMBINATIONS in row.figures]


def _base(table: Copied, price: Price) -> Fraction:
    """The number of deals that the counts are out of: ours, unless they bear out another better."""
    counts = _counts(table.rows + table.totals)
    chances = {ONE, *(line.probability for line in price.lines)} - {ZERO}
    implied = [count.value / chance for count in counts for chance in chances if count.value > 0]
    votes = Counter(base for base in implied if base.denominator == 1)
    errors = {count.value: max(count.unit / 2, lost_in_spreadsheet(count)) for count in counts}

    def borne_out(base: Fraction) -> int:
        """A count that fits only by being rounded does half as well."""
        ours = sorted(base * chance for chance in chances)
        near = [
            ours[bisect_left(ours, count - error) : bisect_right(ours, count + error)]
            for count, error in errors.items()
        ]
        return sum(1 + (found[0].denominator == 1) for found in near if found)

    # Of those with equal votes, the largest count is the likeliest to be the whole.
    likely = sorted(votes, key=lambda base: (votes[base], base), reverse=True)[:2]
    ours = Fraction(sum(line.combinations for line in price.lines))
    return max(dict.fromkeys([ours, *likely]), key=borne_out) if likely else ours


def matched(table: Copied, price: Price | None, is_named: bool = False) -> Matching:
    """A table checked against a price, or else against itself. It may raise `NoMatchError`."""
    bases: list[Fraction | None] = [_base(table, price)] if price else []
    if not price:
        sums = [_counts(table.totals), _counts(table.rows)]
        if all((row.pay or 0) > 0 for row in table.rows):  # then neither may be the whole
            sums.append([])
        bases = list(dict.fromkeys(sum((x.value for x in each), ZERO) or None for each in sums))
    returns = [row.figures[RETURN] for row in table.rows + table.totals if RETURN in row.figures]
    stakes = [0, 1] if returns and all(each.value >= 0 for each in returns) else [0]
    found, errors = [], []
    for base, stake in product(bases, stakes):
        matching = Matching(table, base, stake, price.bet.fee if price else ZERO)
        try:
            if price:
                matching.match(
                    [_Line(x.name, x.probability, x.pays) for x in price.lines], is_named
                )
            else:
                matching.share_out()
            matching.judge()
            found.append(matching)
        except NoMatchError as error:
            errors.append(error)
    if not found:
        raise max(errors, key=lambda error: error.matched)
    return max(found, key=lambda x: sum(bool(c.printed) for c in x.cells) - 2 * x.differences)
