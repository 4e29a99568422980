"""Files of shoes: their headers and counts, and the odds that `batch` gives for them."""

import csv
import io
import json
import pickle
import random
from fractions import Fraction

import pytest

import exact
from exact import InputError, Shoe
from tests import reference
from tests.helpers import DECK, fraction, refused, run, run_json
from tests.made_logs import as_csv
from tests.reading.helpers import SHOE_ROWS, SHOES, shoes


@pytest.mark.parametrize(
    "header",
    [
        "0,1,2,3,4,5,6,7,8,9",
        "10,1,2,3,4,5,6,7,8,9",
        "Tens,Aces,Twos,Threes,Fours,Fives,Sixes,Sevens,Eights,Nines",
        "10s,As,2s,3s,4s,5s,6s,7s,8s,9s",
        "10/J/Q/K,A,2,3,4,5,6,7,8,9",
        ",".join(f"c{n}" for n in range(10)),
        ",".join(f"count_{card}" for card in "TA23456789"),
        ",".join(f"{n}.0" for n in range(10)),
    ],
)
def test_headings(header):
    assert shoes(f"{header}\n{as_csv(SHOES)}") == SHOES


def test_columns_in_any_order_by_rank_and_by_card():
    for labels in (list(reference.RANKS), list(DECK)):
        random.Random(1).shuffle(labels)
        counts = dict(zip(labels, range(len(labels)), strict=True))
        (row,) = exact.read_shoes(io.StringIO(as_csv([labels, counts.values()])))
        assert row.shoe == exact.Shoe.from_counts(counts)
    assert shoes(as_csv([range(1, 14), [4] * 13])) == [(16, *[4] * 9)]


@pytest.mark.parametrize("form", ["{}.0", "{:.18e}", "+{}", "'{}", '="{}"', "{},00"])
def test_counts_in_other_forms(form):
    assert shoes(as_csv([map(form.format, shoe) for shoe in SHOES], ";"), order="0-9") == SHOES


def test_a_header_that_only_numbers_the_columns():
    assert shoes(as_csv([[f"V{n}" for n in range(1, 11)], *SHOES]), order="0-9") == SHOES
    assert shoes(as_csv([range(13), [4] * 13]), order="A-K") == [(16, *[4] * 9)]


def with_cell(text):
    return as_csv([*SHOE_ROWS[:2], [*SHOE_ROWS[2][:3], text, *SHOE_ROWS[2][4:]]], ";")


BAD_SHOES = {
    r"line 3, column 4 \('3'\): '-1' is not a count": with_cell("-1"),
    "line 3, column 4.*'2.5'": with_cell("2.5"),
    "line 3, column 4.*missing": with_cell(""),
    "decimal mark or a thousands mark": with_cell("1.000"),
    "lost digits": with_cell("1.23457E+14"),
    "line 5: 12 cells": as_csv([*SHOE_ROWS, ["a", "b", *SHOES[0]]]),
    "line 5.*sum of other": as_csv([*SHOE_ROWS, ["Total", *SHOES[0]]]),
    "line 5.*empty": as_csv([*SHOE_ROWS, ["none", *[0] * 10]]),
    "no column counts 0": as_csv(row[:-1] for row in SHOE_ROWS),
    "no column counts K": as_csv([reference.RANKS[:-1], [4] * 12]),
    "more than one column counts 9": as_csv([*row, row[-2]] for row in SHOE_ROWS),
    "order='0-9'": as_csv(SHOES),
    "'faces' may count": as_csv([["faces", *"A23456789T"], [96, *[32] * 10]]),
    "'V' may count": as_csv([[*"A23456789TVDR"], [32] * 13]),
    "no header names": as_csv([[f"V{n}" for n in range(1, 11)], *SHOES]),
    "no shoes": as_csv(SHOE_ROWS[:1]),
    "no rows of counts": "player,banker\nK 9,4 3\n",
    "'removed.A' seems to count": json.dumps([{"removed": dict.fromkeys("A23456789T", 4)}]),
}


