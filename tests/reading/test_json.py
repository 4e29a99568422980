"""JSON and JSON Lines, however their records are nested."""

import json
import random
from decimal import Decimal

import pytest

from exact import InputError
from exact.reading.tables import open_parts
from tests.reading.helpers import (
    SHOE_RECORDS,
    SHOES,
    opened,
    part_of,
    records_in,
    records_of,
    shoes,
)

RECORDS = [{"id": n, "player": ["K", n % 9], "note": f"n{n}"} for n in range(40)]
FIRST, SECOND = RECORDS[:25], RECORDS[25:]


def lines(items):
    return "\n".join(map(json.dumps, items)) + "\n"


@pytest.fixture(params=["whole", "streamed"])
def window(request, monkeypatch):
    """With little in view, a small file goes the way that a large one does."""
    if request.param == "streamed":
        monkeypatch.setattr("exact.reading.contents.BLOCK", 64)
        monkeypatch.setattr("exact.reading.text._WINDOW", 100)
        monkeypatch.setattr("exact.reading.text._SAMPLED", 300)


def each(first, second):
    return [first | x for x in FIRST] + [second | x for x in SECOND]


NESTINGS = {
    "a list": (RECORDS, RECORDS),
    "wrapped": ({"users": [{"a": 1}, {"a": 2}], "data": {"rounds": RECORDS}, "v": 1}, RECORDS),
    "keyed by id": ({f"r{n}": each for n, each in enumerate(RECORDS)}, RECORDS),
    "lists of lists": ([FIRST, SECOND], each({"list": "1"}, {"list": "2"})),
    "keyed lists": ({"s1": FIRST, "s2": SECOND}, each({"list": "s1"}, {"list": "s2"})),
    "fields beside": (
        {"shoes": [{"tag": "a", "coups": FIRST}, {"tag": "b", "coups": SECOND}]},
        each({"list": "1", "shoes.tag": "a"}, {"list": "2", "shoes.tag": "b"}),
    ),
}


@pytest.mark.parametrize("nesting", NESTINGS)
def test_records_are_found_at_any_depth(nesting, window):
    document, expected = NESTINGS[nesting]
    for indent in (None, 1):
        parts = open_parts(opened(json.dumps(document, indent=indent)))
        (part,) = [x for x in parts if x.has_fields and "note" in x.head[0][1]]
        assert records_in(part) == expected


def test_a_list_in_each_line():
    _, inner = open_parts(opened(lines([{"rows": FIRST, "n": 7}, {"rows": SECOND, "n": 8}])))[:2]
    assert records_in(inner) == each({"list": "1", "list.n": 7}, {"list": "2", "list.n": 8})


def test_values_are_as_they_were_stored():
    text = '[{"a": 0.10, "b": NaN, "c": " NaN ", "d": {"e": [1, {"f": true}], "g": -Infinity}}]'
    expected = {"a": Decimal("0.10"), "b": None, "c": "NaN", "d.e": [1, {"f": True}], "d.g": None}
    for encoding in ("utf-8-sig", "utf-16"):
        assert records_of(text.encode(encoding)) == [expected]


def test_shoes_in_any_shape(window):
    nested = [{"name": "x", "counts": dict(zip("0123456789", s, strict=True))} for s in SHOES]
    assert shoes(json.dumps({"shoes": nested})) == shoes(lines(nested)) == SHOES
    assert shoes(json.dumps(SHOES), order="0-9") == shoes(lines(SHOES), order="0-9") == SHOES
    assert shoes(json.dumps(SHOE_RECORDS[0])) == SHOES[:1]


@pytest.mark.slow
@pytest.mark.parametrize("orient", ["columns", "records", "index", "split", "table"])
def test_what_pandas_writes(orient):
    frame = pytest.importorskip("pandas").DataFrame(SHOE_RECORDS * 500)
    assert shoes(frame.to_json(orient=orient)) == SHOES * 500
    assert shoes(frame[:3].to_json(orient=orient)) == SHOES


def test_a_fence_and_comments_are_passed_over(window):
    items = [each | {"from": "https://example.org"} for each in RECORDS]
    commented = json.dumps(items, indent=1).replace('"note"', '// seen\n"note"')
    for text in (commented, lines(items)):
        assert records_of(f"```json\n// table 4, evening\n{text}\n```\n") == items


