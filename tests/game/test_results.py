from itertools import repeat

import pytest

from exact import InputError
from exact.game.coup import parse_results


@pytest.mark.parametrize(
    "given",
    ["BBT", "bbt", " B, B, T ", "B-B-T", "Banker banker TIE", "BB tie", ["B", "banker", "T"]],
)
def test_results_are_read_as_letters_or_words(given):
    assert parse_results(given) == ("banker", "banker", "tie")


@pytest.mark.parametrize("given", ["BX", "bank", "", ",", [], ["B", ""], 3, [None], b"B"])
def test_anything_else_is_refused_with_the_fix(given):
    with pytest.raises(InputError, match="Use B, P and T"):
        parse_results(given)


def test_an_endless_run_is_refused():
    with pytest.raises(InputError, match="more than 1,000 results"):
        parse_results(repeat("B"))
