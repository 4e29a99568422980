"""Only zero shows as zero, and no number is too long to write."""

import csv
import io
import json
import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exact
from exact.common.numbers import Estimate, Root, decimal_text, fraction_text
from exact.display.cells import decimal, percent
from exact.display.report import Report, Table
from exact.display.shown import Shown
from tests.helpers import bet_on

TEXT_FORMATS = ["table", "json", "csv", "markdown", "html"]
LAST_SHOE = "0,1,2,3,4,5,6,7,8,9\n9,2,5,3,1,4,7,2,3,1"

sizes = st.builds(
    lambda digits, exponent: Fraction(digits, 10**exponent),
    st.integers(1, 10**6),
    st.integers(0, 500),
)


@dataclass
class OneFigure(Shown):
    b: object

    _json = ("b",)

    def _report(self):
        return Report("", {}, [Table("", ["a", "b"], [["x", decimal(self.b)]])])


def text_of(value, format, digits=None):
    return exact.render(OneFigure(value), format, digits=digits)


def long_fraction(text):
    return Fraction(*(int(Decimal(part)) for part in text.split("/")))


@settings(derandomize=True, deadline=None)
@given(sizes, st.sampled_from([1, -1]), st.integers(0, 12))
def test_a_decimal_is_rightly_rounded_and_never_zero(size, sign, places):
    for text in (decimal_text(sign * size, places), Root(sign * size**2).text(places)):
        shown = Decimal(text)
        last_place = Fraction(10) ** shown.as_tuple().exponent
        assert shown != 0 and abs(Fraction(shown) - sign * size) <= last_place / 2
        if size * 10**places >= Fraction(1, 2):
            assert last_place == Fraction(1, 10**places)
        else:
            assert len(shown.as_tuple().digits) == 2


@pytest.mark.parametrize(
    ("figure", "text"),
    [
        (percent(Fraction(0)), "0.0000%"),
        (percent(Fraction(1, 62 * 10**9)), "0.0000000016%"),
        (decimal(Fraction(-3, 10**14), 10), "-3.0e-14"),
        (percent(Root(Fraction(1, 4))), "50.0000%"),
        (decimal(Estimate(-2.5e-11, 1e-20, "enumerated"), 10), "~-0.000000000025"),
        (decimal(Estimate(2e-16, 1e-15, "enumerated")), "~2.0e-16 (within 1.0e-15)"),
        (percent(Estimate(0.00618, 0.00008, "simulated")), "0.6180% ± 0.0080%"),
        (decimal(Estimate(1e-5, 0.25, "simulated")), "0.000010 ± 0.25"),
    ],
)
def test_how_figures_read(figure, text):
    assert figure.text(None) == text


def test_a_rare_line_in_every_format():
    rare = bet_on("size == 6 and all(c.value == 5 for c in cards)")
    grid = exact.grid("size", of=rare.lines[0].when, joint=True, shoe=exact.Shoe.decks(2))
    assert grid.cells[6, None] == Fraction(8 * 7 * 6 * 5 * 4 * 3, 104 * 103 * 102 * 101 * 100 * 99)
    for format in ("table", "markdown", "html"):
        assert "0.0000018%" in exact.render(grid, format)
    for format in ("csv", "json"):
        assert "0.000000018" in exact.render(grid, format, digits=4)


def test_the_rows_of_a_file_follow_the_same_rule():
    rows = exact.batch(io.StringIO(LAST_SHOE), bets="tie")
    assert float(next(csv.DictReader(io.StringIO(exact.render(rows, "csv", digits=0))))["tie"]) > 0


def test_numbers_beyond_a_float():
    tiny, huge = Fraction(3, 10**400), Fraction(10**400)
    assert json.loads(text_of(tiny, "json"))["b"]["decimal"] == "3.0e-400"
    assert "x,3.0e-400," in text_of(tiny, "csv")
    assert json.loads(text_of(huge, "json"))["b"]["value"] is None
    assert f"x,{10**400}," in text_of(huge, "csv")
    assert float(Root(tiny**1 / 3)) == pytest.approx(1e-200, rel=1e-15, abs=0)
    assert float(Root(huge)) == pytest.approx(1e200, rel=1e-15)


def test_a_fraction_of_any_size_reads_back():
    value = Fraction(-(7**9000), 11**8000)
    assert long_fraction(fraction_text(value)) == value


@pytest.fixture(scope="module")
def bet_with_a_long_edge():
    lines = [
        exact.Line(
            f"line {n}",
            f"player.first.value == {n % 10} and banker.first.value == {n // 10 % 10} "
            f"and player.wins == {n < 100}",
            Fraction(10**29, 10**29 + 2 * n + 1),
        )
        for n in range(200)
    ]
    return exact.Bet("Long", lines)


@pytest.mark.slow
@pytest.mark.parametrize("format", TEXT_FORMATS)
def test_an_edge_of_over_4300_digits(bet_with_a_long_edge, format):
    price = exact.odds(bets=[bet_with_a_long_edge]).bets["Long"]
    assert price.house_edge.denominator > 10**4300
    written = re.findall(r"-?[0-9]{4300,}/[0-9]+", exact.render(price, format))
    assert price.house_edge in map(long_fraction, written)


@pytest.mark.parametrize("format", ["json", "csv"])
def test_such_an_edge_in_the_rows_of_a_file(bet_with_a_long_edge, format):
    rows = exact.batch(io.StringIO(LAST_SHOE), bets=[bet_with_a_long_edge])
    edge = next(iter(rows)).odds.bets["Long"].house_edge
    assert fraction_text(edge) in exact.render(rows, format)
