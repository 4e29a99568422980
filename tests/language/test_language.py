import random
import re
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from math import perm

import pytest

import exact
from exact import InputError, Shoe
from exact.common import cache
from exact.language.expression import parse_expression
from exact.language.questions import Reading
from exact.language.scope import Draw
from exact.language.tally import tally
from tests import reference
from tests.helpers import DECK, bet_on, random_rules, tableau_of
from tests.language.random_text import random_condition
from tests.random_bets import seeds
from tests.reference_language import Reader

pytestmark = pytest.mark.filterwarnings("ignore::exact.common.errors.InputWarning")


def line_chances(conditions, dealt, pass_over):
    chances = [0] * (len(conditions) + 1)
    for hands, chance in dealt.items():
        reader = Reader(reference.words(*hands), {}, None, pass_over)
        chances[next((i for i, when in enumerate(conditions) if reader.read(when)), -1)] += chance
    return chances


@seeds(3, 40)
def test_random_conditions_on_random_shoes_against_the_enumerator(seed, monkeypatch):
    """Whatever is priced has the same chances whether undrawn cards void or are passed over."""
    monkeypatch.setattr("exact.language.tally.MAX_PAIRS", 300_000)  # keeps the test quick
    rng = random.Random(seed)
    kinds = rng.sample(["Kh", "Ks", "Qh", "9d", "9s", "As", "2s", "3s", *rng.sample(DECK, 4)], 5)
    copies = rng.choice([1, 1, 1, 30, 60]) if seed % 10 == 9 else 1
    cards = {card: rng.randint(1, 3) * copies + 1 for card in kinds}
    replacement, rules = (
        seed % 4 == 0,
        random_rules(rng) if seed % 3 == 0 else reference.PUNTO_BANCO,
    )
    shoe, price = Shoe(Shoe.from_counts(cards).counts, replacement), None
    while price is None:
        conditions = [random_condition(rng), random_condition(rng, 1)]
        try:
            odds = exact.odds(shoe, bets=bet_on(*conditions), tableau=tableau_of(rules))
            price = odds.bets["Bet"]
        except InputError as error:
            assert re.search("too costly|passed over or voids|worth 0", str(error))
    dealt = reference.coups(cards, replacement, rules)
    for pass_over in (False, True):
        expected = line_chances(conditions, dealt, pass_over)
        assert [line.probability for line in price.lines] == expected, conditions


def chance(condition, shoe=None):
    return exact.odds(shoe, bets=bet_on(condition)).bets["Bet"].hit_frequency


def test_the_meaning_of_words():
    assert chance("player.pair") == Fraction(31, 415)
    assert chance("player.pair", Shoe.parse("10 K Q J 9 8")) == 0
    assert (
        chance("player.natural and player.size == 3")
        == 0
        < chance("player.total == 8 and size == 6")
    )
    assert chance("player.third.value != 99") == chance("player.size == 3")
    assert chance("not (player.third.value >= 0)") == chance("player.size == 2")
    assert chance("player.first.rank in 'JQK'") == Fraction(3, 13)
    assert chance("player.first.rank == '10' and player.first.suit == '♥'") == Fraction(1, 52)
    assert (chance("True"), chance("1 > 2")) == (1, 0)


def test_a_bet_needs_only_the_detail_that_it_reads():
    by_value, by_rank = (
        Shoe.from_counts([127] + [32] * 9, order="0-9"),
        Shoe.from_counts([32] * 12 + [31]),
    )
    assert chance("player.first.rank == '9'", by_value) == Fraction(32, 415)
    assert chance("player.pair", Shoe.parse("AA2345")) == Fraction(1, 15)
    with pytest.raises(InputError, match="T, J, Q and K"):
        chance("player.pair", by_value)
    with pytest.raises(InputError, match="suits"):
        chance("player.first.color == 'red'", by_rank)


def test_a_condition_too_costly_to_count_is_refused():
    with pytest.raises(InputError, match="too costly"):
        chance("sum(c.value * (c.suit == 'h') + (c.suit == 's') for c in cards) > 9 or same(cards)")


def test_the_suits_of_a_few_kinds_of_card():
    when = "any(c.rank == 'K' and c.suit == 'h' or c.value > 4 and c.suit == 's' for c in cards)"
    cards = ["Kh", "Ks", "5s", "5h", "2s", "2s", "Qh"]
    expected, _ = reference.line_chances([when], reference.coups(cards))
    assert chance(when, Shoe.parse(cards)) == expected


def test_the_suit_of_one_card_with_a_total_of_two_cards():
    when = "player.first == 'Kh' and banker.initial == 7"
    cards = ["Kh", "Kh", "Ks", "5s", "2h", "2s", "7h"]
    expected, _ = reference.line_chances([when], reference.coups(cards))
    assert chance(when, Shoe.parse(cards)) == expected > 0


def test_deals_are_labelled_one_at_a_time_if_need_be(monkeypatch):
    monkeypatch.setattr("exact.language.tally._WORKING_BYTES", 1)
    when = "player.first.value - banker.second.value == 8"
    assert chance(when, Shoe.parse("99A8K2")) == Fraction(3, 30)


def test_terms_of_which_only_one_depends_on_the_third_cards():
    cards = "TT4469A"
    terms = (parse_expression("player.first.value"), parse_expression("size"))
    expected = Counter()
    for (player, banker), share in reference.coups(cards).items():
        expected[reference.value(player[0]), len(player + banker)] += share * perm(7, 6)
    assert tally(terms, exact.Tableau()).count(Shoe.parse(cards)) == expected


