"""`exact bets`: families, other names and the filter."""

import csv
import io

import pytest

import exact
from exact.bets.bet import catalogue_names, families
from tests.helpers import refused, run, run_json


def test_every_bet_is_in_one_family():
    assert sorted(name for names in families().values() for name in names) == catalogue_names()


def test_the_list_is_grouped_and_shows_what_the_figures_rest_on():
    shown = run("bets").stdout
    places = [shown.index(f"\n{family}\n") for family in families()]
    assert places == sorted(places)
    for text in ("Bank 6 (lucky-6)", "--set meter=50000", "Fee: 20%", "up to 512 to 1", "made-up"):
        assert text in " ".join(shown.split())


@pytest.mark.parametrize(
    ("word", "names"),
    [
        (
            "golden frog",
            ["8-over-6", "natural-9-over-7", "three-card-9-over-7", "three-card-9-over-1"],
        ),
        ("PUNTO", ["no-commission-banker"]),
        ("progressive", ["dragon-dragon"]),
        ("dragon-bonus", ["dragon-bonus-banker", "dragon-bonus-player"]),
        ("ox", ["ox-6", "kill-the-ox-tiger"]),
    ],
)
def test_a_word_filters_the_list(word, names):
    found = exact.catalogue(matching=word)
    assert list(found.bets) == list(found.prices) == names
    assert list(run_json("bets", word, "--decks", 6)["bets"]) == names


def test_accents_do_not_matter():
    assert families("egalite") == families("Egalité")
    assert len(families("egalite")["Ties"]) == 14


@pytest.mark.parametrize("name", ["lucky-6", "Lucky 6", "tiger"])
def test_a_whole_name_prints_the_file(name):
    assert run("bets", name).stdout == exact.Bet.load("lucky-6").source


def test_data_has_families_and_other_names():
    bet = run_json("bets", "fortune")["bets"]["dragon-7"]
    assert (bet["family"], bet["also_called"][0]) == ("Wins with a given total", "Fortune 7")
    row = next(csv.DictReader(io.StringIO(run("bets", "fortune", "--format", "csv").stdout)))
    assert row["Family"] == "Wins with a given total" and "Fortune 7" in row["Also called"]


def test_bets_that_cannot_be_priced_are_still_listed():
    shown = run("bets", "multiplier", "--shoe", "000444").stdout
    assert shown.count("varies") == 3 and "no edge shown" in shown


def test_refusals(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "Did you mean 'dragon-7'" in refused("bets", "dragn-7")
    assert "not a word" in refused("bets", "?")
    assert "Cannot read" in refused("bets", "pair.toml")
    assert "--add has no effect" in refused("bets", "tie", "--add", "7")
    assert "neither a catalogue bet" in refused("bets", "lucky", "--out", "mine.toml")
    assert not list(tmp_path.iterdir())
    (tmp_path / "pair").write_text("not a bet")
    assert "not valid TOML" in refused("bets", "pair")
    with pytest.raises(exact.InputError, match="not a word"):
        exact.catalogue(matching=7)
