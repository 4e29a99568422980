"""The odds and the audit that `batch` and `track` give."""

import csv
import io
import random
from collections import Counter
from fractions import Fraction
from itertools import combinations

import pytest

import exact
from exact import InputError, Shoe
from tests import reference
from tests.helpers import DECK, chances, fraction, random_rules, refused, run, run_json, tableau_of
from tests.made_logs import as_csv, dealt, log_text

BETS = ["banker", "dragon-bonus-player", "tiger-pair", "perfect-pair"]


def track(text, *arguments, **options):
    return exact.track(io.StringIO(text), *arguments, **options)


def rows_of(result):
    return list(csv.DictReader(io.StringIO(result.stdout)))


@pytest.mark.parametrize("replacement", [False, True])
def test_each_shoe_is_as_odds_gives_it(replacement, monkeypatch):
    monkeypatch.setattr("exact.reading.tables.CHUNK", 3)
    rng = random.Random(0)
    shoes = [
        Shoe(tuple(rng.randint(0, top) for _ in DECK), replacement) for top in (1, 8, 30, 10**9)
    ]
    shoes.append(Shoe(Shoe.parse("Th Th Kd 9s").counts, replacement))
    text = as_csv([DECK, *(shoe.counts for shoe in shoes)])
    result = exact.batch(io.StringIO(text), bets=BETS, replacement=replacement)
    expected = [exact.odds(shoe, bets=BETS) for shoe in shoes]
    assert [row.odds for row in result] == expected
    columns = result.to_dict()
    for bet in BETS:
        edges = [odds.bets[bet].house_edge for odds in expected]
        assert list(map(Fraction, columns[f"{bet}_house_edge_exact"])) == edges
        assert columns[f"{bet}_house_edge"] == list(map(float, edges))


def test_batch_in_every_format():
    text = "note,banker,A,2,3,4,5,6,7,8,9,T\n=1+1,<b>|,0,0,0,3,0,0,0,0,0,3\nz,,2,0,3,1,4,0,2,3,1,9"
    first, late = run_json("batch", "-", stdin=text)["shoes"]
    assert first.items() >= run_json("odds", "--shoe", "TTT444").items()
    assert (first["line"], first["carried"]) == (2, {"note": "=1+1", "banker": "<b>|"})
    assert fraction(late["probability"]["tie"]) == Fraction(228401, 2656500)
    row = rows_of(run("batch", "-", "--format", "csv", "--digits", 2, stdin=text))[0]
    assert (row["note"], row["banker (2)"], row["banker"]) == ("'=1+1", "<b>|", "0.30")
    assert (row["banker_exact"], row["favourable_bets"]) == ("'3/10", "player; tie")
    assert "* -80.0000%" in run("batch", "-", stdin=text).stdout
    assert r"| &lt;b&gt;\| |" in run("batch", "-", "--format", "markdown", stdin=text).stdout
    assert "<td>&lt;b&gt;|</td>" in run("batch", "-", "--format", "html", stdin=text).stdout


def test_a_bad_row_leaves_no_file(tmp_path, monkeypatch):
    monkeypatch.setattr("exact.reading.tables.CHUNK", 2)
    text = as_csv([range(10), *[[4] * 10] * 5, [3, 0, 0, 0, 2, 0, 0, 0, 0, 0]])
    message = refused("batch", "-", "--out", tmp_path / "odds.csv", stdin=text)
    assert "line 7: A coup can run out" in message and not list(tmp_path.iterdir())
    assert "line 2: Player Pair" in refused("batch", "-", "--bet", "player-pair", stdin=text)
    (path := tmp_path / "shoes.csv").write_text(text)
    assert "being read" in refused("batch", path, "--out", path)


def test_the_odds_follow_the_shoe(monkeypatch):
    monkeypatch.setattr("exact.reading.tables.CHUNK", 4)
    coups, shoe = dealt(9, decks=1), Shoe.decks(1)
    result = track(log_text("suit signs", coups), shoe, bets=BETS)
    for tracked, (player, banker) in zip(result, coups, strict=True):
        assert tracked.odds == exact.odds(shoe, bets=BETS)
        shoe = shoe.without(player + banker)
    left = set(DECK).difference(*(player + banker for player, banker in coups))
    assert chances(result.next) == reference.odds(left)


