"""Text as people save it gives what a clean file gives, or a message that names the cause."""

import csv
import gzip
import io
import random

import pytest

from exact import InputError
from exact.reading.tables import Body
from tests.made_logs import as_csv
from tests.reading.helpers import (
    SHOE_ROWS,
    SHOES,
    part_of,
    records_in,
    records_of,
    rows_of,
    shoes,
    workbook,
)

SAVED = {
    "clean": as_csv,
    "semicolons": lambda rows: as_csv(rows, ";"),
    "tabs": lambda rows: as_csv(rows, "\t"),
    "wide commas": lambda rows: as_csv(rows, "，"),
    "told separator": lambda rows: "sep=;\n" + as_csv(rows, ";"),
    "upper case": lambda rows: as_csv(rows).upper(),
    "padded": lambda rows: as_csv([[f" {cell}\xa0" for cell in row] for row in rows]),
    "aligned": lambda rows: "".join("".join(f"{x:>8}" for x in row) + "\n" for row in rows),
    "Markdown": lambda rows: "".join(
        f"| {' | '.join(map(str, row))} |\n" + "|:-:|--:|---|\n" * (row is rows[0]) for row in rows
    ),
    "CRLF": lambda rows: as_csv(rows).replace("\n", "\r\n"),
    "CR": lambda rows: as_csv(rows).replace("\n", "\r"),
    "no final newline": lambda rows: as_csv(rows).rstrip(),
    "empty rows": lambda rows: as_csv(each for row in rows for each in ([], row, [""] * 4)),
    "empty columns": lambda rows: as_csv([*row, "", ""] for row in rows),
    "title": lambda rows: "Table 4; evening, shoe 2\n\nDealer: night shift\n" + as_csv(rows),
    "fenced": lambda rows: f"```csv\n{as_csv(rows)}```\n",
    "coloured": lambda rows: f"\x1b[1m{as_csv(rows)}\x1b[0m\x1a",
    "xlsx": lambda rows: workbook([["A title"], [], *rows]),
} | {
    encoding: lambda rows, encoding=encoding: as_csv(rows).encode(encoding)
    for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030")
}


@pytest.mark.parametrize("saved", SAVED)
def test_files_as_people_save_them(saved):
    assert shoes(SAVED[saved](SHOE_ROWS)) == SHOES
    assert shoes(SAVED[saved](SHOES), order="0-9") == SHOES


def log(header, results):
    rng = random.Random(1)
    return [header.split(), *([str(n), "K 9", "4 3", rng.choice(results)] for n in range(30))]


ENGLISH = "coup player banker result"


@pytest.mark.parametrize(
    ("encoding", "header", "results"),
    [
        ("gbk", "局 闲家牌 庄家牌 结果", "庄闲和"),
        ("gbk", "局 闲 庄 结果", "BP"),
        ("gbk", ENGLISH, "庄闲和"),
        ("gbk", ENGLISH, "庄闲"),
        ("gb18030", ENGLISH, ["♠K ♥9", "♦4 ♣3"]),
        ("big5", "局 閒家牌 莊家牌 結果", "莊閒和"),
        ("big5", ENGLISH, "莊閒和"),
        ("cp932", "回 プレイヤー バンカー 結果", "BP"),
        ("cp932", ENGLISH, ["プレイヤー", "バンカー", "タイ"]),
        ("cp949", "회차 플레이어 뱅커 결과", "BP"),
        ("cp949", ENGLISH, ["플레이어", "뱅커", "타이"]),
        ("cp1251", "№ Игрок Банкир Результат", "BP"),
        ("cp1251", ENGLISH, ["Игрок", "Банкир", "Ничья"]),
        ("cp1252", "n° Joueur Banque Résultat", ["Égalité", "Joueur"]),
        ("cp1252", "Mão Jogador Banca Resultado", "BP"),
        ("utf-16", "회차 플레이어 뱅커 결과", "庄闲和"),
    ],
    ids=range(16),
)
def test_what_spreadsheets_save_as_plain_csv(encoding, header, results):
    rows = log(header, results)
    assert rows_of(as_csv(rows).encode(encoding)) == rows


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("♠", "utf-8"),
        ("Café", "cp1252"),
        ("5 €", "cp1252"),
        ("澳门赌场", "gbk"),
        ("澳門賭場", "big5"),
    ],
)
def test_an_encoding_that_shows_only_late(name, encoding):
    rows = [["name", "note"], *[["plain", "x" * 40]] * 2000, [name, ""]]
    assert rows_of(as_csv(rows).encode(encoding)) == rows


def test_the_encoding_can_be_given_and_is_named_in_refusals():
    data = as_csv([["Παίκτης", "b"], ["Ισοπαλία", "1"]]).encode("cp1253")
    assert rows_of(data, encoding="cp1253")[0] == ["Παίκτης", "b"]
    with pytest.raises(InputError, match=r"no column 'Παίκτης'.*It was read as \w+.*encoding="):
        shoes(data, columns={"counts": "Παίκτης"})
    with pytest.raises(InputError, match="'hex' is unknown"):
        rows_of(data, encoding="hex")
    with pytest.raises(InputError, match="is not utf-16 text"):
        rows_of(data, encoding="utf-16")


