"""Checking a copied return table against a bet, or against itself.

Each figure of a row is the row's chance times a scale: the base of the counts, 1, or the net pay.
Rows find their lines by those chances, so labels and order do not matter, and a misprint is
outvoted by the rest of its row. A table with no bet is taken as one line of chance 1, split up.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from fractions import Fraction
from functools import cache
from itertools import product
from typing import NamedTuple, TypeVar

from exact.bets.bet import Bet, catalogue_names
from exact.bets.pays import LOSE, pay_text
from exact.common.errors import InputError, argument, listed, quote, some_of, worded
from exact.common.numbers import Approximation, decimal_text
from exact.common.sequences import unique
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau
from exact.pricing.price import Price, price
from exact.published.copied import (
    COMBINATIONS,
    HOUSE_EDGE,
    ONE_IN,
    PAYS,
    PROBABILITY,
    RETURN,
    Copied,
    Row,
)
from exact.published.results import (
    Cell,
    Part,
    Printed,
    PublishedTable,
    Source,
    agrees,
    in_words,
    judged,
    lost_in_spreadsheet,
    read_printed,
    shoe_name,
)

_SURE = 10**4  # a figure that agrees to one part in so many does not do so by chance
_USUAL_DECKS = (8, 6)
_OTHER_DECKS = (1, 2, 3, 4, 5, 7, 9, 10, 12, "inf")
_DECKS_SAID = re.compile(r"\b(?:(8|eight)|6|six)[- ]decks?\b", re.I)
ZERO, ONE = Fraction(0), Fraction(1)


class _NoMatchError(InputError):
    """The figures are not those of this bet and shoe, though so many rows were `matched`."""

    matched = 0


class _Chance(NamedTuple):
    """A chance, and how far off it may be if it comes from rounded figures."""

    value: Fraction
    slack: Fraction = ZERO

    def times(self, scale: Fraction) -> "_Chance":
        return _Chance(self.value * scale, self.slack * abs(scale))


def _sum(chances: Iterable[_Chance]) -> _Chance:
    return _Chance(*(sum(each, ZERO) for each in zip(_Chance(ZERO), *chances, strict=True)))


@dataclass(frozen=True, eq=False)
class _Line:
    """A line of the bet, or several `parts` that pay alike, taken as one."""

    name: str
    chance: Fraction
    pay: Fraction
    parts: Sequence["_Line"] = ()

    def goes_against(self, row: Row) -> bool:
        """Whether the row wins where the bet loses, or loses where it wins."""
        return row.pay is not None and row.pay.numerator * self.pay.numerator < 0

    def pay_for(self, row: Row) -> Fraction:
        return self.pay if row.pay is None or self.goes_against(row) else row.pay


def _merged(lines: Sequence[_Line]) -> _Line:
    return _Line(_names(lines), sum((line.chance for line in lines), ZERO), lines[0].pay, lines)


def _names(lines: Iterable[_Line]) -> str:
    return some_of(list(dict.fromkeys(line.name for line in lines)), 5)


Paid = TypeVar("Paid", Row, _Line)


def _by_pay(items: Iterable[Paid]) -> list[list[Paid]]:
    alike = defaultdict(list)
    for item in items:
        alike[item.pay].append(item)
    return list(alike.values())


class _Entry(NamedTuple):
    """A row, and the chance and pay that it is held to. `source` is its figure that gave that."""

    row: Row
    chance: _Chance
    pay: Fraction | None
    source: str = ""


class _Matching:
    """A table beside a bet's lines. Each of its `notes` is a way in which it is not just the bet's.

    Its counts are out of the `base`, and its returns have the `stake` in them if that is 1.
    """

    def __init__(self, table: Copied, base: Fraction | None, stake: int, fee: Fraction) -> None:
        self.table, self.base, self.stake, self.fee = table, base, stake, fee
        self._rows, self._lines = list(table.rows), list[_Line]()  # those still to match
        self._entries: list[_Entry] = []
        self._bets_pays: dict[Row, Fraction] = {}
        self._sums: list[tuple[str, list[_Entry], Fraction]] = []
        self._said = cache(self._chances)
        self.cells: list[Cell] = []
        self.notes: list[str] = []
        self.odds = ONE  # against its wins fitting by chance

    @property
    def differences(self) -> int:
        return sum(cell.verdict == "unexplained" for cell in self.cells)

    def _scale(self, role: str, pay: Fraction | None) -> Fraction | None:
        if role == RETURN:
            return None if pay is None else (pay - self.fee) / (1 + self.fee) + self.stake
        return self.base if role == COMBINATIONS else ONE

    def _chances(self, row: Row, pay: Fraction | None) -> dict[str, _Chance]:
        """What each figure says the row's chance is. The return of a push says nothing."""
        said = {}
        for role, figure in row.figures.items():
            if scale := self._scale(role, pay):
                # Counts are rounded only if they are out of a round number, such as a million.
                is_exact = role == COMBINATIONS and figure.unit == 1 and scale % 1000
                slack = lost_in_spreadsheet(figure) + (ZERO if is_exact else figure.unit / 2)
                said[role] = _Chance(figure.value, slack).times(1 / scale)
        return said

    def _no_match(self, row: Row, cause: str) -> _NoMatchError:
        error = _NoMatchError(f"the row {quote(row.label)} (line {row.line}) {cause}")
        error.matched = len(self._entries)
        return error

    def match(self, lines: list[_Line], is_named: bool) -> None:
        """Rows take lines of their own, then merged ones, then share them, then are misprints."""
        self._lines = lines
        self._take_best(lines, self._agreement)
        self._lines = [line for line in self._lines if line.chance]
        if self._rows and (self._entries or is_named):
            merged = list(map(_merged, _by_pay(self._lines)))
            self._take_best(merged, self._agreement)
            for rows, line in product(_by_pay(self._rows), merged):
                self._take_if_split(rows, line)
            if self._entries or len(lines) == 2:  # else there are too many lines to be like
                self._take_best(self._lines, self._likeness)
        if self._rows or max(self._bets_pays.values()) <= 0:  # any table's rows add up to a loss
            row = [*self._rows, *self.table.rows][0]
            raise self._no_match(row, "has the figures of none of its lines")
        turned = [each.row for each in self._entries if each.row.pay not in (None, each.pay)]
        for row in turned:  # one pay may have lost its sign
            if turned[1:] or row.pay != -self._bets_pays[row]:
                raise self._no_match(row, "has the chance of a line that goes the other way")
        if self._lines:
            self.notes.append(f"The table has no row for {_names(self._lines)}.")

    def _agreement(self, row: Row, line: _Line) -> tuple[float, ...]:
        """How many of a row's figures are the line's, and how many nearly. Empty if too few."""
        said = self._said(row, line.pay_for(row)).values()
        right = [x for x in said if abs(x.value - line.chance) <= x.slack]
        near = sum(abs(x.value - line.chance) <= 2 * x.slack for x in said)  # as when cut off
        is_sure = any(2 * _SURE * x.slack <= line.chance for x in right)
        is_likely = 2 * near >= len(said) if said else line.pay <= 0
        return (len(right), near) if is_sure or is_likely else ()

    def _likeness(self, row: Row, line: _Line) -> tuple[float, ...]:
        """The share of its digits that a row's only figure has right. Empty unless most are."""
        scales = [(row.figures[x], self._scale(x, line.pay_for(row))) for x in row.figures]
        known = [(figure, scale * line.chance) for figure, scale in scales if scale]
        if len(known) != 1 or line.goes_against(row):
            return ()
        ((figure, right),) = known
        theirs, ours = (str(round(abs(x) / figure.unit))[:14] for x in (figure.value, right))
        share = SequenceMatcher(None, theirs, ours).ratio()
        return (share,) if share >= 2 / 3 else ()

    def _take_best(
        self, lines: list[_Line], fit: Callable[[Row, _Line], tuple[float, ...]]
    ) -> None:
        """The surest pairs go first. Pays settle which of two equal chances a row has."""
        pairs = [
            ((*found, row.pay == line.pay, not line.goes_against(row), -len(line.parts)), row, line)
            for row, line in product(self._rows, lines)
            if (found := fit(row, line))
        ]
        for _, row, line in sorted(pairs, key=lambda pair: pair[0], reverse=True):
            if self._are_free([row], line):
                said = self._said(row, line.pay_for(row)).values()
                error = min((max(x.slack, abs(x.value - line.chance)) for x in said), default=ONE)
                self._take([_Entry(row, _Chance(line.chance), line.pay_for(row))], line, error)
                if len({each.name for each in line.parts}) > 1:
                    self.notes.append(f"The row {quote(row.label)} holds the lines {line.name}.")

    def _are_free(self, rows: list[Row], line: _Line) -> bool:
        return set(rows) <= set(self._rows) and set(line.parts or [line]) <= set(self._lines)

    def _take(self, entries: list[_Entry], line: _Line, error: Fraction) -> None:
        self._entries += entries
        self._bets_pays |= {each.row: line.pay for each in entries}
        self._rows = [row for row in self._rows if row not in self._bets_pays]
        self._lines = [each for each in self._lines if each not in (line, *line.parts)]
        if line.pay > 0:  # a pay in common is worth two digits
            precision = line.chance / (2 * error) if error else _SURE
            self.odds *= max(1, precision) * 100 ** (entries[0].row.pay == line.pay)

    def _take_if_split(self, rows: list[Row], line: _Line) -> None:
        pay = line.pay_for(rows[0])
        if not rows[1:] or line.goes_against(rows[0]) or not self._are_free(rows, line):
            return
        entries, slack = self._shares(dict.fromkeys(rows, pay), line.chance)
        error = abs(sum(each.chance.value for each in entries) - line.chance)
        if error <= slack <= line.chance / 20:  # figures much rougher would fit by chance
            self._take(entries, line, slack)
            self._sums.append((" + ".join(row.label for row in rows), entries, line.chance))
            self.notes.append(
                f"The rows {listed(quote(row.label) for row in rows)} share {line.name}. Their sum "
                "is checked against it, and each only against itself."
            )

    def _shares(
        self, pays: dict[Row, Fraction | None], whole: Fraction
    ) -> tuple[list[_Entry], Fraction]:
        """Rows that share a chance, and how far off their sum could be by their roughest figures.

        Each is held to its most exact figure that another bears out. If its figures contradict
        each other, it is held to the one that makes the sum right.
        """
        choices, rough = [], ZERO
        for row, pay in pays.items():
            said = self._said(row, pay) or {"": _Chance(ZERO, ONE)}
            backing = {
                role: sum(abs(x.value - value) <= x.slack + slack for x in said.values())
                for role, (value, slack) in said.items()
            }
            roles = sorted(said, key=lambda role: (backing[role] == 1, said[role].slack))
            roles = roles if min(backing.values()) < len(said) else roles[:1]
            choices.append([_Entry(row, said[role], pay, role) for role in roles])
            rough += 2 * max(each.slack for each in said.values())
        gap = whole - sum(first.chance.value for first, *_ in choices)
        entries = []
        for each in choices:
            wanted = each[0].chance.value + gap
            errors = [max(ZERO, abs(x.chance.value - wanted) - x.chance.slack) for x in each]
            entries.append(each[errors.index(min(errors))])
        return entries, rough

    def share_out(self) -> None:
        """With no bet, the rows share a chance of 1. If they all win, the other coups lose."""
        self._entries, _ = self._shares({row: row.pay for row in self._rows}, ONE)
        total = _sum(each.chance for each in self._entries)
        if _all_win(self.table) and total.value + total.slack < 1:
            self._lines = [_Line("", 1 - total.value, LOSE)]
            self.notes.append("Every row wins, so the other coups were taken to lose.")
        elif total.slack < 1:
            self._sums.append(("Sum of the rows", self._entries, ONE))

    def _returned(self, entries: Iterable[_Entry]) -> _Chance:
        """The return of some rows. One with no pay must be taken at its word."""
        shares = []
        for each in entries:
            scale, figure = self._scale(RETURN, each.pay), each.row.figures.get(RETURN)
            own = _Chance(figure.value, figure.unit / 2) if figure else _Chance(ZERO)
            shares.append(own if scale is None else each.chance.times(scale))
        return _sum(shares)

    def _at_the_pay_shown(self, entry: _Entry) -> _Entry:
        """A row at another round pay, if its return is that pay's and not its own."""
        figure, chance = entry.row.figures.get(RETURN), entry.chance.value
        if not figure or not chance or agrees(figure, *self._returned([entry])):
            return entry
        pay = (figure.value / chance - self.stake) * (1 + self.fee) + self.fee
        other = entry._replace(pay=round(pay, 2) if pay < 5 else Fraction(round(2 * pay), 2))
        return other if agrees(figure, *self._returned([other])) else entry

    def _row_cells(self, label: str, entry: _Entry, returned: _Chance | None = None) -> list[Cell]:
        cells, row = [], entry.row
        for role in self.table.columns:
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
        chance, slack = entry.chance
        if row.one_in and chance > slack:
            inverse = _Chance(1 / chance, 1 / (chance - slack) - 1 / chance)
            cells.append(replace(_cell(label, ONE_IN, inverse, row.one_in), column="1 in"))
        return cells

    def _sum_cell(self, label: str, entries: list[_Entry], chance: Fraction) -> Cell:
        """The sum of some rows' own figures, as if it had been printed, beside its right value."""
        total, slack = _sum(each.chance for each in entries)
        if self.base and all(each.source == COMBINATIONS for each in entries):
            role, scale, text = COMBINATIONS, self.base, f"{round(total * self.base):,}"
        else:
            role, scale, text = PROBABILITY, ONE, decimal_text(total, len(str(int(1 / slack))))
        cell = _cell(label, role, _Chance(chance, slack).times(scale), read_printed(text))
        return replace(cell, value=chance * scale)

    def judge(self) -> None:
        table = self.table
        entries = sorted(self._entries, key=lambda entry: table.rows.index(entry.row))
        if total := table.total and table.total.figures.get(RETURN):
            mended = list(map(self._at_the_pay_shown, entries))  # if the total bears them out
            entries = mended if agrees(total, *self._returned(mended)) else entries
        labels = unique(row.label for row in table.with_total)
        far_out = defaultdict[str, list[Row]](list)
        for label, entry in zip(labels, entries, strict=False):
            for cell in self._row_cells(label, entry):
                self.cells.append(cell)
                far_out[cell.figure] += [entry.row] * _is_far_out(cell, entry.pay)
        compared = Counter(cell.figure for cell in self.cells if cell.printed)
        if 1 < compared.total() == self.differences:
            raise self._no_match(table.rows[0], "is wrong throughout, as all the rows are")
        for role, rows in far_out.items():  # such a column means something else than we took it to
            if len(rows) > max(1, compared[role] / 2):
                raise self._no_match(rows[0], f"is wrong under {in_words(role)}, as most rows are")
        self._judge_totals(labels[-1], entries)
        self.cells += [self._sum_cell(*each) for each in self._sums]
        others = [
            f"{quote(row.label)} ({pay_text(pay)}, not {pay_text(usual)})"
            for row, _, pay, _ in entries
            if pay and pay != (usual := self._bets_pays.get(row, pay))
        ]
        if others:
            self.notes.append(f"The table has its own pays for {some_of(others, 5)}.")

    def _judge_totals(self, label: str, entries: list[_Entry]) -> None:
        """A total is of the whole bet, or of just the rows that the table has."""
        no_row = Row(0, "", None, "", {})
        left_out = [_Entry(no_row, _Chance(line.chance), line.pay) for line in self._lines]
        returned = self._returned(entries + left_out)
        if total := self.table.total:
            shown = _Chance(1 - _sum(each.chance for each in left_out).value)
            of_the_bet = self._row_cells(label, _Entry(total, _Chance(ONE), None), returned)
            of_the_rows = self._row_cells(
                label, _Entry(total, shown, None), self._returned(entries)
            )
            self.cells += min(of_the_bet, of_the_rows, key=lambda x: sum(y.differs for y in x))
        pays = [each.pay for each in entries + left_out if each.pay is not None]
        has_stake = self.stake or min(pays, default=0) >= 0  # as when a loss pays 0
        edge = has_stake - returned.value
        for name, figure in self.table.stated.items():
            found = _Chance(edge if name == HOUSE_EDGE else 1 - edge, returned.slack)
            self.cells.append(_cell(name, RETURN, found if pays else None, figure))


