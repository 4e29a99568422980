"""Checking a copied return table against a bet, or against itself.

Each figure of a row is the row's chance times a scale: the base of the counts, 1, or the net pay.
Rows find their lines by those chances, so labels and order do not matter, and a misprint is
outvoted by the rest of its row. A table with no bet is taken as one line of chance 1, split up.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import combinations, product
from typing import NamedTuple, TypeVar

from exact.common.errors import InputError, listed, quote
from exact.common.numbers import Approximation, decimal_text
from exact.common.sequences import unique
from exact.pricing.price import LineOdds, Price
from exact.published.copied import COMBINATIONS, PAYS, PROBABILITY, RETURN, Copied, Row
from exact.published.results import (
    Cell,
    Printed,
    Value,
    agrees,
    judged,
    lost_in_spreadsheet,
    read_printed,
)

_SURE_DIGITS = 5  # a figure that agrees in so many does not do so by chance
_LONGEST_RUNS = 24  # the most rows or lines among which any run of neighbours is tried as one
ZERO, ONE = Fraction(0), Fraction(1)

Item = TypeVar("Item")
Lines = tuple[LineOdds, ...]


class NoMatchError(InputError):
    """The figures are not those of this bet and shoe. So many rows were `matched`."""

    matched = 0


class Chance(NamedTuple):
    """A chance, and how far off it may be if it comes from rounded figures."""

    value: Fraction
    slack: Fraction = ZERO


class Terms(NamedTuple):
    """How a table counts. Its returns have the `stake` in them if that is 1, and not 0."""

    base: Fraction | None
    stake: int = 0
    fee: Fraction = ZERO

    def scale(self, role: str, pay: Fraction | None) -> Fraction | None:
        if role == RETURN:
            return None if pay is None else (pay - self.fee) / (1 + self.fee) + self.stake
        return self.base if role == COMBINATIONS else ONE

    def chances(self, row: Row, pay: Fraction | None) -> dict[str, Chance]:
        """What each figure says the row's chance is. The return of a push says nothing."""
        found = {}
        for role, figure in row.figures.items():
            if scale := self.scale(role, pay):
                slack = figure.unit / 2 + lost_in_spreadsheet(figure)
                found[role] = Chance(figure.value / scale, slack / abs(scale))
        return found


@dataclass
class Checked:
    """A table's cells, and how well it fits: `oddities` are what a better bet would not have."""

    cells: list[Cell] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    oddities: int = 0
    other_pays: int = 0
    regrouped_pays: bool = False  # rows or lines that pay differently were taken as one

    @property
    def differences(self) -> int:
        return sum(cell.verdict == "unexplained" for cell in self.cells)

    @property
    def is_borne_out(self) -> bool:
        """Whether the figures alone show that this is the bet."""
        agreeing = (cell.printed for cell in self.cells if cell.printed and not cell.differs)
        digits = sum(_digits(each) for each in agreeing if abs(each.value) != 1)
        return digits > _SURE_DIGITS and not self.regrouped_pays


@dataclass
class _Entry:
    """A row with the chance and pay that it is held to. `source` is a figure that gave the chance."""

    row: Row
    chance: Chance
    pay: Fraction | None
    source: str = ""


def _digits(figure: Printed) -> int:
    return len(str(abs(round(figure.value / figure.unit))).lstrip("0"))


def _chance_of(lines: Lines) -> Fraction:
    return sum((line.probability for line in lines), ZERO)


def _pay_of(row: Row, lines: Lines) -> Fraction:
    """The row's own pay, or else the bet's: for several lines, their mean."""
    if row.pay is not None and not _is_reversed(row, lines):
        return row.pay
    if len({line.pays for line in lines}) == 1:
        return lines[0].pays
    return sum((line.pays * line.probability for line in lines), ZERO) / _chance_of(lines)


def _is_reversed(row: Row, lines: Lines) -> bool:
    """Whether the row wins where the bet loses, or loses where it wins."""
    return any((row.pay or 0) * line.pays < 0 for line in lines)


