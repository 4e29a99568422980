"""The page on a phone, from the keyboard, through a screen reader, and in both colour schemes."""

import re

import pytest

from exact import Shoe
from tests.calculator.visitor import DESKTOP, IN_BROWSER, PHONE, library_figures

pytestmark = IN_BROWSER

# A coup is under way, a bet favours the bettor, and a pay has been changed.
BUSY = "decks=8&gone=(8=20,9=20),9,9,K,K,A,2,4,3,5&pays.tie.1=9"

OPEN_EVERYTHING = """() => new Promise((done) => {
    for (const details of document.querySelectorAll("details")) details.open = true;
    requestAnimationFrame(() => requestAnimationFrame(done));
})"""

# The colour of each piece of text, and of the nearest background behind it.
READ_COLOURS = """() => [...document.querySelectorAll("body *")]
    .filter((element) => element.checkVisibility())
    .filter((element) => [...element.childNodes].some((n) => n.nodeType === 3 && n.data.trim()))
    .map((element) => {
        let behind = element;
        while (getComputedStyle(behind).backgroundColor === "rgba(0, 0, 0, 0)") {
            behind = behind.parentElement;
        }
        return [getComputedStyle(element).color, getComputedStyle(behind).backgroundColor];
    })"""


def luminance(colour):
    """Relative luminance, as WCAG 2 defines it."""
    total = 0
    for weight, level in zip([0.2126, 0.7152, 0.0722], re.findall(r"\d+", colour), strict=True):
        share = int(level) / 255
        total += weight * (share / 12.92 if share <= 0.04045 else ((share + 0.055) / 1.055) ** 2.4)
    return total


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_has_enough_contrast(usual, scheme):
    usual.tab.emulate_media(color_scheme=scheme)
    usual.go_to(BUSY)
    usual.tab.check("#burn")
    usual.enter("#decks", "x")
    usual.tab.click('#coups [data-step="2"]')
    usual.tab.evaluate(OPEN_EVERYTHING)
    pairs = {tuple(pair) for pair in usual.tab.evaluate(READ_COLOURS)}
    assert len(pairs) > 10
    for pair in pairs:
        darker, lighter = sorted(map(luminance, pair))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, pair


@pytest.mark.parametrize("screen", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_nothing_is_wider_than_the_screen(usual, screen):
    usual.tab.set_viewport_size(screen)
    for address in [BUSY, "decks=1000000000000&gone=5", "shoe=K=10000000,5,6", "x" * 200]:
        usual.go_to(address)
        usual.tab.evaluate(OPEN_EVERYTHING)
        assert usual.tab.evaluate("document.documentElement.scrollWidth") <= screen["width"]


@pytest.mark.parametrize("screen", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_the_keys_stay_put_through_a_coup(usual, screen):
    usual.tab.set_viewport_size(screen)
    place = usual.tab.locator("#undo").bounding_box()
    for card in "A2435K9?":
        usual.tab.keyboard.press(card)
        assert usual.tab.locator("#undo").bounding_box() == place
    assert place["y"] + place["height"] <= screen["height"]


@pytest.mark.parametrize("screen", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_each_sides_chance_lies_under_its_own_hand(usual, screen):
    usual.tab.set_viewport_size(screen)
    usual.tap("2", "K")
    for side in ("player", "banker"):
        hand = usual.tab.locator(f".hand.{side}").bounding_box()
        chance = usual.tab.locator(f'[data-figure="coup:{side}"]').bounding_box()
        assert hand["x"] < chance["x"] + chance["width"] / 2 < hand["x"] + hand["width"]


def test_every_control_has_a_name(usual):
    usual.go_to(BUSY)
    usual.tab.evaluate(OPEN_EVERYTHING)
    tree = usual.tab.context.new_cdp_session(usual.tab).send("Accessibility.getFullAXTree")
    roles = {"button", "textbox", "checkbox", "DisclosureTriangle", "table", "region"}
    controls = [node for node in tree["nodes"] if node.get("role", {}).get("value") in roles]
    names = [node["name"]["value"] for node in controls]
    assert len(names) > 80
    assert all(names)
    assert "8, 12 left" in names
    assert any(name.startswith("Dragon 7 Favours bettor") for name in names)


def test_tab_and_enter_deal_a_card_and_keep_the_focus(usual):
    for _ in range(3):  # New shoe, A, 2
        usual.tab.keyboard.press("Tab")
    usual.tab.keyboard.press("Enter")
    usual.tab.keyboard.press("Space")
    assert usual.figures() == library_figures(Shoe.decks(8).without("2 2"))


def test_shortcuts_leave_fields_alone_and_can_be_turned_off(usual):
    usual.tab.locator("#list").press_sequentially("K5")
    usual.tab.keyboard.press("Backspace")
    assert usual.tab.input_value("#list") == "K"
    usual.tab.uncheck("#shortcuts")
    usual.tab.keyboard.press("K")
    assert usual.figures() == library_figures(Shoe.decks(8))


def test_each_card_is_announced_and_the_figures_after_each_coup(usual):
    status = usual.tab.locator("#announcement")
    usual.tab.keyboard.type("9")
    assert status.text_content().startswith(
        "Player has 9: 9. The next card goes to Banker. This coup"
    )
    usual.tab.keyboard.type("2K3")
    assert "Player wins, 9-5. Next coup: Banker 45." in status.text_content()
    assert status.text_content().endswith("No bet shown favours the bettor.")


def test_on_a_phone_the_forms_come_before_the_bets(usual):
    usual.tab.set_viewport_size(PHONE)
    tops = [usual.tab.locator(panel).bounding_box()["y"] for panel in ("#table", "#shoe", "#edges")]
    assert tops == sorted(tops)


@pytest.mark.parametrize("width", [900, 1300])
def test_on_a_desktop_every_button_of_the_forms_can_be_reached_with_bets_open(usual, width):
    usual.tab.set_viewport_size({"width": width, "height": 740})
    usual.tab.evaluate(OPEN_EVERYTHING)
    usual.tab.evaluate("scrollTo(0, 2500)")
    usual.tab.mouse.move(150, 400)
    usual.tab.mouse.wheel(0, 900)
    usual.tab.wait_for_function("() => document.querySelector('.controls').scrollTop > 300")
    usual.tab.evaluate("document.querySelector('.controls').scrollTop = 10000")
    assert usual.can_see('#counts-form [type="submit"]')
    assert usual.can_see("#burn-list")
    assert 2000 < usual.tab.evaluate("scrollY") < 4000


@pytest.mark.parametrize("screen", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_a_refusal_is_brought_into_sight(usual, screen):
    usual.tab.set_viewport_size(screen)
    panel = usual.open_bet("dragon-bonus-banker")
    for row in (1, 8):
        field = usual.tab.locator(f"{panel} tbody:nth-of-type({row}) input")
        field.evaluate("(field) => field.scrollIntoView({ block: 'end' })")
        field.fill("abc")
        assert usual.can_see(f"{panel} tbody:nth-of-type({row}) .refusal")
    for form in ("list", "decks"):
        usual.enter(f"#{form}", "x")
        assert usual.can_see(f"#{form}-refusal")
    usual.go_to("shoe=KKK444")
    usual.tab.click("h1")  # so that the key goes to no field
    usual.tab.evaluate("scrollTo(0, 3000)")
    usual.tab.keyboard.press("5")
    assert usual.can_see("#keypad-refusal")
