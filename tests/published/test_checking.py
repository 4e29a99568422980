"""A check catches what is wrong, and a table shows it."""

import pickle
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
    assert "Cannot make" in refused("tables", "headline", "pair", "--out", broken)


def test_an_unknown_name_gets_the_nearest():
    assert "Did you mean 'dragon-bonus'" in refused("tables", "dragon-bonnus")


def test_a_table_that_is_taken_for_a_bet_gets_its_command():
    for command in (["odds", "--bet"], ["sheet"], ["bets"]):
        assert "exact tables banker-streak" in refused(*command, "banker-streak")


def test_one_table_goes_to_a_file(tmp_path):
    run("tables", "lucky-6", "--out", tmp_path / "six.tex", "--title", "Six & more")
    text = (tmp_path / "six.tex").read_text("utf-8")
    assert r"\toprule" in text and r"Six \& more" in text
    run("tables", "lucky-6", "pair", "--check", "--out", tmp_path / "check.json")
    assert '"unexplained": 0' in (tmp_path / "check.json").read_text("utf-8")
    assert "--out DIR" in refused("tables", "lucky-6", "pair", "--out", tmp_path / "two.md")


def test_a_name_with_no_extension_is_a_folder(tmp_path):
    run("tables", "pair", "--out", tmp_path / "book", "--format", "latex", "--title", "Mine")
    assert sorted(path.name for path in (tmp_path / "book").iterdir()) == ["index.tex", "pair.tex"]
    assert "Mine" in (tmp_path / "book" / "index.tex").read_text("utf-8")


def test_labels_are_words():
    shown = run("tables", "after-four-cards").stdout + run("tables", "small-6-big-6").stdout
    assert "Player's two-card total" in shown and "Small Tiger" in shown
    assert "initial" not in shown and "small-tiger" not in shown


def test_equal_calls_give_equal_results_that_pickle():
    check = exact.check_tables("headline")
    assert check == exact.check_tables("headline") == pickle.loads(pickle.dumps(check))
