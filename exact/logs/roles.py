"""Giving each column of a hand log its role, from its name and its cells."""

import re
from collections import defaultdict
from itertools import pairwise

from exact.common.errors import InputError, listed, quote
from exact.game.coup import MOST_CARDS
from exact.logs.card_words import count_cards, suit_sign
from exact.logs.headings import heading_role, usual_role
from exact.logs.log_words import is_blank, mostly, read_side, read_total, read_winner
from exact.reading.columns import Body, column_advice

SIDES = ("player", "banker")
ROLES = {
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
    "burn": "burned cards",
    "bet": "the bet",
    "stake": "the stake",
    "net": "the net win",
    "returned": "the amount returned",
}
PAY_ROLES = ("net", "returned")
WAGER_ROLES = ("bet", "stake", *PAY_ROLES)

_FEWEST_SIZES = 6  # fewer totals may all be 2 or 3 by chance
_UNNAMED = re.compile(r"column \d+|Unnamed: \d+")  # the second is what pandas calls it
_SEAT_NUMBER = re.compile(r"[0-9]{1,3}(?=[^0-9]*$)")  # the last number in a name

Roles = dict[str, list[int]]  # for each role, the places of its columns


def _is_several_cards(cell: str) -> bool:
    return count_cards(cell) > 1


def _is_a_run(cell: str) -> bool:
    return count_cards(cell) > 40  # a long id is at times also a run of cards


def _is_one_card(cell: str) -> bool:
    return count_cards(cell) == 1


def _hand_role(role: str, cells: list[str]) -> str | None:
    """A column named just for a side holds its cards, its total or something else."""
    if mostly(_is_several_cards, cells):
        return role
    totals = set(map(read_total, cells)) - {None}
    is_flag = totals <= {0, 1} and (len(cells) > 5 or "-1" in cells)  # 1 for a win, or its net
    if not is_flag and mostly(lambda cell: read_total(cell) in range(10), cells):
        return role.replace("hand", "total?")
    return None


def _is_merged_heading(body: Body, place: int) -> bool:
    """Whether a heading spans three columns of one card each, of which only the first has it."""
    if not all(_UNNAMED.fullmatch(body.name(place + after)) for after in (1, 2)):
        return False
    cells = body.column(place) + body.column(place + 1) + body.column(place + 2)
    has_three = place + 2 < body.width and bool(body.column(place + 1))
    return has_three and mostly(_is_one_card, cells)


def _content_role(role: str, cells: list[str]) -> str | None:
    """What a column is, given what its name suggests."""
    if role.endswith(" hand"):
        return _hand_role(role, cells)
    if role in ("side", "coup", "position", "event") and mostly(read_side, cells):
        return "side"
    if role == "shoe" and mostly(_is_a_run, cells):
        return "cards"
    if role == "cards" or role.endswith(" cards"):
        # Not the number of cards, which is a few digits.
        fits = all(map(is_blank, cells)) or any(map(_is_several_cards, cells))
        if not fits and role == "cards" and len(set(cells)) > 5:
            return _content_role("card", cells)
    elif role.endswith(" total"):
        fits = len(cells) < _FEWEST_SIZES or set(cells) != {"2", "3"}  # the size of the hand
    elif role == "result":
        # A bettor's results are win, lose and push, of which one reads as a tie.
        fits = mostly(read_winner, cells) or bool(set(map(read_winner, cells)) & set(SIDES))
    elif role == "card":
        fits = mostly(_is_one_card, cells)
    elif role == "suit":
        fits = mostly(suit_sign, cells)
    else:
        fits = role != "side"
    return role if fits else None


class _Candidates:
    """The columns that could fill each role, but for those which the user has named."""

    def __init__(self, body: Body, asked: Roles) -> None:
        self._body, self._asked = body, asked
        self._usual: Roles = defaultdict(list)
        self._loose: Roles = defaultdict(list)
        self._taken = {place for columns in asked.values() for place in columns}
        for place, name in enumerate(body.names):
            suggested = heading_role(name)
            if suggested is None or place in self._taken:
                continue
            if suggested == "shoe" and not usual_role(name) and _is_restless(body, place):
                continue
            side, _, part = suggested.partition(" ")
            if part in ("hand", "cards") and _is_merged_heading(body, place):
                for seat in range(3):
                    self._usual[f"{side} {seat + 1}"].append(place + seat)
            elif role := _content_role(suggested, body.column(place)):
                found = self._usual if usual_role(name) else self._loose
                found[role].append(place)

    def every(self, *names: str) -> list[int]:
        return [place for name in names for place in self._usual[name] + self._loose[name]]

    def one(self, role: str, *names: str) -> list[int]:
        """The column with the first of these names that there is. Two are refused."""
        usual = next(filter(None, map(self._usual.get, names)), [])
        columns = usual or next(filter(None, map(self._loose.get, names)), [])
        # A field that is null in some records and an object in others leaves an empty column.
        columns = [place for place in columns if self._body.column(place)] or columns
        if len(columns) < 2 or role in self._asked:
            return columns
        if not usual and role not in (*SIDES, "cards", "shoe", "table"):
            return []  # they go unchecked, which draws a warning
        headings = [quote(self._body.name(place)) for place in columns[:9]]
        if len(set(headings)) < len(headings):
            headings = [f"column {place + 1}" for place in columns[:9]]
        which = listed(headings, "or")
        advice = column_advice(**{role: "..."})
        raise InputError(f"{ROLES[role]} could be in {which}. Choose with {advice}.")

    def with_further_seats(self, seats: list[int]) -> list[int]:
        """Columns such as P1 to P3, and any that go on counting: a card too many may be in P4."""
        body, seats = self._body, list(seats)
        while True:
            name = _SEAT_NUMBER.sub(lambda seat: str(int(seat[0]) + 1), body.name(seats[-1]))
            if name not in body.names or _UNNAMED.fullmatch(name):
                return seats
            place = body.names.index(name)
            holds_cards = all(is_blank(cell) or _is_one_card(cell) for cell in body.column(place))
            if place in seats or place in self._taken or not holds_cards:
                return seats
            seats.append(place)