@pytest.mark.parametrize("message", BAD_SHOES)
def test_bad_files_of_shoes(message):
    with pytest.raises(InputError, match=message):
        shoes(BAD_SHOES[message])


def test_the_first_bad_cell_is_the_one_named():
    rows = [range(10), [4] * 10, [4, 4, 4, "x", 4, 4, "y", 4, 4, 4], ["z", *[4] * 9]]
    with pytest.raises(InputError, match=r"line 3, column 4 \('3'\): 'x'"):
        shoes(as_csv(rows))
    with pytest.raises(InputError, match="line 1, column 3"):  # a faulty first row is no title
        shoes("late,3,,,,3,,,,,\n" + as_csv(["a", *shoe] for shoe in SHOES), order="0-9")


def test_options_name_the_columns():
    rows = [["id", *"abcdefghij"], *([n, *shoe] for n, shoe in enumerate(SHOES))]
    for columns in ("2-11", list("abcdefghij")):
        assert shoes(as_csv(rows), order="0-9", columns={"counts": columns}) == SHOES
    text = as_csv(rows)
    assert "Use 1 to 11" in refused("batch", "-", "--column", "counts=3-12", stdin=text)
    assert "Did you mean 'counts'" in refused("batch", "-", "--column", "cuonts=2", stdin=text)


def test_a_header_and_an_order_that_disagree():
    assert shoes(as_csv(SHOE_ROWS), order="A-T") == SHOES
    assert shoes(as_csv(SHOE_ROWS) * 2) == SHOES * 2
    with pytest.raises(InputError, match="does not agree"):
        shoes(as_csv(SHOE_ROWS), order="0-9")


def test_counts_in_one_list():
    records = [{"id": n, "counts": list(shoe)} for n, shoe in enumerate(SHOES)]
    in_cells = as_csv([["id", "counts"], *([n, json.dumps(x)] for n, x in enumerate(SHOES))])
    assert shoes(json.dumps(records), order="0-9") == SHOES
    assert shoes(in_cells, order="0-9", columns={"counts": "counts"}) == SHOES
    for changed, message in [
        ([*records, {"counts": [1, 2]}], r"item 4, column 2 \('counts'\): the list has 2 counts"),
        ([*records, {"counts": [-1] * 10}], "item 4, column 2.*'-1' is not a count"),
        ([each | {"old": SHOES[0]} for each in records], "could be in 'counts' or 'old'"),
        ([{"dealt": SHOES[0]}], "cards that have left"),
    ]:
        with pytest.raises(InputError, match=message):
            shoes(changed, order="0-9")
    with pytest.raises(InputError, match=r"order='0-9'.*those of read_shoes"):
        exact.batch(records)


BETS = ["banker", "dragon-bonus-player", "tiger-pair", "perfect-pair", "insurance-player"]


@pytest.mark.parametrize("replacement", [False, True])
def test_each_shoe_is_as_odds_gives_it(replacement, monkeypatch):
    monkeypatch.setattr("exact.reading.tables.CHUNK", 3)
    rng = random.Random(0)
    counts = [tuple(rng.randint(0, top) for _ in DECK) for top in (1, 8, 30, 10**9)]
    counts.append(Shoe.parse("Th Th Kd 9s").counts)
    result = exact.batch([DECK, *counts], bets=BETS[:4], replacement=replacement)
    expected = [exact.odds(Shoe(each, replacement), bets=BETS[:4]) for each in counts]
    assert [row.odds for row in result] == expected
    columns = result.to_dict()
    for bet in BETS[:4]:
        edges = [odds.bets[bet].house_edge for odds in expected]
        assert list(map(Fraction, columns[f"{bet}_house_edge_exact"])) == edges
        assert columns[f"{bet}_house_edge"] == list(map(float, edges))
    for digits in (None, 7):
        rows = json.loads(exact.render(result, "json", digits=digits))["shoes"]
        for row, odds in zip(rows, expected, strict=True):
            alone = json.loads(exact.render(odds, "json", digits=digits))
            assert row == {"line": row["line"], "carried": {}, **alone}


