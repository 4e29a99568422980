"""What it is worth to know something about the next cards."""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from itertools import permutations

import pytest

import exact
from exact import InputError, Shoe
from tests import reference, reference_bets
from tests.random_bets import QUIET, random_trial, seeds


@QUIET
@seeds(4, 40)
def test_random_bets_against_every_ordering(seed):
    trial = random_trial("foresight", seed)
    while trial.bet.offered_when:  # offers have their own enumerator, in test_offers.py
        trial = random_trial("foresight", seed := seed + 100)
    game, positions = trial.game, sorted(trial.rng.sample(range(1, 7), 1 + seed % 2))
    cards = [*game.cards, *trial.rng.choices(list(game.cards), k=4)]
    outside = [game.first_card] if game.first_card else []

    @cache
    def mean_of_outlay(hands):
        cases = reference_bets.cases([trial.plain], hands)
        return sum(Fraction(net or 0) * chance for (net,), chance in cases) / (1 + trial.plain.fee)

    orders, won = Counter(), defaultdict(Fraction)
    for order, count in Counter(permutations(cards)).items():
        seen = tuple(str(reference.value(order[place - 1])) for place in positions)
        orders[seen] += count
        won[seen] += count * mean_of_outlay(reference.play([*outside, *order], game.rules))
    found = exact.foresight(positions, Shoe.parse(cards), bets=trial.bet, tableau=game.tableau)
    assert {case.seen: (case.probability, case.house_edges["Random"]) for case in found.cases} == {
        seen: (Fraction(count, orders.total()), -won[seen] / count)
        for seen, count in orders.items()
    }


@pytest.mark.parametrize(
    ("positions", "groups"), [([1], None), ([5], None), ([2, 6], ["9 6", "3"])]
)
def test_foresight_against_every_ordering(positions, groups):
    cards = ["T", "T", "5", "9", "6", "3", "2"]
    group_of = {"9": 0, "6": 0, "3": 1}.get if groups else str
    won, orders = {}, list(permutations(cards))
    for order in orders:
        result = reference.winner(*reference.play(order))
        pays = {"banker": (Fraction(19, 20), -1, -1), "player": (-1, 1, -1), "tie": (0, 0, 8)}[
            result
        ]
        seen = tuple(group_of(order[place - 1]) for place in positions)
        won[seen] = [a + b for a, b in zip(won.get(seen, (0, 0, 0)), pays, strict=True)]
    found = exact.foresight(positions, Shoe.parse(cards), groups=groups)
    assert found.gain == Fraction(sum(max(0, *each) for each in won.values()), len(orders))
    assert (len(found.cases), sum(case.probability for case in found.cases)) == (len(won), 1)


@pytest.mark.parametrize(
    ("positions", "groups"),
    [(7, None), ([], None), (1, ["6 7", "7"]), (1, ["K"]), (1, ["9h"]), (range(1, 6), None)],
)
def test_bad_foresight(positions, groups):
    with pytest.raises(InputError):
        exact.foresight(positions, groups=groups)


def test_the_last_two_cards_when_player_starts_with_a_card():
    """A coup may take only three cards, and the fifth and sixth are still any two of the shoe."""
    rules = exact.Tableau(player_starts_with="7")
    cases = exact.foresight([5, 6], Shoe.parse("AAA999"), bets="tie", tableau=rules).cases
    assert [case.probability * 10 for case in cases] == [2, 3, 3, 2]
