"""Files made in memory, and what is read from them."""

import io
import sqlite3
from contextlib import closing

import openpyxl

import exact
from exact.reading.tables import Body, only_one, open_parts

SHOES = [(128, *[32] * 9), (64, 15, 18, 12, 17, 16, 19, 13, 20, 14), (9, 2, 0, 3, 1, 4, 0, 2, 3, 1)]
SHOE_ROWS = [["name", *"A23456789T"], *([f"shoe {n}", *s[1:], s[0]] for n, s in enumerate(SHOES))]
SHOE_RECORDS = [dict(zip(SHOE_ROWS[0], row, strict=True)) for row in SHOE_ROWS[1:]]


def opened(data):
    """Text or bytes as an open file. Anything else is left as it is."""
    if isinstance(data, str):
        data = data.encode()
    return io.BytesIO(data) if isinstance(data, bytes) else data


def part_of(data, **options):
    """The one part that no other lies around."""
    parts = open_parts(opened(data), **options)
    outer = [x for x in parts if not any(x is not y and x.is_inside(y) for y in parts)]
    return only_one(outer[-1:] if len({x.title for x in outer}) == 1 else outer, "rows")


def rows_of(data, **options):
    return rows_in(part_of(data, **options))


def rows_in(part):
    return [cells for _, rows in part.blocks(100) for cells in map(part.filled, rows) if cells]


def records_in(part, **how):
    """The rows under the first, by way of the chunks."""
    body = Body(part, 1, True)
    rows = (row for chunk in body.chunks(**how) for row in zip(*chunk.columns, strict=True))
    return [dict(zip(body.names, row, strict=True)) for row in rows]


def records_of(data, **options):
    return records_in(part_of(data, **options))


def shoes(data, **options):
    return [row.shoe.counts_by("value") for row in exact.read_shoes(opened(data), **options)]


def workbook(*sheets):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"Day {number + 1}")
        for row in rows:
            sheet.append(row)
    book.remove(book.active)
    book.save(out := io.BytesIO())
    return out.getvalue()


def fill(connection, table, rows):
    header, *body = rows
    connection.execute(f"CREATE TABLE {table} ({', '.join(f'[{name}]' for name in header)})")
    connection.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(header))})", body)
    connection.commit()


def database(rows):
    with closing(sqlite3.connect(":memory:")) as connection:
        fill(connection, "log", rows)
        return connection.serialize()
