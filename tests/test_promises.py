"""Programs written against a release keep working, and files saved with one keep opening."""

from fractions import Fraction

import exact
from tests import reference, reference_bets, surface
from tests.helpers import tableau_of
from tests.surface import SAVED


def test_the_public_surface():
    pinned, current = surface.pinned(), surface.current()
    assert pinned - current == set(), "These were released, so they must stay."
    assert surface.promised(current) - pinned == set(), "To add them: python -m tests.surface"


def test_a_saved_bet():
    bet = exact.Bet.load(SAVED / "bet-1.toml")
    assert [str(line.pays) for line in bet.lines] == ["8", "7/2", "19/20", "1/2", "0", "-1", "3"]
    assert bet.with_pays("winning-lines").lines[-1].pays == 2
    assert bet.with_pays("all-lines").lines[-2].pays == Fraction(-1, 2)
    cards = ["Kh", "Kh", "Qs", "4d", "4c", "9s", "7h", "3d", "2s", "Ac"]
    assert exact.house_edge(bet, exact.Shoe.parse(cards)) == reference.house_edge(bet, cards)


def test_a_saved_tableau():
    rules = ["DDDDDSSS", *reference.PUNTO_BANCO[1:]]
    rules[4], rules[7] = "DDDDDDDDSSD", "SSSSSSDDSSD"
    assert exact.Tableau.load(SAVED / "tableau-1.toml") == tableau_of(rules)


def test_a_saved_table():
    check = exact.check_tables(SAVED / "table-1.toml")
    assert (check.agree, check.known_differences, check.unexplained) == (29, 1, 0)


def test_a_saved_bet_with_the_keys_of_1_1():
    path = SAVED / "bet-1.1.toml"
    cards = ["Kh", "Kh", "Qs", "4d", "4d", "9s", "3h", "2s"]
    plain = reference_bets.PlainBet(path.read_text("utf-8"))
    price = exact.sheet(path, exact.Shoe.parse(cards))
    assert (price.offered, price.distribution.chances) == reference_bets.price(
        plain, plain.coups(cards)
    )
    assert price.bet.also_called == ("All the keys",)
    assert price.bet.with_pays("better").lines[-1].pays == 3


def test_a_saved_tableau_with_the_keys_of_1_1():
    expected = exact.Tableau(player_starts_with="7", player_draws_on=range(5))
    assert exact.Tableau.load(SAVED / "tableau-1.1.toml") == expected


def test_a_saved_table_with_the_keys_of_1_1():
    check = exact.check_tables(SAVED / "table-1.1.toml")
    assert (check.agree, check.known_differences, check.unexplained) == (12, 0, 0)
