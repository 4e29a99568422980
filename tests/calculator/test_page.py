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


def test_the_usual_page_is_ascii_and_under_a_megabyte(usual_file):
    assert usual_file.read_bytes().isascii()
    assert usual_file.stat().st_size < 10**6


def test_the_command_writes_what_the_function_returns(run):
    result = run("--decks 6 --remove K --commission 4% --out six.html")
    assert (result.exit_code, result.output) == (0, "")
    assert Path("six.html").read_text() == exact.page(Shoe.decks(6).without("K"), commission="4%")


def test_the_page_can_go_to_standard_output(run):
    bet = exact.Bet.load("lucky-6").with_pays("liberal")
    assert run("--bet lucky-6 --pays liberal --out -").stdout == exact.page(bets=bet)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", "Missing option '--out'"),
        ("--out odds.csv", "End it in .html"),
        ("--out missing/odds.html", "Cannot write"),
        ("--bet perfect-pair --out odds.html", "Perfect Pair reads suits"),
        ("--bet banker --bet seven-up-player --out odds.html", "belong to different games"),
        ("--shoe TTT44 --out odds.html", "A coup can run out of cards"),
    ],
)
def test_a_refusal_leaves_no_file(run, line, words):
    result = run(line)
    assert result.exit_code == 2
    assert words in result.stderr
    assert list(Path().iterdir()) == []


def test_lucky_cards_are_refused_with_the_reason():
    bet = exact.Bet.parse(
        """name = "Bolt"
        lucky_cards = { how_many = 1, multiplier = 2 }
        line = [{ when = "player.wins", wins = "lucky(player.cards)" }]
        """
    )
    with pytest.raises(exact.InputError, match="Bolt has lucky cards, which need suits"):
        exact.page(bets=bet)


@pytest.mark.parametrize(
    ("limit", "words"), [("MAX_ROWS", "can pay in 3 ways"), ("MAX_TERMS", "too many for a page")]
)
def test_bets_too_large_for_a_page_are_refused(monkeypatch, limit, words):
    monkeypatch.setattr(f"exact.calculator.bet_data.{limit}", 2)
    with pytest.raises(exact.InputError, match=words):
        exact.page(bets="lucky-6")
