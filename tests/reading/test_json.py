"""JSON and JSON Lines, however their coups are nested."""

import json
import os
import random
import subprocess
import sys

import pandas as pd
import pytest

import exact
from exact import InputError
from tests.helpers import refused, run
from tests.reading.helpers import (
    SHOE_RECORDS,
    SHOES,
    as_tuples,
    hands_of,
    logged,
    opened,
    records,
    shoe_starts,
    shoes,
    tracked,
)
from tests.made_logs import SUIT_NAMES, dealt, in_deal_order, total, winner

COUPS = as_tuples(dealt(40))
RECORDS = records(COUPS)
FIRST, SECOND = RECORDS[:25], RECORDS[25:]


def lines(items):
    return "\n".join(map(json.dumps, items)) + "\n"


def card(text):
    return {"suit": SUIT_NAMES[text[1]], "rank": text[0].replace("T", "10")}


@pytest.fixture(params=["whole", "streamed"])
def sampled(request, monkeypatch):
    """A small file is built whole. With a small sample it goes the way that a large one does."""
    if request.param == "streamed":
        monkeypatch.setattr("exact.reading.json_events._SAMPLED_VALUES", 100)


NESTINGS = {
    "a list": (RECORDS, [1]),
    "wrapped": ({"users": [{"a": 1}, {"a": 2}], "data": {"rounds": RECORDS}, "v": 1}, [1]),
    "beside a deck": ({"cards": 416, "burned": [card("As")] * 3, "rounds": RECORDS}, [1]),
    "keyed by id": ({f"r{n}": each for n, each in enumerate(RECORDS)}, [1]),
    "shoes": ([{"rounds": FIRST, "shoe_id": "a"}, {"rounds": SECOND, "shoe_id": "b"}], [1, 26]),
    "pages": ([{"shoe": 7, "rounds": FIRST}, {"shoe": 7, "rounds": SECOND}], [1]),
    "named shoes": ({"shoes": [{"id": 1, "coups": FIRST}, {"id": 2, "coups": SECOND}]}, [1, 26]),
    "lists of lists": ([FIRST, SECOND], [1, 26]),
    "keyed shoes": ({"shoe_1": FIRST, "shoe_2": SECOND}, [1, 26]),
}


@pytest.mark.parametrize("nesting", NESTINGS)
def test_the_coups_are_found_at_any_depth(nesting, sampled):
    document, starts = NESTINGS[nesting]
    for indent in (None, 1):
        result = tracked(json.dumps(document, indent=indent))
        assert (hands_of(result), shoe_starts(result)) == (COUPS, starts)


FIELDS = {
    "by kind": lambda p, b: {
        "previous_winners": ["Banker"],
        "current_winner": winner(p, b).title(),
        "card_sequence": {"Banker": b, "Player": p},
        "scores": {"Banker": total(b), "Player": total(p)},
    },
    "by side": lambda p, b: {
        "player": {"cards": list(map(card, p)), "score": total(p)},
        "banker": {"cards": list(map(card, b)), "score": total(b)},
        "result": {"winner": winner(p, b).upper()},
        "bets": [{"on": "player", "amount": 5}],
    },
    "camel case": lambda p, b: {
        "data": {"playerHand": p, "bankerHand": b, "finalResult": winner(p, b)},
        "points": {"player": total(p), "banker": total(b)},
        "bets": {"player": 100, "banker": 25},
    },
    "by seat": lambda p, b: {
        "player": dict(zip(("first", "second", "third"), p, strict=False)) | {"total": total(p)},
        "banker": dict(zip(("first", "second", "third"), b, strict=False)) | {"total": total(b)},
        "outcome": winner(p, b),
    },
    "cards that name their side": lambda p, b: {
        "cards": [
            {"to": to, **card(c)} for to, hand in (("banker", b), ("player", p)) for c in hand
        ],
        "totals": {"player": total(p), "banker": total(b)},
        "winner": winner(p, b),
    },
}


@pytest.mark.parametrize("fields", FIELDS)
def test_nested_fields_are_all_checked(fields):
    items = [FIELDS[fields](*coup) for coup in COUPS]
    for text in (json.dumps(items), lines(items)):
        result = tracked(text)
        assert hands_of(result) == COUPS
        expected = ["Pays were not checked"] if "bets" in items[0] else []
        assert [warning.partition(",")[0] for warning in result.warnings] == expected
        claims = [(x.player_total, x.banker_total, x.winner) for x in logged(text)]
        assert claims == [(total(p), total(b), winner(p, b)) for p, b in COUPS]


def test_a_list_of_hands_in_each_coup():
    items = [
        {"hands": [{"side": "banker", "cards": b}, {"side": "player", "cards": p}]}
        for p, b in COUPS
    ]
    result = tracked(json.dumps(items))
    assert (hands_of(result), shoe_starts(result)) == (COUPS, [1])


def test_lines_and_bare_lists():
    a_shoe_a_line = tracked(lines([{"hands": FIRST}, {"hands": SECOND}]))
    assert (hands_of(a_shoe_a_line), shoe_starts(a_shoe_a_line)) == (COUPS, [1, 26])
    lists = [in_deal_order(*coup) for coup in COUPS]
    cards = [each for coup in lists for each in coup]
    for text in (lines(lists), *map(json.dumps, (lists, cards, {"shoe": cards}))):
        assert hands_of(tracked(text)) == COUPS
    assert hands_of(tracked(json.dumps(RECORDS[0]))) == COUPS[:1]


