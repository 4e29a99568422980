"""A file as people save it gives what a clean one gives, or a message that names the cause."""

import gzip
import io
import random
import zipfile

import pytest

import exact
from exact import InputError
from tests import reference
from tests.helpers import DECK, refused, run_json
from tests.reading.helpers import SHOE_ROWS, SHOES, shoes, workbook
from tests.made_logs import LAYOUTS, as_csv, dealt, in_deal_order, log_rows, log_text

COUPS = dealt(25)


def hands(data, **options):
    log = exact.read_log(io.BytesIO(data if isinstance(data, bytes) else data.encode()), **options)
    assert exact.track(log).problems == []
    return [[card.value for card in coup.player + coup.banker] for coup in log]


def values(coups):
    return [list(map(reference.value, player + banker)) for player, banker in coups]


SAVED = {
    "clean": as_csv,
    "semicolons": lambda rows: as_csv(rows, ";"),
    "tabs": lambda rows: as_csv(rows, "\t"),
    "told separator": lambda rows: "sep=;\n" + as_csv(rows, ";"),
    "upper case": lambda rows: as_csv(rows).upper(),
    "lower case": lambda rows: as_csv(rows).lower(),
    "padded": lambda rows: as_csv([[f" {cell}\xa0" for cell in row] for row in rows]),
    "CRLF": lambda rows: as_csv(rows).replace("\n", "\r\n"),
    "CR": lambda rows: as_csv(rows).replace("\n", "\r"),
    "no final newline": lambda rows: as_csv(rows).rstrip(),
    "empty rows": lambda rows: as_csv(each for row in rows for each in ([], row, [""] * 4)),
    "empty columns": lambda rows: as_csv([*row, "", ""] for row in rows),
    "title": lambda rows: "Table 4; evening, shoe 2\n\nDealer: night shift\n" + as_csv(rows),
    "fenced": lambda rows: f"```csv\n{as_csv(rows)}```\n",
    "xlsx": lambda rows: workbook([["A title"], [], *rows]),
} | {
    encoding: lambda rows, encoding=encoding: as_csv(rows).encode(encoding)
    for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030")
}


@pytest.mark.parametrize("saved", SAVED)
def test_files_as_people_save_them(saved):
    assert shoes(SAVED[saved](SHOE_ROWS)) == SHOES
    assert shoes(SAVED[saved](SHOES), order="0-9") == SHOES
    for layout in LAYOUTS:
        assert hands(SAVED[saved](log_rows(layout, COUPS))) == values(COUPS), layout


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_at_any_length(layout):
    for size in (3, 60) if "numbered" in layout else (1, 2, 60):  # a count needs three rows
        for seed in range(12):
            coups = dealt(size, seed)
            assert hands(log_text(layout, coups)) == values(coups), seed


@pytest.mark.parametrize(
    ("layout", "encoding"), [("cards in one cell", "big5"), ("Chinese", "gbk")]
)
def test_chinese_encodings(layout, encoding):
    log = exact.read_log(io.BytesIO(log_text(layout, COUPS).encode(encoding)))
    assert [coup.winner for coup in log] == [reference.winner(*coup) for coup in COUPS]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("♠", "utf-8"),
        *((name, "cp1252") for name in ("Café", "Müller", "Größe", "São João", "Éric", "5 €")),
        *((name, "cp1252") for name in ("créée à Évian", "Ação", "l’été", "Ångström", "£5")),
        *((name, "gbk") for name in ("澳门赌场", "澳門賭場", "王堃", "朱镕基", "陶喆", "貴賓廳")),
        *((name, "gbk") for name in ("永利", "VIP廳", "龍", "張偉")),
        *((name, "big5") for name in ("澳門賭場", "貴賓廳", "永利", "陳大文", "新葡京")),
    ],
)
def test_an_encoding_that_shows_only_late(name, encoding):
    rows = [*SHOE_ROWS[:1], *SHOE_ROWS[1:] * 800, [name, *SHOE_ROWS[1][1:]]]
    *_, last = exact.read_shoes(io.BytesIO(as_csv(rows).encode(encoding)))
    assert (last.line, last.carried) == (len(rows), {"name": name})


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


