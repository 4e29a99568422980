"""Pictures hold the result's own figures, and users' text as it was written."""

import math
import warnings

import pytest
from matplotlib.font_manager import findSystemFonts, fontManager, get_font

import exact
from tests.helpers import refused, run


def heights(figure):
    return [bar.get_height() for bar in figure.axes[0].patches]


def named_bet(name):
    return exact.Bet.parse(f'name = "{name}"\n[[line]]\nwhen = "tie"\npays = 8')


def test_one_expression_is_drawn_as_bars():
    grid = exact.grid("size")
    assert heights(exact.plot(grid)) == [float(100 * grid.cells[n, None]) for n in (4, 5, 6)]


def test_two_expressions_are_drawn_as_a_heat_map():
    grid = exact.grid("size", "player.total", bet="banker", given="size < 6 or tie")
    drawn = exact.plot(grid).axes[0].images[0].get_array().filled(math.nan)
    for row, size in enumerate(grid.row_values):
        for column, total in enumerate(grid.column_values):
            cell = grid.cells.get((size, total), math.nan)
            assert drawn[row, column] == pytest.approx(float(100 * cell), nan_ok=True)
    assert math.isnan(drawn[0, 0]) == ((4, 0) not in grid.cells)


@pytest.mark.parametrize(
    ("make", "bet"),
    [(exact.sheet, "dragon-7"), (exact.best_tags, "tie"), (exact.sheet, "perfect-pair")],
)
def test_effects_of_removal(make, bet):
    result = make(bet)
    effects = [float(100 * effect) for effect in result.effects_of_removal.values()]
    by_rank = effects[::4] if len(effects) == 52 else effects  # whole decks treat suits alike
    assert sorted(heights(exact.plot(result))) == sorted(by_rank)


def test_effects_of_removal_that_differ_by_suit():
    result = exact.sheet("perfect-pair", exact.Shoe.decks(8).without("Kh"))
    effects = [float(100 * effect) for effect in result.effects_of_removal.values()]
    assert sorted(heights(exact.plot(result))) == sorted(effects)


@pytest.mark.parametrize("line", ["grid --rows tie --columns size", "sheet tie", "count dragon-7"])
def test_the_plot_option(line, tmp_path):
    assert run(*line.split(), "--plot", tmp_path / "a.png").stdout
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_nothing_to_draw(tmp_path):
    assert "no effects" in refused("sheet", "tie", "--decks", "inf", "--plot", tmp_path / "a.png")
    assert not list(tmp_path.iterdir())


def test_dollar_signs_are_not_mathematics(tmp_path):
    exact.plot(exact.grid("size", bet=named_bet("$1^^ to $5")), tmp_path / "a.svg")
    assert "$1^^ to $5" in (tmp_path / "a.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["龙七", "\N{SCRIPT CAPITAL H}\N{LEFT ARC LESS-THAN BRACKET}"])
def test_an_installed_font_is_used(name, tmp_path):
    files = [*findSystemFonts(), *(font.fname for font in fontManager.ttflist)]
    if not any(
        all(map(get_font(x).get_char_index, map(ord, name))) for x in files if "Resort" not in x
    ):
        pytest.skip("no such font is installed")
    with warnings.catch_warnings(action="error"):  # matplotlib warns of each box that it draws
        exact.plot(exact.grid("size", bet=named_bet(name))).savefig(tmp_path / "a.png")


def test_a_missing_font_gets_one_warning(tmp_path):
    with pytest.warns(exact.InputWarning, match="No font here has") as caught:
        exact.plot(exact.grid("size", bet=named_bet("\u0378\u0379")), tmp_path / "a.png")
    assert len(caught) == 1
