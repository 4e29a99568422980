"""The page's size and speed: `python -m tests.calculator.measure`.

With `--screenshot`, it draws docs/page.png instead.
"""

import sys
import tempfile
import time
from pathlib import Path

import exact
from exact.calculator.page import USUAL_BETS
from tests.calculator.browser import running_browser
from tests.calculator.visitor import shuffled

SCREENSHOT = Path(__file__).parents[2] / "docs" / "page.png"
TAPS = 60

# Twenty bets each. The second lot are those of the catalogue with the most terms.
SHOWN = {
    "the usual bets and six more": ",".join(USUAL_BETS)
    + ",ez-banker,no-commission-banker,tiger-pair,big-tiger,small-tiger,lucky-nines",
    "the largest bets": "multiplier-player,multiplier-banker,multiplier-tie,contrast-bonus,"
    "lucky-8-player,lucky-8-banker,lucky-win-player,rabbit-play-banker,rabbit-play-player,"
    "cow-cow-banker,cow-cow-player,super-tie,lucky-match,knockout-player,knockout-banker,"
    "fabulous-baccarat-banker,fabulous-baccarat-player,ez-banker,no-commission-banker,monkey-6",
}

# In the screenshot, Banker is about to draw and a bet favours the bettor.
SEED = 12
DEALT = 281

# The page is laid out again after each tap, as it would be before the next frame.
TAP = """(cards) => {
    for (const card of cards) {
        document.querySelector(`[data-card="${card}"]`).click();
        document.body.offsetHeight;
    }
}"""


def thread_seconds(session):
    """The processor time that the page's main thread has used."""
    metrics = session.send("Performance.getMetrics")["metrics"]
    return next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")


def tap_milliseconds(browser, path, decks, bets):
    """The mean time for a tap late in a shoe, when the charts and the address are longest."""
    cards = shuffled(8, 1)
    tab = browser.new_page()
    tab.goto(f"{path.as_uri()}#decks={decks}&gone={','.join(cards[:340])}&bets={bets}")
    assert tab.locator(".edge[data-exact]").count() == 20
    session = tab.context.new_cdp_session(tab)
    session.send("Performance.enable")
    before = thread_seconds(session)
    tab.evaluate(TAP, cards[340 : 340 + TAPS])
    seconds = thread_seconds(session) - before
    tab.close()
    return 1000 * seconds / TAPS


def print_figures(browser, path):
    before = time.process_time()
    path.write_text(exact.page())
    seconds = time.process_time() - before
    print(f"The catalogue: {path.stat().st_size / 1000:,.0f} kB, written in {seconds:.1f} s")
    print(f"A tap with 20 bets shown, in Chromium {browser.version}:")
    for name, bets in SHOWN.items():
        for decks in (8, 10**6):
            print(
                f"  {name}, {decks:,} decks: {tap_milliseconds(browser, path, decks, bets):.0f} ms"
            )


def draw_screenshot(browser, path):
    path.write_text(exact.page())
    tab = browser.new_page(viewport={"width": 1280, "height": 860}, device_scale_factor=1.5)
    tab.goto(f"{path.as_uri()}#decks=8&gone={','.join(shuffled(8, SEED)[:DEALT])}")
    tab.screenshot(path=SCREENSHOT)


if __name__ == "__main__":
    job = draw_screenshot if "--screenshot" in sys.argv else print_figures
    with tempfile.TemporaryDirectory() as folder, running_browser() as browser:
        job(browser, Path(folder, "calculator.html"))
