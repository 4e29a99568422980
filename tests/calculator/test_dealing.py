"""Entering cards: the hands, the keys, the shoe so far, corrections, undo and redo."""

import random

import pytest

import exact
from exact import Shoe, Tableau
from tests.calculator.visitor import IN_BROWSER, library_figures, shuffled

pytestmark = IN_BROWSER

# Deals each coup from a new shoe, and reads the table.
PLAY_COUPS = """(coups) => coups.map((cards) => {
    const texts = (selector) => [...document.querySelectorAll(selector)].map((x) => x.textContent);
    document.querySelector("#new-shoe").click();
    document.querySelector("#list").value = cards;
    document.querySelector("#list-form").requestSubmit();
    return {
        player: texts(".hand.player .card").join(" "),
        banker: texts(".hand.banker .card").join(" "),
        reasons: texts("#reasons li"),
        headline: texts("#headline")[0],
    };
})"""

READ_ROAD = """(road) => [...road.children].map((mark) => [
    mark.classList[1][0].toUpperCase() + (mark.matches(".tied") ? `/${mark.textContent}` : ""),
    Number(mark.style.gridColumnStart),
    Number(mark.style.gridRowStart),
])"""

# Four cards that give each result.
COUPS = {"B": "K 9 K K", "P": "9 K K K", "T": "9 9 K K"}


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


def test_a_whole_shoe_is_typed_reloaded_and_undone(usual):
    cards = shuffled(1)
    usual.go_to("decks=1")
    usual.tab.keyboard.type("".join(cards[:-10]))
    assert usual.figures() == library_figures(Shoe.decks(1).without(cards[:-10]))
    usual.tab.keyboard.type("".join(cards[-10:-3]))
    assert usual.text("#no-figures").startswith("The shoe is finished, with 3 cards left")
    usual.tab.keyboard.type("".join(cards[-3:]))
    assert usual.all_figures() == {}
    assert "with no cards left" in usual.text("#no-figures")
    shown = usual.texts("#table, #so-far")
    usual.tab.reload()
    assert usual.texts("#table, #so-far") == shown
    assert usual.tab.locator("#complaints").is_hidden()
    for _ in range(12):
        usual.tab.keyboard.press("Backspace")
    assert usual.figures() == library_figures(Shoe.decks(1).without(cards[:-12]))


