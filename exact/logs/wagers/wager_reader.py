"""Reading the bets in one row of a log, as text."""

from itertools import zip_longest
from typing import NamedTuple

from exact.common.errors import InputError, quote
from exact.logs.log_layout import LogLayout
from exact.logs.logged_coup import LoggedCoup, LoggedWager
from exact.logs.roles import PAY_ROLES, WAGER_ROLES
from exact.logs.wagers.candidates import listed_fields, listed_records
from exact.reading.records import Fields


class _Source(NamedTuple):
    """A column, or with a `key` that field of the records which the column lists."""

    place: int
    key: str
    name: str

    def text(self, cells: list[str], record: Fields) -> str:
        return record.get(self.key, "") if self.key else cells[self.place]


class WagerReader:
    """`shares_a_pay` says that one pay covers all the stakes of a row."""

    def __init__(self, layout: LogLayout) -> None:
        self._body = layout.body
        self._sources = {role: _sources(layout, role) for role in WAGER_ROLES}
        self._sets = list(zip_longest(*self._sources.values()))
        stakes = self._sources["stake"]
        pays = [source for role in PAY_ROLES for source in self._sources[role]]
        are_several = len(stakes) > 1 or any(stake.key for stake in stakes)
        self.shares_a_pay = are_several and len(pays) == 1 and not pays[0].key
        self._require_lists_with_stakes()
        if len(pays) == 1 and pays[0].key and len(stakes) > 1:
            raise InputError(f"{quote(pays[0].name)} is the pay of one stake. Name a pay for each.")

    def _require_lists_with_stakes(self) -> None:
        for bet, stake, *pays in self._sets:
            for field in (each for each in (bet, *pays) if each and each.key):
                if stake and not (stake.key and stake.place == field.place):
                    raise InputError(
                        f"{quote(field.name)} is in a list that {quote(stake.name)} is not in. "
                        "Name the stake in the same list."
                    )

    def sampled(self, role: str) -> list[str]:
        """The first cells with a role."""
        cells = []
        for place, key, _ in self._sources[role]:
            if key:
                cells += listed_fields(self._body, place).get(key, [])
            else:
                cells += self._body.column(place)
        return cells

    def _records(self, stake: _Source | None, cells: list[str], coup: LoggedCoup) -> list[Fields]:
        """One for each bet in a list. Without any, the row may still have a pay."""
        if stake is None or not stake.key:
            return [{}]
        cell = cells[stake.place]
        records = listed_records(cell)
        if records is None or any(record and stake.key not in record for record in records):
            coup.unreadable[stake.name] = cell
        return [record for record in records or () if stake.key in record] or [{}]

    def add(self, line: int, cells: list[str], coup: LoggedCoup) -> None:
        """Add a row's bets to its coup."""
        for sources in self._sets:
            bet, stake = sources[:2]
            for record in self._records(stake, cells, coup):
                texts = [source.text(cells, record) if source else "" for source in sources]
                if any(texts):
                    if stake and not bet:  # a column of stakes for each bet
                        texts[0] = stake.name
                    coup.wagers += (LoggedWager(line, *texts),)


def _sources(layout: LogLayout, role: str) -> list[_Source]:
    return [
        _Source(place, layout.keys.get((role, place), ""), name)
        for place, name in zip(layout.columns(role), layout.headings(role), strict=True)
    ]