@pytest.mark.parametrize("orient", ["columns", "records", "index", "split", "table"])
def test_what_pandas_writes(orient):
    assert hands_of(tracked(pd.DataFrame(RECORDS).to_json(orient=orient))) == COUPS
    assert shoes(pd.DataFrame(SHOE_RECORDS).to_json(orient=orient)) == SHOES


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_encodings_and_numbers_as_written(encoding):
    text = '[{"闲家牌": "K 9", "庄家牌": "4 3", "stake": 0.10, "odds": NaN}]'
    (coup,) = logged(text.encode(encoding))
    assert coup.carried == {"stake": "0.10", "odds": ""}


def test_a_fence_and_comments_are_passed_over():
    items = [each | {"from": "https://example.org"} for each in RECORDS]
    for text in (json.dumps(items, indent=1), lines(items)):
        assert hands_of(tracked(f"```json\n// table 4, evening\n{text}\n```\n")) == COUPS


def test_shoes_with_nested_counts():
    nested = [{"name": "x", "counts": dict(zip("0123456789", s, strict=True))} for s in SHOES]
    assert shoes(json.dumps({"shoes": nested})) == shoes(lines(nested)) == SHOES
    assert shoes(json.dumps(SHOES), order="0-9") == SHOES
    assert shoes(json.dumps(SHOE_RECORDS[0])) == SHOES[:1]


def test_a_long_file_has_every_record_and_names_a_late_fault():
    items = [{"player": "K 9", "banker": "4 3", "x": float("nan")}] * 4000
    items.append({"player": "10 6", "banker": "K 5", "note": "dropped"})
    for text in (json.dumps({"log": items, "size": 1}), lines(items)):
        output = run("track", "-", "--decks", "inf", stdin=text, status=1).stdout
        assert "Coup 4001, record 4001, Player T 6" in output
    with pytest.raises(InputError, match="record 4002: the field 'winner' is in none"):
        logged(lines([*items, items[0] | {"winner": "Banker"}]))


def test_one_of_several_lists_is_chosen_by_name():
    text = json.dumps({"east": FIRST, "west": SECOND})
    assert "2 lists with coups: 'east' and 'west'" in refused("track", "-", stdin=text)
    assert hands_of(tracked(text, sheet="west")) == COUPS[25:]


COUP = '{"player": "K 9", "banker": "4 3"'
BAD = {
    "over 50 levels": "[" * 100_000,
    "50 levels deep": f"{COUP}}}\n" * 2000 + f'{COUP}, "x": {"[" * 60}{"]" * 60}}}',
    "cut off": json.dumps(RECORDS * 100)[:-30],
    "stops before its end": lines(RECORDS)[:-9],
    "not valid JSON, near": f"[{COUP}}} {COUP}}}]",
    "number too long": f'[{COUP}, "x": 1e99999999999999999999}}]',
    "stands among records": f"[{COUP}}}, 7]",
    "is empty": "[]",
    "no cards were found": '{"a": 1}',
}


@pytest.mark.parametrize("message", BAD)
def test_bad_json(message):
    assert message in refused("track", "-", stdin=BAD[message])


def test_damaged_json_is_read_or_explained():
    rng = random.Random(0)
    samples = [json.dumps({"shoes": [{"coups": RECORDS[:3]}] * 2}), lines(RECORDS[:3])]
    outcomes = set()
    for _ in range(300):
        data = bytearray(rng.choice(samples).encode())
        at = rng.randrange(len(data))
        data[at : at + rng.choice([0, 1, 9, 40])] = rng.choices(b'",:[]{} \n01\\\xe9', k=2)
        try:
            outcomes.add(bool(exact.track(opened(bytes(data))).layout))
        except InputError:
            outcomes.add(False)
    assert outcomes == {True, False}


def test_ijson_without_its_compiled_part_reads_in_silence(tmp_path):
    path = tmp_path / "log.json"
    coup = {"player": "9 K", "banker": "4 3", "note": "x" * 100}
    path.write_text(json.dumps([coup] * 2000))
    script = "import exact, sys; print(len(list(exact.read_log(sys.argv[1]))))"
    done = subprocess.run(
        [sys.executable, "-c", script, path],
        capture_output=True,
        text=True,
        env=os.environ | {"IJSON_BACKEND": "python"},
    )
    assert (done.stdout, done.stderr) == ("2000\n", "")


NOTES = ["a, NaN, b", 'say "x": NaN}', "[Infinity]\\", '\\", -Infinity,', "// no comment", "NaN"]


@pytest.mark.parametrize("padding", ["", "x, NaN," * 20_000, "\\" * 70_001, "/" * 140_000], ids=len)
def test_nan_is_null_only_outside_strings(padding):
    """The long texts run over several of the blocks in which a file is read."""
    notes = [padding + note for note in NOTES]
    rows = [RECORDS[0] | {"note": note, "odds": float("nan")} for note in notes]
    coups = logged(json.dumps(rows))
    assert [coup.carried["note"] for coup in coups] == notes
    assert {coup.carried["odds"] for coup in coups} == {""}


@pytest.mark.parametrize("before", [0, 1200])
@pytest.mark.parametrize("twice", ['"player": "8 K"', '"more": {"player": 1, "player": 2}'])
def test_a_repeated_key_is_refused(before, twice):
    coup = '{"player": "K 9", "banker": "4 3"}\n'
    with pytest.raises(InputError, match="the key 'player' twice"):
        logged(coup * before + coup.replace("}", f", {twice}}}"))
