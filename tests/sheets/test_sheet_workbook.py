"""A sheet's workbook: its saved values, and what LibreOffice makes of its formulas."""

import shutil
import subprocess
from dataclasses import replace

import openpyxl
import pytest

import exact
from tests.sheets.bets import OVERLAPPING, bet_of

METER = "[parameters]\nmeter = 6\n[random]\ndie = { 1 = 1, 2 = 1 }"


def overlapping(head, *pays):
    return bet_of(*zip(OVERLAPPING, pays, strict=True), head=head)


def changes():
    """A bet, numbers to type beside some labels, and the bet that they make of it."""
    lucky = exact.Bet.load("lucky-6")
    yield lucky, {"Three-card 6": 23}, lucky.with_pays("12,23")
    highest = overlapping('paid = "highest"', 3, 2, 1)
    yield highest, {"size == 6": 4, "tie": 0}, highest.with_pays([0, 2, 4])
    added = overlapping('paid = "all"', 3, "lose", -0.5)
    yield added, {"tie": 0.25}, added.with_pays([0.25])
    for_one = overlapping('paid = "all"', "4 for 1", "3 for 1", "push")
    yield for_one, {"tie": 6}, for_one.with_pays(["6 for 1", "3 for 1"])
    insurance = overlapping('fee = "20%"\noffered_when = "player.initial == 5"', 3, 2, "push")
    yield insurance, {"Fee share": 0.1, "tie": 5}, replace(insurance.with_pays([5, 2]), fee="10%")
    metered = overlapping(f'paid = "highest"\n{METER}', "wins meter - 1", "wins die * meter / 4", 2)
    yield metered, {"Meter": 2}, metered.with_parameters({"meter": 2})
    empty = overlapping(METER, "wins meter * die", 2, 1).with_parameters({"meter": 0})
    yield empty, {"Meter": 3}, empty.with_parameters({"meter": 3})
    knockout = exact.Bet.load("knockout-player")
    yield knockout, {"Banker wins": -2}, knockout.with_pays([5, 3, 2, 0, -2])
    multiplier = exact.Bet.load("multiplier-player")
    yield multiplier, {"Fee share": 0.25}, replace(multiplier, fee="25%")


def beside(book):
    """The cells after each label, where it first stands."""
    return {label.value: cells for label, *cells in reversed(list(book.active.iter_rows()))}


def check_figures(path, sheet):
    rows = beside(openpyxl.load_workbook(path, data_only=True))
    wanted = {
        "House edge": sheet.house_edge,
        "House edge per resolved bet": sheet.house_edge_resolved,
        "Return to player": sheet.return_to_player,
        "Hit frequency": sheet.hit_frequency,
        "Variance": sheet.variance,
        "Volatility index, 95%": sheet.volatility_index,
        "Top award, to one": sheet.top_award,
        "Top award comes 1 in": 1 / sheet.top_award_probability,
    }
    for label, figure in wanted.items():
        assert rows[label][0].value == pytest.approx(float(figure), rel=1e-11), label
    assert rows["1,000"][4].value == pytest.approx(sheet.return_bands[0].normal_high, rel=1e-11)
    return rows


def test_formulas_are_saved_with_their_values(tmp_path):
    sheet = exact.sheet("lucky-6")
    exact.save(sheet, path := tmp_path / "sheet.xlsx")
    assert check_figures(path, sheet)["Total"][2].value == "4998398275503360"
    formulas = beside(openpyxl.load_workbook(path))
    assert formulas["House edge"][0].data_type == formulas["Variance"][0].data_type == "f"
    assert formulas["Three-card 6"][0].value == 20


def test_the_summary_leads_and_pages_break_between_tables(tmp_path):
    exact.save(exact.sheet("lucky-6"), path := tmp_path / "sheet.xlsx")
    sheet = openpyxl.load_workbook(path).active
    labels = [cell.value for cell in sheet["A"]]
    assert labels[labels.index(None) + 1] == "Summary"
    assert sheet.max_column == 8
    assert {labels[each.id - 1] for each in sheet.row_breaks.brk} == {None}


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_libreoffice_follows_what_is_changed(tmp_path):
    wanted = {}
    for number, (bet, typed, changed) in enumerate(changes()):
        exact.save(sheet := exact.sheet(bet), path := tmp_path / f"same-{number}.xlsx")
        book = openpyxl.load_workbook(path)  # which drops the saved values
        book.save(path)
        for label, value in typed.items():
            beside(book)[label][0].value = value
        book.save(tmp_path / f"changed-{number}.xlsx")
        wanted |= {path.name: sheet, f"changed-{number}.xlsx": exact.sheet(changed)}

    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "out", *wanted]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    for name, sheet in wanted.items():
        rows = check_figures(tmp_path / "out" / name, sheet)
        if "Return by line" in rows:
            assert rows["Total"][2].value == pytest.approx(float(sheet.return_to_player))
            assert rows["Total"][0].value == pytest.approx(1)
        assert (rows["Inputs changed since pricing"][0].value == 0) is name.startswith("same")
        static = [rows["inf"][0].value, rows["1,000"][0].value]
        if name.startswith("same"):
            figures = [sheet.house_edge_by_decks["inf"], sheet.return_bands[0].low]
            assert static == pytest.approx(list(map(float, figures)))
        else:
            assert static == ["n/a", "n/a"]


@pytest.mark.parametrize(("fee", "explained"), [("20%", True), (0, False)])
def test_a_net_that_differs_from_the_pay_is_explained(tmp_path, fee, explained):
    path = tmp_path / "sheet.xlsx"
    exact.save(exact.sheet(replace(exact.Bet.load("tie"), fee=fee)), path)
    text = " ".join(map(str, next(openpyxl.load_workbook(path).active.iter_cols(values_only=True))))
    assert ("Net is after the fee" in text) == explained
