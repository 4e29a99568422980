"""The top award, the file's hash, warnings and progress."""

import hashlib
import math
import pickle
import warnings
from dataclasses import replace
from fractions import Fraction

import pytest

import exact
from exact import Bet, Line
from tests.helpers import run
from tests.sheets.bets import OVERLAPPING, SHOE, bet_of, plain_nets


def test_the_top_award_joins_its_rows_and_skips_what_cannot_happen():
    conditions, pays = ["tie and player.wins", *OVERLAPPING], [99, 5, 2, 5]
    sheet = exact.sheet(bet_of(*zip(conditions, pays, strict=True), head='fee = "50%"'), SHOE)
    assert sheet.top_award == 5
    assert sheet.top_award_probability == plain_nets(conditions, pays)[5]


def test_the_top_award_of_a_multiplier():
    sheet = exact.sheet("multiplier-player")
    assert sheet.top_award == 512
    assert sheet.warnings == ()


@pytest.mark.parametrize(("against", "warned"), [(10**8 - 1, False), (10**8, True)])
def test_long_odds_are_those_past_1_in_100_million(against, warned):
    bet = bet_of(("ball == 1", 5), head=f"[random]\nball = {{ 0 = {against}, 1 = 1 }}")
    assert bool(exact.sheet(bet, SHOE).warnings) is warned


def test_the_hash_is_that_of_the_file(tmp_path):
    text = '# né\r\n[parameters]\r\nx = 1\r\n[[line]]\r\nwhen = "tie"\r\npays = 8\r\n'.encode()
    (path := tmp_path / "bet.toml").write_bytes(text)
    bet = Bet.load(path)
    for changed, said in [
        (bet, ()),
        (bet.with_pays(8), ()),
        (bet.with_pays(9), ("pays",)),
        (bet.with_pays(9).with_parameters({"x": 2}), ("pays", "parameters")),
        (replace(bet, fee="5%"), ("rules",)),
    ]:
        sheet = exact.sheet(changed, SHOE)
        assert (sheet.sha256, sheet.changed_from_file) == (hashlib.sha256(text).hexdigest(), said)
    assert exact.sheet(Bet("Tie", [Line("Tie", "tie", 8)]), SHOE).sha256 is None


def test_the_hash_of_a_catalogue_bet_is_that_of_the_file_that_bets_writes(tmp_path):
    run("bets", "lucky-6", "--out", path := tmp_path / "bet.toml")
    assert exact.sheet("lucky-6").sha256 == hashlib.sha256(path.read_bytes()).hexdigest()


FAULTY = """
offered_when = "player.initial < 9 or size == 7"
[define]
high = "margin > 9"
[[line]]
when = "banker.wins"
pays = 1
[[line]]
when = "banker.pair"
pays = 2
[[line]]
when = "high"
wins = "3 if player.total > 11 else 2"
[[line]]
name = "Again"
when = "high"
pays = 1
"""
FAULTS = [
    "'size == 7' can never hold",
    "'margin > 9' can never hold",
    "'player.total > 11' can never hold",
    "takes coups from",
    "'high' can never be paid",
    "'Again' can never be paid",
    "favours the bettor",
]


@pytest.mark.parametrize("format", ["table", "markdown", "csv"])
def test_each_warning_is_shown_once(format, tmp_path):
    (path := tmp_path / "bet.toml").write_text(FAULTY.replace("Again", f"Again' {format}'"))
    result = run("sheet", path, "--format", format)
    said = " ".join((result.stdout + result.stderr).replace("&gt;", ">").split())
    said = said.replace(f"' {format}'", "")
    assert [said.count(fault) for fault in FAULTS] == [1] * len(FAULTS)


def test_a_sheet_holds_its_warnings(tmp_path):
    (path := tmp_path / "bet.toml").write_text(FAULTY)
    with warnings.catch_warnings(action="error"):
        sheet = exact.sheet(path)
        exact.render(sheet)
    assert len(sheet.warnings) == len(FAULTS)


def test_a_line_that_is_only_paid_with_another_is_paid():
    bet = bet_of(("tie", 1), ("tie and size == 6", 1), head='paid = "all"')
    assert exact.sheet(bet, SHOE).warnings == ()


def test_other_pays_can_put_a_catalogue_bet_out_of_order():
    bet = Bet.load("blazing-7s")
    assert exact.sheet(bet).warnings == ()
    overlapping = Bet.load("jackpot").with_pays([1, 1, 1, 1, 2, 1, 1, 1])
    assert any("takes coups" in each for each in exact.sheet(overlapping).warnings)


def test_a_sheet_reports_its_progress():
    reports = []
    assert exact.sheet("player-pair", progress=reports.append) == exact.sheet("player-pair")
    assert (reports[-1].done, reports[-1].total, reports[-1].unit) == (13, 13, "shoes")


def test_a_sheet_can_be_pickled():
    sheet = exact.sheet(
        bet_of(("tie", "wins meter"), ("size == 6", 1), head="[parameters]\nmeter = 3"), SHOE
    )
    assert exact.render(pickle.loads(pickle.dumps(sheet)), "json") == exact.render(sheet, "json")


def test_a_sheet_takes_the_shared_pays():
    assert exact.sheet("banker", commission="4%").house_edge == exact.house_edge(
        "banker", commission="4%"
    )
    assert exact.sheet("tie", tie_pays=9).top_award == 9


def test_a_shoe_known_in_part_is_averaged_over_and_the_sheet_says_so():
    shoe = exact.Shoe.decks(8).without("K K 5")
    sheet = exact.sheet("perfect-pair", shoe)
    assert sheet.house_edge == Fraction(2066425031, 15872546685)
    after_one_more = exact.house_edge("perfect-pair", shoe.without("Kh"))
    assert sheet.effects_of_removal["Kh"] == sheet.house_edge - after_one_more
    assert sheet.cases == 32 * 31 * 32  # two kings and a five, in order
    assert sum(sheet.combinations) == sheet.cases * math.perm(413, 6)
    assert "Averaged over" in str(sheet) and "31,744 times" in str(sheet)