def test_the_shoe_is_known_only_as_well_as_its_cards():
    text = "player,banker\nKh 9s,4d 3d\nQ 9,4 3\n0 9,4 3\n"
    known = [coup.odds.shoe.known_by for coup in track(text)]
    assert [*known, track(text).next.shoe.known_by] == ["card", "card", "rank", "value"]
    edges = [coup.odds.bets["perfect-pair"].house_edge for coup in track(text, bets="perfect-pair")]
    assert edges[2] == exact.house_edge(
        "perfect-pair", Shoe.decks(8).without("Kh 9s 4d 3d Q 9 4 3")
    )
    with pytest.raises(InputError, match="needs counts by card"):
        list(track(text, Shoe.from_counts([128] + [32] * 9, order="0-9"), bets="perfect-pair"))
    tens = "player,banker\n10 9,10 10\n"
    assert track(tens + "10 8,10 10", Shoe.decks(1)).causes == {}
    assert run_json("track", "-", "--tens", "rank", stdin=tens)["next"]["shoe"]["counts"]["T"] == 29


@pytest.mark.parametrize("blur", [lambda card: card[0], lambda card: str(reference.value(card))])
@pytest.mark.slow
def test_a_bet_on_suits_is_averaged_over_what_was_not_noted(blur):
    cards = ["9s", "9h", "Ks", "Kh", "Qs", "Ts", "4s", "4h", "3d", "3s", "Ks", "9s"]
    noted = list(map(blur, ["9s", "Ks", "4s", "3d"]))
    result = exact.track([(noted[:2], noted[2:])], Shoe.parse(cards), bets="perfect-pair")
    ways = [
        way
        for way in combinations(range(12), 4)
        if sorted(blur(cards[at]) for at in way) == sorted(noted)
    ]
    left = Counter(tuple(sorted(x for at, x in enumerate(cards) if at not in way)) for way in ways)
    bet = exact.Bet.load("perfect-pair")
    edge = sum(times * reference.house_edge(bet, shoe) for shoe, times in left.items()) / len(ways)
    assert result.next.bets["perfect-pair"].house_edge == edge
    assert "exact averages" in result.summary.notes[0]


def test_a_shoe_column_starts_a_fresh_shoe():
    text = "shoe,player,banker\n1,K 9,4 3\n,K 9,4 3\n1.0,K 9,4 3\n2,K 9,4 3\n"
    result = run_json("track", "-", "--decks", 6, "--remove", "5", stdin=text)
    sizes = [each["shoe"]["size"] for each in (*result["coups"], result["next"])]
    assert sizes == [311, 307, 303, 312, 308]
    assert chances(track(text, Shoe.decks("inf")).next) == chances(exact.odds(Shoe.decks("inf")))


FAULTS = {
    "K 9,4 3,9,P": [],
    "10 6,10 5,6,P": ["Banker stood on 5 after Player stood"],
    "J 5,J 7,5,B": ["Player stood on 5"],
    "J 6 A,Q 7,7,T": ["Player drew on 6"],
    "2 3 10,10 4 4,5,B": ["Banker drew on 4 against a third card worth 0"],
    "A 2 3,4 4 K,6,B": ["Player drew after a natural", "Banker drew after a natural"],
    "9 3 6,10 7,8,B": ["The result is logged as Banker, but is Player"],
    "4 3,2 4,6,P": ["Player's total is wrong"],
    "A 2 3 4,5,0,B": ["Player has 4 cards", "Banker has 1 card"],
    ",,,B": ["No cards are logged"],
    "9 Z,4 3,9,P": ["A cell cannot be read"],
    "9 Q,4 3,9,void": ["A cell cannot be read"],
}


