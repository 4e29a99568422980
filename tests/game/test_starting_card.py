"""Games in which Player's first card is printed on the table, as in 7 Up."""

import json
import random

import pytest

import exact
from exact import InputError, Tableau

SEVEN_UP = Tableau(player_starts_with="7")


def test_the_cards_given_are_those_from_the_shoe():
    coup = exact.deal("2 5 3 9 4", tableau=SEVEN_UP)
    assert (str(coup.player), str(coup.banker)) == ("7 5 9", "2 3")
    assert list(map(str, coup.from_shoe)) == ["2", "5", "3", "9"]
    assert list(map(str, coup.unused)) == ["4"]
    assert coup.steps[0] == "Player starts with 7, which is not from the shoe."


@pytest.mark.parametrize("start", ["7", "A", "K", "0"])
def test_a_coup_is_played_as_if_the_card_had_come_first(start):
    choose = random.Random(1).choices
    for _ in range(200):
        cards = choose("A23456789TK", k=5)
        coup = exact.deal(cards, tableau=Tableau(player_starts_with=start))
        usual = exact.deal([start, *cards])
        assert (coup.player, coup.banker, coup.unused) == (usual.player, usual.banker, usual.unused)
        assert list(map(str, coup.from_shoe + coup.unused)) == cards
        assert list(map(str, usual.from_shoe + usual.unused)) == [start, *cards]


def test_a_coup_takes_three_to_five_cards():
    assert exact.deal("K A K", tableau=SEVEN_UP).player.natural
    with pytest.raises(InputError, match=r"at least 3 cards, not 2.*order: Banker, Player, Banker"):
        exact.deal("K A", tableau=SEVEN_UP)
    with pytest.raises(InputError, match="at most 5 cards, not 6"):
        exact.deal("7 2 5 3 9 4", tableau=SEVEN_UP)


@pytest.mark.parametrize("written", ['"7"', "7", '"seven"'])
def test_a_file_names_the_card(written, tmp_path):
    path = tmp_path / "seven.toml"
    path.write_text(f"player_starts_with = {written}")
    assert Tableau.load(path) == SEVEN_UP != Tableau()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('\nplayer_starts_with = "7h"', "line 2: .* has no suit. Write '7'"),
        ('player_starts_with = "77"', "line 1: player_starts_with: '77' is not a card"),
        ("player_starts_with = true", "is not a card"),
        ("player_starts_with = [7]", "is not a card"),
        ("[banker_draws_against]\nplayer_starts_with = 7", "move player_starts_with above"),
    ],
)
def test_a_bad_card_is_refused(text, message, tmp_path):
    path = tmp_path / "bad.toml"
    path.write_text(text)
    with pytest.raises(InputError, match=message):
        Tableau.load(path)


def test_reports_state_the_card_only_when_there_is_one():
    assert json.loads(exact.render(SEVEN_UP, "json"))["player_starts_with"] == "7"
    assert "first card is 7" in exact.render(SEVEN_UP)
    assert "player_starts_with" not in exact.render(Tableau(), "json")


def test_chemin_de_fer_has_no_such_card():
    with pytest.raises(InputError, match="Leave out player_starts_with"):
        exact.chemin(tableau=SEVEN_UP)
