"""Reading the keys of a bet file."""

import warnings
from dataclasses import replace
from typing import Any

from exact.bets.bet import Bet, PayTable, fixed_pays
from exact.bets.line import Line, check_paid
from exact.bets.pays import parse_pay, parse_share
from exact.common.errors import InputError, InputWarning, quote
from exact.common.toml_file import (
    Section,
    parse_toml,
)
from exact.game.tableau import starting_card
from exact.language.expression import Expression, parse_amount, parse_condition
from exact.language.scope import Scope
from exact.language.scope_file import SCOPE_KEYS, read_scope

_KEYS = (
    *("name", "also_called", "rule", "paid", "fee", "offered_when", "player_starts_with"),
    *SCOPE_KEYS,
    *("line", "pay_tables"),
)


def read_bet(toml: str, place: str, default_name: str) -> Bet:
    """`place` names the text in errors."""
    file = parse_toml(toml, place)
    file.allow(_KEYS)
    scope = read_scope(file)
    name = file.text("name", default_name)
    options = _options(file, scope)
    lines = tuple(_line(section, scope) for section in file.sections("line"))
    with file.at("line"):
        bet = Bet(name, lines, source=toml, **options)
    return replace(bet, pay_tables=_pay_tables(file.section("pay_tables"), bet))


def _options(file: Section, scope: Scope) -> dict[str, Any]:
    """The keys that concern the whole bet."""
    options: dict[str, Any] = {"rule": " ".join(file.text("rule", "").split())}
    readers = {
        "also_called": _names,
        "paid": check_paid,
        "fee": lambda fee: parse_share(fee, "fee", "stake"),
        "offered_when": lambda text: _offered_when(text, scope),
        "player_starts_with": starting_card,
    }
    for key, read in readers.items():
        if key in file.data:
            with file.at(key):
                options[key] = read(file.data[key])
    return options


def _names(names: object) -> tuple[str, ...]:
    listed = [names] if isinstance(names, str) else names
    if not isinstance(listed, list) or not all(isinstance(name, str) for name in listed):
        raise InputError(f'also_called is {quote(names)}. Write a list, such as ["Tiger"].')
    return tuple(listed)


def _offered_when(text: str, scope: Scope) -> str:
    condition = parse_condition(text, scope)
    if condition.reads_result:
        warnings.warn(offered_on_result(condition), InputWarning, stacklevel=1)
    return _one_line(condition)


def offered_on_result(condition: Expression) -> str:
    return (
        f"offered_when reads the coup's result, in {quote(condition.text, 100)}. A bet is offered "
        "before that is known: use .initial for two-card totals, and put the result in a line."
    )


def _one_line(expression: Expression) -> str:
    return " ".join(expression.text.split())


def _line(section: Section, scope: Scope) -> Line:
    section.allow(["name", "when", "pays", "wins"])
    written = section.text("when")
    with section.at("when"):
        when = _one_line(parse_condition(written, scope))
    name = section.text("name", when)
    if "wins" not in section.data:
        pay = section.need("pays")
        with section.at("pays"):
            return Line(name, when, parse_pay(pay), _scope=scope)

    written = section.text("wins")
    with section.at("wins"):
        wins = _one_line(parse_amount(written, scope))
        return Line(name, when, section.data.get("pays"), wins=wins, _scope=scope)


def _pay_tables(tables: Section, bet: Bet) -> tuple[PayTable, ...]:
    found = []
    for name, pays in tables.data.items():
        with tables.at(name):
            found.append((name, fixed_pays(bet.with_pays(pays))))
    return tuple(found)