def _hand(body: Body, found: _Candidates, side: str) -> list[int]:
    seats = range(3) if found.every(f"{side} 0") else range(1, 4)
    first, second, third = (found.one(side, f"{side} {seat}") for seat in seats)
    whole = first + second
    if not (first and second):
        whole = found.one(side, f"{side} cards", f"{side} hand")
    if third and not whole:
        whole = found.one(side, f"{side} first cards")
    holds_third = any(count_cards(cell) > 2 for place in whole for cell in body.column(place))
    if not (whole and third) or holds_third:
        return whole
    return found.with_further_seats(whole + third)


def _unsided_cards(body: Body, found: _Candidates) -> list[int]:
    """The columns of cards that are not split by side."""
    seats = [place for seat in range(1, 7) for place in found.one("cards", f"card {seat}")]
    if len(seats) >= 4:
        return found.with_further_seats(seats)
    if in_one_cell := found.one("cards", "cards"):
        return in_one_cell
    # Of a card's rank and its value, the one that says more.
    return sorted(found.every("card"), key=lambda place: -len(set(body.column(place))))[:1]


def _share_of_changes(body: Body, place: int) -> float:
    """How often a column's cell differs from the one above."""
    cells = [row[place] for row in body.sample if len(row) > place]
    changes = [above != cell for above, cell in pairwise(cells)]
    return sum(changes) / len(changes) if changes else 1


def _is_restless(body: Body, place: int) -> bool:
    """Whether a column changes too often to be the label of a shoe."""
    return len(body.sample) > 3 and _share_of_changes(body, place) > 0.9


def _is_shared_by_a_coup(body: Body, place: int) -> bool:
    changes = _share_of_changes(body, place)
    return changes < 0.6 and (changes > 0.05 or len(body.sample) <= MOST_CARDS)


def _group(body: Body) -> list[int]:
    """The column that says which of a file's lists a row is from."""
    group = body.file.part.group
    return [body.names.index(group)] if group in body.names else []


def _card_a_row_roles(body: Body, found: _Candidates) -> Roles:
    """The label of a coup stays the same for two to six rows."""
    labels = found.every("coup", "id") + _group(body)
    repeated = [place for place in labels if _is_shared_by_a_coup(body, place)]
    repeated.sort(key=lambda place: -_share_of_changes(body, place))
    roles = {
        "suit": found.every("suit")[:1],
        "side": found.every("side")[:1],
        "position": found.every("position")[:1],
        "coup": repeated[:1],
    }
    if set(_group(body)) & set(repeated):  # each list is a coup, and so is no shoe
        roles["shoe"] = found.one("shoe", "shoe")
    return roles


def is_part_of_a_coup(body: Body, cards: int, side: list[int]) -> bool:
    """Whether each row has one card, or one side's hand."""
    most = 3 if side else 1
    return mostly(lambda cell: 0 < count_cards(cell) <= most, body.column(cards))


def _coup_label(body: Body, found: _Candidates) -> list[int]:
    """A column named "game" may say only that it is baccarat."""
    labels = found.every("coup", "position", "id")
    return [place for place in labels if _share_of_changes(body, place) > 0][:1]


def _tables(body: Body, found: _Candidates) -> list[int]:
    """A table may have both a number and a name."""
    return [place for place in found.every("table") if body.column(place)][:1]


def named_roles(body: Body, asked: Roles) -> Roles:
    """The roles that the user asked for, and those that the header shows."""
    found = _Candidates(body, asked)
    roles = {
        "result": found.one("result", "result"),
        "shoe": found.one("shoe", "shoe"),
        "table": _tables(body, found),
        "coup": _coup_label(body, found),
        "burn": found.every("burn"),
    }
    for side in SIDES:
        roles[side] = _hand(body, found, side)
        roles[f"{side}_total"] = found.one(f"{side}_total", f"{side} total", f"{side} total?")
    if not roles["shoe"]:
        roles["shoe"] = _group(body)
    roles |= asked
    if roles["player"] and roles["banker"] and not asked.get("cards"):
        return roles
    cards = asked.get("cards") or _unsided_cards(body, found)
    sides = asked.get("side") or found.every("side")
    if len(cards) == 1 and is_part_of_a_coup(body, cards[0], sides):
        roles |= _card_a_row_roles(body, found) | asked
    return roles | {"cards": cards, "player": [], "banker": []}
