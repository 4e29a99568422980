"""From a table's rows to its coups, under one reading.

Whatever the shape, a row's cards become tokens, each hand behind a mark that says whose it is. Rows
are then gathered into coups, and the tokens of a whole chunk take their seats at once.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count, pairwise, repeat
from typing import Any, Literal

import numpy as np

from exact.common.errors import InputError, quote
from exact.engine.arithmetic import Array
from exact.game.coup import MOST_CARDS, outside_cards
from exact.game.tableau import Tableau
from exact.logs import cells as parse
from exact.logs import coups as referee
from exact.logs.cells import BLANK, ILLEGIBLE, NO_CARD, UNREADABLE, UNSEEN, Memo, Remark, Spelling
from exact.logs.columns import CARD_ROLES, LABELS, Layout
from exact.logs.coups import CLAIMS, ORDERS, Coups, earlier, occurrence
from exact.reading.part import cell_text, label
from exact.reading.tables import Chunk

MOST_ROWS = 1000  # over which one coup may be spread
_MOST_HELD = 40  # cards in a hand, or burned before a coup
_DECK = 52  # a bare line with more cards than this is a shoe of its own
_END = 255  # of a row's tokens
_NOT_CARDS = bytes(range(NO_CARD, _END))
_OPENS_SHOE = {"1", "true", "yes", "y", "new shoe", "new_shoe", "shoe start", "shoe_start"}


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
    usual_texts: frozenset[str] = frozenset()  # events and remarks that coups have too


class _Rows(dict[Any, Array]):
    """Arrays with an entry for each row: its cells by their column, and what they say by name."""

    def take(self, rows: Any) -> "_Rows":
        return _Rows({key: values[rows] for key, values in self.items()})

    def then(self, other: "_Rows") -> "_Rows":
        return _Rows({key: np.concatenate([self[key], other[key]]) for key in other})

    def text(self, row: int) -> str:
        cells = (values[row] for key, values in self.items() if isinstance(key, int))
        return " ".join(filter(None, map(cell_text, cells)))


@dataclass
class _Run:
    """A shoe that is logged as a run of cards, and those of them that are in no coup yet."""

    shoe: str = ""
    is_fresh: bool = True
    line: int = 0
    number: int = BLANK
    cards: bytearray = field(default_factory=bytearray)


def _objects(values: Iterable[Any]) -> Array:
    return np.fromiter(values, object)  # np.array would take lists and bytes apart


def _repeated(value: object, size: int) -> Array:
    return _objects([value]).repeat(size)


def _flat(tokens: Iterable[bytes]) -> tuple[Array, Array]:
    """Some rows' tokens in one array, and the index of the row that each is from."""
    flat = np.frombuffer(bytes([_END]).join(tokens), np.uint8)
    sizes = np.diff(np.flatnonzero(flat == _END), prepend=-1, append=len(flat)) - 1
    return flat[flat != _END], np.arange(len(sizes)).repeat(sizes)


def _latest(is_set: Array) -> Array:
    """For each index, the last one so far that is set, or else 0."""
    latest: Array = np.maximum.accumulate(np.where(is_set, np.arange(len(is_set)), 0))
    return latest


def _same_as_above(values: Array) -> Array:
    return np.concatenate([[False], values[1:] == values[:-1]])[: len(values)]


def _fill(labels: Array, keys: Array, latest: dict[str, str]) -> None:
    """An empty label continues the last one with the same key."""
    if labels.all():
        latest.update(zip(keys.tolist(), labels.tolist(), strict=True))
    elif labels.any() or any(latest.values()):
        for row, key in enumerate(keys):
            labels[row] = latest[key] = labels[row] or latest.get(key, "")


def starts_again(before: Array, after: Array) -> Array:
    """Whether coups' numbers show a new shoe. A log may have missed the first few coups."""
    is_early = (after <= 1) | (after <= 10) & (before - after >= 20)
    again: Array = (after >= 0) & (after < before) & is_early
    return again


