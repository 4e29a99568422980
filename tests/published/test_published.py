import json
import re
import shutil
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

import exact
from exact import InputError, Shoe, Tableau
from exact.common.numbers import Estimate, Root
from exact.published.printed import agrees, read_printed
from tests.differences_page import PAGE, page_text
from tests.helpers import bet_on, fraction, refused, run, run_json

DATA = Path(exact.__file__).with_name("published") / "data"

pytestmark = pytest.mark.xdist_group("published")


@pytest.fixture(scope="module")
def everything():
    return exact.check_tables()


def test_every_printed_figure_agrees_or_is_a_known_difference(everything):
    data = json.loads(exact.render(everything, "json"))
    counts = [data[key] for key in ("figures", "agree", "known_differences", "unexplained")]
    assert counts == [1030, 930, 100, 0]
    cells = [cell for table in everything.tables.values() for cell in table.cells if cell.printed]
    assert sum(isinstance(cell.value, Estimate) for cell in cells) == 12
    assert sum(cell.verdict == "fifteen_digits" for cell in cells) == 31
    assert len(everything.tables) == len(run_json("tables")["tables"]) == 41


def test_the_page_of_differences_is_true(everything):
    assert PAGE.read_text("utf-8") == page_text(everything), "python -m tests.differences_page"


def changed(tmp_path, name, old, new):
    text = (DATA / f"{name}.toml").read_text("utf-8")
    assert old in text
    (path := tmp_path / f"{name}.toml").write_text(text.replace(old, new), "utf-8")
    return path


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("headline", "45.86%", "45.87%"),
        ("headline", "50.682483%", "50.682484%"),
        ("headline", '"50.69%"', '"50.68%"'),
        ("dragon-7", "6.0849", "6.0848"),
        ("decks-1-to-12", "6,548,674,432", "6,548,674,430"),
        ("decks-1-to-12", "2,292,252,566,437,880", "2,292,252,566,437,860"),
        ("decks-1-to-12", "2,292,252,566,437,880", "2,292,252,566,437,887"),
        ("after-two-cards", '"0"', '"0.000001"'),
        ("counting-tie-on-7", "22.4%", "23.9%"),
    ],
)
def test_a_changed_figure_is_caught(tmp_path, name, old, new):
    result = run_json("tables", changed(tmp_path, name, old, new), "--check", status=1)
    assert result["unexplained"] == 1


def test_every_changed_cell_of_the_tableau_is_caught(tmp_path):
    rules = Tableau()
    others = [
        replace(rules, **{name: getattr(rules, name) ^ {total}})
        for name in ("player_draws_on", "banker_draws_when_player_stands")
        for total in range(8)
    ]
    for total in range(8):
        for third in range(10):
            rows = list(rules.banker_draws_against)
            rows[total] ^= {third}
            others.append(replace(rules, banker_draws_against=rows))
    assert all(exact.check_tables("ez-banker", tableau=other).unexplained for other in others)
    (path := tmp_path / "rules.toml").write_text("[banker_draws_against]\n6 = [6]")
    assert (
        "Unexplained" in run("tables", "main-bets", "--check", "--tableau", path, status=1).stdout
    )


def test_the_stated_causes_give_the_printed_figures():
    def deals(condition):
        return exact.odds(bets=bet_on(condition)).bets["Bet"].lines[0].combinations

    suited = "({0}.size == 3 and {0}.total == 8 and same({0}.cards.suits))".format
    edges = {}
    for side, other in (("player", "banker"), ("banker", "player")):
        wins = deals(f"{suited(side)} and {side}.wins and size == 5")
        ties = deals(f"tie and {suited(other)} and not {suited(side)}")
        moved = Fraction(wins * (25 - 4) + ties * (15 + 1), deals("True"))
        edges[side] = round(float(exact.house_edge(f"lucky-8-{side}") + moved), 5)
        assert side == "banker" or (wins, ties) == (3_532_917_806_592, 595_312_896_000)
    assert edges == {"player": 0.13651, "banker": 0.16598}
    pair = exact.sheet("player-pair")
    assert Root(pair.variance + pair.house_edge**2).text(4) == "3.1566"


def test_a_table_is_whole_and_marks_its_differences():
    shown = run("tables", "after-four-cards").stdout
    assert "Wizard of Odds (Michael Shackleford)" in shown and "* 0.391881" in shown
    data = run_json("tables", "after-four-cards")
    assert [len(part["cells"]) for part in data["parts"]] == [64] * 3
    for cells in zip(*(part["cells"] for part in data["parts"]), strict=True):
        assert sum(fraction(cell["value"]) for cell in cells) == 1


