"""Warnings of bets that a log seems to have, but whose pays the audit does not check."""

from collections.abc import Iterable, Iterator

from exact.common.errors import quote, some_of
from exact.logs.headings import words_of
from exact.logs.log_layout import LogLayout
from exact.logs.roles import PAY_ROLES, WAGER_ROLES
from exact.logs.wagers.candidates import (
    PAY,
    Candidate,
    candidates_in,
    is_named_for_bets,
    known_bets,
)
from exact.logs.wagers.money import read_money
from exact.reading.columns import Body, column_advice
from exact.reading.rows import RowFile

_MOST_NAMED = 6
_PAYS = {*PAY_ROLES, PAY}
_OR_ELSE = {
    "net": ", or returned in place of net if the pay has the stake in it",
    "returned": ", or net in place of returned if the pay leaves the stake out",
}


def _candidates(body: Body, places: Iterable[int]) -> list[Candidate]:
    return [each for place in places for each in candidates_in(body, place)]


def _roles(found: list[Candidate]) -> set[str]:
    return {each.role for each in found}


def _names(found: list[Candidate]) -> str:
    return some_of([quote(each.name) for each in found], _MOST_NAMED)


def _has_zeros(pay: Candidate) -> bool:
    """Where no pay is negative, these are likely to be the lost bets, which return nothing."""
    return any(read_money(cell) == 0 for cell in pay.cells)


def _advice(found: list[Candidate], roles: Iterable[str]) -> str:
    """The columns as they would be named, with dots for any that are in doubt."""
    by_role = {role: [each for each in found if each.role == role] for role in _PAYS | set(roles)}
    if "bet" in by_role:
        by_role["bet"] = [each for each in by_role["bet"] if known_bets(each.cells)]
    pay = next((role for role in (*PAY_ROLES, PAY) if by_role[role]), PAY)
    columns = {role: by_role[role] for role in roles}
    likely = pay
    if pay == PAY:
        likely = "returned" if any(map(_has_zeros, by_role[PAY])) else "net"
    columns[likely] = by_role[pay]
    names = {role: some[0].name if len(some) == 1 else "..." for role, some in columns.items()}
    return column_advice(**names) + (_OR_ELSE[likely] if pay == PAY else "")


def _is_a_total(column: Candidate) -> bool:
    return "total" in words_of(column.name)


def _is_a_sign_of_bets(column: Candidate) -> bool:
    """Columns such as "side" and "total won" can help to read bets, but do not show any."""
    if column.role == "bet":
        return is_named_for_bets(column.name)
    return column.role != PAY or not _is_a_total(column)


def _of_no_stakes(found: list[Candidate]) -> Iterator[str]:
    if any(map(_is_a_sign_of_bets, found)):
        yield (
            f"Pays were not checked, though the log seems to have bets in {_names(found)}. To "
            f"have them checked, give {_advice(found, ['bet', 'stake'])}."
        )


def _of_no_pays(found: list[Candidate]) -> Iterator[str]:
    pays = [each for each in found if each.role in _PAYS]
    warning = "Pays were not checked, and the winnings are what the rules give"
    if pays:
        yield f"{warning}. If they are in {_names(pays)}, give {_advice(pays, [])}."
    else:
        yield f"{warning}. If they are logged, give {_advice([], [])}."


def _of_further_bets(found: list[Candidate]) -> Iterator[str]:
    found = [each for each in found if not _is_a_total(each)]
    has_a_list = any(cell.startswith("[") for each in found for cell in each.cells[:1])
    if has_a_list or "stake" in _roles(found):
        yield (
            f"More bets seem to be in {_names(found)}, and were not checked. Name their columns "
            f"too, after commas, as in {column_advice(stake='...,...')}."
        )


def unchecked_pays(layout: LogLayout) -> list[str]:
    """At most one warning. None if the user chose to have no stakes or no pays read."""
    if any(layout.asked.get(role) == [] for role in WAGER_ROLES[1:]):
        return []
    found = _candidates(layout.body, layout.unused().values())
    if not layout.columns("stake"):
        return list(_of_no_stakes(found))
    if layout.columns(*PAY_ROLES):
        return list(_of_further_bets(found))
    lists = dict.fromkeys(place for _, place in layout.keys)
    return list(_of_no_pays(found + _candidates(layout.body, lists)))


def bets_apart(files: Iterable[RowFile]) -> Iterator[str]:
    """A warning for each table or list, other than that of the coups, that seems to hold bets."""
    for file in files:
        if not (file.part.has_fields and file.head):
            continue
        body = Body(file, 1, has_header=True)
        if "stake" in _roles(_candidates(body, range(len(body.names)))):
            yield (
                f"Pays were not checked in the {file.part.kind} {quote(file.part.title)}, which "
                "seems to hold bets. To have them checked, put each bet with the cards of its coup."
            )