def _groups(items: Sequence[Item], *keys: Callable[[Item], Hashable]) -> list[tuple[Item, ...]]:
    """The sets of items that a publisher may take as one: those alike, or a run of neighbours."""
    alike = defaultdict(list)
    for key, item in product(keys, items):
        alike[key, key(item)].append(item)
    groups = [tuple(group) for group in alike.values() if len(group) > 1]
    if len(items) <= _LONGEST_RUNS:
        groups += [tuple(items[i : j + 1]) for i, j in combinations(range(len(items)), 2)]
    return groups


def _support(row: Row, lines: Lines, terms: Terms) -> tuple[int, int] | None:
    """How many of a row's figures are those of the lines, and how many nearly. None if too few."""
    chance, said = _chance_of(lines), terms.chances(row, _pay_of(row, lines))
    right = [role for role, each in said.items() if abs(each.value - chance) <= each.slack]
    # A figure that was cut off, and not rounded, is a difference, but still shows its line.
    near = sum(abs(each.value - chance) <= 2 * each.slack for each in said.values())
    is_sure = any(_digits(row.figures[role]) >= _SURE_DIGITS for role in right)
    return (len(right), near) if is_sure or 2 * near >= len(said) > 0 else None


def _own_chance(row: Row, pay: Fraction | None, terms: Terms) -> tuple[_Entry, Chance] | None:
    """The row held to its most exact figure that others bear out; and a chance that spans them."""
    said = terms.chances(row, pay)
    if not said:
        return None

    def backing(role: str) -> list[Chance]:
        value, slack = said[role]
        return [each for each in said.values() if abs(each.value - value) <= each.slack + slack]

    best = max(said, key=lambda role: (len(backing(role)), -said[role].slack))
    value, slack = said[best]
    spanned = backing(best) if len(backing(best)) > 1 else said.values()
    span = Chance(value, max(abs(each.value - value) + each.slack for each in spanned))
    if best == COMBINATIONS and row.figures[best].unit == 1:  # a whole count was not rounded
        slack = lost_in_spreadsheet(row.figures[best]) / (terms.base or ONE)
    return _Entry(row, Chance(value, slack), pay, source=best), span


def _sum(chances: Iterable[Chance]) -> Chance:
    return Chance(*(sum(each, ZERO) for each in zip(Chance(ZERO), *chances, strict=True)))


