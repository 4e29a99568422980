"""Reading a return table as it was copied from a browser, a PDF or a spreadsheet.

The text is split in each way that it could be, with a point or a comma for decimals. The reading
that finds the most figures wins.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import combinations, product
from typing import Any

from exact.bets.pays import parse_pay
from exact.common.errors import InputError, quote
from exact.published.results import Printed, read_printed
from exact.reading.part import Part, cell_text
from exact.reading.tables import open_parts
from exact.reading.text import Delimited

MAX_LINES = 500
MAX_TEXT = 100_000  # characters
_MOST_PLACES = 12  # further ones are the noise of a spreadsheet's floats

PAYS, COMBINATIONS, PROBABILITY, RETURN = "pays", "combinations", "probability", "return"
_OTHER = "other"  # a column that is not checked

_HEADINGS = {
    _OTHER: r"(?:true|fair) (?:odds|pays?)|odds against|(?:one|1) in|variance|cumulative \w+",
    RETURN: r"(?:(?:expected|contribution to(?: the)?) )?(?:returns?|payback|rtp|ev)"
    r"|expected value|expectation|contrib\w*",
    PAYS: r"(?:payout |payoff )odds|pays?|pay-?outs?|pay-?offs?|prize|award|odds",
    COMBINATIONS: r"comb\w*|perm\w*|ways|counts?|deals|hits",
    PROBABILITY: r"prob\w*|chances?|(?:hit )?freq\w*|hit rate",
}
_HEADING = re.compile(
    "|".join(rf"\b(?P<{role}>(?:{words})\b[ (]*%?)" for role, words in _HEADINGS.items()), re.I
)
_TOTAL = re.compile(
    r"(?:(?:grand )?total[es]?|sum|overall|(?:total|expected) (?:return|value)|[总合總][计計])\W*",
    re.I,
)
_SUMMARY = re.compile(r"house|edge|\brtp|return to|hit (?:freq|rate)|deviation|variance", re.I)
_PAY_WORDS = {"push": r"push(?:es)?", "lose": r"los(?:s|e|es|t)", "evens": r"evens?(?: money)?"}
_BLANK = re.compile(r"-*|n/?a", re.I)
_WORD = re.compile(r"[\d.,]+ ?(?:to|for|in|:) ?\d\S*|\S+ %|(?i:even money)|\S+")
_LONG_NUMBER = re.compile(r"\d[.,]\d{3}[\d.,]*|\d{6,}")
_LONG_COUNT = re.compile(r"[1-9][\d,]{4,}")
_GROUPED = r"(?<![\d.,])\d{1,3}(?:[%s]\d{3})+(?![\d.,])"
_SIGNS = str.maketrans("\u2010\u2011\u2012\u2013\u2014\u2212", "------", "*`†‡\u200b")

Line = tuple[int, list[str]]  # its number, and its cells


@dataclass(frozen=True, eq=False)
class Row:
    """`figures` are by the role of their column. The pay is not among them: it is not compared."""

    line: int
    label: str
    pay: Fraction | None
    figures: dict[str, Printed]
    pay_text: str = ""


@dataclass
class Copied:
    """One return table. `unchecked` holds what else stood with it and looked like figures."""

    title: str
    roles: list[str]  # of its columns of figures, in order
    rows: list[Row] = field(default_factory=list)
    totals: list[Row] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    unreadable: list[Line] = field(default_factory=list)
    name: str = ""  # of its file

    @property
    def columns(self) -> list[str]:
        return [role for role in self.roles if role != _OTHER]


def _tidy(cell: object) -> str:
    """Without a typesetter's signs and thin spaces, Markdown's emphasis or a footnote's mark."""
    text = re.sub(_GROUPED % "\xa0\u2009\u202f'\u2019", _digits, cell_text(cell))
    return " ".join(unicodedata.normalize("NFKC", text).translate(_SIGNS).split())


def _digits(grouped: re.Match[str]) -> str:
    return re.sub(r"\D", "", grouped[0])


