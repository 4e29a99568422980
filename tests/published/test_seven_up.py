"""7 Up's first card: brought by the bet, or added to the shoe and dealt, as older files say it."""

from math import perm
from pathlib import Path

import pytest

import exact

WITH_ADD = Path(__file__).with_name("seven-up-with-add.toml")


def test_a_table_that_adds_the_seven_agrees_with_print():
    check = exact.check_tables(WITH_ADD)
    assert check.agree == check.figures == 14


@pytest.mark.parametrize("decks", [1, 6, 8, "inf"])
def test_both_ways_give_the_same_table(decks):
    assert exact.table(WITH_ADD, decks=decks).cells == exact.table("seven-up", decks=decks).cells


def line_counts(tmp_path, settings):
    path = tmp_path / "table.toml"
    path.write_text(f'decks = 1\n{settings}\n[[part]]\nrows = "lines"\ncolumns = ["combinations"]')
    return [cell.value for cell in exact.table(path).cells]


@pytest.mark.parametrize(
    ("cards", "groups", "total"),
    [("7", [1, 1, 1, 1, 1], perm(52, 5)), ("7 2", [1, 1, 1, 1], perm(51, 4))],
)
def test_the_seven_is_not_counted_as_dealt_from_the_shoe(tmp_path, cards, groups, total):
    (tmp_path / "rules.toml").write_text('player_starts_with = "7"')
    (tmp_path / "plain.toml").write_text(
        exact.Bet.load("seven-up-player").source.replace('player_starts_with = "7"', "")
    )
    shared = f'player = "{cards}"\ncounted_as = {groups}\n'
    by_bet = line_counts(tmp_path, shared + 'bet = "seven-up-player"')
    assert by_bet[-1] == total
    assert all(count.denominator == 1 for count in by_bet)
    for other in ('bet = "plain.toml"\nadd = "7"', 'bet = "plain.toml"\ntableau = "rules.toml"'):
        assert line_counts(tmp_path, shared + other) == by_bet