class Reader:
    """One pass over a table. Readers of the same spelling may share its `memo`."""

    def __init__(self, reading: Reading, tableau: Tableau, memo: Memo[bytes] | None = None) -> None:
        self._reading, self._layout, self._tableau = reading, reading.layout, tableau
        self._cards = reading.spelling.memo() if memo is None else memo
        self._one_card = Memo(self._alone)
        self._sides = Memo(lambda side: bytes([parse.read_side(side) or UNREADABLE]))
        self._counts, self._shoe_keys = Memo(parse.read_count), Memo(lambda x: hash(label(x)))
        self._tickets = self._layout.wagers.memo()
        self._claims: dict[int, Memo[int]] = {}
        self._streams: dict[Any, int] = defaultdict(count().__next__)
        self._latest: dict[str, dict[Any, Any]] = defaultdict(dict)  # what the last chunk left
        self._waiting: dict[str, tuple[bool, bytes]] = {}  # by table: a shuffle, and burned cards
        self._runs: dict[str, _Run] = {}
        self._opening: Any = None  # the position and side of a coup's first card
        self.first_remark = self.leftover = ""

    def coups(self, chunks: Iterable[Chunk]) -> Iterator[Coups]:
        """Rows that the next chunk may add to are held back for it."""
        held = None
        for chunk, following in pairwise(chain(chunks, [None])):
            assert chunk is not None
            rows = _Rows(enumerate(map(_objects, chunk.columns)))
            rows["row"], rows["line"] = np.arange(len(chunk.lines)), np.array(chunk.lines)
            if self._layout.shape == "results":
                rows = self._a_result_each(rows, chunk.surplus)
            rows = self._without_remarks(self._parsed(rows, chunk.surplus))
            if self._layout.shape == "run":
                rows = self._dealt(rows)
            rows = held.then(rows) if held else rows
            coup_of, whole = self._gathered(rows, is_last=following is None)
            held = rows.take(coup_of >= whole)
            if whole:
                yield self._coups(rows.take(coup_of < whole), coup_of[coup_of < whole])
        for run in self._runs.values():
            self._note_leftover(run)

    def _a_result_each(self, rows: _Rows, surplus: dict[int, list[Any]]) -> _Rows:
        """A row for each result of a run. They all go in the first column of results."""
        columns, found = self._layout.columns("result"), list[tuple[int, Any]]()
        for row, line in enumerate(rows["line"]):
            cells = [*(rows[column][row] for column in columns), *surplus.get(row, ())]
            if parse.is_remark(cells):
                found.append((row, " ".join(map(cell_text, cells))))
            elif any(
                before and not after for before, after in pairwise(map(parse.is_blank, cells))
            ):
                raise InputError(
                    f"{self._layout.body.part.place(line)}: the results have gaps, as a road "
                    "does, so their order is not known. List them in the order dealt."
                )
            else:
                filled = (each for each in cells if not parse.is_blank(each))
                found += [(row, result) for each in filled for result in parse.results_in(each)]
        rows = rows.take([row for row, _ in found])
        for column in self._layout.columns("result", "coup"):
            rows[column][:] = ""
        rows[columns[0]] = _objects(result for _, result in found)
        return rows

    def _alone(self, card: Any) -> bytes:
        (tokens,) = self._cards.column([card])
        return tokens if len(tokens) == 1 else bytes([UNREADABLE])

    def _tokens(self, role: str, cells: Sequence[Any]) -> list[bytes]:
        """In a column for one card, two are a slip."""
        is_a_seat = len(self._layout.columns(role)) > 2 and self._layout.body.has_header
        memo = self._one_card if is_a_seat and role != "burn" else self._cards
        return (self._sides if role == "side" else memo).column(cells)

    def _claim_memo(self, role: str, column: int, first: Array) -> Memo[int]:
        if codes := self._reading.codes.get(column):
            return Memo(lambda x: BLANK if parse.is_blank(x) else codes.get(label(x), ILLEGIBLE))
        if role == "result":
            return Memo(parse.read_result)
        are_sums = 4 * sum(parse.read_total(x) != parse.read_number(x) for x in first) > len(first)
        return Memo(parse.read_total if are_sums and len(first) > 3 else parse.read_number)

    def _parsed(self, rows: _Rows, surplus: dict[int, list[Any]]) -> _Rows:
        layout, size = self._layout, len(rows["line"])
        blank = _repeated("", size)

        def cells_of(*roles: str) -> list[list[Any]]:
            return [rows[column].tolist() for column in layout.columns(*roles)]

        parts: list[Iterable[bytes]] = []
        for role, mark in zip(
            CARD_ROLES, (parse.PLAYERS, parse.BANKERS, parse.LISTED), strict=True
        ):
            if cards := cells_of(role):
                for suits in cells_of("suit"):
                    pairs = zip(cards[0], suits, strict=True)
                    cards = [[rank if parse.is_blank(x) else (rank, x) for rank, x in pairs]]
                parts.append(repeat(bytes([mark]), size))
                parts += (self._tokens("side", each) for each in cells_of("side"))
                parts += (self._tokens(role, each) for each in cards)
        tokens = _objects(map(b"".join, zip(*parts, strict=True)) if parts else [b""] * size)
        for row, more in surplus.items() if parts else ():
            tokens[row] += b"".join(self._cards.column(more))
        burned = _repeated(b"", size)
        for each in cells_of("burn"):
            burned += _objects(self._tokens("burn", each))
        for role in (*LABELS, "event"):
            texts = [parse.texts_of(rows[column]) for column in layout.columns(role)]
            joined = map(str.strip, map(" ".join, zip(*texts, strict=True)))
            rows[role] = _objects(joined) if len(texts) > 1 else (texts or [blank])[0].copy()
        for row in range(size) if layout.columns("side", "event") else ():
            if parse.BURNED in tokens[row][:2] or rows["event"][row].lower().startswith("burn"):
                burned[row] += bytes(token for token in tokens[row] if token < parse.PLAYERS)
                tokens[row] = b""
            elif layout.columns("side") and tokens[row][2:] == bytes([NO_CARD]):
                tokens[row] = b""
        rows["tokens"], rows["burned"], rows["result"] = tokens, burned, np.full(size, BLANK)

        for role in CLAIMS:
            for column in layout.columns(role):
                if column not in self._claims:
                    self._claims[column] = self._claim_memo(role, column, rows[column][:100])
                rows[role, column] = self._claims[column].array(rows[column])
                if role == "result":
                    rows[role] = np.maximum(rows[role], rows[role, column])
        bets = list(zip(*(rows[x].tolist() for x in layout.wagers.columns), strict=True))
        rows["tickets"] = _objects(self._tickets.column(bets)) if bets else _repeated((), size)
        return rows

    def _remark(self, rows: _Rows, row: int) -> Remark | None:
        """None for a coup. In doubt a row is one, with no cards, which is a problem."""
        layout, usual = self._layout, self._reading.usual_texts
        others = set(range(len(layout.names))) - set(layout.columns(*LABELS))
        texts = [x for at in sorted(others) if (x := cell_text(rows[at][row])) and x not in usual]
        labels = [rows[role][row] for role in LABELS if rows[role][row]]
        # Beside other cells, "Shoe 2" is just the label of the row's shoe.
        labels = [x for x in labels if not (texts and any(map(str.isdigit, x)))]
        if found := list(filter(None, map(parse.read_remark, [" ".join(texts), *texts, *labels]))):
            return max(found)
        if not rows.text(row).strip("-– "):  # a rule under the header
            return Remark()
        if UNREADABLE in rows["burned"][row]:
            return None
        if layout.columns("event") and rows["event"][row] not in usual:
            return Remark()
        says_more = any(rows[x, at][row] != BLANK for x in CLAIMS for at in layout.columns(x))
        if says_more or rows["tickets"][row] or UNREADABLE in rows["tokens"][row]:
            return None
        if layout.columns("coup"):
            return None if rows["coup"][row] and layout.shape != "part" else Remark()
        is_burn = rows["burned"][row].replace(bytes([NO_CARD]), b"")
        is_none = (labels and not texts) or is_burn or self._reading.joins_doubles
        return Remark() if is_none else None

    def _without_remarks(self, rows: _Rows) -> _Rows:
        """What a remark says of the shoe goes to the next row at its table."""
        reading, size = self._reading, len(rows["line"])
        tokens, row_of = _flat(rows["tokens"].tolist())
        sizes = np.bincount(row_of[tokens < NO_CARD], minlength=size)
        is_spoiled = np.bincount(row_of[tokens == UNREADABLE], minlength=size) > 0
        rows["has cards"], rows["opens"] = (sizes > 0) | is_spoiled, np.zeros(size, bool)
        # With no header, a tally such as "Banker: 30" may stand where results do.
        has_result = (rows["result"] >= 0) & (self._layout.body.has_header or not reading.has_cards)
        is_coup = np.where(rows["has cards"], ~is_spoiled | (sizes > 3), has_result)
        doubts = np.flatnonzero(~is_coup).tolist()
        remarks = {row: remark for row in doubts if (remark := self._remark(rows, row))}
        for row, remark in remarks.items():
            where = f"{self._layout.body.part.unit} {rows['line'][row]}"
            self.first_remark = self.first_remark or f"{where}, {quote(rows.text(row), 30)}"
            rows["shoe"][row] = rows["shoe"][row] or ("" if reading.backwards else remark.shoe)
        _fill(rows["table"], _repeated("", size), self._latest["table"])
        _fill(rows["shoe"], rows["table"], self._latest["shoe"])
        for row, table in enumerate(rows["table"] if remarks or self._waiting else ()):
            if row in remarks or table in self._waiting:
                opens, burned = self._waiting.pop(table, (False, b""))
                burned += rows["burned"][row]
                if row in remarks:
                    self._waiting[table] = opens or remarks[row].starts_shoe, burned
                rows["opens"][row], rows["burned"][row] = opens, burned
        return rows.take(np.delete(np.arange(size), list(remarks))) if remarks else rows

    def _dealt(self, rows: _Rows) -> _Rows:
        """A row for each coup that the tableau deals from a run of cards."""
        layout, found = self._layout, []
        outside = bytes(map(parse.CARDS.index, outside_cards(self._tableau)))
        longest = 9 if layout.body.has_header else _DECK  # bare text may only be wrapped
        named = (rows[x].tolist() for x in ("line", "tokens", "opens", *LABELS))
        for row, (line, tokens, opens, table, shoe, coup) in enumerate(zip(*named, strict=True)):
            if UNREADABLE in tokens or UNSEEN in tokens:
                raise InputError(
                    f"{layout.body.part.place(line)}: "
                    f"{quote(next(iter(self._unreadable(rows, row).values())))} is not a card, so "
                    "no later coup of the run can be dealt. Mend it."
                )
            more, number = tokens.translate(None, _NOT_CARDS), self._counts[coup]
            opens |= len(more) > longest and not layout.columns("shoe")
            run = self._runs.setdefault(table, _Run(shoe))
            if opens or shoe != run.shoe or 0 <= number < run.number:
                self._note_leftover(run)
                run = self._runs[table] = _Run(shoe)
            run.line, run.number = run.line if run.cards else line, number
            run.cards += more
            while size := referee.size_of_coup(cards := outside + run.cards[:6], self._tableau):
                found.append((row, run.line, run.is_fresh, bytes([parse.LISTED]) + cards[:size]))
                del run.cards[: size - len(outside)]
                run.line, run.is_fresh = line, False
        at, lines, fresh, dealt = zip(*found, strict=True) if found else [()] * 4
        rows = rows.take(list(at))
        rows["line"][:], rows["opens"][:], rows["tokens"] = lines, fresh, _objects(dealt)
        rows["coup"][:], rows["burned"][_same_as_above(rows["row"])] = "", b""
        return rows

    def _note_leftover(self, run: _Run) -> None:
        if run.cards and not self.leftover:
            cards = " ".join(str(parse.CARDS[token]) for token in run.cards)
            self.leftover = (
                f"At {self._layout.body.part.unit} {run.line}, a run ends with {cards}, which is "
                "no whole coup. Those cards stay in the shoe."
            )

    def _gathered(self, rows: _Rows, is_last: bool) -> tuple[Array, int]:
        """The index of each row's coup, and how many of the coups can have no more rows."""
        size = len(rows["line"])
        keys: Any = rows["table"].tolist()
        if self._reading.mixes_shoes:
            keys = zip(keys, rows["shoe"], strict=True)
        rows["stream"] = np.fromiter(map(self._streams.__getitem__, keys), np.intp, size)
        order = np.argsort(rows["stream"], kind="stable")
        by_table = rows.take(order) if len(self._streams) > 1 else rows
        is_same_table = _same_as_above(by_table["stream"])
        goes_on = is_same_table & self._goes_on(by_table) & ~by_table["opens"]
        if goes_on.any():
            goes_on &= _same_as_above(by_table["shoe"])
        firsts, coup_of = order[~goes_on], np.empty_like(order)
        coup_of[order] = np.argsort(np.argsort(firsts))[np.cumsum(~goes_on) - 1]
        lasts = coup_of[order[~np.roll(is_same_table, -1)]]
        may_go_on = (np.sort(firsts)[lasts] >= size - MOST_ROWS) & (not is_last)
        return coup_of, int(lasts[may_go_on].min(initial=len(firsts)))

    def _goes_on(self, rows: _Rows) -> Array:
        """Whether each row is about the same coup as the one above it."""
        layout, numbers, has_cards = self._layout, rows["coup"], rows["has cards"]
        is_numbered, joins_doubles = numbers != "", self._reading.joins_doubles
        if layout.shape == "part" and layout.columns("coup"):
            return _same_as_above(numbers[_latest(is_numbered)])
        if layout.shape == "part":
            places = list(zip(*map(rows.get, layout.columns("position", "side")), strict=True))
            self._opening = self._opening or next(iter(places), None)
            return np.array([place != self._opening for place in places], bool)
        # A row for a further bet may leave out the cards, and the number too.
        results = rows["result"]
        is_further = ~is_numbered & ~has_cards & (results == BLANK)
        is_further &= bool(layout.wagers.stakes and (layout.columns("coup") or joins_doubles))
        goes_on = is_numbered & _same_as_above(numbers[_latest(~is_further)])
        is_double = goes_on | (joins_doubles & has_cards)
        if is_double.any():
            above, tokens = np.roll(_latest(has_cards | ~(goes_on | is_further)), 1), rows["tokens"]
            agrees = (results == BLANK) | (np.roll(results, 1) == BLANK) | _same_as_above(results)
            has_same_cards = (tokens == tokens[above]) | (goes_on & ~has_cards[above])
            goes_on = is_double & np.where(has_cards, has_same_cards, agrees)
        return np.asarray(goes_on | is_further)

    def _unreadable(self, rows: _Rows, row: int) -> dict[str, str]:
        """The cells of a row whose cards cannot be read."""
        layout, found = self._layout, []
        for role in (*CARD_ROLES, "burn", "side"):
            for column in layout.columns(role):
                (tokens,) = self._tokens(role, [rows[column][row]])
                found += [column] * (UNREADABLE in tokens or (UNSEEN in tokens and role != "burn"))
        # Otherwise a suit is at fault, or a first or second card is missing.
        others = layout.columns("suit") or layout.columns(*CARD_ROLES)
        found = found or ([x for x in others if parse.is_blank(rows[x][row])] or others)[:1]
        return {layout.names[column]: cell_text(rows[column][row]) for column in found}

    def _coups(self, rows: _Rows, coup_of: Array) -> Coups:
        layout, reading = self._layout, self._reading
        order = np.arange(len(coup_of))
        firsts = np.flatnonzero(np.diff(np.maximum.accumulate(coup_of), prepend=-1))

        def last(values: Array, among: Array) -> Array:
            """For each coup, the value of its last row among these, or else of its first row."""
            found: Array = values[firsts]
            found[coup_of[among]] = values[among]  # numpy keeps the last of repeated indices
            return found

        leads = sources = last(order, order[rows["has cards"]][::-1])
        if layout.shape == "part":
            sources = order = order[::-1] if reading.is_reversed_within else order
            for column in layout.columns("position"):
                sources = order = np.argsort(self._counts.array(rows[column]), kind="stable")
        claims, unreadable = [], defaultdict[int, dict[str, str]](dict)
        for role in CLAIMS:
            logged = []
            for column in layout.columns(role):
                said = rows[role, column]
                for row in np.flatnonzero(said == ILLEGIBLE):
                    unreadable[coup_of[row]][layout.names[column]] = cell_text(rows[column][row])
                among = order[said[order] >= 0]
                if layout.shape != "part" and len(order) > len(firsts):  # every row must be right
                    among = among[np.argsort(said[among])]
                    logged.append(last(said, among[::-1]))
                logged.append(last(said, among))  # with a card a row, totals may be running ones
            claims.append(np.array(logged, np.int64).reshape(-1, len(firsts)))

        burners = np.flatnonzero(rows["burned"])
        burners = np.intersect1d(burners, [*sources, *firsts]) if len(burners) else burners
        burned = (bytes([parse.BURNED]) + each for each in rows["burned"][burners])
        tokens, source = _flat(chain(rows["tokens"][sources].tolist(), burned))
        row_of = np.concatenate([sources, burners])[source]
        seated = _Seated(tokens, coup_of[row_of], len(firsts), reading)
        for row in dict.fromkeys(row_of[seated.is_at_fault].tolist()):
            unreadable[coup_of[row]] |= self._unreadable(rows, row)
        hands, is_guess = seated.hands(referee.highest(claims), self._tableau)

        own = rows.take(firsts) if len(firsts) < len(order) else rows
        starts, late = self._shoe_starts(own)
        return Coups(
            tableau=self._tableau,
            lines=own["line"],
            rows=rows["row"][leads],
            hands=hands,
            burned=seated.held[:, 2],
            unseen=seated.unseen,
            lost=seated.lost,
            is_guess=is_guess & ~seated.lost,
            ordered=not reading.is_order_lost,
            has_cards=reading.has_cards,
            claims=claims,
            labels={role: own[role] for role in LABELS},
            streams=own["stream"],
            starts_shoe=starts,
            late=late,
            unreadable={int(index): cells for index, cells in unreadable.items()},
            carried={name: rows[column][leads] for name, column in layout.carried.items()},
            bets=referee.BetRows(coup_of, rows["line"], rows["tickets"], layout.wagers.pay_role),
        )

    def _require_no_stray_shoe(self, coups: _Rows, keys: Array, is_new: Array) -> None:
        """A slip in one coup's label would put its cards in a shoe of their own.

        It shows as a lone word among numbers, or as a label that interrupts another shoe's count.
        """
        labels, numbers = coups["shoe"], coups["coup"]
        different, firsts, sizes = np.unique(keys, return_index=True, return_counts=True)
        lone = np.sort(firsts[(sizes == 1) & is_new[firsts]]).tolist()
        # Where shoes are mixed or short, a label may well stand alone.
        are_in_turn = np.count_nonzero(keys[1:] != keys[:-1]) < len(different) + len(lone)
        for at in lone if are_in_turn and 2 * len(different) < len(keys) else ():
            around = [x for x in (at - 1, at + 1) if 0 <= x < len(keys)]
            is_word = parse.read_number(labels[at]) < 0 and labels[at] != ""
            is_odd = is_word and all(parse.read_number(labels[x]) >= 0 for x in around)
            steps = [self._counts[numbers[x]] - self._counts[numbers[at]] for x in around]
            interrupts = steps == [-1, 1] and keys[at - 1] == keys[at + 1]
            if (is_odd or interrupts) and len(set(coups["table"][[at, *around]])) == 1:
                raise InputError(
                    f"{self._layout.body.part.place(coups['line'][at])}: only this coup has the "
                    f"shoe {quote(labels[at])}, beside coups of shoe {quote(labels[around[0]])}. "
                    "If that is a slip, mend it; if not, take the row out."
                )

    def _shoe_starts(self, coups: _Rows) -> tuple[Array, dict[int, int]]:
        """Whether each coup starts a shoe; and for those out of order, the number before theirs."""
        keys, streams = self._shoe_keys.array(coups["shoe"]), coups["stream"]
        before = earlier(keys, streams, self._latest["key"], BLANK)
        self._require_no_stray_shoe(coups, keys, keys != before)
        starts = coups["opens"] | ((keys != before) & (before != hash("")))
        for column in self._layout.columns("new shoe", "event"):
            starts |= [flag in _OPENS_SHOE for flag in Memo(label).column(coups[column])]
        if not self._reading.numbers_count:
            return starts, {}
        numbers = self._counts.array(coups["coup"])
        before = earlier(numbers, streams, self._latest["number"], BLANK)
        starts |= starts_again(before, numbers)
        late = np.flatnonzero((numbers >= 0) & (numbers < before) & ~starts)
        return starts, dict(zip(late.tolist(), before[late].tolist(), strict=True))