def _figure(text: str) -> Printed | None:
    text = re.sub(_GROUPED % " ", _digits, re.sub(r"^\((.*)\)$", r"-\1", text))
    is_long_count = re.fullmatch(r"\d{1,4}(?:,\d{1,4}){3,}", text)  # perhaps a digit is missing
    try:
        figure = read_printed(text.replace(",", "") if is_long_count else text)
    except InputError:
        return None
    return replace(figure, text=text, places=min(figure.places, _MOST_PLACES - 2 * figure.percent))


def _pay(text: str) -> Fraction | None:
    word = next((word for word, forms in _PAY_WORDS.items() if re.fullmatch(forms, text, re.I)), "")
    text = re.sub(r"(?<=\d)-1$", ":1", text)
    try:
        return parse_pay(
            word or re.sub(_GROUPED % ", ", _digits, text).strip("$x"), may_lose_more=True
        )
    except InputError:
        return None


def _is_readable(text: str, role: str) -> bool:
    found = _pay(text) if role == PAYS else _figure(text)
    return found is not None or role == _OTHER or bool(_BLANK.fullmatch(text))


def _suits(figure: Printed | None, role: str) -> bool:
    """Whether a figure is of the kind that a column holds."""
    if figure is None:
        return False
    if role in (COMBINATIONS, _OTHER):
        return role == _OTHER or figure.places <= 0 and figure.value >= 0 and not figure.percent
    return 0 <= figure.value <= 1 if role == PROBABILITY else figure.value != 1


def _headings(cells: list[str]) -> list[tuple[str, str]]:
    """The role and the text of each cell of a line of headings. Any other line has none."""
    if any(map(_LONG_NUMBER.search, cells)):
        return []
    if len(cells) == 1:  # only the words can tell where a heading ends
        cells = [found[0] for found in _HEADING.finditer(cells[0])]
    roles = [str(found.lastgroup) if (found := _HEADING.search(x)) else _OTHER for x in cells]
    if roles.count(PAYS) > 1:  # beside pays, "odds" are those against
        roles = [
            _OTHER if x.lower() == "odds" else role for role, x in zip(roles, cells, strict=True)
        ]
    roles = [_OTHER if role in roles[:index] else role for index, role in enumerate(roles)]
    return list(zip(roles, cells, strict=True)) if set(roles) - {PAYS, _OTHER} else []


def _by_position(cells: list[str], roles: list[str]) -> tuple[str, dict[str, str]] | None:
    """The label and the figures of a row that has a cell under each heading."""
    surplus = len(cells) - len(roles)
    if surplus > 0 and COMBINATIONS in roles:  # a count's commas may have parted it
        start = roles.index(COMBINATIONS)
        end = start + surplus + 1
        cells = [*cells[:start], ",".join(cells[start:end]), *cells[end:]]
    if len(cells) != len(roles) or not all(map(_is_readable, cells, roles)):
        return None
    others = (cell for cell, role in zip(cells, roles, strict=True) if role == _OTHER and cell)
    return next(others, ""), dict(zip(roles, cells, strict=True))


def _from_the_end(cells: list[str], roles: list[str]) -> tuple[str, dict[str, str]]:
    """The same when blank cells have left no trace. The figures end the row, after its label."""
    words = [cell for cell in cells if cell]
    if words and _TOTAL.fullmatch(words[0]) and len(words) <= len(roles):
        roles = [role for role in roles if role != PAYS]
    for size in range(min(len(words), len(roles)), 0, -1):
        ending = [word.rstrip(",;") for word in words[-size:]]
        # Too few figures are taken to be under neighbouring headings, and as far right as can be.
        choices = reversed(list(combinations(range(len(roles)), size)))
        for indices in sorted(choices, key=lambda each: each[-1] - each[0]):
            found = list(zip((roles[index] for index in indices), ending, strict=True))
            odd = [x for role, x in found if role != PAYS and not _suits(_figure(x), role)]
            # In a full row an odd figure is a misprint, unless it is a count out of its place.
            is_full = size == len(roles) and not any(map(_LONG_COUNT.fullmatch, odd))
            if all(_is_readable(text, role) for role, text in found) and (is_full or not odd):
                return " ".join(words[:-size]).rstrip(",;"), dict(found)
    return " ".join(words), {}


