"""A bet: lines of condition and pay.

`load`, `parse` and `settle` are short cuts to modules that import this one, so they import late.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from fractions import Fraction
from typing import Any

from exact.bets.line import (
    Line,
    Paid,
    check_lines,
    check_paid,
    in_scope,
    pays_by_place,
    pays_for_one,
    shared_scope,
)
from exact.bets.pays import ForOne, parse_pay, parse_share
from exact.common.errors import InputError, how_many, located, quote, suggest
from exact.common.numbers import Number
from exact.common.sequences import one_or_many
from exact.common.toml_file import FilePath
from exact.display.report import Report
from exact.display.shown import Shown
from exact.game.cards import Card
from exact.game.coup import Coup
from exact.game.tableau import starting_card
from exact.language.expression import parse_condition
from exact.language.scope import Scope

Pays = Number | Iterable[Number]
PayTable = tuple[str, tuple[Fraction, ...]]


@dataclass(frozen=True)
class Bet(Shown):
    """Lines of condition and pay. If no line holds, the stake is lost.

    Most bets come from `load` or `parse`, which also read draws, parameters and lucky cards.

    Parameters
    ----------
    name : str
        The bet's name.
    lines : iterable of Line
        Its pay table.
    rule : str
        Its rule in words.
    pay_tables : tuple of (str, tuple of Fraction)
        Other pays by name, with one for each line that has `pays`.
    key : str
        What results call the bet: its catalogue name, or else `name`.
    source : str
        The TOML that it was read from.
    also_called : tuple of str
        Other names by which the catalogue finds it.
    paid : {"first", "highest", "all"}
        Which of the lines that hold are paid.
    fee : number or str
        A share of the stake that is paid on top of it, and never returned.
    offered_when : str, optional
        A condition outside which the bet does not exist.
    player_starts_with : Card or str, optional
        Player's first card, in a game where that comes from outside the shoe.

    Examples
    --------
    >>> Bet("Tie", [Line("Tie", "tie", "8:1")]).key
    'Tie'
    """

    name: str
    lines: tuple[Line, ...]
    _: KW_ONLY
    rule: str = ""
    pay_tables: tuple[PayTable, ...] = ()
    key: str = ""
    source: str = field(default="", repr=False, compare=False)
    also_called: tuple[str, ...] = ()
    paid: Paid = "first"
    fee: Fraction = Fraction(0)
    offered_when: str | None = None
    player_starts_with: Card | None = None
    _in_catalogue: bool = field(default=False, repr=False, compare=False)
    _adds_for_one: bool = field(default=False, init=False, repr=False)  # equal pays, unlike sums

    def __post_init__(self) -> None:
        checked: dict[str, object] = {"lines": tuple(self.lines), "key": self.key or self.name}
        if not isinstance(self.fee, Fraction) or not 0 <= self.fee <= 1:
            checked["fee"] = parse_share(self.fee, "fee", "stake")
        if self.player_starts_with is not None:
            checked["player_starts_with"] = starting_card(self.player_starts_with)
        for name, value in checked.items():
            object.__setattr__(self, name, value)
        check_lines(self.lines, check_paid(self.paid))
        object.__setattr__(self, "_adds_for_one", self.paid == "all" and pays_for_one(self.lines))
        if self.offered_when is not None:
            parse_condition(self.offered_when, scope_of(self))

    @classmethod
    def load(cls, bet: FilePath) -> Bet:
        """A bet from the catalogue, or from a TOML file.

        Parameters
        ----------
        bet : str or path
            A catalogue name, another name that the bet is sold under, or a file.

        Returns
        -------
        Bet

        Examples
        --------
        >>> Bet.load("Fortune 7").name
        'Dragon 7'
        """
        from exact.bets.lookup import as_bet

        return as_bet(bet)

    @classmethod
    def parse(cls, toml: str) -> Bet:
        r"""A bet from the text of a TOML file.

        Parameters
        ----------
        toml : str
            What a bet file would hold.

        Returns
        -------
        Bet

        Examples
        --------
        >>> Bet.parse('[[line]]\nwhen = "tie"\npays = "8:1"').lines[0].pays
        Fraction(8, 1)
        """
        from exact.bets.bet_file import read_bet

        return read_bet(toml, place="the bet", default_name="Bet")

    @property
    def parameters(self) -> dict[str, Fraction]:
        """The named numbers that its lines may read."""
        return dict(scope_of(self).parameters)

    @property
    def pay_table(self) -> str | None:
        """The name of the pay table in use, if its pays are those of one."""
        for name, table in self.pay_tables:
            for_one = any(isinstance(pay, ForOne) for pay in table)
            adds_up_alike = self.paid != "all" or for_one == self._adds_for_one
            if table == fixed_pays(self) and adds_up_alike:
                return name
        return None

    def with_pays(self, pays: Pays) -> Bet:
        """The same lines at other pays. Lines with `wins` stay as they are.

        Parameters
        ----------
        pays : str, number or iterable
            The name of a pay table, or a pay for each winning line or for every line.

        Returns
        -------
        Bet

        Examples
        --------
        >>> [str(line.pays) for line in Bet.load("lucky-6").with_pays("12, 23").lines]
        ['12', '23']
        """
        amounts = [parse_pay(pay) for pay in _listed_pays(self, pays)]
        lines = list(self.lines)
        for place, amount in zip(places_for(self, len(amounts)), amounts, strict=True):
            lines[place] = replace(lines[place], pays=amount)
        return self._with_lines(lines)

    def with_parameters(self, parameters: Mapping[str, Any]) -> Bet:
        r"""The same bet with other values for some of its parameters.

        Parameters
        ----------
        parameters : mapping
            The new number for each name.

        Returns
        -------
        Bet

        Examples
        --------
        >>> bet = Bet.parse('[parameters]\nmeter = 100\n[[line]]\nwhen = "tie"\nwins = "meter"')
        >>> bet.with_parameters({"meter": 80}).parameters
        {'meter': Fraction(80, 1)}
        """
        if not isinstance(parameters, Mapping):
            raise InputError(f"{quote(parameters)} is not a mapping such as {{'meter': 80000}}.")
        with located(self.name):
            scope = scope_of(self).with_parameters(parameters)
            return self._with_lines(in_scope(self.lines, scope))

    def _with_lines(self, lines: list[Line]) -> Bet:
        """A rule may speak of the old pays, so it goes with them. The catalogue's never do."""
        changed = replace(self, lines=tuple(lines))
        if self._in_catalogue or changed == self:
            return changed
        return replace(changed, rule="")

    def settle(self, coup: Coup) -> Fraction:
        """What the bet nets on a coup, for a stake of 1.

        A fee comes on top of the stake. A bet that is not offered in the coup nets 0. It is refused
        if the net depends on a draw, or on more than is known of the cards.

        Parameters
        ----------
        coup : Coup
            A finished coup, from `deal`.

        Returns
        -------
        Fraction

        Examples
        --------
        >>> from exact import deal
        >>> Bet.load("lucky-6").settle(deal("T 3 4 3 T"))
        Fraction(12, 1)
        """
        from exact.bets.settling import certain_net

        return certain_net(self, coup)

    def _report(self) -> Report:
        from exact.bets.bet_view import bet_report

        return bet_report(self)


