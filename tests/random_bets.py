"""Random bet files and small games, for comparing the package with the plain enumerator."""

import random
import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import pytest

import exact
from tests import reference, reference_bets
from tests.helpers import DECK, random_rules, tableau_of

QUIET = pytest.mark.filterwarnings("ignore::exact.common.errors.InputWarning")

DRAWS = 'die = { 1 = 1, 2 = 3, 6 = 0.5, 9 = 0 }\ncoin = { "-0.5" = 1, "1/3" = 2 }'
LUCKY_CARDS = [
    "how_many = { 1 = 4, 2 = 3, 5 = 1 }\nmultiplier = { 2 = 5, 8 = 1 }",
    "how_many = { 0 = 1, 49 = 1, 52 = 2 }\nmultiplier = 3",
    "how_many = 20\nmultiplier = { 0 = 1, 5 = 2 }",
    "how_many = 3\nmultiplier = { 1 = 1, 4 = 1 }",
]


def seeds(quick, in_all):
    """The first few run every time, and the rest with the slow tests."""
    slow = [pytest.param(seed, marks=pytest.mark.slow) for seed in range(quick, in_all)]
    return pytest.mark.parametrize("seed", [*range(quick), *slow])


class BetWriter:
    """Writes bets that read cards in no more than this detail: "value", "rank" or "card".

    Its bets belong to one game and share their draws, so that they can stand in one layout.
    """

    def __init__(self, rng, detail, seven_up=False, draws=True):
        self.rng, self.pick = rng, rng.choice
        self.detail, self.seven_up = detail, seven_up
        self.has_draws = draws and rng.random() < 0.5
        self.has_lucky_cards = draws and detail == "card" and rng.random() < 0.5
        self.lucky_cards = self.pick(LUCKY_CARDS)
        self.suited_hands = ["banker"] if seven_up else ["banker", "player"]

    def _on_values(self):
        hand, value = self.pick(["player", "banker", "winner"]), self.rng.randint(0, 9)
        return [
            *["tie", "player.wins", "banker.wins", "not tie", f"{hand}.natural", "size > 4"],
            f"{hand}.total {self.pick(['<', '>=', '!='])} {value}",
            f"margin * 1.5 > {self.pick(['2', 'meter / 5'])}",
            f"{hand}.third.value {self.pick(['<', '>=', '!='])} {value}",
            f"any(c.value >= {value} for c in [player.third, banker.third])",
            f"all(c.value != {value} for c in [player.first, banker.third])",
            f"count([player.third, banker.third].values) == {value % 3}",
            f"count({{c.value for c in {hand}.cards}}) == 2",
            f"(banker.third.value if banker.size == 3 else {value}) > 4",
            f"{value} {self.pick(['in', 'not in'])} [player.third.value, banker.third.value]",
            f"size == 6 and max(player.third.value, banker.third.value) > {value}",
            f"banker.first.value in {{0, {value}, player.second.value}}",
        ]

    def _on_ranks(self):
        hand = self.pick(["player", "banker"])
        return [
            f"{hand}.pair",
            f"any(c.rank in 'JQK' for c in {hand}.cards)",
            f"{hand}.third.rank != 'K'",
            "player.first.rank == banker.first.rank",
            "pattern(first_four.ranks) in ['2', '3']",
        ]

    def _on_suits(self):
        hand = self.pick(self.suited_hands)
        if self.has_lucky_cards:
            return [f"lucky({hand}.first_two) > 1"]
        return [
            f"same({hand}.cards.suits)",
            f"count({hand}.cards.colors, 'red') == 2",
            f"{hand}.second.suit == '{self.pick('hs')}'",
            f"{hand}.first == {hand}.second",
            f"'Kh' in {hand}.cards",
        ]

    def simple_condition(self):
        kinds = [self._on_values()]
        if self.detail != "value":
            kinds.append(self._on_ranks() if self.detail == "rank" else self._on_suits())
        if self.has_draws:
            kinds.append([*self._on_values(), "die > 1", "coin < 0", "die > margin", "die == size"])
        return self.pick(self.pick(kinds))

    def offer(self):
        """A bet is offered before the result is known."""
        while re.search("tie|wins|winner|margin", condition := self.simple_condition()):
            pass
        return condition

    def condition(self):
        first, second = self.simple_condition(), self.simple_condition()
        return self.pick([first, f"{first} and {second}", f"{first} or not ({second})"])

    def amount(self):
        choices = [
            *["meter - 1", "margin / 3", "0.95 * size", "winner.total - 1", "-0.25"],
            "player.third.value if player.size == 3 else -1",
            "count({player.first.value, player.second.value, banker.third.value})",
        ]
        if self.has_draws:
            choices += ["die * margin", "coin", "die + coin", "meter if die == 2 else size"] * 2
        if self.has_lucky_cards:
            hand = self.pick(self.suited_hands)
            choices = [
                self.pick(choices),
                f"min(lucky({hand}.cards), 20)",
                f"lucky({hand}.first_two) * ({self.pick(choices[:3])} + 1)",
                f"lucky([{hand}.second, banker.third, {hand}.second])",
                f"lucky(c for c in {hand}.cards if c.value > 3) - 1",
                f"lucky([{hand}.first]) + lucky([banker.second]) / 2",
            ]
        return self.pick(choices)

    def _pay(self, for_one):
        if self.rng.random() < 0.25:
            return f'pays = "{self.pick(["push", "lose"])}"'
        if for_one:
            return f'pays = "{self.pick([2, 3, 10, 1.5])} for 1"'
        if self.rng.random() < 0.5:
            return f'wins = "{self.amount()}"'
        return "pays = " + self.pick(["1", "8", '"19:20"', "-0.5", '"7 to 2"', "0.1"])

    def text(self, name="Random"):
        rng = self.rng
        rows = [f'name = "{name}"', f'paid = "{self.pick(["first", "highest", "all"])}"']
        if rng.random() < 0.4:
            rows.append("fee = " + self.pick(['"20%"', "0.5", '"1/3"']))
        if rng.random() < 0.35:
            rows.append(f'offered_when = "{self.offer()} or banker.initial == 0"')
        if self.seven_up:
            rows.append('player_starts_with = "7"')
        rows.append(f"[parameters]\nmeter = {self.pick([12.5, 3, 80000])}")
        if self.has_draws:
            rows.append(f"[random]\n{DRAWS}")
        if self.has_lucky_cards:
            rows.append(f"[lucky_cards]\n{self.lucky_cards}")
        rows.append('[define]\nahead = "player.wins"\nwinner = "player if ahead else banker"')
        for_one = rng.random() < 0.2
        for _ in range(rng.randint(1, 3)):
            rows.append(f'[[line]]\nwhen = "{self.condition()}"\n{self._pay(for_one)}')
        return "\n".join(rows)


