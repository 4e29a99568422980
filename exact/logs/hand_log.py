"""A whole log: which of a file's tables hold it, and its coups one by one."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from exact.common.errors import InputError, argument, listed, quote, some_of
from exact.game.cards import Card, cards_text
from exact.game.coup import WINNERS, Coup, Winner
from exact.game.tableau import Tableau, TableauLike, as_tableau
from exact.logs.cells import CARDS, NO_CARD, Numbering, count_cards, read_result
from exact.logs.columns import CARD_ROLES, MEANINGS, Layout, find_layout, is_heading, rank
from exact.logs.coups import ORDERS, Coups
from exact.logs.readings import Options, settle
from exact.logs.rows import Reader, Reading, is_remark
from exact.logs.wagers import amount_role
from exact.reading.part import Part, cell_text, plain
from exact.reading.tables import Columns, Source, asked_for, only_one, open_parts, recognised


@dataclass(frozen=True, slots=True)
class LoggedWager:
    """One bet on a coup, as the text of its cells. Text is empty where there is no such column.

    With no column for the `bet`, that is the heading of the stake's column.
    `net` is what the bettor won or lost; `returned` is the same with the stake in it.
    """

    line: int
    bet: str
    stake: str
    net: str
    returned: str


@dataclass(slots=True)
class LoggedCoup:
    """One coup, as logged. Nothing in it has been checked against the rules.

    It starts at `line`. `shoe`, `table` and `number` are the log's own labels, or empty text, and
    `carried` has the row's other cells. Each hand has any third card last; unless it is `ordered`,
    that is just an order which the rules allow. `burned` cards were shown before the coup. Totals
    and `winner` are None where none is logged. `unreadable` has the cells that are not what their
    columns hold, and `cards_lost` says that one of those was a card.
    """

    line: int
    shoe: str
    carried: dict[str, str]
    player: tuple[Card, ...] = ()
    banker: tuple[Card, ...] = ()
    burned: tuple[Card, ...] = ()
    player_total: int | None = None
    banker_total: int | None = None
    winner: Winner | None = None
    unreadable: dict[str, str] = field(default_factory=dict)
    cards_lost: bool = False
    table: str = ""
    number: str = ""
    starts_shoe: bool = False
    ordered: bool = True
    wagers: tuple[LoggedWager, ...] = ()


class Batch(NamedTuple):
    """Some coups, the reading that gave them, and the names of all that the log carries."""

    coups: Coups
    reading: Reading
    names: list[str]

    def carried(self) -> dict[str, list[str]]:
        own, blank = self.reading.carried(), [""] * len(self.coups)
        return {x: self.coups.cells(own[x]) if x in own else blank for x in self.names}

    def logged(self) -> Iterator[LoggedCoup]:
        coups, carried = self.coups, self.carried()
        is_returned = self.reading.layout.wagers.pay_role == "returned"
        wagers: list[list[LoggedWager]] = [[] for _ in range(len(coups))]
        places = zip(coups.wager_coups.tolist(), coups.wager_lines.tolist(), strict=True)
        for (index, line), row in zip(places, coups.wagers, strict=True):
            for bet, stake, pay in row:
                pays = ("", pay) if is_returned else (pay, "")
                wagers[index].append(LoggedWager(line, bet, stake, *pays))
        held = zip(coups.hands.tolist(), coups.burned.tolist(), coups.logged.tolist(), strict=True)
        for index, (hands, burned, claims) in enumerate(held):
            player, banker, shown = (
                tuple(CARDS[x] for x in y if x != NO_CARD) for y in (*hands, burned)
            )
            yield LoggedCoup(
                line=int(coups.lines[index]),
                shoe=coups.shoes[index],
                carried={name: cells[index] for name, cells in carried.items()},
                player=player,
                banker=banker,
                burned=shown,
                player_total=claims[0] if claims[0] >= 0 else None,
                banker_total=claims[1] if claims[1] >= 0 else None,
                winner=WINNERS[claims[2]] if claims[2] >= 0 else None,
                unreadable=coups.unreadable.get(index, {}),
                cards_lost=bool(coups.lost[index]),
                table=coups.tables[index],
                number=coups.numbers[index],
                starts_shoe=bool(coups.starts_shoe[index]),
                ordered=coups.ordered and not coups.is_guess[index],
                wagers=tuple(wagers[index]),
            )


def _titles(parts: list[Part]) -> str:
    return some_of([quote(part.title) for part in parts], 5)


class Log:
    """A log whose reading is settled, by one tableau. Only a workbook has several `readings`."""

    def __init__(
        self, layouts: list[Layout], others: list[Part], options: Options, tableau: Tableau
    ) -> None:
        self.tableau, self.warnings = tableau, list[str]()
        alike: dict[str, list[Layout]] = {}
        for layout in layouts:
            alike.setdefault(repr((layout.names, layout.roles, layout.placements)), []).append(
                layout
            )
        readings, phrases, faults = {}, [], []
        for same in alike.values():
            try:
                settled = settle(same, options, tableau)
            except InputError as error:
                if rank(same[0]) == 4:
                    raise
                faults.append(error)
                continue
            title = f"in sheet {quote(same[0].body.part.title)}, " if readings else ""
            phrases.append(title + "; ".join(settled.phrases))
            self.warnings += settled.warnings
            for layout in same:
                own = replace(settled.reading.layout, body=layout.body)
                readings[layout.body.part] = replace(settled.reading, layout=own)
        if not readings:
            raise faults[0]
        parts = [layout.body.part for layout in layouts]
        self.readings = [readings[part] for part in parts if part in readings]
        self.part, *later = (part for part in parts if part in readings)
        others = [*others, *(part for part in parts if part not in readings)]
        if later:
            phrases.append(f"then a fresh shoe for each later sheet: {_titles(later)}")
        if sheets := [part for part in others if part.kind == "sheet"]:
            phrases.append(f"not read: {_titles(sheets)}")
        self.layout = "; ".join([self.readings[0].layout.body.described(), *phrases])
        self.warnings += _passed_over(others)

    def batches(self, warnings: list[str] | None = None) -> Iterator[Batch]:
        """One pass over the log. What else it cannot check is added to the `warnings`."""
        names = list(dict.fromkeys(name for each in self.readings for name in each.carried()))
        for reading in self.readings:
            layout, reader = reading.layout, Reader(reading, self.tableau)
            body = layout.body
            runs_on = body.width - 1 in layout.columns("cards", "result")
            chunks = body.chunks(runs_on and not body.has_header, is_remark, reading.backwards)
            for coups in reader.coups(map(layout.widened, chunks)):
                if len(self.readings) > 1:
                    coups.shoes[:] = [
                        ": ".join(filter(None, [body.part.title, x])) for x in coups.shoes
                    ]
                yield Batch(coups, reading, names)
            if reader.leftover and warnings is not None:
                warnings.append(reader.leftover)


def _passed_over(parts: list[Part]) -> Iterator[str]:
    """Warnings of the other tables that look as if they belong to the log."""
    for part in parts:
        rows, title = [cells for _, cells in part.head[:50]], f"{part.kind} {quote(part.title)}"
        if part.has_fields and rows and "stake" in map(amount_role, map(cell_text, rows[0])):
            yield (
                f"Pays were not checked in the {title}, which seems to hold bets. To have them "
                "checked, put each bet with its coup."
            )
        elif part.kind == "sheet" and sum(4 <= sum(map(count_cards, x)) <= 12 for x in rows) > 9:
            yield f"The {title} was not read. If it has coups, {argument('sheet')} shows why."


class HandLog:
    """The `LoggedCoup`s of a log, read as they are asked for. `layout` says how it was understood."""

    def __init__(
        self, layouts: list[Layout], others: list[Part], options: Options, tableau: Tableau
    ) -> None:
        self._found, self._tableau = (layouts, others, options), tableau
        self._logs: dict[Tableau, Log] = {}

    def _under(self, tableau: Tableau) -> Log:
        """What is open is settled only now, since `track` may bring other rules."""
        if tableau not in self._logs:
            self._logs[tableau] = Log(*self._found, tableau)
        return self._logs[tableau]

    @property
    def layout(self) -> str:
        return self._under(self._tableau).layout

    def __iter__(self) -> Iterator[LoggedCoup]:
        return (coup for batch in self._under(self._tableau).batches() for coup in batch.logged())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, HandLog) and (self.layout, *self) == (other.layout, *other)


def _is_hand(item: object) -> bool:
    return isinstance(item, list | tuple) or count_cards(item) > 1


def _as_record(item: Any) -> Any:
    """A coup from Python, as a log would have it. A pair of hands may be followed by the result."""
    item = getattr(item, "logged", item)
    if isinstance(item, LoggedCoup):
        bets = [
            {"bet": x.bet, "stake": x.stake, "net": x.net, "returned": x.returned}
            for x in item.wagers
        ]
        return {
            "table": item.table,
            "shoe": item.shoe,
            "coup": item.number,
            "new_shoe": item.starts_shoe,
            "burned_before": cards_text(item.burned),
            "player_cards": cards_text(item.player),
            "banker_cards": cards_text(item.banker),
            "player_total": item.player_total,
            "banker_total": item.banker_total,
            "result": item.winner,
        } | (
            {"bets": [{key: text for key, text in x.items() if text} for x in bets]} if bets else {}
        )
    if isinstance(getattr(item, "coup", None), Coup) and hasattr(item, "shoe"):  # a test vector
        dealt = cards_text(item.coup.from_shoe)
        return {"shoe": item.shoe, "case": item.case, "shoe_order": dealt, **_as_record(item.coup)}
    if isinstance(item, Coup):
        return {"player_cards": str(item.player), "banker_cards": str(item.banker)}
    if isinstance(item, Card):
        return str(item)
    if isinstance(item, list | tuple) and len(item) in (2, 3) and all(map(_is_hand, item[:2])):
        if len(item) == 2 or read_result(item[2]) >= 0:
            return dict(zip(("player_cards", "banker_cards", "result"), item, strict=False))
    return item


def _options(
    card_order: str | None, numbering: str | None, no_card: str | None, tens: str | None
) -> Options:
    if tens not in (None, "rank", "value"):
        raise InputError(f"{argument('tens')} is {quote(tens)}. Use 'rank' or 'value'.")
    is_pattern = re.fullmatch("[PB]{6}", str(card_order)) and str(card_order).count("P") == 3
    if card_order not in (None, *ORDERS, "lost") and not is_pattern:
        raise InputError(
            f"{argument('card_order')} is {quote(card_order)}. Use "
            f"{listed(map(quote, [*ORDERS, 'lost']), 'or')}, or say whose the six places are, as "
            "in BPBPBP."
        )
    return Options(
        card_order,
        None if numbering is None else Numbering.parse(numbering),
        None if no_card is None else plain(no_card),
        tens,
    )


def read_log(
    source: Source,
    *,
    columns: Columns | None = None,
    card_order: str | None = None,
    numbering: str | None = None,
    no_card: str | None = None,
    tens: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    tableau: TableauLike = None,
) -> HandLog:
    """Read a log of coups, for `track` or to go through.

    `source` is a path, an open file, a data frame or an iterable of coups. The options state what
    the headings leave open; without them it is settled by the rules, or the log is refused.

    `columns` gives any role its columns: a name, a number from 1, a range such as "2-4", a list of
    those, or "" for none. `card_order` is "deal", "hands", "banker-first", "pairs" or "lost".
    `numbering` is such as "ace=1,suit=13". `no_card` is the log's mark for an undrawn card. `tens`
    is "rank", or "value" if 10 stands for J, Q and K too. `sheet` names one sheet, table or list.

    >>> log = read_log([{"player": ["A", "5"], "banker": ["2", "3", "3"]}])
    >>> [str(card) for coup in log for card in coup.banker]
    ['2', '3', '3']
    """
    options, asked = _options(card_order, numbering, no_card, tens), asked_for(columns, MEANINGS)
    if asked.get("cards") and any(map(asked.get, CARD_ROLES[:2])):
        raise InputError("Cards are either in one list or by hand. Name only one kind of column.")
    if asked.get("net") and asked.get("returned"):
        raise InputError("The columns net and returned say the same thing. Name only one of them.")
    parts = open_parts(
        source,
        sheet=sheet,
        encoding=encoding,
        is_heading=is_heading,
        may_need=amount_role,
        as_record=_as_record,
    )
    is_workbook = parts[0].kind == "sheet"  # in which each sheet is a shoe
    is_sure = None if is_workbook else lambda layout: rank(layout) == 4
    found = recognised(parts, lambda part: find_layout(part, asked), is_sure)
    best = max(map(rank, found.values()))
    meant = [part for part in found if rank(found[part]) >= (min(best, 3) if is_workbook else best)]
    if not is_workbook:
        only_one(meant, "coups")
    others = [
        x for x in parts if not any(x is y or x.is_inside(y) or y.is_inside(x) for y in meant)
    ]
    return HandLog([found[part] for part in meant], others, options, as_tableau(tableau))
