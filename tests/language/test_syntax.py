"""Any text is either accepted or explained."""

import random

import pytest

from exact import InputError
from exact.language.expression import parse_amount, parse_condition, parse_expression
from tests.language.direct import SCOPE
from tests.language.random_text import random_amount, random_condition


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("playr.wins", "column 1.*Did you mean 'player'"),
        ("tie and banker.totl == 7", "column 16.*Did you mean 'total'"),
        ("player.first.colour == 'red'", "Did you mean 'color'"),
        ("cards.suit == 's'", "Did you mean 'suits'"),
        ("cont(cards) == 4", "Did you mean 'count'"),
        ("player.total = 7", "Compare with =="),
        ("player.total", "A condition is needed"),
        ("player.total == 8 or 9", "column 22.*A condition is needed"),
        ("banker", "banker.wins"),
        ("player.first.rank == 9", "in quotes"),
        ("player.first.rank == 'X'", "not a rank"),
        ("player.first.rank == '0'", "not a rank"),
        ("player.first.rank > '9'", "no order"),
        ("player.first.value == '9'", "no quotes"),
        ("player.first.suit == player.first.color", "Cannot compare"),
        ("straight(cards.values)", "straight takes ranks"),
        ("player.first == 5", "Cannot compare a card with a number"),
        ("count({cards, 1}) == 2", "Cannot compare a list with a number"),
        ("player.first.color == 'rde'", "Did you mean 'red'"),
        ("player.first.suit == 'x'", "Use 's', 'h', 'd' or 'c'"),
        ("count({[c for c in cards if c.value > 4], cards}) == 2", "Braces cannot hold"),
        ("count(cards.values, 8, 9) == 1", "one thing to look for"),
        ("any(tie for c in size)", "one name over one list"),
        ("tie.total == 1", "A condition has no 'total'"),
        ("cards", "such as player.total == 7"),
        ("straight(cards)", "straight takes ranks"),
        ("player.first == 'K'", "whole card"),
        ("pattern(cards.ranks) == '2+3'", "not a pattern"),
        ("player.total % banker.total == 0", "can be zero"),
        ("player.total // 2 == 1", "not part of"),
        ("size / 0 == 1", "column 8.*divides by zero"),
        ("size / (2 - 2.0) == 1", "column 9.*divides by zero"),
        ("1 / player.total == 1", "column 5.*'player.total', which is not a constant"),
        ("1 / size == 1", "not a constant"),
        ("1 / count(cards) == 1", "not a constant"),
        ("1 % (size - 4) == 1", "can be zero"),
        ("size == 1e999999999", "too long"),
        ("size == 1e-99999999999999999999999", "too long"),
        ("size == 0.12345678901234567890123", "fewer decimals"),
        ("size / 1e18 / 1e18 > 0", "fewer decimals"),
        ("size == 4j", "not part of"),
        ("size > 5%", "as a decimal"),
        ("(1 if size else 2) == 1", "column 7.*A condition is needed"),
        ("(1 if tie else player) == 1", "a number or a hand"),
        ("lucky(cards) > 1", r"add \[lucky_cards\]"),
        ("count({1, 'K'}) == 2", "Cannot compare"),
        ("any(a == b for a in cards for b in cards)", "one name over one list"),
        ("9 ** 9 ** 9 == 1", "not part of"),
        ("size * 99999999999 * 99999999999 == 1", "larger than"),
        ("tie # and size == 4", "comments"),
        ("__import__('os').system('true')", "not part of"),
        ("player.__class__ == 1", "has no"),
        ("(lambda: tie)()", "not part of"),
        ("tie\0", "cannot be read"),
        ("", "no expression"),
        (" ", "no expression"),
        ("tie and", "column 8: This cannot be read"),
        ("tie or " * 400 + "tie", "characters"),
        ("(" * 500 + "tie" + ")" * 500, "nested"),
        ("not " * 200 + "tie", "nested"),
        ("-" * 1900 + "1", "nested"),
        pytest.param("any(" * 8 + "tie" + " for c in cards)" * 8, "steps", marks=pytest.mark.slow),
    ],
    ids=lambda each: each[:30].encode("unicode_escape").decode(),
)
def test_bad_conditions(condition, message):
    with pytest.raises(InputError, match=message):
        parse_condition(condition)


@pytest.mark.parametrize(
    ("amount", "message"),
    [
        ("player.first.rank", "A number is needed"),
        ("cards.values", "is a list"),
        ("lucky(player)", "takes a list"),
        ("lucky(cards.values)", "lucky takes cards"),
        ("lucky", "is a function"),
        ("1 / die", "not a constant"),
        ("1 / bonus", "not a constant"),
        ("sum(1 / meter for meter in cards.values)", "not a constant"),
        ("metre * 2", "Did you mean 'meter'"),
    ],
)
def test_bad_amounts(amount, message):
    with pytest.raises(InputError, match=message):
        parse_amount(amount, SCOPE)


VOCABULARY = r"""
player banker .total .first .third .cards .rank .suit .values .ranks cards tie size ( ) [ ] , == <
in not and or + - * % 0 7 'K' 'h' 'red' count( same( max( abs( pattern( straight( any( sum( for c
if . ' \ é : { } else / 0.5 1e400 die meter winner lows lucky( True
"""
WORDS = VOCABULARY.split()


def test_the_parser_accepts_or_explains():
    rng = random.Random(0)
    for _ in range(1000):
        words = " ".join(rng.choices(WORDS, k=rng.randint(0, 9)))
        signs = (chr(rng.randrange(rng.choice([128, 0xD800, 0x110000]))) for _ in range(20))
        for text in (words, "".join(signs)[: rng.randint(1, 20)]):
            try:
                assert parse_expression(text, SCOPE).text
            except InputError as error:
                assert "\n" not in str(error)


@pytest.mark.parametrize("write", [random_condition, random_amount])
@pytest.mark.parametrize("texts", [300, pytest.param(3000, marks=pytest.mark.slow)])
def test_mutated_expressions_are_accepted_or_explained(write, texts):
    rng, accepted = random.Random(0), 0
    for _ in range(texts):
        words = write(rng, 1).replace("(", "( ").replace(".", " .").split()
        words[rng.randrange(len(words))] = rng.choice(WORDS)
        try:
            accepted += bool(parse_expression(" ".join(words), SCOPE))
        except InputError as error:
            assert len(str(error)) > 20
    assert accepted > texts // 100


def test_the_steps_of_compiling_are_counted(monkeypatch):
    monkeypatch.setattr("exact.language.circuit.MAX_STEPS", 100)
    with pytest.raises(InputError, match="over 100 steps"):
        parse_condition("sum(c.value * 17 for c in cards) > 100")