def test_another_number_of_decks():
    table = exact.table("dragon-bonus", decks=6)
    total = table.parts[0].cells["Total", "Return"]
    assert (total.value, total.printed) == (
        -exact.house_edge("dragon-bonus-player", Shoe.decks(6)),
        None,
    )
    assert [cell.printed.text for cell in table.cells if cell.printed] == ["2.67%", "9.39%"]
    assert len(exact.table("banker-6-pays-half", decks=2).parts) == 2
    infinite = exact.table("jackpot-baccarat", decks="inf").parts[0].cells
    assert infinite["Four of a kind", "Probability"].value == Fraction(1, 13**3)
    assert infinite["Total", "Combinations"].value is None


@pytest.mark.parametrize("format", ["table", "json", "csv", "markdown", "html"])
def test_a_folder_of_tables(tmp_path, everything, format):
    *tables, index = exact.write_tables(everything, tmp_path / "new", format)
    assert sorted([*tables, index]) == sorted((tmp_path / "new").iterdir())
    assert all(path.stem in index.read_text("utf-8") and path.stat().st_size for path in tables)
    links = re.findall(r'(?:href="|\]\()([^")]+)', index.read_text("utf-8"))
    assert links == [path.name for path in tables if format in ("markdown", "html")]


def test_a_failure_leaves_no_files(tmp_path):
    broken = changed(tmp_path, "lucky-6", '"macau"', '"macao"')
    assert "macau" in refused("tables", "headline", broken, "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()
    assert "Cannot make" in refused("tables", "headline", "--out", broken)


def test_paths_start_from_the_table_file(tmp_path):
    shutil.copy(DATA.parents[1] / "bets" / "catalogue" / "tie.toml", tmp_path / "mine.toml")
    path = tmp_path / "card.toml"
    path.write_text('shoe = "TTT444"\n[[part]]\nbet = "mine.toml"\nrows = "lines"')
    assert exact.table(path).parts[0].cells["Tie", "Probability"].value == Fraction(1, 5)
    assert "no printed figure" in refused("tables", path, "--check")


PART = '[[part]]\nbet = "tie"\nrows = "lines"\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title = 'x'", "at least one part"),
        ("deck = 6\n" + PART, "line 1.*Did you mean 'decks'"),
        ("decks = 0\n" + PART, "line 2.*number of decks"),
        (f"decks = [0x{'f' * 3900}]\n" + PART, "line 1.*digits"),
        ("decks = true\n" + PART, "line 1.*text or as a number"),
        (PART + 'columns = ["edge"]', "line 4.*'house_edge'"),
        (PART + 'columns = ["return", "return"]', "repeats"),
        (PART + 'columns = [{ label = "a" }]', "which figure"),
        (PART + 'columns = { vary = "playr.total", over = [1] }', "line 4.*'player'"),
        (PART + 'columns = ["streak"]', "needs streak"),
        (PART + '[part.printed]\nTye = ["", "", "", ""]', "line 5.*'Tie'"),
        (PART + '[part.printed]\nTie = ["1"]', "1 figures for 4 columns"),
        (PART + '[part.printed]\nTie = ["", "", 0.10, ""]', "in quotes"),
        (PART + '[part.printed]\nTie = ["", "", "0,095", ""]', "a point for"),
        (PART + '[[part.difference]]\nwhy = ""\ncells = [["Tie", "Pays", "1"]]', "no printed"),
        ('[[part]]\nwhen = "tie"\nrows = "lines"\ncolumns = ["return"]', "needs pays"),
        (PART + 'when = "tie"', "one of bet and when"),
        (PART + f"columns = {{ vary = 'decks', over = {list(range(1, 700))} }}\n", "which figure"),
        ((PART + f"columns = {{ vary = 'decks', over = {list(range(1, 700))} }}\n") * 5, "cells"),
    ],
    ids=range(19),
)
def test_a_broken_table_file_gets_its_place_and_cause(tmp_path, text, message):
    (path := tmp_path / "broken.toml").write_text(text)
    with pytest.raises(InputError, match=f"broken.toml.*{message}"):
        exact.table(path)


def test_a_line_has_no_house_edge(tmp_path):
    (path := tmp_path / "lines.toml").write_text(PART + 'columns = ["house_edge"]')
    assert [cell.value for cell in exact.table(path).cells] == [None, None, exact.house_edge("tie")]


def test_an_unknown_name_gets_the_nearest():
    assert "Did you mean 'dragon-bonus'" in refused("tables", "dragon-bonnus")


@pytest.mark.parametrize(
    ("text", "value", "expected"),
    [
        ("0.12", Fraction(1, 8), True),
        ("0.13", Fraction(1, 8), True),
        ("0.12", Fraction(12_500_001, 10**8), False),
        ("\u22120.5%", Fraction(-1, 200), True),
        ("-.5", Fraction(1, 2), False),
        ("1.41", Root(Fraction(2)), True),
        ("1.42", Root(Fraction(2)), False),
        ("1.00", Estimate(1.04, 0.01, "simulated"), True),
        ("1.00", Estimate(1.05, 0.01, "simulated"), False),
        ("0", None, False),
    ],
)
def test_agreement_is_at_the_printed_precision(text, value, expected):
    assert agrees(read_printed(text), value) is expected
