"""The page takes and refuses what the command line does, in the same words."""

import random
from urllib.parse import quote

import pytest

import exact
from exact import Shoe
from tests.calculator.visitor import IN_BROWSER, library_figures, library_refusal, shoe_in

pytestmark = IN_BROWSER

BETS = ["banker", "tie", "player-pair"]

LISTS = [
    *["AsKh 10♥ ♠️q", "king of hearts, Two", "K = 3 t=2.0", "ＫＱ", "0 K", "1 10", "K=0 5"],
    *["X", "X=1", "=1", "K=", "K=-1", "K=1.5", "K=1=2", "K=1,000", "kings", "sixes", "kings=2"],
    *["11", "A10", "sks", "K=33", "T=33", "0=129", "Kh=9", "K=30 Kh=3", "it's", "a\"b'c", "\\"],
    *["K=1000000000000001", "x" * 70, "constructor", "__proto__=1", "{text}", "$&", "A" * 100_001],
]

# Deals each list from a new shoe, and reads the message and the address.
DEAL_EACH = """(lists) => lists.map((cards) => {
    document.querySelector("#new-shoe").click();
    document.querySelector("#list").value = cards;
    document.querySelector("#list-form").requestSubmit();
    return [document.querySelector("#list-refusal").textContent, location.hash];
})"""


def scrambles(alphabet, count):
    generator = random.Random(3)
    return ["".join(generator.choices(alphabet, k=generator.randint(1, 5))) for _ in range(count)]


@pytest.fixture
def small(visitor):
    visitor.open_page_of(bets=BETS)
    return visitor


def test_lists_of_cards(small):
    lists = LISTS + scrambles("AKT0159hs♦= ,", 100)
    for cards, (message, address) in zip(lists, small.tab.evaluate(DEAL_EACH, lists), strict=True):
        refusal = library_refusal(lambda cards=cards: Shoe.decks(8).without(cards))
        assert message == refusal, cards
        shoe = Shoe.decks(8).without("" if refusal else cards)
        detail = "value" if shoe.known_by == "value" else "rank"
        assert shoe_in(address).counts == shoe.counts_by(detail), cards


def test_shoes_in_the_address(small):
    shoes = ["", "K=0", "32 " * 10, "32," * 13, "1 2 3 4 5 6 7 8 9 10", "T=9 5=3", "T=9 J=0 5=3"]
    shoes += ["Th=4 T=4", "K=4 0=4", "Kh=3 9d=3", "K=1000000000000000 K", "K=x", "A=9 2=9"]
    for cards in shoes:
        small.go_to(f"shoe={quote(cards)}")
        if refusal := library_refusal(lambda cards=cards: Shoe.parse(cards)):
            assert small.text("#no-figures") == f"The address cannot be read. {refusal}"
            assert small.figures() == {}
        else:
            assert small.figures() == library_figures(Shoe.parse(cards), BETS), cards


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("shoes=TTT444", "no setting 'shoes'"),
        ("shoe=TTT444&shoe=TTT555", "'shoe' is given more than once"),
        ("shoe=TTT4445&gone=5", "Use start="),
        ("decks=6&start=TTT444", "Use only one of them"),
        ("decks=1&gone=5,5,5,5,5", "Cannot take 5 of the card 5"),
        ("decks=1000&gone=5=4000,6=4000", "up to 5,000 cards"),
        ("replace=no", "Use replace=1"),
        ("pays.tie.2=5", "no setting 'pays.tie.2'"),
        ("pays.tie.1=much", "'much' is not a pay"),
    ],
)
def test_a_bad_address_gives_no_figures_until_a_shoe_is_started(small, address, words):
    small.go_to(address)
    small.tab.keyboard.press("5")
    assert words in small.text("#no-figures")
    assert small.figures() == {}
    small.tab.click("#new-shoe")
    assert small.figures() == library_figures(Shoe.decks(8), BETS)


def test_numbers_of_decks(small):
    for decks in ["0", "-1", "2.5", "six", "", "1e3", "1000000000001", "6.0", "+2", "INF", "∞"]:
        small.enter("#decks", decks)
        assert small.text("#decks-refusal") == library_refusal(lambda d=decks: Shoe.decks(d))


def test_bad_counts_get_their_message_and_change_nothing(small):
    small.tab.click("#counts-details summary")
    field = small.tab.get_by_role("textbox", name="5", exact=True)
    for count in ["-1", "1.5", "", "many", "1,000", "1000000000000001"]:
        field.fill(count)
        field.press("Enter")
        refusal = library_refusal(lambda count=count: Shoe.from_counts({"5": count}))
        assert small.text("#counts-refusal") == refusal != ""
        assert field.get_attribute("aria-invalid") == "true"
        assert small.figures() == library_figures(Shoe.decks(8), BETS)


def test_a_tap_of_a_card_that_cannot_go(small):
    small.go_to("shoe=KKK444")
    small.tap("5")
    refusal = library_refusal(lambda: Shoe.parse("KKK444").without("5"))
    assert small.text("#keypad-refusal") == refusal != ""
    small.go_to("decks=inf")
    small.tap("5")
    assert small.text("#keypad-refusal") == library_refusal(lambda: Shoe.decks("inf").without("5"))


PAYS = ["9", "9:1", "9 to 1", "10-for-1", "0 for 1", "17/2", ".5", "8.", "Push", "lose", "evens"]
PAYS += ["-1", "-.5", "-1.01", "9%", "9:0", "1/0", "1.2.3:1", "", "x", "1000000001", "1e3"]
COMMISSIONS = ["4%", "2.75 %", "1/25", "0", "100%", "0.04", "1", "5", "200", "3/2", "-1%"]
COMMISSIONS += ["101%", "", "five", "1/3"]


@pytest.mark.parametrize(
    ("bet", "option", "field", "texts"),
    [
        ("tie", "tie_pays", "tbody input", PAYS + scrambles("0159./:- ", 30)),
        ("banker", "commission", ".commission input", COMMISSIONS + scrambles("0159./%-", 30)),
    ],
)
def test_pays_and_commissions(small, bet, option, field, texts):
    panel = small.open_bet(bet)
    edge = exact.house_edge(bet)
    for text in texts:
        small.enter(f"{panel} {field}", text)
        refusal = library_refusal(lambda text=text: exact.house_edge(bet, **{option: text}))
        assert small.text(f"{panel} .refusal") == refusal, text
        if not refusal:
            edge = exact.house_edge(bet, **{option: text})
        assert small.figures()[f"edge:{bet}"] == str(edge), text


def test_names_and_the_address_stay_text(visitor):
    name = "</script><img src=x onerror=alert(1)><!-- $style & 龍 {bet}"
    line = exact.Line(name, "player.pair", 11)
    bet = exact.Bet(name, (line,), rule=name)
    visitor.open_page_of(bets=bet)
    visitor.tab.click(".bet summary")
    for selector in [".name", ".rule", ".bet tbody th"]:
        assert visitor.text(selector) == name
    visitor.enter(".bet tbody input", "13")
    visitor.tab.reload()
    assert visitor.figures()[f"edge:{name}"] == str(exact.house_edge(bet.with_pays(13)))
    visitor.go_to("shoe=" + quote("<img/src/onerror>"))
    assert "'<IMG/SRC/ONERROR>' is not a card" in visitor.text("#no-figures")
    assert visitor.tab.locator("img").count() == 0
