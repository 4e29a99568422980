"""Users' own table files."""

import shutil
from fractions import Fraction
from pathlib import Path

import pytest

import exact
from exact import InputError
from tests.helpers import refused

DATA = Path(exact.__file__).with_name("published") / "data"


PART = '[[part]]\nbet = "tie"\nrows = "lines"\n'


def test_paths_start_from_the_table_file(tmp_path):
    shutil.copy(DATA.parents[1] / "bets" / "catalogue" / "tie.toml", tmp_path / "mine.toml")
    path = tmp_path / "card.toml"
    path.write_text('shoe = "TTT444"\n[[part]]\nbet = "mine.toml"\nrows = "lines"')
    assert exact.table(path).parts[0].cells["Tie", "Probability"].value == Fraction(1, 5)
    assert "no printed figure" in refused("tables", path, "--check")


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


def test_a_tables_own_files_are_read_again_for_each_run(tmp_path):
    (tmp_path / "mine.toml").write_text('[[line]]\nwhen = "tie"\npays = 8')
    (tmp_path / "rules.toml").write_text("player_draws_on = [0, 1, 2, 3, 4]")
    path = tmp_path / "card.toml"
    path.write_text(
        'bet = "mine.toml"\ntableau = "rules.toml"\n' + '[[part]]\nrows = "lines"\n' * 2
    )
    assert exact.table(path).cells[0].value == 8
    (tmp_path / "mine.toml").write_text('[[line]]\nwhen = "tie"\npays = 9')
    assert exact.table(path).cells[0].value == 9


def test_errors_name_the_keys_of_the_file(tmp_path):
    path = tmp_path / "card.toml"
    path.write_text(f"counts = {[4] * 10}\n{PART}")
    assert 'Add order = "0-9"' in refused("tables", path)
    path.write_text(f'decks = 6\nshoe = "TTT444"\n{PART}')
    assert "decks and shoe each give" in refused("tables", path)


def test_a_saved_table_with_the_figures_of_1_2():
    check = exact.check_tables(Path(__file__).parents[1] / "saved" / "table-1.2.toml")
    assert check.agree == check.figures == 2