class _Matching:
    """One table beside one bet, under one set of terms."""

    def __init__(self, table: Copied, lines: Iterable[LineOdds], terms: Terms) -> None:
        self.table, self.terms = table, terms
        self.rows, self.lines = list(table.rows), list(lines)  # those still to match
        self.entries: list[_Entry] = []
        self.sums: list[tuple[str, list[_Entry], Fraction]] = []
        self.checked = Checked()

    def fail(self, row: Row, cause: str) -> NoMatchError:
        error = NoMatchError(f"the row {quote(row.label)} (line {row.line}) {cause}")
        error.matched = len(self.entries)
        return error

    def match(self) -> None:
        self._take_best([(line,) for line in self.lines])
        self.lines = [line for line in self.lines if line.probability]
        self._take_best(_groups(self.lines, lambda line: line.pays, lambda line: line.name))
        for line, rows in product(list(self.lines), _groups(self.rows, lambda row: row.pay)):
            if line in self.lines and all(row in self.rows for row in rows):
                self._take_if_split(line, rows)
        if len(self.rows) == 1 and self.lines and self.entries:
            self._take_if_misprinted(self.rows[0])
        if self.rows:
            raise self.fail(self.rows[0], "has the figures of none of its lines")
        turned = [each.row for each in self.entries if each.row.pay not in (None, each.pay)]
        if len(turned) > 1:
            raise self.fail(turned[0], "has the chance of a line that goes the other way")
        if missing := list(dict.fromkeys(quote(line.name) for line in self.lines)):
            self._note(f"The table has no row for {listed(missing)}.")

    def _note(self, note: str) -> None:
        self.checked.notes.append(note)
        self.checked.oddities += 1

    def _take_best(self, choices: list[Lines]) -> None:
        """Pair rows with lines, the surest pairs first. Pays settle which of two equal chances."""
        pairs = []
        for row, lines in product(self.rows, choices):
            if len(lines) > 1 and _is_reversed(row, lines):
                continue
            if support := _support(row, lines, self.terms):
                is_alike = (row.pay == lines[0].pays, not _is_reversed(row, lines))
                pairs.append(((*support, *is_alike, -len(lines)), row, lines))
        for _, row, lines in sorted(pairs, key=lambda pair: pair[0], reverse=True):
            if row in self.rows and all(line in self.lines for line in lines):
                self._take(row, lines)

    def _take(self, row: Row, lines: Lines) -> None:
        self.entries.append(_Entry(row, Chance(_chance_of(lines)), _pay_of(row, lines)))
        self.rows.remove(row)
        self.lines = [line for line in self.lines if not any(line is each for each in lines)]
        self.checked.other_pays += row.pay not in (None, lines[0].pays)
        if len(names := list(dict.fromkeys(quote(line.name) for line in lines))) > 1:
            self._note(f"The row {quote(row.label)} holds the lines {listed(names)}.")
            self.checked.regrouped_pays |= len({line.pays for line in lines}) > 1

    def _take_if_split(self, line: LineOdds, rows: tuple[Row, ...]) -> None:
        found = [_own_chance(row, _pay_of(row, (line,)), self.terms) for row in rows]
        if None in found or any(_is_reversed(row, (line,)) for row in rows):
            return
        span = _sum(each[1] for each in found if each)
        if abs(span.value - line.probability) > span.slack or 20 * span.slack > line.probability:
            return
        entries = [each[0] for each in found if each]
        self.entries += entries
        self.sums.append((" + ".join(row.label for row in rows), entries, line.probability))
        self.rows = [row for row in self.rows if row not in rows]
        self.lines.remove(line)
        self.checked.regrouped_pays |= len({row.pay for row in rows}) > 1
        self._note(
            f"The rows {listed(quote(row.label) for row in rows)} share the line "
            f"{quote(line.name)}. Their sum is checked against it, and each against itself."
        )

    def _take_if_misprinted(self, row: Row) -> None:
        """The last row, if its only figure is wrong, has the line that is left, or the nearest."""

        def distance(line: LineOdds) -> tuple[bool, Fraction]:
            said = self.terms.chances(row, _pay_of(row, (line,))).values()
            return row.pay != line.pays, sum((abs(x.value - line.probability) for x in said), ZERO)

        line = min(self.lines, key=distance)
        is_plain = len(self.lines) == 1 or row.pay == line.pays
        if is_plain and len(self.terms.chances(row, _pay_of(row, (line,)))) <= 1:
            self._take(row, (line,))

    def _returned(self, entries: Iterable[_Entry]) -> Chance | None:
        scaled = [(self.terms.scale(RETURN, each.pay), each.chance) for each in entries]
        if any(scale is None for scale, _ in scaled):
            return None
        return _sum(Chance(s * c.value, abs(s) * c.slack) for s, c in scaled if s is not None)

    def _blame_a_pay(self, total: Printed) -> None:
        """If a row's return and the total both show another round pay, the pay is the misprint."""
        for entry in self.entries:
            figure, chance = entry.row.figures.get(RETURN), entry.chance.value
            if not figure or not chance or entry.row.pay is None:
                continue
            net = figure.value / chance - self.terms.stake
            printed_pay, before = entry.pay, self._returned(self.entries)
            entry.pay = round(net * (1 + self.terms.fee) + self.terms.fee, 2)
            own, after = self._returned([entry]), self._returned(self.entries)
            is_mended = own and after and agrees(figure, *own) and agrees(total, *after)
            if not is_mended or (before and agrees(total, *before)):
                entry.pay = printed_pay

    def _cell(self, label: str, role: str, found: Chance | None, figure: Printed | None) -> Cell:
        value: Value = found.value if found else None
        if found and role == COMBINATIONS:
            value = Fraction(round(found.value))
        elif found and found.slack:
            value = Approximation(float(found.value))
        if not (found and figure):
            return Cell(label, role.title(), role, value)
        verdict, why = judged(figure, found.value, slack=found.slack)
        return Cell(
            label, role.title(), role, value, figure, verdict, why * (verdict != "unexplained")
        )

    def _row_cells(self, label: str, entry: _Entry, roles: list[str]) -> list[Cell]:
        cells = []
        for role in roles:
            scale, (chance, slack) = self.terms.scale(role, entry.pay), entry.chance
            found = None if scale is None else Chance(scale * chance, abs(scale) * slack)
            figure = entry.row.figures.get(role) if role != entry.source else None
            cell = self._cell(label, role, found, figure)
            if role == PAYS:
                cell = replace(cell, value=entry.pay)
            if role == PAYS and entry.row.pay not in (None, entry.pay):
                printed = Printed(entry.row.pay_text, entry.row.pay or ZERO, 0, False)
                why = "The other figures are those of another pay."
                cell = replace(cell, printed=printed, verdict="unexplained", why=why)
            cells.append(cell)
        return cells

    def _sum_cells(self, label: str, entries: list[_Entry], chance: Fraction) -> list[Cell]:
        """The sum of some rows' own figures, as if it had been printed, beside its right value."""
        total, slack = _sum(each.chance for each in entries)
        role, scale, places = COMBINATIONS, self.terms.base or ONE, 0
        if any(each.source != COMBINATIONS for each in entries):
            role, scale = PROBABILITY, ONE
            places = max(6, len(str(int(1 / slack))) if slack else 0)
        figure = read_printed(decimal_text(total * scale, places))
        cell = self._cell(label, role, Chance(chance * scale, slack * scale), figure)
        return [replace(cell, value=chance * scale)]

    def _total_cells(self, label: str, row: Row, roles: list[str]) -> list[Cell]:
        """A total is of the whole bet, or of just the rows above it."""
        left_out = [_Entry(row, Chance(line.probability), line.pays) for line in self.lines]
        choices = []
        for entries in (self.entries + left_out, self.entries):
            chance = ONE - (
                ZERO if len(entries) > len(self.entries) else _chance_of(tuple(self.lines))
            )
            cells = self._row_cells(label, _Entry(row, Chance(chance), None), roles)
            returned = self._cell(label, RETURN, self._returned(entries), row.figures.get(RETURN))
            choices.append([returned if cell.figure == RETURN else cell for cell in cells])
        return min(choices, key=lambda cells: sum(cell.differs for cell in cells))

    def judged(self) -> Checked:
        table, cells = self.table, self.checked.cells
        roles = [role for role in table.roles if role in (PAYS, COMBINATIONS, PROBABILITY, RETURN)]
        if table.totals and RETURN in table.totals[0].figures:
            self._blame_a_pay(table.totals[0].figures[RETURN])
        self.entries.sort(key=lambda entry: table.rows.index(entry.row))
        labels = iter(unique([row.label for row in table.rows + table.totals]))
        for entry in self.entries:
            cells += self._row_cells(next(labels), entry, roles)
        self._require_few_differences()
        for total in table.totals:
            cells += self._total_cells(next(labels), total, roles)
        for label, entries, chance in self.sums:
            cells += self._sum_cells(label, entries, chance)
        return self.checked

    def _require_few_differences(self) -> None:
        """A column that is wrong throughout means something else than we took it to."""
        rows = dict(zip(unique(row.label for row in self.table.rows), self.entries, strict=True))
        compared, wrong = Counter[str](), defaultdict(list)
        for cell in self.checked.cells:
            if cell.printed and cell.value is not None:
                compared[cell.figure] += 1
                # Rounding is not enough, even that of a chance before it was multiplied by its pay.
                times = max(1, abs(rows[cell.row].pay or 1)) if cell.figure == RETURN else 1
                error = abs(float(cell.value) - cell.printed.value)
                if cell.verdict == "unexplained" and error > times * cell.printed.unit:
                    wrong[cell.figure].append(rows[cell.row].row)
        for role, found in wrong.items():
            if len(found) > max(1, compared[role] / 2):
                raise self.fail(found[0], f"is wrong under {role.title()}, and so are most others")


