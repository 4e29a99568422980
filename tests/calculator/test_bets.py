"""Every kind of bet that the page can hold."""

import pytest

import exact
from exact import Bet, Shoe, Tableau
from tests.calculator.visitor import IN_BROWSER, library_figures, library_refusal

pytestmark = IN_BROWSER

SHOES = ["KKQ9", "KKK99", "KQ445567", "A=9,2=3,4=30,5=8,6=11,7=2,9=5,T=4,K=17", "K=9000,3=777,5,6"]

DICE = """name = "Dice"
fee = "20%"
random = { die = { 1 = 3, 2 = 2, 6 = 1 } }
line = [
    { when = "player.wins", wins = "die * margin / 3" },
    { name = "Tie", when = "tie and die > 1", pays = 4 },
]"""

INSURANCE = """name = "Insurance"
offered_when = "player.initial == 5 and coin == 1"
random = { coin = { 0 = 1, 1 = 2 } }
line = [{ when = "banker.wins", pays = "3:2" }]"""

OVERLAPPING = """name = "{paid}"
paid = "{paid}"
line = [{{ when = "tie", pays = 3 }}, {{ when = "player.pair", pays = 7 }}]"""


def assert_same_in_each_shoe(visitor, bets, tableau=None):
    for cards in SHOES:
        visitor.go_to(f"shoe={cards}")
        shoe = Shoe.parse(cards)
        refusal = library_refusal(lambda shoe=shoe: exact.odds(shoe, tableau=tableau))
        assert visitor.text("#no-figures") == refusal
        if not refusal:
            assert visitor.figures() == library_figures(shoe, bets, tableau), cards


def test_draws_fees_offers_and_overlapping_lines(visitor):
    sources = [DICE, INSURANCE, OVERLAPPING.format(paid="all"), OVERLAPPING.format(paid="highest")]
    bets = [Bet.parse(source) for source in sources]
    visitor.open_page_of(bets=bets)
    for key, price in exact.odds(bets=bets).bets.items():
        panel = visitor.open_bet(key)
        assert visitor.texts(f"{panel} tbody th") == [line.name for line in price.lines]
        chances = [str(line.probability) for line in price.lines]
        assert visitor.texts(f"{panel} .fraction span") == chances
    assert visitor.tab.locator("tbody input").count() == 2  # Dice's tie, and the insurance
    assert_same_in_each_shoe(visitor, bets)


def test_a_pay_changed_in_a_bet_with_a_fee(visitor):
    visitor.open_page_of(bets=Bet.parse(DICE))
    panel = visitor.open_bet("Dice")
    assert visitor.text(f"{panel} .rule") == "Line 1: player.wins. Line 2: tie and die > 1."
    assert "A fee of 20%" in visitor.text(f"{panel} .terms")
    visitor.enter(f"{panel} tbody input", "9")
    changed = Bet.parse(DICE.replace("pays = 4", "pays = 9"))
    assert visitor.figures()["edge:Dice"] == str(exact.house_edge(changed))


def test_a_bet_says_how_often_it_is_offered_or_that_it_never_is(visitor):
    bet = Bet.parse(INSURANCE)
    visitor.open_page_of(bets=bet)
    panel = visitor.open_bet("Insurance")
    offered = exact.odds(bets=bet).bets["Insurance"].offered
    assert f"Offered in {float(offered):.4%} of coups" in visitor.text(f"{panel} .terms")
    visitor.go_to("shoe=KKK444")
    refusal = library_refusal(lambda: exact.house_edge(bet, Shoe.parse("KKK444")))
    assert visitor.text(f"{panel} .notice") == refusal != ""


def test_a_bet_of_seven_up_brings_its_game(visitor):
    visitor.open_page_of(bets="seven-up-player")
    assert visitor.texts(".hand.player .filled") == ["7"]
    assert visitor.text("#headline") == "The next card goes to Banker."
    assert_same_in_each_shoe(visitor, ["seven-up-player"], Tableau(player_starts_with="7"))


@pytest.mark.slow
def test_the_whole_catalogue(visitor):
    bets = [bet for bet in exact.catalogue().bets.values() if bet.player_starts_with is None]
    held = [bet for bet in bets if not library_refusal(lambda bet=bet: exact.page(bets=bet))]
    assert len(held) > 60
    visitor.open_page_of(bets=held)
    assert_same_in_each_shoe(visitor, held)
