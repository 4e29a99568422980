import csv
import io
import json
import pickle
import re
import shlex
from fractions import Fraction

import openpyxl
import pytest
import sympy

import exact
from exact.cli.group import cli
from tests import surface
from tests.helpers import DRAGON_TAGS, fraction, refused, run, run_json

QUICK = ("odds", "sheet", "formula", "batch", "track", "tables NAME", "risk")


@pytest.fixture(autouse=True)
def eighty_columns(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")


@pytest.mark.parametrize(
    "name", [x if x in QUICK else pytest.param(x, marks=pytest.mark.slow) for x in surface.RUNS]
)
def test_every_command_in_every_format(name, tmp_path):
    arguments, stdin, status = surface.RUNS[name]

    def text(*more):
        return run(*arguments, *more, stdin=stdin, status=status).stdout

    assert max(map(len, text("--format", "table").splitlines())) <= 80
    assert len(set(map(len, csv.reader(io.StringIO(text("--format", "csv")))))) == 1
    assert re.search(r"^\|(---\||--:\|)+$", text("--format", "markdown"), re.MULTILINE)
    assert text("--format", "html").endswith("</html>\n")
    assert "My 100\\% title" in text("--format", "latex", "--title", "My 100% title")
    book = run(*arguments, "--format", "xlsx", stdin=stdin, status=status).stdout_bytes
    assert openpyxl.load_workbook(io.BytesIO(book)).worksheets[0].max_row > 1
    if not name.startswith("tables") and name != "bets NAME":
        assert text("--out", tmp_path / "out.json") == ""
        assert json.loads((tmp_path / "out.json").read_text()) == json.loads(
            text("--format", "json")
        )


def test_every_result_shows_as_a_table_and_pickles():
    for result in surface.results()[0]:
        assert "───" in str(result)
        assert "<table>" in (result._repr_html_() or "") or result._repr_latex_()
        again = pickle.loads(pickle.dumps(result))
        assert exact.render(again, "json") == exact.render(result, "json")


def test_a_title_heads_the_report_in_every_format(tmp_path):
    title = "Table 3: $5 <b>"
    assert run("odds", "--title", title).stdout.startswith(title + "\n")
    assert run_json("odds", "--title", title)["title"] == title
    assert (
        "<h1>Table 3: $5 &lt;b&gt;</h1>" in run("odds", "--title", title, "--format", "html").stdout
    )
    run("grid", "--rows", "size", "--title", title, "--plot", picture := tmp_path / "a.svg")
    assert "Table 3: $5 &lt;b&gt;" in picture.read_text()


def test_help_has_examples_that_parse():
    assert "Price a bet:" in run("--help").stdout
    assert run("--version").stdout == f"exact {exact.__version__}\n"
    for name in cli.list_commands(None):
        command = cli.get_command(None, name)
        examples = re.findall(rf"^ +exact {name}\b(.*)", run(name, "--help").stdout, re.MULTILINE)
        assert examples
        for example in examples:
            command.make_context(name, shlex.split(example))


@pytest.mark.parametrize(
    "options",
    [
        "--shoe '0=3 4=3'",
        "--counts 3,0,0,0,3,0,0,0,0,0 --order 0-9",
        "--counts 0,0,0,3,0,0,0,0,0,3 --order A-T",
        "--counts 0,0,0,3,0,0,0,0,0,1,1,0,1",
        "--shoe KKK444A9 --remove ace --remove 9",
    ],
)
def test_shoe_options(options):
    chances = run_json("odds", *shlex.split(options))["probability"]
    assert [chance["exact"] for chance in chances.values()] == ["3/10", "1/2", "1/5"]


def test_pays_and_replacement():
    bets = run_json("odds", "--commission", "2.75%", "--tie-pays", "10 for 1")["bets"]
    assert [round(bets[x]["house_edge"]["value"], 5) for x in ("banker", "tie")] == [
        0.00026,
        0.04844,
    ]
    tie = run_json("odds", "--decks", 3, "--replace")["probability"]["tie"]
    assert fraction(tie) == Fraction(460601, 4826809)
    assert "** BETTOR **" in run("odds", "--commission", "0%").stdout


def test_no_number_is_cut(monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    odds = exact.odds(exact.Shoe.decks(10**6))
    words = run("odds", "--decks", 10**6, "--digits", 60).stdout.split()
    assert str(odds.banker) in words and f"{odds.combinations.total:,}" in words
    assert f"{sympy.N(100 * sympy.S(odds.banker), 62)}%" in words


def test_the_formula_is_for_sympy():
    edge = sympy.sympify(run_json("formula", "banker")["house_edge"])
    assert edge.subs("d", 8) == exact.house_edge("banker")
    assert r"\frac{4 d + 11}{52 d - 1}" in run("formula", "player-pair", "--latex").stdout


def test_a_catalogue_file_is_a_start_for_ones_own(tmp_path):
    run("bets", "dragon-7", "--out", path := tmp_path / "mine.toml")
    assert fraction(run_json("sheet", path)["house_edge"]) == exact.house_edge("dragon-7")
    assert "being read" in refused("sheet", path, "--out", path)
    assert "being read" in refused("odds", "--bet", path, "--out", path)


def test_a_users_text_stays_text(tmp_path):
    name = "=1+1 <script>[red]a|b</script> *x* \\u001b[2J"
    text = f'name = "{name}"\nrule = "{name}"\n[[line]]\nname = "{name}"\nwhen = "tie"\npays = 8'
    (path := tmp_path / "bet.toml").write_text(text)
    shown = {
        x: run("sheet", path, "--format", x).stdout for x in ("table", "csv", "markdown", "html")
    }
    assert "[red]" in shown["table"] and "\x1b" not in shown["table"]
    assert "<script" not in shown["html"] + shown["markdown"] and r"a\|b" in shown["markdown"]
    assert not any(
        cell.startswith("=") for row in csv.reader(io.StringIO(shown["csv"])) for cell in row
    )


def test_a_count_by_depth_is_plotted(tmp_path):
    count = ("count", "dragon-7", "--tags", DRAGON_TAGS, "--trigger", 4, "--decks", 1)
    assert len(run_json(*count, "--plot", tmp_path / "a.pdf")["depths"]) > 10
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("odss", "Did you mean 'odds'"),
        ("odds --shoe Z", "not a card"),
        ("odds --shoe K=-1", "whole number"),
        ("odds --shoe K=1.5", "whole number"),
        ("odds --shoe ''", "empty"),
        ("odds --shoe 32,32,32,32,32,32,32,32,32,128", "--counts"),
        ("odds --remove 'two kings'", "K=2"),
        ("odds --bet lucky-6 --pays 1,000", "not 1,000"),
        ("odds --decks 100 --remove 5=1,000", "thousands"),
        ("odds --tie-pays 9%", "not a pay"),
        ("count tie --tags 8=1 --trigger 4 --workers abc", "workers"),
        ("count tie --tags 8=1 --trigger 4 --order any", "unknown"),
        ("count tie --perfect --shoe '0=50000 4=50000' --left 20000", "1,000 digits"),
        ("odds --shoe TTT44", "2/5"),
        ("odds --decks 1 --remove K=5", "holds 4"),
        ("odds --decks inf --remove K", "infinite"),
        ("odds --counts 1,2,3,4,5,6,7,8,9,10", "--order 0-9"),
        ("odds --decks 6 --shoe TTT444", "only one"),
        ("odds --decks 6 --decks 8", "more than once"),
        ("odds --commission 5", "write 5%"),
        ("odds --bet dragon-7 --commission 4%", "not chosen"),
        ("odds --bet dragon7", "Did you mean 'dragon-7'"),
        ("odds --digits -1", "digits"),
        ("odds --tableau absent.toml", "Check the path"),
        ("odds --out absent/odds.csv", "Cannot write"),
        ("odds --out odds.xls", "End its name in"),
        ("deal A 2 5 3", "no card is left"),
        ("grid --rows size --pays 3", "needs a bet"),
        ("count tie --tags 1,1,1,1,0,0,0,0,0,-1 --trigger 1", "--order"),
        ("count tie --workers 2", "--perfect"),
        ("count tie --perfect --left 500", "holds 416"),
        ("simulate tie --perfect --cut 3", "too deep"),
        ("tables --decks 6", "Name a table"),
        ("tables headline --check --decks 6", "cannot go with"),
    ],
)
def test_bad_input(line, message):
    assert message in refused(*shlex.split(line))
