"""A check catches what is wrong, and a table shows it."""

from dataclasses import replace
from pathlib import Path

import pytest

import exact
from exact import Tableau
from tests.helpers import fraction, refused, run, run_json

DATA = Path(exact.__file__).with_name("published") / "data"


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


def test_a_table_is_whole_and_marks_its_differences():
    shown = run("tables", "after-four-cards").stdout
    assert "Wizard of Odds (Michael Shackleford)" in shown and "* 0.391881" in shown
    data = run_json("tables", "after-four-cards")
    assert [len(part["cells"]) for part in data["parts"]] == [64] * 3
    for cells in zip(*(part["cells"] for part in data["parts"]), strict=True):
        assert sum(fraction(cell["value"]) for cell in cells) == 1


def test_a_failure_leaves_no_files(tmp_path):
    broken = changed(tmp_path, "lucky-6", '"macau"', '"macao"')
    assert "macau" in refused("tables", "headline", broken, "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()
    assert "Cannot make" in refused("tables", "headline", "--out", broken)


def test_an_unknown_name_gets_the_nearest():
    assert "Did you mean 'dragon-bonus'" in refused("tables", "dragon-bonnus")
