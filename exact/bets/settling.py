"""What a bet pays in a coup: which of its lines hold, and what those come to.

Fixed pays play no part in which lines hold, so they are free to change after the deals are counted.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from itertools import islice, pairwise, product
from math import lcm, prod
from typing import Any, NamedTuple, Self

import numpy as np

from exact.bets.pays import LOSE, MAX_PAY, BetRules, ForOne, pay_text
from exact.common.errors import InputError, located, quote
from exact.distributions import Distribution
from exact.engine.arithmetic import Array
from exact.engine.deals import BANKER, PLAYER, SHAPES, card_parts
from exact.game.cards import KINDS, Card, Detail, coarsest
from exact.game.coup import MOST_CARDS, Coup, Hand
from exact.game.tableau import Tableau
from exact.language.circuit import Circuit, Node, needed, run
from exact.language.expression import Expression
from exact.language.questions import Reading, Values, require_readable, roots_of
from exact.language.scope import Draw, LuckyCards
from exact.language.tally import UNDRAWN, detail_needed, keys_of_coups, questions_of, tally
from exact.language.values import truth
from exact.language.vocabulary import Vocabulary


class Hit(NamedTuple):
    """A line that holds. `wins` is its amount in this coup, unless it has a fixed pay."""

    line: int
    wins: Fraction | None


Hits = tuple[Hit, ...] | None  # None where the bet is not offered


@dataclass(frozen=True)
class LinesThatHold:
    """A term whose meaning is `Hits`."""

    conditions: tuple[Expression, ...]
    amounts: tuple[Expression | None, ...]
    offered_when: Expression | None
    only_first: bool
    in_words = True

    @classmethod
    def of(cls, bet: BetRules) -> Self:
        def expression(text: str | None) -> Expression | None:
            return None if text is None else Expression(text, bet.scope)

        conditions = tuple(Expression(line.when, bet.scope) for line in bet.lines)
        amounts = tuple(expression(line.wins) for line in bet.lines)
        return cls(conditions, amounts, expression(bet.offered_when), bet.paid == "first")

    def _offered(self, words: Vocabulary) -> Node:
        if self.offered_when is None:
            return words.circuit.true
        if self.offered_when.reads_result:
            raise InputError(
                f"offered_when reads the coup's result, in {quote(self.offered_when.text, 100)}, "
                "but a bet is offered before that is known. Use .initial for two-card totals. To "
                'return the stake on some result, give that a line with pays = "push".'
            )
        return truth(self.offered_when.compile(words))

    def compile(self, words: Vocabulary) -> Reading:
        """Whether the bet is offered; the lines that hold; then each amount, and if it is known."""
        circuit = words.circuit
        offered = self._offered(words)
        holds = [circuit.all([offered, truth(each.compile(words))]) for each in self.conditions]
        nodes = [offered, *holds]
        if self.only_first:
            first = circuit.constant(len(holds))  # where none holds
            for index in reversed(range(len(holds))):
                first = circuit.choice(holds[index], index, first)
            nodes = [offered, first]

        denominators = {}
        for index, amount in enumerate(self.amounts):
            if amount:
                value = amount.compile(words)
                paid = circuit.equal(first, index) if self.only_first else holds[index]
                known = circuit.all([paid, value.defined])
                nodes.append(circuit.arithmetic("*", known, value.node))
                nodes.append(circuit.implies(paid, value.defined))
                denominators[index] = value.denominator
        return Reading(tuple(nodes), partial(self._hits, denominators))

    def _hits(self, denominators: dict[int, int], values: Values) -> Hits:
        rest = iter(values)
        if not next(rest):
            return None
        if self.only_first:
            held = [index for index in islice(rest, 1) if index < len(self.conditions)]
        else:
            held = [index for index in range(len(self.conditions)) if next(rest)]
        wins = {}
        for index, denominator in denominators.items():
            amount, defined = Fraction(next(rest), denominator), next(rest)
            if index in held:
                wins[index] = self._checked(index, amount, bool(defined))
        return tuple(Hit(index, wins.get(index)) for index in held)

    def _checked(self, index: int, amount: Fraction, defined: bool) -> Fraction:
        expression = self.amounts[index]
        assert expression is not None
        where = f"wins = {quote(expression.text, 100)}, in the bet's line {index + 1},"
        if not defined:
            raise InputError(
                f"{where} reads a card that is not always drawn when the line holds. "
                "Add a test such as player.size == 3 to its when."
            )
        if abs(amount) > MAX_PAY:
            raise InputError(
                f"{where} can be {amount}. Keep it within {MAX_PAY:,}, with min or max."
            )
        return amount


@dataclass(frozen=True)
class Together:
    """Several bets on one coup, so that they share its draws. Its meaning is `Hits` for each."""

    bets: tuple[LinesThatHold, ...]
    in_words = True

    def compile(self, words: Vocabulary) -> Reading:
        readings = [bet.compile(words) for bet in self.bets]

        def meaning(values: Values) -> tuple[object, ...]:
            rest = iter(values)
            return tuple(each.meaning(tuple(islice(rest, len(each.nodes)))) for each in readings)

        return Reading(tuple(node for each in readings for node in each.nodes), meaning)


class Payout(NamedTuple):
    """A row of a return table: the indices of the lines paid, and the units won before any fee."""

    lines: tuple[int, ...]
    pays: Fraction


NO_LINE = Payout((), LOSE)


def payout(bet: BetRules, hits: tuple[Hit, ...]) -> Payout:
    """The one place that knows what `paid` means."""
    if not hits:
        return NO_LINE
    pays = {hit.line: _pay(bet, hit) for hit in hits}
    if bet.paid != "all" or len(hits) == 1:
        best = max(pays, key=pays.__getitem__)  # the earliest, if several pay the same
        return Payout((best,), pays[best])
    if bet.pays_for_one:
        handed_back = sum(pay + 1 for pay in pays.values())
        return Payout(tuple(pays), ForOne(handed_back - 1))
    worst, next_worst, *_ = sorted(pays.values())
    if worst < LOSE and next_worst < 0:
        raise InputError(
            "With paid = 'all', two losing lines hold in one coup, and one loses more than the "
            "stake. They might add up or not: write the whole loss in one line."
        )
    return Payout(tuple(pays), max(sum(pays.values(), Fraction(0)), min(worst, LOSE)))


def _pay(bet: BetRules, hit: Hit) -> Fraction:
    pay = bet.lines[hit.line].pays if hit.wins is None else hit.wins
    assert pay is not None
    return pay


def net_of_outlay(pays: Fraction, fee: Fraction) -> Fraction:
    """The net result for each unit laid out, stake and fee together."""
    if not fee:
        return Fraction(pays)
    return (pays - fee) / (1 + fee)


@dataclass(frozen=True, eq=False)
class Outcome:
    """Coups that a bet cannot tell apart. Draws and lucky cards then decide the payout.

    Of `cases` equally likely ones, `weights` has the number that give each payout. In the rest,
    the bet is not offered.
    """

    weights: dict[Payout, int]
    cases: int
    fee: Fraction

    @classmethod
    def of(cls, bet: BetRules, chances: Iterable[tuple[Hits, Fraction]]) -> Outcome:
        chances = list(chances)
        cases = lcm(*(chance.denominator for _, chance in chances))
        weights: dict[Payout, int] = {}
        for hits, chance in chances:
            if hits is not None:
                paid = payout(bet, hits)
                weights[paid] = weights.get(paid, 0) + int(chance * cases)
        return cls(weights, cases, bet.fee)

    @cached_property
    def offered(self) -> Fraction:
        """The chance that the bet exists."""
        return Fraction(sum(self.weights.values()), self.cases)

    @cached_property
    def mean(self) -> Fraction:
        """The expected net for each unit laid out. A bet that is not offered nets nothing."""
        return self._moment(1)

    @cached_property
    def mean_square(self) -> Fraction:
        return self._moment(2)

    def _moment(self, power: int) -> Fraction:
        terms = (
            net_of_outlay(paid.pays, self.fee) ** power * weight
            for paid, weight in self.weights.items()
        )
        return sum(terms, Fraction(0)) / self.cases


OutcomeDeals = list[tuple[Outcome, int]]  # the number of deals that end in each


def units_won(deals: OutcomeDeals) -> Fraction:
    """The bettor's mean net, summed over these deals."""
    return sum((outcome.mean * count for outcome, count in deals), Fraction(0))


