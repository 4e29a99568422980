"""Effects of removal, which sheets and counting tags both show."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Protocol

from exact.common.errors import InputError
from exact.display.cells import Cell, percent
from exact.display.pictures import Picture, Shares, bar_chart
from exact.display.report import Table
from exact.game.cards import RANKS, SUITS

if TYPE_CHECKING:
    from exact.bets.bet import Bet

Effects = Mapping[str, Fraction]

_SUIT_NAMES = ("Spades", "Hearts", "Diamonds", "Clubs")


class HasEffects(Protocol):
    @property
    def bet(self) -> Bet: ...

    @property
    def effects_of_removal(self) -> Effects: ...


def _by_suit(effects: Effects) -> bool:
    return any(len(card) > 1 for card in effects)


def removal_table(effects: Effects) -> Table:
    title = "Effects of removal"
    note = "The change in the bettor's expected return when one such card leaves the shoe."
    if _by_suit(effects):
        rows: list[list[Cell]] = [
            [rank, *(percent(effects.get(rank + suit)) for suit in SUITS)] for rank in RANKS
        ]
        by_suit = Table(title, ["Card", *_SUIT_NAMES], rows, note)
        if any(len(set(row[1:])) > 1 for row in rows):
            return by_suit
        return Table(title, ["Card", "Any suit"], [row[:2] for row in rows], note, in_full=by_suit)
    if "0" in effects:
        note += " 0 is any ten."
    rows = [[card, percent(effect)] for card, effect in effects.items()]
    return Table(title, ["Card", "Effect"], rows, note)


def draw_removal(result: HasEffects) -> Picture:
    """A bar for each kind of card; one for each suit of a rank, if the bet reads suits."""
    effects = result.effects_of_removal
    if not effects:
        raise InputError("This shoe has no effects of removal to draw. Use a larger, finite shoe.")
    series: dict[str, Shares] = {}
    if _by_suit(effects):
        cards = list(RANKS)
        for suit, name in zip(SUITS, _SUIT_NAMES, strict=True):
            series[name] = [effects.get(rank + suit) for rank in RANKS]
    else:
        cards = list(effects)
        series["Effect"] = list(effects.values())
    return bar_chart(
        f"Effects of removal: {result.bet.name}",
        across="Card removed",
        labels=cards,
        measure="Change in the bettor's return",
        series=series,
    )
