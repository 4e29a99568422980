"""What one cell of a table asks for, in the terms of the command line's options."""

from dataclasses import dataclass, fields
from decimal import Decimal
from pathlib import Path
from typing import Any

from exact.bets.bet import Bet, Line, as_bet
from exact.bets.choice import choose_bets
from exact.bets.pays import parse_pay
from exact.common.errors import InputError, quote
from exact.game.shoe import Shoe, shoe_from_options


@dataclass(frozen=True)
class Request:
    """Every field but `where` is a key of a table file. Values stay text until they are used."""

    show: str | None = None
    scale: str = "1"
    places: str | None = None
    # The shoe, and what is known of the coup.
    decks: str | None = None
    shoe: str | None = None
    counts: str | None = None
    order: str | None = None
    remove: str | None = None
    add: str | None = None
    replace: bool = False
    tableau: str | None = None
    player: str | None = None
    banker: str | None = None
    given: str | None = None
    where: tuple[tuple[str, str], ...] = ()  # expressions, each with the value it is known to have
    # The bet.
    bet: str | None = None
    when: str | None = None
    pays: str | None = None
    commission: str | None = None
    tie_pays: str | None = None
    line: str | None = None
    # What only some figures read.
    counted_as: tuple[str, ...] | None = None
    streak: str | None = None
    positions: tuple[str, ...] | None = None
    groups: tuple[str, ...] | None = None
    tags: str | None = None
    trigger: str | None = None
    shoes: str = "20000"
    seed: str = "0"
    burn: str = "value"
    cut: str = "14"
    extra_coups: str = "1"

    def needs(self, key: str) -> Any:
        if (value := getattr(self, key)) is None:
            raise InputError(f"the figure {quote(self.show)} needs {key}. Add: {key} = ...")
        return value

    def chosen_shoe(self) -> Shoe:
        options = ("decks", "shoe", "counts", "order", "remove", "replace")
        shoe = shoe_from_options(**{name: getattr(self, name) for name in options})
        return shoe if self.add is None else shoe.with_cards(self.add)

    def chosen_bet(self) -> Bet:
        """The bet named, or a one-line bet on the condition `when`."""
        if self.when is not None and self.bet is None:
            bet = Bet("The condition", (Line("Win", self.when, parse_pay(1)),))
        elif self.bet is not None and self.when is None:
            bet = as_bet(self.bet)
        else:
            raise InputError("a cell needs either a bet or a condition. Set one of bet and when.")
        # These two may be set for a whole table of bets, of which they change only one.
        commission = self.commission if bet.key == "banker" else None
        tie_pays = self.tie_pays if bet.key == "tie" else None
        return choose_bets(bet, commission, tie_pays, self.pays)[0]


KEYS = tuple(field.name for field in fields(Request) if field.name != "where")
_LISTS = ("counted_as", "positions", "groups")


def as_text(value: object, key: str) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | Decimal):
        raise InputError(f"{key} is {quote(value)}. Write it as text or as a number.")
    return str(value)


def setting(key: str, value: object, folder: Path) -> object:
    """A file's value as a `Request` holds it. Paths start from the file's own folder."""
    if key == "replace":
        if not isinstance(value, bool):
            raise InputError(f"replace is {quote(value)}. Write true or false.")
        return value
    items = tuple(as_text(each, key) for each in (value if isinstance(value, list) else [value]))
    if key in _LISTS:
        return items
    text = ",".join(items)
    is_file = key == "bet" and set(text) & set("./\\")
    return str(folder / text) if is_file or key == "tableau" else text
