"""Every result goes into a pandas or a polars frame."""

from fractions import Fraction

import pytest

import exact
from exact.display.cells import combinations, percent
from exact.display.flat import frame_columns
from exact.display.report import Listing, Report, Table
from tests import surface

pytestmark = pytest.mark.slow
pd = pytest.importorskip("pandas")
pl = pytest.importorskip("polars")


@pytest.fixture(scope="module")
def results():
    return surface.results()[0]


def table_names(result):
    parts = list(result._report().parts)
    if any(isinstance(part, Listing) for part in parts):
        return []
    return [part.name for part in parts if isinstance(part, Table)]


def test_every_table_of_every_result(results):
    for result in results:
        for name in [None, *table_names(result)]:
            columns = result.to_dict(name)
            assert pd.DataFrame(columns).shape == pl.DataFrame(columns).shape
            for values in columns.values():
                assert len({type(value) for value in values} - {type(None)}) <= 1
            assert pl.DataFrame(columns).to_dict(as_series=False) == columns


def test_one_table_is_wide():
    grid = exact.grid("size")
    frame = pl.DataFrame(grid.to_dict())
    assert frame.columns == ["size", "Probability", "Probability exact"]
    assert frame["Probability"].to_list() == [float(x) for x in grid.cells.values()]
    assert list(map(Fraction, frame["Probability exact"])) == list(grid.cells.values())


def test_several_tables_give_a_row_for_each_cell():
    odds = exact.odds()
    frame = pd.DataFrame(odds.to_dict()).set_index(["table", "row", "column"])
    assert frame.loc[("Result", "Tie", "Probability"), "value"] == float(odds.tie)
    assert frame.loc[("Result", "Tie", "Combinations"), "exact"] == str(odds.combinations.tie)
    assert frame.loc[("Bet", "Tie", "Pays"), "text"] == "8 to 1"


def test_counts_keep_every_digit():
    assert exact.odds().to_dict("result")["Combinations"][-1] == 4998398275503360
    large = exact.odds(exact.Shoe.decks(1000))
    assert large.to_dict("Result")["Combinations exact"][-1] == str(large.combinations.total)


def test_an_estimate_says_that_it_is_one():
    estimate = exact.Estimate(0.25, 0.01, "simulated")
    rows = [[8, percent(estimate), combinations(2)], ["inf", "never", None]]
    report = Report("", {}, [Table("", ["Decks", "Edge", "Edge"], rows)])
    assert frame_columns(report, None) == {
        "Decks": ["8", "inf"],
        "Edge": [0.25, None],
        "Edge (2)": [2, None],
        "Edge error": [0.01, None],
        "Edge kind": ["simulated", None],
        "Edge text": [None, "never"],
    }


def test_an_unknown_table_is_refused():
    with pytest.raises(exact.InputError, match=r"table= is 'Bets'.*Did you mean 'Bet'"):
        exact.odds().to_dict("Bets")
