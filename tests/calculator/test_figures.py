"""The page's fractions are the library's, for every kind of shoe and of bet."""

import random
from fractions import Fraction

import pytest

import exact
from exact import Bet, Shoe, Tableau
from exact.bets.bet import families
from tests import reference
from tests.calculator.visitor import (
    IN_BROWSER,
    RANKS,
    coup_figures,
    is_refused,
    library_figures,
    shuffled,
)
from tests.random_bets import QUIET, random_trial

pytestmark = IN_BROWSER

SEVEN_UP = Tableau(player_starts_with="7")
CATALOGUE = [key for keys in families().values() for key in keys if not key.startswith("seven-up")]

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


def random_shoe(seed, most):
    generator = random.Random(seed)
    return ",".join(f"{rank}={generator.randint(0, most)}" for rank in RANKS)


def test_it_opens_with_eight_decks_and_the_usual_bets(usual, usual_file):
    assert usual_file.stat().st_size < 2 * 10**6
    assert usual.all_figures() == library_figures(Shoe.decks(8))
    assert usual.text('[data-figure="banker"]') == "45.8597%"
    assert usual.text('[data-figure="edge:banker"]') == "1.0579%"


@pytest.mark.parametrize(
    ("decks", "gone"),
    [
        ("8", ",".join(shuffled(8)[:300])),
        ("1", ",".join(shuffled(1)[:30]) + ",(0=2,?=3)"),
        ("inf", ""),
    ],
    ids=["eight decks", "one deck, known in part", "infinite"],
)
def test_every_bet_of_the_catalogue(usual, decks, gone):
    usual.go_to(f"decks={decks}&gone={gone}&bets={','.join(CATALOGUE)}")
    shoe = Shoe.decks(decks)
    if gone:
        shoe = shoe.without(gone.replace("(", "").replace(")", ""))
    expected = library_figures(shoe, CATALOGUE)
    assert len(expected) == len(CATALOGUE) + 3
    assert usual.figures() == expected


def test_bets_on_suits_in_any_number_of_decks(usual):
    """The page holds their values for 1 to 6 decks, so others are the real test."""
    bets = ["perfect-pair", "colour-match", "jackpot", "lucky-nines"]
    for decks, gone in [(2, "9=7"), (7, "K,K,5"), (9, "0,Q"), (1000, "A=900,0=5"), (10**12, "J")]:
        usual.go_to(f"decks={decks}&gone=({gone})&bets={','.join(bets)}")
        expected = library_figures(Shoe.decks(decks).without(gone), bets)
        assert len(expected) == 7
        assert usual.figures() == expected, decks
    usual.go_to("decks=8&gone=K,K,5")
    assert usual.figures()["edge:perfect-pair"] == "2066425031/15872546685"
    assert "averaged over the suits" in usual.text("#averages")
    usual.go_to("decks=8&gone=0,0")
    assert usual.figures()["edge:player-pair"] == "124969/1206373"


def test_the_last_tens_may_go_with_no_rank(usual):
    for gone in ["0=16", "0=13", "K=4,Q=3,0=7"]:
        usual.go_to(f"decks=1&gone=({gone})")
        assert usual.figures() == library_figures(Shoe.decks(1).without(gone)), gone


@pytest.mark.parametrize(
    ("address", "bet", "words"),
    [
        ("shoe=TTT444", "player-pair", "tens are one count"),
        ("shoe=KKK444", "perfect-pair", "must start from whole decks"),
        ("gone=K&replace=1", "perfect-pair", "decks must be whole"),
        ("gone=0&replace=1", "player-pair", "rank of each ten"),
        ("shoe=KKK444&bets=insurance-player", "insurance-player", "never offered"),
    ],
)
def test_a_bet_with_no_exact_figure_says_why(usual, address, bet, words):
    usual.go_to(address)
    assert f"edge:{bet}" not in usual.figures()
    assert "banker" in usual.figures()
    assert words in usual.text(f"{usual.open_bet(bet)} .obstacle")


def test_suits_that_were_given_are_not_averaged_over_unless_the_visitor_says_so(usual):
    usual.enter("#list", "Kh Kh 5d")
    assert "edge:perfect-pair" not in usual.figures()
    usual.tab.click(f"{usual.open_bet('perfect-pair')} .forget-suits")
    assert usual.figures() == library_figures(Shoe.decks(8).without("K K 5"))