def _add_line(
    table: Copied, headings: list[tuple[str, str]], number: int, cells: list[str]
) -> None:
    words = _WORD.findall(cells[0]) if len(cells) == 1 else cells
    placed = _by_position(cells, [role for role, _ in headings]) if len(cells) > 1 else None
    label, texts = placed or _from_the_end(words, table.roles)
    pay_text, figures = texts.pop(PAYS, ""), {}
    for role, heading in headings:
        text = texts.get(role, "") if role != _OTHER else ""
        in_percent = "%" in heading and role != COMBINATIONS and "%" not in text
        if figure := _figure(text + "%" * in_percent):
            figures[role] = figure
    row = Row(number, label or pay_text or f"Row {number}", _pay(pay_text), figures, pay_text)
    whole_line = " ".join(filter(None, cells))
    found = len(figures) + (row.pay is not None)
    is_whole = PROBABILITY in figures and figures[PROBABILITY].value == 1
    is_whole |= bool(_TOTAL.fullmatch(label)) or (not label and PAYS in table.roles)
    is_total = is_whole and bool(figures) and row.pay is None
    is_row = any(_suits(figure, role) for role, figure in figures.items())
    is_row &= bool(placed) or found >= min(2, len(table.roles))
    unread = 0 if placed else len(_LONG_NUMBER.findall(label))
    if _SUMMARY.search(label) and found < 2:
        table.unchecked += [whole_line] if re.search(r"\d", whole_line) else []
    elif (is_total or is_row) and not unread:
        (table.totals if is_total else table.rows).append(row)
    elif unread > 1 or (
        _LONG_NUMBER.search(whole_line) and figures and (unread or not table.totals)
    ):
        table.unreadable.append((number, [whole_line]))
    elif _LONG_NUMBER.search(whole_line) or "%" in whole_line:
        table.unchecked.append(whole_line)


def _tables(lines: Sequence[Line], guessed: Sequence[str] = ()) -> list[Copied]:
    """A table for each line of headings, or else one whose roles were `guessed`."""
    headings = [(role, "") for role in guessed]
    tables, title = [Copied("", list(guessed))], ""
    for number, cells in lines:
        table = tables[-1]
        found = [] if guessed else _headings(cells)
        if found and found == headings and not table.totals:
            continue  # repeated at the top of a page
        roles = [role for role, _ in found]
        is_weak = len(set(roles) - {_OTHER}) == 1  # as a title or a label may be
        is_open = bool(table.rows) and not table.totals
        if found and not (is_weak and (is_open or re.search(r"\d%?$", cells[-1]))):
            first = next(index for index, role in enumerate(roles) if role != _OTHER)
            others = [f"the column {x}" for role, x in found[first:] if role == _OTHER and x]
            if not first and len(cells) > 1:
                others = others[1:]  # the labels come after some figures
            tables.append(Copied(title, roles[first:], unchecked=others))
            headings, title = found, (title or " ".join(filter(None, cells))) if is_weak else ""
            continue
        before = len(table.rows + table.totals)
        if headings:
            _add_line(table, headings, number, cells)
        is_text = before == len(table.rows + table.totals)
        title = " ".join(filter(None, cells)).strip("# ") if is_text else ""
        if guessed and not table.rows:
            table.title = title
    return [table for table in tables if table.rows or table.unreadable]


def _guessed_roles(lines: Sequence[Line]) -> list[str]:
    """For a table with no headings that we know. Empty if its figures do not show them."""
    rows = []
    for _, cells in lines:
        words = _WORD.findall(cells[0]) if len(cells) == 1 else list(filter(None, cells))
        ending = []
        while words and (_figure(words[-1]) or _pay(words[-1]) is not None):
            ending.append(words.pop())
        is_part = not _SUMMARY.search(" ".join(words)) and not _TOTAL.fullmatch(" ".join(words))
        if is_part and any(map(_LONG_NUMBER.search, ending)):
            rows.append(ending[:4])
    roles: list[str] = []
    for column in reversed(list(zip(*rows, strict=False))):
        figures = list(map(_figure, column))
        if all(_suits(each, COMBINATIONS) for each in figures) and roles.count(COMBINATIONS) == 0:
            is_long = max(each.value for each in figures if each) > 1000 * len(rows)
            roles.append(COMBINATIONS if is_long else PAYS)
        elif not any(each and (each.places > 2 or each.percent) for each in figures):
            roles.append(PAYS)
        else:
            are_chances = all(_suits(each, PROBABILITY) for each in figures)
            roles.append(PROBABILITY if are_chances and PROBABILITY not in roles else RETURN)
    return roles if len(set(roles)) == len(roles) and len(rows) > 1 else []


