"""Whatever a spreadsheet splits our CSV at, it finds no formula and a terminal no escape."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exact


def written(text):
    """The CSV row of a shoe that carries this text."""
    shoe = dict(zip("0123456789", [9, 2, 0, 3, 1, 4, 0, 2, 3, 1], strict=True))
    return exact.render(exact.batch([{"name": text, **shoe}], bets="tie"), "csv").split("\n", 1)[1]


def cells(text, delimiter):
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
    return [cell for row in rows for cell in row]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.text(alphabet='=@+ ;,"\t\r\nx\x1b\x9b', max_size=8))
def test_no_cell_starts_a_formula(text):
    line = written(text)
    assert "\x1b" not in line and "\x9b" not in line
    assert len(cells(line, ",")) == len(cells(written("x"), ","))
    for delimiter in ",;\t":
        assert not any(cell.lstrip().startswith(("=", "@", "+")) for cell in cells(line, delimiter))


@pytest.mark.parametrize("text", ["a; b", "-5", "x;-5", "two\r\nlines", 'say "no"', "-", "庄"])
def test_harmless_text_is_kept(text):
    assert cells(written(text), ",")[1] == text


def test_carried_text():
    shoes = io.StringIO("name,0,1,2,3,4,5,6,7,8,9\nx;=1+1;,9,2,0,3,1,4,0,2,3,1")
    assert ",x;'=1+1;," in exact.render(exact.batch(shoes), "csv")
