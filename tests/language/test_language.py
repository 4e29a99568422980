import random
from fractions import Fraction

import pytest

import exact
from exact import Bet, InputError, Shoe
from exact.bets.bet import scope_of
from exact.language.scope import EMPTY
from tests import reference
from tests.helpers import DECK, bet_on, random_rules, tableau_of
from tests.language.random_text import random_condition

pytestmark = pytest.mark.filterwarnings("ignore::exact.common.errors.InputWarning")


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


def is_plain(bet):
    """Whether a bet is just its conditions, which are all that `line_chances` reads."""
    return scope_of(bet) == EMPTY and not bet.offered_when and not bet.player_starts_with


def test_every_plain_catalogue_bet_against_the_enumerator():
    cards = ["9d", "9s", "Kd", "Qd", "7d", "7d", "As", "6h"]
    prices = exact.catalogue(Shoe.parse(cards)).prices
    plain = [price for price in prices.values() if is_plain(price.bet)]
    dealt = reference.coups(cards)
    assert len(plain) > 80
    for price in plain:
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
