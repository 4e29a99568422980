"""The search for pay tables, beside trying every table in turn."""

import pickle
import random
from fractions import Fraction
from itertools import permutations, product

import pytest

import exact
from exact import Bet, InputError, Line, Shoe
from exact.sheets import pay_search
from tests import reference
from tests.helpers import fraction, refused, run, run_json

CARDS = ["Kh", "Kh", "Qs", "5h", "5s", "3h", "9d", "6c"]
CONDITIONS = ["tie", "player.pair", "banker.pair", "size == 6", "player.natural", "margin >= 5"]


def every_table(bet, shoe, choices):
    """The edge of each table in which a rarer line never pays less."""
    winning = [line for line in bet.lines if line.pays > 0]
    if bet.paid == "first":
        rows = exact.odds(shoe, bets=bet).bets[bet.key].lines
        chances = [row.probability for row in rows if row.pays > 0]
    else:
        chances = [exact.probability(line.when, shoe) for line in winning]
    return {
        pays: exact.house_edge(bet.with_pays(pays), shoe)
        for pays in product(choices, repeat=len(winning))
        if not any(
            a < b and x < y for (a, x), (b, y) in permutations(zip(chances, pays, strict=True), 2)
        )
    }


def test_lucky_6():
    found = run_json("pays", "lucky-6", "--edge", "5%-10%", "--from", "8,10,12,15,20,25,30")
    shown = [
        (*map(fraction, table["pays"]), f"{table['house_edge']['value']:.4%}")
        for table in found["tables"]
    ]
    assert shown == [(15, 20, "5.5096%"), (10, 30, "7.5159%"), (12, 25, "8.3751%")]


@pytest.mark.filterwarnings("ignore::exact.InputWarning")
@pytest.mark.parametrize("seed", range(20))
def test_against_every_table(seed):
    draw = random.Random(seed)
    lines = [Line(when, when, 2) for when in draw.sample(CONDITIONS, draw.randint(1, 4))]
    paid = draw.choice(["first", "highest", "all"])
    bet = Bet(
        "Trial", [*lines, Line("Push", "margin == 1", 0)], paid=paid, fee=draw.choice([0, "10%"])
    )
    shoe = draw.choice([Shoe.parse(CARDS), Shoe.decks(1), Shoe.decks(1000).without("5 5 K")])
    choices = sorted(draw.sample([Fraction(1, 2), 1, 2, 3, 5, 8, 25], 3))
    edges = every_table(bet, shoe, choices)
    low, high = sorted(draw.choices(list(edges.values()), k=2))
    try:
        found = exact.pays(bet, shoe, edge=(low, high), from_=choices)
    except InputError as error:
        is_idle = "can never be paid" in str(error) and exact.sheet(bet, shoe).warnings
        assert is_idle or (paid == "highest" and "would change with the pays" in str(error))
        return
    within = {pays: edge for pays, edge in edges.items() if low <= edge <= high}
    assert {table.pays: table.house_edge for table in found.tables} == within
    assert found.count == len(within)

    gap = (high + Fraction(1, 10**40), high + Fraction(2, 10**40))
    nearest = exact.pays(bet, shoe, edge=gap, from_=choices)
    beyond = sorted(edge for edge in edges.values() if edge > high)[:1]
    assert nearest.count == 0
    assert [table.house_edge for table in nearest.nearest] == [high, *beyond]


def test_each_figure_is_that_of_the_bet_at_those_pays():
    (table,) = exact.pays("lucky-6", Shoe.parse(CARDS), edge="-900%-100%", from_=[7]).tables
    bet = Bet.load("lucky-6").with_pays(table.pays)
    sheet = exact.sheet(bet, Shoe.parse(CARDS))
    assert table.house_edge == reference.house_edge(bet, CARDS)
    assert (table.variance, table.top_award) == (sheet.variance, sheet.top_award)
    assert table.house_edge_by_decks == {x: sheet.house_edge_by_decks[x] for x in "68"}


def test_very_many_are_counted_and_the_roundest_shown():
    found = exact.pays("dragon-bonus-player", edge="2%-3%")
    assert found.count > 1000 and len(found.tables) == 100
    assert f"{found.count:,} pay tables" in str(found) and "25 roundest" in str(found)
    assert all(Fraction(2, 100) <= table.house_edge <= Fraction(3, 100) for table in found.tables)
    assert (1, 50, 10, 5, 2, 2, 1) in [table.pays for table in found.tables]
    assert pickle.loads(pickle.dumps(found)) == found


@pytest.mark.parametrize("pays", ["9", "10 for 1"])
def test_the_first_column_goes_straight_into_pays(tmp_path, pays):
    path = tmp_path / "bet.toml"
    path.write_text(f'[[line]]\nwhen = "tie"\npays = "{pays}"\n')
    _, row = run("pays", path, "--edge", "4-5%", "--format", "csv").stdout.splitlines()
    written, edge = row.split(",")[:2]
    assert written == pays
    priced = run_json("sheet", path, "--pays", written)
    assert priced["house_edge"]["value"] == float(edge)


@pytest.mark.parametrize(
    "edge", ["5%-10%", "5-10%", "5% to 10%", "0.05-0.1", "5%–10%", ("5%", 0.1)]
)
def test_ways_to_write_a_range(edge):
    assert exact.pays("lucky-6", edge=edge).edge == (Fraction(1, 20), Fraction(1, 10))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["lucky-6", "--edge", "10%-5%"], "empty range"),
        (["lucky-6", "--edge", "7%"], "Give a range"),
        (["lucky-6", "--edge", "5-10"], "write the sign"),
        (["lucky-6", "--edge", "5%-10%", "--from", "5,0"], "winning pays"),
        (["lucky-6", "--edge", "5%-10%", "--from", "5,x"], "'x' is not a pay"),
        (["lucky-6", "--edge", "5%-10%", "--from", "5,1,000"], "Write 1000"),
        (["perfect-pair", "--edge", "1%-2%", "--decks", "1"], "'Both hands' can never be paid"),
        (["multiplier-player", "--edge", "1%-2%"], "no fixed pays"),
    ],
)
def test_refusals(arguments, message):
    assert message in refused("pays", *arguments)


def test_too_large_a_search_is_refused(monkeypatch):
    monkeypatch.setattr(pay_search, "MOST_HALVES", 100)
    assert exact.pays("lucky-6", edge="5%-10%").count
    with pytest.raises(InputError, match="Give fewer pays"):
        exact.pays("dragon-bonus-player", edge="2%-3%")


def test_a_line_that_loses_more_than_the_stake_stays_as_it_is():
    bet, shoe = Bet.load("knockout-player"), Shoe.decks(1)
    edges = every_table(bet, shoe, [2, 3, 5])
    found = exact.pays(bet, shoe, edge="-900%-900%", from_="2,3,5")
    assert {table.pays: table.house_edge for table in found.tables} == edges
