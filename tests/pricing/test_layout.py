"""Several bets on one coup."""

import pickle
from collections import Counter
from fractions import Fraction
from itertools import combinations

import pytest

import exact
from exact import Bet, InputError, Shoe
from tests import reference, reference_bets
from tests.helpers import fraction, run_json
from tests.random_bets import QUIET, random_trial, seeds
from tests.reference_bets import PlainBet

pytestmark = QUIET

DIE = 'name = "{}"\n[random]\n{} = {{ 1 = 1, 2 = {} }}\n[[line]]\nwhen = "{} == 1"\npays = 1'


def on_a_die(name, die, weight=1):
    return Bet.parse(DIE.format(name, die, weight, die))


def is_like(shown, card):
    """A coup names each card in the detail that the bets read: as in 0, K or Kh."""
    return str(shown) in (card, card[0], str(reference.value(card)))


def coups_like(coup, dealt):
    def fits(hand, cards):
        return len(hand.cards) == len(cards) and all(map(is_like, hand.cards, cards))

    return [hands for hands in dealt if fits(coup.player, hands[0]) and fits(coup.banker, hands[1])]


def correlation(joint, first, second):
    """Its square, with its sign. None if a bet does not vary."""

    def variance(*places):
        stakes = [int(place in places) for place in range(len(next(iter(joint))))]
        return reference_bets.variance(reference_bets.totals(joint, stakes))

    covariance = (variance(first, second) - variance(first) - variance(second)) / 2
    spread = variance(first) * variance(second)
    return covariance * abs(covariance) / spread if spread else None


@seeds(3, 80)
def test_random_layouts_against_the_enumerator(seed):
    trial = random_trial("layout", seed)
    game, texts = trial.game, [trial.text]
    while len(texts) < 2 + seed % 2 * (not trial.writer.has_lucky_cards):
        text = trial.writer.text(f"Bet {len(texts)}")
        if reference_bets.price(PlainBet(text), game.dealt)[0]:
            texts.append(text)
    plain = list(map(PlainBet, texts))
    stakes = [trial.rng.choice([1, 5, 100, Fraction(5, 2)]) for _ in texts]
    staked = dict(zip(map(Bet.parse, texts), stakes, strict=True))
    layout = exact.layout(staked, game.shoe, tableau=game.tableau)

    joint = reference_bets.joint(plain, game.dealt)
    totals = reference_bets.totals(joint, stakes)
    assert layout.distribution.chances == totals, texts
    assert pickle.loads(pickle.dumps(layout)).distribution.chances == totals
    for (i, first), (j, second) in combinations(enumerate(layout.bets), 2):
        found, signed_square = layout.correlations[first, second], correlation(joint, i, j)
        if signed_square is None:
            assert found is None
        else:
            assert float(found) * abs(float(found)) == pytest.approx(float(signed_square))

    worst = layout.worst_coup
    assert sum(worst.nets.values()) == max(totals)
    candidates = coups_like(worst.coup, game.dealt)
    assert candidates, worst
    for hands in candidates:
        cases = reference_bets.cases(plain, hands)
        possible = {reference_bets.money(nets, stakes) for nets, _ in cases}
        assert max(possible) == max(totals), (texts, hands)
        assert worst.needs_luck or len(possible) == 1


def test_four_bets_on_eight_decks():
    found = run_json("layout", "banker=100", "tie=10", "dragon-7=5", "panda-8=5")
    assert round(fraction(found["mean"]), 8) == Fraction("-3.38381699")
    assert round(float(fraction(found["variance"])) ** 0.5, 8) == 102.98692389
    assert max(fraction(row["net"]) for row in found["distribution"]) == 280


def test_draws_are_shared_by_name():
    shared = exact.layout([on_a_die("A", "die"), on_a_die("B", "die")])
    apart = exact.layout([on_a_die("A", "die"), on_a_die("B", "other")])
    assert shared.distribution.chances == {-2: Fraction(1, 2), 2: Fraction(1, 2)}
    assert apart.distribution.chances == {-2: Fraction(1, 4), 0: Fraction(1, 2), 2: Fraction(1, 4)}
    with pytest.raises(InputError, match="define the draw 'die' differently"):
        exact.layout([on_a_die("A", "die"), on_a_die("B", "die", weight=2)])


def test_a_draw_is_the_same_however_it_is_written():
    other = Bet.parse('[random]\ndie = { 2 = 5, 1 = 5 }\n[[line]]\nwhen = "die == 2"\npays = 1')
    assert exact.layout([on_a_die("A", "die"), other]).distribution.chances == {0: 1}


def test_parameters_and_defines_of_one_name_stay_apart():
    text = 'name = "{0}"\n[parameters]\nm = {0}\n[define]\nx = "m * {0}"\n'
    bets = [Bet.parse(text.format(n) + '[[line]]\nwhen = "True"\nwins = "x"') for n in (2, 3)]
    assert exact.layout(bets).distribution.chances == {4 + 9: 1}


def test_two_bets_of_one_name_are_both_kept():
    bets = [Bet.parse(f'[[line]]\nwhen = "True"\npays = {pay}') for pay in (2, 3)]
    assert sorted(exact.layout(bets).worst_coup.nets.values()) == [2, 3]


def test_bets_of_different_games_are_refused():
    with pytest.raises(InputError, match="different games"):
        exact.layout(["seven-up-player", "tie"])


def test_the_worst_coup_of_a_short_shoe():
    cards = ["Kh", "Kh", "Ks", "9d"]
    coup = exact.layout(["perfect-pair", "tie"], Shoe.parse(cards)).worst_coup.coup
    assert Counter(map(str, coup.player.cards + coup.banker.cards)) == Counter(cards)


@pytest.mark.parametrize("known", [{"player": "K 6"}, {"given": "size == 6"}, {"after": "B"}])
def test_a_layout_takes_what_is_known_of_the_coup(known):
    shoe = exact.Shoe.parse("K K Q 6 6 5 4 4 3 2 A 9 8 7")
    stakes = {"banker": 100, "player-pair": 5}
    means = [-stake * exact.house_edge(bet, shoe, **known) for bet, stake in stakes.items()]
    assert exact.layout(stakes, shoe, **known).mean == sum(means)


@pytest.mark.parametrize("gone", ["K K 5", "0=120 A=32 2=32", "A=32 2=32 3=32 4=31"])
def test_a_layout_on_a_shoe_known_in_part_shows_a_coup_that_it_can_deal(gone):
    shoe = exact.Shoe.decks(8).without(gone)
    found = exact.layout({"perfect-pair": 1, "tie": 2}, shoe)
    edges = [exact.house_edge(bet, shoe) for bet in found.bets]
    assert found.mean == -edges[0] - 2 * edges[1] and "Averaged over" in str(found)
    coup = found.worst_coup.coup
    assert shoe.without([*coup.player.cards, *coup.banker.cards]).size < shoe.size
    settled = exact.deal(
        [x for pair in zip(coup.player.cards, coup.banker.cards, strict=False) for x in pair],
        bets=list(found.bets),
    )
    assert settled.bets["tie"].net == 8
