"""From effects of removal to the best small counting tags."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import count, takewhile
from math import gcd, lcm
from operator import mul
from typing import Any

from exact.bets.bet import Bet, BetLike, pays_text
from exact.bets.choice import choose_bets
from exact.common.errors import InputError, argument
from exact.common.numbers import Number, Root, decimal_text, whole
from exact.counting.by_tags import CountedShoe, TooCostlyError
from exact.counting.strategies import DECK, WORTH_COLUMNS, ByCount, Depth, Tags, TagsLike, tags_text
from exact.counting.wager import Wager
from exact.display.cells import Cell, decimal, percent
from exact.display.pictures import Picture
from exact.display.report import Report, Table
from exact.display.shown import Shown
from exact.game import inputs
from exact.game.cards import KINDS, SUITS, Detail, finest
from exact.game.coup import MOST_CARDS
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import Tableau, TableauLike, as_tableau
from exact.pricing.many import effects_of_removal
from exact.pricing.price import draw_removal, removal_table

LEVELS = (1, 2, 3, 4)
TURNING_PLACES = 2  # a suggested count is played at its turning count, as that is shown
RAREST = 1_000_000  # a count that bets less than once in so many coups is not listed
SMALLEST_GAIN = 100_000  # and one that wins less than a unit in so many is not said to win

_MOST_GROUPS = 26  # with more groups to tag, only the two lowest levels are quick to search


@dataclass(frozen=True)
class System:
    """A count's `tags`, and how well they follow a bet's effects of removal.

    `turning_count` is the true count at which the bet is fair if the effects simply add up. It is
    None for tags that are unbalanced, or that do not rise with the bet. `squared_correlation` is
    the exact square of `betting_correlation`, with its sign.

    From `best_tags`, `worth` is that of betting from the turning count up, rounded to two places,
    or None where it costs too much. A count of colours or of a suit is bet from its own `trigger`
    instead, and perhaps `either_way`.
    """

    tags: dict[str, Fraction] = field(hash=False)
    turning_count: Fraction | None
    squared_correlation: Fraction | None
    worth: Depth | None = None
    trigger: Fraction | None = None
    either_way: bool = False

    _json = ("*_rating", "worth", "trigger", "either_way")

    @property
    def betting_correlation(self) -> float | None:
        """The correlation of tags and effects over the shoe. None if either are all alike."""
        return None if self._correlation is None else float(self._correlation)

    @property
    def level(self) -> Fraction:
        """The size of the largest tag."""
        return max(map(abs, self.tags.values()))

    @property
    def _correlation(self) -> Root | None:
        return None if self.squared_correlation is None else Root(self.squared_correlation)

    @property
    def _rating(self) -> dict[str, Any]:
        return {
            "tags": self.tags,
            "betting_correlation": self._correlation,
            "turning_count": self.turning_count,
        }


@dataclass(frozen=True)
class Effects:
    """The effect on the bettor of each kind of card leaving the shoe, in some detail."""

    wager: Wager
    detail: Detail
    by_label: dict[str, Fraction]

    @classmethod
    def of(cls, wager: Wager, detail: Detail = "value") -> Effects:
        detail = finest([detail, wager.needs])
        wager.counts(detail)
        effects = effects_of_removal(wager.outcomes, wager.shoe, wager.house_edge, detail)
        return cls(wager, detail, effects)

    @property
    def _by_kind(self) -> list[Fraction]:
        return [self.by_label.get(str(kind), Fraction(0)) for kind in KINDS[self.detail]]

    def rate(self, tags: Tags) -> System:
        """Correlation is over the cards of the shoe, so tens weigh four times in a fresh one."""
        shoe, counts = self.wager.shoe, self.wager.counts(self.detail)
        values, effects = tags.by(self.detail).values, self._by_kind
        together = _covariance(values, effects, counts)
        of_tags = _covariance(values, values, counts)
        squared_correlation = turning_count = None
        if of_both := of_tags * _covariance(effects, effects, counts):
            squared_correlation = together * abs(together) / of_both
        if together > 0 and not tags.final_count(shoe):
            # With M cards left, each card gone moves the return by (N - 1) / M times its effect.
            gain_a_true_count = together / of_tags * (shoe.size - 1) / DECK
            turning_count = first_true_count(tags, shoe) + self.wager.house_edge / gain_a_true_count
        return System(tags.labelled(), turning_count, squared_correlation)

    def suggested_tags(self) -> list[Tags]:
        """The best balanced tags at each level that does better than the one below."""
        in_deck = Shoe.decks(1).counts_by(self.detail)
        in_shoe, by_kind = self.wager.counts(self.detail), self._by_kind
        groups = [[kind for kind in group if in_shoe[kind]] for group in self._kinds_tagged_alike()]
        groups = [group for group in groups if group]
        sizes = [sum(in_deck[kind] for kind in group) for group in groups]
        means = [Fraction(sum(by_kind[kind] for kind in group), len(group)) for group in groups]
        suggested = []
        for by_group in best_at_each_level(sizes, means):
            tags = {kind: by_group[index] for index, group in enumerate(groups) for kind in group}
            values = (Fraction(tags.get(kind, 0)) for kind in range(len(in_deck)))
            suggested.append(Tags(self.detail, tuple(values)))
        return suggested

    def _kinds_tagged_alike(self) -> list[list[int]]:
        """Each value or rank has its own tag. Cards share one if value and fresh effect agree."""
        if self.detail != "card":
            return [[kind] for kind in range(len(KINDS[self.detail]))]
        fresh = self
        if len(set(self.wager.shoe.counts)) > 1:
            fresh = Effects.of(Wager.of(self.wager.bet, Shoe.decks(8), self.wager.tableau))
        groups = defaultdict(list)
        for kind, effect in enumerate(fresh._by_kind):
            groups[KINDS["card"][kind].value, effect].append(kind)
        return list(groups.values())

    def suit_tags(self) -> list[Tags]:
        """For a bet that reads suits: a count of colours, and one of each suit that differs.

        Such a bet often gains when any suit or colour is in excess. All suits then have the same
        effects of removal, which so cannot suggest these counts.
        """
        if self.wager.needs != "card":
            return []
        by_effects: dict[tuple[Fraction, ...], str] = {}
        for index, suit in enumerate(SUITS):
            by_effects.setdefault(tuple(self._by_kind[index :: len(SUITS)]), suit)
        of_one = (dict.fromkeys(SUITS, 1) | {suit: -3} for suit in by_effects.values())
        return [Tags.parse("red=1 black=-1"), *map(Tags.parse, of_one)]


def directions(tags: Tags) -> list[tuple[Tags, bool]]:
    """A count bet when high, when low, and either way: each as its tags and `either_way`."""
    return [(tags, False), (-tags, False), (tags, True)]


def first_true_count(tags: Tags, shoe: Shoe) -> Fraction:
    return DECK * tags.starting_count(shoe) / shoe.size


def betting_correlation(bet: Bet, shoe: Shoe, tags: TagsLike, tableau: Tableau) -> Root | None:
    """How well these tags follow the bet, with every digit right."""
    parsed = Tags.parse(tags)
    return Effects.of(Wager.of(bet, shoe, tableau), parsed.detail).rate(parsed)._correlation


def _covariance(xs: Sequence[Fraction], ys: Sequence[Fraction], counts: Sequence[int]) -> Fraction:
    def mean(values: Sequence[Fraction]) -> Fraction:
        return Fraction(sum(map(mul, values, counts)), sum(counts))

    return mean(list(map(mul, xs, ys))) - mean(xs) * mean(ys)


def best_at_each_level(sizes: Sequence[int], effects: Sequence[Fraction]) -> list[tuple[int, ...]]:
    """A tag for each group of cards, at each level that does better than the one below.

    `sizes` are the groups' numbers of cards in a deck, and `effects` those of one card of each.
    """
    weights = [size // gcd(*sizes) for size in sizes]
    scale = lcm(*(effect.denominator for effect in effects))
    whole_effects = [int(effect * scale) for effect in effects]
    levels = LEVELS[:2] if len(sizes) > _MOST_GROUPS else LEVELS
    found = (_best_at(level, weights, whole_effects) for level in levels)
    return [tags for tags in dict.fromkeys(found) if tags]


def _best_at(level: int, weights: Sequence[int], effects: Sequence[int]) -> tuple[int, ...]:
    """The balanced tags within the level that have the highest correlation, if any is positive.

    Nothing is skipped: among tags with the same sums, only the best so far can lead to the best.
    """
    # By the sum of the tags so far and the sum of their squares, both over cards: the best score,
    # which is the sum of tag times effect, and its tags. Named tuples here would triple the time.
    best: dict[tuple[int, int], tuple[int, tuple[int, ...]]] = {(0, 0): (0, ())}
    for index, (weight, effect) in enumerate(zip(weights, effects, strict=True)):
        reach = level * sum(weights[index + 1 :])  # the largest sum that later groups can balance
        all_tags = range(-level, level + 1)
        steps = [(tag, weight * tag, weight * tag**2, weight * tag * effect) for tag in all_tags]
        shorter, best = best, {}
        for (total, squares), (score, tags) in shorter.items():
            for tag, more_total, more_squares, more_score in steps:
                if -reach <= total + more_total <= reach:
                    sums = (total + more_total, squares + more_squares)
                    rival = best.get(sums)
                    if rival is None or score + more_score > rival[0]:
                        best[sums] = (score + more_score, (*tags, tag))
    ranked = [
        (Fraction(score**2, squares), -squares, tags)
        for (_, squares), (score, tags) in best.items()
        if score > 0
    ]
    return max(ranked)[-1] if ranked else ()


@dataclass(frozen=True)
class BestTags(Shown):
    """A bet's `house_edge` and `effects_of_removal` in a shoe, and the `systems` that count it.

    An effect is the change in the bettor's expected return as one card leaves.
    """

    bet: Bet
    shoe: Shoe
    tableau: Tableau
    house_edge: Fraction
    effects_of_removal: dict[str, Fraction]
    systems: tuple[System, ...]
    _notes: tuple[str, ...] = field(repr=False)

    _json = (
        *("shoe", "tableau?=tableau._variant", "name=bet.name"),
        *("house_edge", "effects_of_removal", "systems"),
    )

    def _picture(self) -> Picture:
        return draw_removal(self.bet, self.effects_of_removal)

    def _report(self) -> Report:
        levels: list[list[Cell]] = []
        worths: list[list[Cell]] = []
        suits: list[list[Cell]] = []
        left = ""
        for system in self.systems:
            level, tags = str(system.level), tags_text(system.tags)
            worth = system.worth._cells if system.worth else []
            left = f"with {system.worth.left:,} cards left" if system.worth else left
            if system.trigger is not None:
                either_way = " either way" if system.either_way else ""
                suits.append([tags, f"{system.trigger}{either_way}", *worth])
                continue
            turning_count = decimal(system.turning_count, TURNING_PLACES)
            levels.append([level, tags, decimal(system._correlation, 4), turning_count])
            worths += [[level, *worth]] if worth else []
        edge = [self.bet.name, pays_text(self.bet), percent(self.house_edge)]
        effects = self.effects_of_removal
        tables = [
            Table("", ["Bet", "Pays", "House edge"], [edge]),
            removal_table(effects if any(effects.values()) else {}),
            Table(
                "The best balanced tags",
                ["Level", "Tags", "Betting correlation", "Turning count"],
                levels,
                "The turning count is the true count at which the bet is fair if effects simply "
                "add up.",
            ),
            Table(f"Betting from the turning count up, {left}", ["Level", *WORTH_COLUMNS], worths),
            Table(f"Counts by colour or suit, {left}", ["Tags", "Trigger", *WORTH_COLUMNS], suits),
        ]
        facts = inputs.facts(self.shoe, self.tableau)
        tables = [table for table in tables if table.rows]
        return Report(f"Counting {self.bet.name}", facts, tables, self._notes, self.bet.warnings)


def best_tags(
    bet: BetLike,
    shoe: Shoe | None = None,
    *,
    left: int | None = None,
    commission: Number | None = None,
    tie_pays: Number | None = None,
    tableau: TableauLike = None,
) -> BestTags:
    """A bet's effects of removal, and the best whole-number tags up to each of the levels 1 to 4.

    The tags add up to zero over a deck. For a bet that reads suits, counts of colours and of a suit
    follow, if they win more. Each count's `worth` is with `left` cards unseen: by default 52, or
    half of a shoe of under two decks.

    >>> tags = best_tags("dragon-7").systems[0].tags
    >>> {card: int(tag) for card, tag in tags.items() if tag}
    {'6': -1, '7': -1, '8': 1, '9': 1}
    """
    (bet,), shoe = choose_bets([bet], commission, tie_pays), as_shoe(shoe)
    fewest = MOST_CARDS + shoe.unseen
    if shoe.size <= fewest and not shoe.replacement:
        raise InputError(f"A shoe of {shoe.size} cards has none to spare. Use a larger one.")
    wager = Wager.of(bet, shoe, as_tableau(tableau))
    if left is None:
        left = max(fewest, min(DECK, shoe.size // 2))
    left = whole(left, f"The number of cards left ({argument('left')})", fewest, shoe.size)

    effects = Effects.of(wager)
    suggested = effects.suggested_tags()
    by_level = [_from_turning_count(effects, tags, left) for tags in suggested]
    others = [tags for tags in effects.suit_tags() if not {tags, -tags} & set(suggested)]
    by_suit = [_at_best_trigger(effects, tags, left) for tags in others]
    to_beat = max([0.0, *(float(system.worth.gain) for system in by_level if system.worth)])
    systems = [each for each in by_level if not each.worth or _ever_bets(each.worth)]
    systems += [each for each in by_suit if each.worth and float(each.worth.gain) > to_beat]

    notes = _notes(effects, by_level, by_suit, left)
    edge = wager.house_edge
    return BestTags(bet, shoe, wager.tableau, edge, effects.by_label, tuple(systems), notes)


def _ever_bets(worth: Depth) -> bool:
    return float(worth.bet_frequency) * RAREST >= 1


def _counted(wager: Wager, tags: Tags, left: int) -> CountedShoe | None:
    try:
        return CountedShoe(wager, tags, left)
    except TooCostlyError:
        return None


def _from_turning_count(effects: Effects, tags: Tags, left: int) -> System:
    system = effects.rate(tags)
    if system.turning_count is None or not (counted := _counted(effects.wager, tags, left)):
        return system
    trigger = Fraction(decimal_text(system.turning_count, TURNING_PLACES))
    return replace(system, worth=counted.worth(ByCount(tags, trigger), left))


def _at_best_trigger(effects: Effects, tags: Tags, left: int) -> System:
    """The direction and whole trigger that win most. If none ever bets, it has no gain."""
    counted = {each: _counted(effects.wager, each, left) for each in (tags, -tags)}
    played = [(ByCount(tags, Fraction(0)), Depth(left, Fraction(0), Fraction(0)))]
    for signed, either_way in directions(tags):
        if not (shoe := counted[signed]):
            return effects.rate(tags)
        rising = (ByCount(signed, Fraction(n), either_way=either_way) for n in count(1))
        worths = ((each, shoe.worth(each, left)) for each in rising)
        played += takewhile(lambda pair: _ever_bets(pair[1]), worths)
    best, worth = max(reversed(played), key=lambda pair: pair[1].gain)
    system = effects.rate(best.tags)
    return replace(system, worth=worth, trigger=best.trigger, either_way=best.either_way)


def _notes(
    effects: Effects, by_level: list[System], by_suit: list[System], left: int
) -> tuple[str, ...]:
    """What was tried, and what that does and does not show."""
    worths = [system.worth for system in by_level + by_suit if system.worth]
    notes = [effects.wager.good_offers_text()]
    if len(set(effects.by_label.values())) == 1:
        notes.append("Every card has the same effect of removal, so those suggest no tags.")
    elif not by_level:
        notes.append("No balanced tags rise with this bet's effects of removal.")
    if any(system.worth and not _ever_bets(system.worth) for system in by_level):
        notes.append(f"Tags that would bet less than once in {RAREST:,} coups are left out.")
    if any(system.worth for system in by_suit):
        notes.append("Counts of colours and of a suit were tried, and are shown if they win more.")
    if len(worths) < len(by_level + by_suit):
        notes.append("The worth of some counts is left out, since it costs too much to work out.")
    if worths and all(float(worth.gain) * SMALLEST_GAIN < 1 for worth in worths):
        notes.append(
            f"With {left:,} cards left, each count that was worked out loses, or gains under one "
            f"unit in {SMALLEST_GAIN:,} coups. That does not clear the bet."
        )
    notes.append("'exact protect' finds what counts and perfect play win over whole shoes.")
    return tuple(filter(None, notes))