def _all_win(table: Copied) -> bool:
    return all(row.pay and row.pay > 0 for row in table.rows)


def _cell(label: str, role: str, found: _Chance | None, figure: Printed | None) -> Cell:
    if found is None:
        return Cell(label, role.title(), role, None)
    value = Approximation(float(found.value)) if found.slack else found.value
    if role == COMBINATIONS:
        value = Fraction(round(found.value))
    verdict, why = judged(figure, found.value, slack=found.slack) if figure else (None, "")
    return Cell(label, role.title(), role, value, figure, verdict, why * (verdict != "unexplained"))


def _is_far_out(cell: Cell, pay: Fraction | None) -> bool:
    """By more than rounding explains, even that of a chance before it was multiplied by its pay."""
    if cell.verdict != "unexplained" or cell.printed is None or cell.value is None:
        return False
    times = max(ONE, abs(pay or ONE)) if cell.figure == RETURN else ONE
    value = cell.value if isinstance(cell.value, Fraction) else Fraction(float(cell.value))
    return abs(value - cell.printed.value) > max(times * cell.printed.unit, abs(value) / _SURE / 10)


def _base(table: Copied, priced: Price) -> Fraction | None:
    """The number of deals that the counts are out of: ours, unless they bear out another better."""
    counts, ours = table.figures(COMBINATIONS), Fraction(sum(priced.combinations))
    chances = {ONE, *(line.probability for line in priced.lines)} - {ZERO}
    if len(counts) == 1:  # which could be out of anything, unless it is of the size of ours
        return ours if any(1 / 20 < counts[0].value / ours / x < 20 for x in chances) else None
    implied = [count.value / chance for count in counts for chance in chances if count.value > 0]
    votes = Counter(base for base in implied if base.denominator == 1)

    def borne_out(base: Fraction) -> int:
        """A count that fits only by being rounded does half as well."""
        pairs = product(counts, [base * chance for chance in chances])
        return sum(
            1 + (y.denominator == 1) for x, y in pairs if agrees(x, y, lost_in_spreadsheet(x))
        )

    # Of those with equal votes, the largest count is the likeliest to be the whole.
    likely = sorted(votes, key=lambda base: (votes[base], base), reverse=True)[:2]
    return max(dict.fromkeys([ours, *likely]), key=borne_out)


