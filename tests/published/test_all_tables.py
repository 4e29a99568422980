"""Every published table, computed once and compared with print."""

import json
import re
from fractions import Fraction

import pytest

import exact
from exact.common.numbers import Estimate, Root
from tests.differences_page import PAGE, page_text
from tests.helpers import bet_on, run_json

pytestmark = pytest.mark.xdist_group("published")


@pytest.fixture(scope="module")
def everything():
    return exact.check_tables()


def test_every_printed_figure_agrees_or_is_a_known_difference(everything):
    data = json.loads(exact.render(everything, "json"))
    counts = [data[key] for key in ("figures", "agree", "known_differences", "unexplained")]
    assert counts == [1893, 1716, 177, 0]
    cells = [cell for table in everything.tables.values() for cell in table.cells if cell.printed]
    assert sum(isinstance(cell.value, Estimate) for cell in cells) == 21
    assert sum(cell.verdict == "fifteen_digits" for cell in cells) == 75
    assert len(everything.tables) == len(run_json("tables")["tables"]) == 88


def test_the_page_of_differences_is_true(everything):
    assert PAGE.read_text("utf-8") == page_text(everything), "python -m tests.differences_page"


@pytest.mark.parametrize("format", ["table", "json", "csv", "markdown", "html", "latex"])
def test_a_folder_of_tables(tmp_path, everything, format):
    *tables, index = exact.write_tables(everything, tmp_path / "new", format)
    assert sorted([*tables, index]) == sorted((tmp_path / "new").iterdir())
    assert all(path.stem in index.read_text("utf-8") and path.stat().st_size for path in tables)
    links = re.findall(r'(?:href="|\]\()([^")]+)', index.read_text("utf-8"))
    assert links == [path.name for path in tables if format in ("markdown", "html")]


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
