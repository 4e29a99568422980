"""Recognising the columns of a hand log, from their names and their contents."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from exact.common.errors import InputError, listed, located, quote
from exact.files.cells.columns import Body, Columns, asked_for, naming_row, places
from exact.files.cells.rows import RowFile
from exact.files.logs.log_words import heading_role, is_blank, read_cards, read_total, read_winner

SIDES = ("player", "banker")
ROLES = {
    "player": "Player's cards",
    "banker": "Banker's cards",
    "cards": "cards in deal order",
    "player_total": "Player's total",
    "banker_total": "Banker's total",
    "result": "the result",
    "shoe": "the shoe",
    "burn": "burned cards",
}

_NAME_THEM = (
    "Name the columns, by name or number: --column player=2 --column banker=3, "
    "or --column cards=1-6 for cards in deal order."
)

Roles = dict[str, list[int]]


@dataclass(frozen=True)
class LogLayout:
    """With `to_the_end`, the cards run on to the end of each row."""

    body: Body
    roles: Roles
    to_the_end: bool = False

    @property
    def _used(self) -> set[int]:
        return {place for columns in self.roles.values() for place in columns}

    def described(self) -> str:
        found = [
            f"{words} in {', '.join(self.body.name(place) for place in self.roles[role])}"
            for role, words in ROLES.items()
            if self.roles.get(role) and not (role == "cards" and self.to_the_end)
        ]
        if self.to_the_end:
            after = ", after its number" * bool(self.roles["cards"][0])
            found.insert(0, f"each row is one coup's cards in deal order{after}")
        if others := ", ".join(self.body.carried(self._used)):
            found.append(f"not used: {others}")
        return "; ".join([self.body.described(), *found])

    def unused(self, role: str) -> list[int]:
        """The columns whose names suggest a role that they do not fill."""
        named = (at for at, name in enumerate(self.body.names) if heading_role(name) == role)
        return [at for at in named if at not in self._used and self.body.column(at)]


def _mostly(test: Callable[[str], object], cells: Sequence[str]) -> bool:
    cells = [cell for cell in cells if not is_blank(cell)]
    return 2 * sum(bool(test(cell)) for cell in cells) > len(cells)


def _several_cards(cell: str) -> bool:
    return len(read_cards(cell) or ()) > 1


def _content_role(role: str, cells: list[str]) -> str | None:
    """What a column is, given what its name suggests."""
    if role.endswith(" hand"):
        if _mostly(_several_cards, cells):
            return role
        is_flag = len(cells) > 5 and set(map(read_total, cells)) <= {0, 1}  # 1 for a win
        is_total = _mostly(lambda cell: read_total(cell) in range(10), cells) and not is_flag
        return role.replace("hand", "total?") if is_total else None
    if role == "result":
        return role if any(map(read_winner, cells)) else None
    if role == "cards" or role.endswith(" cards"):  # not the number of cards
        return role if not cells or any(map(_several_cards, cells)) else None
    return role


def _named_roles(body: Body, asked: Roles) -> Roles:
    found: Roles = defaultdict(list)
    taken = {place for columns in asked.values() for place in columns}
    for place, name in enumerate(body.names):
        if (role := heading_role(name)) and place not in taken:
            found[_content_role(role, body.column(place)) or ""].append(place)

    def one(role: str, *names: str) -> list[int]:
        """The column with the first of these names that there is."""
        columns = next((found[name] for name in names if found[name]), [])
        if columns[1:] and role not in asked:
            which = listed((quote(body.name(place)) for place in columns[:9]), "or")
            raise InputError(f"{ROLES[role]} could be in {which}. Choose with --column {role}=...")
        return columns

    roles = {"result": one("result", "result"), "shoe": one("shoe", "shoe")}
    for side in SIDES:
        seats = range(3) if found[f"{side} 0"] else range(1, 4)
        first, second, third = (one(side, f"{side} {seat}") for seat in seats)
        whole = first + second if first and second else one(side, f"{side} cards", f"{side} hand")
        holds_third = any(len(read_cards(x) or ()) > 2 for c in whole for x in body.column(c))
        roles[side] = whole + third if whole and not holds_third else whole
        roles[f"{side}_total"] = one(f"{side}_total", f"{side} total", f"{side} total?")
    roles |= asked
    if asked.get("cards"):
        return roles | {"player": [], "banker": []}
    if not (roles["player"] and roles["banker"]):
        dealt = [place for seat in range(1, 7) for place in one("cards", f"card {seat}")]
        cards = dealt if len(dealt) >= 4 else one("cards", "cards")
        roles |= {"cards": cards, "player": [], "banker": []}
    return roles


def _has_cards(roles: Roles) -> bool:
    return bool(roles.get("cards") or roles.get("player"))


def _is_header(cells: list[str]) -> bool:
    roles = [role for role in map(heading_role, cells) if role]
    is_coup = sum(len(read_cards(cell) or ()) for cell in cells) >= 4  # c2 is also a club
    return len(roles) > sum(map(str.isdecimal, cells)) and (
        not is_coup or {"card 1", "card 2", "card 3"} <= set(roles)
    )


def _first_coup(file: RowFile) -> int | None:
    """The first row that is mostly cards. Rows above it are titles."""
    for at, (_, cells) in enumerate(file.head):
        read = [read_cards(cell) for cell in cells]
        held = sum(len(cards or ()) for cards in read)
        if held > 2 * read.count(None) or held >= 4:
            return at
    return None


def _headerless(file: RowFile, start: int, asked: dict[str, list[str]]) -> LogLayout:
    if asked:
        above = file.head[start - 1][1] if start else []
        body = Body(file, start, sum(map(bool, above)) >= sum(map(bool, file.head[start][1])) > 1)
        return LogLayout(body, {role: places(parts, [], file) for role, parts in asked.items()})
    body = Body(file, start, False)
    numbers = [read_total(cells[0].rstrip(".:)")) for cells in body.sample[:20]]
    counts_up = len(numbers) > 2 and all(a is not None and b == a + 1 for a, b in pairwise(numbers))
    rows = [[read_cards(cell) for cell in cells[counts_up:]] for cells in body.sample]
    sizes = [[len(cards or ()) for cards in row] for row in rows if None not in row]
    in_order = [
        row
        for row in sizes
        if 4 <= sum(row) <= 6 and (max(row) == sum(row) or (row[:4] == [1] * 4 and max(row) == 1))
    ]
    grouped = any(sum(row) >= 4 and (0 in row[:4] and max(row) == 1) for row in sizes)
    # Cards under a heading that is not understood may be in any order.
    headed = start and sum(map(bool, file.head[start - 1][1])) >= 4 and file.separator != " "
    if 2 * len(in_order) <= len(rows) or grouped or headed:
        raise InputError(f"{file.name}: cannot tell whose cards are whose. {_NAME_THEM}")
    return LogLayout(body, {"cards": list(range(counts_up, body.width))}, to_the_end=True)


def _no_cards(file: RowFile) -> InputError:
    cells = [cell for _, row in file.head for cell in row if cell]
    if any(
        read_winner(cell) or (len(cell) > 3 and set(cell.upper()) <= set("BPT ")) for cell in cells
    ):
        return InputError(
            f"{file.name} gives results, but no cards were found. The odds depend on which cards "
            "have left the shoe, and the audit replays them, so log the cards of each coup. "
            f"If they are there: {_NAME_THEM[0].lower()}{_NAME_THEM[1:]}"
        )
    return InputError(f"{file.name}: no cards were found. {_NAME_THEM}")


def log_layout(file: RowFile, columns: Columns | None) -> LogLayout:
    asked = asked_for(columns, ROLES)
    if asked.get("cards") and (asked.get("player") or asked.get("banker")):
        raise InputError("Cards are either in deal order or by hand. Name only one kind of column.")
    named_at, first_coup = naming_row(file, asked), _first_coup(file)
    above = file.head[: 50 if first_coup is None else first_coup + 1]
    headers = [at for at, (_, cells) in enumerate(above) if _is_header(cells)]
    for at in reversed(headers) if named_at is None else [named_at]:
        upper = [heading_role(cell) for cell in file.head[at - 1][1]] if at else []
        body = Body(file, at + 1, True, grouped={"player hand", "banker hand"} <= set(upper))
        chosen = {role: places(parts, body.names, file) for role, parts in asked.items()}
        with located(file.name):
            roles = _named_roles(body, chosen)
        if _has_cards(roles):
            return LogLayout(body, roles)
    last = [cell for cell in file.head[-1][1] if len(cell) > 1]  # P and B would be results
    if len(file.head) - 1 in headers and len(set(last)) == len(last) > 1:
        raise InputError(f"{file.name} has a header but no coups. Add a row for each coup.")
    has_cards = asked.get("cards") or (asked.get("player") and asked.get("banker"))
    headed = any(len(set(map(heading_role, file.head[at][1])) - {None}) > 1 for at in headers)
    if first_coup is None or (headed and not has_cards and file.separator != " "):
        raise _no_cards(file)
    if named_at is not None or (asked and not has_cards):
        raise InputError(f"{file.name}: the columns of the cards are not known. {_NAME_THEM}")
    try:
        return _headerless(file, first_coup, asked)
    except InputError:
        if _mostly(read_winner, [cell for _, cells in file.head for cell in cells]):
            raise _no_cards(file) from None  # T is a tie here, not a ten
        raise
