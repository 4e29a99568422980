"""The page's fractions are the library's."""

import random
from fractions import Fraction

import pytest

import exact
from exact import Shoe, Tableau
from tests.calculator.visitor import IN_BROWSER, library_figures, library_refusal

pytestmark = IN_BROWSER

RANKS = "A23456789TJQK"


def random_shoe(seed, most):
    generator = random.Random(seed)
    return ",".join(f"{rank}={generator.randint(0, most)}" for rank in RANKS)


def test_it_opens_with_eight_decks(usual):
    assert usual.figures() == library_figures(Shoe.decks(8))
    assert usual.text('[data-figure="banker"]') == "45.8597%"
    assert usual.text('[data-figure="edge:banker"]') == "1.0579%"


def test_random_shoes_of_every_size(usual):
    for seed, most in enumerate([2, 3, 8, 32, 32, 70, 200, 10**4, 10**9, 10**15]):
        cards = random_shoe(seed, most)
        usual.go_to(f"shoe={cards}")
        assert usual.figures() == library_figures(Shoe.parse(cards)), cards


def test_both_sides_of_the_largest_shoe_that_floats_count(usual):
    for tens in range(445, 456):  # 458 cards is the last shoe with fewer than 2^53 deals
        cards = f"K={tens},A,2,3,4,5,6,7"
        usual.go_to(f"shoe={cards}")
        assert usual.figures() == library_figures(Shoe.parse(cards)), cards


@pytest.mark.parametrize("decks", ["1", "1000000", "1000000000000", "inf"])
def test_fresh_decks(usual, decks):
    usual.tab.fill("#decks", decks)
    usual.tab.keyboard.press("Enter")
    assert usual.figures() == library_figures(Shoe.decks(decks))
    usual.tab.reload()
    assert usual.figures() == library_figures(Shoe.decks(decks))


def test_short_shoes_are_answered_or_refused_as_by_the_library(usual):
    generator = random.Random(1)
    shoes = ["TTT444", "TTT9", "TTT44", "KKK99", "8899", "5"]
    for size in [2, 3, 4, 5, 6, 7] * 5:
        shoes.append(",".join(generator.choices("46789K", k=size)))
    answered = 0
    for cards in shoes:
        usual.go_to(f"shoe={cards}")
        shoe = Shoe.parse(cards)
        refusal = library_refusal(lambda shoe=shoe: exact.odds(shoe))
        assert usual.text("#no-figures") == refusal
        assert usual.figures() == ({} if refusal else library_figures(shoe)), cards
        answered += not refusal
    assert 10 < answered < len(shoes) - 10


def test_a_shoe_dealt_with_replacement(visitor):
    shoe = Shoe.parse("K 5 5").with_replacement()
    visitor.open_page_of(shoe, bets=["tie", "either-pair"])
    assert visitor.figures() == library_figures(shoe, ["tie", "either-pair"])
    visitor.tab.click("#new-shoe")
    visitor.tab.reload()
    assert visitor.figures() == library_figures(shoe, ["tie", "either-pair"])


def test_a_bet_on_ranks_has_no_figure_where_they_are_unknown(usual):
    usual.go_to("shoe=TTT444")
    panel = usual.open_bet("player-pair")
    refusal = library_refusal(lambda: exact.house_edge("player-pair", Shoe.parse("TTT444")))
    assert usual.text(f"{panel} .notice") == refusal
    assert "edge:player-pair" not in usual.figures()
    assert usual.figures()["banker"] == "3/10"


def test_a_bet_on_the_ranks_of_all_six_cards(visitor):
    bet = exact.Bet.parse(
        """name = "Kings"
        [[line]]
        when = "count(cards.ranks, 'K') >= 2 and banker.wins"
        pays = "22:1"
        """
    )
    visitor.open_page_of(bets=bet)
    for cards in ["KKKQ9", "KKQ456", random_shoe(0, 30), random_shoe(1, 10**6)]:
        visitor.go_to(f"shoe={cards},K")
        assert visitor.figures() == library_figures(Shoe.parse(f"{cards},K"), [bet])


def test_other_drawing_rules(visitor):
    tableau = Tableau(player_draws_on={0, 1, 2, 6}, banker_draws_when_player_stands={0, 7})
    shoe = Shoe.decks(2).without("5 5 Kh")
    visitor.open_page_of(shoe, bets=["banker", "dragon-7"], tableau=tableau)
    assert visitor.figures() == library_figures(shoe, ["banker", "dragon-7"], tableau)


def test_the_return_table(usual):
    panel = usual.open_bet("lucky-6")
    price = exact.odds(bets="lucky-6").bets["lucky-6"]
    assert usual.text(f"{panel} .rule") == price.bet.rule
    assert usual.texts(f"{panel} tbody th") == [line.name for line in price.lines]
    assert usual.texts(f"{panel} .fraction span") == [str(x.probability) for x in price.lines]
    assert usual.text(f"{panel} .exact-edge") == str(price.house_edge)
    returns = usual.tab.locator(f"{panel} tbody .return").all()
    shown = [Fraction(cell.get_attribute("data-exact")) for cell in returns]
    assert shown == [line.expected_return for line in price.lines]


def test_a_changed_pay_is_priced_marked_kept_and_restored(usual):
    panel = usual.open_bet("lucky-6")
    usual.tab.get_by_label("Lucky 6: pay for Three-card 6").fill("40 to 1")
    usual.tab.keyboard.press("Enter")
    edge = exact.house_edge(exact.Bet.load("lucky-6").with_pays([12, 40]))
    assert edge < 0
    usual.tab.reload()
    assert usual.figures()["edge:lucky-6"] == str(edge)
    assert usual.tab.locator(".tag:visible").all_text_contents() == [
        "Favours bettor",
        "Pays changed",
    ]
    assert usual.text("#verdict") == "In the bettor's favour: Lucky 6."
    usual.open_bet("lucky-6")
    usual.tab.click(f"{panel} .reset")
    assert usual.figures() == library_figures(Shoe.decks(8))
    assert usual.tab.locator(".tag:visible").count() == 0


def test_a_figure_that_is_not_zero_does_not_show_as_zero(usual):
    usual.go_to("shoe=K=100000000,5")
    assert usual.text('[data-figure="player"]') == "0.0000030%"


def test_the_chart_follows_the_edge_from_coup_to_coup(usual):
    coups = ["9 8 K K", "8 8 8 A", "9 9 Q 9"]
    usual.enter("#list", " ".join(coups))
    panel = usual.open_bet("dragon-7")
    path = usual.tab.get_attribute(f"{panel} summary .line", "d")
    corners = path.removeprefix("M").removesuffix("H100").split("L")
    heights = [100 - float(corner.split(",")[1]) for corner in corners]
    shoes = [Shoe.decks(8).without(" ".join(coups[:dealt])) for dealt in range(4)]
    edges = [exact.house_edge("dragon-7", shoe) for shoe in shoes]
    assert heights == pytest.approx([float(100 * edge / max(edges)) for edge in edges])
