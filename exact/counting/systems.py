"""From effects of removal to the best small counting tags."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from exact.bets.bet import Bet, BetLike, as_bet
from exact.common.errors import InputError, argument
from exact.common.numbers import Root, decimal_text, whole
from exact.counting import by_tags
from exact.counting.returns import Returns
from exact.counting.strategies import DECK, ByCount, require_countable
from exact.counting.tag_search import best_at_each_level
from exact.counting.tagged_deals import TooCostlyError
from exact.counting.tags import Tags
from exact.counting.worth import Depth
from exact.display.pictures import Picture
from exact.display.report import Report
from exact.display.shown import Shown
from exact.game.cards import KINDS, Detail, finest
from exact.game.coup import MOST_CARDS
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import Tableau, TableauLike, as_tableau
from exact.pricing.many import other_shoes

TURNING_PLACES = 2  # a suggested count is played at its turning count, as that is shown


@dataclass(frozen=True)
class System:
    """Tags, and how well they follow a bet's effects of removal.

    Attributes
    ----------
    tags : dict of str to Fraction
        The tag of each value, rank or card.
    turning_count : Fraction or None
        The true count at which the bet is fair if the effects simply add up. None for tags that
        are unbalanced or that do not rise with the bet.
    squared_correlation : Fraction or None
        The exact square of `betting_correlation`, with its sign.
    worth : Depth or None
        From `best_tags`: the exact worth of betting from the turning count up, with that count
        rounded to two places. None where it would take too long.

    Examples
    --------
    >>> system = best_tags("dragon-7").systems[1]
    >>> int(system.level), round(system.betting_correlation, 4), system.worth.gain > 0
    (2, 0.9642, True)
    """

    tags: dict[str, Fraction]
    turning_count: Fraction | None
    squared_correlation: Fraction | None
    worth: Depth | None = None

    @property
    def betting_correlation(self) -> float | None:
        """The correlation of tags and effects over the shoe. None if either are all alike."""
        root = correlation(self)
        return None if root is None else float(root)

    @property
    def level(self) -> Fraction:
        """The size of the largest tag."""
        return max(map(abs, self.tags.values()))


@dataclass(frozen=True)
class BestTags(Shown):
    """A bet's effects of removal and its best tags, as `best_tags` returns them.

    Attributes
    ----------
    bet : Bet
        The bet that is counted.
    shoe : Shoe
        The shoe before any card is seen.
    tableau : Tableau
        The drawing rules.
    house_edge : Fraction
        The bet's edge in that shoe.
    effects_of_removal : dict of str to Fraction
        The change in the bettor's expected return as one card leaves.
    systems : tuple of System
        The best tags at each level. There are none if no balanced tags follow the effects.

    Examples
    --------
    >>> best_tags("player-pair").systems
    ()
    """

    bet: Bet
    shoe: Shoe
    tableau: Tableau
    house_edge: Fraction
    effects_of_removal: dict[str, Fraction]
    systems: tuple[System, ...]

    def _report(self) -> Report:
        from exact.counting.systems_view import best_tags_report

        return best_tags_report(self)

    def _picture(self) -> Picture:
        from exact.pricing.price import draw_removal

        return draw_removal(self)


@dataclass(frozen=True)
class Effects:
    """A bet's edge in a shoe, and the effect on the bettor of each kind of card leaving it."""

    shoe: Shoe
    detail: Detail
    house_edge: Fraction
    by_label: dict[str, Fraction]

    @classmethod
    def of(cls, returns: Returns, shoe: Shoe, detail: Detail) -> Effects:
        returns.counts(shoe, detail)
        edge = returns.house_edge(shoe)
        others = other_shoes(returns.outcomes, shoe, edge, detail)
        return cls(shoe, detail, edge, others.effects_of_removal)

    @property
    def by_kind(self) -> list[Fraction]:
        return [self.by_label.get(str(kind), Fraction(0)) for kind in KINDS[self.detail]]

    def rate(self, tags: Tags) -> System:
        """Correlation is over the cards of the shoe, so tens weigh four times in a fresh one."""
        counts = self.shoe.counts_by(self.detail)
        values = tags.by(self.detail).values
        together = _covariance(values, self.by_kind, counts)
        of_tags = _covariance(values, values, counts)
        of_effects = _covariance(self.by_kind, self.by_kind, counts)
        squared_correlation = None
        if of_tags and of_effects:
            squared_correlation = together * abs(together) / (of_tags * of_effects)
        turning_count = None
        if together > 0 and _mean(values, counts) == 0:
            # With M cards left, each card gone moves the return by (N - 1) / M times its effect.
            gain_a_true_count = together / of_tags * (self.shoe.size - 1) / DECK
            turning_count = self.house_edge / gain_a_true_count
        return System(tags.labelled(), turning_count, squared_correlation)


def correlation(system: System) -> Root | None:
    """The betting correlation, with every digit right."""
    if system.squared_correlation is None:
        return None
    return Root(system.squared_correlation)


