"""Finding where a hand log starts, and what its columns are, with a header or without one."""

from dataclasses import dataclass, field
from itertools import pairwise

from exact.common.errors import InputError, located, quote
from exact.game.coup import MOST_CARDS
from exact.logs.card_words import count_cards, read_cards
from exact.logs.headings import heading_role, usual_role
from exact.logs.log_words import mostly, read_total, read_winner
from exact.logs.markers import is_marker_text
from exact.logs.roles import ROLES, SIDES, WAGER_ROLES, Roles, named_roles
from exact.pricing.shoes.count_words import is_number
from exact.reading.columns import TITLE_ROWS, Body, column_advice, naming_row, places
from exact.reading.rows import RowFile

Asked = dict[str, list[str]]  # for each role, the names and numbers that the user gave

_CARRIED_TOO = ("table", "shoe", "coup", *WAGER_ROLES)
_OF_NO_SIDE = ("result", "shoe", "coup")

_SHORTEST_RUN = 12  # fewer cards in a row could be one coup with its number, totals and stakes


@dataclass(frozen=True)
class LogLayout:
    """With `to_the_end`, the cards run on to the end of each row.

    Where a column lists records, `keys` has the field that fills a role, by the role and the place.
    """

    body: Body
    roles: Roles
    asked: Asked
    to_the_end: bool = False
    keys: dict[tuple[str, int], str] = field(default_factory=dict)

    def columns(self, *roles: str) -> list[int]:
        return [place for role in roles for place in self.roles.get(role, [])]

    def headings(self, role: str) -> list[str]:
        return [
            ".".join(filter(None, [self.body.name(place), self.keys.get((role, place))]))
            for place in self.columns(role)
        ]

    def names(self, role: str) -> str:
        return ", ".join(self.headings(role))

    def is_of_vectors(self) -> bool:
        """Whether it has the columns that `vectors` writes, in any format."""
        return {"case", "shoe_order"} <= self.unused().keys()

    def carried(self) -> dict[str, int]:
        """The columns that go into the output as they are, by name."""
        roles = [role for role in self.roles if role not in _CARRIED_TOO]
        return self.body.carried(self.columns(*roles))

    def unused(self) -> dict[str, int]:
        return self.body.carried(self.columns(*self.roles))

    def described(self, but: tuple[str, ...]) -> list[str]:
        """A phrase for each role but those, and one for the columns that have none."""
        roles = [role for role in ROLES if self.roles.get(role) and role not in but]
        phrases = [f"{ROLES[role]} in {self.names(role)}" for role in roles]
        if unused := self.unused():
            phrases.append(f"not used: {', '.join(unused)}")
        return phrases


def _name_them() -> str:
    by_hand = column_advice(player="2", banker="3")
    in_one_list = column_advice(cards="1-6")
    return f"the columns, by name or number: {by_hand}, or {in_one_list} for cards in deal order."


def _is_header(cells: list[str]) -> bool:
    roles = [role for role in map(heading_role, cells) if role]
    if len(roles) <= sum(map(str.isdecimal, cells)):
        return False
    if {"player cards", "banker cards"} <= set(roles):  # even beside a bet named 88-89-98-99
        return True
    is_coup = sum(map(count_cards, cells)) >= 4  # c2 is also a club
    return not is_coup or {"card 1", "card 2", "card 3"} <= set(roles)


def _first_coup(file: RowFile) -> int | None:
    """The first row that is mostly cards. Rows above it are titles."""
    for at, (_, cells) in enumerate(file.head):
        read = [read_cards(cell) for cell in cells]
        held = sum(map(count_cards, cells))
        if held > 2 * read.count(None) or held >= 4:
            return at
    return None


def _counts_up(rows: list[list[str]]) -> bool:
    """Whether the first column numbers the rows."""
    numbers = [read_total(cells[0].rstrip(".:)")) for cells in rows[:20]]
    steps = (above is not None and number == above + 1 for above, number in pairwise(numbers))
    return len(numbers) > 2 and all(steps)