def bets_made(deals: OutcomeDeals) -> Fraction:
    """The chance that the bet is offered, summed over these deals."""
    return sum((outcome.offered * count for outcome, count in deals), Fraction(0))


def whole_scale(outcomes: Iterable[Outcome]) -> int:
    """The least stake on which every outcome's mean net, and its chance of a bet, is whole."""
    return lcm(*(lcm(each.mean.denominator, each.offered.denominator) for each in outcomes))


MAX_READINGS = 300_000  # of cards that are known only in part


class Settled(NamedTuple):
    """The outcomes that occur, and for each coup the index of its own."""

    outcomes: list[Outcome]
    of_coup: Array


def detail_to_settle(bet: BetRules) -> Detail:
    """How much the bet reads of a card."""
    return detail_needed((LinesThatHold.of(bet),))


def settle_many(bet: BetRules, cards: Array, detail: Detail) -> Settled:
    """`cards[coup, seat]` are indices in `KINDS[detail]`, with -1 for a third card not drawn.

    The detail must be at least `detail_to_settle`. A card from outside the shoe has its seat too.
    """
    with located(bet.name):
        keys, of_coup = keys_of_coups((LinesThatHold.of(bet),), cards, detail)
    return Settled([Outcome.of(bet, chances) for (chances,) in keys], of_coup)


