import random
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exact
from exact import Bet, InputError, Shoe
from exact.language.expression import parse_condition
from tests import reference
from tests.helpers import DECK, bet_on, random_rules, tableau_of


def random_condition(rng, depth=2):
    pick = rng.choice

    def hand():
        return pick(["player", "banker"])

    def card():
        return f"{hand()}.{pick(['first', 'second', 'third'])}"

    def group():
        return pick(["cards", "first_four", f"{hand()}.cards", f"{hand()}.first_two"])

    def number(depth):
        simple = [
            f"{hand()}.{pick(['total', 'initial', 'size'])}",
            f"{card()}.value",
            pick(["margin", "size", str(rng.randint(-3, 9)), str(rng.randint(0, 300))]),
            f"{pick(['min', 'max', 'sum'])}({group()}.values)",
            f"count({group()}.colors, 'red')",
            f"count(c for c in {group()} if c.value > 4)",
            f"max(c.value for c in {hand()}.first_two if c.suit != 's')",
        ]
        if depth == 0 or rng.random() < 0.4:
            return pick(simple)
        a, b = number(depth - 1), number(depth - 1)
        modulo = pick([3, 10, -4, "size"])
        return pick(
            [
                f"({a} {pick('+-*')} {b})",
                f"({a} % {modulo})",
                f"abs({a})",
                f"min({a}, {b})",
                f"-{a}",
            ]
        )

    if depth and rng.random() < 0.7:
        a, b = random_condition(rng, depth - 1), random_condition(rng, depth - 1)
        return pick([f"({a} and {b})", f"({a} or {b})", f"(not {a})", f"(({a}) + ({b}) == 1)"])
    part, order = pick(["value", "rank", "suit", "color"]), pick(["<", "<=", ">", ">=", "==", "!="])
    return pick(
        [
            f"{number(2)} {order} {number(1)}",
            f"{number(0)} < {number(1)} <= {number(0)}",
            f"{number(1)} {pick(['in', 'not in'])} [0, 2, {number(0)}]",
            f"{card()}.{part} {pick(['==', '!='])} {card()}.{part}",
            f"{card()} == {card()}",
            f"{card()}.rank {pick(['in', 'not in'])} ('A', '9', 'K')",
            f"{card()}.suit == '{pick('shdc')}'",
            f"'{pick(['Kh', '9d', 'As'])}' in {group()}",
            f"{hand()}.{pick(['natural', 'wins', 'pair'])}",
            "tie",
            f"same({group()}.{part}s)",
            f"straight({group()}.ranks)",
            f"pattern({group()}.{pick(['ranks', 'values'])}) in ['2', '3+2', '2+2+2', '4']",
            f"{pick(['any', 'all'])}(c.color == 'red' or c.value < 3 for c in {hand()}.cards)",
        ]
    )


@pytest.mark.parametrize("seed", range(40))
def test_random_conditions_on_random_shoes_against_the_enumerator(seed, monkeypatch):
    monkeypatch.setattr("exact.language.tally.MAX_LABEL_BYTES", 6_000_000)  # keeps the test quick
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
            assert "too costly" in str(error)
    expected = reference.line_chances(conditions, reference.coups(cards, replacement, rules))
    assert [line.probability for line in price.lines] == expected, conditions


def test_every_catalogue_bet_against_the_enumerator():
    cards = ["9d", "9s", "Kd", "Qd", "7d", "7d", "As", "6h"]
    prices = exact.catalogue(Shoe.parse(cards)).prices
    dealt = reference.coups(cards)
    assert len(prices) > 60
    for price in prices.values():
        expected = reference.line_chances([line.when for line in price.bet.lines], dealt)
        assert [line.probability for line in price.lines] == expected, price.bet.name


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
    assert chance("same([player.third, player.third])") == chance("player.size == 3")
    assert (chance("True"), chance("1 > 2")) == (1, 0)


