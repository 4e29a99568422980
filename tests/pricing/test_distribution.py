import dataclasses
import operator
import pickle
import random
import re
from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

import exact
from exact import Distribution, InputError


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
    with pytest.raises(InputError, match="too large"):
        die + die + die


def of(results):
    return Distribution.of(Counter(results))


@pytest.mark.parametrize("operation", [operator.add, operator.sub, operator.mul, operator.truediv])
@pytest.mark.parametrize("seed", range(5))
def test_operators_take_independent_results_and_numbers_on_either_side(operation, seed):
    first, second = ([x or Fraction(7) for x in random_results(seed + n)] for n in (0, 100))
    assert operation(of(first), of(second)) == of(operation(*x) for x in product(first, second))
    for number, exactly in ((3, 3), (0.95, Fraction(19, 20)), (np.int64(-2), -2)):
        assert operation(of(first), number) == of(operation(x, exactly) for x in first)
        assert operation(number, of(first)) == of(operation(exactly, x) for x in first)


@pytest.mark.parametrize("seed", range(10))
def test_repeats_sums_and_maps(seed):
    results = random_results(seed)
    one = of(results)
    for times in range(4):
        assert times @ one == of(map(sum, product(results, repeat=times)))
    assert 12 @ one == sum([one] * 12)
    assert -one == of(-x for x in results)
    assert one.map(lambda x: min(x, 1)) == of(min(x, 1) for x in results)
    assert one.map(lambda x: x > 0).mean * len(results) == sum(x > 0 for x in results)


def test_bad_operands():
    coin = of([0, 1])
    for job, message in [
        (lambda: 1 / coin, "divide by 0"),
        (lambda: coin / 0, "divide by 0"),
        (lambda: -1 @ coin, "whole number"),
        (lambda: 1.5 @ coin, "whole number"),
        (lambda: coin * (1 / 3), "has been rounded"),
        (lambda: coin.map(lambda x: (x + 1) ** 0.5), "has been rounded"),
        (lambda: coin.map(lambda x: None), "not a number"),
    ]:
        with pytest.raises(InputError, match=message):
            job()
    for job in (lambda: coin + "1", lambda: coin @ coin, lambda: [1] - coin):
        with pytest.raises(TypeError):
            job()


def test_what_is_too_large_points_to_risk():
    banker = exact.odds().bets["banker"].distribution
    hundred = 100 @ banker
    assert hundred.variance == 100 * banker.variance
    between = hundred.at_least(5) - hundred.at_least(10)
    assert re.search(rf"\n +5.00 +9.95 +{float(between):.4%}", str(hundred))
    for job in (lambda: 5000 @ banker, lambda: 10**18 @ banker, lambda: hundred + hundred):
        with pytest.raises(InputError, match=r"too large to hold exactly.*exact\.risk"):
            job()
    assert (10**18 @ of([2])).nets == (2 * 10**18,)


def test_both_sides_of_the_limit_on_size(monkeypatch):
    monkeypatch.setattr("exact.distributions.MAX_BITS", 11 * 1010)
    assert len((10 @ of([0, 1])).nets) == 11
    with pytest.raises(InputError, match="12 results"):
        11 @ of([0, 1])


def test_only_a_net_result_is_shown_as_money():
    size, net = exact.distribution("size"), exact.odds().bets["tie"].distribution
    assert "Distribution of the cards dealt" in size._repr_html_()
    assert all("net" not in str(each).lower() for each in (size, size + 1, size * net))
    assert "Distribution of the net result" in str(100 * net + net)
    assert size.to_dict()["Result"] == [4, 5, 6]
    assert len((40 @ net).to_dict()["Net"]) == 41


def test_the_picture_has_a_bar_for_each_result():
    pytest.importorskip("matplotlib")
    size = exact.distribution("size")
    (bars,) = exact.plot(size).axes[0].collections
    tops = {top[0]: top[1] for _, top in bars.get_segments()}
    assert tops == pytest.approx({int(x): float(100 * p) for x, p in size.chances.items()})
