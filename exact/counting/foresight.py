"""What it is worth to know something about the next cards: a flashed card, or edge sorting."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from exact.bets.bet import Bet
from exact.bets.choice import BetsLike, choose_bets
from exact.bets.outcomes import one_game, outcomes
from exact.bets.settling import bets_made, detail_to_settle, units_won
from exact.common.errors import InputError, listed, quote
from exact.common.numbers import Number, whole
from exact.common.sequences import one_or_many
from exact.counting.wager import from_the_shoe, what_the_offer_shows
from exact.display.cells import Cell, percent
from exact.display.report import Report, Table, figures_table
from exact.display.shown import Shown
from exact.engine.deals import PLAYER, SPARE
from exact.game import inputs
from exact.game.cards import KINDS, Card, Cards, Detail, counted_cards, finest
from exact.game.coup import MOST_CARDS
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import VALUES, Tableau, TableauLike, as_tableau, spans
from exact.language.expression import parse_expression
from exact.language.questions import Key, Term
from exact.language.values import Scalar
from exact.language.vocabulary import Vocabulary
from exact.pricing.known import Known

MAX_CASES = 10_000
MAX_VIEWS = 1_000_000  # cases, times the sets of cards that an offer can show

_SEATS = [f"{side}.{nth}" for nth in ("first", "second", "third") for side in ("player", "banker")]
_READ = {"value": ["value"], "rank": ["rank"], "card": ["rank", "suit"]}


@dataclass(frozen=True)
class _GroupAt:
    """The group of the card at a position of the shoe, whether or not the coup takes it."""

    position: int
    groups: tuple[frozenset[int], ...]
    first_is_outside: bool  # Player's first card does not come from the shoe

    def compile(self, words: Vocabulary) -> Scalar:
        circuit = words.circuit
        seats = [*words.shape, *SPARE]
        if self.first_is_outside:
            seats.remove(PLAYER[0])
        value = circuit.leaf("total", (seats[self.position - 1],))
        group = circuit.false
        for index, values in enumerate(self.groups):
            inside = circuit.any(circuit.equal(value, each) for each in values)
            group = circuit.choice(inside, index, group)
        return words.scalar("number", group)


@dataclass(frozen=True)
class Case:
    """One thing that may be seen: the values that each known card can have.

    `house_edges` are for each coup, with every offer taken. The `best_bet`, if any favours the
    bettor, wins `advantage` units a coup. A bet offered in mid-coup is then made only when the
    cards shown favour it, and `bet_frequency` is the chance of that.
    """

    seen: tuple[str, ...]
    probability: Fraction
    best_bet: str | None
    advantage: Fraction
    bet_frequency: Fraction
    house_edges: dict[str, Fraction]

    @property
    def _cells(self) -> list[Cell]:
        seen = " / ".join(self.seen)
        return [seen, percent(self.probability), self.best_bet or "none", percent(self.advantage)]


@dataclass(frozen=True)
class Foresight(Shown):
    """The best bet for each of the `cases` that may be seen at these `positions` of the shoe."""

    shoe: Shoe
    tableau: Tableau
    positions: tuple[int, ...]
    cases: tuple[Case, ...]
    warnings: tuple[str, ...]
    _needs: Detail = field(repr=False)

    _json = ("shoe", "tableau?=tableau._variant", "positions", "bet_frequency", "gain", "cases")

    @property
    def gain(self) -> Fraction:
        """Units won for each coup dealt, with one unit on the best bet or none."""
        return sum((case.probability * case.advantage for case in self.cases), Fraction(0))

    @property
    def bet_frequency(self) -> Fraction:
        return sum((case.probability * case.bet_frequency for case in self.cases), Fraction(0))

    def _report(self) -> Report:
        totals = {"Bet frequency": percent(self.bet_frequency), "Gain per coup": percent(self.gain)}
        cases = Table(
            "",
            ["Values seen", "Probability", "Best bet", "Advantage"],
            [case._cells for case in self.cases],
            "One unit goes on the best bet, or none if all lose. Gains are shares of that unit.",
        )
        cards = "card" if len(self.positions) == 1 else "cards"
        title = f"Knowing {cards} {listed(self.positions)} of the shoe"
        facts = inputs.facts(self.shoe, self.tableau, needs=self._needs)
        return Report(title, facts, [figures_table("", totals), cases], warnings=self.warnings)


def _groups(groups: Cards | Iterable[Cards] | None) -> tuple[frozenset[int], ...]:
    """The values in each group. Those left out form one more."""
    if groups is None:
        return tuple(frozenset([value]) for value in VALUES)
    if not isinstance(groups, Iterable):
        raise InputError(f"{quote(groups)} is not a list of groups. Use one such as ['6 7 8 9'].")
    found: list[frozenset[int]] = []
    for group in one_or_many(groups):
        cards = [card for card, _ in counted_cards(group)]
        if _splits_a_value(cards):
            raise InputError(
                f"The group {quote(group)} splits a value. Name values only, with 0 for all tens."
            )
        values = frozenset(card.value for card in cards)
        if not values or any(values & other for other in found):
            raise InputError(
                f"The group {quote(group)} is empty or repeats a value. Name each once."
            )
        found.append(values)
    rest = frozenset(VALUES).difference(*found)
    return (*found, rest) if rest else tuple(found)


def _splits_a_value(cards: list[Card]) -> bool:
    """T alone stands for every ten-valued card, as 0 does."""
    tens = {card.rank for card in cards if card.value == 0}
    all_tens = None in tens or tens in ({"T"}, set("TJQK"))
    return any(card.suit for card in cards) or (bool(tens) and not all_tens)


class _Worth(NamedTuple):
    """One bet in one case. Its `gain` and `bets` are for each coup, on the offers worth taking."""

    deals: int
    house_edge: Fraction
    gain: Fraction
    bets: Fraction


def _worths(bet: Bet, known: Known, terms: tuple[Term, ...], cases: int) -> dict[Key, _Worth]:
    shown, detail = (
        from_the_shoe(what_the_offer_shows(bet)[0], known.tableau),
        detail_to_settle(bet),
    )
    if cases * len(KINDS[detail]) ** len(shown) > MAX_VIEWS:
        raise InputError(
            f"The offer of {bet.name} shows {len(shown)} cards, which makes over {MAX_VIEWS:,} "
            "cases. Use fewer positions or groups, or leave the bet out."
        )
    view = [parse_expression(f"{_SEATS[seat]}.{each}") for seat in shown for each in _READ[detail]]
    offers = defaultdict(list)
    for key, found in known.outcomes_by((*terms, *view), bet).items():
        offers[key[: len(terms)]].append(found)
    worths = {}
    for seen, each in offers.items():
        every = [pair for found in each for pair in found]
        good = [pair for found in each if units_won(found) > 0 for pair in found]
        deals = sum(count for _, count in every)
        amounts = (-units_won(every), units_won(good), bets_made(good))
        worths[seen] = _Worth(deals, *(amount / deals for amount in amounts))
    return worths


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

    `positions` are the places in the shoe, 1 to 6, of the cards that are known. With `groups`, such
    as ["6 7 8 9"], only the group of values that a card is in is known, and the values left out
    form one more. The best of the `bets` is made.

    >>> round(float(foresight(1, groups=["6 7 8 9"]).gain), 5)
    0.06765
    """
    shoe, known = as_shoe(shoe), _groups(groups)
    given = one_or_many(positions)
    positions = sorted({whole(each, "A position", 1, MOST_CARDS) for each in given})
    chosen = choose_bets(bets, commission, tie_pays)
    if not positions or not chosen:
        raise InputError("Give at least one position, from 1 to 6, and at least one bet.")
    if len(known) ** len(positions) > MAX_CASES:
        raise InputError(f"That makes over {MAX_CASES:,} cases. Use fewer positions or groups.")
    if not shoe.replacement and shoe.size < positions[-1]:
        raise InputError(f"The shoe has no position {positions[-1]}. Use one up to {shoe.size}.")
    rules = one_game(chosen, as_tableau(tableau))

    terms = tuple(_GroupAt(each, known, rules.player_starts_with is not None) for each in positions)
    by_bet = {
        bet.key: _worths(bet, Known(shoe, rules), terms, len(known) ** len(terms)) for bet in chosen
    }
    deals = {seen: worth.deals for seen, worth in by_bet[chosen[0].key].items()}
    total, cases = sum(deals.values()), []
    for seen in sorted(deals):
        worths = {key: each[seen] for key, each in by_bet.items()}
        key, best = max(worths.items(), key=lambda pair: pair[1].gain)
        edges = {key: worth.house_edge for key, worth in worths.items()}
        values, chance = tuple(spans(known[group]) for group in seen), Fraction(deals[seen], total)
        cases.append(Case(values, chance, key if best.gain else None, best.gain, best.bets, edges))
    warnings = tuple(warning for bet in chosen for warning in bet.warnings)
    needs = finest(outcomes(bet, rules).needs for bet in chosen)
    return Foresight(shoe, rules, tuple(positions), tuple(cases), warnings, needs)
