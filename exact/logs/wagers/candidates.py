"""The columns, and the fields of lists, that look as if they hold a log's bets."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from exact.common.errors import InputError
from exact.logs.headings import words_of
from exact.logs.log_words import is_blank, mostly
from exact.logs.wagers.bet_names import named_bet
from exact.logs.wagers.money import read_money
from exact.reading.columns import Body
from exact.reading.records import Fields, flatten, json_in_cell

PAY = "pay"  # in place of a role, for an amount that could be the net or the amount returned

_OF_BETS = re.compile(r"(side|main)?(bet|wager)s?|tickets?|[下投]注")
_OF_A_NAME = re.compile(r"on|type|name|kind|side|spot|area|position|selection|market")
# The first that fits any word of a name gives its role: "bet_net" is no stake.
_OF_AMOUNTS = {
    "net": re.compile(r"net(win)?|profit|pnl|winloss|盈[亏虧]|[输輸][赢贏]"),
    "returned": re.compile(r"return(ed|s)?"),
    PAY: re.compile(r"pay(out|off|ment)?s?|paid|win|won|winnings|prize|派彩"),
    "stake": re.compile(rf"stake[sd]?|wagered|amount|amt|betamount|金[额額]|{_OF_BETS.pattern}"),
}
_OF_NO_ONE_BET = re.compile(
    r"id|no|num|number|count|time|at|status|min|max|limit|balance|running|cumulative|streak|rate"
    r"|odds|edge|chance|prob\w*|expected|exact|favourable|prev\w*|last|next"
)


class Candidate(NamedTuple):
    """`key` names a field of the records that the column lists, or is empty for the column."""

    role: str
    place: int
    key: str
    name: str
    cells: list[str]


@lru_cache(maxsize=4096)
def listed_records(cell: str) -> tuple[Fields, ...] | None:
    """The records in a cell that holds a list of them, as JSON. None if it holds anything else."""
    if is_blank(cell):
        return ()
    with suppress(InputError):  # it is nested too deep, or has a key twice
        items = json_in_cell(cell, "A cell") if cell.startswith("[") else None
        if isinstance(items, list) and all(isinstance(item, dict) for item in items):
            return tuple(flatten(item, "A cell") for item in items)
    return None


def listed_fields(body: Body, place: int) -> dict[str, list[str]]:
    """For each field of the records that a column lists, its first cells that are not empty."""
    fields: dict[str, list[str]] = {}
    for cell in body.column(place):
        for record in listed_records(cell) or ():
            for key, text in record.items():
                fields.setdefault(key, []).extend([text] if text else [])
    return fields


def is_named_for_bets(name: str) -> bool:
    return any(map(_OF_BETS.fullmatch, words_of(name)))


def amount_named(name: str) -> str | None:
    """The role that a name suggests for a column of amounts.

    >>> [amount_named(name) for name in ("bets.net", "Banker bet", "winAmount", "bet_id")]
    ['net', 'stake', 'pay', None]
    """
    words = words_of(name)
    if any(map(_OF_NO_ONE_BET.fullmatch, words)):
        return None
    fitting = (role for role, word in _OF_AMOUNTS.items() if any(map(word.fullmatch, words)))
    return next(fitting, None)


def known_bets(cells: list[str]) -> int:
    """How many of the different cells are names in the catalogue."""
    return sum(bool(named_bet(cell, ())) for cell in list(dict.fromkeys(cells))[:20])


def _amount_role(role: str, name: str, cells: list[str]) -> str | None:
    if role != PAY:
        return role
    amounts = set(map(read_money, cells)) - {None}
    if amounts <= set(range(-1, 4)) and {"win", "won"} & set(words_of(name)):  # the winner's code
        return None
    return "net" if any(amount and amount < 0 for amount in amounts) else PAY


def _role(name: str, cells: list[str]) -> str | None:
    role = amount_named(name)
    is_money = mostly(lambda cell: read_money(cell) is not None, cells)
    if role and (is_money or all(map(is_blank, cells))):
        return _amount_role(role, name, cells)
    if role == "stake" and is_named_for_bets(name):
        return "bet"
    if role and any(map(str.isdigit, "".join(cells))) and not known_bets(cells):
        return role  # amounts, in a spelling that is not known
    is_a_name = any(map(_OF_A_NAME.fullmatch, words_of(name)[-1:]))
    return "bet" if is_a_name and not is_money and known_bets(cells) else None


def candidates_in(body: Body, place: int) -> Iterator[Candidate]:
    """The fields of the records that a column lists, or failing those the column itself."""
    name = body.name(place)
    fields = listed_fields(body, place)
    roles = {key: role for key, cells in fields.items() if (role := _role(key, cells))}
    for key, role in roles.items():
        yield Candidate(role, place, key, f"{name}.{key}", fields[key])
    if not roles and (role := _role(name, body.column(place))):
        yield Candidate(role, place, "", name, body.column(place))
