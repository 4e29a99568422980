import random
import subprocess
import sys
from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from itertools import product

import pytest

import exact
from exact import InputError, Shoe
from tests import reference


@pytest.mark.parametrize(
    ("decks", "model", "value", "player"),
    [
        ("inf", 1, "-679568/53094899", {"5": "9/11"}),
        (6, 2, "-974653793197999/75340147272374985", {"5": "477191/592524"}),
        (
            6,
            3,
            "-73356216203119/5712649844821920",
            {"0-5": 1, "1-4": "35003/74880", "2-3": 0, "6-9": 1, "7-8": 1},
        ),
    ],
)
def test_known_solutions(decks, model, value, player):
    solved = exact.chemin(Shoe.decks(decks), model=model)
    assert solved.value == Fraction(value)
    assert solved.player_draws == {hand: Fraction(chance) for hand, chance in player.items()}
    assert len(solved.banker_draws) == (88 if model == 1 else 484)


def test_banker_departs_from_punto_banco_in_one_cell_of_model_1():
    assert exact.chemin(Shoe.decks("inf"), model=1).departures == {
        (6, None, None): Fraction(859, 2288)
    }


@cache
def returns(cards):
    """Player's return, by both sides' choices, both first pairs and Player's third card."""
    found = Counter()
    for on_five, banker_draws in product("SD", (0, 1)):
        rules = (f"DDDDD{on_five}SS", *["SD"[banker_draws] * 11] * 8)
        for (player, banker), chance in reference.coups(cards, rules=rules).items():
            won = chance * {"player": 1, "banker": -1, "tie": 0}[reference.winner(player, banker)]
            pair, own = (tuple(sorted(map(reference.value, hand[:2]))) for hand in (player, banker))
            third = reference.value(player[2]) if player[2:] else None
            found[on_five, banker_draws, pair, own, third] += won
    return found


def payoffs(cards, model, player_draws):
    """Player's return from naturals, and for each Banker decision from (standing, drawing)."""
    naturals, decisions = Fraction(0), defaultdict(lambda: [Fraction(0), Fraction(0)])
    for (on_five, banker_draws, pair, own, third), won in returns(cards).items():
        if max(sum(pair) % 10, sum(own) % 10) > 7:
            naturals += won / 4
            continue
        draws = Fraction(1, 2)  # on any other total, both passes are the same
        if sum(pair) % 10 == 5:
            draws = player_draws["{}-{}".format(*pair) if model == 3 else "5"]
        seen = sum(own) % 10, own if model > 1 else None, third
        decisions[seen][banker_draws] += won * (draws if on_five == "D" else 1 - draws)
    return naturals, decisions


def depleted(seed):
    rng = random.Random(seed)
    cards = rng.choices(rng.choice(["T5A4", "23678", "T5A469", "T68"]), k=rng.randint(6, 12))
    return "".join(cards), 1 + seed % 3


# In the last two, one mixed decision for each side is not enough.
@pytest.mark.parametrize(
    ("cards", "model"), [*map(depleted, range(12)), ("23446679A", 3), ("26679TTT", 3)]
)
def test_depleted_shoes_give_a_saddle_point_of_the_enumerated_game(cards, model):
    cards = tuple(cards)
    solved = exact.chemin(Shoe.parse(cards), model=model)
    naturals, decisions = payoffs(cards, model, solved.player_draws)
    assert set(decisions) == set(solved.banker_draws)
    assert naturals + sum(map(min, decisions.values())) == solved.value
    for pure in product((0, 1), repeat=len(solved.player_draws)):
        _, decisions = payoffs(cards, model, dict(zip(solved.player_draws, pure, strict=True)))
        mixed = (
            stand + (draw - stand) * solved.banker_draws[j]
            for j, (stand, draw) in decisions.items()
        )
        assert naturals + sum(mixed) <= solved.value


@pytest.mark.slow
def test_many_shoes_pass_their_certificate():
    rng = random.Random(0)
    for _ in range(12):
        shoe = Shoe(tuple(rng.choice([0, 1, 2, 5, 30]) + (value == 0) * 6 for value in range(10)))
        values = [exact.chemin(shoe, model=model).value for model in (1, 2, 3)]
        assert values[1] <= min(values[0], values[2])  # seeing more never hurts


@pytest.mark.slow
def test_ordinary_shoes_need_no_linear_programme():
    solve = "[exact.chemin(exact.Shoe.decks(d), model=m) for d in (1, 6, 8) for m in (1, 3)]"
    program = f"import sys, exact; {solve}; sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_the_best_reply():
    cards = "TTT55A4236"
    reply = exact.chemin(Shoe.parse(cards), model=2, player_draws="25%")
    naturals, decisions = payoffs(cards, 2, {"5": Fraction(1, 4)})
    assert reply.value == naturals + sum(map(min, decisions.values()))
    assert all(pair[int(reply.banker_draws[j])] == min(pair) for j, pair in decisions.items())


def test_a_shoe_with_no_decisions():
    solved = exact.chemin(Shoe.parse("TTT9"))
    assert (solved.value, solved.player_draws, solved.banker_draws) == (0, {}, {})
    assert "0.0000%" in str(solved)


@pytest.mark.parametrize(
    "arguments",
    [
        {"shoe": Shoe.parse("TTT44")},
        {"shoe": Shoe.parse("3333")},
        {"model": 4},
        {"player_draws": 2},
    ],
)
def test_refusals(arguments):
    with pytest.raises(InputError):
        exact.chemin(**arguments)