def _is_one_coup(sizes: list[int]) -> bool:
    """Whether cells with so many cards each are a coup in deal order."""
    if not 4 <= sum(sizes) <= MOST_CARDS:
        return False
    return max(sizes) == sum(sizes) or (sizes[:4] == [1] * 4 and max(sizes) == 1)


def _has_a_gap(sizes: list[int]) -> bool:
    """An empty cell among the first four shows that the cards are grouped by hand."""
    return sum(sizes) >= 4 and 0 in sizes[:4] and max(sizes) == 1


def _is_a_run(rows: list[list[str]]) -> bool:
    """Whether the rows are nothing but cards from a shoe, with no regard to coups."""
    filled = [[cell for cell in cells if cell] for cells in rows]
    if any(len(cells) > 1 and max(map(count_cards, cells)) > 1 for cells in filled):
        return False
    cells = [cell for row in filled for cell in row]
    cards = [card for cell in cells for card in read_cards(cell) or ()]
    if len(cards) < _SHORTEST_RUN or len(set(cards)) < 6 or not mostly(read_cards, cells):
        return False
    widths = [sum(map(count_cards, row)) for row in filled]
    if max(widths) == 1:
        return True
    # Rows of a few numbers could be a table of anything.
    is_table = len(rows) > 1 and widths[0] < 30 and all(map(str.isdecimal, cells))
    return widths[0] >= 10 and not is_table and all(map(count_cards, cells[: widths[0]]))


def _numbered_columns(file: RowFile, start: int, asked: Asked) -> LogLayout:
    above = file.head[start - 1][1] if start else []
    has_header = sum(map(bool, above)) >= sum(map(bool, file.head[start][1])) > 1
    roles = {role: places(parts, [], file) for role, parts in asked.items()}
    return LogLayout(Body(file, start, has_header), roles, asked)


def _bare_cards(file: RowFile, start: int) -> LogLayout:
    """With no header and no columns named, the rows must be coups in deal order or a run."""
    body = Body(file, start, has_header=False)
    sample = [cells for cells in body.sample if not is_marker_text(" ".join(cells))]
    first = int(_counts_up(sample))
    rows = [cells[first:] for cells in sample]
    readable = [cells for cells in rows if None not in map(read_cards, cells)]
    sizes = [list(map(count_cards, cells)) for cells in readable]
    # Cards under a heading that is not understood may be in any order.
    headed = start and sum(map(bool, file.head[start - 1][1])) >= 4 and file.separator != " "
    are_coups = 2 * sum(map(_is_one_coup, sizes)) > len(rows) and not any(map(_has_a_gap, sizes))
    if headed or not (are_coups or _is_a_run(rows)):
        raise InputError(f"{file.name}: cannot tell whose cards are whose. Name {_name_them()}")
    roles = {"cards": list(range(first, body.width))}
    return LogLayout(body, roles, {}, to_the_end=True)


def _is_results(cell: str) -> bool:
    return bool(read_winner(cell)) or (len(cell) > 3 and set(cell.upper()) <= set("BPT "))


def _unknown_spelling(file: RowFile) -> InputError | None:
    """The refusal of a file whose header names both hands, but whose cards cannot be read."""
    for at in _possible_headers(file):
        body = Body(file, at + 1, has_header=True)
        unread = {}
        for place, name in enumerate(body.names):
            side, _, part = (heading_role(name) or "").partition(" ")
            cells = body.column(place)
            if part in ("hand", "cards") and mostly(_is_misspelled, cells):
                unread[side] = (body.name(place), next(filter(_is_misspelled, cells)))
        if len(unread) == len(SIDES):
            name, cell = unread["player"]
            return InputError(
                f"{file.name}: {quote(cell)} in {quote(name)} cannot be read as cards. Write a "
                "hand as in 'K 9 3' or 'Kh 9s', with any total in a column of its own. If the "
                f"cards are elsewhere, name {_name_them()}"
            )
    return None