def test_a_bet_that_cannot_be_offered_is_left_blank():
    result = exact.batch([Shoe(SHOES[0]), Shoe.parse("0=9")], bets=BETS[-1])
    edge = exact.house_edge(BETS[-1])
    assert result.to_dict()[f"{BETS[-1]}_house_edge"] == [float(edge), None]
    first, tens = json.loads(exact.render(result, "json"))["shoes"]
    assert fraction(first["bets"][BETS[-1]]["house_edge"]) == edge
    assert (tens["bets"], tens["without_ties"]) == ({}, {})


def test_batch_in_every_format():
    text = "note,banker,A,2,3,4,5,6,7,8,9,T\n=1+1,<b>|,0,0,0,3,0,0,0,0,0,3\nz,,2,0,3,1,4,0,2,3,1,9"
    first, late = run_json("batch", "-", stdin=text)["shoes"]
    assert first.items() >= run_json("odds", "--shoe", "TTT444").items()
    assert (first["line"], first["carried"]) == (2, {"note": "=1+1", "banker": "<b>|"})
    assert fraction(late["probability"]["tie"]) == Fraction(228401, 2656500)

    def written(format, *more):
        return run("batch", "-", "--format", format, *more, stdin=text).stdout

    row = next(csv.DictReader(io.StringIO(written("csv", "--digits", 2))))
    assert (row["note"], row["banker (2)"], row["banker"]) == ("'=1+1", "<b>|", "0.30")
    assert (row["banker_exact"], row["favourable_bets"]) == ("'3/10", "player; tie")
    assert "* -80.0000%" in written("table")
    assert r"| &lt;b&gt;\| |" in written("markdown")
    assert "<td>&lt;b&gt;|</td>" in written("html")
    assert r"Late \& early" in written("latex", "--title", "Late & early")


def test_a_bad_row_leaves_no_file(tmp_path, monkeypatch):
    monkeypatch.setattr("exact.reading.tables.CHUNK", 2)
    text = as_csv([range(10), *[[4] * 10] * 5, [3, 0, 0, 0, 2, 0, 0, 0, 0, 0]])
    message = refused("batch", "-", "--out", tmp_path / "odds.csv", stdin=text)
    assert "line 7: A coup can run out" in message and not list(tmp_path.iterdir())
    assert "line 2: Player Pair" in refused("batch", "-", "--bet", "player-pair", stdin=text)
    (path := tmp_path / "shoes.csv").write_text(text)
    assert "being read" in refused("batch", path, "--out", path)
    assert "Check the path" in refused("batch", tmp_path / "absent.csv")
    assert "Check the path" in refused("batch", tmp_path)


def test_bets_must_be_of_one_game():
    with pytest.raises(InputError, match="different games"):
        exact.batch(SHOE_ROWS, bets=["seven-up-player", "banker"])
    row = next(iter(exact.batch(SHOE_ROWS, bets="seven-up-player")))
    assert row.odds == exact.odds(Shoe(SHOES[0]), bets="seven-up-player")


def test_results_are_equal_and_can_be_pickled():
    for make in (exact.read_shoes, exact.batch):
        assert pickle.loads(pickle.dumps(make(SHOE_ROWS))) == make(SHOE_ROWS) != make(SHOE_ROWS[:3])
    assert exact.batch(SHOE_ROWS, tie_pays=9) != exact.batch(SHOE_ROWS)


def test_a_long_file_reports_its_progress_and_shows_its_first_rows():
    text, reports = as_csv([range(10), *[[4] * 10] * 4130]), []
    assert "4,030 more rows" in str(exact.batch(io.StringIO(text), progress=reports.append))
    assert (reports[-1].done, reports[-1].total, reports[-1].unit) == (
        len(text),
        len(text),
        "bytes",
    )