@dataclass(frozen=True)
class Game:
    """A small shoe and drawing rules, for the package and for the enumerator."""

    cards: Counter
    replacement: bool = False
    rules: tuple = reference.PUNTO_BANCO
    first_card: str | None = None

    @cached_property
    def dealt(self):
        return reference.coups(self.cards, self.replacement, self.rules, self.first_card)

    @property
    def shoe(self):
        return exact.Shoe(exact.Shoe.from_counts(self.cards).counts, self.replacement)

    @property
    def tableau(self):
        return tableau_of(self.rules)

    def without(self, card):
        return replace(self, cards=self.cards - Counter([card]))


def random_cards(rng, kinds=3):
    """Seven cards or more, of a few kinds that often share a rank, a value or a suit."""
    likely = ["Kh", "Ks", "Qh", "7d", "7h", "2s", "2h", "3h", "5s", "9d"]
    chosen = rng.sample(sorted({*likely, *rng.sample(DECK, 3)}), kinds)
    cards = Counter({card: rng.randint(1, 4) for card in chosen})
    cards[chosen[0]] += max(0, 7 - cards.total()) + rng.choice([0, 0, 0, 50])
    return cards


@dataclass(frozen=True)
class Trial:
    rng: random.Random
    writer: BetWriter
    game: Game
    text: str

    @cached_property
    def bet(self):
        return exact.Bet.parse(self.text)

    @cached_property
    def plain(self):
        return reference_bets.PlainBet(self.text)

    @cached_property
    def expected(self):
        """The chance that the bet is offered, and the distribution of its net."""
        return reference_bets.price(self.plain, self.game.dealt)


def random_trial(topic, seed, detail=None, kinds=3):
    """A bet, and a game in which it is sometimes offered."""
    rng = random.Random(f"{topic} {seed}")
    detail = detail or ["value", "card", "rank", "card"][seed % 4]
    seven_up = rng.random() < 0.25
    rules = random_rules(rng) if rng.random() < 0.2 else reference.PUNTO_BANCO
    while True:
        writer = BetWriter(rng, detail, seven_up)
        game = Game(random_cards(rng, kinds), rng.random() < 0.3, rules, "7" if seven_up else None)
        trial = Trial(rng, writer, game, writer.text())
        if trial.expected[0]:
            return trial
