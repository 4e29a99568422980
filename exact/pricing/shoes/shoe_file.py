"""Reading a file of shoes, one a row."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import repeat
from operator import itemgetter
from typing import Any

from exact.common.errors import InputError, located, quote
from exact.game.cards import KINDS, Card, bare_labels, labelled_detail
from exact.game.shoe import Shoe
from exact.pricing.shoes.count_words import heading_card, read_count
from exact.pricing.shoes.listed_counts import column_of_lists, items_of
from exact.pricing.shoes.shoe_layout import body_of, column_cards, order_unknown
from exact.reading.columns import Body, Columns, asked_for, naming_row, places
from exact.reading.parts import Request
from exact.reading.rows import RowFile, Source, only_one, open_rows, recognised

_SUMS = {"total", "totals", "total:", "sum", "grand total", "合计", "合計", "总计", "總計"}


@dataclass(frozen=True)
class ShoeRow:
    """One shoe of a file.

    Attributes
    ----------
    line : int
        Its line, row or record.
    shoe : Shoe
        Its counts.
    carried : dict
        The row's other cells, by the names of their columns.
    """

    line: int
    shoe: Shoe
    carried: dict[str, str]


class ShoeReader:
    """The counts in each row. `cards` has the kind of card that each of their columns holds.

    If the counts are a list in the one column `listed_at`, `cards` is by their places in that list.
    """

    def __init__(self, body: Body, cards: dict[int, Card], listed_at: int | None = None) -> None:
        detail = labelled_detail(cards.values())
        by_card = {card.blurred(detail): place for place, card in cards.items()}
        self._body, self.file = body, body.file
        self._places = [by_card[kind] for kind in KINDS[detail]]
        self._listed_at = listed_at
        self.carried = body.carried(cards if listed_at is None else [listed_at])
        self.layout = f"{body.described()}; counts by {detail}"
        if listed_at is not None:
            self.layout += f" in {body.name(listed_at)}"
        if detail != "card":
            self.layout += f", in the order {' '.join(map(str, by_card))}"
        if self.carried:
            self.layout += f"; carried through: {', '.join(self.carried)}"

    def rows(self) -> Iterator[tuple[int, tuple[int, ...], list[str]]]:
        """Each row's line, counts and cells."""
        pick, commas = itemgetter(*self._places), self.file.separator == ","
        for line, cells in self._body.rows():
            if cells[0].lower() in _SUMS:
                raise InputError(
                    f"{self._cell_place(line, 0)}: {quote(cells[0])} looks like the sum of other "
                    "rows. Delete the row, or if it is a shoe give it another name."
                )
            if self._listed_at is not None:
                with located(self._cell_place(line, self._listed_at)):
                    counts = self._listed_counts(cells[self._listed_at])
                yield line, counts, cells
                continue
            try:
                counts = tuple(map(read_count, pick(cells), repeat(commas)))
            except InputError:
                for place in sorted(self._places):  # again, to find the cell
                    with located(self._cell_place(line, place)):
                        read_count(cells[place], commas)
                raise
            yield line, counts, cells

    def _listed_counts(self, cell: str) -> tuple[int, ...]:
        items = items_of(cell)
        if len(items) != len(self._places):
            raise InputError(
                f"{quote(cell)} has {len(items)} counts. Give {len(self._places)}, as the first "
                "shoe has."
            )
        return tuple(read_count(items[place], True) for place in self._places)

    def _cell_place(self, line: int, place: int) -> str:
        cell = f"{self.file.place(line)}, column {place + 1}"
        return f"{cell} ({quote(self._body.name(place))})" if self._body.has_header else cell


def _reader(body: Body, chosen: list[int] | None, order: str | None) -> ShoeReader:
    listed_at = column_of_lists(body, chosen)
    if listed_at is None:
        return ShoeReader(body, column_cards(body, chosen, order))
    if order is None:
        raise order_unknown()
    size = len(items_of(body.column(listed_at)[0]))
    return ShoeReader(body, dict(enumerate(bare_labels(size, order))), listed_at)


class ShoeFile:
    """The `ShoeRow`s of a file, read as they are asked for. `read_shoes` makes one.

    Attributes
    ----------
    layout : str
        How the file was understood.
    """

    def __init__(self, reader: ShoeReader) -> None:
        self._reader = reader
        self.layout = reader.layout

    def __iter__(self) -> Iterator[ShoeRow]:
        reader = self._reader
        for line, counts, cells in reader.rows():
            with located(reader.file.place(line)):
                shoe = Shoe(counts)
            yield ShoeRow(line, shoe, {name: cells[at] for name, at in reader.carried.items()})


def reader_of(shoes: ShoeFile) -> ShoeReader:
    return shoes._reader


def _shoe_record(item: Any) -> Any:
    """A `Shoe` or a `ShoeRow`, as the record that a file would have for it."""
    if isinstance(item, ShoeRow):
        return item.carried | _shoe_record(item.shoe)
    if not isinstance(item, Shoe):
        return item
    if item.replacement:
        raise InputError(
            "A row holds counts alone. Give shoes that are dealt without replacement, and ask "
            "batch for replacement=True."
        )
    return dict(zip(map(str, KINDS[item.known_by]), item.counts, strict=True))


def read_shoes(
    source: Source,
    *,
    order: str | None = None,
    columns: Columns | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> ShoeFile:
    """Read shoes, one a row, for `batch` or to go through.

    Parameters
    ----------
    source : path, open file, data frame or iterable
        CSV, TSV, text, xlsx, JSON, JSON Lines, SQLite or Parquet; "-" is standard input. Or a
        pandas or polars frame. Or any iterable of dicts, lists of counts or `Shoe`s. The header
        names the 10 values, the 13 ranks or the 52 cards.
    order : {"0-9", "A-T", "A-K"}, optional
        The order of the counts, if no header names them.
    columns : dict, optional
        Where the counts are, by name or by number from 1: `{"counts": "2-11"}`.
    sheet : str, optional
        The sheet of a workbook, table of a database or list in JSON, if several have shoes.
    encoding : str, optional
        The encoding of text. By default it is detected.

    Returns
    -------
    ShoeFile
        The shoes. Its `layout` says how the file was understood.

    Examples
    --------
    >>> from io import StringIO
    >>> [row.shoe.size for row in read_shoes(StringIO("3 0 0 0 3 0 0 0 0 0"), order="0-9")]
    [6]
    """
    asked = asked_for(columns, ["counts"])

    def reader_for(file: RowFile) -> ShoeReader:
        body = body_of(file, naming_row(file, asked), order)
        if not body.sample:
            raise InputError(f"{file.name} has a header but no shoes. Add a row of counts.")
        chosen = places(asked["counts"], body.header, file) if asked else None
        with located(file.name):
            return _reader(body, chosen, order)

    files = open_rows(source, Request(heading_card, encoding, sheet), _shoe_record)
    if files[0].part.kind == "sheet":  # one with a fault in it must not be passed over
        only_one(files, "data")
    found = recognised(files, reader_for)
    return ShoeFile(found[only_one(found, "shoes")])
