"""The options that describe a shoe on the command line."""

import pytest

from tests.helpers import refused, run_json


@pytest.mark.parametrize(
    ("options", "cards"),
    [
        ("--shoe TTT444 --add 7=2", "TTT44477"),
        ("--shoe TTT444 --add 7 --add K", "TTTT4447"),
        ("--shoe TTT4449 --add 9 --remove 4", "TTT4499"),
    ],
)
@pytest.mark.parametrize("replace", [[], ["--replace"]])
def test_added_cards_join_the_shoe(options, cards, replace):
    expected = run_json("odds", "--shoe", cards, *replace)
    assert run_json("odds", *options.split(), *replace) == expected


def test_cards_are_added_to_eight_decks_by_default():
    shoe = run_json("odds", "--add", "7h")["shoe"]
    assert (shoe["size"], shoe["known_by"], shoe["counts"]["7h"]) == (417, "card", 9)
    assert run_json("odds", "--add", "7")["shoe"]["known_by"] == "rank"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--decks inf --add 7", "Leave out --add"),
        ("--add Z", "not a card"),
        (f"--add 7={10**15}", "The count of 7"),
        ("--decks 6 --shoe TTT444", "--decks and --shoe each give"),
        ("--order 0-9", "Add --counts"),
        ("--counts 4,4,4,4,4,4,4,4,4,4", "Add --order 0-9"),
    ],
)
def test_errors_name_the_flag(options, message):
    assert message in refused("odds", *options.split())
