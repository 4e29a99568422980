"""What it is worth to know something about the next cards: a flashed card, or edge sorting."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from exact.analyses.price import Price
from exact.bets.bet import line_term, payoffs
from exact.bets.choice import BetsLike, choose_bets
from exact.common.errors import InputError, located, quote
from exact.common.lists import one_or_many
from exact.common.numbers import Number, whole
from exact.common.shown import Shown
from exact.engine.deals import SPARE
from exact.game.cards import Cards, counted_cards
from exact.game.coup import MOST_CARDS
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import VALUES, Tableau, TableauLike, as_tableau, spans
from exact.language.tally import Key, tally
from exact.language.values import Scalar
from exact.language.vocabulary import Vocabulary

MAX_CASES = 10_000


@dataclass(frozen=True)
class _GroupAt:
    """The group of the card at a position of the shoe, whether or not the coup takes it."""

    position: int
    groups: tuple[frozenset[int], ...]

    def compile(self, words: Vocabulary) -> Scalar:
        circuit = words.circuit
        value = circuit.leaf("total", ((words.shape + SPARE)[self.position - 1],))
        group = circuit.false
        for place, values in enumerate(self.groups):
            inside = circuit.any(circuit.equal(value, each) for each in values)
            group = circuit.choice(inside, place, group)
        return words.scalar("number", group)


@dataclass(frozen=True)
class Case:
    """One thing that may be seen: the values that each known card can have."""

    seen: tuple[str, ...]
    probability: Fraction
    house_edges: dict[str, Fraction]

    @property
    def best_bet(self) -> str | None:
        """The key of the best bet, or None if none favours the bettor."""
        best = min(self.house_edges, key=self.house_edges.__getitem__)
        return best if self.house_edges[best] < 0 else None

    @property
    def advantage(self) -> Fraction:
        """The units that the best bet wins on average; 0 for sitting out."""
        return max(Fraction(0), -min(self.house_edges.values()))


@dataclass(frozen=True)
class Foresight(Shown):
    shoe: Shoe
    tableau: Tableau
    positions: tuple[int, ...]
    cases: tuple[Case, ...]

    @property
    def gain(self) -> Fraction:
        """Units won for each coup dealt, with one unit on the best bet or none."""
        return sum((case.probability * case.advantage for case in self.cases), Fraction(0))

    @property
    def bet_frequency(self) -> Fraction:
        return sum((case.probability for case in self.cases if case.best_bet), Fraction(0))


def _groups(groups: Cards | Iterable[Cards] | None) -> tuple[frozenset[int], ...]:
    if groups is None:
        return tuple(frozenset([value]) for value in VALUES)
    if not isinstance(groups, Iterable):
        raise InputError(f"{quote(groups)} is not a list of groups. Use one such as ['6 7 8 9'].")
    found: list[frozenset[int]] = []
    for group in one_or_many(groups):
        cards = [card for card, _ in counted_cards(group)]
        values = frozenset(card.value for card in cards)
        tens = {card.rank for card in cards if card.value == 0}
        if any(card.suit for card in cards) or (
            tens and not (tens & {None} or tens == {"T"} or len(tens) == 4)
        ):
            raise InputError(
                f"The group {quote(group)} splits a value. Name values only, with 0 for all tens."
            )
        if not values or any(values & other for other in found):
            raise InputError(
                f"The group {quote(group)} is empty or repeats a value. Name each once."
            )
        found.append(values)
    rest = frozenset(VALUES).difference(*found)
    return (*found, rest) if rest else tuple(found)


def foresight(
    positions: int | Iterable[int],
    shoe: Shoe | None = None,
    *,
    groups: str | Iterable[Cards] | None = None,
    bets: BetsLike = None,
    commission: Number | None = None,
    tie_pays: Number | None = None,
    tableau: TableauLike = None,
) -> Foresight:
    """The best bet, and its edge, for each thing that may be known about the next cards.

    `positions` are places in the shoe, 1 to 6. Each card's value is known, or with `groups` only
    which group of values it is in; values left out form one more group.

    >>> round(float(foresight(1, groups=["6 7 8 9"]).gain), 5)
    0.06765
    """
    shoe, rules, known = as_shoe(shoe), as_tableau(tableau), _groups(groups)
    places = tuple(
        sorted({whole(each, "A position", 1, MOST_CARDS) for each in one_or_many(positions)})
    )
    chosen = choose_bets(bets, commission, tie_pays)
    if not places or not chosen:
        raise InputError("Give at least one position, from 1 to 6, and at least one bet.")
    if len(known) ** len(places) > MAX_CASES:
        raise InputError(f"That makes over {MAX_CASES:,} cases. Use fewer positions or groups.")
    if not shoe.replacement and shoe.size < places[-1]:
        raise InputError(f"The shoe has no position {places[-1]}. Use one up to {shoe.size}.")
    terms = tuple(_GroupAt(place, known) for place in places)
    edges: dict[Key, dict[str, Fraction]] = defaultdict(dict)
    deals: Counter[Key] = Counter()
    for bet in chosen:
        with located(bet.name):
            counts = tally((*terms, line_term(bet)), rules).count(shoe)
        for seen in dict.fromkeys(key[:-1] for key in counts):
            lines = tuple(counts[*seen, line] for line in range(len(payoffs(bet))))
            edges[seen][bet.key], deals[seen] = Price(bet, lines).house_edge, sum(lines)
    total = deals.total()
    cases = tuple(
        Case(tuple(spans(known[group]) for group in seen), Fraction(count, total), edges[seen])
        for seen, count in deals.items()
    )
    return Foresight(shoe, rules, places, cases)