@pytest.mark.parametrize("stray", [b"\xe9", b"\x18", b"\x00", b"\xff"])
@pytest.mark.parametrize("results", ["庄闲和", ["♠K"], "BP"])
def test_one_stray_byte_spoils_one_cell(stray, results):
    rows = log(ENGLISH, results)
    read = rows_of(as_csv(rows).encode().replace(b"\n7,", b"\n7" + stray + b","))
    assert read[8][0] != "7"
    read[8][0] = "7"
    assert read == rows


@pytest.mark.parametrize("seed", range(20))
def test_any_cells_that_the_csv_module_writes(seed, monkeypatch):
    monkeypatch.setattr("exact.reading.contents.BLOCK", 61)
    rng = random.Random(seed)
    pieces = ["a", "7", '"', ",", ";", "\n", "\r\n", "庄", "K 9"]
    cells = [["".join(rng.choices(pieces, k=3)).strip() for _ in "abc"] for _ in range(40)]
    rows = [["one", "two", "three"], *([f"n{a}", b, c] for a, b, c in cells)]
    csv.writer(file := io.StringIO(), delimiter=rng.choice(",;\t|")).writerows(rows)
    assert rows_of(file.getvalue(), is_heading=rows[0].__contains__) == rows


@pytest.mark.parametrize(
    "note", ['say "hi" , then go', 'a "b" ', '" , "', 'one "x" ,\n"two" , three', 'x" ,y']
)
def test_spaces_inside_quoted_cells_are_kept(note):
    quoted = '"' + note.replace('"', '""') + '"'
    text = f'note,player,banker\n{quoted} ,"K 9" , "4 3" \n{quoted},K 9,4 3\n'
    assert rows_of(text)[1:] == [[note.strip(), "K 9", "4 3"]] * 2


def test_lines_are_those_of_the_file():
    part = part_of('a,b\n\n1,"x\ny"\n---,---\n2,z\na,b\n3,w')
    assert [chunk.lines for chunk in Body(part, 1, True).chunks()] == [[3, 6, 8]]


@pytest.mark.parametrize("seed", range(5))
def test_a_long_untidy_file_keeps_its_lines_in_both_directions(seed, monkeypatch):
    monkeypatch.setattr("exact.reading.tables.CHUNK", 37)
    rng, text, expected = random.Random(seed), "A title\na,b\n", []
    skipped = ["\n", " , \n", "---,---\n", "a ,b\n"]
    kept = {" 1 ,x\n": ("1", "x", None), ',"y\r\nz"\n': ("", "y\r\nz", None)}
    kept |= {"-3\n": ("-3", "", None), "4,5,6\n": ("4", "5", ["6"])}
    for row in rng.choices([*skipped, *kept], k=2500):
        expected += [(text.count("\n") + 1, *kept[row])] if row in kept else []
        text += row
    body = Body(part_of(text), 2, True)
    for backwards in (False, True):
        found = [
            (line, *(column[index] for column in chunk.columns), chunk.surplus.get(index))
            for chunk in body.chunks(ragged=True, backwards=backwards)
            for index, line in enumerate(chunk.lines)
        ]
        assert found == (expected[::-1] if backwards else expected)


def test_another_separator_can_be_tried():
    part = part_of("Banker wins  2,292,252\nPlayer wins  2,230,518\n")
    assert part.split_at("  ").head[0][1] == ["Banker wins", "2,292,252"]


def test_rows_of_another_width():
    part = part_of("a,b\n1,2\nShoe 2\n3,4,,\n5,6,7\n")
    with pytest.raises(InputError, match="line 5: 3 cells, where the file has 2 columns"):
        records_in(part)
    for how in ({"ragged": True}, {"is_remark": lambda cells: cells[0] == "5"}):
        (chunk,) = Body(part, 1, True).chunks(**how)
        assert chunk.columns == [["1", "Shoe 2", "3", "5"], ["2", "", "4", "6"]]
        assert chunk.surplus == {3: ["7"]}


def test_reading_from_the_end(monkeypatch):
    monkeypatch.setattr("exact.reading.tables.MAX_HELD", 1000)
    part = part_of(as_csv([["a", "b"], *([n, -n] for n in range(9000))]))
    assert records_in(part, backwards=True) == records_in(part)[::-1]


def test_the_longest_line_and_the_most_columns():
    assert len(records_of("a,b\n1," + "x" * 49_997 + "\n")) == 1
    assert len(records_of(as_csv([range(1000), ["x"] * 1000]))[0]) == 1000


BAD = {
    "line 2: a quote": 'a,b\n"1,2\n3,4\n',
    "line 1504: a quote": "a,b\n" + "1,2\n" * 1500 + '"x\ny",2\n"1,2\n3,4\n',
    "line 3: the header comes again": "a,b\n1,2\nb,a\n2,1\n",
    "line 2: over 50,000": "a,b\n1," + "x" * 49_998 + "\n",
    "over 1,000 columns": as_csv([range(1001), ["x"] * 1001]),
    "is empty": " \n\n",
    "binary": gzip.compress(as_csv(SHOE_ROWS).encode(), mtime=1_700_000_000),
    "binary data": random.Random(0).randbytes(5000),
}


@pytest.mark.parametrize("message", BAD)
def test_bad_files(message):
    with pytest.raises(InputError, match=message):
        records_of(BAD[message])
