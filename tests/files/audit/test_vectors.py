"""Test cases for developers: right by the reference, complete, and read back clean."""

import csv
import io
import random

import pytest

import exact
from exact.bets.lookup import catalogue_names
from tests import reference
from tests.files.audit.made import summary
from tests.files.audit.test_pays import reference_net
from tests.helpers import DECK, random_rules, refused, run, run_json, tableau_of


def rows_of(*options):
    text = run("vectors", *options, "--format", "csv").stdout
    return list(csv.DictReader(io.StringIO(text)))


def hands(row):
    return tuple(row["player_cards"].split()), tuple(row["banker_cards"].split())


def cell_of(player, banker):
    if max(reference.total(player[:2]), reference.total(banker[:2])) >= 8:
        return "natural", reference.total(player), reference.total(banker)
    return "cell", reference.total(banker[:2]), *map(reference.value, player[2:])


def test_every_cell_natural_and_line_with_its_pays():
    bets = ["banker", "dragon-bonus-player", "perfect-pair", "lucky-6"]
    rows = rows_of(*(f"--bet={bet}" for bet in bets))
    for row in rows:
        assert reference.play(row["shoe_order"].split()) == hands(row)
        assert row["result"] == reference.winner(*hands(row))
        for bet in bets:
            assert float(row[bet]) == float(reference_net(bet, *hands(row)))
    assert len({cell_of(*hands(row)) for row in rows[:124]}) == 88 + 36
    assert {reference.total(hands(row)[0][:2]) for row in rows[:88]} == set(range(8))
    for bet in map(exact.Bet.load, bets):
        for line in bet.lines:
            (row,) = [row for row in rows if row["case"] == f"{bet.name}: {line.name}"]
            assert reference.evaluate(line.when, reference.words(*hands(row)))
            assert float(row[bet.key]) == float(line.pays)


@pytest.mark.parametrize("format", ["csv", "json", "xlsx"])
@pytest.mark.parametrize("options", ["", "--shoes 10 --seed 3", "--bet seven-up-player"])
def test_track_reads_them_back_clean(format, options, tmp_path):
    path = tmp_path / f"cases.{format}"
    run("vectors", *options.split(), "--out", path)
    bets = options.split() if "--bet" in options else []
    found = run_json("track", path, "--summary", *bets)
    assert found["problems"] == []
    assert found["warnings"] == []
    assert not found["fairness"]["suspect"]  # though 7 Up's naturals need many aces and twos
    assert bool(found["fairness"]["tests"]) == ("--shoes" in options)
    assert "--shoes" in options or found["cells_not_reached"] == []


def test_no_bets_column_is_taken_for_part_of_the_log():
    rows = rows_of("--bet", "player")
    for name in catalogue_names():
        header = ",".join(rows[0]).replace(",player,player_exact", f",{name},{name}_exact")
        lines = [",".join(f'"{cell}"' for cell in row.values()) for row in rows[:20]]
        found = exact.track(io.StringIO("\n".join([header, *lines]))).summary
        assert (found.causes, found.warnings) == ({}, ()), name


def test_whole_shoes_are_seeded_shuffles():
    rows = rows_of("--shoes", 2, "--seed", 7, "--decks", 1)
    assert rows == rows_of("--shoes", 2, "--seed", 7, "--decks", 1)
    assert rows != rows_of("--shoes", 2, "--seed", 8, "--decks", 1)
    for shoe in "12":
        cards = [card for row in rows if row["shoe"] == shoe for card in row["shoe_order"].split()]
        assert len(set(cards) & set(DECK)) == len(cards) >= 52 - 14
    assert len(rows_of("--shoes", 2, "--decks", "inf")) == 160


@pytest.mark.parametrize("seed", range(3))
def test_other_rules(seed):
    rules = random_rules(random.Random(seed))
    cases = list(exact.vectors(tableau=tableau_of(rules), bets=[], seed=seed))
    assert len(cases) == 124
    for case in cases:
        dealt = reference.play(map(str, case.coup.from_shoe), rules)
        assert [" ".join(hand) for hand in dealt] == [str(case.coup.player), str(case.coup.banker)]


def test_cases_that_a_shoe_cannot_deal_are_named():
    cases = exact.vectors(exact.Shoe.parse("TTT444"), bets="dragon-7")
    assert "cannot happen here" in cases.warnings[0]
    text = exact.render(cases, "csv")
    assert summary(text, "--shoe", "TTT444")["coups_read"] == len(list(cases)) < 20


def test_random_pays_and_bets_not_offered():
    bets = ["--bet", "multiplier-player", "--bet", "insurance-player"]
    cases = {row["case"]: row["bets"] for row in run_json("vectors", *bets)["coups"]}
    won = cases["Natural: Player 9, Banker 0"]["multiplier-player"]
    assert won["net"] is None and won["possible_nets"][0]["exact"] == "4/5"
    assert cases["Natural: Player 0, Banker 9"]["multiplier-player"]["net"]["exact"] == "-6/5"
    assert cases["Insurance (Player): Not offered"]["insurance-player"]["net"]["exact"] == "0"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--shoes 0", "--shoes"),
        ("--seed x", "--seed"),
        ("--shoes 1 --decks 100000", "too large to shuffle"),
        ("--shoe TTT444 --bet perfect-pair", "Perfect Pair"),
        ("--bet seven-up-player --bet tie", "different games"),
    ],
)
def test_refusals(options, words):
    assert words in refused("vectors", *options.split())


def test_track_takes_them_from_python():
    findings = exact.track(exact.vectors()).summary
    assert (findings.coups, findings.causes, findings.cells_not_reached) == (132, {}, ())
    assert "Fairness is not tested" in exact.render(findings)
    assert exact.track(exact.vectors(shoes=1)).fairness.tests
