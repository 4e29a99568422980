"""The figures in docs/page.md: `python -m tests.calculator.measure`.

With `--screenshot`, it draws docs/page.png instead.
"""

import random
import sys
import tempfile
from pathlib import Path

import exact
from tests.calculator.browser import running_browser

SCREENSHOT = Path(__file__).parents[2] / "docs" / "page.png"
TAPS = 60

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


def shuffled_shoe(seed):
    cards = list("A23456789TJQK" * 32)
    random.Random(seed).shuffle(cards)
    return cards


def thread_seconds(session):
    """The processor time that the page's main thread has used."""
    metrics = session.send("Performance.getMetrics")["metrics"]
    return next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")


def tap_milliseconds(browser, path, decks):
    """The mean time for a tap late in a shoe, when the charts and the address are longest."""
    cards = shuffled_shoe(1)
    tab = browser.new_page()
    tab.goto(f"{path.as_uri()}#decks={decks}&gone={','.join(cards[:340])}")
    session = tab.context.new_cdp_session(tab)
    session.send("Performance.enable")
    before = thread_seconds(session)
    tab.evaluate(TAP, cards[340 : 340 + TAPS])
    seconds = thread_seconds(session) - before
    tab.close()
    return 1000 * seconds / TAPS


def print_figures(browser, path):
    print(f"Chromium {browser.version}")
    for name, bets in [("usual bets", None), ("monkey-6", "monkey-6")]:
        path.write_text(exact.page(bets=bets))
        print(f"{name}: {path.stat().st_size / 1000:.0f} kB")
        for decks in (8, 10**6):
            print(f"  {decks:,} decks: {tap_milliseconds(browser, path, decks):.1f} ms a tap")


def draw_screenshot(browser, path):
    path.write_text(exact.page())
    tab = browser.new_page(viewport={"width": 1080, "height": 886}, device_scale_factor=1.5)
    tab.goto(f"{path.as_uri()}#decks=8&gone={','.join(shuffled_shoe(SEED)[:DEALT])}")
    tab.screenshot(path=SCREENSHOT)


if __name__ == "__main__":
    job = draw_screenshot if "--screenshot" in sys.argv else print_figures
    with tempfile.TemporaryDirectory() as folder, running_browser() as browser:
        job(browser, Path(folder, "calculator.html"))
