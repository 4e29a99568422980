"""Lists, forms and addresses: all that is typed is used, kept, or refused with its cause."""

import random
from urllib.parse import quote

import pytest

import exact
from exact import Shoe
from tests.calculator.visitor import IN_BROWSER, is_refused, library_figures, shoe_in

pytestmark = IN_BROWSER

LISTS = [
    *["AsKh 10♥ ♠️q", "king of hearts, Two", "K = 3 t=2.0", "ＫＱ", "0 K", "1 10", "K=0 5"],
    *["X", "X=1", "=1", "K=", "K=-1", "K=1.5", "K=1=2", "K=1,000", "kings", "sixes", "kings=2"],
    *["11", "A10", "sks", "K=33", "T=33", "0=129", "Kh=9", "K=30 Kh=3", "0=127 K=2", "\\"],
    *["14", "5 14 K", "14 5", "14 25", "TT44 14", "14 K=3", "? 14", "00 1", "7??", "?=7", "?h"],
    *["K=1000000000000001", "x" * 70, "constructor", "__proto__=1", "$&", "A" * 100_001],
]

# Deals each list from a new shoe, and reads the message and the address.
DEAL_EACH = """(lists) => lists.map((cards) => {
    document.querySelector("#new-shoe").click();
    document.querySelector("#list").value = cards;
    document.querySelector("#list-form").requestSubmit();
    return [document.querySelector("#list-refusal").textContent, location.hash];
})"""


def test_lists_of_cards_are_read_as_the_library_reads_them(usual):
    generator = random.Random(3)
    scrambles = ["".join(generator.choices("AKT01459hs♦=?  ,", k=n)) for n in [2, 3, 4, 6] * 25]
    lists = LISTS + scrambles
    usual.go_to("bets=")
    for start in range(0, len(lists), 80):  # browsers ignore a longer burst of new addresses
        usual.tab.reload()
        batch = lists[start : start + 80]
        for cards, (message, address) in zip(
            batch, usual.tab.evaluate(DEAL_EACH, batch), strict=True
        ):
            assert bool(message) == is_refused(Shoe.decks(8).without, cards), cards
            shoe = Shoe.decks(8).without("" if message else cards)
            detail = "value" if shoe.known_by == "value" else "rank"
            assert shoe_in(address).counts == shoe.counts_by(detail), cards


def test_shoes_in_the_address_are_read_as_the_library_reads_them(usual):
    shoes = ["", "K=0", "32 " * 10, "32," * 13, "1 2 3 4 5 6 7 8 9 10", "T=9 5=3", "T=9 J=0 5=3"]
    shoes += ["Th=4 T=4", "K=4 0=4", "K=1000000000000000 K", "K=x", "A=9,2=9", "K=9 ?", "2=9 0=0"]
    shoes += ["A=4,2=4,3=4,4=4,5=4,6=4,7=4,8=4,9=4,T=16", "A=4,2=4,3=4,K=0"]
    for cards in shoes:
        usual.go_to(f"shoe={quote(cards)}")
        if is_refused(Shoe.parse, cards):
            assert "In shoe=" in usual.text("#complaints"), cards
            assert usual.all_figures() == {}
        else:
            assert usual.figures() == library_figures(Shoe.parse(cards)), cards


def test_addresses_that_release_1_1_wrote(usual):
    counts = "A=31,2=32,3=32,4=32,5=30,6=32,7=32,8=32,9=31,T=32,J=32,Q=32,K=31"
    usual.go_to(f"shoe={counts}&decks=8&gone=A,K,(5,5),9&pays.tie.1=9&pays.banker.1=24/25")
    bets = [exact.Bet.load("tie").with_pays([9]), exact.Bet.load("banker").with_pays(["24/25"])]
    shoe = Shoe.decks(8).without("A K 5 5 9")
    assert usual.figures() == library_figures(shoe) | library_figures(shoe, bets)
    assert usual.texts(".felt .card") == ["A", "9", "K"]
    for address, shoe in [
        (
            "shoe=0=15,A=4,2=4,3=4,4=4,5=4,6=4,7=4,8=4,9=4&decks=1&gone=0",
            Shoe.decks(1).without("0"),
        ),
        (f"shoe={'=4,'.join('A23456789TJQK')}=4&decks=inf&replace=1", Shoe.decks("inf")),
    ]:
        usual.go_to(address)
        assert usual.figures() == library_figures(shoe)
        assert usual.tab.locator("#complaints").is_hidden()


BAD_ADDRESSES = {
    "shoes=TTT444": "no setting 'shoes'",
    "shoe=TTT444&shoe=TTT555": "'shoe' is given more than once",
    "shoe=TTT4445&gone=5": "For what the shoe held at first, write start=",
    "decks=6&start=TTT444": "Use only one of them",
    "decks=1&gone=5,5,5,5,5": "No 5 is left",
    "decks=1000&gone=5=4000,6=4000": "up to 5,000 cards",
    "decks=8&gone=A,(5": "is not a card",
    "less=K": "needs decks=",
    "replace=no": "Use replace=1",
    "pays.tie.2=5": "no setting 'pays.tie.2'",
    "shoe=A=32,2=32,3=32,4=32,5=32,6=32,7=32,8=32,9=32": "cut short",
    "shoe=A=32,2=32,3=32,4=32,5=32,6=32,7=32,8=32,9=32,T": "cut short",
    "shoe=0=128,A=32,2=32,": "cut short",
}


