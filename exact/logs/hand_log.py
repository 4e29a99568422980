"""A whole log: which of a file's tables hold it, and its coups one by one."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from exact.common.errors import InputError, argument, listed, quote, some_of
from exact.game.cards import Card, cards_text
from exact.game.coup import WINNERS, Coup, Winner
from exact.game.tableau import Tableau, TableauLike, as_tableau
from exact.logs.cells import CARDS, NO_CARD, Memo, Numbering, count_cards, is_remark, read_result
from exact.logs.columns import MEANINGS, Layout, find_layout, names_cards, rank, widened
from exact.logs.coups import CLAIMS, ORDERS, Coups
from exact.logs.headings import is_heading
from exact.logs.readings import Options, settle, unchecked
from exact.logs.rows import Reader
from exact.logs.wagers import WAGER_ROLES, amount_role
from exact.reading.part import Part, cell_text, plain
from exact.reading.tables import Columns, Source, asked_for, only_one, open_parts, recognised


@dataclass(slots=True)
class LoggedCoup:
    """One coup, as logged. Nothing in it has been checked against the rules.

    It starts at `line`. `shoe`, `table` and `number` are the log's own labels, or empty text, and
    `carried` has the row's other cells. Each hand has any third card last; unless it is `ordered`,
    that is just an order which the rules allow. `burned` cards were shown before the coup. Totals
    and `winner` are None where none is logged. `unreadable` has the cells that are not what their
    columns hold, and `cards_lost` says that one of those was a card. Each of the `wagers` has the
    text of its "bet", its "stake", and any "net", "returned" or other "pay".
    """

    line: int
    shoe: str
    carried: dict[str, str]
    player: tuple[Card, ...]
    banker: tuple[Card, ...]
    burned: tuple[Card, ...]
    player_total: int | None
    banker_total: int | None
    winner: Winner | None
    unreadable: dict[str, str]
    cards_lost: bool
    table: str
    number: str
    starts_shoe: bool
    ordered: bool
    wagers: tuple[dict[str, str], ...]


def logged_coups(coups: Coups) -> Iterator[LoggedCoup]:
    wagers: list[list[dict[str, str]]] = [[] for _ in range(len(coups))]
    roles = list(filter(None, ["bet", "stake", coups.bets.pay_role]))
    for index, tickets in zip(coups.bets.coups, coups.bets.tickets, strict=True):
        wagers[index] += [dict(zip(roles, x, strict=False)) for y in tickets for x in y.texts]
    held = np.hstack([coups.hands, coups.burned[:, None]]).tolist()
    for index, (hands, claims) in enumerate(zip(held, coups.logged.tolist(), strict=True)):
        player, banker, burned = (tuple(CARDS[x] for x in y if x != NO_CARD) for y in hands)
        yield LoggedCoup(
            line=int(coups.lines[index]),
            shoe=coups.labels["shoe"][index],
            carried={name: cell_text(cells[index]) for name, cells in coups.carried.items()},
            player=player,
            banker=banker,
            burned=burned,
            player_total=claims[0] if claims[0] >= 0 else None,
            banker_total=claims[1] if claims[1] >= 0 else None,
            winner=WINNERS[claims[2]] if claims[2] >= 0 else None,
            unreadable=coups.unreadable.get(index, {}),
            cards_lost=bool(coups.lost[index]),
            table=coups.labels["table"][index],
            number=coups.labels["coup"][index],
            starts_shoe=bool(coups.starts_shoe[index]),
            ordered=coups.ordered and not coups.is_guess[index],
            wagers=tuple(wagers[index]),
        )


def _titles(parts: list[Part]) -> str:
    return some_of([quote(part.title) for part in parts], 5)


class Log:
    """A log whose reading is settled, by one tableau. Only a workbook has several `readings`."""

    def __init__(
        self, layouts: list[Layout], parts: list[Part], options: Options, tableau: Tableau
    ) -> None:
        alike, settled, faults = defaultdict(list), [], []
        for layout in layouts:
            alike[repr((layout.names, layout.roles, layout.placements))].append(layout)
        for same in alike.values():
            try:
                settled.append((same, *settle(same, options, tableau)))
            except InputError as error:
                if rank(same[0]) == 4:  # its headings are plain, so it is not just some other table
                    raise
                faults.append(error)
        settled = [each for each in settled if each[1].has_cards] or settled
        if not settled:
            raise faults[0]
        readings = {
            layout.body.part: replace(reading, layout=replace(reading.layout, body=layout.body))
            for same, reading, _ in settled
            for layout in same
        }
        self.tableau, self.readings = tableau, [readings[x] for x in parts if x in readings]
        self.part, *later = (part for part in parts if part in readings)
        if self.part.kind != "sheet":  # in a workbook each sheet is a shoe
            only_one(readings, "coups")
        others = [x for x in parts if not any(_overlap(x, part) for part in readings)]
        phrases = [self.readings[0].layout.body.described(), settled[0][2]]
        phrases += [f"in sheet {_titles([x[0].body.part])}, {said}" for x, _, said in settled[1:]]
        if later:
            phrases.append(f"then a fresh shoe for each later sheet: {_titles(later)}")
        if others and self.part.kind == "sheet":
            phrases.append(f"not read: {_titles(others)}")
        self.layout = "; ".join(phrases)
        self.warnings = [x for _, reading, _ in settled for x in unchecked(reading)]
        self.warnings += _passed_over(others)

    def batches(self, warnings: list[str] | None = None) -> Iterator[Coups]:
        """One pass over the log. What else it cannot check is added to the `warnings`."""
        names = [name for reading in self.readings for name in reading.layout.carried]
        for reading in self.readings:
            layout, reader = reading.layout, Reader(reading, self.tableau)
            body, last = layout.body, layout.body.width - 1
            runs_on = last in layout.columns("cards", "result") and not body.has_header
            chunks = body.chunks(runs_on, is_remark, reading.backwards)
            for coups in reader.coups(widened(chunk, layout.spread) for chunk in chunks):
                if len(self.readings) > 1:
                    shoes = coups.labels["shoe"]
                    shoes[:] = [": ".join(filter(None, [body.part.title, x])) for x in shoes]
                    blank = np.full(len(coups), "", object)
                    coups.carried = {name: coups.carried.get(name, blank) for name in names}
                yield coups
            if reader.leftover and warnings is not None:
                warnings.append(reader.leftover)


def _overlap(one: Part, other: Part) -> bool:
    return one is other or one.is_inside(other) or other.is_inside(one)


def _has_hands(cells: list[Any]) -> bool:
    has_letter = any(count_cards(cell) and re.search("[ajqk]", plain(cell)) for cell in cells)
    return has_letter and sum(map(count_cards, cells)) >= 4


def _passed_over(parts: list[Part]) -> Iterator[str]:
    """Warnings of the other tables that look as if they belong to the log."""
    for part in parts:
        rows, title = [cells for _, cells in part.head[:50]], f"{part.kind} {quote(part.title)}"
        if part.has_fields and rows and "stake" in map(amount_role, map(cell_text, rows[0])):
            yield (
                f"Pays were not checked in the {title}, which seems to hold bets. To have them "
                "checked, put each bet with its coup."
            )
        elif any(map(names_cards, rows[:10])) or sum(map(_has_hands, rows)) > 9:
            yield f"The {title} was not read. If it has coups, {argument('sheet')} shows why."


class HandLog:
    """The `LoggedCoup`s of a log, read as they are asked for. `layout` says how it is read."""

    def __init__(self, under: Callable[[Tableau], Log], tableau: Tableau) -> None:
        # What is open is settled only when asked for, since `track` may bring other rules.
        self._under, self._tableau = Memo(under), tableau

    @property
    def layout(self) -> str:
        return self._under[self._tableau].layout

    def __iter__(self) -> Iterator[LoggedCoup]:
        return chain.from_iterable(map(logged_coups, self._under[self._tableau].batches()))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, HandLog) and (self.layout, *self) == (other.layout, *other)


def _are_hands(items: Sequence[Any]) -> bool:
    """One that cannot be read is known by the other."""
    sizes = [2 if isinstance(item, list | tuple) else count_cards(item) for item in items]
    return min(sizes) > 1 or (max(sizes) in (2, 3) and all(isinstance(x, str) for x in items))


def _as_record(item: Any) -> Any:
    """A coup from Python, as a log would have it. A pair of hands may be followed by the result."""
    item = getattr(item, "logged", item)
    if isinstance(item, LoggedCoup):
        hands = {"player_cards": item.player, "banker_cards": item.banker}
        record = {key: getattr(item, key) for key in ("table", "shoe", *CLAIMS[:2], "winner")}
        record |= {"coup": item.number, "new_shoe": item.starts_shoe, "burned_before": item.burned}
        return record | hands | ({"bets": item.wagers} if item.wagers else {})
    if isinstance(getattr(item, "coup", None), Coup) and hasattr(item, "shoe"):  # a test vector
        dealt = cards_text(item.coup.from_shoe)
        return {"shoe": item.shoe, "case": item.case, "shoe_order": dealt, **_as_record(item.coup)}
    if isinstance(item, Coup):
        return {"player_cards": str(item.player), "banker_cards": str(item.banker)}
    if isinstance(item, Card):
        return str(item)
    is_pair = isinstance(item, list | tuple) and len(item) > 1 and _are_hands(item[:2])
    if is_pair and (len(item) == 2 or (len(item) == 3 and read_result(item[2]) >= 0)):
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
    numbered = None if numbering is None else Numbering.parse(numbering)
    return Options(card_order, numbered, None if no_card is None else plain(no_card), tens)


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
    if asked.get("cards") and (asked.get("player") or asked.get("banker")):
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
    # Bets are looked for once the table is chosen, so that a fault in them is that table's.
    without_bets = {role: [] if role in WAGER_ROLES else asked[role] for role in asked}
    is_sure = None if parts[0].kind == "sheet" else lambda layout: rank(layout) == 4
    found = recognised(parts, lambda part: find_layout(part, without_bets), is_sure)
    least = 3 if max(map(rank, found.values())) >= 3 else 1
    layouts = [layout for layout in found.values() if rank(layout) >= least]
    if asked != without_bets:
        layouts = [find_layout(layout.body.part, asked) for layout in layouts]
    return HandLog(partial(Log, layouts, parts, options), as_tableau(tableau))