def _joined(lines: Iterable[Line]) -> list[Line]:
    """Rows from text that has each cell on a line of its own."""
    joined: list[Line] = []
    for number, (text,) in lines:
        if joined and (_HEADING.fullmatch(text) or _figure(text) or _pay(text) is not None):
            is_label = text.isalpha() and not _HEADING.search(text) and len(joined[-1][1]) > 1
            if not is_label:  # as "Loss" is when it follows a row
                joined[-1][1].append(text)
                continue
        joined.append((number, [text]))
    return joined


def _splits(part: Part) -> Iterator[list[Line]]:
    """The lines of a part, under each way to part their cells."""
    if not isinstance(part, Delimited):
        width = max((len(cells) for _, cells in part.head), default=0)
        yield [(line, [*map(_tidy, x), *[""] * (width - len(x))]) for line, x in part.head]
        return
    for separator in ("\t", "|", ";", ",", "  "):
        try:
            rows = part.split_at(separator).head
        except InputError:  # a quote that is not closed, under this separator
            continue
        yield [(line, list(map(_tidy, cells))) for line, cells in rows]
    whole = [(number, [_tidy(line)]) for number, line in enumerate(part.lines(), 1) if line.strip()]
    yield whole
    yield _joined(whole)


def _commas_as_points(text: str) -> str:
    return re.sub(r"(?<=\d)[.,](?=\d)", lambda mark: "." if mark[0] == "," else ",", text)


def _merit(tables: list[Copied]) -> int:
    rows = [row for table in tables for row in table.rows + table.totals]
    # Squares make whole rows count for more than the same figures, each taken as a row.
    return sum(sum(_suits(x, role) for role, x in row.figures.items()) ** 2 for row in rows)


def read_copied(source: Any, sheet: str | None, encoding: str | None) -> list[Copied]:
    """The return tables in a file, a frame or some rows. There is at least one."""
    parts = open_parts(
        source, sheet=sheet, encoding=encoding, is_heading=lambda x: bool(_HEADING.search(x))
    )
    found = [table for part in parts for table in _best_reading(part)]
    if not found:
        raise InputError(
            f"{parts[0].name} has no return table. Give a row for each outcome, under headings "
            "such as Pays, Combinations, Probability and Return; or a table file, with a line "
            f"[[part]]. {parts[0].encoding_note}".strip()
        )
    return found


def _best_reading(part: Part) -> list[Copied]:
    if len(part.head) > MAX_LINES or len(str(part.head)) > MAX_TEXT:
        raise InputError(
            f"{part.name} has over {MAX_LINES} lines or {MAX_TEXT:,} characters. Copy less."
        )
    readings = []
    for split, with_points in product(_splits(part), (str, _commas_as_points)):
        lines = [(number, list(map(with_points, cells))) for number, cells in split]
        readings.append(_tables(lines))
        if all(len(table.roles) < 2 for table in readings[-1]) and (roles := _guessed_roles(lines)):
            readings.append(_tables(lines, roles))
    tables = max(readings, key=_merit)
    for table in tables:
        for number, (text,) in table.unreadable:
            raise InputError(
                f"{part.place(number)}: cannot read {quote(text, 120)} as a label and then its "
                "figures. Mend it, or take it out."
            )
        _finish(table, part)
    return tables


def _finish(table: Copied, part: Part) -> None:
    table.name = part.name
    if len(table.totals) > 1:
        raise InputError(
            f"{part.place(table.totals[1].line)}: this is a second total. Put a line of headings "
            "above each table."
        )
    for role in (PROBABILITY, RETURN):
        figures = [row.figures for row in table.rows + table.totals if role in row.figures]
        places = min((each[role].places for each in figures if each[role].places), default=0)
        for each in figures:  # a bare 0 or 1 has dropped its zeros, and is not a rough figure
            each[role] = replace(each[role], places=each[role].places or places)
