"""Chances and edges over the values of one or two expressions."""

from collections import Counter, defaultdict
from dataclasses import replace
from fractions import Fraction
from functools import partial

import pytest

import exact
from exact import InputError, Shoe
from tests import reference, reference_bets
from tests.helpers import run, run_json
from tests.random_bets import QUIET, random_trial, seeds
from tests.reference_language import Reader

CARDS = ["Kh", "Kh", "Qs", "5h", "5s", "3h", "9d", "6c"]
AXES = [
    *["size / 4", "player.initial - 2.5", "banker.third.value", "tie", "banker.first.value / 3"],
    *["banker.second.color", "player.third.rank", "player.third.value / 2 if tie else margin"],
]


@QUIET
@seeds(3, 60)
def test_random_bets_against_the_enumerator(seed):
    trial = random_trial("grid", seed)
    game, axes = trial.game, trial.rng.sample(AXES, 2)
    by_cell = defaultdict(dict)
    for hands, chance in game.dealt.items():
        reader = Reader(reference.words(*hands), {}, None)
        by_cell[tuple(map(reader.read, axes))][hands] = chance

    edges, shares = {}, {}
    for cell, dealt in by_cell.items():
        offered, nets = reference_bets.price(trial.plain, dealt)
        if offered:
            edges[cell] = -reference_bets.mean(nets)
            shares[cell] = edges[cell] * offered * sum(dealt.values()) / trial.expected[0]
    grid = partial(exact.grid, *axes, shoe=game.shoe, tableau=game.tableau)
    assert grid(bet=trial.bet).cells == edges, trial.text
    assert grid(bet=trial.bet, joint=True).cells == shares
    chances = grid(tableau=replace(game.tableau, player_starts_with=game.first_card))
    assert chances.cells == {cell: sum(dealt.values()) for cell, dealt in by_cell.items()}


def test_fractions_on_an_axis_are_in_order():
    assert exact.grid("size / 4").row_values == (1, Fraction(5, 4), Fraction(3, 2))


def test_large_values_on_an_axis():
    assert exact.grid("size * 10000000").row_values == (40_000_000, 50_000_000, 60_000_000)


def test_too_many_cells_are_refused_after_one_shoe(monkeypatch):
    shoes = []
    decks = Shoe.decks
    monkeypatch.setattr(Shoe, "decks", lambda count=8: shoes.append(count) or decks(count))
    many = "player.first.value * 100 + player.second.value * 10 + banker.first.value"
    with pytest.raises(InputError, match="20,000 cells"):
        exact.grid("decks=1-200", many)
    assert set(shoes) <= {1, 8}  # the first, and the default


def test_grids_against_the_enumerator():
    shoe, dealt = Shoe.parse(CARDS), reference.coups(CARDS)
    cells, wins = Counter(), Counter()
    for (player, banker), chance in dealt.items():
        cell = reference.total(player) - 3, banker[2][1] if banker[2:] else None
        cells[cell] += chance
        wins[cell] += chance * (reference.winner(player, banker) == "tie")
    grid = partial(exact.grid, "player.total - 3", "banker.third.suit", shoe=shoe)
    assert grid().cells == cells
    assert grid().column_values == ("s", "h", "d", "c", None)
    assert grid(of="tie", joint=True).cells == dict(wins)
    assert grid(of="tie").cells == {c: wins[c] / cells[c] for c in cells}
    assert grid(bet="tie").cells == {c: 1 - 9 * wins[c] / cells[c] for c in cells}


def test_a_grid_by_decks():
    grid = exact.grid("decks=1-2,inf", of="player.pair")
    assert grid.cells == {
        (1, None): Fraction(3, 51),
        (2, None): Fraction(7, 103),
        ("inf", None): Fraction(1, 13),
    }
    assert exact.grid("player.pair", "decks=2").cells[True, 2] == Fraction(7, 103)


@pytest.mark.parametrize(
    "arguments",
    [
        {"rows": "decks", "shoe": Shoe.decks(1)},
        {"rows": "decks=0"},
        {"rows": "decks=1-999999"},
        {"rows": "player"},
        {"rows": "size", "of": "tie", "bet": "tie"},
        {"rows": "player.total * 1e19"},
    ],
)
def test_bad_grids(arguments):
    with pytest.raises(InputError):
        exact.grid(**arguments)


def test_indexing():
    totals = exact.grid("player.total", "banker.total")
    assert totals[8, 9] == exact.probability("player.total == 8 and banker.total == 9")
    assert exact.grid("player.third.value")[None] == exact.probability("player.size == 2")
    assert exact.grid("player.natural", "size")[True, 6] == 0
    for grid, key in [(totals, 8), (totals, (8, 10)), (exact.grid("size"), (4, 4))]:
        with pytest.raises(KeyError):
            grid[key]
    with pytest.raises(InputError, match="cannot happen"):
        exact.grid("player.natural", "size", of="tie")[True, 6]


def test_combinations_are_ordered_six_card_deals():
    deals = Counter()
    for (player, banker), chance in reference.coups(CARDS).items():
        deals[len(player), reference.winner(player, banker) == "tie"] += chance * 20160
    grid = partial(exact.grid, "player.size", shoe=Shoe.parse(CARDS), combinations=True)
    assert grid("tie").cells == deals
    assert grid(of="tie")[3] == deals[3, True]
    cells = run_json("grid", "--rows", "tie", "--combinations")["cells"]
    assert cells[1] == {"row": True, "column": None, "combinations": "475627426473216"}
    with pytest.raises(InputError, match="not both"):
        grid(bet="tie")


def test_labels_are_words():
    arguments = ("grid", "--rows", "decks=6,inf", "--columns", "player.total", "--of", "tie")
    for format in ("table", "latex"):
        said = run(*arguments, "--format", format).stdout
        assert "decks=" not in said and "player.total" not in said
        assert "Player's total" in said and "infinite" in said