def test_an_address_that_leaves_the_shoe_in_doubt_gives_no_figures(usual):
    for address, words in BAD_ADDRESSES.items():
        usual.go_to(address)
        usual.tab.keyboard.press("5")
        assert words in usual.text("#complaints"), address
        assert (usual.all_figures(), usual.address()) == ({}, f"#{address}")
    usual.tab.click("#new-shoe")
    assert usual.figures() == library_figures(Shoe.decks(8))


def test_a_link_cut_anywhere_is_complained_of(usual):
    usual.go_to("decks=6&gone=A,K,(5),9&bets=tie&pays.tie.1=10")
    usual.tap("2")
    link = usual.address()[1:]
    for end in range(1, len(link), 3):
        usual.go_to(link[:end])
        assert usual.all_figures() == {}, link[:end]
        assert "cut short" in usual.text("#complaints")


@pytest.mark.parametrize("story", ["decks=x", "decks=8", "decks=1&gone=X", "start=TTT4445&gone=4"])
def test_shoe_has_the_last_word_but_not_in_silence(usual, story):
    usual.go_to(f"shoe=TTT444&{story}")
    assert "Only shoe=" in usual.text("#complaints")
    assert usual.figures() == library_figures(Shoe.parse("TTT444"))


def test_one_bad_field_does_not_discard_the_rest(usual):
    shoe = Shoe.decks(6).without("A K")
    usual.go_to("decks=6&gone=A,K&bets=tie,nonesuch,player&pays.tie.1=much")
    assert len(usual.texts("#complaints li")) == 2
    assert usual.figures() == library_figures(shoe, ["player"])
    usual.go_to("decks=6&gone=A,K&bets=tie&pays.tie.1=9&colour=red")
    usual.tab.click("#go-on")
    assert usual.figures() == library_figures(shoe, [exact.Bet.load("tie").with_pays([9])])
    usual.go_to("decks=6&gone=A,X,K")
    assert usual.tab.input_value("#list") == "A,X,K"


def test_numbers_of_decks(usual):
    for decks in ["0", "-1", "2.5", "six", "", "1000000000001", "6.0", "+2", "INF", "∞", "1000000"]:
        usual.enter("#decks", decks)
        assert bool(usual.text("#decks-refusal")) == is_refused(Shoe.decks, decks), decks
        if not is_refused(Shoe.decks, decks):
            usual.tab.reload()
            assert usual.figures() == library_figures(Shoe.decks(decks))


@pytest.fixture
def counts(usual):
    """The fields of the form for counts, by their labels."""
    usual.tab.click("#counts-details summary")
    return lambda name: usual.tab.locator("#counts").get_by_label(name, exact=True)


def use_counts(visitor):
    visitor.tab.click('#counts-form [type="submit"]')


def test_what_is_typed_outlives_a_tap_a_pay_and_a_change_of_form(usual, counts):
    usual.tab.fill("#decks", "6")
    usual.tab.fill("#list", "K 5")
    counts("5").fill("7")
    counts("K").fill("10")
    counts("9").fill("")
    usual.tab.check("#by-value")
    assert counts("Tens").input_value() == "106"
    usual.tap("2")
    usual.enter(f"{usual.open_bet('tie')} tbody:first-of-type input", "8")
    usual.tab.uncheck("#by-value")
    assert [counts(name).input_value() for name in "59K2"] == ["7", "", "10", "32"]
    assert (usual.tab.input_value("#decks"), usual.tab.input_value("#list")) == ("6", "K 5")
    use_counts(usual)
    shoe = Shoe.from_counts([32, 32, 32, 32, 7, 32, 32, 32, 0, 32, 32, 32, 10])
    assert usual.figures() == library_figures(shoe)
    usual.tab.check("#by-value")
    counts("Tens").fill("50")
    use_counts(usual)
    shoe = Shoe.from_counts([50, 32, 32, 32, 32, 7, 32, 32, 32, 0], order="0-9")
    assert usual.figures() == library_figures(shoe)


def test_bad_counts_are_refused_at_the_form(usual, counts):
    usual.tap("K")
    for count in ["-1", "1.5", "many", "1,000", "1000000000000001"]:
        counts("5").fill(count)
        use_counts(usual)
        assert f"The count of 5 is '{count}'" in usual.text("#counts-refusal")
        assert counts("5").get_attribute("aria-invalid") == "true"
    usual.tab.evaluate("document.querySelectorAll('#counts input').forEach((x) => x.value = '')")
    for count, words in [("", "The shoe is empty"), ("3", "With only 3 cards")]:
        counts("5").fill(count)
        use_counts(usual)
        assert words in usual.text("#counts-refusal")
    usual.enter("#decks", "x")
    assert "3 cards" in usual.text("#counts-refusal")  # no other field erases it
    assert usual.figures() == library_figures(Shoe.decks(8).without("K"))


def test_replacement_has_a_control_which_counts_leave_alone(usual, counts):
    usual.tap("5", "5")
    usual.tab.check("#replace")
    shoe = Shoe.decks(8).without("5 5")
    assert usual.figures() == library_figures(shoe.with_replacement())
    usual.tap("6")
    assert "With replacement" in usual.text("#keypad-refusal")
    usual.tab.reload()
    usual.tab.uncheck("#replace")
    assert usual.figures() == library_figures(shoe)

    usual.enter("#decks", "inf")
    usual.tab.click("#counts-details summary")
    use_counts(usual)
    assert usual.figures() == library_figures(Shoe.decks("inf"))
    counts("A").fill("1")
    use_counts(usual)
    assert usual.figures() == library_figures(Shoe.from_counts([1] + [4] * 12).with_replacement())