def _stakes(table: Copied) -> list[int]:
    """Returns that are never negative may count the stake in."""
    returns = [row.figures[RETURN] for row in table.rows + table.totals if RETURN in row.figures]
    return [0, 1] if returns and all(each.value >= 0 for each in returns) else [0]


def _counts(rows: Iterable[Row]) -> list[Printed]:
    return [row.figures[COMBINATIONS] for row in rows if COMBINATIONS in row.figures]


def _base(table: Copied, price: Price) -> Fraction:
    """The number of deals that the counts are out of: the one that most of them bear out."""
    counts = _counts(table.rows + table.totals)
    chances = {ONE, *(line.probability for line in price.lines)} - {ZERO}
    implied = [{count.value / chance for chance in chances} for count in counts]
    votes = Counter(base for bases in implied for base in bases if base.denominator == 1 and base)
    ours = Fraction(sum(line.combinations for line in price.lines))

    def borne_out(base: Fraction) -> int:
        return sum(
            any(judged(count, base * chance)[0] != "unexplained" for chance in chances)
            for count in counts
        )

    # Of those that do equally well, the largest count is the likeliest to be the whole.
    likely = sorted(votes, key=lambda base: (votes[base], base), reverse=True)[:3]
    return max([ours, *likely], key=borne_out)


