"""What one cell of a table asks for, in the terms of the command line's options."""

from dataclasses import dataclass, field, fields, replace
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from exact.bets.bet import Bet, as_bet
from exact.bets.choice import choose_bets
from exact.bets.pays import Line, parse_pay
from exact.common.cache import cached
from exact.common.errors import InputError, file_keys, quote
from exact.common.toml_file import is_plain_name
from exact.game.shoe import Shoe, is_infinite, shoe_from_options
from exact.game.tableau import PUNTO_BANCO, Tableau

PARAMETER = "set."  # how the name of an axis starts, if it varies a parameter

Changes = dict[str, Any]  # to the fields of a Request


class NamedFiles:
    """The bets and tableaux that one table names. Each is read once, when first wanted."""

    def __init__(self) -> None:
        self.bet = cache(as_bet)
        self.tableau = cache(Tableau.load)


class Known(NamedTuple):
    """An expression, and the value that it is known to have in a cell's coups."""

    expression: str
    value: str


@dataclass(frozen=True)
class Request:
    """Every field but the last two is a key of a table file. Values stay text until used."""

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
    # The bet.
    bet: str | None = None
    when: str | None = None
    pays: str | None = None
    commission: str | None = None
    tie_pays: str | None = None
    set: tuple[tuple[str, str], ...] = ()  # the name and value of each parameter
    line: str | None = None
    # What only some figures read.
    counted_as: tuple[str, ...] | None = None
    streak: str | None = None
    streak_pays: tuple[str, ...] | None = None
    coups: str | None = None
    wins: str | None = None
    chips_on: tuple[str, ...] | None = None
    positions: tuple[str, ...] | None = None
    groups: tuple[str, ...] | None = None
    tags: str | None = None
    trigger: str | None = None
    shoes: str = "20000"
    seed: str = "0"
    burn: str = "value"
    cut: str = "14"
    extra_coups: str = "1"
    # What is not a key.
    where: tuple[Known, ...] = ()
    files: NamedFiles = field(default_factory=NamedFiles, compare=False, repr=False)

    def changed(self, changes: Changes) -> "Request":
        """These settings, and then later ones. Parameters and what is known add up."""
        parameters = dict([*self.set, *changes.get("set", ())])
        where = self.where + changes.get("where", ())
        added_up: Changes = {"set": tuple(parameters.items()), "where": where}
        return replace(self, **(changes | added_up))

    def needs(self, key: str) -> Any:
        """The value of a key that this cell's figure cannot do without."""
        value = getattr(self, key)
        if value is None:
            raise InputError(f"the figure {quote(self.show)} needs {key}. Add: {key} = ...")
        return value

    def chosen_shoe(self) -> Shoe:
        add = self.add
        if is_infinite(self.decks):
            add = None  # a few more cards leave its proportions as they are
        with file_keys():
            return shoe_from_options(
                decks=self.decks,
                shoe=self.shoe,
                counts=self.counts,
                order=self.order,
                remove=self.remove,
                add=add,
                replace=self.replace,
            )

    def chosen_tableau(self) -> Tableau:
        if self.tableau is None:
            return PUNTO_BANCO
        return self.files.tableau(self.tableau)

    def chosen_bet(self) -> Bet:
        """The bet named, or a one-line bet on the condition `when`."""
        if self.when is not None and self.bet is None:
            bet = Bet("The condition", (Line("Win", self.when, parse_pay(1)),))
        elif self.bet is not None and self.when is None:
            bet = self.files.bet(self.bet)
        else:
            raise InputError("a cell needs either a bet or a condition. Set one of bet and when.")
        if self.set:
            bet = _with_parameters(bet, self.set)
        # These two may be set for a whole table of bets, of which they change only one.
        commission = self.commission if bet.key == "banker" else None
        tie_pays = self.tie_pays if bet.key == "tie" else None
        return choose_bets(bet, commission, tie_pays, self.pays)[0]


@cached
def _with_parameters(bet: Bet, parameters: tuple[tuple[str, str], ...]) -> Bet:
    return bet.with_parameters(dict(parameters))


KEYS = tuple(each.name for each in fields(Request) if each.name not in ("where", "files"))
_LISTS = ("counted_as", "streak_pays", "positions", "groups")


def as_text(value: object, key: str) -> str:
    """A file's text or number, as text."""
    if isinstance(value, bool) or not isinstance(value, str | int | Decimal):
        raise InputError(f"{key} is {quote(value)}. Write it as text or as a number.")
    return str(value)


def setting(key: str, value: object, folder: Path) -> object:
    """A file's value as a `Request` holds it. Paths start from the file's own folder."""
    if key == "replace":
        if not isinstance(value, bool):
            raise InputError(f"replace is {quote(value)}. Write true or false.")
        return value
    if key == "set":
        if not isinstance(value, dict):
            raise InputError(f"set is {quote(value)}. Name each parameter: set = {{ meter = 100 }}")
        return tuple((name, as_text(number, f"set.{name}")) for name, number in value.items())
    items = tuple(as_text(each, key) for each in as_list(value))
    if key in _LISTS:
        return items
    if key == "chips_on":
        return tuple(_bet_from(folder, name) for name in items)
    text = ",".join(items)
    if key == "tableau":
        return str(folder / text)
    if key == "bet":
        return _bet_from(folder, text)
    return text


def _bet_from(folder: Path, name: str) -> str:
    if is_plain_name(name):
        return name
    return str(folder / name)


def as_list(value: object) -> list[Any]:
    """A file's list, or its one value as a list."""
    if isinstance(value, list):
        return value
    return [value]
