"""Exact decimals, division, choices, draws and lucky cards."""

import random
from fractions import Fraction

import pytest

from exact import InputError
from exact.engine.deals import SHAPES
from exact.language.circuit import Circuit, needed
from exact.language.expression import parse_amount
from exact.language.vocabulary import Vocabulary
from tests.language.direct import SCOPE, by_circuit, by_python, scope_of
from tests.language.random_text import random_amount, random_test
from tests.random_bets import seeds


@seeds(2, 10)
def test_random_expressions_against_python(seed):
    rng = random.Random(seed)
    compared = 0
    for write in [random_amount, random_test] * 12:
        text = write(rng)
        try:
            values = by_circuit(text)
        except InputError as error:
            assert "can be larger than" in str(error), text
            continue
        assert values == by_python(text), text
        compared += 1
    assert compared > 20


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.1 + 0.2 == 0.3", 1),
        ("1 / 3 * 3", 1),
        ("0.123456789012345678", Fraction(123456789012345678, 10**18)),
        ("1_000.5e-1", Fraction(2001, 20)),
        ("-7.5 % 2", Fraction(1, 2)),
        ("1 / -0.4", Fraction(-5, 2)),
        ("1 / share", 8),
        ("1 / (3 if meter > 1 else 2)", Fraction(1, 3)),
        ("count([].values)", 0),
        ("0.5" + " * 2 * 0.5" * 25 + " * 1.25 * 0.8" * 2, Fraction(1, 2)),
        ("9223372036854775807", 2**63 - 1),
    ],
)
def test_constants_are_exact(text, value):
    assert set(by_circuit(text)) == {value}


def test_numbers_reach_the_edge_of_64_bits_and_no_further():
    most = (2**63 - 1) // 9
    for text in (f"player.total * {most}", f"-player.total * {most} % 1000003"):
        assert by_circuit(text) == by_python(text)
    with pytest.raises(InputError, match="smaller numbers"):
        parse_amount(f"player.total * {most + 1}")


@pytest.mark.parametrize(
    "text",
    [
        "player.third.value if player.size == 3 else 0.5",
        "(player.third if tie else banker.first).value",
        "(player if die > 2 else winner).third.value",
        "sum((player.cards if die == 1 else banker.first_two).values)",
        "lucky(player.cards if coin > 0 else banker.cards)",
        "pattern(winner.cards.ranks) == '2'",
        "(player.first.rank if tie else banker.first.rank) == '9'",
        "winner.first == (player.second if die < 3 else banker.second)",
        "winner.first in first_four",
        "player.wins if die > 1 else 2.5",
        "not (player.pair if tie else banker.natural)",
    ],
)
def test_a_choice_works_on_every_kind_and_reads_only_what_it_picks(text):
    assert by_circuit(text) == by_python(text)


def test_lucky_takes_a_list_or_cards():
    assert by_circuit("lucky(player.third)") == by_python("lucky([player.third])")
    both = by_python("lucky([player.first, player.first])")
    assert by_circuit("lucky(player.first, player.first)") == both


def compiled(text):
    return parse_amount(text, SCOPE).compile(Vocabulary(Circuit(), SHAPES[-1])).node


def test_the_lucky_cards_of_a_plain_list_are_one_leaf():
    leaf = compiled("lucky([banker.first, player.first, banker.first])")
    assert (leaf.operation, leaf.seats, leaf.source) == ("lucky", (0, 1, 1), SCOPE.lucky_cards)
    assert (leaf.low, leaf.high) == (0, 512)
    assert leaf.chance and not leaf.faces and not leaf.suits


def test_a_join_asks_one_question_of_the_cards():
    root = compiled("tie and die > 2 and player.first.suit == 'h' and coin > 0 and player.pair")
    assert sorted(node.chance for node in root.inputs) == [False, True, True]
    for node in needed(root):
        assert node.chance == any(each.source for each in needed(node))


def test_a_product_of_multipliers_must_fit_in_64_bits():
    scope = scope_of("[lucky_cards]\nhow_many = 5\nmultiplier = 1000000")
    assert parse_amount("lucky(player.cards)", scope).warnings == ()
    with pytest.raises(InputError, match="smaller numbers"):
        parse_amount("lucky(first_four)", scope)


def test_a_negative_number_must_fit_in_64_bits():
    with pytest.raises(InputError, match="smaller numbers"):
        parse_amount(f"player.total * -{2**62}")


def test_a_chain_of_comparisons():
    assert by_circuit("2 < player.total < 7") == by_python("2 < player.total < 7")
