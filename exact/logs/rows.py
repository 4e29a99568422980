"""From a table's rows to its coups, under one reading.

Whatever the shape, a row's cards become tokens, each hand behind a mark that says whose it is. Rows
are then gathered into coups, and the tokens of a whole chunk take their seats at once.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise, repeat
from typing import Any, Literal

import numpy as np

from exact.common.errors import InputError, quote
from exact.engine.arithmetic import Array
from exact.game.coup import MOST_CARDS, outside_cards
from exact.game.tableau import Tableau
from exact.logs import coups as referee
from exact.logs.cells import (
    BANKERS,
    BLANK,
    BURNED,
    CARDS,
    FIRST_HAND,
    ILLEGIBLE,
    LISTED,
    NO_CARD,
    PLAYERS,
    UNREADABLE,
    UNSEEN,
    Memo,
    Remark,
    Spelling,
    count_cards,
    is_blank,
    read_number,
    read_remark,
    read_result,
    read_side,
    results_in,
)
from exact.logs.columns import CARD_ROLES, Layout
from exact.logs.coups import ANY_TEN, CLAIMS, ORDERS, Coups, Play, earlier, occurrence
from exact.reading.part import cell_text, label
from exact.reading.tables import Chunk

MOST_ROWS = 1000  # over which one coup may be spread
_MOST_HELD = 40  # cards in a hand, or burned before a coup
_DECK = 52  # a bare line with more cards than this is a shoe of its own
_END = 255  # of a row's tokens
_TRUE = ("1", "true", "yes", "y")


@dataclass(frozen=True)
class Reading:
    """One way to read a table. The layout has a role for every column that is read.

    `order` is a key of ORDERS, or six letters like their values. A third 0 is a "card"; "either",
    as the rules say; or "padding" at the end of a list. `codes` are those of results, by column.
    """

    layout: Layout
    spelling: Spelling = field(default_factory=Spelling)
    order: str = "deal"
    is_order_lost: bool = False
    zero: Literal["card", "either", "padding"] = "card"
    keeps_places: bool = False  # each card of a list has its own, so the last may be left empty
    codes: dict[int, dict[str, int]] = field(default_factory=dict)
    has_cards: bool = True
    backwards: bool = False
    is_reversed_within: bool = False  # the rows of one coup are backwards too
    numbers_count: bool = False
    joins_doubles: bool = False  # rows with the same cards are one coup, though they have no number
    mixes_shoes: bool = False
    usual_remarks: frozenset[str] = frozenset()  # those that coups make too
    coup_events: frozenset[str] = frozenset()

    @property
    def pattern(self) -> str:
        return ORDERS.get(self.order, self.order)

    def carried(self) -> dict[str, int]:
        """The columns that go into the output as they are."""
        layout = self.layout
        read = layout.columns(*CARD_ROLES, *CLAIMS, "suit", "side", "position", "burn")
        return layout.body.carried([*read, *dict(layout.spread)])


@dataclass
class Rows:
    """Each list has an entry for each row."""

    lines: Sequence[int]
    tokens: Sequence[bytes]
    burned: Sequence[bytes]
    tables: Sequence[str]
    opens_shoe: Sequence[bool]
    columns: list[Sequence[Any]]

    def _lists(self) -> list[Sequence[Any]]:
        return [self.lines, self.tokens, self.burned, self.tables, self.opens_shoe, *self.columns]

    @classmethod
    def _of(cls, lists: list[Any]) -> "Rows":
        return cls(*lists[:5], columns=lists[5:])  # type: ignore[misc]

    def take(self, indices: list[int]) -> "Rows":
        return self._of([[cells[index] for index in indices] for cells in self._lists()])

    def __add__(self, other: "Rows") -> "Rows":
        return self._of([[*x, *y] for x, y in zip(self._lists(), other._lists(), strict=True)])


def texts_of(cells: Sequence[Any]) -> Sequence[str]:
    return cells if set(map(type, cells)) <= {str} else list(map(cell_text, cells))


def _flat(tokens: Iterable[bytes]) -> tuple[Array, Array]:
    """Some rows' tokens in one array, and the index of the row that each is from."""
    flat = np.frombuffer(bytes([_END]).join(tokens), np.uint8)
    is_end = flat == _END
    return flat[~is_end], np.cumsum(is_end)[~is_end]


