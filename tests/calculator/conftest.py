"""One headless Chromium for all of the page's tests."""

import pytest

import exact
from tests.calculator.browser import find_browser, running_browser
from tests.calculator.visitor import Visitor


# Playwright keeps an event loop running, so it must stop before any other package's tests.
@pytest.fixture(scope="package")
def tab():
    pytest.importorskip("playwright")
    if find_browser() is None:
        pytest.skip("The page's tests need Chromium. Install it, or set EXACT_TEST_BROWSER.")
    with running_browser() as browser:
        context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
        context.set_default_timeout(20_000)
        yield context.new_page()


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
