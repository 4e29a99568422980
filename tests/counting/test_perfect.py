"""The sums of perfect play, beside a visit to one composition at a time."""

from fractions import Fraction
from itertools import product
from math import comb, prod

import pytest

import exact
from exact import Bet, InputError, Shoe
from exact.counting import perfect
from tests.helpers import bet_on

COUNTS = {0: 5, 2: 3, 4: 2, 7: 3, 8: 2, 9: 1}


def one_at_a_time(bet, counts, left):
    frequency = gain = Fraction(0)
    for held in product(*(range(min(count, left) + 1) for count in counts.values())):
        if sum(held) == left:
            edge = exact.house_edge(bet, Shoe.from_counts(dict(zip(counts, held, strict=True))))
            if edge < 0:
                subsets = prod(map(comb, counts.values(), held))
                chance = Fraction(subsets, comb(sum(counts.values()), left))
                frequency += chance
                gain -= chance * edge
    return frequency, gain


def assert_sums_agree(monkeypatch, bet, counts, left):
    def depth():
        return exact.count(bet, Shoe.from_counts(counts), perfect=True, left=left).depths[0]

    rational = depth()
    assert (rational.bet_frequency, rational.gain) == one_at_a_time(bet, counts, left)
    monkeypatch.setattr(perfect, "MAX_RATIONAL", 0)
    rounded = depth()
    for figure in ("gain", "bet_frequency", "advantage"):
        estimate, true = getattr(rounded, figure), getattr(rational, figure)
        assert abs(Fraction(estimate.value) - true) <= estimate.error <= 1e-12 * true
    assert rounded.gain.error < 2e-13 * rounded.gain.value


@pytest.mark.parametrize(
    "when",
    [
        "True",
        "player.first.value == 0",
        "player.initial == 2",
        "player.initial > banker.first.value",
        "tie",
    ],
)
def test_bets_of_any_degree(monkeypatch, when):
    assert_sums_agree(monkeypatch, bet_on(when, pays=5), COUNTS, 8)


@pytest.mark.parametrize("denominator", [1, 2**30 + 1, 2**40 + 1, 10**24 + 1])
def test_pieces_and_tiles_join_up_in_every_arithmetic(monkeypatch, denominator):
    monkeypatch.setattr(perfect, "BLOCK", 100 if denominator > 2**39 else 5)
    monkeypatch.setattr(perfect, "TILE", (2, 3))
    bet = Bet.load("tie").with_pays(8 + Fraction(1, denominator))
    assert_sums_agree(monkeypatch, bet, COUNTS, 7)


def test_weights_past_the_range_of_floats(monkeypatch):
    assert_sums_agree(monkeypatch, "tie", {0: 10**15, 4: 10**15, 7: 10**14}, 30)


def test_the_error_bound_covers_weights_too_small_for_floats(monkeypatch):
    """The bet wins only if every card left is a nine, which floats take to be impossible."""
    bet, shoe = bet_on("player.first.value == 9", pays="1/1000"), Shoe.parse(f"0={10**15} 9=40")
    (rational,) = exact.count(bet, shoe, perfect=True, left=40).depths
    monkeypatch.setattr(perfect, "MAX_RATIONAL", 0)
    (rounded,) = exact.count(bet, shoe, perfect=True, left=40).depths
    assert rounded.gain.value == 0 < rational.gain <= rounded.gain.error


def test_a_bet_that_reads_only_a_card_from_outside():
    bet = bet_on("player.first.value == 7", pays=2)
    rules = exact.Tableau(player_starts_with="7")
    (found,) = exact.count(bet, Shoe.decks(1), perfect=True, left=6, tableau=rules).depths
    assert (found.bet_frequency, found.gain) == (1, 2)


def test_pays_with_huge_denominators(monkeypatch):
    """Their common denominator is past the range of floats. They pay a shade over 8 to 1."""
    lines = (
        f'[[line]]\nwhen = "tie and player.total == {total} and player.first.value % 2 == {odd}"\n'
        f'pays = "{8 * denominator + 1}/{denominator}"\n'
        for total, odd in product(range(10), range(2))
        for denominator in [10**24 + 2 * total + odd]
    )
    bet, shoe = Bet.parse("".join(lines)), Shoe.parse("0=9 2=3 4=3 7=2 8=3")
    (plain,) = exact.count("tie", shoe, perfect=True, left=9).depths
    (found,) = exact.count(bet, shoe, perfect=True, left=9).depths
    assert 0 < found.gain - plain.gain < Fraction(1, 10**24)
    monkeypatch.setattr(perfect, "MAX_RATIONAL", 0)
    (rounded,) = exact.count(bet, shoe, perfect=True, left=9).depths
    assert abs(rounded.gain.value - found.gain) <= rounded.gain.error
    with pytest.raises(InputError, match="too many compositions"):
        exact.count(bet, perfect=True, left=52)


def test_the_largest_half_must_be_within_the_limit(monkeypatch):
    """Eight cards of two kinds fall nine ways."""
    shoe = Shoe.parse("0=9 2=9 7=9 8=9")
    monkeypatch.setattr(perfect, "MAX_HALF", 9)
    assert exact.count("tie", shoe, perfect=True, left=8).depths[0].gain > 0
    with pytest.raises(InputError, match="too many compositions"):
        exact.count("tie", shoe, perfect=True, left=9)