def test_random_shoes_of_every_size(usual):
    for seed, most in enumerate([2, 3, 8, 32, 70, 200, 10**4, 10**9, 10**15]):
        cards = random_shoe(seed, most)
        usual.go_to(f"shoe={cards}")
        assert usual.figures() == library_figures(Shoe.parse(cards)), cards
        usual.go_to(f"shoe={cards}&replace=1")
        assert usual.figures() == library_figures(Shoe.parse(cards).with_replacement()), cards
    for tens in range(449, 454):  # 458 cards is the last shoe with fewer than 2^53 deals
        usual.go_to(f"shoe=K={tens},A,2,3,4,5,6,7")
        assert usual.figures() == library_figures(Shoe.parse(f"K={tens},A,2,3,4,5,6,7"))


def test_short_shoes_are_answered_as_by_the_library_or_said_to_be_finished(usual):
    generator = random.Random(1)
    shoes = ["TTT444", "TTT9", "TTT44", "KKK99", "8899", "5"]
    shoes += [",".join(generator.choices("46789K", k=size)) for size in [2, 3, 4, 5, 6, 7] * 4]
    refused = [cards for cards in shoes if is_refused(exact.odds, Shoe.parse(cards))]
    assert 8 < len(refused) < len(shoes) - 8
    for cards in shoes:
        usual.go_to(f"shoe={cards}")
        assert ("The shoe is finished" in usual.text("#no-figures")) == (cards in refused)
        assert usual.figures() == ({} if cards in refused else library_figures(Shoe.parse(cards)))


def test_the_coup_on_the_table_is_told_from_the_next(usual):
    large = usual.tab.locator('[data-figure="banker"]').evaluate(
        "(figure) => parseFloat(getComputedStyle(figure).fontSize)"
    )
    usual.tap("2", "K", "3", "4")
    assert usual.texts("#this-coup dd") == ["59.48%", "11.30%", "29.22%"]
    assert usual.coup_figures() == coup_figures(Shoe.decks(8), "2 3", "K 4")
    assert usual.figures() == library_figures(Shoe.decks(8).without("2 K 3 4"))
    assert usual.text("#chances-note") == "not the one on the table"
    assert usual.tab.locator('[data-figure="banker"]').evaluate(
        f"(figure) => parseFloat(getComputedStyle(figure).fontSize) < {large * 0.8}"
    )
    usual.tap("A")
    assert (usual.coup_figures(), usual.text("#chances-note")) == ({}, "")


def test_each_card_of_a_coup_against_the_plain_enumerator(usual):
    generator = random.Random(4)
    for _ in range(6):
        cards = generator.choices("A23456789K", k=7)
        endings = reference.coups(cards).items()
        usual.go_to(f"shoe={','.join(cards)}")
        player, banker = [], []
        for index, card in enumerate(cards[:5]):
            draws = usual.text("#headline").endswith("goes to Player.")
            (player if draws else banker).append(card)
            usual.tab.keyboard.press(card)
            fitting = [
                (hands, chance)
                for hands, chance in endings
                if list(hands[0][: len(player)]) == player
                and list(hands[1][: len(banker)]) == banker
            ]
            if all(len(hands[0]) + len(hands[1]) == index + 1 for hands, _ in fitting):
                assert usual.coup_figures() == {}
                break
            total = sum(chance for _, chance in fitting)
            for side in ("banker", "player", "tie"):
                won = sum(chance for hands, chance in fitting if reference.winner(*hands) == side)
                assert usual.coup_figures()[f"coup:{side}"] == str(won / total), cards


def test_the_coup_under_way_in_other_shoes(usual):
    for address, shoe in [
        ("decks=inf&gone=5,6,7", Shoe.decks("inf")),
        ("decks=1000000&gone=5,6,7", Shoe.decks(10**6)),
        ("decks=1&gone=(5,0),5,?,6,7", Shoe.decks(1).without("5 0")),
    ]:
        usual.go_to(address)
        assert usual.coup_figures() == coup_figures(shoe, "5 7", "6"), address


