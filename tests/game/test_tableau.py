"""The drawing rules, and their files."""

import pytest

import exact
from exact import InputError, Tableau
from exact.game.tableau import spans
from tests import reference
from tests.helpers import chances, tableau_of
from tests.reference import VALUES


@pytest.mark.parametrize("total", range(8))
@pytest.mark.parametrize("third", [*range(10), None])
def test_every_cell_of_the_tableau(total, third):
    draws = reference.PUNTO_BANCO[1 + total][10 if third is None else third] == "D"
    assert Tableau().banker_draws(total, third) == draws
    cards = [0, 0, 6, total, 1] if third is None else [0, 0, 0, total, third, 1]
    assert len(exact.deal(cards).banker.cards) == 2 + draws


@pytest.mark.parametrize("total", range(8))
def test_every_total_of_player(total):
    coup = exact.deal([total, 7, 0, 0, 0])
    assert len(coup.player.cards) == (3 if reference.PUNTO_BANCO[0][total] == "D" else 2)


def flipped(row, column):
    rules = list(reference.PUNTO_BANCO)
    cell = {"D": "S", "S": "D"}[rules[row][column]]
    rules[row] = rules[row][:column] + cell + rules[row][column + 1 :]
    return tuple(rules)


@pytest.mark.parametrize("row", range(9))
def test_every_cell_flipped_changes_the_odds_as_the_enumerator_says(row):
    """Row 0 is Player's, and row 1 + n is Banker's on n. A small shoe shows each flip."""
    for column in range(len(reference.PUNTO_BANCO[row])):
        total, other = (column, 3) if row == 0 else (row - 1, column if column < 10 else 6)
        rules = flipped(row, column)
        to_tie = (other - total) % 10 or 1  # a third card that changes the result
        cards = ["T"] * 3 + [VALUES[each] for each in (total, other, to_tie, to_tie)]
        found = chances(exact.odds(exact.Shoe.parse(cards), tableau=tableau_of(rules)))
        assert found == reference.odds(cards, rules=rules) != reference.odds(cards), column


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_tableau_file_changes_only_what_it_names(tmp_path, encoding):
    file = tmp_path / "rules.toml"
    file.write_bytes(
        "player_draws_on = [0, 1]\r\n[banker_draws_against]\r\n3 = [8]\r\n".encode(encoding)
    )
    rules = ["DDSSSSSS", *reference.PUNTO_BANCO[1:]]
    rules[4] = "SSSSSSSSDSD"
    assert Tableau.load(file) == tableau_of(rules)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nplayer_draw_on = [1]", "line 2.*'player_draws_on'"),
        ("player_draws_on = [8]", "line 1.*0 to 7"),
        ("player_draws_on = [true]", "whole number"),
        ("player_draws_on = 5", "a list"),
        ("player_draws_on = [1", "not valid TOML"),
        ("[banker_draws_against]\n3 = [1]\n9 = [1]", "line 3.*0 to 7"),
        ("[banker_draws_against]\n3 = [10]", "0 to 9"),
        ("[banker_draws_against]\nplayer_draws_on = [1]", "above the line"),
        ("banker_draws_against = 3", "not a table"),
        ("format = 2", "Upgrade"),
        ('format = "1"', "without quotes"),
        ("a = " + "[" * 1500 + "]" * 1500, "nested"),
        ("#\n" * 200_000, "limit"),
    ],
    ids=lambda each: each[:20],
)
def test_broken_tableau_files(tmp_path, text, message):
    (file := tmp_path / "rules.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        Tableau.load(file)


def test_something_that_is_no_tableau_is_named():
    with pytest.raises(InputError, match="tableau= is 8"):
        exact.deal("9 9 K K", tableau=8)


@pytest.mark.parametrize("rows", [[[1]] * 7, [[1]] * 9, "12345678", 8])
def test_banker_needs_a_list_of_eight_rows(rows):
    with pytest.raises(InputError, match="a list of 8 rows"):
        Tableau(banker_draws_against=rows)


@pytest.mark.parametrize(
    ("numbers", "text"), [({0, 1, 2, 3, 7, 9}, "0-3, 7, 9"), ({6, 7}, "6-7"), ((), "nothing")]
)
def test_runs_of_numbers_are_shortened(numbers, text):
    assert spans(numbers) == text
