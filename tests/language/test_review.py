"""Warnings about what an expression probably does not mean."""

import random
import warnings

import pytest

import exact
from exact.language.expression import parse_condition
from tests.language.direct import SCOPE, by_python, scope_of
from tests.language.random_text import random_amount

TENS = "tens and pictures are worth 0"


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("max(cards.values) == 10", TENS),
        ("any(v == 10 for v in cards.values)", TENS),
        ("any(v >= 10 for v in player.cards.values)", TENS),
        ("10 in cards.values", TENS),
        ("player.first.value in {9, 10}", TENS),
        ("player.first.value not in [9, 10]", TENS),
        ("player.third.value != 10", TENS),
        ("player.first.value < 10", TENS),
        ("winner.first.value == 5 + 6", TENS),
        ("count(cards.values, 13) == 0", TENS),
        ("tie and player.total > 9", "'player.total > 9' can never hold.*from 0 to 9 with 9"),
        ("not player.total == 10", "can never hold"),
        ("size == 7", "from 4 to 6 with 7"),
        ("size in [3, 4]", "match that can never happen"),
        ("margin == 10", "can never hold"),
        ("margin != 10", "always holds"),
        ("player.total == 7.5", "can never hold"),
        ("player.total * 2 == 7", "can never hold"),
        ("player.total > player.total", "can never hold"),
        ("7 < player.total < 3", "can never hold"),
        ("player.wins + banker.wins == 2", "can never hold"),
        ("count(player.cards.suits, 'h') == 4", "can never hold"),
        ("pattern(first_four.ranks) == '3+2'", "can never hold"),
        ("(2 if same(cards.suits) else 5) == 3", "can never hold"),
        ("die == 4", "can never hold"),
        ("player.total == meter", "can never hold"),
        ("lucky(player.cards) > 512", "can never hold"),
        ("9 in [player.third.value, banker.third.value]", "unless every card.*count"),
    ],
)
def test_warnings(condition, message):
    with pytest.warns(UserWarning, match=message) as caught:
        expression = parse_condition(condition, SCOPE)
    assert [str(each.message) for each in caught] == [expression.warning]


@pytest.mark.parametrize(
    "condition",
    [
        "size == 4",
        "size in [5, 6] and player.size == 2",
        "player.total <= 9",
        "player.third.value > player.first.value",
        "player.third.value != player.first.value",
        "player.third.value in [8, 9]",
        "sum(cards.values) == 54",
        "any(size == n for n in [4, 7])",
        "any(c.value > player.first.value for c in cards)",
        "pattern(cards.ranks) == '6'",
        "9 in cards.values",
        "meter > 1000 and share < 0",
        "1 > 2",
        "coin == 1 / 3",
        "player.first.value <= 9",
        "player.first.value >= 0",
        "(player.first.value > 4) <= tie",
    ],
)
def test_no_false_alarm(condition):
    assert parse_condition(condition, SCOPE).warning is None


def test_no_catalogue_bet_draws_a_warning():
    with warnings.catch_warnings(action="error"):
        assert len(exact.catalogue(exact.Shoe.parse("9d 9s Kd Qd 7d 7d As 6h")).prices) > 60


@pytest.mark.filterwarnings("ignore::exact.common.errors.InputWarning")
def test_what_is_said_never_to_hold_does_not():
    rng = random.Random(0)
    warned = 0
    for _ in range(300):
        text = f"{random_amount(rng, 1)} {rng.choice(['==', '<', '>='])} {random_amount(rng, 0)}"
        warning = parse_condition(text, SCOPE).warning or ""
        if warning.startswith(f"{text!r} can never hold"):
            assert not any(by_python(text)), text
            warned += 1
    assert warned > 20


def test_a_warning_sees_through_defines():
    scope = scope_of('[define]\nten = "10"\nhas_ten = "ten in cards.values"')
    with pytest.warns(UserWarning, match="'ten in cards.values'.*worth 0"):
        parse_condition("tie and has_ten", scope)


@pytest.mark.parametrize(
    ("condition", "reads_result"),
    [
        ("size == 4 and banker.wins", True),
        ("not tie", True),
        ("margin > 3", True),
        ("player.total == 5 and banker.total == 6", True),
        ("all(hand.total > 5 for hand in [player, banker])", True),
        ("bonus > 1", True),
        ("player.initial > banker.initial", False),
        ("player.total == 5 and banker.initial == 6", False),
        ("player.third.value == 4 and die == 1", False),
        ("any(tie == 9 for tie in first_four.values)", False),
    ],
)
def test_whether_a_condition_reads_the_result(condition, reads_result):
    assert parse_condition(condition, SCOPE).reads_result is reads_result


@pytest.mark.parametrize(
    "condition",
    [
        "player.first.value == 14",
        "player.total == 10",
        "player.first.value == 11 / 2",
        "player.first.value == player.total + 10",
        "player.first.value + player.second.value == 19",
        "player.first.value * 2 == 11",
        "(player.first.value + player.second.value) % 10 == 10",
    ],
)
def test_only_the_value_of_a_card_is_mistaken_for_a_ten(condition):
    with pytest.warns(UserWarning, match="can never hold"):
        parse_condition(condition)


@pytest.mark.parametrize(
    ("condition", "reason"),
    [
        ("pattern(first_four.ranks) != pattern(first_four.ranks)", "Check what it compares."),
        ("tie == 2", "Check what it compares."),
        (
            "player.first.value == 14",
            "It compares a number from 0 to 9 with 14. Check the numbers.",
        ),
    ],
)
def test_ranges_are_given_only_for_two_numbers(condition, reason):
    with pytest.warns(UserWarning) as caught:
        parse_condition(condition)
    assert str(caught[0].message).endswith(f"can never hold. {reason}")


def test_no_proof_is_tried_over_too_many_cases():
    """Five cards have 100,000 cases, and some expressions would have billions."""
    cards = ["player.first", "player.second", "banker.first", "banker.second", "player.third"]
    total = " + ".join(f"{card}.value" for card in cards)
    assert parse_condition(f"({total}) * 2 == 7").warning is None


def test_only_a_number_is_taken_for_a_ten():
    assert parse_condition("player.first.value >= False").warning is None
    assert parse_condition("0 <= player.first.value").warning is None
