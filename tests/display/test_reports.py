"""What the reports on odds, layouts, risk and protection put before a reader."""

from fractions import Fraction
from math import comb

import pytest

import exact
from exact.common.numbers import Approximation, Estimate, Root
from exact.display.cells import cell_text, money


def text_of(result):
    return exact.render(result, "markdown")


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (Fraction(-1234567), "-1,234,567.00"),
        (Fraction(999999, 1000), "1,000.00"),
        (Fraction(1, 10**7), "0.00000010"),
        (Root(Fraction(2 * 10**8)), "14,142.14"),
        (Estimate(62938.4336, 1e-6, "enumerated"), "~62,938.43"),
        (Approximation(-1234.5), "≈-1,234.50"),
    ],
)
def test_money_of_every_kind_is_grouped(value, text):
    assert cell_text(money(value), None) == text


def test_odds_after_results_are_set_against_the_first_coup():
    shoe = exact.Shoe.parse("A 2 3 4 5 6 7 8 9 T T T 4 4")
    options = {"bets": ["banker", "tie"], "commission": "4%"}
    first, later = exact.odds(shoe, **options), exact.odds(shoe, after="B", **options)
    chances, edges = later.to_dict("Result"), later.to_dict("Bet")
    assert Fraction(chances["Off the top exact"][2]) == first.tie
    assert Fraction(chances["Change exact"][0]) == later.banker - first.banker != 0
    change = later.bets["banker"].house_edge - first.bets["banker"].house_edge
    assert Fraction(edges["Change exact"][0]) == change
    assert "| +" in text_of(later) and "Off the top" not in text_of(first)


def test_a_comma_is_seen_to_have_meant_thousands():
    said = text_of(exact.risk("banker=1,250", coups=3, bankroll="2,500", result="0.125"))
    assert "1,250.00 on Banker" in said and "bankroll of 2,500.00" in said
    assert "Ending at 0.125 or above" in said
    assert "| 1,250.00 |" in text_of(exact.layout("banker=1,250"))


def test_a_deal_is_set_against_the_theoretical_win():
    said = text_of(exact.risk("player-pair=41,500", coups=10, rebate="10%"))
    assert "| Theoretical win | 43,000.00 | 100.0000% |" in said  # the edge is 43/415


@pytest.mark.parametrize(("coups", "results"), [(1, [-1, 8]), (10, [-10, -1, 8, 17, 26, 35])])
def test_a_bar_stands_on_its_result(coups, results):
    bars = exact.plot(exact.risk("tie", coups=coups)).axes[0].patches
    assert [bar.get_center()[0] for bar in bars] == results


def test_a_long_distribution_is_cut_short_only_for_reading():
    total = exact.Distribution.of({net: comb(60, net) for net in range(61)})
    rows = [line.split(" | ") for line in text_of(total).splitlines() if line.count("%") == 2]
    assert [row[:2] for row in rows if row[1]] == [
        ["| 35.00", "60.00"],
        ["| 10.00", "24.00"],
        ["| 0.00", "9.00"],
    ]
    tail = sum(comb(60, net) for net in range(35, 61)) / 2**60
    assert rows[0][2:] == [f"{tail:.4%}", f"{tail:.4%} |"]
    assert len(rows) == 13 and len(total.to_dict()["Net"]) == 61

    layout = exact.layout("multiplier-player")
    assert "Neighbouring results share a row" in text_of(layout)
    assert exact.render(layout, "csv").count(",This or better,") == len(layout.distribution.nets)


def test_a_bet_that_no_count_beats_has_no_table_of_blanks():
    said = text_of(exact.protect("tie", shoes=100, seed=1, cut=52))
    assert "perfect play" in said
    assert "| - |" not in said


def test_tables_call_bets_by_their_names():
    own = exact.Bet("Dragon 7", [exact.Line("Any tie", "tie", 8)])
    bets, names = ["banker", "dragon-7", own], ["Banker", "Dragon 7", "Dragon 7 (2)"]
    layout = exact.layout(dict.fromkeys(bets, 1))
    assert layout.to_dict("Bets")["Bet"] == names
    assert layout.to_dict("Correlations")["With"] == [names[1], names[2], names[2]]
    assert exact.deal("T343T", bets=bets).to_dict("Bet")["Bet"] == names
    assert exact.odds(bets=bets).to_dict("Bet")["Bet"] == names
    for rows in exact.track([("K 9", "4 3")], bets=bets), exact.vectors(bets=bets):
        assert "| Dragon 7 " in text_of(rows) and "dragon-7" not in text_of(rows)


@pytest.mark.parametrize(
    ("wins", "tie", "text"),
    [
        ("margin", "8", "wins margin, 8 to 1"),
        ("margin * (2 if banker.natural else 1)", "8", "8 to 1, and pays that vary"),
        ("margin * (2 if banker.natural else 1)", "'push'", "varies"),
    ],
)
def test_long_expressions_stay_out_of_the_column_of_pays(wins, tie, text):
    lines = f"[[line]]\nwhen = 'banker.wins'\nwins = '{wins}'\n[[line]]\nwhen = 'tie'\npays = {tie}"
    assert exact.odds(bets=exact.Bet.parse(lines)).to_dict("Bet")["Pays"] == [text]