def possible_outcomes(bet: BetRules, coup: Coup) -> list[Outcome]:
    """Cards known only in part will do, if the bet nets the same whatever they are.

    They may still leave open which line is paid.
    """
    if not isinstance(coup, Coup):
        raise InputError(f"{quote(coup)} is not a coup. Deal one, as in exact.deal('T 3 4 3 T').")
    start, card = bet.player_starts_with, coup.player.cards[0]
    if start and card.blurred(start.detail) != start:
        raise InputError(
            f"In {bet.name}, Player's first card is always {start}, but here it is {card}. "
            "Deal the coup with the bet, or with a tableau that has player_starts_with."
        )
    with located(bet.name):
        roots = roots_of(questions_of((LinesThatHold.of(bet),)))
        require_readable(roots, start or coup.player_starts_with)
    detail = detail_to_settle(bet)
    readings = [[UNDRAWN]] * MOST_CARDS
    for seat, card in _seated(coup).items():
        known, kinds = coarsest([card.detail, detail]), enumerate(KINDS[detail])
        readings[seat] = [n for n, kind in kinds if kind.blurred(known) == card.blurred(known)]
    if prod(map(len, readings)) <= MAX_READINGS:
        found = settle_many(bet, np.array(list(product(*readings))), detail).outcomes
        if len({(each.offered, nets_of_stake(each)) for each in found}) == 1:
            return found
    needed, example = ("suits", "Kh") if detail == "card" else ("ranks", "K")
    raise InputError(
        f"What {bet.name} pays on this coup depends on the {needed} of its cards. "
        f"Give each card as in {example}."
    )


def _seated(coup: Coup) -> dict[int, Card]:
    hands = (PLAYER, coup.player.cards), (BANKER, coup.banker.cards)
    return {seat: card for hand in hands for seat, card in zip(*hand, strict=False)}


def nets_of_stake(outcome: Outcome) -> Distribution:
    """For a stake of 1, with any fee on top. A bet that is not offered nets 0."""
    weights: Counter[Fraction] = Counter()
    for paid, weight in outcome.weights.items():
        weights[paid.pays - outcome.fee] += weight
    weights[Fraction(0)] += outcome.cases - weights.total()
    return Distribution.of(weights)


def certain_net(bet: BetRules, coup: Coup) -> Fraction:
    nets = nets_of_stake(possible_outcomes(bet, coup)[0]).nets
    if len(nets) > 1:
        raise InputError(
            f"What {bet.name} pays on this coup depends on its draws or lucky cards: from "
            f"{nets[0]} to {nets[-1]}. For the chances, use exact.deal(cards, bets=...)."
        )
    return nets[0]


class Luck(NamedTuple):
    """The value of each draw in one coup, and each lucky card's multiplier."""

    draws: dict[Draw, Fraction]
    lucky_cards: dict[LuckyCards, dict[Card, int]]


