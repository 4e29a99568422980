"""Small bets for the sheet's tests, and a plain way to settle them on every coup of a shoe."""

import warnings
from collections import Counter
from fractions import Fraction
from functools import cache

from exact import Bet, Shoe
from tests import reference

CARDS = ["K", "K", "K", "4", "4", "5", "9", "2", "7"]
SHOE = Shoe.parse(" ".join(CARDS))

OVERLAPPING = ["tie", "player.pair", "size == 6"]


def bet_of(*lines, head=""):
    """Each line is a condition with a pay, or with "wins EXPRESSION"."""
    text = head
    for when, pay in lines:
        key, value = ("wins", pay[5:]) if str(pay).startswith("wins ") else ("pays", pay)
        text += f'\n[[line]]\nwhen = "{when}"\n{key} = "{value}"\n'
    with warnings.catch_warnings(action="ignore"):
        return Bet.parse(text)


@cache
def _coups():
    return [(reference.words(*hands), chance) for hands, chance in reference.coups(CARDS).items()]


@cache
def _holding(conditions, offered):
    chances = Counter()
    for coup, chance in _coups():
        if reference.evaluate(offered, coup):
            chances[tuple(reference.evaluate(when, coup) for when in conditions)] += chance
    return {holds: chance / chances.total() for holds, chance in chances.items()}


def plain_nets(conditions, pays, paid="first", fee=0, offered="True"):
    """The chance of each net for a unit laid out. `paid` may also be "all for one"."""
    nets = Counter()
    for holds, chance in _holding(tuple(conditions), offered).items():
        won = [Fraction(pay) for pay, held in zip(pays, holds, strict=True) if held] or [-1]
        net = {
            "first": won[0],
            "highest": max(won),
            "all": max(-1, sum(won)),
            "all for one": sum(pay + 1 for pay in won) - 1,
        }[paid]
        nets[Fraction(net - fee) / (1 + fee)] += chance
    return nets


def plain_mean(*arguments, **more):
    return sum(net * chance for net, chance in plain_nets(*arguments, **more).items())
