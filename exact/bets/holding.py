"""Which of a bet's lines hold in a coup. Fixed pays play no part, so they are free to change."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import NamedTuple

from exact.bets.bet import Bet, scope_of
from exact.bets.pays import LOSE, MAX_PAY
from exact.common.errors import InputError, quote
from exact.language.chance import Values
from exact.language.circuit import Circuit, Node
from exact.language.expression import Expression, parse_amount, parse_condition
from exact.language.questions import Reading
from exact.language.scope import Scope
from exact.language.values import truth
from exact.language.vocabulary import Vocabulary


class Hit(NamedTuple):
    """A line that holds. `wins` is its amount in this coup, unless it has a fixed pay."""

    line: int
    wins: Fraction | None


Hits = tuple[Hit, ...] | None  # None where the bet is not offered


def _amount(wins: str | None, scope: Scope) -> Expression | None:
    return None if wins is None else parse_amount(wins, scope)


def first_of(circuit: Circuit, conditions: list[Node]) -> Node:
    """The place of the first condition that holds, or one past the last if none does."""
    first = circuit.constant(len(conditions))
    for place in reversed(range(len(conditions))):
        first = circuit.choice(conditions[place], place, first)
    return first


@dataclass(frozen=True)
class LinesThatHold:
    """A term whose meaning is `Hits`."""

    conditions: tuple[Expression, ...]
    amounts: tuple[Expression | None, ...]
    offered_when: Expression | None
    only_first: bool

    @classmethod
    def of(cls, bet: Bet) -> "LinesThatHold":
        scope = scope_of(bet)
        return cls(
            conditions=tuple(parse_condition(line.when, scope) for line in bet.lines),
            amounts=tuple(_amount(line.wins, scope) for line in bet.lines),
            offered_when=parse_condition(bet.offered_when, scope) if bet.offered_when else None,
            only_first=bet.paid == "first",
        )

    def _offered(self, words: Vocabulary) -> Node:
        if self.offered_when is None:
            return words.circuit.true
        return truth(self.offered_when.compile(words))

    def holding(self, words: Vocabulary) -> list[Node]:
        """For each line, whether it holds. None does where the bet is not offered."""
        offered = self._offered(words)
        return [
            words.circuit.all([offered, truth(each.compile(words))]) for each in self.conditions
        ]

    def compile(self, words: Vocabulary) -> Reading:
        """Whether the bet is offered; the lines that hold; then each amount, and if it is known."""
        circuit = words.circuit
        holds = self.holding(words)
        nodes = [self._offered(words)]
        if self.only_first:
            first = first_of(circuit, holds)
            nodes.append(first)
        else:
            nodes += holds

        denominators = {}
        for place, amount in enumerate(self.amounts):
            if amount:
                value = amount.compile(words)
                paid = circuit.equal(first, place) if self.only_first else holds[place]
                nodes.append(circuit.arithmetic("*", paid, value.node))
                nodes.append(circuit.implies(paid, value.defined))
                denominators[place] = value.denominator
        return Reading(tuple(nodes), partial(self._hits, denominators))

    def _hits(self, denominators: dict[int, int], values: Values) -> Hits:
        rest = iter(values)
        if not next(rest):
            return None
        places = self._places(rest)
        wins = {}
        for place, denominator in denominators.items():
            amount, defined = Fraction(next(rest), denominator), next(rest)
            if place in places:
                wins[place] = self._checked(place, amount, bool(defined))
        return tuple(Hit(place, wins.get(place)) for place in places)

    def _places(self, values: Iterator[int]) -> list[int]:
        if self.only_first:
            first = next(values)
            return [first] if first < len(self.conditions) else []
        holds = islice(values, len(self.conditions))
        return [place for place, held in enumerate(holds) if held]

    def _checked(self, place: int, amount: Fraction, defined: bool) -> Fraction:
        expression = self.amounts[place]
        assert expression is not None
        where = f"wins = {quote(expression.text, 100)}, in the bet's line {place + 1},"
        if not defined:
            raise InputError(
                f"{where} reads a card that is not always drawn when the line holds. "
                "Add a test such as player.size == 3 to its when."
            )
        if not LOSE <= amount <= MAX_PAY:
            raise InputError(
                f"{where} can be {amount}. Keep it from -1 (the stake is lost) up to {MAX_PAY:,}, "
                "with min or max."
            )
        return amount


@dataclass(frozen=True)
class Together:
    """Several bets on one coup, so that they share its draws. Its meaning is `Hits` for each."""

    bets: tuple[LinesThatHold, ...]

    def compile(self, words: Vocabulary) -> Reading:
        readings = [bet.compile(words) for bet in self.bets]

        def meaning(values: Values) -> tuple[object, ...]:
            rest = iter(values)
            return tuple(each.meaning(tuple(islice(rest, len(each.nodes)))) for each in readings)

        return Reading(tuple(node for each in readings for node in each.nodes), meaning)
