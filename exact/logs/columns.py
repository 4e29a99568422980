"""What a log's headings and options say: where its rows start, and the role of each column."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice, pairwise, permutations, product, zip_longest
from statistics import median
from typing import Any, Literal

from exact.common.errors import InputError, listed, quote
from exact.logs import cells as parse
from exact.logs.cells import card_words, count_cards, is_blank, mostly, read_number
from exact.logs.coups import CLAIMS
from exact.logs.headings import Cells, heading_roles, holds_cards, is_heading, is_of_something_else
from exact.logs.wagers import WAGER_ROLES, Wagers, amount_role, find_wagers
from exact.reading.part import Part, cell_text
from exact.reading.tables import TITLE_ROWS, Body, Chunk, column_advice, column_indices, naming_row

Roles = dict[str, list[int]]  # for each role, the indices of its columns
Asked = dict[str, list[str]]  # for each role, the names and numbers that the user gave

HANDS = ("player", "banker")
CARD_ROLES = (*HANDS, "cards")
LABELS = ("table", "shoe", "coup")
MEANINGS = {
    "player": "Player's cards",
    "banker": "Banker's cards",
    "cards": "cards",
    "suit": "the suit",
    "side": "the side",
    "position": "the card's position",
    "player_total": "Player's total",
    "banker_total": "Banker's total",
    "result": "the result",
    "table": "the table",
    "shoe": "the shoe",
    "coup": "the coup",
    "time": "the time",
    "burn": "burned cards",
    "bet": "the bet",
    "stake": "the stake",
    "net": "the net win",
    "returned": "the amount returned",
}
_TESTED = 200  # the rows whose cells say what a column holds


@dataclass(frozen=True)
class Layout:
    """All that is known of a table before its coups are played.

    A row is a "coup", a "part" of one, a "run" of cards or a run of "results". If no heading names
    the cards, `placements` are where they could be. `maybe` has the columns that could be CLAIMS.
    A list of fixed length in a cell is `spread` over further columns, by its column and place.
    """

    body: Body
    asked: Asked
    spread: tuple[tuple[int, int], ...]
    sample: Chunk
    roles: Roles = field(default_factory=dict)
    maybe: dict[int, str] = field(default_factory=dict)
    shape: Literal["coup", "part", "run", "results"] = "coup"
    placements: tuple[Roles, ...] = ()
    wagers: Wagers = field(default_factory=Wagers)

    def columns(self, *roles: str) -> list[int]:
        return [column for role in roles for column in self.roles.get(role, [])]

    def with_roles(self, roles: Roles) -> "Layout":
        return replace(self, roles=self.roles | roles)

    def with_claims(self, claims: dict[int, str]) -> "Layout":
        more = {role: [x for x in claims if claims[x] == role] for role in CLAIMS}
        return self.with_roles({role: self.columns(role) + more[role] for role in CLAIMS})

    def suggests(self, column: int, key: str) -> bool:
        return any(role.key == key for role, _ in heading_roles(self.names[column]))

    @cached_property
    def names(self) -> list[str]:
        own = list(map(self.body.name, range(self.body.width)))
        return own + [f"{own[column]}.{place + 1}" for column, place in self.spread]

    def spare(self) -> list[int]:
        """The columns that have no role."""
        used = {*self.columns(*self.roles), *self.wagers.columns, *dict(self.spread)}
        return [column for column in range(len(self.names)) if column not in used]

    def open_columns(self) -> list[int]:
        """Those of them whose headings do not name something else."""
        return [x for x in self.spare() if not is_of_something_else(self.names[x])]

    @cached_property
    def carried(self) -> dict[str, int]:
        """The columns that go into the output as they are."""
        read = self.columns(*CARD_ROLES, *CLAIMS, "suit", "side", "position", "burn")
        return self.body.carried([*read, *dict(self.spread)])

    @property
    def has_vectors(self) -> bool:
        return {"case", "shoe_order"} <= set(self.names)

    def cells(self, column: int, most: int = _TESTED) -> list[Any]:
        """The first that are not empty."""
        filled = (cell for cell in self.sample.columns[column] if cell not in ("", None))
        return list(islice(filled, most))

    def rows(self, columns: list[int]) -> list[tuple[Any, ...]]:
        """The first, in these columns."""
        return list(zip(*(self.sample.columns[at][:_TESTED] for at in columns), strict=True))

    def refusal(self, message: str) -> InputError:
        return InputError(f"{self.body.part.name}{message} {self.body.part.encoding_note}".strip())

    def half_a_log(self) -> InputError:
        return self.refusal(
            " seems to hold only one side's cards, two or three to a coup. The odds and the draws "
            "depend on both hands, so join it with the other side's. If both are there, name "
            f"{_their_columns()}"
        )


def _their_columns() -> str:
    by_hand, in_one_list = column_advice(player="2", banker="3"), column_advice(cards="1-6")
    return f"the cards' columns, by heading or number: {by_hand}, or {in_one_list}."


def widened(chunk: Chunk, spread: Sequence[tuple[int, int]]) -> Chunk:
    lists = {at: list(map(_places, chunk.columns[at])) for at in dict(spread)}
    more = [[x[at] if at < len(x) else None for x in lists[of]] for of, at in spread]
    return chunk._replace(columns=[*chunk.columns, *more])


def _places(cell: Any) -> list[Any]:
    items = parse.as_json(cell)
    return list(items) if isinstance(items, list | tuple) else cell_text(cell).split(",")


def _spread(body: Body) -> Iterator[tuple[int, int]]:
    """Lists with more places than a coup has cards, such as six cards and then the totals."""
    for column in range(body.width):
        lists = [_places(cell) for cell in body.column(column)[:20]]
        sizes, items = set(map(len, lists)), (item for each in lists for item in each)
        is_long = len(sizes) == 1 and 6 < min(sizes) <= 20
        if is_long and all(is_blank(item) or count_cards(item) == 1 for item in items):
            yield from ((column, place) for place in range(min(sizes)))


def _suggested(layout: Layout) -> Roles:
    """The columns of each of the ROLES. Plain headings rule out loose ones, but for CLAIMS."""
    names = layout.names
    plain, loose = (defaultdict[str, list[int]](list) for _ in range(2))
    for column in layout.spare():
        if column >= layout.body.width or names[column] == layout.body.part.group:
            continue
        cells = layout.cells(column)
        for role, is_loose in heading_roles(names[column]):
            # "current_shoe" could be a count of its cards, which changes with every coup.
            is_count = is_loose and len(set(map(cell_text, cells))) > 3 + len(cells) / 2
            if role.fits(cells) and not (role.key == "shoe" and is_count):
                is_claim = role.key.endswith(("result", "total"))
                (loose if is_loose and not is_claim else plain)[role.key].append(column)
                break
    found: Roles = defaultdict(list, loose | plain)
    for key, columns in found.items():
        # A field that is null in some records and an object in others leaves an empty column.
        found[key] = [column for column in columns if layout.cells(column)] or columns
    return found


def _only(layout: Layout, role: str, columns: list[int]) -> list[int]:
    if len(columns) > 1 and role not in layout.asked:
        names = [quote(layout.names[column]) for column in columns[:9]]
        if len(set(names)) < len(names):
            names = [f"column {column + 1}" for column in columns[:9]]
        where, advice = listed(names, "or"), column_advice(**{role: "..."})
        raise layout.refusal(f": {MEANINGS[role]} could be in {where}. Give {advice}.")
    return columns


def _hand(layout: Layout, found: Roles, side: str) -> list[int]:
    seats = [_only(layout, side, found[f"{side} {seat}"]) for seat in range(5)]
    first, second, third, *more = seats if seats[0] else seats[1:]
    whole = found[f"{side} cards"] or found[f"{side} hand"] or (third and found[f"{side} first"])
    whole = first + second if first and second else _only(layout, side, whole)
    if not (whole and third) or any(count_cards(x) > 2 for x in layout.cells(whole[0])):
        return whole
    return whole + third + more[0]


def _share(layout: Layout, column: int, sizes: list[int], *wanted: int) -> float:
    """Of the runs of rows that have one label, the share with such a number of cards.

    A label may stand on its first row alone.
    """
    groups, last = [0], None
    for cell, size in zip(layout.sample.columns[column], sizes, strict=False):
        if size and cell not in ("", None, last):
            groups.append(0)
            last = cell
        groups[-1] += size
    return sum(size in wanted for size in groups) / max(1, sum(map(bool, groups)))


def _with_shape(layout: Layout, found: Roles) -> Layout:
    """For cards that are in one list: whether a row has a coup, a part of one, or more."""
    sizes = [sum(map(count_cards, row)) for row in layout.rows(layout.columns("cards"))]
    typical = median([size for size in sizes[: max(1, len(sizes) - 1)] if size] or [4])
    if typical >= 10 and not layout.columns(*CLAIMS):
        return replace(layout, shape="run")
    if typical > 3 or (len(layout.columns("cards")) > 1 and not found["side"]):
        return layout
    named = {role: found[role][:1] for role in ("suit", "side", "position")}
    layout = replace(layout, roles=named | layout.roles, shape="part")
    if layout.asked.get("coup"):
        return layout
    group = [x for x in layout.columns("shoe") if layout.names[x] == layout.body.part.group]
    spare = [x for x in layout.spare() + group if x not in layout.maybe]
    for column in found["coup"] + found["id"] + spare:
        if _share(layout, column, sizes, 4, 5, 6, 7) > (
            0.7 if column not in found["coup"] else 0.4
        ):
            shoe = [] if [column] == group else layout.columns("shoe")
            return layout.with_roles({"coup": [column], "shoe": shoe})
    positions = [read_number(x) for at in layout.columns("position") for x in layout.cells(at)]
    sides = {parse.read_side(x) for at in layout.columns("side") for x in layout.cells(at)}
    if len(sides & {parse.PLAYERS, parse.BANKERS}) == 1:
        raise layout.half_a_log()
    if (sides and typical > 1) or 0 < max(positions, default=0) < 8:
        return layout
    if not sides and (typical > 1 or any(_share(layout, x, sizes, 2, 3) > 0.9 for x in spare)):
        raise layout.half_a_log()
    if layout.columns("side", *CLAIMS):
        advice = column_advice(coup="...")
        raise layout.refusal(f" spreads a coup over rows. Name the column of its label: {advice}.")
    numbered = layout.with_roles({"coup": layout.columns("position"), "position": []})
    return replace(numbered, shape="run")


def _counts(layout: Layout, column: int, within: Sequence[int] = ()) -> bool:
    """Whether a column numbers the rows, though it may start again or repeat a number.

    Rows are counted apart if they differ `within` some other columns.
    """
    runs = defaultdict(list)
    for cell, *others in layout.rows([column, *within]):
        if (number := read_number(cell)) >= 0:
            runs[tuple(map(cell_text, others))].append(number)
    steps = [y - x for numbers in runs.values() for x, y in pairwise(numbers) if y != x]
    return len(steps) > 1 and max(steps.count(1), steps.count(-1)) >= 0.85 * len(steps)


def _coup_label(layout: Layout, found: Roles) -> list[int]:
    """It changes whenever the coup does. Of several, the one that repeats says the most."""
    rows = layout.rows(layout.columns(*CARD_ROLES) or layout.columns("result"))
    filled = [index for index, row in enumerate(rows) if not all(map(is_blank, row))]
    changes = [(above, index) for above, index in pairwise(filled) if rows[above] != rows[index]]

    places = layout.columns("table", "shoe")

    def fits(column: int, *table: int) -> bool:
        cells = layout.rows([column, *table, *places])
        has_digits = re.search("[0-9]", "".join(map(cell_text, layout.cells(column))))
        kept = sum(cells[above] == cells[index] for above, index in changes)
        return bool(has_digits) and kept <= len(changes) / 10

    def variety(column: int) -> int:
        return len(set(map(cell_text, layout.sample.columns[column])))

    def counts(column: int, *table: int) -> bool:
        return fits(column, *table) and _counts(layout, column, [*table, *places])

    is_open = not ("table" in layout.asked or any(map(counts, found["coup"])))
    for column, table in product(found["coup"], layout.open_columns()[:60]) if is_open else ():
        if 8 * variety(table) < len(changes) and counts(column, table):
            name = layout.names[table]
            raise layout.refusal(
                f" seems to mix the coups of several tables, which {quote(name)} tells apart. Give "
                f"{column_advice(table=name)}, or {column_advice(table='')} if there is one table."
            )
    named = sorted(filter(fits, found["coup"]), key=variety)
    first = [x for x in layout.open_columns() if x == layout.spare()[0]]
    counters = [x for x in found["position"] + found["id"] + first if _counts(layout, x)]
    return (named or list(filter(fits, counters + found["id"])))[:1]


def _placements(layout: Layout) -> Iterator[Roles]:
    """Wherever the cards could be, by the cells alone."""
    spare = [x for x in layout.open_columns() if not amount_role(layout.names[x])][:60]
    yield from ({"cards": [x]} for x in spare if holds_cards(4, 6)(layout.cells(x)))
    hands = [x for x in spare if holds_cards(2, 3)(layout.cells(x))][:6]
    yield from ({"player": [x], "banker": [y]} for x, y in permutations(hands, 2))

    always, ever, rows = set(), set(), min(len(layout.sample.lines), _TESTED)
    for column, cells in zip(spare, map(layout.cells, spare), strict=True):
        dealt = [card_words(cell) for cell in cells if count_cards(cell) == 1]
        if len(dealt) > 0.7 * rows and len(set(dealt)) >= min(4, rows // 3):
            always.add(column)
        if column in always or len(dealt) + sum(map(is_blank, cells)) >= 0.9 * len(cells):
            ever.add(column)
    # Of each hand's three places, one may be empty.
    spans = {size: [list(range(x, x + size)) for x in spare] for size in (3, 6)}
    threes, sixes = (
        [x for x in each if set(x) <= ever and 3 * len(always & set(x)) >= 2 * size][:12]
        for size, each in spans.items()
    )
    yield from ({"cards": six} for six in sixes)
    apart = [(x, y) for x, y in permutations(threes, 2) if abs(x[0] - y[0]) > 2]
    yield from ({"player": x, "banker": y} for x, y in apart)


def _is_bare(layout: Layout) -> bool:
    """Whether the spare cells are just cards: a coup a row, or a run of them."""
    filled = [[cell for cell in row if not is_blank(cell)] for row in layout.rows(layout.spare())]
    filled = [row for row in filled if row and not parse.read_remark(" ".join(map(cell_text, row)))]
    sizes = [list(map(count_cards, row)) for row in filled]
    totals = [sum(row) for row in sizes if all(row) and (len(row) == 1 or max(row) == 1)]
    if 2 * len(totals) <= len(filled):
        return False
    if 2 * sum(4 <= total <= 6 for total in totals) > len(filled):
        return True
    texts = [cell_text(cell) for row in filled for cell in row]
    kinds = {word for text in texts for word in card_words(text)}
    # Rows of a few numbers could be a table of anything.
    is_table = len(totals) > 1 and totals[0] < 30 and all(map(str.isdecimal, texts))
    is_run = max(totals) == 1 or (totals[0] >= 10 and not is_table)
    return is_run and sum(totals) >= 12 and len(kinds) >= 6


def _with_unnamed_cards(layout: Layout, found: Roles, is_half: bool) -> Layout:
    if not layout.body.has_header and not layout.spread and _is_bare(layout):
        return _with_shape(layout.with_roles({"cards": layout.spare()}), found)
    if placements := tuple(_placements(layout)):
        return replace(layout, placements=placements)
    if is_half:
        raise layout.half_a_log()
    if sure := [column for column in layout.open_columns() if _surely_cards(layout, column)]:
        layout = _with_shape(layout.with_roles({"cards": sure[:1]}), found)
        if layout.shape != "part" or len(sure) > 1:
            raise layout.refusal(f" does not say whose cards are whose. Name {_their_columns()}")
    return layout


def _with_results_alone(layout: Layout) -> Layout:
    """They may be in a column with any heading, or in runs such as "BPPT"."""
    if not layout.columns("result") and "result" not in layout.asked:
        filled = [x for x in layout.spare() if layout.cells(x)]
        said = [x for x in layout.open_columns() if mostly(parse.is_results, layout.cells(x))]
        said = said or [x for x in filled if mostly(parse.lists_results, layout.cells(x))]
        if len(said) == 1 or said == filled:
            layout = layout.with_roles({"result": said})
    first, *others = list(map(layout.cells, layout.columns("result"))) or [[]]
    return (
        replace(layout, shape="results") if others or mostly(parse.lists_results, first) else layout
    )


def _surely_cards(layout: Layout, column: int) -> bool:
    """By their letters, or by their heading and their variety."""
    cells, name = layout.cells(column), layout.names[column]
    words = {word for cell in cells for word in card_words(cell) if isinstance(word, str)}
    is_named = re.search("(?i)card", name) and len(words) > 12 and max(map(len, words)) < 3
    is_lettered = len({word[0] for word in words} & set("ajqk")) > 1
    return holds_cards(1, 5)(cells) and bool(is_named or is_lettered)


def _layout_of(body: Body, asked: Asked) -> Layout:
    spread = tuple(_spread(body))
    layout = Layout(body, asked, spread, widened(body.first_chunk(), spread))
    names = layout.names
    given = [role for role in asked if role not in WAGER_ROLES]
    given_at = {role: column_indices(asked[role], names, body.part) for role in given}
    if any(column >= len(names) for columns in given_at.values() for column in columns):
        raise layout.refusal(f" has no column past {len(names)} under its header.")
    if layout.spread and set(given_at.get("cards", [])) & set(dict(layout.spread)):
        layout = Layout(body, asked, (), body.first_chunk())
    found = _suggested(layout.with_roles(given_at))
    group = [at for at, name in enumerate(names) if name == body.part.group]
    roles = {side: _hand(layout, found, side) for side in HANDS}
    roles |= {key: found[key][:1] for key in ("table", "burn", "event", "new shoe")}
    roles["shoe"] = _only(layout, "shoe", found["shoe"]) or group
    maybe = {x: f"{side}_total" for side in HANDS for x in found[f"{side} maybe"]}
    for claim in CLAIMS:
        columns = found[claim.replace("_", " ")]
        roles[claim] = columns if len(columns) == 1 else []
        maybe |= dict.fromkeys(columns if len(columns) > 1 else [], claim)
    roles |= given_at
    is_half = False
    if "cards" in asked or not (roles["player"] and roles["banker"]):
        places = [x for at in range(1, 9) for x in _only(layout, "cards", found[f"card {at}"])]
        by_variety = sorted(found["card"], key=lambda x: -len(set(map(cell_text, layout.cells(x)))))
        is_listed = len(places) > 3 or (len(places) > 1 and found["side"])
        cards = places if is_listed else _only(layout, "cards", found["cards"])
        is_half = "cards" not in asked and any(map(layout.cells, roles["player"] + roles["banker"]))
        roles |= {"player": [], "banker": [], "cards": roles.get("cards", cards or by_variety[:1])}
    layout = replace(layout, roles=roles, maybe={x: y for x, y in maybe.items() if y not in asked})
    if roles.get("cards"):
        layout = _with_shape(layout, found)
    if layout.shape != "part" and "coup" not in layout.roles:
        layout = layout.with_roles({"coup": _coup_label(layout, found)})
    if "time" not in asked:
        clocks = [
            x for x in layout.open_columns()[:60] if mostly(parse.has_clock, layout.cells(x)[:20])
        ]
        layout = layout.with_roles({"time": list(dict.fromkeys(found["time"] + clocks))})
    spare = [x for x in layout.spare() if x < body.width and x not in maybe]
    layout = replace(layout, wagers=find_wagers(body, spare, asked))
    if not layout.columns(*CARD_ROLES) and "cards" not in asked:
        layout = _with_unnamed_cards(layout, found, is_half)
    if layout.columns(*CARD_ROLES) or layout.placements:
        return layout
    if is_half:
        raise layout.half_a_log()
    return _with_results_alone(layout)


def _is_data(cells: Cells) -> bool:
    others = [cell for cell in cells if not (count_cards(cell) or parse.is_results(cell))]
    is_all_data = all(read_number(x) != parse.ILLEGIBLE or parse.has_clock(x) for x in others)
    return sum(map(count_cards, cells)) >= 4 or (len(others) < len(cells) and is_all_data)


def names_cards(cells: Cells) -> bool:
    """Whether these are beyond doubt the headings of a log's cards."""
    keys = {role.key for cell in filter(is_heading, cells) for role, _ in heading_roles(cell)}
    pairs = ("card 1", "card 2"), ("player cards", "banker cards"), ("player 1", "banker 1")
    return any(map(keys.issuperset, pairs))


