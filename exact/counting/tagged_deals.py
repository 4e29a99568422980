"""A bet's result, summed over the deals that take so many cards with each tag."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from exact.bets.outcomes import outcomes
from exact.bets.settling import LinesThatHold, bets_made, units_won, whole_scale
from exact.common.errors import InputError
from exact.counting.returns import Returns
from exact.counting.strategies import call
from exact.counting.subsets import Coups, Held
from exact.counting.tags import Tags
from exact.engine import multisets
from exact.engine.arithmetic import fillings
from exact.engine.deals import PLAYER, SHAPES
from exact.engine.polynomial import Polynomial
from exact.game.cards import RANK_VALUES, RANKS, SUITS, finest
from exact.game.coup import MOST_CARDS
from exact.game.shoe import Shoe
from exact.language.circuit import Circuit, Node
from exact.language.questions import differ_by_shape, roots_of, seats_read
from exact.language.tally import questions_of, tally
from exact.language.values import Scalar
from exact.language.vocabulary import Vocabulary
from exact.pricing.price import by_outcome

MAX_SECONDS = 60
MAX_PATTERNS = 3_000_000  # of ranks with suits, in a coup; six cards can have 12 each
MAX_TAGGED_COUPS = 5_005  # six cards with ten different tags


class TooCostlyError(InputError):
    """The question has an exact answer, which is out of reach."""


@dataclass(frozen=True)
class Weights:
    """An amount times `scale`, summed over the ordered deals of `degree` cards."""

    coups: Coups
    degree: int
    scale: int = 1


class TaggedDeals(NamedTuple):
    """The sums of the chance that the bet is offered, and of its net result."""

    offered: Weights
    won: Weights


def tagged_deals(returns: Returns, shoe: Shoe, tags: Tags, held: Held) -> TaggedDeals:
    detail = finest([tags.detail, returns.needs])
    counts = returns.counts(shoe, detail)
    if detail == "card":
        deals = _from_joint_tally(returns, shoe, tags.by("card"), held)
    else:
        mean = outcomes(returns.bet, returns.tableau, by_rank=detail == "rank").mean_return
        whole_tags = tags.by(detail).whole()
        deals = TaggedDeals(
            offered=_from_polynomial(mean.offered, mean.scale, counts, whole_tags, held),
            won=_from_polynomial(mean.won, mean.scale, counts, whole_tags, held),
        )
    if returns.outcomes.always_offered:  # far less work, since no card need be set aside
        return deals._replace(offered=Weights({(0,) * len(held): 1}, degree=0))
    return deals


def _from_polynomial(
    polynomial: Polynomial, scale: int, counts: tuple[int, ...], tags: list[int], held: Held
) -> Weights:
    """For a polynomial in the very kinds that are tagged."""
    degree = polynomial.degree
    deals = multisets.monomials(counts, degree, replacement=False, dtype=object)
    has_tag = np.equal.outer(list(held), tags).astype(np.intp)
    taken = has_tag @ multisets.exponents(len(counts), degree)
    weights = polynomial.coefficients()[0] * deals
    coups = map(tuple, taken.T.tolist())
    return Weights(_summed(zip(coups, weights, strict=True), held), degree, scale)


def _summed(weights: Iterable[tuple[tuple[int, ...], int]], held: Held) -> Coups:
    coups = Counter({(0,) * len(held): 0})  # so that a bet that always pushes has an entry
    for coup, weight in weights:
        if weight:
            coups[coup] += weight
    return coups


def _from_joint_tally(returns: Returns, shoe: Shoe, tags: Tags, held: Held) -> TaggedDeals:
    """Where suits matter, the cards with each tag are tallied together with the bet's lines."""
    lines = LinesThatHold.of(returns.bet)
    seats = _seats_that_matter(lines, returns)
    of_card = tags.whole()
    counters = [_CardsWithTag(tuple(own == tag for own in of_card), seats) for tag in held]
    if not _few_enough(of_card, len(seats)):
        raise _too_costly(returns)
    try:
        joint = tally((*counters, lines), returns.tableau)
    except InputError:
        raise _too_costly(returns) from None
    if joint.polynomial.seconds_for([shoe.size]) > MAX_SECONDS:
        raise _too_costly(returns)
    by_taken = by_outcome(returns.bet, joint.count(shoe))
    scale = whole_scale({outcome for deals in by_taken.values() for outcome, _ in deals})
    offered = {}
    won = {}
    for taken, deals in by_taken.items():
        # The tally counts six cards, whatever it reads.
        unread = fillings(shoe.size, sum(taken), MOST_CARDS)
        offered[taken] = bets_made(deals) * scale // unread
        won[taken] = units_won(deals) * scale // unread
    return TaggedDeals(_filled_out(offered, scale, held), _filled_out(won, scale, held))


