"""Workbooks, as openpyxl reads them and as LibreOffice calculates them."""

import csv
import io
import shutil
import subprocess
import tempfile
from fractions import Fraction

import openpyxl
import pytest

import exact
from exact.display import workbook
from exact.display.cells import At, Span, combinations, decimal, fraction, live, percent
from exact.display.report import Report, Table
from tests import surface
from tests.helpers import refused, run

HEADER = "name,0,1,2,3,4,5,6,7,8,9\n"
COUNTS = ",9,2,0,3,1,4,0,2,3,1\n"


def saved(tables, path):
    report = Report("Title", {"Shoe": "8 decks"}, tables)
    path.write_bytes(b"".join(workbook.workbook_pieces(report, None)))
    return path


def by_label(path, **options):
    """The cells of each row of the first sheet, after its first."""
    sheet = openpyxl.load_workbook(path, **options).worksheets[0]
    return {label.value: cells for label, *cells in reversed(list(sheet.iter_rows()))}


def test_numbers_are_numbers_and_counts_keep_their_digits(tmp_path):
    run("odds", "--out", path := tmp_path / "odds.xlsx")
    odds, rows = exact.odds(), by_label(path)
    chance, _, count, as_fraction, *_ = rows["Banker"]
    assert chance.value == pytest.approx(float(odds.banker), rel=1e-15)
    assert chance.number_format == "0.0000%"
    assert (count.value, as_fraction.value) == ("2292252566437888", str(odds.banker))
    assert rows["Tie"][2].value == 475627426473216


@pytest.mark.parametrize(
    ("cell", "value", "format"),
    [
        (percent(Fraction(0)), 0, "0.0000%"),
        (percent(Fraction(1, 625 * 10**8)), 1.6e-11, "0.0000000000%"),
        (decimal(Fraction(-1, 10**52)), -1e-52, "0.0E+00"),
        (decimal(Fraction(1, 10**400)), "1.0e-400", "@"),
        (fraction(Fraction(3, 10)), "3/10", "@"),
        (combinations(10**15 - 1), 10**15 - 1, "#,##0"),
        (10**15, str(10**15), "@"),
        (decimal(exact.Estimate(0.5, 1e-12, "enumerated"), 2), 0.5, '"~"0.00;"~-"0.00'),
        (decimal(exact.Estimate(0.5, 0.02, "simulated")), 0.5, '0.000" ± 0.020"'),
    ],
)
def test_each_kind_of_number(cell, value, format, tmp_path):
    path = saved([Table("", ["a", "b"], [["x", cell]])], tmp_path / "a.xlsx")
    found = by_label(path)["x"][0]
    assert (found.value, found.number_format) == (value, format)


def test_a_standard_error_is_a_number_too(tmp_path):
    table = Table("", ["a", "b"], [["x", percent(exact.Estimate(0.5, 0.02, "simulated"))]])
    rows = by_label(saved([table], tmp_path / "a.xlsx"))
    assert (rows["a"][1].value, rows["x"][1].value) == ("b, standard error", 0.02)


def test_a_users_text_stays_text(tmp_path):
    texts = ["=1+1", "{=1+1}", "007", "3/10", "mailto:a", "<r>&</r>", "<r><t>a</t></r>", "庄 <b>"]
    shoes = io.StringIO(HEADER + "".join(text + COUNTS for text in texts))
    exact.save(exact.batch(shoes), path := tmp_path / "a.xlsx")
    heading, *cells = openpyxl.load_workbook(path)["Shoes"]["B"]
    assert heading.value == "name" and [cell.value for cell in cells] == texts
    assert all(cell.data_type == "s" and cell.hyperlink is None for cell in cells)


def test_what_is_too_long_for_a_cell(tmp_path):
    table = Table("", ["a", "b"], [["x", fraction(Fraction(1, 7**50_000))]])
    assert "too many digits" in by_label(saved([table], tmp_path / "a.xlsx"))["x"][0].value
    with pytest.raises(exact.InputError, match="32,767"):
        saved([Table("", ["a"], [["x" * 40_000]])], tmp_path / "a.xlsx")
    with pytest.raises(exact.InputError, match="40,000 characters"):
        saved([Table("", ["a"], [["🂡" * 20_000]])], tmp_path / "a.xlsx")


def test_a_log_has_its_rows_problems_and_verdict(tmp_path):
    run("track", "-", "--out", path := tmp_path / "a.xlsx", stdin=surface.LOG, status=1)
    book = openpyxl.load_workbook(path)
    heading, first, *_ = book["Coups"].values
    assert first[heading.index("tie")] == pytest.approx(float(exact.odds().tie), rel=1e-15)
    assert "Banker stood on 5" in book["Problems"]["A2"].value
    assert any("Problems in 1 of 1" in str(row[0]) for row in book["About"].values)


