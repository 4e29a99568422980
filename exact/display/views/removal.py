"""Effects of removal, which sheets and counting tags both show."""

from fractions import Fraction

from exact.display.report import Table, percent
from exact.game.cards import RANKS, SUITS


def removal_table(effects: dict[str, Fraction]) -> Table:
    title = "Effects of removal"
    note = "The change in the bettor's expected return when one such card leaves the shoe."
    if all(len(card) == 1 for card in effects):
        rows = [[card, percent(effect)] for card, effect in effects.items()]
        return Table(title, ["Card", "Effect"], rows, note + " 0 is any ten." * ("0" in effects))
    by_suit = [[rank, *(percent(effects.get(rank + suit)) for suit in SUITS)] for rank in RANKS]
    return Table(title, ["Card", "Spades", "Hearts", "Diamonds", "Clubs"], by_suit, note)