def test_a_bet_needs_only_the_detail_that_it_reads():
    by_value, by_rank = Shoe.decks(8).without("0"), Shoe.decks(8).without("K")
    assert chance("player.first.rank == '9'", by_value) == Fraction(32, 415)
    assert chance("player.pair", Shoe.parse("AA2345")) == Fraction(1, 15)
    with pytest.raises(InputError, match="T, J, Q and K"):
        chance("player.pair", by_value)
    with pytest.raises(InputError, match="suits"):
        chance("player.first.color == 'red'", by_rank)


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
        ("player.first == 'K'", "whole card"),
        ("pattern(cards.ranks) == '2+3'", "not a pattern"),
        ("player.total % banker.total == 0", "can be zero"),
        ("player.total // 2 == 1", "not part of"),
        ("9 ** 9 ** 9 == 1", "not part of"),
        ("size * 99999999999 * 99999999999 == 1", "larger than"),
        ("tie # and size == 4", "comments"),
        ("__import__('os').system('true')", "not part of"),
        ("player.__class__ == 1", "has no"),
        ("(lambda: tie)()", "not part of"),
        ("tie\0", "cannot be read"),
        ("", "no expression"),
        ("tie or " * 400 + "tie", "characters"),
        ("(" * 500 + "tie" + ")" * 500, "nested"),
        ("not " * 200 + "tie", "nested"),
        ("-" * 1900 + "1", "nested"),
        ("any(" * 8 + "tie" + " for c in cards)" * 8, "steps"),
    ],
    ids=lambda each: each[:30].encode("unicode_escape").decode(),
)
def test_bad_conditions(condition, message):
    with pytest.raises(InputError, match=message):
        parse_condition(condition)


def test_a_condition_too_costly_to_count_is_refused():
    with pytest.raises(InputError, match="too costly"):
        chance(
            "any(c.rank == 'K' and c.suit == 'h' or c.value > 4 and c.suit == 's' for c in cards)"
        )


def test_one_lucky_card_needs_the_suits():
    assert chance("'Kh' in first_four", Shoe.decks(1)) == Fraction(4, 52)
    with pytest.raises(InputError, match="suits"):
        chance("'Kh' in cards", Shoe.decks(8).without("5"))
    with pytest.raises(InputError, match="reads suits"):
        exact.best_tags(bet_on("'Kh' in cards"))


VOCABULARY = r"""
player banker .total .first .third .cards .rank .suit .values .ranks cards tie size ( ) [ ] , == <
in not and or + - * % 0 7 'K' 'h' 'red' count( same( max( abs( pattern( straight( any( sum( for c
if . ' \ é : { }
"""
WORDS = VOCABULARY.split()


@settings(max_examples=1500, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from(WORDS), max_size=9).map(" ".join) | st.text(max_size=20))
def test_the_parser_accepts_or_explains(text):
    try:
        assert parse_condition(text).text
    except InputError as error:
        assert "\n" not in str(error)


def test_mutated_conditions_are_accepted_or_explained():
    rng, accepted = random.Random(0), 0
    for _ in range(3000):
        words = random_condition(rng, 1).replace("(", "( ").replace(".", " .").split()
        words[rng.randrange(len(words))] = rng.choice(WORDS)
        try:
            accepted += bool(parse_condition(" ".join(words)))
        except InputError as error:
            assert len(str(error)) > 20
    assert accepted > 50


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('name = "x"', r"\[\[line\]\]"),
        ('[line]\nwhen = "tie"\npays = 1', r"line 1.*\[\[line\]\]"),
        ('nme = "x"', "line 1.*Did you mean 'name'"),
        ('[[line]]\nwhen = "tie"\npays = 1\n[[line]]\nwhen = "tie"\npay = 1', "line 6.*'pays'"),
        ('[[line]]\nwhen = "tie"', "'pays' is missing"),
        ("[[line]]\nwhen = 7\npays = 1", "in quotes"),
        ('[[line]]\nwhen = "tie"\npays = "lots"', "line 3.*not a pay"),
        ('[[line]]\nwhen = "tie"\npays = 8:1', "not valid TOML.*line 3"),
        ('[[line]]\nwhen = "tie"\npays = 1e999999', "not a pay"),
        ('\n\n[[line]]\npays = 1\nwhen = "ty"', "line 5.*column 1"),
        ('[[line]]\nwhen = "tie"\npays = 1\n[pay_tables]\na = [1, 2]', "line 5.*takes 1 pay"),
        ('[[line]]\nwhen = "tie"\npays = 1\n' * 201, "200 lines"),
    ],
    ids=lambda each: each[:20],
)
def test_broken_bet_files(tmp_path, text, message):
    (file := tmp_path / "mine.toml").write_text(text)
    with pytest.raises(InputError, match=f"mine.toml.*{message}"):
        Bet.load(file)


def test_a_bet_file_saved_on_windows_reads_the_same(tmp_path):
    original = Bet.load("lucky-8-player")
    (file := tmp_path / "x.toml").write_bytes(
        original.source.replace("\n", "\r\n").encode("utf-8-sig")
    )
    assert (Bet.load(file).lines, Bet.load(file).rule) == (original.lines, original.rule)