def test_a_header_of_two_rows_or_one_that_counts_from_zero():
    rows = log_rows("floats from 1 to 13", COUPS)[1:]
    two = [["Player", None, None, "Banker"], ["Card 1", "Card 2", "Card 3"] * 2]
    assert hands(workbook(two + rows)) == hands(as_csv(two + rows)) == values(COUPS)
    assert hands(as_csv([["p0", "p1", "p2", "b0", "b1", "b2"], *rows])) == values(COUPS)


def test_text_tables():
    markdown = [f"| {' | '.join(map(str, row))} |" for row in SHOE_ROWS]
    assert shoes("\n".join([markdown[0], "|---" * 11 + "|", *markdown[1:]])) == SHOES
    assert shoes("".join("".join(f"{c:>8}" for c in row) + "\n" for row in SHOE_ROWS)) == SHOES
    aligned = [("Player", "Banker"), *((" ".join(p), " ".join(b)) for p, b in COUPS)]
    assert hands("".join(f"{p:12}{b}\n" for p, b in aligned)) == values(COUPS)
    assert shoes(as_csv(SHOE_ROWS) * 2) == SHOES * 2


def test_options_name_the_columns():
    rows = [["id", *"abcdefghij"], *([n, *shoe] for n, shoe in enumerate(SHOES))]
    for columns in ("2-11", list("abcdefghij")):
        assert shoes(as_csv(rows), order="0-9", columns={"counts": columns}) == SHOES
    rows = [[" ".join(banker), " ".join(player)] for player, banker in COUPS]
    assert hands(as_csv(rows), columns={"player": 2, "banker": 1}) == values(COUPS)
    for player in ("Blue", "2"):
        named = ("--column", f"player={player}", "--column", "banker=1")
        result = run_json("track", "-", *named, stdin=as_csv([["Red", "Blue"], *rows]))
        assert len(result["coups"]) == len(COUPS)
    assert shoes(workbook([["notes"]], SHOE_ROWS), sheet="Day 2") == SHOES


def test_cards_in_exponent_notation():
    assert hands("p1,p2,b1,b2\n0E+00,9.0e0,4,3") == [[0, 9, 4, 3]]


def test_zero_for_no_card_is_not_taken_for_a_ten():
    text = log_text("floats from 1 to 13", COUPS).replace("nan", "0")
    with pytest.raises(InputError, match="no_card='0'"):
        hands(text)
    assert hands(text, no_card="0") == values(COUPS)


def with_cell(text):
    return as_csv([*SHOE_ROWS[:2], [*SHOE_ROWS[2][:3], text, *SHOE_ROWS[2][4:]]], ";")


def zipped(name, size):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, b" " * size)
    return out.getvalue()


BAD_SHOES = {
    r"line 3, column 4 \('3'\): '-1' is not a count": with_cell("-1"),
    "line 3, column 4.*'2.5'": with_cell("2.5"),
    "line 3, column 4.*missing": with_cell(""),
    "decimal mark or a thousands mark": with_cell("1.000"),
    "lost digits": with_cell("1.23457E+14"),
    "line 5: 12 cells": as_csv([*SHOE_ROWS, ["a", "b", *SHOES[0]]]),
    "line 5.*sum of other": as_csv([*SHOE_ROWS, ["Total", *SHOES[0]]]),
    "line 2: a quote": as_csv(SHOE_ROWS).replace("shoe 0", '"shoe 0'),
    "line 5.*empty": as_csv([*SHOE_ROWS, ["none", *[0] * 10]]),
    "no column counts 0": as_csv(row[:-1] for row in SHOE_ROWS),
    "no column counts K": as_csv([reference.RANKS[:-1], [4] * 12]),
    "more than one column counts 9": as_csv([*row, row[-2]] for row in SHOE_ROWS),
    "order='0-9'": as_csv(SHOES),
    "'faces' may count": as_csv([["faces", *"A23456789T"], [96, *[32] * 10]]),
    "'V' may count": as_csv([[*"A23456789TVDR"], [32] * 13]),
    "no header names": as_csv([[f"V{n}" for n in range(1, 11)], *SHOES]),
    "no shoes": as_csv(SHOE_ROWS[:1]),
    "is empty": " \n\n",
    "binary": gzip.compress(as_csv(SHOE_ROWS).encode()),
    "binary data": random.Random(0).randbytes(5000),
    "old xls": b"\xd0\xcf\x11\xe0" + bytes(100),
    "not an xlsx": zipped("a.txt", 10),
    "unpacks": zipped("xl/sharedStrings.xml", 100_000_001),
    "sheet=": workbook(SHOE_ROWS, SHOE_ROWS),
    "line 1: over 50,000": "1," * 100_000,
    "1,000 columns": as_csv([*row, *["a b"] * 1000] for row in SHOE_ROWS),
    "line 2: this is not utf-8": b"\xef\xbb\xbfname\nCaf\xe9,\n",
}


