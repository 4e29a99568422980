"""Reading a return table as it was copied from a browser, a PDF or a spreadsheet.

Its lines are parted into cells in each way that they could be, with a point or a comma for
decimals. The reading that finds the most figures wins.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import combinations, dropwhile, product
from typing import Any, NamedTuple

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
ONE_IN = "one_in"
HOUSE_EDGE, RETURN_TO_PLAYER = "House edge", "Return to player"
_OTHER = "other"  # a column that is not checked

_HEADINGS = {
    _OTHER: r"(?:true|fair) (?:odds|pays?)|odds against|(?:one|1) in|variance|cumulative \w+",
    RETURN: r"(?:(?:expected|contribution to(?: the)?) )?(?:returns?|payback|paid back|rtp|ev)"
    r"|expected value|expectation|contrib\w*|reto\w+|rendi\w+",
    PAYS: r"(?:payout |payoff )odds|pays?|pay-?outs?|pay-?offs?|prize|award|odds"
    r"|pag[ao]s?|zahlt|gain",
    COMBINATIONS: r"[ck]omb(?!ination\b)\w*|perm\w*|ways|counts?|deals|hits"
    r"|number(?! of decks| of cards)",
    PROBABILITY: r"prob\w*|chances?|(?:hit )?freq\w*|hit rate|wahrsch\w+",
}
_HEADING = re.compile(
    "|".join(
        rf"\b(?P<{role}>(?:{words})\b[ (]*(?:%|for 1|for one)?)"
        for role, words in _HEADINGS.items()
    ),
    re.I,
)
# What these mean beside another heading with their usual role.
_SECOND_MEANINGS = {"odds": _OTHER, "number": _OTHER, "frequency": COMBINATIONS}
_TOTAL = re.compile(
    r"(?:(?:grand )?total[es]?|sum|overall|(?:total|expected) (?:return|value)|[总合總][计計])\W*",
    re.I,
)
_SUMMARY = re.compile(
    r"house|edge|\brtp|return to|hit (?:freq|rate)|deviation|variance|subtotal|total win", re.I
)
_STATED = re.compile(
    r"(?:(?:the|overall) )*(?:(house (?:edge|advantage))|rtp|return to player)(?: is| of)?"
    r"[ :=,;]+(\S+ ?%)\.?",
    re.I,
)
_ONE_IN = re.compile(r"(?:.* )?(?:one|1) in (\S+)", re.I)
_PAY_WORDS = {"push": r"push(?:es)?", "lose": r"los(?:s|e|es|t)", "evens": r"evens?(?: money)?"}
_BLANK = re.compile(r"-*|n/?a", re.I)
_WORD = re.compile(r"[\d.,]+ ?(?:to|for|in|:) ?\d\S*|\S+ %|(?i:even money)|[^\s&|│]+")
_LONG_NUMBER = re.compile(r"\d[.,]\d{3}[\d.,]*|\d{6,}|\d(?: \d{3}){2}")
_GROUPED = r"(?<![\d.,])\d{1,3}(?:[%s]\d{3})+(?![\d.,])"
_MARKS = re.compile(r"[*`†‡\u200b\\$€£¹²³⁰-⁹]|\[\d+\]|(?<=\u2212) ")  # of notes, emphasis or money

Line = tuple[int, list[str]]  # its number, and its cells


class _Heading(NamedTuple):
    role: str
    text: str = ""


@dataclass(frozen=True, eq=False)
class Row:
    """`figures` are by the role of their column, and rows are matched by those alone."""

    line: int
    label: str
    pay: Fraction | None
    pay_text: str
    figures: dict[str, Printed]
    one_in: Printed | None = None


@dataclass
class Copied:
    """One return table. `stated` has any house edge or return to player that stands under it.

    `unchecked` holds what else looked like figures, and `faults` the lines that cannot be read.
    """

    title: str
    headings: list[_Heading]
    rows: list[Row] = field(default_factory=list)
    total: Row | None = None
    stated: dict[str, Printed] = field(default_factory=dict)
    unchecked: list[str] = field(default_factory=list)
    faults: dict[int, str] = field(default_factory=dict)
    file: str = ""

    @property
    def columns(self) -> list[str]:
        return [role for role, _ in self.headings if role != _OTHER]

    @property
    def from_the_figures(self) -> list[_Heading]:
        """The headings, less those of the labels."""
        return list(dropwhile(lambda heading: heading.role == _OTHER, self.headings))

    @property
    def label_heading(self) -> str:
        role, text = self.headings[0]
        return text if role == _OTHER else ""

    @property
    def with_total(self) -> list[Row]:
        return [*self.rows, self.total] if self.total else self.rows

    def figures(self, role: str) -> list[Printed]:
        return [row.figures[role] for row in self.with_total if role in row.figures]

    def _one_in(self, cells: list[str], texts: dict[str, str]) -> Printed | None:
        """The 27 of "1 in 27", in a column of no other use. Its heading may have the words."""
        if len(cells) != len(self.headings):
            cells = [texts.get(role, "") for role, _ in self.headings]
        for (role, heading), cell in zip(self.headings, cells, strict=True):
            found = _ONE_IN.fullmatch(f"{heading} {cell}") if role == _OTHER else None
            if found and (figure := _figure(found[1])):
                self.unchecked = [x for x in self.unchecked if x != f"the column {quote(heading)}"]
                return figure
        return None

    def add(self, number: int, cells: list[str]) -> bool:
        """Take in a line, and say whether it is a row or a total."""
        placed = _by_position(cells, [role for role, _ in self.headings])
        label, texts = placed or _from_the_end(
            _words(cells), [x.role for x in self.from_the_figures]
        )
        pay_text, figures = texts.pop(PAYS, ""), {}
        if re.search("for (1|one)", dict(self.headings).get(PAYS, ""), re.I) and _figure(pay_text):
            pay_text += " for 1"
        for role, heading in self.headings:
            text = texts.get(role, "") if role != _OTHER else ""
            in_percent = "%" in heading and role != COMBINATIONS and "%" not in text
            if figure := _figure(text + "%" * in_percent):
                figures[role] = figure
        name = label or pay_text or f"Row {number}"
        row = Row(number, name, _pay(pay_text), pay_text, figures, self._one_in(cells, texts))
        fewest = len(self.columns) if self.total else min(2, len(self.columns))
        is_filled = bool(placed) or len(figures) + bool(pay_text) >= fewest
        is_certain = PROBABILITY in figures and figures[PROBABILITY].value == 1
        is_bare = not label and PAYS in self.columns
        is_total = bool(_TOTAL.fullmatch(label)) or (is_filled and (is_certain or is_bare))
        unread = 0 if placed else len(_LONG_NUMBER.findall(label))

        line = " ".join(filter(None, cells))
        is_long = bool(_LONG_NUMBER.search(line))
        stated = _STATED.fullmatch(line)
        said = HOUSE_EDGE if stated and stated[1] else RETURN_TO_PLAYER
        if stated and said not in self.stated and (figure := _figure(stated[2])):
            self.stated[said] = figure
        elif _SUMMARY.search(label) and row.pay is None:
            self.unchecked += [quote(line)] if re.search(r"\d", line) else []
        elif unread > 1 or (unread and figures):
            self.faults[number] = f"cannot read {quote(line, 120)} as a label and then its figures"
        elif is_total and figures and row.pay is None:
            if self.total:
                self.faults[number] = "this is a second total, with no line of headings above it"
            self.total = row
            return True
        elif is_filled and any(_suits(figure, role) for role, figure in figures.items()):
            self.rows.append(row)
            return True
        elif is_long and figures and not self.total:
            self.faults[number] = f"{quote(line, 120)} has too few figures for a row"
        elif is_long or "%" in line:
            self.unchecked.append(quote(line))
        return False


def _tidy(cell: object) -> str:
    """Without a typesetter's dashes, marks and thin spaces."""
    text = re.sub(_GROUPED % "\xa0\u2009\u202f'\u2019", _digits, _MARKS.sub("", cell_text(cell)))
    text = re.sub(r"[\u2010-\u2014\u2212](?! [^\W\d])", "-", unicodedata.normalize("NFKC", text))
    return " ".join(text.split())


