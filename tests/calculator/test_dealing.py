"""Entering cards: the hands, burning, undo, a new shoe and the address."""

import random

import pytest

import exact
from exact import Shoe, Tableau
from tests.calculator.visitor import IN_BROWSER, library_figures, shoe_in

pytestmark = IN_BROWSER

RANKS = "A23456789TJQK"

# Deals each coup from a new shoe, and reads the table.
PLAY_COUPS = """(coups) => coups.map((cards) => {
    const texts = (selector) => [...document.querySelectorAll(selector)].map((x) => x.textContent);
    document.querySelector("#new-shoe").click();
    document.querySelector("#list").value = cards;
    document.querySelector("#list-form").requestSubmit();
    return {
        player: texts(".hand.player .filled").join(" "),
        banker: texts(".hand.banker .filled").join(" "),
        reasons: texts("#reasons li"),
        headline: texts("#headline")[0],
    };
})"""


def shuffled(decks):
    cards = list(RANKS * 4 * decks)
    random.Random(decks).shuffle(cards)
    return cards


def test_taps_fill_the_hands_and_say_who_draws_and_why(usual):
    usual.tap("A", "2", "4")
    assert usual.text("#headline") == "The next card goes to Banker."
    usual.tap("A")
    assert usual.text("#headline") == "The next card goes to Player."
    assert usual.texts("#reasons li") == ["Player draws on 5 (Player draws on 0-5)."]
    usual.tap("8")
    assert usual.text("#headline") == "A tie at 3."
    assert usual.text("#results") == "Banker 0, Player 0, Tie 1"
    assert usual.figures() == library_figures(Shoe.decks(8).without("A 2 4 A 8"))


@pytest.mark.parametrize(
    "tableau",
    [
        Tableau(),
        Tableau(player_draws_on={6, 7}, banker_draws_when_player_stands={7}),
        Tableau(player_draws_on=()),
        Tableau(player_starts_with="7"),
    ],
)
def test_coups_are_played_as_the_library_plays_them(visitor, tableau):
    generator = random.Random(2)
    from_shoe = 5 if tableau.player_starts_with else 6
    deals = [generator.choices("A23456789K", k=from_shoe) for _ in range(60)]
    coups = [exact.deal(cards, tableau=tableau) for cards in deals]
    visitor.open_page_of(bets="tie", tableau=tableau)
    lists = [" ".join(map(str, coup.from_shoe)) for coup in coups]
    for coup, table in zip(coups, visitor.tab.evaluate(PLAY_COUPS, lists), strict=True):
        assert (table["player"], table["banker"]) == (str(coup.player), str(coup.banker))
        assert table["headline"].lower().removeprefix("a ").startswith(coup.winner)
        decisions = [step for step in coup.steps if "draws" in step]
        for step, reason in zip(decisions, table["reasons"], strict=True):
            assert step.startswith(reason.removesuffix("."))


@pytest.mark.parametrize("decks", [1, pytest.param(8, marks=pytest.mark.slow)])
def test_a_whole_shoe_is_typed_reloaded_and_undone(usual, usual_file, decks):
    cards = shuffled(decks)
    usual.open(usual_file, f"#decks={decks}")
    usual.tab.keyboard.type("".join(cards[:-10]))
    assert usual.figures() == library_figures(Shoe.parse("J=0 " + " ".join(cards[-10:])))
    usual.tab.keyboard.type("".join(cards[-10:]))
    assert usual.figures() == {}
    table = usual.text("#table")

    usual.tab.reload()
    assert usual.text("#no-figures").startswith("The shoe is empty.")
    assert usual.text("#table") == table
    for left in range(1, len(cards) + 1):
        usual.tab.keyboard.press("Backspace")
        if left % 26 == 0:
            assert usual.figures() == library_figures(Shoe.decks(decks).without(cards[:-left]))
    assert usual.tab.get_attribute("#undo", "aria-disabled") == "true"


def test_a_pasted_shoe_is_dealt_in_order(usual):
    cards = shuffled(8)[:400]
    usual.tab.fill("#list", ", ".join(cards))
    usual.tab.get_by_role("button", name="Deal", exact=True).click()
    wins = {"banker": 0, "player": 0, "tie": 0}
    dealt = 0
    while dealt + len((coup := exact.deal(shuffled(8)[dealt : dealt + 6])).from_shoe) <= 400:
        wins[coup.winner] += 1
        dealt += len(coup.from_shoe)
    assert usual.text("#results") == "Banker {banker}, Player {player}, Tie {tie}".format(**wins)
    assert usual.figures() == library_figures(Shoe.decks(8).without(cards))


def test_burned_cards_leave_the_shoe_but_join_no_hand(usual):
    usual.tap("9")
    usual.tab.check("#burn")
    usual.tap("K")
    usual.tab.fill("#list", "5=20 Qh")
    usual.tab.click("#burn-list")
    usual.tab.reload()
    assert usual.texts(".slot.filled") == ["9"]
    assert usual.figures() == library_figures(Shoe.decks(8).without("9 K 5=20 Qh"))
    usual.tab.click("#undo")
    assert usual.figures() == library_figures(Shoe.decks(8).without("9 K"))


def test_undo_brings_back_the_ranks_that_a_vague_card_hid(usual):
    usual.enter("#list", "0")
    usual.tab.reload()
    assert usual.figures() == library_figures(Shoe.decks(8).without("0"))
    usual.tab.click("#undo")
    assert usual.figures() == library_figures(Shoe.decks(8))


def test_a_new_shoe_can_be_undone(usual):
    usual.go_to("shoe=KKQ44455")
    usual.tap("5")
    usual.tab.click("#new-shoe")
    assert usual.figures() == library_figures(Shoe.parse("KKQ44455"))
    usual.tab.click("#undo")
    assert usual.figures() == library_figures(Shoe.parse("KKQ4445"))


def test_typed_counts_by_rank_and_by_value(usual):
    usual.tab.click("#counts-details summary")
    usual.tab.get_by_role("textbox", name="Q", exact=True).fill("3")
    usual.tab.keyboard.press("Enter")
    assert usual.figures() == library_figures(Shoe.decks(8).without("Q=29"))
    usual.tab.check("#by-value")
    assert usual.tab.get_by_role("textbox", name="Tens").input_value() == "99"
    usual.tab.get_by_role("textbox", name="Tens").fill("50")
    usual.tab.keyboard.press("Enter")
    usual.tab.reload()
    assert usual.figures() == library_figures(Shoe.decks(8).without("0=78"))


def test_the_address_holds_the_cards_left_and_has_the_last_word(usual):
    usual.tap("K", "5")
    assert shoe_in(usual.address()) == Shoe.decks(8).without("K 5")
    usual.go_to(usual.address().replace("A=32", "A=2"))
    assert usual.figures() == library_figures(Shoe.decks(8).without("K 5 A=30"))
    assert usual.texts(".slot.filled") == []


def test_the_address_catches_up_when_the_browser_holds_it_back(usual):
    usual.tab.evaluate("() => { history.replaceState = () => { throw new Error('Too fast'); }; }")
    usual.tap("K")
    assert usual.address() == ""
    usual.tab.evaluate("delete history.replaceState")
    usual.tab.wait_for_url("**/*gone=K")
    assert shoe_in(usual.address()) == Shoe.decks(8).without("K")