def _is_misspelled(cell: str) -> bool:
    """Whether a cell could be a hand, though it is not read as one. A bare number is a total."""
    return not count_cards(cell) and not is_number(cell) and any(map(str.isdigit, cell))


def _no_coups(file: RowFile) -> InputError:
    return InputError(f"{file.name} has a header but no coups. Add a row for each coup.")


def _no_cards(file: RowFile) -> InputError:
    if refusal := _unknown_spelling(file):
        return refusal
    if any(_is_results(cell) for _, cells in file.head for cell in cells):
        return InputError(
            f"{file.name} gives results, but no cards were found. The odds depend on which cards "
            "have left the shoe, and the audit replays them, so log the cards of each coup. "
            f"If they are there: name {_name_them()}"
        )
    return InputError(f"{file.name}: no cards were found. Name {_name_them()}")


def _under_header(file: RowFile, at: int, asked: Asked) -> LogLayout | None:
    """The layout if the row at this place is the header, and the cards are found by it."""
    upper = set(map(heading_role, file.head[at - 1][1])) if at else set()
    is_grouped = {"player hand", "banker hand"} <= upper
    of_no_side = frozenset(name for name in file.head[at][1] if usual_role(name) in _OF_NO_SIDE)
    body = Body(file, at + 1, has_header=True, grouped=is_grouped, stands_alone=of_no_side)
    chosen = {role: places(parts, body.names, file) for role, parts in asked.items()}
    with located(file.name):
        roles = named_roles(body, chosen)
    if roles.get("cards") or roles.get("player"):
        return LogLayout(body, roles, asked)
    return None


def _without_header(file: RowFile, headers: list[int], asked: Asked) -> LogLayout:
    """`headers` are the rows that looked like one, but by which no cards were found."""
    last = [cell for cell in file.head[-1][1] if len(cell) > 1]  # P and B would be results
    if len(file.head) - 1 in headers and len(set(last)) == len(last) > 1:
        if refusal := _unknown_spelling(file):  # its one coup may look like a header
            raise refusal
        raise _no_coups(file)
    first_coup = _first_coup(file)
    has_cards = asked.get("cards") or (asked.get("player") and asked.get("banker"))
    headed = any(len(set(map(usual_role, file.head[at][1])) - {None}) > 1 for at in headers)
    headed = file.part.has_fields or (headed and file.separator != " ")
    if first_coup is None or (headed and not has_cards):
        raise _no_cards(file)
    if naming_row(file, asked) is not None or (asked and not has_cards):
        raise InputError(
            f"{file.name}: the columns of the cards are not known. Name {_name_them()}"
        )
    if asked:
        return _numbered_columns(file, first_coup, asked)
    try:
        return _bare_cards(file, first_coup)
    except InputError:
        if mostly(read_winner, [cell for _, cells in file.head for cell in cells]):
            raise _no_cards(file) from None  # T is a tie here, not a ten
        raise


def _is_title(file: RowFile, at: int) -> bool:
    """A row with one heading, such as "Cards", is a title if the rows under it are wider."""
    cells = file.head[at][1]
    if sum(bool(heading_role(cell)) for cell in cells) > 1 or not file.separator:
        return False
    is_wider = [any(row[len(cells) :]) for _, row in file.head[at + 1 :]]
    return 2 * sum(is_wider) > len(is_wider)


def _possible_headers(file: RowFile) -> list[int]:
    if file.part.has_fields:
        return [0]
    first_coup = _first_coup(file)
    above = file.head[: TITLE_ROWS if first_coup is None else first_coup + 1]
    return [
        at for at, (_, cells) in enumerate(above) if _is_header(cells) and not _is_title(file, at)
    ]


def log_layout(file: RowFile, asked: Asked) -> LogLayout:
    """The lowest row above the coups that names their cards is the header."""
    named_at, headers = naming_row(file, asked), _possible_headers(file)
    for at in reversed(headers) if named_at is None else [named_at]:
        if layout := _under_header(file, at, asked):
            break
    else:
        layout = _without_header(file, headers, asked)
    if not layout.body.sample:
        raise _no_coups(file)
    return layout