def _digits(grouped: re.Match[str]) -> str:
    return re.sub(r"\D", "", grouped[0])


def _words(cells: list[str]) -> list[str]:
    return _WORD.findall(cells[0]) if len(cells) == 1 else list(filter(None, cells))


def _figure(text: str) -> Printed | None:
    text = re.sub(_GROUPED % " ", _digits, re.sub(r"^\((.*)\)$", r"-\1", text))
    if re.fullmatch(r"-?\d{1,30}/[1-9]\d{2,30}", text):
        return Printed(text, Fraction(text), _MOST_PLACES, False)
    is_long_count = re.fullmatch(r"\d{1,4}(?:,\d{1,4}){3,}", text)  # perhaps a digit is missing
    try:
        figure = read_printed(text.replace(",", "") if is_long_count else text)
    except InputError:
        return None
    return replace(figure, text=text, places=min(figure.places, _MOST_PLACES - 2 * figure.percent))


def _pay(text: str) -> Fraction | None:
    word = next((word for word, forms in _PAY_WORDS.items() if re.fullmatch(forms, text, re.I)), "")
    text = re.sub(_GROUPED % ", ", _digits, re.sub(r"(?<=\d)-1$", ":1", text))
    try:
        return parse_pay(word or text.strip("x\xd7"), may_lose_more=True)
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
        return role == _OTHER or (figure.places <= 0 and figure.value >= 0 and not figure.percent)
    return 0 <= figure.value <= 1 if role == PROBABILITY else figure.value != 1


