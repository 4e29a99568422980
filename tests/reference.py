"""Baccarat the slow and obvious way. Nothing here imports the package under test.

A card is a string: a rank, then perhaps a suit. "T" does for any ten-valued card.
"""

import ast
from collections import Counter
from fractions import Fraction
from functools import cache

RANKS = "A23456789TJQK"
VALUES = "TA23456789"

# Banker's total down, Player's third card 0-9 across, then Player standing.
CHART = """
DDDDDDDDDD D
DDDDDDDDDD D
DDDDDDDDDD D
DDDDDDDDSD D
SSDDDDDDSS D
SSSSDDDDSS D
SSSSSSDDSS S
SSSSSSSSSS S
"""
PUNTO_BANCO = ("DDDDDDSS", *CHART.replace(" ", "").split())


@cache
def value(card):
    return VALUES.index(card[0]) if card[0] in VALUES else 0


def total(cards):
    return _total(tuple(cards))


@cache
def _total(cards):
    return sum(map(value, cards)) % 10


def next_to_draw(player, banker, rules):
    if len(player) + len(banker) < 4:
        return "player" if len(player) == len(banker) else "banker"
    if total(player[:2]) > 7 or total(banker[:2]) > 7 or len(banker) == 3:
        return None
    if len(player) == 2 and rules[0][total(player)] == "D":
        return "player"
    column = value(player[2]) if len(player) == 3 else 10
    return "banker" if rules[1 + total(banker)][column] == "D" else None


def play(cards, rules=PUNTO_BANCO):
    hands, cards = {"player": (), "banker": ()}, iter(cards)
    while side := next_to_draw(hands["player"], hands["banker"], rules):
        hands[side] += (next(cards),)
    return hands["player"], hands["banker"]


def coups(cards, replacement=False, rules=PUNTO_BANCO, first_card=None):
    """The chance of each (player, banker). The chances add up to less than 1 if cards run out.

    `first_card` is Player's first, if that comes from outside the shoe.
    """
    shoe, found = Counter(cards), {}

    def deal(player, banker, ways, out_of):
        side = next_to_draw(player, banker, rules)
        if side is None:
            found[player, banker] = Fraction(ways, out_of)
            return
        size = shoe.total()
        for card, count in list(shoe.items()):
            if count:
                shoe[card] -= not replacement
                hands = ((*player, card), banker) if side == "player" else (player, (*banker, card))
                deal(*hands, ways * count, out_of * size)
                shoe[card] += not replacement

    deal((first_card,) if first_card else (), (), 1, 1)
    return found


def add_up(chances):
    """As `sum`, but quicker: coups share very few denominators."""
    above = Counter()
    for chance in chances:
        above[chance.denominator] += chance.numerator
    return sum((Fraction(above[below], below) for below in above), Fraction(0))


def winner(player, banker):
    difference = total(player) - total(banker)
    return "player" if difference > 0 else "banker" if difference < 0 else "tie"


def odds(cards, replacement=False, rules=PUNTO_BANCO):
    chances = dict.fromkeys(["banker", "player", "tie"], Fraction(0))
    for hands, chance in coups(cards, replacement, rules).items():
        chances[winner(*hands)] += chance
    return tuple(chances.values())


class Undrawn(Exception):
    pass


class Card(str):
    value = property(value)
    rank = property(lambda card: card[0])
    suit = property(lambda card: card[1])
    color = property(lambda card: "red" if card[1] in "hd" else "black")


class Cards(list):
    def __getattr__(self, plural):
        return [getattr(card, plural[:-1]) for card in self]


class Hand:
    def __init__(self, own, other_total):
        self.cards = Cards(map(Card, own))
        self.first, self.second = self.first_two = Cards(self.cards[:2])
        self.total, self.initial, self.size = total(own), total(own[:2]), len(own)
        self.natural, self.wins = self.initial > 7, total(own) > other_total
        self.pair = own[0][0] == own[1][0]

    @property
    def third(self):
        if self.size < 3:
            raise Undrawn
        return self.cards[2]


def _count(items, *wanted):
    items = list(items)
    return items.count(*wanted) if wanted else sum(item is not False for item in items)


def _straight(ranks):
    runs = ((RANKS + "A")[start : start + len(ranks)] for start in range(14))
    return sorted(ranks) in map(sorted, runs)


def _extreme(function):
    def extreme(*items):
        items = list(items[0]) if len(items) == 1 else items
        if not items:
            raise Undrawn
        return function(items)

    return extreme


def _false_if_undrawn(comparison):
    try:
        return comparison()
    except Undrawn:
        return False


FUNCTIONS = {
    "count": _count,
    "straight": _straight,
    "min": _extreme(min),
    "max": _extreme(max),
    "same": lambda items: len(set(items)) <= 1,
    "pattern": lambda items: (
        "+".join(str(n) for n in sorted(Counter(items).values(), reverse=True) if n > 1) or "none"
    ),
    "guarded": _false_if_undrawn,
}


@cache
def _compiled(expression):
    class Guard(ast.NodeTransformer):
        def visit_Compare(self, node):
            return (
                ast.parse(f"guarded(lambda: {ast.unparse(self.generic_visit(node))})").body[0].value
            )

    return compile(ast.unparse(Guard().visit(ast.parse(expression))), "condition", "eval")


_hand = cache(Hand)


def words(player, banker):
    """What each word of the bet language means in one coup."""
    player, banker = _hand(player, total(banker)), _hand(banker, total(player))
    return FUNCTIONS | {
        "player": player,
        "banker": banker,
        "tie": player.total == banker.total,
        "margin": abs(player.total - banker.total),
        "size": player.size + banker.size,
        "cards": Cards(player.cards + banker.cards),
        "first_four": Cards(player.first_two + banker.first_two),
    }


def evaluate(expression, words):
    """The tests write these expressions themselves, so Python may run them."""
    return eval(_compiled(expression), words)


def line_chances(conditions, dealt):
    """The chance that each condition is the first to hold, then that none does."""
    chances = [[] for _ in range(len(conditions) + 1)]
    for hands, chance in dealt.items():
        coup = words(*hands)
        holds = (place for place, when in enumerate(conditions) if evaluate(when, coup))
        chances[next(holds, -1)].append(chance)
    return list(map(add_up, chances))


def house_edge(bet, cards, replacement=False):
    chances = line_chances([line.when for line in bet.lines], coups(cards, replacement))
    pays = [*(line.pays for line in bet.lines), -1]
    return -sum(chance * pay for chance, pay in zip(chances, pays, strict=True))