def _is_header(cells: Cells) -> bool:
    """Headings such as c2 are also cards."""
    is_named = sum(map(is_heading, cells)) > sum(read_number(cell) >= 0 for cell in cells)
    return names_cards(cells) or (is_named and sum(map(count_cards, cells)) < 4)


def _body_under(part: Part, index: int) -> Body:
    """A side's name may span three columns, alone or above a row of further headings."""
    body = Body(part, index + 1, has_header=True)
    own = ["" if re.fullmatch(r"Unnamed: \d+", name) else name for name in body.header]
    own += [""] * (body.width - len(own))
    upper = part.head[index - 1][1] if index and not part.has_fields else []
    names = list(own)
    if len({parse.read_side(cell) for cell in upper} - {None}) > 1:
        side = ""
        for at, (above, name) in enumerate(zip_longest(upper[: len(own)], own)):
            keys = {role.key for role, _ in heading_roles(name)}
            if above or keys & {"result", "shoe", "coup", "table", "time"}:
                side = cell_text(above)
            names[at] = f"{side} {name}".strip()
    for at in range(len(own) - 2):
        is_merged = parse.read_side(own[at]) and not (own[at + 1] or own[at + 2])
        if is_merged and all(holds_cards(1, 1)(body.column(x)[:_TESTED]) for x in (at, at + 1)):
            names[at : at + 3] = [f"{own[at]} {seat}" for seat in (1, 2, 3)]
    return body if names == own else Body(part, index + 1, True, names)


