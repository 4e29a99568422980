"""Workbooks: their sheets, their formulas, and the kinds that cannot be read."""

import io
import zipfile
from datetime import datetime

import pytest
import xlsxwriter

from exact import InputError
from tests.reading.helpers import SHOE_ROWS, SHOES, rows_of, shoes, workbook


def edited(data, *changes):
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out := io.BytesIO(), "w") as new:
        for name in old.namelist():
            part = old.read(name)
            for before, after in changes:
                part = part.replace(before, after)
            new.writestr(name, part)
    return out.getvalue()


def with_tens_as_a_formula(value):
    with xlsxwriter.Workbook(out := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, SHOE_ROWS[0])
        sheet.write_row(1, 0, SHOE_ROWS[1])
        sheet.write_formula("K2", "=4*B2", None, value)
    return out.getvalue()


AS_A_SPREADSHEET_SAVES = (b' fullCalcOnLoad="1"', b"")


def test_cells_are_as_they_were_stored():
    rows = [["a", "b", "c", "d"], [0, 0.95, datetime(2024, 4, 8), True]]
    assert rows_of(workbook(rows)) == rows
    assert rows_of(workbook([["K_x000D_\n9", "_x005F_x000D_"]])) == [["K\r\n9", "_x000D_"]]


def test_formulas_that_were_never_calculated_are_refused():
    with pytest.raises(InputError, match=r"cell K2: the formula '=4\*B2' was never calculated"):
        shoes(with_tens_as_a_formula(0))
    book = workbook([["a", "b"], ["K 9", '="Banker"']])
    for data in (book, edited(book, AS_A_SPREADSHEET_SAVES)):
        with pytest.raises(InputError, match=r"cell B2.*recalculate"):
            rows_of(data)


def test_calculated_formulas_give_their_values():
    assert shoes(edited(with_tens_as_a_formula(128), AS_A_SPREADSHEET_SAVES)) == SHOES[:1]
    empty_text = (b'<c r="B1">', b'<c r="B1" t="str">')
    book = edited(workbook([["a", '=""']]), AS_A_SPREADSHEET_SAVES, empty_text)
    assert rows_of(book) == [["a", None]]


@pytest.mark.parametrize("other", [[["Notes"], ["none"]], [[2024, 1, 2, 3, 4, 5]], [["=1+1"]], []])
def test_an_unrelated_sheet_is_passed_over(other):
    assert shoes(workbook(other, SHOE_ROWS)) == shoes(workbook(SHOE_ROWS, other)) == SHOES


def test_a_second_sheet_of_shoes_is_not_passed_over_for_a_fault():
    for second in (SHOE_ROWS, [row[:-1] for row in SHOE_ROWS], [*SHOE_ROWS, ["x", "=4*8"]]):
        with pytest.raises(InputError, match=r"sheet=|never calculated"):
            shoes(workbook(SHOE_ROWS, second))
        assert shoes(workbook(SHOE_ROWS, second), sheet="Day 1") == SHOES


def test_a_hidden_sheet_is_read_only_if_it_is_named():
    book = edited(
        workbook(SHOE_ROWS[:2], SHOE_ROWS), (b'"1" state="visible"', b'"1" state="hidden"')
    )
    assert (shoes(book), shoes(book, sheet="Day 1")) == (SHOES, SHOES[:1])


@pytest.mark.filterwarnings("error")
def test_what_only_excel_shows_is_passed_over_in_silence():
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["9 K", "4 3"])
        sheet.conditional_format("C1:C2", {"type": "data_bar", "data_bar_2010": True})
    assert rows_of(file.getvalue()) == [["9 K", "4 3"]]


def zipped(name, size):
    with zipfile.ZipFile(
        out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        archive.writestr(name, b" " * size)
    return out.getvalue()


OLD = b"\xd0\xcf\x11\xe0" + bytes(1000)
USUAL = b"schemas.openxmlformats.org/spreadsheetml/2006/main"
BAD = {
    "old xls": lambda: OLD,
    "with a password": lambda: OLD + "EncryptedPackage".encode("utf-16-le"),
    "Strict Open XML": lambda: edited(workbook(SHOE_ROWS), (USUAL, b"purl.oclc.org/ooxml/main")),
    "not an xlsx": lambda: zipped("a.txt", 10),
    "unpacks": lambda: zipped("xl/sharedStrings.xml", 100_000_001),
}


@pytest.mark.parametrize("message", BAD)
def test_workbooks_that_cannot_be_read(message):
    with pytest.raises(InputError, match=message):
        shoes(BAD[message]())
