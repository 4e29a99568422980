import dataclasses
import pickle
import random
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from exact.common.errors import InputError
from exact.distributions import Distribution


def random_results(seed):
    rng = random.Random(seed)
    return [Fraction(rng.randint(-6, 12), rng.choice([1, 2, 20])) for _ in range(rng.randint(1, 9))]


@pytest.mark.parametrize("seed", range(20))
def test_figures_are_those_of_a_list_of_equally_likely_results(seed):
    first, second = random_results(seed), random_results(seed + 100)
    results = sorted(3 * a + b for a, b in product(first, second))
    found = Distribution.of(Counter(first)).scaled(3) + Distribution.of(Counter(second))

    mean = sum(results) / len(results)
    assert found == Distribution.of(Counter(results))
    assert found.mean == mean
    assert found.variance == sum((each - mean) ** 2 for each in results) / len(results)
    assert sum(found.chances.values()) == 1
    for place, result in enumerate(results, 1):
        assert found.quantile(Fraction(place, len(results))) == result
        assert found.at_least(result) * len(results) == sum(x >= result for x in results)
        assert found.at_most(result) * len(results) == sum(x <= result for x in results)


def test_it_is_a_frozen_value():
    coin = Distribution.of({1: "1/2", -1: 0.5, 7: 0})
    assert coin == Distribution.of({-1: 4, 1: 4}) == pickle.loads(pickle.dumps(coin))
    assert coin.scaled(0).chances == {0: 1}
    with pytest.raises(dataclasses.FrozenInstanceError):
        coin.nets = ()


@pytest.mark.parametrize("weights", [{}, {1: 0}, {1: -1, 2: 3}, {"x": 1}])
def test_bad_weights_are_refused(weights):
    with pytest.raises(InputError):
        Distribution.of(weights)


@pytest.mark.parametrize(
    ("nets", "weights"),
    [((2, 1), (1, 1)), ((1, 1), (1, 1)), ((1, 2), (1,)), ((1, 2), (0, 1)), ((), ())],
)
def test_it_cannot_be_built_out_of_order_or_without_weights(nets, weights):
    with pytest.raises(InputError, match="rising nets"):
        Distribution(nets, weights)


def test_quantiles_run_from_0_to_1():
    coin = Distribution.of({-1: 1, 1: 1})
    assert (coin.quantile(0), coin.quantile(1)) == (-1, 1)
    for share in ("-1%", "101%"):
        with pytest.raises(InputError, match="out of range"):
            coin.quantile(share)


def test_a_sum_may_visit_only_so_many_pairs(monkeypatch):
    monkeypatch.setattr("exact.distributions.MAX_PAIRS", 36)
    die = Distribution.of(dict.fromkeys(range(1, 7), 1))
    assert (die + die).chances[7] == Fraction(1, 6)
    with pytest.raises(InputError, match="over 36 pairs"):
        die + die + die