def _matched(table: Copied, priced: Price | None, is_named: bool = False) -> _Matching:
    """The best reading of a table beside a price, or else by itself. It may find no match."""
    if priced:
        bases = [_base(table, priced)]
        lines = [_Line(quote(x.name), x.probability, x.pays) for x in priced.lines]
    else:  # the whole is the total or the sum of the rows; if they all win, it may be neither
        counts = [count.value for count in table.figures(COMBINATIONS)]
        total = counts.pop() if table.total and COMBINATIONS in table.total.figures else None
        bases, lines = [total, sum(counts, ZERO) or None, *[None] * _all_win(table)], []
    returns = table.figures(RETURN)
    stakes = [0, 1] if returns and all(each.value >= 0 for each in returns) else [0]
    found, errors = [], []
    for base, stake in product(dict.fromkeys(bases), stakes):
        matching = _Matching(table, base, stake, priced.bet.fee if priced else ZERO)
        try:
            if lines:
                matching.match(lines, is_named)
            else:
                matching.share_out()
            matching.judge()
            found.append(matching)
        except _NoMatchError as error:
            errors.append(error)
    if not found:
        raise max(errors, key=lambda error: error.matched)
    best = max(found, key=lambda x: sum(bool(c.printed) for c in x.cells) - 2 * x.differences)
    if best.base is None and table.figures(COMBINATIONS):
        best.notes.append("The counts were not checked: no total says what they are out of.")
    return best