def _by_position(cells: list[str], roles: list[str]) -> tuple[str, dict[str, str]] | None:
    """The label and the figures of a row that has a cell under each heading."""
    surplus = len(cells) - len(roles)
    if surplus > 0 and COMBINATIONS in roles:  # a count's commas may have parted it
        start = roles.index(COMBINATIONS)
        end = start + surplus + 1
        cells = [*cells[:start], ",".join(cells[start:end]), *cells[end:]]
    if not 1 < len(cells) == len(roles) or not all(map(_is_readable, cells, roles)):
        return None
    others = [cell for cell, role in zip(cells, roles, strict=True) if role == _OTHER and cell]
    return min(others, key=str.isdigit, default=""), dict(zip(roles, cells, strict=True))


def _from_the_end(words: list[str], roles: list[str]) -> tuple[str, dict[str, str]]:
    """The same when blank cells have left no trace. The figures end the row, after its label."""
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
            is_full = size == len(roles) and not any(
                re.fullmatch(r"[1-9][\d,]{4,}", x) for x in odd
            )
            if all(_is_readable(text, role) for role, text in found) and (is_full or not odd):
                return " ".join(words[:-size]).rstrip(",;"), dict(found)
    return " ".join(words), {}


def _headings(cells: list[str]) -> list[_Heading]:
    """Those of a line of headings. A line with figures has none, and nor has a long sentence."""
    if any(_LONG_NUMBER.search(cell) or cell.count(" ") > 15 for cell in cells):
        return []
    if len(cells) == 1:  # only the words can tell where a heading ends
        cells = [found[0].strip() for found in _HEADING.finditer(cells[0])]
    usual = [str(found.lastgroup) if (found := _HEADING.search(x)) else _OTHER for x in cells]
    headings: list[_Heading] = []
    for role, text in zip(usual, cells, strict=True):
        if usual.count(role) > 1:
            role = _SECOND_MEANINGS.get(text.lower(), role)
        headings.append(_Heading(_OTHER if role in dict(headings) else role, text))
    return headings if set(usual) - {PAYS, _OTHER} else []


def _guessed_headings(lines: Sequence[Line]) -> list[_Heading]:
    """For a table with no headings that we know. Empty if its figures do not show them."""
    rows = []
    for _, cells in lines:
        words, ending = _words(cells), []
        while words and (_figure(words[-1]) or _pay(words[-1]) is not None):
            ending.append(words.pop())
        is_row = not _SUMMARY.search(" ".join(words)) and not _TOTAL.fullmatch(" ".join(words))
        if is_row and any(map(_LONG_NUMBER.search, ending)):
            rows.append(ending[:4])
    roles: list[str] = []
    for column in reversed(list(zip(*rows, strict=False))):
        figures = list(map(_figure, column))
        if all(_suits(each, COMBINATIONS) for each in figures) and COMBINATIONS not in roles:
            is_long = max(each.value for each in figures if each) > 1000 * len(rows)
            roles.append(COMBINATIONS if is_long else PAYS)
        elif not any(each and (each.places > 2 or each.percent) for each in figures):
            roles.append(PAYS)
        else:
            are_chances = all(_suits(each, PROBABILITY) for each in figures)
            roles.append(PROBABILITY if are_chances and PROBABILITY not in roles else RETURN)
    return list(map(_Heading, roles)) if len(set(roles)) == len(roles) and rows[1:] else []