def _best(matchings: Iterable[_Matching], prepare: Callable[[_Matching], None]) -> Checked:
    found, errors = [], []
    for matching in matchings:
        try:
            prepare(matching)
            found.append(matching.judged())
        except NoMatchError as error:
            errors.append(error)
    if not found:
        raise max(errors, key=lambda error: error.matched)
    return max(found, key=lambda each: sum(1 - 3 * x.differs for x in each.cells if x.printed))


def against_bet(table: Copied, price: Price) -> Checked:
    """Raises `NoMatchError`, which names a row, if the table is not of this bet and shoe."""
    base = _base(table, price)
    every_terms = (Terms(base, stake, price.bet.fee) for stake in _stakes(table))
    return _best((_Matching(table, price.lines, terms) for terms in every_terms), _Matching.match)


def against_itself(table: Copied) -> Checked:
    """That the chances sum to 1, and each row's figures and the total follow from them."""
    pays = [row.pay for row in table.rows]
    only_wins = all(pay is not None and pay > 0 for pay in pays)

    def take_all(matching: _Matching) -> None:
        for row in table.rows:
            found = _own_chance(row, row.pay, matching.terms)
            matching.entries.append(found[0] if found else _Entry(row, Chance(ZERO, ONE), row.pay))
        total = _sum(each.chance for each in matching.entries)
        if only_wins and total.value + total.slack < 1:  # the other coups lose
            rest = LineOdds("", -ONE, 0, 1 - total.value, -ONE, None)
            matching.lines.append(rest)
        elif total.slack < 1:
            matching.sums.append(("Sum of the rows", matching.entries, ONE))

    bases: list[Fraction | None] = [each.value for each in _counts(table.totals)]
    bases += [sum((each.value for each in _counts(table.rows)), ZERO), None]
    every_terms = (Terms(base or None, stake) for base in bases for stake in _stakes(table))
    return _best((_Matching(table, (), terms) for terms in every_terms), take_all)
