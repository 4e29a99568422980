"""Seeded fuzzing: a damaged log is audited or refused, and a sound one is never misread."""

import json
import random

import pytest

import exact
from exact import InputError
from tests.logs.helpers import as_tuples, hands_of, opened, records, tracked
from tests.made_logs import LAYOUTS, as_csv, dealt, in_deal_order, log_rows, winner

COUPS = as_tuples(dealt(25, seed=3))
JUNK = [
    *("", "x", "0", "-1", "14", "52", "999", "1e99", "9" * 30, "²", "٣", "?", "?=3", "K" * 50),
    *("B", "tie", "BPPT", "shuffle", "Shoe 2", "burn", "Total", "4-8", "8-Apr", "12:99", "K 9 4 3"),
    *("[]", "[[]]", "{}", '[{"rank": null}]', '[{"stake": []}]', '["K", ["9"]]', "P:K B:", "K | 9"),
    *("player", "banker", "cards", "side", "stake", "net", "coup", "shoe", "table", "time", "type"),
    *("\x00", "\U0001f0af", "♠", '"', "1,250", "(5)", "1/0"),
]
TABLES = [
    *(log_rows(layout, COUPS) for layout in LAYOUTS),
    [["game", "pos", "card"]]
    + [[n, *card] for n, coup in enumerate(COUPS) for card in enumerate(in_deal_order(*coup))],
    [[card] for coup in COUPS for card in in_deal_order(*coup)],
    [[winner(*coup)[0] for coup in COUPS[at : at + 5]] for at in range(0, 25, 5)],
    [["table", "hand", "time", "result", "bet", "stake", "returned"]]
    + [[n % 2, n, f"9:{n:02}", winner(*coup), "Tie", 5, 0] for n, coup in enumerate(COUPS)],
]


def damaged(random):
    rows = [list(row) for row in random.choice(TABLES)]
    for _ in range(random.choice([1, 2, 5, 20])):
        row, way = random.choice(rows), random.randrange(9)
        column = random.randrange(len(row) or 1)
        if way < 3:
            row[column : column + 1] = [random.choice(JUNK)]
        elif way == 3:
            rows[0][column : column + 1] = [random.choice(JUNK)]
        elif way == 4:
            rows.insert(
                random.randrange(len(rows)), random.choice([list(row), random.sample(JUNK, 1)])
            )
        elif way == 5:
            rows = [each[:column] + each[column + 1 :] for each in rows]
        elif way == 6:
            rows = rows[: random.randrange(1, len(rows) + 1)]
        elif way == 7:
            rows[1:] = rows[:0:-1]
        else:
            rows = [[*each, random.choice(JUNK)] for each in rows]
    if random.random() < 0.3:
        return json.dumps([dict(zip(map(str, rows[0]), row, strict=False)) for row in rows[1:]])
    return as_csv(rows)


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, 9))]
)
def test_a_damaged_log_is_audited_or_refused(seed, monkeypatch):
    monkeypatch.setattr("exact.reading.tables.CHUNK", [4000, 9][seed % 2])
    read = 0
    for case in range(80):
        try:
            result = exact.track(opened(damaged(random.Random(f"{seed} {case}"))))
            found = json.loads(exact.render(result, "json"))
        except InputError:
            continue
        read += 1
        assert len(found["coups"]) == found["coups_read"] > 0
        assert all(0 <= coup["shoe"]["size"] <= 416 for coup in found["coups"] if coup["shoe"])
    assert 20 < read < 80


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.slow
def test_one_spoiled_cell_spoils_just_its_coup(layout):
    separator, header, _ = LAYOUTS[layout]
    sound, choose = (
        hands_of(tracked(as_csv(log_rows(layout, COUPS), separator))),
        random.Random(layout),
    )
    for _ in range(3):
        rows, index = log_rows(layout, COUPS), choose.randrange(3, 25)
        row = rows[index + bool(header)]
        row[choose.randrange(len(row))] = choose.choice(["Z9", "\ufffd", "#REF!", "K@"])
        coups = list(tracked(as_csv(rows, separator)))
        found = [
            (tuple(map(str, x.logged.player)), tuple(map(str, x.logged.banker))) for x in coups
        ]
        assert found[:index] + found[index + 1 :] == sound[:index] + sound[index + 1 :]
        assert {coup.coup for coup in coups if coup.problems} <= {index + 1}
        assert coups[index].problems or found[index] == sound[index]


def test_json_in_a_cell_is_parsed_as_json():
    signs = str.maketrans("shdc", "♠♥♦♣")
    rows = [
        [json.dumps([x.translate(signs) for x in r[side]]) for side in ("player", "banker")]
        for r in records(COUPS)
    ]
    assert (
        "\\u2660" in str(rows) and hands_of(tracked(as_csv([["player", "banker"], *rows]))) == COUPS
    )