def scope_of(bet: Bet) -> Scope:
    """The defines, parameters, draws and lucky cards of its file."""
    return shared_scope(bet.lines)


def in_catalogue(bet: Bet) -> bool:
    return bet._in_catalogue


def fixed_pays(bet: Bet) -> tuple[Fraction, ...]:
    """The pays of the lines that have one."""
    return tuple(pays_by_place(bet.lines).values())


def places_for(bet: Bet, pays: int) -> list[int]:
    """The lines that a list of so many pays stands for: all that have a pay, or those that win."""
    pay_at = pays_by_place(bet.lines)
    winning = [place for place, pay in pay_at.items() if pay > 0]
    if not pay_at:
        raise InputError(f"{bet.name} has no fixed pays to change. Edit the wins in its file.")
    if pays == len(winning):
        return winning
    if pays == len(pay_at):
        return list(pay_at)
    names = [bet.lines[place].name for place in winning or pay_at]
    raise InputError(
        f"{bet.name} takes {how_many(len(names), 'pay')}, not {pays}. "
        f"Give one for each of these, with commas between: {'; '.join(names)}."
    )


def _listed_pays(bet: Bet, pays: Pays) -> Iterable[Number]:
    if not isinstance(pays, str):
        return one_or_many(pays)
    tables = {name.lower(): table for name, table in bet.pay_tables}
    if pays.lower() in tables:
        return tables[pays.lower()]
    if tables and re.fullmatch(r"(?!push|lose|evens)[A-Za-z][^,]*", pays):
        raise InputError(f"{bet.name} has no pay table {quote(pays)}. {suggest(pays, tables)}")
    if re.search(r"[0-9],0[0-9]{2}", pays):
        raise InputError(f"In {quote(pays)}, commas part the pays. Write 1000, not 1,000.")
    return pays.split(",")