class _Fit(NamedTuple):
    matching: _Matching
    bet: Bet
    decks: int | str

    @property
    def rank(self) -> tuple[int, int]:
        """The lowest is best. A rare number of decks must explain two more figures than a usual."""
        return self.matching.differences + (self.decks in _OTHER_DECKS), len(self.matching.notes)

    @property
    def likeness(self) -> float:
        """Words choose only among bets whose figures fit equally well."""
        table = self.matching.table
        theirs = " ".join([table.title, *(row.label for row in table.rows)])
        ours = " ".join([self.bet.name, *(line.name for line in self.bet.lines)])
        return SequenceMatcher(None, theirs[:200].lower(), ours[:200].lower()).ratio()


def _fits(
    table: Copied, bets: list[Bet], decks: Iterable[int | str], tableau: Tableau
) -> tuple[list[_Fit], list[tuple[_NoMatchError, Bet]]]:
    """The bets and shoes that a table matches, and the misses, the nearest first."""
    fits, misses = [], []
    for (number, shoe), bet in product([(each, Shoe.decks(each)) for each in decks], bets):
        try:
            fits.append(_Fit(_matched(table, price(bet, shoe, tableau), not bets[1:]), bet, number))
        except _NoMatchError as error:
            misses.append((error, bet))
        except InputError:  # not every bet of the catalogue goes with every tableau
            if not bets[1:]:
                raise
    return fits, sorted(misses, key=lambda miss: -miss[0].matched)