def _leaf_value(leaf: Node, seated: dict[int, Card], luck: Luck) -> int:
    cards = [seated[seat] for seat in leaf.seats]
    if isinstance(leaf.source, Draw):
        return int(luck.draws[leaf.source] * leaf.source.denominator)
    if leaf.source:
        return prod(luck.lucky_cards[leaf.source].get(card, 1) for card in cards)
    if leaf.operation == "total":
        return Hand(tuple(cards)).total
    return int(card_parts(tuple(cards))[leaf.operation][0])


class LuckSettler:
    """The cards must be known in the detail that the bet reads, and in full to be lucky."""

    def __init__(self, bet: BetRules) -> None:
        self._bet = bet
        lines, circuit = LinesThatHold.of(bet), Circuit()
        self._readings = {shape: lines.compile(Vocabulary(circuit, shape)) for shape in SHAPES}

    def outcomes(self, coup: Coup, lucks: Sequence[Luck]) -> list[Outcome]:
        """One for each luck. None of them leaves anything to chance."""
        cards = _seated(coup)
        reading = self._readings[tuple(sorted(cards))]

        def leaf_values(leaf: Node) -> Array:
            cases = lucks if leaf.chance else lucks[:1]
            return np.array([_leaf_value(leaf, cards, luck) for luck in cases], leaf.dtype)

        values = run(needed(*reading.nodes), {}, leaf_values)
        columns = [np.broadcast_to(values[node], len(lucks)).tolist() for node in reading.nodes]
        rows = list(zip(*columns, strict=True))
        hits: dict[Values, Any] = {row: reading.meaning(row) for row in set(rows)}
        by_row = {row: Outcome.of(self._bet, [(hits[row], Fraction(1))]) for row in hits}
        return [by_row[row] for row in rows]


def _possible_hits(lines: LinesThatHold, bet: BetRules) -> set[tuple[Hit, ...]]:
    """The lines that hold together in any coup of the bet's game, under the usual drawing rules."""
    keys = tally((lines,), Tableau(player_starts_with=bet.player_starts_with)).keys
    return {hits for (chances,) in keys for hits, _ in chances if hits}


def worst_loss(bet: BetRules) -> Fraction:
    """In stakes, and at least 1."""
    lowest = min(low for low, _ in bet.pay_bounds)
    if lowest < LOSE:
        with suppress(InputError):  # a bet that cannot be priced can still be shown
            possible = _possible_hits(LinesThatHold.of(bet), bet)
            lowest = min((payout(bet, hits).pays for hits in possible), default=LOSE)
    return -min(lowest, LOSE)


class _EveryLine(LinesThatHold):
    """A line that is not paid can rely on those above it, and so may read a card not drawn."""

    def compile(self, words: Vocabulary) -> Reading:
        reading = super().compile(words)
        words.doubts.clear()
        return reading

    def _checked(self, index: int, amount: Fraction, defined: bool) -> Fraction:
        return amount if defined else Fraction(-MAX_PAY)


def shadowed_lines(bet: BetRules) -> list[str]:
    """A warning for each line that takes coups from a later one that pays more in them."""
    if bet.paid != "first" or all(a[0] >= b[1] for a, b in pairwise(bet.pay_bounds)):
        return []
    try:
        possible = _possible_hits(replace(_EveryLine.of(bet), only_first=False), bet)
    except InputError:  # pricing says why, unless only this is too costly
        return []
    cases = sorted(
        (hits[0].line, best.line, _pay(bet, hits[0]), _pay(bet, best))
        for hits in possible
        for best in [max(hits, key=partial(_pay, bet))]
    )
    paid = {first for first, *_ in cases}
    at_times_best = {first for first, best, *_ in cases if first == best}
    found: dict[int, str] = {}
    for first, best, pay, better in cases:
        # As in EZ Banker, a line may cut a case that pays under evens out of a wider win.
        is_exception = pay < 1 and first not in at_times_best and best in paid
        if better > pay and not is_exception and first not in found:
            found[first] = (
                f"{bet.name}: the line '{bet.lines[first].name}' ({pay_text(pay)}) takes coups "
                f"from the later line '{bet.lines[best].name}', which pays more "
                f"({pay_text(better)}). Only the first line that holds is paid: move the better "
                'line up, or set paid = "highest". If this is meant, leave those coups out of the '
                "later line."
            )
    return list(found.values())
