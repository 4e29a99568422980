"""One headless Chromium for all of the page's tests.

It is found on the PATH. If EXACT_TEST_BROWSER names one, that is used, and nothing is skipped.
"""

import os
import shutil

import pytest

import exact
from tests.calculator.visitor import Visitor

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def find_browser():
    if named := os.environ.get("EXACT_TEST_BROWSER"):
        return shutil.which(named) or pytest.fail(f"EXACT_TEST_BROWSER: there is no {named}")
    for name in BROWSERS:
        if path := shutil.which(name):
            return path
    pytest.skip("The page's tests need Chromium. Install it, or set EXACT_TEST_BROWSER.")


# Playwright keeps an event loop running, so it must stop before any other package's tests.
@pytest.fixture(scope="package")
def tab():
    from playwright.sync_api import sync_playwright

    path = find_browser()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=[*QUIET, "--disable-gpu"])
        yield browser.new_page()
        browser.close()


@pytest.fixture(scope="package")
def usual_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "calculator.html"
    path.write_text(exact.page())
    return path


@pytest.fixture
def visitor(tab, tmp_path):
    """Whatever the test does, the page must raise no error and ask for nothing."""
    visitor = Visitor(tab, tmp_path)
    yield visitor
    visitor.leave()
    assert visitor.errors == []
    assert visitor.requests == []


@pytest.fixture
def usual(visitor, usual_file):
    """A visitor to the page that `exact page` writes by default."""
    visitor.open(usual_file)
    return visitor