def rated(tags: Tags, bet: Bet, shoe: Shoe, tableau: Tableau) -> System:
    """How well these tags follow the bet."""
    returns = Returns.of(bet, tableau)
    return Effects.of(returns, shoe, finest([tags.detail, returns.needs])).rate(tags)


def best_tags(
    bet: BetLike, shoe: Shoe | None = None, *, left: int | None = None, tableau: TableauLike = None
) -> BestTags:
    """A bet's effects of removal, and the best whole-number tags up to each of the levels 1 to 4.

    The tags add up to zero over a deck. A level that does no better than the one below is left out.

    Parameters
    ----------
    bet : str, path or Bet
        A catalogue name, a bet file or a bet.
    shoe : Shoe, optional
        The shoe before any card is seen. Eight decks by default.
    left : int, optional
        The number of cards unseen at which each count's `worth` is worked out. By default 52, or
        half of a shoe of under two decks.
    tableau : Tableau or path, optional
        The drawing rules. Punto banco by default.

    Returns
    -------
    BestTags
        The effects, and a `System` for each level.

    Examples
    --------
    >>> tags = best_tags("dragon-7").systems[0].tags
    >>> {card: int(tag) for card, tag in tags.items() if tag}
    {'6': -1, '7': -1, '8': 1, '9': 1}
    """
    bet, shoe, rules = as_bet(bet), as_shoe(shoe), as_tableau(tableau)
    require_countable(shoe)
    if shoe.size <= MOST_CARDS:
        raise InputError(f"A shoe of {shoe.size} cards has none to spare. Use one of 7 or more.")
    if left is None:
        left = max(MOST_CARDS, min(DECK, shoe.size // 2))
    left = whole(left, f"The number of cards left ({argument('left')})", MOST_CARDS, shoe.size)
    returns = Returns.of(bet, rules)
    rules = returns.tableau
    effects = Effects.of(returns, shoe, returns.needs)
    systems = []
    for tags in suggested_tags(returns, effects):
        system = effects.rate(tags)
        worth = _worth_at_turning_count(returns, shoe, tags, system.turning_count, left)
        systems.append(replace(system, worth=worth))
    return BestTags(bet, shoe, rules, effects.house_edge, effects.by_label, tuple(systems))


def suggested_tags(returns: Returns, effects: Effects) -> list[Tags]:
    """The best balanced tags at each level, lowest first."""
    in_deck = Shoe.decks(1).counts_by(effects.detail)
    in_shoe = effects.shoe.counts_by(effects.detail)
    by_kind = effects.by_kind
    alike = _kinds_tagged_alike(returns, effects)
    groups = [[kind for kind in group if in_shoe[kind]] for group in alike]
    groups = [group for group in groups if group]
    sizes = [sum(in_deck[kind] for kind in group) for group in groups]
    means = [sum((by_kind[kind] for kind in group), Fraction(0)) / len(group) for group in groups]
    suggested = []
    for by_group in best_at_each_level(sizes, means):
        values = [Fraction(0)] * len(in_deck)
        for group, tag in zip(groups, by_group, strict=True):
            for kind in group:
                values[kind] = Fraction(tag)
        suggested.append(Tags(effects.detail, tuple(values)))
    return suggested


def _kinds_tagged_alike(returns: Returns, effects: Effects) -> list[list[int]]:
    """Each value or rank has its own tag. Cards share one if their value and fresh effect agree."""
    if returns.needs != "card":
        return [[kind] for kind in range(len(KINDS[returns.needs]))]
    in_fresh_decks = effects
    if len(set(effects.shoe.counts)) > 1:
        in_fresh_decks = Effects.of(returns, Shoe.decks(8), "card")
    groups = defaultdict(list)
    for kind, effect in enumerate(in_fresh_decks.by_kind):
        groups[KINDS["card"][kind].value, effect].append(kind)
    return list(groups.values())


def _worth_at_turning_count(
    returns: Returns, shoe: Shoe, tags: Tags, turning_count: Fraction | None, left: int
) -> Depth | None:
    if turning_count is None or not by_tags.within_reach(shoe, tags, left):
        return None
    trigger = Fraction(decimal_text(turning_count, TURNING_PLACES))
    try:
        (depth,) = by_tags.worth(returns, shoe, ByCount(tags, trigger), [left])
    except TooCostlyError:
        return None
    return depth


def _mean(values: Sequence[Fraction], counts: Sequence[int]) -> Fraction:
    total = sum((n * value for n, value in zip(counts, values, strict=True)), Fraction(0))
    return total / sum(counts)


def _covariance(xs: Sequence[Fraction], ys: Sequence[Fraction], counts: Sequence[int]) -> Fraction:
    products = [x * y for x, y in zip(xs, ys, strict=True)]
    return _mean(products, counts) - _mean(xs, counts) * _mean(ys, counts)