def _bodies(part: Part, asked: Asked) -> Iterator[Body]:
    """Under each row that could be the header, and then under none that is understood."""
    # A name with a dot may be that of a place in a list.
    named = {role: [x for x in asked[role] if "." not in x] for role in asked.keys() - WAGER_ROLES}
    rows = [cells for _, cells in part.head[:TITLE_ROWS]]
    if (index := 0 if part.has_fields else naming_row(part, named)) is not None:
        yield _body_under(part, index)
        return
    for index in [index for index, cells in enumerate(rows) if _is_header(cells)][:6]:
        widths = [len(cells) for cells in rows[index + 1 :]]
        is_narrow = part.separator and widths and median(widths) > len(rows[index])
        is_title = is_narrow and sum(map(is_heading, rows[index])) < 2  # as "Cards" could be
        two_rows = [cell for cells in rows[index : index + 2] for cell in cells if cell]
        if not (is_title or all(map(parse.is_results, two_rows))):  # "B" could be a result
            yield _body_under(part, index)
    start = next((index for index, cells in enumerate(rows) if _is_data(cells)), 1)
    above, first = (sum(not is_blank(x) for x in rows[at % len(rows)]) for at in (start - 1, start))
    widest = max(map(len, rows[start:]), default=0)
    has_header = start > 0 and (above == widest if part.separator == " " else above >= first)
    yield Body(part, start, has_header and above > 1)


