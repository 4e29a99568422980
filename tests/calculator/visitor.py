"""Using the page as a visitor does, and working out what it should show."""

import random
from urllib.parse import parse_qs

import pytest

import exact
from exact.calculator.page import USUAL_BETS

# The group keeps these tests in one process, where they share a browser and a page.
IN_BROWSER = [pytest.mark.slow, pytest.mark.xdist_group("browser")]

RANKS = "A23456789TJQK"

DESKTOP = {"width": 1200, "height": 900}
PHONE = {"width": 360, "height": 740}

READ_FIGURES = """() => Object.fromEntries(
    [...document.querySelectorAll("[data-figure][data-exact]")]
        .map(({ dataset }) => [dataset.figure, dataset.exact]))"""

# Resolves once the page's own listener, which was added first, has run.
CHANGE_ADDRESS = """(hash) => new Promise((done) => {
    history.replaceState(null, "", "#");
    addEventListener("hashchange", () => done(), { once: true });
    location.hash = hash;
})"""

SUBMIT = """([selector, text]) => {
    const field = document.querySelector(selector);
    field.value = text;
    field.form ? field.form.requestSubmit() : field.dispatchEvent(new Event("change"));
}"""

IS_IN_SIGHT = """(element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const shows = (y) => element.contains(document.elementFromPoint((left + right) / 2, y));
    return bottom > top && shows(top + 2) && shows(bottom - 2);
}"""


class Visitor:
    def __init__(self, tab, folder):
        self.tab = tab
        self.folder = folder
        self.errors = []
        self.requests = []
        self._listeners = {
            "pageerror": lambda error: self.errors.append(error),
            "console": lambda message: self.errors.append(message.text),
            "request": lambda request: self._note(request),
        }
        for event, listener in self._listeners.items():
            tab.on(event, listener)
        tab.set_viewport_size(DESKTOP)
        tab.emulate_media(color_scheme="light")

    def _note(self, request):
        if not (request.is_navigation_request() and request.url.startswith("file:")):
            self.requests.append(request.url)

    def leave(self):
        for event, listener in self._listeners.items():
            self.tab.remove_listener(event, listener)

    def open(self, path, address=""):
        self.tab.goto("about:blank")  # or else the browser might only change the address
        self.tab.goto(path.as_uri() + address)

    def open_page_of(self, *shoe, **options):
        path = self.folder / "calculator.html"
        path.write_text(exact.page(*shoe, **options))
        self.open(path)

    def go_to(self, address):
        self.tab.evaluate(CHANGE_ADDRESS, address)

    def address(self):
        return self.tab.evaluate("location.hash")

    def all_figures(self):
        return self.tab.evaluate(READ_FIGURES)

    def figures(self):
        """Those of the next coup."""
        return {name: x for name, x in self.all_figures().items() if not name.startswith("coup:")}

    def coup_figures(self):
        return {name: x for name, x in self.all_figures().items() if name.startswith("coup:")}

    def gone(self):
        return parse_qs(self.address()[1:]).get("gone", [""])[0]

    def can_see(self, selector):
        """Whether all of it is on the screen, with nothing in front of it."""
        return self.tab.locator(selector).evaluate(IS_IN_SIGHT)

    def text(self, selector):
        return self.tab.text_content(selector)

    def texts(self, selector):
        return self.tab.locator(selector).all_text_contents()

    def enter(self, selector, text):
        """Fill a field and send it, in one quick step."""
        self.tab.evaluate(SUBMIT, [selector, text])

    def tap(self, *ranks):
        for rank in ranks:
            self.tab.click(f'[data-card="{rank}"]')

    def open_bet(self, key):
        """Gives the selector of the bet's panel."""
        panel = f'.bet:has([data-figure="edge:{key}"])'
        self.tab.click(f"{panel} summary")
        self.tab.wait_for_selector(f"{panel} .exact-edge:not(:empty)")
        return panel


def shoe_in(address):
    (cards,) = parse_qs(address.removeprefix("#"))["shoe"]
    return exact.Shoe.parse(cards)


def shuffled(decks, seed=0):
    cards = list(RANKS * 4 * decks)
    random.Random(seed).shuffle(cards)
    return cards


def library_figures(shoe, bets=USUAL_BETS, tableau=None):
    """The next coup's fractions. A bet that the library refuses has none."""
    odds = exact.odds(shoe, tableau=tableau)
    figures = {"banker": odds.banker, "player": odds.player, "tie": odds.tie}
    for bet in map(exact.Bet.load, bets):
        try:
            figures[f"edge:{bet.key}"] = exact.house_edge(bet, shoe, tableau=tableau)
        except exact.InputError:
            continue
    return {name: str(figure) for name, figure in figures.items()}


def coup_figures(shoe, player, banker, tableau=None):
    """The fractions of a coup under way, whose cards are still in the shoe."""
    odds = exact.odds(shoe, player=player or None, banker=banker or None, tableau=tableau)
    return {f"coup:{side}": str(getattr(odds, side)) for side in ("banker", "player", "tie")}


def is_refused(call, *arguments, **options):
    try:
        call(*arguments, **options)
    except exact.InputError:
        return True
    return False
