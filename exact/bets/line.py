"""One line of a pay table, and what a bet's lines must agree on."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from fractions import Fraction
from typing import Any, Literal, get_args

from exact.bets.pays import LOSE, PUSH, ForOne, parse_pay
from exact.common.errors import InputError, listed, quote
from exact.language.expression import parse_amount, parse_condition
from exact.language.scope import EMPTY, Scope

MAX_LINES = 200

Paid = Literal["first", "highest", "all"]


@dataclass(frozen=True)
class Line:
    """One line of a pay table.

    Parameters
    ----------
    name : str
        The line's name in return tables.
    when : str
        Its condition, in the bet language.
    pays : number, str or None
        The units won for each unit bet, in any notation of a pay. None if it has `wins`.
    wins : str, optional
        In place of `pays`: an expression for the net units won.

    Examples
    --------
    >>> Line("Tie", "tie", "9 for 1").pays
    Fraction(8, 1)
    """

    name: str
    when: str
    pays: Fraction | None
    _: KW_ONLY
    wins: str | None = None
    _scope: Scope = field(default=EMPTY, repr=False)  # what its bet file declares

    def __post_init__(self) -> None:
        parse_condition(self.when, self._scope)
        if self.wins is None:
            pay = parse_pay(self.pays)  # type: ignore[arg-type]  # None gets its message there
            object.__setattr__(self, "pays", pay)
        elif self.pays is None:
            parse_amount(self.wins, self._scope)
        else:
            raise InputError("A line has pays or wins, not both. Leave one out.")


def shared_scope(lines: Sequence[Line]) -> Scope:
    """The scope of lines that have passed `check_lines`."""
    return lines[0]._scope


def in_scope(lines: Iterable[Line], scope: Scope) -> list[Line]:
    return [replace(line, _scope=scope) for line in lines]


def pays_by_place(lines: Iterable[Line]) -> dict[int, Fraction]:
    """The pay of each line that has a fixed one."""
    return {place: line.pays for place, line in enumerate(lines) if line.pays is not None}


def check_paid(paid: Any) -> Paid:
    if paid not in get_args(Paid):
        choices = listed(map(quote, get_args(Paid)), "or")
        raise InputError(f"paid is {quote(paid)}. Use {choices}.")
    return paid  # type: ignore[no-any-return]


def pays_for_one(lines: Iterable[Line]) -> bool:
    """Whether these lines keep the stake. Where all lines are paid, they must agree on that."""
    return any(isinstance(line.pays, ForOne) for line in lines)


def check_lines(lines: tuple[Line, ...], paid: Paid) -> None:
    """Refuse lines that cannot make one bet."""
    if not 0 < len(lines) <= MAX_LINES or not all(isinstance(line, Line) for line in lines):
        raise InputError(f"A bet needs 1 to {MAX_LINES} lines. Start each with [[line]].")
    if len({line._scope for line in lines}) > 1:
        raise InputError("These lines come from files with different names in them. Use one file.")
    if paid == "all" and pays_for_one(lines):
        for line in lines:
            if not isinstance(line.pays, ForOne) and line.pays not in (PUSH, LOSE):
                raise InputError(
                    f"With paid = 'all', pays 'for one' cannot be mixed with pays 'to one' or with "
                    f"wins, as in the line {quote(line.name)}: they differ on whether the stake "
                    "comes back. Write all the pays one way."
                )
