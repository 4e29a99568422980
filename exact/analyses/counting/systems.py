"""From effects of removal to the best small counting tags."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm

from exact.analyses.batch_pricing import face_tally
from exact.analyses.counting.tags import DECK, Tags, require_countable
from exact.analyses.price import price
from exact.analyses.sheet import effects_of_removal
from exact.bets.bet import Bet, BetLike, as_bet
from exact.common.errors import InputError
from exact.common.numbers import Root
from exact.common.shown import Shown
from exact.game.cards import KINDS, Detail
from exact.game.coup import MOST_CARDS
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import Tableau, TableauLike, as_tableau

LEVELS = (1, 2, 3, 4)


@dataclass(frozen=True)
class System:
    """Tags, and how well they follow the effects of removal.

    `turning_count` is the true count at which the bet is fair if the effects simply add up.
    It is None for tags that are unbalanced or that do not rise with the bet.
    """

    tags: dict[str, Fraction]
    turning_count: Fraction | None
    _correlation: Root | None

    @property
    def betting_correlation(self) -> float | None:
        """None if the tags, or the effects, are all alike."""
        return None if self._correlation is None else float(self._correlation)

    @property
    def level(self) -> Fraction:
        return max(map(abs, self.tags.values()))


@dataclass(frozen=True)
class BestTags(Shown):
    """`effects_of_removal` is the change in the bettor's expected return as one card leaves."""

    bet: Bet
    shoe: Shoe
    tableau: Tableau
    house_edge: Fraction
    effects_of_removal: dict[str, Fraction]
    systems: tuple[System, ...]


def _by_kind(effects: dict[str, Fraction], detail: Detail) -> list[Fraction]:
    return [effects.get(str(kind), Fraction(0)) for kind in KINDS[detail]]


def rated(tags: Tags, bet: Bet, shoe: Shoe, tableau: Tableau) -> System:
    effects = _by_kind(effects_of_removal(bet, shoe, tableau, tags.detail), tags.detail)
    return _system(tags, shoe, price(bet, shoe, tableau).house_edge, effects)


def _system(tags: Tags, shoe: Shoe, edge: Fraction, effects: Sequence[Fraction]) -> System:
    """Correlation over the cards of the shoe, so that tens weigh four times in a fresh one."""
    counts = shoe.counts_by(tags.detail)

    def covariance(xs: Sequence[Fraction], ys: Sequence[Fraction]) -> Fraction:
        def mean(values: Sequence[Fraction]) -> Fraction:
            return (
                sum((n * x for n, x in zip(counts, values, strict=True)), Fraction(0)) / shoe.size
            )

        return mean([x * y for x, y in zip(xs, ys, strict=True)]) - mean(xs) * mean(ys)

    both, spread = covariance(tags.values, effects), covariance(tags.values, tags.values)
    spreads = spread * covariance(effects, effects)
    turning = None
    if both > 0 and not sum(n * tag for n, tag in zip(counts, tags.values, strict=True)):
        # With M cards left, each card gone moves the return by (N - 1) / M times its effect.
        turning = edge * DECK * spread / both / (shoe.size - 1)
    return System(tags.labelled(), turning, Root(both * abs(both) / spreads) if spreads else None)


def _best_at(level: int, weights: Sequence[int], effects: Sequence[int]) -> tuple[int, ...] | None:
    """The balanced tags within the level that have the highest correlation. Nothing is skipped:
    among tags with the same sum and sum of squares, only the best so far can lead to the best."""
    best: dict[tuple[int, int], tuple[int, tuple[int, ...]]] = {(0, 0): (0, ())}
    for place, (weight, effect) in enumerate(zip(weights, effects, strict=True)):
        reach = level * sum(weights[place + 1 :])
        longer: dict[tuple[int, int], tuple[int, tuple[int, ...]]] = {}
        for (total, squares), (score, tags) in best.items():
            for tag in range(-level, level + 1) if weight else [0]:
                state, new = (
                    (total + weight * tag, squares + weight * tag**2),
                    score + weight * tag * effect,
                )
                if abs(state[0]) <= reach and (state not in longer or new > longer[state][0]):
                    longer[state] = new, (*tags, tag)
        best = longer
    ranked = [
        (Fraction(score**2, squares), -squares, tags)
        for (_, squares), (score, tags) in best.items()
        if score > 0
    ]
    return max(ranked)[2] if ranked else None


def best_tags(bet: BetLike, shoe: Shoe | None = None, *, tableau: TableauLike = None) -> BestTags:
    """A bet's effects of removal, and the best whole-number tags up to each of the levels 1 to 4.

    The tags add up to zero over a deck. A level that does no better than the one below is left out.
    """
    bet, shoe, rules = as_bet(bet), as_shoe(shoe), as_tableau(tableau)
    require_countable(shoe)
    if shoe.size <= MOST_CARDS:
        raise InputError(f"A shoe of {shoe.size} cards has none to spare. Use one of 7 or more.")
    detail, edge = face_tally(bet, rules).faces, price(bet, shoe, rules).house_edge
    by_card = effects_of_removal(bet, shoe, rules, detail)
    effects = _by_kind(by_card, detail)
    scale = lcm(*(effect.denominator for effect in effects))
    in_deck = zip(Shoe.decks(1).counts_by(detail), shoe.counts_by(detail), strict=True)
    weights = [copies // 4 if held else 0 for copies, held in in_deck]
    found = (_best_at(level, weights, [int(e * scale) for e in effects]) for level in LEVELS)
    systems = tuple(
        _system(Tags(detail, tuple(map(Fraction, tags))), shoe, edge, effects)
        for tags in dict.fromkeys(found)
        if tags
    )
    return BestTags(bet, shoe, rules, edge, by_card, systems)