@pytest.mark.slow
def test_one_lucky_card_needs_the_suits():
    assert chance("'Kh' in first_four", Shoe.decks(1)) == Fraction(4, 52)
    with pytest.raises(InputError, match="suits"):
        chance("'Kh' in cards", Shoe.from_counts([32] * 12 + [31]))
    effects = exact.best_tags(bet_on("'Kh' in cards")).effects_of_removal
    assert effects["Kh"] < 0 < effects["Ks"]


def test_which_suits_are_red():
    assert chance("player.first.color == 'red'", Shoe.parse("Kh Kh Kd Ks Kc Kh")) == Fraction(4, 6)


def test_draws_that_mean_the_same_add_their_chances():
    class IsOdd:
        def compile(self, words):
            return Reading((words.circuit.draw(die),), lambda values: values[0] % 2)

    die = Draw("die", (1, 2, 3), weights=(1, 2, 4))
    ((chances,),) = tally((IsOdd(),), exact.Tableau()).keys
    assert dict(chances) == {0: Fraction(2, 7), 1: Fraction(5, 7)}


def test_a_comparison_of_large_numbers_joined_with_a_draw():
    when = "player.first.value * 1000 > 8000 and coin == 1"
    coin = "[random]\ncoin = { 0 = 1, 1 = 1 }"
    bet = exact.Bet.parse(f'{coin}\n[[line]]\nwhen = "{when}"\npays = 1')
    assert exact.odds(bets=bet).bets["Bet"].hit_frequency == Fraction(1, 26)


def test_a_condition_on_suits_that_tells_no_cards_apart():
    assert chance("player.first.suit == 'h' or player.first.suit != 'h'") == 1


def test_a_total_as_one_term_and_a_suit_as_another():
    terms = (parse_expression("player.initial"), parse_expression("banker.first.suit == 'h'"))
    cards = ["Kh", "Ks", "4h", "4s", "9s", "As"]
    expected = Counter()
    for (player, banker), share in reference.coups(cards).items():
        expected[reference.total(player[:2]), banker[0][1] == "h"] += share * perm(6, 6)
    assert tally(terms, exact.Tableau()).count(Shoe.parse(cards)) == expected


@pytest.mark.parametrize(
    ("text", "cards"), [("True", 1), ("player.first.value", 1), ("banker.pair", 2), ("tie", 6)]
)
def test_a_tally_counts_only_the_cards_that_it_reads_and_at_least_one(text, cards):
    assert tally((parse_expression(text),), exact.Tableau()).polynomial.degree == cards


def test_the_suits_of_two_cards():
    assert chance("player.first.suit == banker.first.suit") == Fraction(103, 415)


ENDINGS = [
    "tie",
    "player.natural and margin > 2 or banker.size == 3 and banker.total == 6",
    "(player if player.wins else banker).natural",
    "player.initial > 7 and banker.wins",
    "player.initial > 6 and banker.wins",  # these two read more than the ending
    "banker.initial == 9 - size",
]


@pytest.mark.parametrize("first_card", [None, "7"])
@pytest.mark.parametrize(
    "rules", [reference.PUNTO_BANCO, random_rules(random.Random(1)), ("S" * 8, *["S" * 11] * 8)]
)
def test_conditions_on_how_a_coup_ends(rules, first_card):
    cards = "TT4469A2"
    dealt = reference.coups(cards, rules=rules, first_card=first_card)
    tableau = replace(tableau_of(rules), player_starts_with=first_card)
    for when in ENDINGS:
        odds = exact.odds(Shoe.parse(cards), bets=bet_on(when), tableau=tableau)
        assert odds.bets["Bet"].hit_frequency == reference.line_chances([when], dealt)[0], when


@pytest.mark.parametrize(
    ("limit", "enough", "message"),
    [
        ("questions.MAX_CASES", 6, "too many cases"),
        ("questions.MAX_VISITS", 6 * 6 + 10 * 106, "too many cases"),
        ("questions.MAX_RESULTS", 60, "too many cases"),
        ("tally.MAX_KEYS", 11, "different values"),
        ("tally.MAX_BYTES", 10_000, "too costly"),
    ],
)
def test_both_sides_of_the_limits_on_work(monkeypatch, limit, enough, message):
    die = "[random]\ndie = { 1 = 1, 2 = 1, 3 = 1, 4 = 1, 5 = 1, 6 = 1 }\n"
    bet = exact.Bet.parse(die + '[[line]]\nwhen = "True"\nwins = "die + player.first.value"')
    cache.clear()
    monkeypatch.setattr(f"exact.language.{limit}", 10 if "BYTES" in limit else enough - 1)
    with pytest.raises(InputError, match=message):
        exact.house_edge(bet)
    monkeypatch.setattr(f"exact.language.{limit}", enough)
    assert exact.house_edge(bet) == -Fraction(7, 2) - Fraction(45, 13)


@pytest.mark.parametrize(
    "when",
    [
        "player.first.value < player.second.value and same(banker.cards.suits)",
        "banker.second.rank == 'K' and pattern(player.cards) == '2'",
        "same(player.cards.suits) and max(banker.cards.values) == 4",
    ],
)
def test_the_order_of_two_cards_counts_just_where_it_is_read(when):
    cards = ["Kh", "Kh", "Ks", "4h", "4s", "2h", "Qh"]
    expected, _ = reference.line_chances([when], reference.coups(cards))
    assert chance(when, Shoe.parse(cards)) == expected > 0


def test_a_set_of_lists_minds_their_order():
    alike = (
        "player.first.value == banker.first.value and player.second.value == banker.second.value"
    )
    in_a_set = "count({player.first_two.values, banker.first_two.values}) == 1"
    assert chance(f"{in_a_set} and size > 4") == chance(f"{alike} and size > 4")