def _latest(is_set: Array) -> Array:
    """For each index, the last one so far that is set, or else 0."""
    latest: Array = np.maximum.accumulate(np.where(is_set, np.arange(len(is_set)), 0))
    return latest


def _same_as_above(values: Array) -> Array:
    return np.concatenate([[False], values[1:] == values[:-1]])[: len(values)]


def is_remark(cells: Sequence[Any]) -> bool:
    """For a row of text that has too few cells, or too many."""
    return bool(read_remark(" ".join(map(cell_text, cells)))) and sum(map(count_cards, cells)) < 4


class Reader:
    """One pass over a table. Readers of the same spelling may share its `memo`."""

    def __init__(self, reading: Reading, tableau: Tableau, memo: Memo[bytes] | None = None) -> None:
        self._reading, self._layout, self._tableau = reading, reading.layout, tableau
        self._cards = reading.spelling.memo() if memo is None else memo
        self._one_card = Memo(self._alone)
        self._numbers, self._results, self._labels = (
            Memo(read_number),
            Memo(read_result),
            Memo(label),
        )
        self._sides = Memo(lambda cell: bytes([read_side(cell) or UNREADABLE]))
        wagers = self._layout.wagers
        self._wager_columns = wagers.columns
        self._wagers = Memo(
            lambda row: wagers.read(dict(zip(self._wager_columns, row, strict=True)))
        )
        self._streams: dict[Any, int] = defaultdict(lambda: len(self._streams))
        self._table = ""
        self._opening: Any = None  # the position and side of a coup's first card
        self._shoes: dict[int, str] = {}  # these three are the latest, by stream
        self._shoe_keys: dict[int, str | None] = {}
        self._counts: dict[int, int] = {}
        self._runs: dict[str, tuple[Rows, bytes, bool]] = {}  # by table, what is in no coup yet
        self.first_remark = self.leftover = ""

    def _alone(self, cell: Any) -> bytes:
        tokens = self._cards.column([cell])[0]
        return tokens if len(tokens) == 1 else bytes([UNREADABLE])

    def _memo_for(self, role: str) -> Memo[bytes]:
        is_a_seat = len(self._layout.columns(role)) > 2 and self._layout.body.has_header
        return self._one_card if is_a_seat else self._cards

    def _texts(self, columns: list[Sequence[Any]], role: str) -> Sequence[str]:
        texts = [texts_of(columns[column]) for column in self._layout.columns(role)]
        if len(texts) > 1:
            return [" ".join(row).strip() for row in zip(*texts, strict=True)]
        return texts[0] if texts else [""] * len(columns[0])

    def _rows(self, chunk: Chunk) -> Rows:
        layout, columns, size = self._layout, chunk.columns, len(chunk.lines)
        parts: list[Iterable[bytes]] = []
        for role, mark in zip(CARD_ROLES, (PLAYERS, BANKERS, LISTED), strict=True):
            cells = [columns[column] for column in layout.columns(role)]
            for suits in (columns[column] for column in layout.columns("suit") if cells):
                cells = [
                    [x if is_blank(y) else (x, y) for x, y in zip(cells[0], suits, strict=True)]
                ]
            if cells:
                parts.append(repeat(bytes([mark]), size))
                parts += (self._sides.column(columns[column]) for column in layout.columns("side"))
                parts += map(self._memo_for(role).column, cells)
        tokens = list(map(b"".join, zip(*parts, strict=True))) or [b""] * size
        for row, surplus in chunk.surplus.items() if parts else ():
            tokens[row] += b"".join(self._cards.column(surplus))

        burned = [b""] * size
        for column in layout.columns("burn"):
            burned = list(map(bytes.__add__, burned, self._cards.column(columns[column])))
        opens_shoe = [label(flag) in _TRUE for flag in self._named(columns, "new shoe")] or [
            False
        ] * size
        events = list(map(str.lower, self._named(columns, "event")))
        for row in range(size) if events or layout.columns("side") else ():
            event = events[row] if events else ""
            if BURNED in tokens[row][:2] or event.startswith("burn"):
                burned[row] += bytes(token for token in tokens[row] if token < PLAYERS)
                tokens[row] = b""
            elif layout.columns("side") and tokens[row][2:] == bytes([NO_CARD]):
                tokens[row] = b""
            elif "sh" in event and event.replace("_", " ") in ("new shoe", "shoe start", "shuffle"):
                opens_shoe[row] = True
        tables = self._texts(columns, "table")
        if layout.columns("table") and "" in tables:  # an empty cell continues the table above
            tables = list(tables)
            for row, table in enumerate(tables):
                self._table = tables[row] = table or self._table
        self._table = tables[-1]
        return Rows(chunk.lines, tokens, burned, tables, opens_shoe, columns)

    def _named(self, columns: list[Sequence[Any]], role: str) -> Sequence[str]:
        return self._texts(columns, role) if self._layout.columns(role) else []

    def _result_rows(self, rows: Rows) -> Rows:
        """A row for each result of a run. They all go in the first column of results."""
        first, *others = self._layout.columns("result")
        found: list[tuple[int, Any]] = []
        for row, cells in enumerate(zip(*(rows.columns[x] for x in (first, *others)), strict=True)):
            if is_remark(cells):
                found.append((row, " ".join(map(cell_text, cells))))
            elif any(is_blank(x) and not is_blank(y) for x, y in pairwise(cells)):
                raise InputError(
                    f"{self._layout.body.part.place(rows.lines[row])}: the results have gaps, as a "
                    "road does, so their order is not known. List them in the order dealt."
                )
            else:
                found += [
                    (row, x) for cell in cells if not is_blank(cell) for x in results_in(cell)
                ]
        rows = rows.take([row for row, _ in found])
        for column in (*others, *self._layout.columns("coup")):
            rows.columns[column] = [""] * len(found)
        rows.columns[first] = [result for _, result in found]
        return rows

    def _run_rows(self, rows: Rows) -> Rows:
        """A row for each coup that the tableau deals from a run of cards."""
        layout, dealt = self._layout, rows.take([])
        outside = bytes(map(CARDS.index, outside_cards(self._tableau)))
        longest = 9 if layout.body.has_header else _DECK  # bare text may only be wrapped
        for index in range(len(rows.lines)):
            row, table = rows.take([index]), rows.tables[index]
            cells = [column[0] for column in row.columns]
            more = bytes(token for token in row.tokens[0] if token < NO_CARD)
            first, cards, is_fresh = self._runs.get(table, (row, b"", True))
            remark = read_remark(" ".join(map(cell_text, cells))) if len(more) < 4 else None
            if UNREADABLE in row.tokens[0] or UNSEEN in row.tokens[0]:
                if remark is None:
                    raise InputError(
                        f"{layout.body.part.place(row.lines[0])}: "
                        f"{quote(next(iter(self._unreadable(row, 0).values())))} is not a card, so "
                        "no later coup of the run can be dealt. Mend it."
                    )
                more = b""
            (before,), (shoe,) = (self._texts(each.columns, "shoe") for each in (first, row))
            numbers = [read_number(self._texts(x.columns, "coup")[0]) for x in (row, first)]
            is_whole_shoe = len(more) > longest and not layout.columns("shoe")
            is_shuffled = remark and remark.starts_shoe and not more
            if (
                is_whole_shoe
                or is_shuffled
                or shoe not in ("", before)
                or 0 <= numbers[0] < numbers[1]
            ):
                self._note_leftover(first, cards)
                cards, is_fresh = b"", True
            first = first if cards else row
            cards += more
            start = 0
            while size := referee.size_of_coup(outside + cards[start : start + 6], self._tableau):
                end = start + size - len(outside)
                first.tokens, first.opens_shoe = (
                    [bytes([LISTED]) + outside + cards[start:end]],
                    [is_fresh],
                )
                for collected, cell in zip(dealt._lists(), first._lists(), strict=True):
                    collected += cell  # type: ignore[operator]
                first, start, is_fresh = row, end, False
            if not shoe:  # an empty cell continues the shoe above
                for column in layout.columns("shoe"):
                    first.columns[column] = [before]
            self._runs[table] = (first, cards[start:], is_fresh)
        return dealt

    def _note_leftover(self, first: Rows, cards: bytes) -> None:
        if cards and not self.leftover:
            texts = " ".join(str(CARDS[token]) for token in cards)
            self.leftover = (
                f"At {self._layout.body.part.unit} {first.lines[0]}, a run ends with {texts}, which "
                "is no whole coup. Those cards stay in the shoe."
            )

    def coups(self, chunks: Iterable[Chunk]) -> Iterator[Coups]:
        """Rows that the next chunk may add to are held back for it."""
        held = None
        for chunk, following in pairwise(chain(chunks, [None])):
            assert chunk is not None
            rows = self._rows(chunk)
            if self._layout.shape in ("run", "results"):
                rows = (self._run_rows if self._layout.shape == "run" else self._result_rows)(rows)
            rows = held + rows if held else rows
            if rows.lines:
                coups, held = self._gathered(rows, is_last=following is None)
                if coups:
                    yield coups
        for first, cards, _ in self._runs.values():
            self._note_leftover(first, cards)

    def _claims(self, rows: Rows, role: str) -> list[Array]:
        found = []
        for column in self._layout.columns(role):
            memo = self._results if role == "result" else self._numbers
            if codes := self._reading.codes.get(column):
                memo = Memo(
                    lambda x, of=codes: BLANK if is_blank(x) else of.get(label(x), ILLEGIBLE)
                )
            claims = np.array(memo.column(rows.columns[column]))
            if role != "result" and 4 * ((claims > 9) & (claims < 31)).sum() > len(claims) > 3:
                claims[claims > 0] %= 10  # these are the sums of the cards
            found.append(claims)
        return found

    def _remark(self, rows: Rows, row: int, says_more: bool) -> Remark | None:
        """None for a coup. In doubt a row is one, with no cards, which is a problem."""
        layout, reading = self._layout, self._reading
        cells = [cell_text(column[row]) for column in rows.columns]
        labels = layout.columns("table", "shoe", "coup")
        texts = [
            x
            for at, x in enumerate(cells)
            if x and x not in reading.usual_remarks and at not in labels
        ]
        remarks = [read_remark(text) for text in [" ".join(texts), *texts]]
        remarks += [read_remark(cells[at]) for at in labels if not any(map(str.isdigit, cells[at]))]
        if found := [remark for remark in remarks if remark]:
            return max(found)
        if any(cells[at] not in reading.coup_events for at in layout.columns("event")):
            return Remark()
        if says_more or UNREADABLE in rows.tokens[row]:
            return None
        if numbering := layout.columns("coup"):
            return None if cells[numbering[0]] and layout.shape != "part" else Remark()
        is_a_label = not texts and any(cells[at] for at in labels)
        is_burn = any(token != NO_CARD for token in rows.burned[row])
        return Remark() if is_a_label or is_burn or reading.joins_doubles else None

    def _gathered(self, rows: Rows, is_last: bool) -> tuple[Coups | None, Rows | None]:
        """The coups that are whole, and the rows that wait."""
        layout, reading, size = self._layout, self._reading, len(rows.lines)
        tokens, row_of = _flat(rows.tokens)
        sizes = np.bincount(row_of[tokens < NO_CARD], minlength=size)
        is_spoiled = np.bincount(row_of[tokens == UNREADABLE], minlength=size) > 0
        has_cards = (sizes > 0) | is_spoiled
        claims = [self._claims(rows, role) for role in CLAIMS]
        results = np.max([np.full(size, BLANK), *claims[2]], axis=0)
        wagers: list[Any] = []
        if self._wager_columns:
            cells = zip(*(rows.columns[x] for x in self._wager_columns), strict=True)
            wagers = self._wagers.column(list(cells))
        says_more = np.any(
            [claim != BLANK for each in claims for claim in each] or [[False] * size], axis=0
        )
        is_plain = np.where(has_cards, ~is_spoiled | (sizes > 3), results >= 0)
        if reading.has_cards and not layout.body.has_header:
            is_plain &= has_cards  # a tally such as "Banker: 30" may stand where results do
        is_coup = np.ones(size, bool)
        remarks: dict[int, Remark] = {}
        for row in np.flatnonzero(~is_plain).tolist():
            is_staked = bool(wagers) and wagers[row] != ()
            if remark := self._remark(rows, row, bool(says_more[row]) or is_staked):
                is_coup[row] = False
                remarks[row] = remark
        if remarks and not self.first_remark:
            row = min(remarks)
            text = " ".join(filter(None, (cell_text(column[row]) for column in rows.columns)))
            self.first_remark = f"{layout.body.part.unit} {rows.lines[row]}, {quote(text, 30)}"

        shoes = np.array(self._texts(rows.columns, "shoe"), object)
        numbers = np.array(self._texts(rows.columns, "coup"), object)
        if layout.shape == "run":
            numbers[:] = ""
        keys = zip(rows.tables, shoes, strict=True) if reading.mixes_shoes else rows.tables
        streams = np.fromiter(map(self._streams.__getitem__, keys), np.intp, size)
        opens = np.array(rows.opens_shoe)
        opens[[row for row, remark in remarks.items() if remark.starts_shoe]] = True

        # Table by table, a row either goes on with the coup above or starts another. A remark
        # belongs to the coup that follows it.
        order = np.argsort(streams, kind="stable")
        dealt = order[is_coup[order]]
        goes_on = _same_as_above(streams[dealt])
        goes_on &= _same_as_above(np.cumsum((opens & ~is_coup)[order])[is_coup[order]])
        goes_on &= self._goes_on(rows, dealt, numbers[dealt], has_cards[dealt], results[dealt])
        if goes_on.any():
            labelled = shoes[dealt][_latest(shoes[dealt] != "")]
            goes_on &= _same_as_above(labelled) | ~(shoes[dealt] != "").cumsum().astype(bool)
        firsts = dealt[~goes_on]
        coup_of = np.full(size, len(firsts))
        coup_of[dealt] = np.argsort(np.argsort(firsts))[np.cumsum(~goes_on) - 1]
        firsts.sort()
        if remarks and len(dealt):
            following = np.minimum(np.cumsum(is_coup[order]), len(dealt) - 1)[~is_coup[order]]
            alone = order[~is_coup[order]]
            has_coup = (streams[dealt[following]] == streams[alone]) & (dealt[following] > alone)
            coup_of[alone[has_coup]] = coup_of[dealt[following[has_coup]]]

        whole, held = len(firsts), None
        if not is_last:
            lasts = firsts[coup_of[dealt[~_same_as_above(streams[dealt][::-1])[::-1]]]]
            whole = int(firsts.searchsorted(lasts[lasts >= size - MOST_ROWS].min(initial=size)))
            matters = is_coup | opens | (shoes != "") | np.fromiter(map(bool, rows.burned), bool)
            is_recent = (coup_of < len(firsts)) | opens | (np.arange(size) >= size - MOST_ROWS)
            held = rows.take(np.flatnonzero((coup_of >= whole) & matters & is_recent).tolist())
        if not whole:
            return None, held
        used = np.flatnonzero(coup_of < whole)
        gathered = _Gathered(
            rows, used, coup_of[used], firsts[:whole], is_coup[used], has_cards[used]
        )
        for row, remark in remarks.items():
            if not (shoes[row] or reading.backwards):
                shoes[row] = remark.shoe
        labels = (streams, shoes, numbers, opens)
        return self._coups(gathered, claims, wagers, labels), held

    def _goes_on(
        self, rows: Rows, dealt: Array, numbers: Array, has_cards: Array, results: Array
    ) -> Array:
        """For these rows, whether each is about the same coup as the one before."""
        layout = self._layout
        is_numbered = numbers != ""
        if layout.shape == "part" and layout.columns("coup"):
            return _same_as_above(numbers[_latest(is_numbered)])
        if layout.shape == "part":
            seats = zip(
                self._texts(rows.columns, "position"),
                self._texts(rows.columns, "side"),
                strict=True,
            )
            places = np.array(list(map(" ".join, seats)), object)[dealt]
            self._opening = self._opening or next(iter(places), None)
            goes_on: Array = places != self._opening
            return goes_on
        if layout.shape != "coup":
            return np.zeros(len(dealt), bool)
        # A row for a further bet may leave out the cards, and the number too.
        is_further = ~is_numbered & ~has_cards & (results == BLANK) & bool(self._wager_columns)
        is_further &= bool(layout.columns("coup"))
        goes_on = is_numbered & _same_as_above(numbers[_latest(~is_further)])
        is_double = goes_on | (self._reading.joins_doubles & has_cards)
        if is_double.any():
            above = np.roll(_latest(has_cards | ~goes_on), 1)
            tokens = np.array(rows.tokens, object)[dealt]
            agrees = (results == BLANK) | (np.roll(results, 1) == BLANK) | _same_as_above(results)
            has_same_cards = (tokens == tokens[above]) | (goes_on & ~has_cards[above])
            goes_on = is_double & np.where(has_cards, has_same_cards, agrees)
        return goes_on | is_further

    def _unreadable(self, rows: Rows, row: int) -> dict[str, str]:
        """The cells of a row that are not what their columns hold."""
        layout, found = self._layout, {}
        for role in (*CARD_ROLES, "burn", "side"):
            memo = self._sides if role == "side" else self._memo_for(role)
            for column in layout.columns(role):
                cell = rows.columns[column][row]
                (tokens,) = memo.column([cell])
                if UNREADABLE in tokens or (UNSEEN in tokens and role != "burn"):
                    found[layout.names[column]] = cell_text(cell)
        if not found:  # a suit is at fault, or a first or second card is missing
            columns = layout.columns("suit") or layout.columns(*CARD_ROLES)
            empty = [x for x in columns if is_blank(rows.columns[x][row])]
            for column in (empty or columns)[:1]:
                found[layout.names[column]] = cell_text(rows.columns[column][row])
        return found

    def _coups(
        self,
        gathered: "_Gathered",
        claims: list[list[Array]],
        wagers: list[Any],
        labels: tuple[Array, ...],
    ) -> Coups:
        layout, reading, rows = self._layout, self._reading, gathered.rows
        size, leads, own = len(gathered.firsts), gathered.leads, gathered.own
        logged = []
        unreadable: dict[int, dict[str, str]] = defaultdict(dict)
        for role, each in zip(CLAIMS, claims, strict=True):
            # With a card a row, totals may be running ones. Otherwise every row must be right.
            picks = [-1] if layout.shape == "part" or len(own) == size else [0, -1]
            picked = [gathered.pick(x, x >= 0, BLANK, at) for x in each for at in picks]
            logged.append(np.array(picked, np.int64).reshape(-1, size))
            for column, claim in zip(layout.columns(role), each, strict=True):
                for row in own[claim[own] == ILLEGIBLE].tolist():
                    text = cell_text(rows.columns[column][row])
                    unreadable[gathered.coup_at(row)][layout.names[column]] = text

        sources = own if layout.shape == "part" else leads
        if layout.shape == "part":
            places = np.array(rows.lines)[own] * (-1 if reading.is_reversed_within else 1)
            for column in layout.columns("position"):
                places = np.array(self._numbers.column(rows.columns[column]))[own]
            sources = own[np.argsort(places, kind="stable")]
        burners = (
            np.union1d(sources, gathered.used[~gathered.is_coup]) if any(rows.burned) else own[:0]
        )
        tokens, source = _flat(
            chain(
                map(rows.tokens.__getitem__, sources.tolist()),
                (bytes([BURNED]) + rows.burned[row] for row in burners.tolist()),
            )
        )
        row_of = np.concatenate([sources, burners])[source]
        first_claims = np.stack([x.max(axis=0, initial=BLANK) for x in logged], axis=1)
        seated = _Seated(tokens, gathered.coup_of(row_of), size, reading)
        hands, is_guess = seated.hands(first_claims, self._tableau)
        for row in dict.fromkeys(row_of[seated.is_at_fault].tolist()):
            unreadable[gathered.coup_at(row)] |= self._unreadable(rows, row)

        streams, shoes, numbers, opens = labels
        streams, numbers = streams[gathered.firsts], numbers[gathered.firsts]
        starts = np.bincount(gathered.coups[opens[gathered.used]], minlength=size) > 0
        shoes = gathered.pick(shoes, shoes != "", "", -1, remarks_too=True)
        late = self._follow(streams, shoes, numbers, starts)
        lines = np.array(rows.lines)
        for row in own.tolist() if None in wagers else ():
            if wagers[row] is None:
                column = layout.wagers.stakes[0].amount.column
                text = cell_text(rows.columns[column][row])
                unreadable[gathered.coup_at(row)][layout.names[column]] = text
        staked = own if wagers else own[:0]
        return Coups(
            tableau=self._tableau,
            lines=lines[gathered.firsts]
            if layout.shape != "part"
            else gathered.pick(lines, lines > 0, 0, 0, True),
            rows=leads,
            hands=hands,
            burned=seated.held[:, 2],
            unseen=seated.unseen,
            lost=seated.lost,
            is_guess=is_guess & ~seated.lost,
            ordered=not reading.is_order_lost,
            has_cards=reading.has_cards,
            claims=logged,
            tables=np.array(rows.tables, object)[gathered.firsts],
            shoes=shoes,
            numbers=numbers,
            streams=streams,
            starts_shoe=starts,
            late=late,
            unreadable=dict(unreadable),
            columns=rows.columns,
            wager_coups=gathered.coup_of(staked),
            wager_lines=lines[staked],
            wagers=[wagers[row] or () for row in staked.tolist()],
        )

    def _follow(
        self, streams: Array, shoes: Array, numbers: Array, starts: Array
    ) -> dict[int, int]:
        """Fill in the shoes' labels and their starts. Gives the coups that are out of order."""
        if (any(shoes) and not all(shoes)) or (self._shoes and not all(shoes)):
            for index, (stream, shoe) in enumerate(zip(streams.tolist(), shoes, strict=True)):
                shoes[index] = self._shoes[stream] = shoe or self._shoes.get(stream, "")
        elif any(shoes):
            earlier(shoes, streams, self._shoes, "")
        keys = np.array(self._labels.column(shoes.tolist()), object)
        before = earlier(keys, streams, self._shoe_keys, None)
        starts |= (keys != before) & (before != "")
        if not self._reading.numbers_count:
            return {}
        counts = np.array(self._numbers.column(numbers.tolist()))
        before = earlier(counts, streams, self._counts, BLANK)
        starts |= starts_again(before, counts)
        is_late = (counts >= 0) & (counts < before) & ~starts
        return dict(zip(np.flatnonzero(is_late).tolist(), before[is_late].tolist(), strict=True))