def test_rows_past_the_limit_go_on_further_sheets(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MOST_ROWS", 12)
    shoes = io.StringIO(HEADER + "".join(f"n{n}{COUNTS}" for n in range(23)))
    exact.save(exact.batch(shoes), path := tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(path)
    assert book.sheetnames == ["Shoes", "Shoes 2", "Shoes 3", "About"]
    names = [cell.value for sheet in book.worksheets[:3] for cell in sheet["B"][1:]]
    assert names == [f"n{n}" for n in range(23)]


def test_a_refused_workbook_leaves_nothing_behind(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    shoes = HEADER + f"a{COUNTS}" * 5000 + "b,1,1,1,1,1,1,1,1,1,-1\n"
    assert "line 5002" in refused("batch", "-", "--out", tmp_path / "a.xlsx", stdin=shoes)
    monkeypatch.setattr(workbook, "MOST_ROWS", 5)
    assert "Write CSV" in refused("odds", "--out", tmp_path / "a.xlsx")
    assert not list(tmp_path.iterdir())


def test_a_workbook_is_neither_text_nor_for_a_terminal(tmp_path):
    with pytest.raises(exact.InputError, match=r"exact\.save"):
        exact.render(exact.odds(), "xlsx")
    assert "would not open" in refused("odds", "--format", "csv", "--out", tmp_path / "a.xlsx")
    assert "would not open" in refused("odds", "--format", "xlsx", "--out", tmp_path / "a.csv")
    assert "would not open" in refused("formula", "tie", "--latex", "--out", tmp_path / "a.xlsx")


def test_a_folder_of_workbooks(tmp_path):
    *_, index = exact.write_tables(exact.check_tables("headline"), tmp_path, "xlsx")
    links = [cell.hyperlink for cell in openpyxl.load_workbook(index).active["A"]]
    assert [link.target for link in links if link] == ["headline.xlsx"]


def live_tables():
    """The return of Tie, from its pays and its counts. One count has 16 digits."""
    counts = exact.odds().combinations
    lines = [("Win", 8, counts.tie), ("Lose", -1, counts.total - counts.tie)]
    total = At("Combinations", row="Total")
    rows = [
        [
            name,
            pay,
            combinations(count),
            live(
                decimal(Fraction(pay * count, counts.total)),
                "{pay} * {count} / {total}",
                pay=At("Pays"),
                count=At("Combinations"),
                total=total,
            ),
        ]
        for name, pay, count in lines
    ]
    rows.append(["Total", None, combinations(counts.total), None])
    edge = percent(exact.house_edge("tie"))
    above = {"last": -2, "table": "Returns"}
    weighted = {"pays": Span("Pays", **above), "counts": Span("Combinations", **above)}
    summary = [
        ["Edge", live(edge, "-SUM({returns})", returns=Span("Return", **above))],
        ["Again", live(edge, "-SUMPRODUCT({pays}, {counts}) / SUM({counts})", **weighted)],
    ]
    return [
        Table("", ["Figure", "Value"], summary),
        Table("Returns", ["Line", "Pays", "Combinations", "Return"], rows, "A note."),
    ]


def test_formulas_have_addresses_and_saved_values(tmp_path):
    path = saved(live_tables(), tmp_path / "a.xlsx")
    formulas, values = by_label(path), by_label(path, data_only=True)
    assert formulas["Win"][2].value == "=B10 * C10 / VALUE(C12)"
    assert formulas["Edge"][0].value == "=-SUM(D10:D11)"
    assert values["Again"][0].value == pytest.approx(float(exact.house_edge("tie")), rel=1e-15)


@pytest.mark.parametrize("wrong", [At("c"), At("b", row="y"), At("b", table="t"), At("b", row=1)])
def test_a_reference_to_nothing_is_not_guessed_at(wrong, tmp_path):
    table = Table("", ["a", "b"], [["x", live(1, "{other}", other=wrong)]])
    with pytest.raises(LookupError):
        saved([table], tmp_path / "a.xlsx")


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_libreoffice_follows_a_changed_pay(tmp_path):
    book = openpyxl.load_workbook(saved(live_tables(), tmp_path / "a.xlsx"))
    book.active["B10"] = 9
    book.save(tmp_path / "a.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "csv", "a.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    with (tmp_path / "a.csv").open() as file:
        shown = {label: value for label, value, *_ in csv.reader(file)}
    edges = [float(shown[label].removesuffix("%")) for label in ("Edge", "Again")]
    assert edges == pytest.approx([4.8440, 4.8440], abs=5e-5)