def _checked(
    table: Copied, bet: Bet | None, decks: int | str | None, tableau: Tableau
) -> tuple[_Matching, _Fit | None]:
    """A table beside this bet, or one that its figures show to be its own, or else by itself."""
    bets = [bet] if bet else list(map(Bet.load, catalogue_names()))
    fits, misses = _fits(table, bets, _USUAL_DECKS if decks is None else [decks], tableau)
    if not bet:
        fits = [fit for fit in fits if fit.matching.odds >= _SURE]
    elif decks is None and all(fit.matching.differences > 1 for fit in fits):
        fits += [x for x in _fits(table, bets, _OTHER_DECKS, tableau)[0] if x.matching.odds > _SURE]
    if not bet and not fits:
        return _alone(table, *misses[0]), None
    if not fits:
        shoe = "any usual number of decks" if decks is None else shoe_name(Shoe.decks(decks))
        raise InputError(
            f"{table.file} does not match {bets[0].name}, on {shoe}: {misses[0][0]}. Check that "
            f"row and the headings, or leave out {argument('bet')} to have the catalogue searched."
        )
    said = {8 if found[1] else 6 for found in _DECKS_SAID.finditer(table.title) if decks is None}
    fit, *others = sorted(fits, key=lambda x: (x.rank, x.decks not in said, -x.likeness))
    found = f"{fit.bet.name}, on {shoe_name(Shoe.decks(fit.decks))}"
    if said and fit.decks not in said:
        raise InputError(
            f"{table.file} is titled {quote(table.title)}, but its figures are those of {found}. "
            f"Mend the title, or give {argument('decks', fit.decks)}."
        )
    note = (
        f"Checked against {found}."
        if bet
        else f"The figures are those of {found}: the bet {fit.bet.key}."
    )
    if equals := {x.bet.key: x for x in others if x.rank == fit.rank and x.bet is not fit.bet}:
        note += f" They fit {some_of(list(equals), 5)} as well."
    fit.matching.notes.insert(0, note)
    return fit.matching, fit