def starts_again(before: Array, after: Array) -> Array:
    """Whether coups' numbers show a new shoe. A log may have missed the first few coups."""
    again: Array = (
        (after >= 0) & (after < before) & ((after <= 1) | (after <= 10) & (before - after >= 20))
    )
    return again


class _Gathered:
    """The `used` rows, in order, with the index of the coup that each belongs to."""

    def __init__(
        self, rows: Rows, used: Array, coups: Array, firsts: Array, is_coup: Array, has_cards: Array
    ) -> None:
        self.rows, self.used, self.coups, self.firsts, self.is_coup = (
            rows,
            used,
            coups,
            firsts,
            is_coup,
        )
        self.own = used[is_coup]  # without the remarks
        self.leads = firsts.copy()  # the first row of each that has cards
        self.leads[coups[is_coup & has_cards][::-1]] = used[is_coup & has_cards][::-1]

    def coup_of(self, rows: Array) -> Array:
        by_row = np.zeros(len(self.rows.lines), np.intp)
        by_row[self.used] = self.coups
        found: Array = by_row[rows]
        return found

    def coup_at(self, row: int) -> int:
        return int(self.coups[self.used.searchsorted(row)])

    def pick(
        self, values: Array, counts: Array, default: Any, which: int, remarks_too: bool = False
    ) -> Array:
        """For each coup, the first (0) or last (-1) of its rows' values that counts."""
        chosen = np.flatnonzero(counts[self.used] & (self.is_coup | remarks_too))[
            :: 1 if which else -1
        ]
        picked = np.full(len(self.firsts), default, values.dtype)
        picked[self.coups[chosen]] = values[self.used[chosen]]  # numpy keeps the last of repeats
        return picked