def test_the_audit():
    text = "player,banker,player total,result\n" + "\n".join(FAULTS)
    result = run_json("track", "-", stdin=text, status=1)
    expected = [(n, n + 1, x) for n, causes in enumerate(FAULTS.values(), 1) for x in causes]
    assert [(x["coup"], x["line"], x["cause"]) for x in result["problems"]] == expected
    assert "Banker then draws on 0-5" in result["problems"][0]["message"]
    assert result["causes"] == Counter(cause for *_, cause in expected)
    assert result["next"]["shoe"]["size"] == 416 - 49
    assert "A cell cannot be read: 2 coups" in run("track", "-", stdin=text, status=1).stdout
    as_rows = run("track", "-", "--format", "csv", stdin=text, status=1)
    assert "Problems in 11 of 12 coups" in as_rows.stderr
    assert [bool(row["problems"]) for row in rows_of(as_rows)] == [
        *map(bool, FAULTS.values()),
        False,
    ]


@pytest.mark.parametrize("seed", range(8))
def test_the_audit_finds_just_the_coups_that_other_rules_change(seed):
    rules = random_rules(random.Random(seed))
    coups = dealt(65, seed, rules)

    def legal(player, banker):
        cards = [player[0], banker[0], player[1], banker[1], *player[2:], *banker[2:], "A", "A"]
        return reference.play(cards) == (player, banker)

    text = log_text("JSON lists", coups)
    assert [not coup.problems for coup in track(text)] == [legal(*coup) for coup in coups]
    for layout in ("JSON lists", "deal order"):
        assert track(log_text(layout, coups), tableau=tableau_of(rules)).problems == []


def test_more_copies_than_the_shoe_holds():
    result = track("player,banker\nKh 9s,4 3\nKh 9d,4 3", Shoe.decks(1))
    (problem,) = result.problems
    assert (problem.coup, "no Kh left" in problem.message, result.next.shoe.size) == (2, True, 45)


def test_a_shoe_that_runs_out():
    result = run_json("track", "-", "--shoe", "9 9 4 4 3 3 K", stdin="9 4 K 3\n9 4 K 3", status=1)
    assert [coup["probability"] is None for coup in result["coups"]] == [False, True]
    assert result["next"]["bets"] is None
    assert "next" in run("track", "-", "--shoe", "9 4 K 3 2 2", stdin="9 4 K 3").stdout


@pytest.mark.parametrize(
    ("header", "labels", "warning"),
    [
        ("winner", "1 0 1", "Winners were not checked"),
        ("table", "1 " * 5, "Shoe.decks('inf')"),
    ],
)
def test_doubts_are_warned_of(header, labels, warning):
    text = f"{header},player,banker\n" + "".join(f"{x},K 9,4 3\n" for x in labels.split())
    result = track(text, Shoe.decks(1))
    assert len(result.warnings) == 1 and warning in " ".join(str(result).split())


def test_burned_cards_leave_before_the_coup():
    text = "burn,player,banker\n5 Q,K 9,4 3\n,K 9,4 3"
    assert "not used: burn" in track(text).layout
    result = run_json("track", "-", "--column", "burn=burn", stdin=text)
    assert [coup["shoe"]["size"] for coup in result["coups"]] == [414, 410]


def test_long_results_show_their_first_rows():
    result = exact.batch(io.StringIO(as_csv([range(10), *[[4] * 10] * 130])))
    assert "30 more rows" in str(result) and result._repr_html_().count("<tr>") == 101


@pytest.mark.parametrize(("name", "start"), [("a.png", b"\x89PNG"), ("a.svg", b"<?xml")])
def test_plots(tmp_path, name, start):
    text = log_text("suit signs", dealt(60))
    run("track", "-", "--bet", "dragon-7", "--plot", tmp_path / name, stdin=text)
    assert (tmp_path / name).read_bytes().startswith(start)
    result = track(text, bets="dragon-7")
    edges = [100 * edge for edge in result.to_dict()["dragon-7_house_edge"]]
    assert list(exact.plot(result).axes[0].lines[0].get_ydata()) == pytest.approx(edges)
    assert ".png, .svg or .pdf" in refused("track", "-", "--plot", tmp_path / "a.doc", stdin=text)
