"""Writing the page, from Python and from the command line. These need no browser."""

from pathlib import Path

import pytest
from click.testing import CliRunner

import exact
from exact import Shoe
from exact.cli.group import cli


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line: CliRunner().invoke(cli, ["page", *line.split()], catch_exceptions=False)


def test_the_command_writes_what_the_function_returns(run):
    result = run("--decks 6 --remove K --bet banker --commission 4% --out six.html")
    assert (result.exit_code, result.output) == (0, "")
    assert Path("six.html").read_text() == exact.page(
        Shoe.decks(6).without("K"), bets="banker", commission="4%"
    )
    assert Path("six.html").read_bytes().isascii()


def test_the_page_can_go_to_standard_output(run):
    bet = exact.Bet.load("lucky-6").with_pays("liberal")
    assert run("--bet lucky-6 --pays liberal --out -").stdout == exact.page(bets=bet)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", "Missing option '--out'"),
        ("--out odds.csv", "End it in .html"),
        ("--bet tie --out missing/odds.html", "Cannot write"),
        ("--bet banker --bet seven-up-player --out odds.html", "different games"),
        ("--shoe TTT44 --out odds.html", "A coup can run out of cards"),
    ],
)
def test_a_refusal_leaves_no_file(run, line, words):
    result = run(line)
    assert result.exit_code == 2
    assert words in result.stderr
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(
    ("module", "limit", "words"),
    [
        ("page", "MAX_ROWS", "can pay in 3 ways"),
        ("polynomials", "MAX_TERMS", "too many for a page"),
    ],
)
def test_bets_too_large_for_a_page_are_refused(monkeypatch, module, limit, words):
    monkeypatch.setattr(f"exact.calculator.{module}.{limit}", 2)
    with pytest.raises(exact.InputError, match=words):
        exact.page(bets="lucky-6")
