"""7 Up's first card: brought by the bet, or added to the shoe and dealt, as older files say it."""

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
