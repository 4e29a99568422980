"""Rows of a log that are not coups: the start of a shoe, a change of dealer, a burned card."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from exact.logs.headings import words_of
from exact.logs.log_words import read_winner
from exact.logs.logged_coup import LoggedCoup

_NEW_SHOE = re.compile(
    r"\b(re ?)?shuffl\w*|\b(new|next|fresh|(start|end|change)( of)?) shoe\b"
    r"|\bshoe( \w+)? (start|begin|end|change|over|complete|finish|open|close)\w*"
    r"|洗牌|[换換新]靴"
)
_TITLE = re.compile(r"(shoe|table)( no)? ?([a-z]?[0-9]\w*|[a-z])\b")  # as "Table 2" above its coups
_FIRST_COUP = re.compile(r"new.?shoe|shoe.?start|shuffled?", re.IGNORECASE)
_FLAG = re.compile(r"(is)?(newshoe|shoestart|startofshoe)")
_TRUE = ("1", "true", "yes", "y")
_SUM = re.compile(r"(grand |sub ?)?totals?|sum|summary|[合总總][计計]", re.IGNORECASE)
_OTHER_MARK = re.compile(
    r"\b(start|started|begin|end|ended|cut card|burn\w*|break|pause|dealer change|new dealer)\b"
    rf"|^(cut|{_SUM.pattern})\b"
)


@lru_cache(maxsize=1024)
def means_a_new_shoe(text: str) -> bool:
    return bool(_NEW_SHOE.search(" ".join(words_of(text)))) or _is_title(text)


def flags_a_new_shoe(heading: str) -> bool:
    return bool(_FLAG.fullmatch("".join(words_of(heading))))


def _is_title(text: str) -> bool:
    words = " ".join(words_of(text))
    return words not in ("shoes", "tables") and bool(_TITLE.match(words))


@lru_cache(maxsize=1024)
def is_marker_text(text: str) -> bool:
    return means_a_new_shoe(text) or bool(_OTHER_MARK.search(" ".join(words_of(text))))


@dataclass(frozen=True)
class Markers:
    """How one log's coups are told from its other rows.

    `said_by_coups` is text that reads as a marker but stands in rows with cards, as the name of a
    shuffling machine might. `event` is the name of a column that says what each row is, and
    `coup_events` what it says in rows with cards. `flag` is the name of a column that is true for
    a shoe's first coup.
    """

    numbers_coups: bool
    said_by_coups: frozenset[str]
    event: str | None = None
    coup_events: frozenset[str] = frozenset()
    flag: str | None = None

    def _remarks(self, row: LoggedCoup) -> list[str]:
        """The text of a row, but for its labels and what coups say too."""
        texts = [*row.carried.values(), *row.unreadable.values()]
        labels = ("", row.shoe, row.table)
        return [text for text in texts if text not in labels and text not in self.said_by_coups]

    def is_marker(self, row: LoggedCoup) -> bool:
        """In doubt, a row is a coup with no cards, which is a problem."""
        if row.player or row.banker:
            return self._burns(row)
        remarks = self._remarks(row)
        if row.winner:
            return False
        if any(map(is_marker_text, remarks)) or any(map(_SUM.fullmatch, (row.table, row.shoe))):
            return True
        if self.event and row.carried[self.event] not in self.coup_events:
            return True
        has_totals = row.player_total is not None or row.banker_total is not None
        if has_totals or row.unreadable or row.wagers or any(map(read_winner, remarks)):
            return False
        if self.numbers_coups:
            return not row.number
        return not remarks and bool(row.shoe or row.table or row.burned)

    def _burns(self, row: LoggedCoup) -> bool:
        return self.event is not None and row.carried[self.event][:4].lower() == "burn"

    def _opens_a_shoe(self, coup: LoggedCoup) -> bool:
        """A shoe's first coup may say so itself."""
        if self.flag is not None and coup.carried[self.flag].lower() in _TRUE:
            return True
        return self.event is not None and bool(_FIRST_COUP.fullmatch(coup.carried[self.event]))

    def without_markers(self, rows: Iterable[LoggedCoup]) -> Iterator[LoggedCoup]:
        """The coups. What a marker says of the shoe goes to the next coup at its table."""
        table = ""
        pending: dict[str, LoggedCoup] = {}
        for row in rows:
            table = row.table = row.table or table
            if self.is_marker(row):
                self._gather(row, pending.setdefault(table, LoggedCoup(row.line, "", {})))
                continue
            if pending and table in pending:
                before = pending.pop(table)
                row.shoe = row.shoe or before.shoe
                row.starts_shoe = row.starts_shoe or before.starts_shoe
                row.burned = before.burned + row.burned
            if self._opens_a_shoe(row):
                row.starts_shoe = True
            yield row

    def _gather(self, marker: LoggedCoup, before: LoggedCoup) -> None:
        """Add a marker to what is known to have come before the next coup."""
        remarks = self._remarks(marker)
        is_another_shoe = bool(marker.shoe and before.shoe) and marker.shoe != before.shoe
        if is_another_shoe or any(map(means_a_new_shoe, remarks)):
            before.starts_shoe = True
            before.burned = ()
        title = next(filter(_is_title, remarks), "")
        own_name = re.sub(r"(?i)^\W*shoe\W*", "", title)
        before.shoe = marker.shoe or own_name or before.shoe
        before.burned += marker.burned + marker.player + marker.banker
