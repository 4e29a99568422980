"""Counting the slow and obvious way, for the tests of this folder."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations

from exact import Bet
from tests import reference


@cache
def edge(name, cards):
    return reference.house_edge(Bet.load(name), cards)


def subsets(cards, left):
    found = Counter(combinations(sorted(cards), left))
    return {subset: Fraction(ways, found.total()) for subset, ways in found.items()}


def plain_shoe(rng, cards, burn, cut, extra):
    """Each coup of one shuffle, as (cards seen before it, cards unseen, player, banker)."""
    return plain_coups(rng.sample(cards, len(cards)), burn, cut, extra)


def plain_coups(shoe, burn, cut, extra, outside=()):
    shoe, seen = list(shoe), []
    if burn == "value":
        seen.append(shoe.pop(0))
        burn = reference.value(seen[0]) or 10
    burnt, shoe = shoe[:burn], shoe[burn:]
    while extra >= 0:
        player, banker = reference.play([*outside, *shoe])
        yield seen, tuple(sorted(shoe + burnt)), player, banker
        used = len(player) + len(banker) - len(outside)
        seen, shoe = seen + shoe[:used], shoe[used:]
        extra -= len(shoe) <= cut