@pytest.mark.parametrize("message", BAD_SHOES)
def test_bad_files_of_shoes(message):
    with pytest.raises(InputError, match=message):
        shoes(BAD_SHOES[message])


def test_a_faulty_first_row_is_no_title():
    assert exact.track(io.StringIO("K 9 Z 3\nK 9 9 3\nK 8 9 3")).problems[0].line == 1
    with pytest.raises(InputError, match="line 1, column 3"):
        shoes("late,3,,,,3,,,,,\n" + as_csv(["a", *shoe] for shoe in SHOES), order="0-9")


def test_a_header_and_an_order_that_disagree():
    assert shoes(as_csv(SHOE_ROWS), order="A-T") == SHOES
    with pytest.raises(InputError, match="does not agree"):
        shoes(as_csv(SHOE_ROWS), order="0-9")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("B,P,P,T,B,B,B,P,B,P", "odds depend on which cards"),
        ("BPPTBBBPBP\nTBBP", "odds depend on which cards"),
        ("T\nB\nP\nB\n", "odds depend on which cards"),
        ("coup,result\n1,Banker\n2,Tie", "odds depend on which cards"),
        ("player,banker,winner\n3,0,P\n2,7,B", "odds depend on which cards"),
        ("K 3 K,J J 10\nA Q A,3 4", "whose cards"),
        ("2,3,4,A,K,5\n9,K,,3,4,\nA,2,3,4,5,6", "whose cards"),
        ("w,x,y,z\n" + as_csv(in_deal_order(*coup)[:4] for coup in COUPS), "whose cards"),
        ("player,banker,result,winner\nK 9,4 3,P,P", "--column result"),
        ("player,banker", "no coups"),
        ("hello", "no cards"),
    ],
    ids=range(11),
)
def test_bad_logs(text, message):
    assert message in refused("track", "-", stdin=text)


def test_bad_sources_and_options(tmp_path):
    assert "Check the path" in refused("batch", tmp_path / "absent.csv")
    assert "Check the path" in refused("track", tmp_path)
    log = {"stdin": log_text("suit signs", COUPS)}
    assert "Did you mean 'Player'" in refused("track", "-", "--column", "player=Playr", **log)
    assert "Use 1 to 4" in refused("track", "-", "--column", "player=9", **log)
    assert "Did you mean 'result'" in refused("track", "-", "--column", "reslt=4", **log)
    assert "unknown" in refused("track", "-", "--encoding", "hex", **log)


def test_damaged_files_are_read_or_explained():
    rng = random.Random(0)
    samples = [as_csv(SHOE_ROWS), *(log_text(layout, COUPS[:4]) for layout in LAYOUTS)]
    outcomes = set()
    for _ in range(700):
        data = bytearray(rng.choice(samples).encode())
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(data) + 1)
            data[at : at + rng.choice([0, 1, 9, 99])] = rng.choices(b'",; \t\r\n01.-xT\xe9', k=2)
        for function in (exact.batch, exact.track):
            try:
                outcomes.add(bool(exact.render(function(io.BytesIO(data)))))
            except InputError:
                outcomes.add(False)
    assert outcomes == {True, False}


@pytest.mark.parametrize(
    "note", ['say "hi" , then go', 'a "b" ', '" , "', 'one "x" ,\n"two" , three', 'x" ,y']
)
def test_spaces_inside_quoted_cells_are_kept(note):
    quoted = '"' + note.replace('"', '""') + '"'
    text = f'note,player,banker\n{quoted} ,"K 9" , "4 3" \n{quoted},K 9,4 3\n'
    assert [coup.carried["note"] for coup in exact.read_log(io.StringIO(text))] == [
        note.strip()
    ] * 2


def test_a_header_that_comes_again_in_another_order_is_refused():
    text = "player,banker\nK 9,4 3\nbanker,player\n4 3,K 9\n"
    assert "line 3: the header comes again" in refused("track", "-", stdin=text)