def rank(layout: Layout) -> int:
    """How surely a table is a log: by its cards' headings, by its cells, or by results alone."""
    cards = layout.columns(*CARD_ROLES)
    if any(map(layout.cells, cards)):
        is_plain = layout.body.has_header or cards == layout.columns(*HANDS)
        return 4 if is_plain and layout.shape != "run" else 3
    if layout.placements:
        return 2
    claims = {*layout.maybe.values(), *(claim for claim in CLAIMS if layout.columns(claim))}
    return int("result" in claims or len(claims) > 1)


def find_layout(part: Part, asked: Asked) -> Layout:
    """The layout under the header that says the most."""
    layouts, faults = [], []
    for body in _bodies(part, asked):
        try:
            if not body.sample:
                raise InputError(f"{part.name} has a header but no coups. Add a row for each.")
            layouts.append(_layout_of(body, asked))
        except InputError as error:
            faults.append(error)
        else:
            if rank(layouts[-1]) == 4 and not _is_header(body.sample[0]):
                break
    best = max(layouts, key=lambda x: (rank(x), len(x.columns(*x.roles))), default=None)
    if best and rank(best) > (2 if faults and len(part.head) > 1 else 0):
        return best
    if faults:
        raise faults[0]
    assert best
    for column in best.spare():
        if best.cells(column) and best.suggests(column, "result"):
            shown = listed([*dict.fromkeys(quote(cell_text(x)) for x in best.cells(column))][:3])
            raise best.refusal(
                f" has no cards, and {quote(best.names[column])} holds {shown}, which does not say "
                "who won. Write the results as Banker, Player and Tie."
            )
    raise best.refusal(f": no cards or results were found. Name {_their_columns()}")