def test_draws_fees_offers_and_overlapping_lines(visitor):
    sources = [DICE, INSURANCE, OVERLAPPING.format(paid="all"), OVERLAPPING.format(paid="highest")]
    bets = [Bet.parse(source) for source in sources]
    visitor.open_page_of(bets=bets)
    prices = exact.odds(bets=bets).bets
    for key, price in prices.items():
        panel = visitor.open_bet(key)
        assert visitor.texts(f"{panel} tbody th") == [line.name for line in price.lines]
        assert visitor.texts(f"{panel} .fraction span") == [str(x.probability) for x in price.lines]
        returns = visitor.tab.locator(f"{panel} tbody .return").all()
        shown = [Fraction(cell.get_attribute("data-exact")) for cell in returns]
        assert shown == [line.expected_return for line in price.lines]
    assert visitor.tab.locator("tbody input").count() == 2  # Dice's tie, and the insurance
    terms = " ".join(visitor.texts(".terms"))
    assert "A fee of 20%" in terms
    assert f"Offered in {float(prices['Insurance'].offered):.4%} of coups" in terms
    for cards in ["KKQ9", "KKK99", "KQ445567", "K=9000,3=777,5,6"]:
        visitor.go_to(f"shoe={cards}")
        assert visitor.figures() == library_figures(Shoe.parse(cards), bets), cards
    visitor.go_to("decks=8")
    visitor.tab.get_by_label("Dice: pay for Tie").fill("9")
    changed = Bet.parse(DICE.replace("pays = 4", "pays = 9"))
    assert visitor.figures()["edge:Dice"] == str(exact.house_edge(changed))


@QUIET
@pytest.mark.parametrize("seed", range(8))
def test_random_bets_under_random_rules(visitor, seed):
    trial = random_trial("page", seed)
    bet, game = trial.bet, trial.game
    visitor.open_page_of(game.shoe, bets=bet, tableau=game.tableau)
    if seed % 2 == 0:  # it reads no suits, so the plain enumerator's small shoe will do
        _, nets = trial.expected
        edge = -sum(net * chance for net, chance in nets.items())
        assert visitor.figures()["edge:Random"] == str(edge), trial.text
    visitor.go_to("decks=7&gone=(K,K,5,0,?)")
    shoe = Shoe.decks(7).without("K K 5 0 ?")
    edge = exact.house_edge(bet, shoe, tableau=game.tableau)
    assert visitor.figures()["edge:Random"] == str(edge), trial.text


def test_a_page_starts_with_the_shoe_that_it_was_written_with(visitor):
    bets = ["tie", "either-pair", "perfect-pair"]
    for shoe in [
        Shoe.decks(6).without("K K 5 0 ?"),
        Shoe.parse("K=9 Q=2 5=7 4=6").without("0 0 5 ?=2"),
        Shoe.parse("K 5 5").with_replacement(),
        Shoe.decks(2).with_replacement(),
        Shoe.parse("TTT444"),
    ]:
        visitor.open_page_of(shoe, bets=bets)
        assert visitor.figures() == library_figures(shoe, bets), shoe
        visitor.tab.click("#new-shoe")
        visitor.tab.reload()
        assert visitor.figures() == library_figures(shoe, bets), shoe


def test_other_drawing_rules(visitor):
    tableau = Tableau(player_draws_on={0, 1, 2, 6}, banker_draws_when_player_stands={0, 7})
    shoe = Shoe.decks(2).without("5 5 Kh")
    visitor.open_page_of(shoe, bets=["banker", "dragon-7"], tableau=tableau)
    assert visitor.figures() == library_figures(shoe, ["banker", "dragon-7"], tableau)
    visitor.tap("6", "7", "K")
    assert visitor.coup_figures() == coup_figures(shoe, "6 K", "7", tableau)


def test_the_bets_of_seven_up_bring_their_game(visitor):
    bets = ["seven-up-player", "seven-up-banker", "seven-up-tie"]
    visitor.open_page_of(bets=bets)
    assert visitor.texts(".hand.player .card") == ["7"]
    assert visitor.all_figures() == library_figures(Shoe.decks(8), bets, SEVEN_UP)
    visitor.tap("K", "4")
    assert visitor.coup_figures() == coup_figures(Shoe.decks(8), "7 4", "K", SEVEN_UP)


def test_a_figure_that_is_not_zero_does_not_show_as_zero(usual):
    usual.go_to("shoe=K=100000000,5")
    assert usual.text('[data-figure="player"]') == "0.0000030%"


@pytest.mark.parametrize("bet", ["dragon-7", "perfect-pair"])
def test_the_chart_follows_the_edge_from_coup_to_coup(usual, bet):
    coups = ["9 8 K K", "8 8 8 A", "9 9 0 9"]
    usual.enter("#list", " ".join(coups))
    path = usual.tab.get_attribute(f"{usual.open_bet(bet)} summary .line", "d")
    corners = path.removeprefix("M").removesuffix("H100").split("L")
    heights = [100 - float(corner.split(",")[1]) for corner in corners]
    shoes = [Shoe.decks(8).without(" ".join(coups[:dealt])) for dealt in range(4)]
    edges = [exact.house_edge(bet, shoe) for shoe in shoes]
    assert heights == pytest.approx([float(100 * edge / max(edges)) for edge in edges], abs=0.01)
