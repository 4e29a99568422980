"""Where each shoe of a log starts, and signs that its rows are not in the order dealt."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from exact.common.errors import quote
from exact.logs.logged_coup import Doubts, LoggedCoup
from exact.reading.columns import column_advice, label

_REMEMBERED = 10_000  # labels of shoes


@dataclass
class _Table:
    last: LoggedCoup
    past_shoes: set[str] = field(default_factory=set)


def _is_again(coup: LoggedCoup, above: LoggedCoup) -> bool:
    """Whether a row is one more about the coup above, as when there is a row for each bet."""
    if not coup.number or coup.number != above.number or coup.starts_shoe:
        return False
    if coup.table != above.table or coup.shoe not in ("", above.shoe):
        return False
    hands = (coup.player, coup.banker)
    return hands == (above.player, above.banker) or not any(hands)


def with_wagers_joined(coups: Iterable[LoggedCoup]) -> Iterator[LoggedCoup]:
    """One coup for the rows that each give a bet on it."""
    above = None
    for coup in coups:
        if above and _is_again(coup, above):
            above.wagers += coup.wagers
            continue
        if above:
            yield above
        above = coup
    if above:
        yield above


class ShoeOrder:
    """Follows the coups of each table. `unit` and `counter` name a row and the coups' column."""

    def __init__(self, unit: str, counter: str, doubts: Doubts) -> None:
        self._unit, self._counter, self._doubts = unit, counter, doubts
        self._tables: dict[str, _Table] = {}

    def followed(self, coups: Iterable[LoggedCoup]) -> Iterator[LoggedCoup]:
        """The coups, each with the label of its shoe and with `starts_shoe` settled."""
        for coup in coups:
            table = self._tables.get(coup.table)
            if table is None:
                coup.starts_shoe = True
                self._tables[coup.table] = _Table(coup)
            else:
                self._follow(coup, table)
                table.last = coup
            yield coup

    def _follow(self, coup: LoggedCoup, table: _Table) -> None:
        above = table.last
        coup.shoe = coup.shoe or above.shoe
        if coup.shoe != above.shoe and above.shoe and label(coup.shoe) != label(above.shoe):
            coup.starts_shoe = True
            self._note_shoe(coup, table)
        rises = (len(coup.number), coup.number) > (len(above.number), above.number)
        if coup.number and not (rises or coup.starts_shoe):
            self._note_number(coup, above)

    def _note_number(self, coup: LoggedCoup, above: LoggedCoup) -> None:
        if coup.number == above.number and coup.player and _is_again(coup, above):
            self._doubts.setdefault(
                "again",
                f"At {self._unit} {coup.line}, coup {quote(coup.number)} comes again with the same "
                "cards, which leave the shoe twice. If each row is a bet, name its columns: "
                f"{column_advice(bet='...', stake='...')}",
            )
        numbers = coup.number + above.number
        if not (above.number and numbers.isdecimal() and len(numbers) < 60):
            return
        if int(coup.number) < int(above.number):
            self._doubts.setdefault(
                "number",
                f"At {self._unit} {coup.line}, {quote(self._counter)} falls from {above.number} to "
                f"{coup.number}, but coups are taken in file order, from one shoe. Sort the rows, "
                "or add a shoe column.",
            )

    def _note_shoe(self, coup: LoggedCoup, table: _Table) -> None:
        if label(coup.shoe) in table.past_shoes:
            self._doubts.setdefault(
                "shoe",
                f"At {self._unit} {coup.line}, shoe {quote(coup.shoe)} comes again, and is taken "
                "as fresh. If it is the same shoe, sort the rows by shoe.",
            )
        if len(table.past_shoes) == _REMEMBERED:
            table.past_shoes.clear()
        table.past_shoes.add(label(table.last.shoe))
