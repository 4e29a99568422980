"""Bet files and layouts the slow and obvious way. Nothing here imports the package under test."""

import re
import tomllib
from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from math import comb

from tests import reference
from tests.reference_language import Reader


def number(written):
    text = str(written)
    return Fraction(text[:-1]) / 100 if text.endswith("%") else Fraction(text)


def net_of_pay(written):
    text = {"push": "0", "lose": "-1"}.get(written, str(written))
    if text.startswith("lose "):
        return -number(text[5:])
    won, *rest = re.split(r"\s*(:|to|for)\s*", text)
    if not rest:
        return number(won)
    return number(won) / number(rest[1]) - (rest[0] == "for")


def chances_of(weights):
    """A draw, written as value = weight or as one number, as pairs of a value and its chance."""
    if not isinstance(weights, dict):
        return ((number(weights), Fraction(1)),)
    whole = sum(map(number, weights.values()))
    return tuple((number(value), number(each) / whole) for value, each in weights.items() if each)


class NotDrawnYet(Exception):
    """An expression has read a draw or a card whose luck the case leaves open."""


class Luck:
    """One case of what is random beside the cards. A card's multiplier is None if not lucky."""

    def __init__(self, draws, multipliers):
        self.draws, self.multipliers = draws, multipliers

    def draw(self, name):
        if name not in self.draws:
            raise NotDrawnYet("draw", name)
        return self.draws[name]

    def multiplier(self, card):
        if len(card) == 1:  # from outside the shoe, with no suit
            return 1
        if card not in self.multipliers:
            raise NotDrawnYet("card", card)
        return 1 if self.multipliers[card] is None else self.multipliers[card]


@cache
def chance_of_lucky_set(how_many, lucky, plain):
    """That `lucky` given cards of a deck are all drawn, and `plain` other given cards are not."""
    return sum(
        chance * Fraction(comb(52 - lucky - plain, int(drawn) - lucky), comb(52, int(drawn)))
        for drawn, chance in how_many
        if drawn >= lucky
    )


class PlainBet:
    def __init__(self, text):
        self.file = file = tomllib.loads(text)
        self.fee = number(file.get("fee", 0))
        self.first_card = file.get("player_starts_with")
        self.parameters = {name: number(x) for name, x in file.get("parameters", {}).items()}
        self.draws = {name: chances_of(x) for name, x in file.get("random", {}).items()}
        self.lucky_cards = {key: chances_of(x) for key, x in file.get("lucky_cards", {}).items()}
        self.for_one = any("for" in str(line.get("pays")) for line in file["line"])
        self.lines = [
            (line["when"], line.get("wins") or net_of_pay(line["pays"])) for line in file["line"]
        ]

    def net(self, words, luck):
        """For a stake of 1 with the fee on top, or None if the bet is not offered."""
        reader = Reader(words | self.parameters, self.file.get("define", {}), luck)
        if not reader.read(self.file.get("offered_when", "True")):
            return None
        paid, pays = self.file.get("paid", "first"), []
        for when, pay in self.lines:
            if reader.read(when):
                pays.append(reader.read(pay) if isinstance(pay, str) else pay)
                if paid == "first":
                    break
        if not pays:
            return -1 - self.fee
        if paid != "all":
            return max(pays) - self.fee
        if self.for_one:
            return sum(pay + 1 for pay in pays) - 1 - self.fee
        return max(sum(pays), min(*pays, -1)) - self.fee

    def coups(self, cards, replacement=False, rules=reference.PUNTO_BANCO):
        return reference.coups(cards, replacement, rules, self.first_card)


def cases(bets, hands):
    """Each bet's net in one coup, and the chance of that, for every case of the shared luck."""
    words = reference.words(*hands)
    draws = {name: draw for bet in bets for name, draw in bet.draws.items()}
    lucky_cards = next((bet.lucky_cards for bet in bets if bet.lucky_cards), None)
    waiting = [({}, {}, 1)]
    while waiting:
        drawn, multipliers, chance = waiting.pop()
        try:
            nets = tuple(bet.net(words, Luck(drawn, multipliers)) for bet in bets)
        except NotDrawnYet as open_question:
            kind, name = open_question.args
            if kind == "draw":
                for value, share in draws[name]:
                    waiting.append((drawn | {name: value}, multipliers, chance * share))
            else:
                for value, share in [(None, 1), *lucky_cards["multiplier"]]:
                    waiting.append((drawn, multipliers | {name: value}, chance * share))
            continue
        if multipliers:
            plain = list(multipliers.values()).count(None)
            chance *= chance_of_lucky_set(lucky_cards["how_many"], len(multipliers) - plain, plain)
        if chance:
            yield nets, chance


def joint(bets, dealt):
    """The chance of each tuple of the bets' nets."""
    found = defaultdict(list)
    for hands, chance in dealt.items():
        for nets, share in cases(bets, hands):
            found[nets].append(chance * share)
    return {nets: reference.add_up(chances) for nets, chances in found.items()}


def price(bet, dealt):
    """The chance that the bet is offered, and then of each net for a unit laid out."""
    made = {net: chance for (net,), chance in joint([bet], dealt).items() if net is not None}
    offered = sum(made.values())
    nets = {Fraction(net) / (1 + bet.fee): chance / offered for net, chance in made.items()}
    return offered / sum(dealt.values()), nets


def mean(distribution):
    return sum(value * chance for value, chance in distribution.items())


def variance(distribution):
    squares = sum(value**2 * chance for value, chance in distribution.items())
    return squares - mean(distribution) ** 2


def house_edge(bet, dealt):
    """None if the bet is never offered."""
    offered, nets = price(bet, dealt)
    return -mean(nets) if offered else None


def money(nets, stakes):
    return sum(stake * (net or 0) for net, stake in zip(nets, stakes, strict=True))


def totals(chances_of_nets, stakes):
    """The distribution of a layout's result, from what `joint` gives."""
    found = Counter()
    for nets, chance in chances_of_nets.items():
        found[money(nets, stakes)] += chance
    return dict(found)