def _tables(lines: Sequence[Line], guessed: Sequence[_Heading] = ()) -> list[Copied]:
    """A table for each line of headings, or else one whose headings were `guessed`."""
    tables, title = [Copied("", list(guessed))], ""
    for number, cells in lines:
        table, text = tables[-1], " ".join(filter(None, cells)).strip("# ")
        new = Copied(title, [] if guessed else _headings(cells))
        if new.headings and new.headings == table.headings and not table.total:
            continue  # repeated at the top of a page
        # One known word may as well be in a label.
        could_be_a_row = (table.rows and not table.total) or re.search(r"\d%?$", text)
        if new.columns and (new.columns[1:] or not could_be_a_row):
            others = [heading for role, heading in new.from_the_figures if role == _OTHER]
            has_labels = cells[1:] and new.from_the_figures == new.headings  # one of these does
            new.unchecked = [f"the column {quote(x)}" for x in others[bool(has_labels) :] if x]
            tables.append(new)
        elif table.headings and table.add(number, cells):
            text = ""
        elif guessed and not table.rows and not table.title:
            table.title = text
        title = text
    return [table for table in tables if table.rows or table.faults]


def _joined(lines: Sequence[Line]) -> list[Line]:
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
    """The lines of a part as cells; and for text, also as they stand, and as one cell each."""
    if not isinstance(part, Delimited):
        width = max((len(cells) for _, cells in part.head), default=0)
        yield [(line, [*map(_tidy, x), *[""] * (width - len(x))]) for line, x in part.head]
        return
    # Single spaces also part the words of a label, and prose can mislead the choice of separator.
    for separator in dict.fromkeys([part.separator.strip(" ") or "  ", "  "]):
        yield [(line, list(map(_tidy, cells))) for line, cells in part.split_at(separator).head]
    lines = "".join(part.content.texts()).splitlines()
    whole = [(number, [_tidy(line)]) for number, line in enumerate(lines, 1) if line.strip()]
    yield from (whole, _joined(whole))


def _with_points(text: str, point: str) -> str:
    return re.sub(r"(?<=\d)[.,](?=\d)", lambda mark: "." if mark[0] == point else ",", text)


def _merit(tables: list[Copied]) -> int:
    rows = [row for table in tables for row in table.with_total]
    # Squares make whole rows count for more than the same figures, each taken as a row.
    return sum(sum(_suits(x, role) for role, x in row.figures.items()) ** 2 for row in rows)


def _best_reading(part: Part) -> list[Copied]:
    if len(part.head) > MAX_LINES or len(str(part.head)) > MAX_TEXT:
        raise InputError(
            f"{part.name} has over {MAX_LINES} lines or {MAX_TEXT:,} characters. Copy less."
        )
    readings = []
    for split, point in product(_splits(part), ".,"):
        lines = [(number, [_with_points(x, point) for x in cells]) for number, cells in split]
        readings.append(_tables(lines))
        if not any(table.columns[1:] for table in readings[-1]):
            readings.append(_tables(lines, _guessed_headings(lines)))
    tables = max(readings, key=_merit)
    for table in tables:
        table.file = part.name
        for number, fault in table.faults.items():
            raise InputError(f"{part.place(number)}: {fault}. Mend it, or take it out.")
        for role, row in product((PROBABILITY, RETURN), table.with_total):
            if role in row.figures and not row.figures[role].places:
                # A bare 0 or 1 has dropped its zeros, and is not a rough figure.
                places = min((x.places for x in table.figures(role) if x.places), default=0)
                row.figures[role] = replace(row.figures[role], places=places)
    return tables


def read_copied(source: Any, sheet: str | None, encoding: str | None) -> list[Copied]:
    """The return tables in a file, a frame or some rows. There is at least one."""
    parts = open_parts(source, sheet=sheet, encoding=encoding, is_heading=_HEADING.search)
    found = [table for part in parts for table in _best_reading(part)]
    if not found:
        raise InputError(
            f"{parts[0].name} has no return table. Give a row for each outcome, under headings "
            "such as Pays, Combinations, Probability and Return; or a table file, with a line "
            f"[[part]]. {parts[0].encoding_note}".strip()
        )
    return found
