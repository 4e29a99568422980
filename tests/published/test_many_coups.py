"""The figures of a table that are about several coups."""

from fractions import Fraction
from itertools import product
from math import prod

import pytest

import exact
from exact import InputError
from tests import reference

CARDS = "TT4456789"
BANKER, PLAYER, TIE = reference.odds(CARDS)


@pytest.fixture
def figure(tmp_path):
    def computed(show, settings):
        path = tmp_path / "table.toml"
        part = f'[[part]]\nrows = ["{show}"]\ncolumns = [{{ label = "x", {settings} }}]\n'
        path.write_text(f'shoe = "{CARDS}"\n{part}', "utf-8")
        return exact.table(path).cells[0].value

    return computed


def chance_of(holds):
    """Over every way that five coups can go."""
    chance = {"B": BANKER, "x": 1 - BANKER}
    runs = map("".join, product(chance, repeat=5))
    return sum(prod(map(chance.get, run)) for run in runs if holds(run))


def opening(run):
    return len(run) - len(run.lstrip("B"))


def test_runs(figure):
    within = chance_of(lambda run: 1 <= opening(run) <= 3)
    assert figure("streak", 'bet = "banker", streak = "1-3"') == within
    assert figure("streak_odds", 'bet = "banker", streak = "1-3"') == (1 - within) / within
    assert figure("streak_odds", 'when = "player.first.value == 2", streak = 2') is None


def test_a_bet_on_the_length_of_a_run(figure):
    bet = 'bet = "banker", streak_pays = ["4=9", "2=3"]'
    pays = [-1, -1, 3, 3, 9, 9]
    returns = [pay * chance_of(lambda run, n=n: opening(run) == n) for n, pay in enumerate(pays)]
    assert figure("streak_return", bet) == sum(returns)
    assert figure("streak_return", bet + ', streak = "1-2"') == sum(returns[1:3])


def test_so_many_wins(figure):
    right = chance_of(lambda run: run.count("B") == 2)
    assert figure("wins", 'bet = "banker", coups = 5, wins = 2') == right


def test_the_life_of_a_dead_chip(figure):
    assert figure("dead_chip_life", 'bet = "player"') == 1 / BANKER
    shared = figure("dead_chip_life", 'chips_on = ["banker", "tie"]')
    assert shared == (1 / PLAYER + 1 / (1 - TIE)) * Fraction(1, 2)


@pytest.mark.parametrize(
    ("show", "settings", "said"),
    [
        ("streak", 'streak = "3-1"', "shorter run first"),
        ("streak", 'streak = "-1"', "from 0 to 200"),
        ("streak_return", "streak = 1", "needs streak_pays"),
        ("streak_return", 'streak_pays = ["4=9", "4=3"]', "each length once"),
        ("wins", "coups = 5, wins = 6", "from 0 to 5"),
        ("dead_chip_life", 'given = "tie"', "not yet dealt"),
    ],
)
def test_refusals(figure, show, settings, said):
    with pytest.raises(InputError, match=said):
        figure(show, f'bet = "banker", {settings}')
