"""Workbooks: their sheets, their formulas, and the kinds that cannot be read."""

import io
import zipfile

import pytest
import xlsxwriter

from exact import InputError
from tests.reading.helpers import (
    SHOE_ROWS,
    SHOES,
    as_tuples,
    hands_of,
    logged,
    shoe_starts,
    shoes,
    tracked,
    workbook,
)
from tests.made_logs import dealt, log_rows

COUPS = as_tuples(dealt(30))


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


def test_formulas_that_were_never_calculated_are_refused():
    with pytest.raises(InputError, match=r"cell K2: the formula '=4\*B2' was never calculated"):
        shoes(with_tens_as_a_formula(0))
    log = workbook([["player", "banker", "result"], ["K 9", "4 3", '="Banker"']])
    for data in (log, edited(log, AS_A_SPREADSHEET_SAVES)):
        with pytest.raises(InputError, match=r"cell C2.*recalculate"):
            logged(data)


def test_calculated_formulas_give_their_values():
    assert shoes(edited(with_tens_as_a_formula(128), AS_A_SPREADSHEET_SAVES)) == SHOES[:1]
    log = workbook([["player", "banker", "note"], ["K 9", "4 3", '=""']])
    empty_text = (b'<c r="C2">', b'<c r="C2" t="str">')
    assert logged(edited(log, AS_A_SPREADSHEET_SAVES, empty_text))[0].carried == {"note": ""}


def test_escapes_are_undone():
    rows = [["player_x000D_\ncards", "banker", "note"], ["K_x000D_\n9", "4 3", "a_x000D_\nb"]]
    (coup,) = logged(workbook(rows))
    assert (len(coup.player), coup.carried) == (2, {"note": "a\r\nb"})


def test_a_password_and_the_strict_format_are_named():
    locked = b"\xd0\xcf\x11\xe0" + bytes(1000) + "EncryptedPackage".encode("utf-16-le")
    with pytest.raises(InputError, match="with a password"):
        shoes(locked)
    usual = b"schemas.openxmlformats.org/spreadsheetml/2006/main"
    with pytest.raises(InputError, match="Strict Open XML"):
        shoes(edited(workbook(SHOE_ROWS), (usual, b"purl.oclc.org/ooxml/spreadsheetml/main")))


def test_each_sheet_of_a_log_is_a_shoe():
    first = log_rows("suit signs", COUPS[:20])
    second = [["A title"], *log_rows("run together", COUPS[20:])]
    data = workbook([["Notes"], ["none"]], first, second)
    result = tracked(data)
    assert (hands_of(result), shoe_starts(result)) == (COUPS, [1, 21])
    assert [coup.logged.shoe for coup in result][19:21] == ["Day 2", "Day 3"]
    assert result.to_dict()["cards_left"][20] == 416
    assert "No coups were found in 'Day 1'" in result.warnings[0]
    assert hands_of(tracked(data, sheet="Day 3")) == COUPS[20:]


@pytest.mark.filterwarnings("error")
def test_what_only_excel_shows_is_passed_over_in_silence():
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["player", "banker"])
        sheet.write_row(1, 0, ["9 K", "4 3"])
        sheet.conditional_format("C1:C2", {"type": "data_bar", "data_bar_2010": True})
    assert hands_of(tracked(file.getvalue())) == [(("9", "K"), ("4", "3"))]