def test_the_coups_are_listed_as_the_library_deals_them(usual):
    cards = shuffled(8)[:200]
    usual.enter("#list", " ".join(cards))
    rows = usual.tab.locator("#coups .coup").evaluate_all(
        """(rows) => rows.map((row) => [...row.querySelectorAll(".held, .result")].map(
            (part) => [...part.childNodes].map((node) => node.textContent).join(" ")))"""
    )
    beads = []
    while len(cards) >= 6:
        coup = exact.deal(cards[:6])
        hands = [f"{hand} {hand.total}".replace("T", "10") for hand in (coup.player, coup.banker)]
        assert rows[len(beads)] == [*hands, coup.winner.capitalize()]
        beads.append([coup.winner[0].upper(), len(beads) // 6 + 1, len(beads) % 6 + 1])
        cards = cards[len(coup.from_shoe) :]
    assert usual.tab.locator("#bead-plate").evaluate(READ_ROAD)[: len(beads)] == beads


@pytest.mark.parametrize(
    ("results", "road"),
    [
        ("T", "T/:1,1"),
        ("TBTPPTB", "B/2:1,1 P:2,1 P/:2,2 B:3,1"),
        (
            "BBBBBBBBPPPPPPPB",  # the first tail makes the second turn a row earlier
            "B:1,1 B:1,2 B:1,3 B:1,4 B:1,5 B:1,6 B:2,6 B:3,6 "
            "P:2,1 P:2,2 P:2,3 P:2,4 P:2,5 P:3,5 P:4,5 B:3,1",
        ),
    ],
)
def test_the_big_road(usual, results, road):
    usual.go_to("decks=inf&gone=" + ",".join(COUPS[each] for each in results).replace(" ", ","))
    marks = usual.tab.locator("#big-road").evaluate(READ_ROAD)
    assert " ".join(f"{mark}:{column},{row}" for mark, column, row in marks) == road


def test_an_earlier_card_is_replaced_inserted_or_removed_and_the_later_ones_stay(usual):
    usual.enter("#list", "9 K K K (5) 8 7 Q Q 2 3")
    usual.tab.click('#coups [data-step="1"]')
    assert "Banker's K in coup 1" in usual.text("#correction p")
    usual.tap("9")
    assert usual.gone() == "9,9,K,K,(5),8,7,Q,Q,2,3"
    assert usual.texts("#coups .result") == ["Tie", "Player", ""]
    usual.tab.click('#coups [data-step="4"]')
    usual.tab.keyboard.type("10")
    assert usual.gone() == "9,9,K,K,(T),8,7,Q,Q,2,3"
    usual.tab.click('#coups [data-step="5"]')
    usual.tab.click("#insert")
    usual.tap("A")
    assert usual.gone() == "9,9,K,K,(T),A,8,7,Q,Q,2,3"
    usual.tab.click('.felt [data-step="11"]')
    usual.tab.click("#remove")
    usual.tab.click('#coups [data-step="0"]')
    usual.tap("?")
    assert "must be known" in usual.text("#keypad-refusal")
    usual.tab.keyboard.press("Escape")
    usual.tap("4")
    assert usual.figures() == library_figures(Shoe.decks(8).without("9 9 K K T A 8 7 Q Q 2 4"))


def test_a_correction_that_the_shoe_cannot_hold_changes_nothing(usual):
    usual.go_to("decks=1&gone=2,5,5,5,5")
    usual.tab.click('#coups [data-step="0"]')
    usual.tap("5")
    assert usual.text("#keypad-refusal") == "No 5 is left in the shoe."
    assert usual.gone() == "2,5,5,5,5"


def test_undo_and_redo_take_a_pasted_list_in_one_step(usual):
    usual.tap("A")
    usual.enter("#list", "2 3 4 5 6 7 8")
    usual.tab.click("#undo")
    assert usual.gone() == "A"
    usual.tab.click("#redo")
    assert usual.gone() == "A,2,3,4,5,6,7,8"
    for keys, gone in [("Control+z", "A"), ("Backspace", ""), ("Shift+Backspace", "A")]:
        usual.tab.keyboard.press(keys)
        assert usual.gone() == gone
    usual.tap("K")
    assert usual.tab.get_attribute("#redo", "aria-disabled") == "true"


def test_burned_cards_go_to_no_hand_and_unseen_ones_change_no_odds(usual):
    fresh = usual.figures()
    usual.tap("?")
    usual.tab.keyboard.press("?")
    usual.enter("#list", "?=5")
    assert usual.all_figures() == fresh
    assert usual.text("#shoe-summary") == "8 decks, 409 of 416 cards left"
    assert "7 cards unseen" in usual.text("#averages")
    usual.tab.check("#burn")
    usual.tap("7")
    usual.tab.fill("#list", "K=3 5")
    usual.tab.click("#burn-list")
    usual.tab.reload()
    assert usual.all_figures() == library_figures(Shoe.decks(8).without("7 K=3 5"))
    usual.go_to("decks=1&gone=?=49")
    assert "with 3 cards left" in usual.text("#no-figures")


def test_a_new_shoe_can_be_taken_back_after_a_reload(usual):
    usual.go_to("decks=6&gone=A,(2),3")
    before = usual.all_figures()
    usual.tab.click("#new-shoe")
    usual.tab.click("#new-shoe")
    usual.enter("#decks", "2")
    usual.tap("K")
    usual.tab.reload()
    usual.tab.click("#undo")
    assert usual.all_figures() == library_figures(Shoe.decks(2))
    usual.tab.click("#undo")
    assert (usual.gone(), usual.all_figures()) == ("A,(2),3", before)


@pytest.mark.parametrize("control", ["#new-shoe", '[data-card="5"]', "#undo", "#table .choice"])
def test_space_and_enter_do_not_press_the_last_control_again(usual, control):
    usual.tap("2", "3")
    usual.tab.click(control)
    gone, burning = usual.gone(), usual.tab.is_checked("#burn")
    usual.tab.keyboard.type(" \n")
    assert (usual.gone(), usual.tab.is_checked("#burn")) == (gone, burning)
    usual.tab.focus("#new-shoe")
    usual.tab.keyboard.type("K 9\n")
    assert usual.gone() == ",".join(filter(None, [gone, "(K),(9)" if burning else "K,9"]))


def test_keys_deal_what_was_typed(usual):
    usual.tab.keyboard.type("1 5 10 1 0 k, 110")
    assert usual.gone() == "A,5,T,A,0,K,A,T"
    usual.tab.keyboard.press("Backspace")
    assert usual.gone() == "A,5,T,A,0,K,A"
    usual.go_to("start=TJ4444")  # a 10 needs no ace
    usual.tab.keyboard.type("10")
    assert (usual.gone(), usual.text("#keypad-refusal")) == ("T", "")


@pytest.mark.parametrize(("slip", "cause"), [("s", "The cards are A"), ("5", "No 5 is left")])
def test_a_key_that_dealt_nothing_is_not_forgotten_as_the_typing_goes_on(usual, slip, cause):
    usual.go_to("decks=1&gone=(5=4)")
    usual.tab.keyboard.type(f"K {slip} 10 9")
    assert usual.gone() == "(5=4),K,T,9"
    assert usual.text("#keypad-refusal").startswith(f"'{slip}' dealt nothing. {cause}")
    usual.tab.keyboard.press("Escape")
    assert usual.text("#keypad-refusal") == ""


def test_the_table_says_why_it_has_no_chances(usual):
    for address, words in [
        ("decks=8", "Deal a card to see this coup's chances."),
        ("gone=9,K,K,K", "The next card starts coup 2."),
        ("start=KKK22&gone=K,K,K", "The cards may run out before this coup ends."),
        ("start=9KKKK2&gone=9,K,K,K", "The shoe is finished."),
    ]:
        usual.go_to(address)
        assert usual.tab.inner_text("#this-coup").strip() == words
        assert usual.coup_figures() == {}