class _Seated:
    """Tokens put in `held[coup, owner, seat]`: Player's, Banker's, burned and merely listed."""

    def __init__(self, tokens: Array, coups: Array, size: int, reading: Reading) -> None:
        self._reading = reading
        first = int(reading.pattern[0] == "B")
        owner_by_mark = np.array([0, 1, 2, 3, first, 1 - first])
        assert FIRST_HAND == PLAYERS + 4
        owners = owner_by_mark[tokens[_latest(tokens >= PLAYERS)] - PLAYERS]
        slots = 4 * coups + owners
        places, seats = np.zeros((2, len(tokens)), np.intp)
        is_card, is_gap = tokens < NO_CARD, tokens == NO_CARD
        seats[is_card] = occurrence(slots[is_card])
        self._gaps = np.full(size, MOST_CARDS - 1 if reading.keeps_places else BLANK)
        if is_gap.any():
            places[is_card | is_gap] = occurrence(slots[is_card | is_gap])
            early = np.flatnonzero(is_gap & (owners == 3) & (places < MOST_CARDS - 1))[::-1]
            self._gaps[coups[early]] = places[early]

        is_burned = owners == 2
        self.unseen = int(((tokens == UNSEEN) & is_burned).sum())
        self.is_at_fault = (tokens == UNREADABLE) | ((tokens == UNSEEN) & ~is_burned)
        self.is_at_fault |= seats >= _MOST_HELD
        if not reading.is_order_lost:  # only a third card can be left out
            self.is_at_fault |= is_card & ~is_burned & (seats < 2) & (places > seats)
        self.lost = np.bincount(coups[self.is_at_fault & ~is_burned], minlength=size) > 0
        is_card &= seats < _MOST_HELD
        width = max(MOST_CARDS, seats[is_card].max(initial=0) + 1)
        self.held = np.full((size, 4, width), NO_CARD, np.uint8)
        self.held.reshape(-1, width)[slots[is_card], seats[is_card]] = tokens[is_card]

    def hands(self, claims: Array, tableau: Tableau) -> tuple[Array, Array]:
        """`[coup, side, seat]`, and whether each coup's hands are a guess."""
        reading, hands, listed = self._reading, self.held[:, :2], self.held[:, 3]
        is_guess = np.zeros(len(hands), bool)
        at = np.flatnonzero(listed[:, 0] != NO_CARD)
        for last in (5, 4, 3):
            if len(at):
                found = referee.split(
                    listed[at], reading.pattern, self._gaps[at], claims[at], tableau
                )
                hands[at], is_guess[at] = found
            if reading.zero != "padding" or last == 3:
                break
            at = at[(listed[at, last] == ANY_TEN) & (listed[at, last + 1 :] == NO_CARD).all(axis=1)]
            at = at[~Play(hands[at], tableau).legal]
            listed[at, last] = NO_CARD
        if reading.zero == "either":
            referee.drop_undrawn_zeros(hands, tableau)
        if reading.is_order_lost:
            referee.put_in_legal_order(hands, tableau)
        return hands, is_guess
