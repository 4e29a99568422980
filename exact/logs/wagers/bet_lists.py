"""A column that lists each coup's bets as records: which of their fields has which role."""

from dataclasses import replace

from exact.common.errors import InputError, quote, suggest
from exact.logs.log_layout import Asked, LogLayout, log_layout
from exact.logs.roles import PAY_ROLES, WAGER_ROLES
from exact.logs.wagers.candidates import (
    Candidate,
    candidates_in,
    is_named_for_bets,
    known_bets,
    listed_fields,
)
from exact.reading.columns import TITLE_ROWS, Body, squashed
from exact.reading.rows import RowFile


def _column_and_key(name: str, file: RowFile) -> tuple[str, str]:
    """The column that a name is of, and the field within it, if any. `bets.stake` has both."""
    headings = {squashed(cell) for _, cells in file.head[:TITLE_ROWS] for cell in cells}
    segments = name.split(".")
    for end in range(len(segments), 0, -1):
        if squashed(column := ".".join(segments[:end])) in headings:
            return column, ".".join(segments[end:])
    body = Body(file, 1, has_header=True)
    lists = [column for at, column in enumerate(body.names) if name in listed_fields(body, at)]
    return (lists[0], name) if len(lists) == 1 else (name, "")


def _known_key(layout: LogLayout, place: int, key: str) -> str:
    """The key as the records write it. The first rows may have no records to check it by."""
    body = layout.body
    fields = listed_fields(body, place)
    by_name = {squashed(field): field for field in fields}
    if squashed(key) in by_name:
        return by_name[squashed(key)]
    if fields or any(cell != "[]" for cell in body.column(place)):
        hint = suggest(key, fields) or "It is no list of records."
        raise InputError(
            f"{body.file.name} has no field {quote(key)} in {quote(body.name(place))}. {hint}"
        )
    return key


def _with_named_fields(file: RowFile, asked: Asked) -> LogLayout:
    """The layout, where the user may have named fields as in `bets.stake`."""
    named = {
        role: [_column_and_key(name, file) for name in asked[role]]
        for role in WAGER_ROLES
        if role in asked
    }
    columns = {role: [column for column, _ in pairs] for role, pairs in named.items()}
    for role, pairs in named.items():
        if len(set(columns[role])) < len(set(pairs)):
            raise InputError(
                f"{quote(','.join(asked[role]))} names two fields of one list. Name one, in a log "
                "that has a record for each bet."
            )
    layout = log_layout(file, asked | columns)
    places = {squashed(name): place for place, name in enumerate(layout.body.names)}
    keys = {}
    for role, pairs in named.items():
        for column, key in pairs:
            if key:
                place = places[squashed(column)]
                keys[role, place] = _known_key(layout, place, key)
    return replace(layout, keys=keys)


def _plain_fields(layout: LogLayout, place: int) -> dict[str, Candidate]:
    """By role, the fields of a list that leave no doubt. None unless its bets can be told."""
    taken = [key for (_, at), key in layout.keys.items() if at == place]
    found = [x for x in candidates_in(layout.body, place) if x.key and x.key not in taken]
    by_role = {role: [each for each in found if each.role == role] for role in WAGER_ROLES}
    by_role["bet"] = sorted(by_role["bet"], key=lambda each: -known_bets(each.cells))[:1]
    fields = {role: some[0] for role, some in by_role.items() if len(some) == 1}
    if "net" in fields:
        fields.pop("returned", None)
    if taken:
        return fields
    is_of_bets = is_named_for_bets(layout.body.name(place)) or fields.keys() & set(PAY_ROLES)
    return fields if is_of_bets and {"bet", "stake"} <= fields.keys() else {}


def _lists_to_read(layout: LogLayout) -> list[dict[str, Candidate]]:
    """Those that the user named a field of; or else all that have the same roles as the first."""
    if layout.asked.keys() & set(WAGER_ROLES):
        places = dict.fromkeys(place for _, place in layout.keys)
    else:
        places = dict.fromkeys(layout.unused().values())
    lists = [fields for place in places if (fields := _plain_fields(layout, place))]
    return [fields for fields in lists if fields.keys() == lists[0].keys()]


def layout_with_bets(file: RowFile, asked: Asked) -> LogLayout:
    """A log's layout. The fields of its lists of bets have the roles that their names show."""
    layout = _with_named_fields(file, asked)
    settled = set(asked)
    if settled & set(PAY_ROLES):
        settled.update(PAY_ROLES)
    roles, keys = dict(layout.roles), dict(layout.keys)
    for fields in _lists_to_read(layout):
        for role in fields.keys() - settled:
            roles[role] = [*roles.get(role, []), fields[role].place]
            keys[role, fields[role].place] = fields[role].key
    return replace(layout, roles=roles, keys=keys)