def _alone(table: Copied, miss: _NoMatchError, nearest: Bet) -> _Matching:
    try:
        matching = _matched(table, None)
    except _NoMatchError as error:
        raise InputError(
            f"{table.file} is of no catalogue bet, and does not agree with itself: {error}. "
            "Check its headings. A table with a row for each of several bets needs a table file."
        ) from None
    first = table.rows[0]
    example = worded(python="Bet.load('lucky-6').source is", command="'exact bets lucky-6' prints")
    matching.notes[:0] = [
        "No catalogue bet has these figures. So only the table's own arithmetic was checked: that "
        "its chances sum to 1, and that its counts, returns and totals follow from them. The "
        "chances themselves may be wrong.",
        "To check them, write the bet in a file, with a [[line]] for each row that does not lose: "
        f'name = "{first.label}", when = "CONDITION", pays = "{first.pay or "PAY"}", each on its '
        f"own line. Then give {argument('bet', 'FILE.toml')}. {example} a file to start from.",
    ]
    if miss.matched and 3 * miss.matched >= len(table.rows) > 2:
        matching.notes.append(f"The nearest bet is {nearest.key}, but {miss}.")
    return matching


def checked_copies(
    name: str, tables: list[Copied], bet: Bet | None, decks: int | str | None, tableau: Tableau
) -> PublishedTable:
    """The return tables of one file, each as a part."""
    parts, bets, notes = [], [], []
    for number, table in enumerate(tables, 1):
        matching, fit = _checked(table, bet, decks, tableau)
        if table.unchecked:
            matching.notes.append(f"Not checked: {some_of(table.unchecked, 5)}.")
        title = f"{number}. {table.title}".strip(". ") if tables[1:] else ""
        cells = {(cell.row, cell.column): cell for cell in matching.cells}
        shoe = Shoe.decks(fit.decks) if fit else None
        parts.append(Part(title, shoe, table.label_heading, "", cells))
        bets.append(fit.bet.key if fit else None)
        notes += [f"Table {number}: {note}" if title else note for note in matching.notes]
    title = name if tables[1:] else table.title or (fit.bet.name if fit else name)
    return PublishedTable(
        name, title, "", Source(), tableau, tuple(parts), tuple(bets), tuple(notes)
    )
