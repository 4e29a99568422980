"""Test cases for developers: right by the reference, complete, and read back clean."""

import csv
import io
import json
import random
from fractions import Fraction

import pytest

import exact
from exact.bets.bet import catalogue_names
from tests import reference
from tests.helpers import DECK, random_rules, refused, run, run_json, tableau_of
from tests.reference_bets import Luck, PlainBet


def summary(text, *options):
    return run_json("track", "-", "--summary", *options, stdin=text)


def reference_net(bet, player, banker):
    words, lines = reference.words(player, banker), exact.Bet.load(bet).lines
    return next((line.pays for line in lines if reference.evaluate(line.when, words)), -1)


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
@pytest.mark.slow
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


@pytest.mark.slow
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


def test_a_bet_that_loses_more_than_its_stake():
    bet = exact.Bet.parse('[[line]]\nwhen = "player.wins"\nwins = "3 - player.total"')
    for case in exact.vectors(bets=bet):
        net = 3 - case.coup.player.total if case.coup.winner == "player" else -1
        assert case.nets == {bet.key: net}


def test_cards_burned_unseen_are_not_dealt():
    for seed in range(5):
        cases = exact.vectors(exact.Shoe.decks(1).without("?=20"), shoes=1, seed=seed)
        assert 32 - 14 <= sum(len(case.coup.from_shoe) for case in cases) <= 32 - 9


def test_a_bet_that_is_not_offered():
    cases = {x["case"]: x["bets"] for x in run_json("vectors", "--bet=insurance-player")["coups"]}
    assert (
        cases[f"{exact.Bet.load('insurance-player').name}: Not offered"]["insurance-player"]["net"][
            "exact"
        ]
        == "0"
    )


WHEEL = """
name = "Wheel"
[random]
wheel = { "0.5" = 999999, 3 = 99, 50 = 1 }
die = { 1 = 1, 2 = 1, 3 = 1, 4 = 1, 5 = 1, 6 = 1 }
[lucky_cards]
how_many = { 0 = 1, 2 = 3 }
multiplier = { 2 = 9, 7 = 1 }
[[line]]
name = "Jackpot"
when = "tie and wheel == 50 and die == 6 and lucky([banker.first]) == 7"
pays = 1000
[[line]]
name = "Red king"
when = "any(c.rank == 'K' and c.color == 'red' for c in player.cards)"
wins = "wheel * lucky([player.first]) + die + banker.total"
"""


def pairs_in(cell):
    return {name: Fraction(value) for name, value in (pair.split("=") for pair in cell.split())}


@pytest.mark.parametrize("options", [pytest.param([], marks=pytest.mark.slow), ["--shoes", 3]])
def test_each_net_is_that_of_the_draws_and_lucky_cards_given(options, tmp_path):
    (tmp_path / "wheel.toml").write_text(WHEEL)
    names = ["multiplier-player", "multiplier-tie", tmp_path / "wheel.toml"]
    rows = rows_of(*(f"--bet={name}" for name in names), *options)
    for bet in map(exact.Bet.load, names):
        plain, nets = PlainBet(bet.source), set()
        for row in rows:
            draws = pairs_in(row.get(f"{bet.key}_draws", ""))
            lucky = pairs_in(row[f"{bet.key}_lucky_cards"])
            assert len(lucky) in dict(plain.lucky_cards["how_many"])
            assert set(lucky.values()) <= set(dict(plain.lucky_cards["multiplier"]))
            luck = Luck(draws, dict.fromkeys(DECK) | lucky)
            nets.add(net := plain.net(reference.words(*hands(row)), luck))
            assert Fraction(row[f"{bet.key}_exact"].lstrip("'")) == net
        assert len(nets) > 2
    assert all(x["multiplier-player_lucky_cards"] == x["multiplier-tie_lucky_cards"] for x in rows)
    if options:  # at their own chances
        assert {pairs_in(row[f"{bet.key}_draws"])["wheel"] for row in rows} == {Fraction(1, 2)}
    else:
        assert [row[bet.key] for row in rows if row["case"] == "Wheel: Jackpot"] == ["1000.0"]


@pytest.mark.slow
def test_luck_in_json_and_python():
    bet = exact.Bet.parse(WHEEL)
    cases = exact.vectors(bets=bet)
    (case,) = [each for each in cases if each.case == "Wheel: Jackpot"]
    assert (case.nets, case.draws) == ({bet.key: 1000}, {bet.key: {"wheel": 50, "die": 6}})
    assert case.lucky_cards[bet.key][case.coup.banker.cards[0]] == 7
    text = exact.render(cases, "json")
    data = json.loads(text)["coups"][case.shoe - 1]["bets"][bet.key]
    assert data["draws"]["wheel"]["exact"] == "50"
    assert {"card": str(case.coup.banker.cards[0]), "multiplier": 7} in data["lucky_cards"]
    assert "wheel=50 die=6" in exact.render(cases)
    for written in (text, exact.render(cases, "csv")):
        assert summary(written)["warnings"] == []


def test_a_case_whose_luck_is_not_found_is_named(monkeypatch):
    monkeypatch.setattr("exact.logs.vectors._TRIES", ())
    cases = exact.vectors(bets=exact.Bet.parse(WHEEL))
    assert 'got no draws or lucky cards that fit: "Wheel: Jackpot"' in cases.warnings[0]
    assert len(list(cases)) == 124


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--shoes 0", "--shoes"),
        ("--seed x", "--seed"),
        ("--shoes 1 --decks 100000", "too large to shuffle"),
        ("--shoe TTT444 --bet perfect-pair", "Perfect Pair"),
        ("--shoe TTT444 --bet multiplier-tie", "Multiplier Tie"),
        ("--remove K --bet perfect-pair", "Perfect Pair"),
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
