"""Finding and starting headless Chromium."""

import os
import shutil
from contextlib import contextmanager

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-sync",
]


def find_browser():
    """The one that EXACT_TEST_BROWSER names, which must then start; or else any on the PATH."""
    if named := os.environ.get("EXACT_TEST_BROWSER"):
        return shutil.which(named) or named
    return next(filter(None, map(shutil.which, BROWSERS)), None)


@contextmanager
def running_browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser(), args=FLAGS)
        yield browser
        browser.close()
