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


def test_a_return_table_may_have_a_thousand_rows_and_no_more():
    def bet(rows):  # one of them is for losing
        faces = "".join(f"{face} = 1\n" for face in range(1, rows))
        return exact.Bet.parse(f'line = [{{ when = "tie", wins = "die" }}]\n[random.die]\n{faces}')

    assert '"pays":"999"' in exact.page(bets=bet(1000))
    with pytest.raises(exact.InputError, match="can pay in 1,001 ways"):
        exact.page(bets=bet(1001))


def test_bets_with_too_many_terms_are_refused(monkeypatch):
    monkeypatch.setattr("exact.calculator.polynomials.MAX_TERMS", 2)
    with pytest.raises(exact.InputError, match="too many for a page"):
        exact.page(bets="lucky-6")