def test_csv_that_starts_with_a_bracket_is_not_json():
    assert part_of('[K 9],[4 3]\n["A"],[2]\n').separator == ","


def test_long_records_are_held_a_few_at_a_time(monkeypatch):
    monkeypatch.setattr("exact.reading.text.MAX_HEAD_TEXT", 1000)
    records = [{"a": "x" * 400}] * 4 + [{"a": "y", "b": 1}]
    assert records_of(lines(records))[-1] == {"a": "y"}


def test_a_count_with_a_point_is_no_thousand():
    assert shoes(json.dumps(SHOE_RECORDS).replace(": 32,", ": 32.000,")) == SHOES


def test_a_field_that_comes_late():
    text = lines([{"a": 1}] * 1500 + [{"a": 2, "late": "x"}])
    assert records_of(text)[-1] == {"a": 2}
    with pytest.raises(InputError, match="record 1501: the field 'late' is in none"):
        records_of(text, may_need=lambda field: field == "late")


def test_one_of_several_lists_is_chosen_by_name():
    text = json.dumps({"east": SHOE_RECORDS[:1], "west": SHOE_RECORDS[1:]})
    with pytest.raises(InputError, match="2 lists with shoes: 'east' and 'west'"):
        shoes(text)
    assert shoes(text, sheet="west") == SHOES[1:]


def random_value(rng, depth=0):
    kind = rng.randrange(6 if depth < 3 else 4)
    if kind == 4:
        return [random_value(rng, depth + 1) for _ in range(rng.randrange(5))]
    if kind == 5:
        return {key: random_value(rng, depth + 1) for key in rng.sample("abcde", rng.randrange(4))}
    text = "".join(rng.choices(['"', "\\", "]}", ",", "NaN", "//", "♠", "\U0001f0a1"], k=50))
    return [None, rng.randrange(-(10**20), 10**20), True, text[: rng.choice([2, 200])]][kind]


@pytest.mark.parametrize("seed", range(15))
def test_any_values_that_the_json_module_writes(seed, window):
    rng = random.Random(seed)
    records = [{"n": n, "x": [random_value(rng)]} for n in range(30)]
    how = {"ensure_ascii": rng.random() < 0.5, "indent": rng.choice([None, 1])}
    for text in (json.dumps(records, **how), "".join(json.dumps(x, **how) for x in records)):
        part = next(x for x in open_parts(opened(text)) if x.head[0][1] == ["n", "x"])
        assert records_in(part) == records


def nested(levels):
    return '{"a": 1, "x": ' + "[" * (levels - 1) + "]" * (levels - 1) + "}\n"


def test_the_limits_of_depth_and_length(monkeypatch):
    assert len(records_of(nested(2) * 1100 + nested(50))) == 1101
    monkeypatch.setattr("exact.reading.text.MAX_RECORD", 1_200_000)
    assert len(records_of(lines([{"a": "x" * 1_100_000}] * 2))[1]["a"]) == 1_100_000
    for long in ("x" * 2_500_000, ["x" * 1000] * 1300):
        with pytest.raises(InputError, match="a record of over 1,200,000 characters"):
            records_of(lines([{"a": 1}] * 1001 + [{"a": long}]))


BAD = {
    "over 50 levels": "[" * 100_000,
    "50 levels deep": nested(2) * 1100 + nested(51),
    "cut off": json.dumps(RECORDS * 100)[:-30],
    "stops before its end": lines(RECORDS)[:-9],
    "not valid JSON, near": '[{"a": 1} {"a": 2}]',
    "double quotes": '[{"a": 1}, {a: 2}]',
    "number too long": '[{"a": 1e99999999999999999999}]',
    "stands among records": '[{"a": 1}, 7]',
    "the key 'a' twice": '{"a": 1, "a": 2}',
    "the key 'b' twice": nested(2) * 1200 + '{"a": {"b": 1, "b": 2}}',
    "the key 'a.b' twice": '[{"a": {"b": 1}, "a.b": 2}]',
    "over 1,000 fields": json.dumps([{f"k{n}": 1 for n in range(1001)}]),
    "is empty": "[]",
}


@pytest.mark.parametrize("message", BAD)
def test_bad_json(message):
    with pytest.raises(InputError, match=message):
        records_of(BAD[message])