class _Seated:
    """Tokens put in `held[coup, owner, seat]`: Player's, Banker's, burned and merely listed."""

    def __init__(self, tokens: Array, coups: Array, size: int, reading: Reading) -> None:
        self._reading, self._pattern = reading, ORDERS.get(reading.order, reading.order)
        first = int(self._pattern[0] == "B")
        owner_by_mark = np.array([0, 1, 2, 3, first, 1 - first])  # from PLAYERS to SECOND_HAND
        owners = owner_by_mark[tokens[_latest(tokens >= parse.PLAYERS)] - parse.PLAYERS]
        slots, is_burned = 4 * coups + owners, owners == 2
        places, seats = np.zeros((2, len(tokens)), np.intp)
        is_card, is_gap = tokens < NO_CARD, tokens == NO_CARD
        seats[is_card] = occurrence(slots[is_card])
        self._gaps = np.full(size, MOST_CARDS - 1 if reading.keeps_places else BLANK)
        if is_gap.any():
            places[is_card | is_gap] = occurrence(slots[is_card | is_gap])
            early = np.flatnonzero(is_gap & (owners == 3) & (places < MOST_CARDS - 1))[::-1]
            self._gaps[coups[early]] = places[early]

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
        is_guess, at = np.zeros(len(hands), bool), np.flatnonzero(listed[:, 0] != NO_CARD)
        for size in (6, 5, 4) if reading.zero == "padding" else (6,):
            if size < MOST_CARDS:  # a last 0 is dropped from the coups that are not yet legal
                is_last = (listed[at, size + 1 :] == NO_CARD).all(axis=1)
                is_legal = referee.Play(hands[at], tableau).legal
                at = at[is_last & (listed[at, size] == referee.ANY_TEN) & ~is_legal]
                listed[at, size] = NO_CARD
            if len(at):
                found = referee.split(
                    listed[at], self._pattern, self._gaps[at], claims[at], tableau
                )
                hands[at], is_guess[at] = found
        if reading.zero == "either":
            referee.drop_undrawn_zeros(hands, tableau)
        if reading.is_order_lost:
            referee.put_in_legal_order(hands, tableau)
        return hands, is_guess