def _few_enough(of_card: list[int], cards: int) -> bool:
    """Whether so many cards, with these tags, fall into few enough cases to tally."""
    if multisets.count(len(set(of_card)), cards) > MAX_TAGGED_COUPS:
        return False
    table = np.reshape(of_card, (len(RANKS), len(SUITS)))
    ranks = len(np.unique(table, axis=0))
    suits = len(np.unique(table.T, axis=0))
    patterns: int = (ranks * suits) ** cards
    return patterns <= MAX_PATTERNS


def _too_costly(returns: Returns) -> TooCostlyError:
    return TooCostlyError(
        f"{returns.bet.name} and these tags tell too many ranks and suits apart for an exact "
        f"answer. Use fewer different tags, or {call('simulate')}."
    )


def _seats_that_matter(lines: LinesThatHold, returns: Returns) -> frozenset[int]:
    """The seats of the shoe's cards on which the bet can depend."""
    by_shape = questions_of((lines,))
    seats = set(SHAPES[-1])
    if not differ_by_shape(by_shape):
        seats = set(seats_read(roots_of(by_shape)))
    if returns.tableau.player_starts_with is not None:
        seats.discard(PLAYER[0])
    return frozenset(seats)


def _filled_out(coups: Coups, scale: int, held: Held) -> Weights:
    """Bring deals of different lengths to the longest, with every card that could follow."""
    degree = max(map(sum, coups))
    filled = Counter(coups)
    for length in range(degree):
        for coup in [coup for coup in filled if sum(coup) == length]:
            weight = filled.pop(coup)
            for place, copies in enumerate(held.values()):
                longer = (*coup[:place], coup[place] + 1, *coup[place + 1 :])
                filled[longer] += weight * (copies - coup[place])
    return Weights(_summed(filled.items(), held), degree, scale)


@dataclass(frozen=True)
class _CardsWithTag:
    """A term: how many of the cards in these seats are marked. There is a mark for each of 52."""

    marks: tuple[bool, ...]
    seats: frozenset[int]

    def compile(self, words: Vocabulary) -> Scalar:
        circuit = words.circuit
        marked = [self._is_marked(circuit, seat) for seat in words.shape if seat in self.seats]
        return words.scalar("number", circuit.total(marked))

    def _is_marked(self, circuit: Circuit, seat: int) -> Node:
        """It reads no more of the card than it must, since each detail multiplies the work."""
        ranks_by_suits: dict[tuple[int, ...], list[int]] = {}
        for rank in range(len(RANKS)):
            suits = tuple(s for s in range(len(SUITS)) if self.marks[rank * len(SUITS) + s])
            ranks_by_suits.setdefault(suits, []).append(rank)
        return circuit.any(
            circuit.all([_has_rank(circuit, seat, ranks), _has_suit(circuit, seat, suits)])
            for suits, ranks in ranks_by_suits.items()
            if suits
        )


def _has_suit(circuit: Circuit, seat: int, suits: tuple[int, ...]) -> Node:
    if len(suits) == len(SUITS):
        return circuit.true
    return circuit.any(circuit.equal(circuit.leaf("suit", (seat,)), suit) for suit in suits)


def _has_rank(circuit: Circuit, seat: int, ranks: list[int]) -> Node:
    if len(ranks) == len(RANKS):
        return circuit.true
    values = sorted({RANK_VALUES[rank] for rank in ranks})
    if sum(value in values for value in RANK_VALUES) == len(ranks):
        return circuit.any(circuit.equal(circuit.leaf("total", (seat,)), x) for x in values)
    return circuit.any(circuit.equal(circuit.leaf("rank", (seat,)), rank) for rank in ranks)
