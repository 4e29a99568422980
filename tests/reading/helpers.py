"""Files made in memory, and what the product reads from them."""

import io

import openpyxl

import exact
from tests import reference


def opened(data):
    """Text or bytes as an open file. Anything else is left as it is."""
    if isinstance(data, str):
        data = data.encode()
    return io.BytesIO(data) if isinstance(data, bytes) else data


def tracked(data, shoe=None, **options):
    return exact.track(exact.read_log(opened(data), **options), shoe)


def logged(data, **options):
    return list(exact.read_log(opened(data), **options))


def hands_of(result):
    """The hands of a log that has no problem, written as the reference writes them."""
    assert result.causes == {}
    coups = [coup.logged for coup in result]
    return [(tuple(map(str, coup.player)), tuple(map(str, coup.banker))) for coup in coups]


def as_tuples(coups):
    return [(tuple(player), tuple(banker)) for player, banker in coups]


def shoe_starts(result):
    return [coup.coup for coup in result if coup.logged.starts_shoe]


def shoes(data, **options):
    return [row.shoe.counts_by("value") for row in exact.read_shoes(opened(data), **options)]


def workbook(*sheets):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"Day {number + 1}")
        for row in rows:
            sheet.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


def records(coups):
    return [
        {"id": n, "player": list(p), "banker": list(b), "winner": reference.winner(p, b)}
        for n, (p, b) in enumerate(coups, 1)
    ]


SHOES = [(128, *[32] * 9), (64, 15, 18, 12, 17, 16, 19, 13, 20, 14), (9, 2, 0, 3, 1, 4, 0, 2, 3, 1)]
SHOE_ROWS = [["name", *"A23456789T"], *([f"shoe {n}", *s[1:], s[0]] for n, s in enumerate(SHOES))]
SHOE_RECORDS = [dict(zip(SHOE_ROWS[0], row, strict=True)) for row in SHOE_ROWS[1:]]
