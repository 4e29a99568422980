"""Shoes known in part, against every way in which the cards that were not noted can have gone."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product
from math import perm
from random import Random

import numpy as np
import pytest

import exact
from exact import Shoe
from exact.language.expression import parse_condition
from exact.language.tally import tally
from exact.pricing.roads import deals_after
from tests import reference
from tests.helpers import bet_on, refused, run, run_json
from tests.random_bets import seeds

CARDS = ["Kh", "Ks", "Qh", "Qd", "Tc", "4h", "4s", "9d"]
# Between them: faces that are values, ranks and groups of cards, with and without the tableau.
CONDITIONS = [
    "player.pair",
    "player.third.rank == banker.first.rank or tie",
    "player.first == player.second",
    "player.first.rank == banker.first.rank and same(player.cards.suits) and banker.wins",
    "same(banker.cards.suits) and margin < 5",
    "same(first_four.colors)",
    "count(first_four.suits, 'h') == 2",
    "'Kh' in cards and player.wins",
]


def polynomial_of(condition):
    compiled = tally((parse_condition(condition),), exact.Tableau())
    return compiled.polynomial, compiled.keys.index((True,))


def chance_of(condition, shoe):
    polynomial, output = polynomial_of(condition)
    deals = polynomial.at(shoe)
    assert sum(deals) == polynomial.all_deals(shoe)
    return Fraction(deals[output], sum(deals))


def blurred(card, detail):
    ten = "0" if reference.value(card) == 0 else card[0]
    return {"card": card, "rank": card[0], "value": ten, "unseen": "?"}[detail]


def random_shoe(rng, size=7, details=("card", "rank", "value", "unseen")):
    """A start, and some of its cards as they were noted."""
    gone = rng.randint(1, 4)
    start = rng.choices(rng.sample(CARDS, 5), k=size + gone)
    return start, [blurred(card, rng.choice(details)) for card in start[:gone]]


def what_is_left(start, noted):
    """The number of ways to take out cards that fit the notes, by what they leave."""
    shoes = Counter({tuple(sorted(start)): 1})
    for note in noted:
        smaller = Counter()
        for cards, ways in shoes.items():
            for index, card in enumerate(cards):
                if note in (card, card[0], blurred(card, "value"), "?"):
                    smaller[cards[:index] + cards[index + 1 :]] += ways
        shoes = smaller
    return shoes


@cache
def dealt(cards):
    return reference.coups(cards)


@cache
def holds(condition, hands):
    return reference.evaluate(condition, reference.words(*hands))


def average_coups(start, noted):
    shoes, found = what_is_left(start, noted), Counter()
    for cards, ways in shoes.items():
        for hands, chance in dealt(cards).items():
            found[hands] += chance * Fraction(ways, shoes.total())
    return found


def plain_chance(condition, coups):
    return reference.add_up(chance for hands, chance in coups.items() if holds(condition, hands))


def shoe_of(start, noted):
    return Shoe.parse(start).without(noted)


@pytest.mark.parametrize(
    ("removed", "bet", "edge"),
    [("0 0", "player-pair", "124969/1206373"), ("K K 5", "perfect-pair", "2066425031/15872546685")],
)
def test_eight_decks(removed, bet, edge):
    assert exact.house_edge(bet, Shoe.decks(8).without(removed)) == Fraction(edge)


@seeds(3, 40)
def test_every_mix_of_detail(seed):
    start, noted = random_shoe(Random(seed))
    shoe, coups = shoe_of(start, noted), average_coups(start, noted)
    for condition in CONDITIONS:
        assert chance_of(condition, shoe) == plain_chance(condition, coups)


@seeds(2, 10)
def test_a_start_known_by_rank(seed):
    start, noted = random_shoe(Random(seed))
    shoe = Shoe(Shoe.parse(start).counts_by("rank")).without(noted)
    coups = average_coups(start, noted)
    for condition in CONDITIONS[:2]:
        assert chance_of(condition, shoe) == plain_chance(condition, coups)


@seeds(1, 6)
def test_a_game_with_a_card_from_outside_the_shoe(seed):
    start, noted = random_shoe(Random(seed))
    shoes, coups = what_is_left(start, noted), Counter()
    for cards, ways in shoes.items():
        for hands, chance in reference.coups(cards, first_card="7").items():
            coups[hands] += chance * Fraction(ways, shoes.total())
    seven_up = exact.Tableau(player_starts_with="7")
    for condition in ("player.pair or banker.pair", CONDITIONS[4]):
        found = exact.probability(condition, shoe_of(start, noted), tableau=seven_up)
        assert found == plain_chance(condition, coups)


def test_a_shoe_of_four_cards():
    start, noted = ["Kd", "Kd", "9s", "9h", "9h", "Ks"], ["9", "0"]
    condition = "player.first == banker.first and tie"
    expected = plain_chance(condition, average_coups(start, noted))
    assert 0 < chance_of(condition, shoe_of(start, noted)) == expected


@pytest.mark.parametrize(
    "decks", [8, *(pytest.param(each, marks=pytest.mark.slow) for each in (30, 10**9))]
)
@pytest.mark.parametrize("condition", CONDITIONS[3:6])
def test_a_large_shoe_is_the_mean_of_the_shoes_that_it_may_be(condition, decks):
    """On both sides of int64."""
    polynomial, _ = polynomial_of(condition)
    shares = {"Kh": 13, "Qs": 10, "5h": 20, "5d": 9}
    start = Shoe.from_counts({card: share * decks for card, share in shares.items()})
    expected = 0
    for ten, five in product(("Kh", "Qs"), ("5h", "5d")):
        chance = Fraction(shares[ten] * shares[five], 23 * 29)
        expected += chance * np.array(polynomial.at(start.without([ten, five])), object)
    shoe = start.without("0 5")
    assert polynomial.at(shoe) == list(expected * polynomial.cases(shoe))


def test_the_order_of_removal_does_not_matter():
    fresh = Shoe.decks(1)
    assert fresh.without("0").without("K").without("Kh ?") == fresh.without("? Kh K 0")
    assert fresh.without("K") != Shoe(fresh.without("K").counts)


def assert_as_one_by_one(polynomial, shoes, counted):
    for shoe, deals, total in zip(
        shoes, counted.deals.T.tolist(), counted.total.tolist(), strict=True
    ):
        expected = [Fraction(each, polynomial.all_deals(shoe)) for each in polynomial.at(shoe)]
        assert [Fraction(each, total) for each in deals] == expected


@pytest.mark.parametrize("condition", [CONDITIONS[index] for index in (0, 2, 5, 7)])
def test_many_shoes_that_mix_detail(condition):
    polynomial, _ = polynomial_of(condition)
    start = Shoe.parse("Kh=3 Ks=2 Qh Qd Tc 4h=2 4s 9d=2")
    notes = ["", "Kh", "K", "K 4", "Kh 4", "Kh 0", "0 0", "4 0", "0 K Ks 9", "Kh=3 0=3 4h"]
    shoes = [start.without(each) for each in notes]
    *finer, counts = (
        np.array([shoe.require(detail)[0] for shoe in shoes])
        for detail in ("card", "rank", "value")
    )
    assert_as_one_by_one(polynomial, shoes, polynomial.at_many(counts, False, finer=finer))


@pytest.mark.parametrize("notes", [["K", "4 9", "Q Q T K=5"], ["0", "4 0", "0=6 9"]])
@pytest.mark.parametrize("condition", CONDITIONS[:5:2])
def test_many_shoes_from_one_start(condition, notes):
    polynomial, _ = polynomial_of(condition)
    start = Shoe.parse("Kh=3 Ks=2 Qh Qd Tc 4h=3 4s=2 9d=2")
    shoes = [start.without(each) for each in notes]
    counts = np.array([shoe.counts for shoe in shoes])
    counted = polynomial.at_many(counts, False, finer=[np.array([start.counts])])
    assert_as_one_by_one(polynomial, shoes, counted)


def test_weights_are_kept_by_an_average():
    polynomial, _ = polynomial_of(CONDITIONS[2])
    shoe = Shoe.decks(1).without("K 0")
    first, second = polynomial.at(shoe)
    assert polynomial.combined([[2**70, -3]]).at(shoe) == [2**70 * first - 3 * second]


@seeds(1, 4)
def test_after_an_earlier_result(seed):
    """The result tells something of the cards that were not noted, too."""
    start = ["Kh"] * 4 + ["Ks", "Qh"] + ["4h"] * 5 + ["4s"] * 3
    noted = [["0", "4"], ["K", "?"], ["0", "Kh"], ["?", "?"]][seed]
    left, found = Counter(), Counter()
    for cards, ways in what_is_left(start, noted).items():
        for (player, banker), chance in dealt(cards).items():
            if reference.winner(player, banker) == "banker":
                rest = Counter(cards) - Counter(player + banker)
                left[tuple(sorted(rest.elements()))] += ways * chance
    for cards, weight in left.items():
        for hands, chance in dealt(cards).items():
            found[hands] += weight * chance
    for condition in CONDITIONS:
        polynomial, output = polynomial_of(condition)
        deals = deals_after(("banker",), polynomial, shoe_of(start, noted), exact.Tableau())
        expected = plain_chance(condition, found) / found.total()
        assert Fraction(deals[output], sum(deals)) == expected


def test_cards_added_keep_the_start_unless_they_join_those_not_noted():
    shoe = Shoe.decks(1).without("K")
    assert shoe.with_cards("5h") == Shoe.decks(1).with_cards("5h").without("K")
    assert shoe.without("0").with_cards("Kh").start_known_by == "value"
    assert shoe.without("0").with_cards("5").start_known_by == "rank"


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--shoe 0=30,4=9 --remove K --bet player-pair", "known only by value"),
        ("--shoe K=30,4=9 --remove 4 --bet perfect-pair", "known only by rank"),
        ("--remove K --add Kh --bet perfect-pair", "added or removed, with its suit"),
        ("--remove K --replace --bet perfect-pair", "added or removed, with its suit"),
        ("--decks 1 --remove 0,Kh=2", "Cannot take 2 of the card Kh"),
        ("--decks 1 --remove ?=47", "can spare 46"),
        ("--decks 1 --remove ?=40,0=7", "can spare 39"),
        ("--remove ? --replace", "do change the odds"),
        ("--remove ? --add 7", "do change the odds"),
        ("--add ?", "only be among the cards removed"),
        ("--shoe TTT44?", "only be among the cards removed"),
        ("--player ?", "only be among the cards removed"),
    ],
)
def test_refusals(options, said):
    assert said in refused("odds", *options.split())


@pytest.mark.parametrize("unseen", ["?=7", "???????", "? ?=6"])
def test_unseen_cards_change_no_odds(unseen):
    burned = run_json("odds", "--remove", f"7 {unseen}", "--bet", "perfect-pair")
    assert burned["shoe"].pop("unseen") == 7
    assert burned == run_json("odds", "--remove", "7", "--bet", "perfect-pair")
    assert (
        "7 of them burned unseen, which changes no odds" in run("odds", "--remove", unseen).stdout
    )


def test_all_that_a_shoe_can_spare_may_be_burned():
    assert exact.odds(Shoe.decks(1).without(["?"] * 46)).tie == exact.odds(Shoe.decks(1)).tie


START = ["Kh"] * 3 + ["Ks", "Qh", "Qh", "4h", "4h", "4s", "4s"]
NOTED = ["0", "4", "?"]
TWINS = "player.first == player.second"


@pytest.mark.parametrize("first", ["Kh", "K", "0"])
@pytest.mark.parametrize("condition", [TWINS, "player.pair", "tie"])
def test_a_card_on_the_table_in_any_detail(first, condition):
    fitting = {
        hands: chance
        for hands, chance in average_coups(START, NOTED).items()
        if first in (hands[0][0], hands[0][0][0], blurred(hands[0][0], "value"))
    }
    found = exact.odds(shoe_of(START, NOTED), bets=bet_on(condition), player=first)
    expected = plain_chance(condition, fitting) / sum(fitting.values())
    assert found.bets["Bet"].hit_frequency == expected
    assert found.tie == plain_chance("tie", fitting) / sum(fitting.values())


def test_a_condition_a_grid_and_a_layout():
    shoe, coups, bet = shoe_of(START, NOTED), average_coups(START, NOTED), bet_on(TWINS)
    both = plain_chance(f"({TWINS}) and banker.wins", coups)
    assert exact.odds(shoe, given=TWINS).banker == both / plain_chance(TWINS, coups)
    assert exact.grid(TWINS, "banker.wins", shoe=shoe)[True, True] == both
    results = exact.layout({bet: 1, "banker": 20}, shoe).distribution
    assert Fraction(results.weights[results.nets.index(20)], sum(results.weights)) == both


def test_a_sheets_effects_of_removal():
    bet = bet_on(TWINS)
    noted = NOTED[:2]
    effects = exact.sheet(bet, shoe_of(START, noted)).effects_of_removal
    before = plain_chance(TWINS, average_coups(START, noted))
    after = plain_chance(TWINS, average_coups(START, [*noted, "Kh"]))
    assert effects["Kh"] == 2 * (after - before)


@pytest.mark.parametrize("removed", ["K K 5", "0=20 4=9"])
def test_combinations_count_each_deal_once_for_each_case(removed):
    shoe = Shoe.decks(8).without(removed)
    in_odds = exact.odds(shoe, bets="perfect-pair").bets["perfect-pair"]
    for price in (in_odds, exact.sheet("perfect-pair", shoe)):
        assert sum(price.combinations) == price.cases * perm(shoe.size, 6) > perm(shoe.size, 6)
