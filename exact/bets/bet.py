"""A bet: lines of condition and pay.

`load`, `parse` and `settle` are short cuts to modules that import this one, so they import late.
"""

from __future__ import annotations

import os
import re
import tomllib
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any

from exact.bets.pays import (
    BetRules,
    ForOne,
    Line,
    check_lines,
    check_paid,
    fixed_pays,
    in_scope,
    parse_pay,
    parse_share,
    pay_text,
    pays_by_place,
    pays_for_one,
    scope_of,
)
from exact.bets.settling import certain_net
from exact.common.errors import InputError, InputWarning, how_many, located, quote, suggest
from exact.common.numbers import Number, exact_text, fraction_text
from exact.common.sequences import one_or_many, unique
from exact.common.toml_file import (
    FilePath,
    Section,
    name_key,
    named_file,
    names_in,
    parse_toml,
    read_text,
)
from exact.display.cells import Cell, percent
from exact.display.report import Report, Table
from exact.display.shown import Shown
from exact.game.coup import Coup
from exact.game.tableau import starting_card
from exact.language.expression import Expression, parse_amount, parse_condition, read_scope
from exact.language.scope import SCOPE_KEYS, Draw, LuckyCards, Scope

Pays = Number | Iterable[Number]
PayTable = tuple[str, tuple[Fraction, ...]]


@dataclass(frozen=True)
class Bet(BetRules, Shown):
    """Lines of condition and pay. If no line holds, the stake is lost.

    Most bets come from `load` or `parse`, which also read draws, parameters and lucky cards.

    Parameters
    ----------
    name : str
        The bet's name.
    lines : iterable of Line
        Its pay table.
    rule : str
        Its rule in words.
    pay_tables : tuple of (str, tuple of Fraction)
        Other pays by name, with one for each line that has `pays`.
    key : str
        What results call the bet: its catalogue name, or else `name`.
    source : str
        The TOML that it was read from.
    also_called : tuple of str
        Other names by which the catalogue finds it.
    paid : {"first", "highest", "all"}
        Which of the lines that hold are paid.
    fee : number or str
        A share of the stake that is paid on top of it, and never returned.
    offered_when : str, optional
        A condition outside which the bet does not exist.
    player_starts_with : Card or str, optional
        Player's first card, in a game where that comes from outside the shoe.

    Examples
    --------
    >>> Bet("Tie", [Line("Tie", "tie", "8:1")]).key
    'Tie'
    """

    _: KW_ONLY
    rule: str = ""
    pay_tables: tuple[PayTable, ...] = ()
    key: str = ""
    source: str = field(default="", repr=False, compare=False)
    also_called: tuple[str, ...] = ()
    _in_catalogue: bool = field(default=False, repr=False, compare=False)
    _adds_for_one: bool = field(default=False, init=False, repr=False)  # equal pays, unlike sums

    def __post_init__(self) -> None:
        checked: dict[str, object] = {"lines": tuple(self.lines), "key": self.key or self.name}
        if not isinstance(self.fee, Fraction) or not 0 <= self.fee <= 1:
            checked["fee"] = parse_share(self.fee, "fee", "stake")
        if self.player_starts_with is not None:
            checked["player_starts_with"] = starting_card(self.player_starts_with)
        for name, value in checked.items():
            object.__setattr__(self, name, value)
        check_lines(self.lines, check_paid(self.paid))
        object.__setattr__(self, "_adds_for_one", self.paid == "all" and pays_for_one(self.lines))
        if self.offered_when is not None:
            parse_condition(self.offered_when, scope_of(self))

    @classmethod
    def load(cls, bet: FilePath) -> Bet:
        """A bet from the catalogue, or from a TOML file.

        Parameters
        ----------
        bet : str or path
            A catalogue name, another name that the bet is sold under, or a file.

        Returns
        -------
        Bet

        Examples
        --------
        >>> Bet.load("Fortune 7").name
        'Dragon 7'
        """
        return as_bet(bet)

    @classmethod
    def parse(cls, toml: str) -> Bet:
        r"""A bet from the text of a TOML file.

        Parameters
        ----------
        toml : str
            What a bet file would hold.

        Returns
        -------
        Bet

        Examples
        --------
        >>> Bet.parse('[[line]]\nwhen = "tie"\npays = "8:1"').lines[0].pays
        Fraction(8, 1)
        """
        return read_bet(toml, place="the bet", default_name="Bet")

    @property
    def parameters(self) -> dict[str, Fraction]:
        """The named numbers that its lines may read."""
        return dict(scope_of(self).parameters)

    @property
    def pay_table(self) -> str | None:
        """The name of the pay table in use, if its pays are those of one."""
        for name, table in self.pay_tables:
            for_one = any(isinstance(pay, ForOne) for pay in table)
            adds_up_alike = self.paid != "all" or for_one == self._adds_for_one
            if table == fixed_pays(self) and adds_up_alike:
                return name
        return None

    def with_pays(self, pays: Pays) -> Bet:
        """The same lines at other pays. Lines with `wins` stay as they are.

        Parameters
        ----------
        pays : str, number or iterable
            The name of a pay table, or a pay for each winning line or for every line.

        Returns
        -------
        Bet

        Examples
        --------
        >>> [str(line.pays) for line in Bet.load("lucky-6").with_pays("12, 23").lines]
        ['12', '23']
        """
        amounts = [parse_pay(pay) for pay in _listed_pays(self, pays)]
        lines = list(self.lines)
        for place, amount in zip(places_for(self, len(amounts)), amounts, strict=True):
            lines[place] = replace(lines[place], pays=amount)
        return self._with_lines(lines)

    def with_parameters(self, parameters: Mapping[str, Any]) -> Bet:
        r"""The same bet with other values for some of its parameters.

        Parameters
        ----------
        parameters : mapping
            The new number for each name.

        Returns
        -------
        Bet

        Examples
        --------
        >>> bet = Bet.parse('[parameters]\nmeter = 100\n[[line]]\nwhen = "tie"\nwins = "meter"')
        >>> bet.with_parameters({"meter": 80}).parameters
        {'meter': Fraction(80, 1)}
        """
        if not isinstance(parameters, Mapping):
            raise InputError(f"{quote(parameters)} is not a mapping such as {{'meter': 80000}}.")
        with located(self.name):
            scope = scope_of(self).with_parameters(parameters)
            return self._with_lines(in_scope(self.lines, scope))

    def _with_lines(self, lines: list[Line]) -> Bet:
        """A rule may speak of the old pays, so it goes with them. The catalogue's never do."""
        changed = replace(self, lines=tuple(lines))
        if self._in_catalogue or changed == self:
            return changed
        return replace(changed, rule="")

    def settle(self, coup: Coup) -> Fraction:
        """What the bet nets on a coup, for a stake of 1.

        A fee comes on top of the stake. A bet that is not offered in the coup nets 0. It is refused
        if the net depends on a draw, or on more than is known of the cards.

        Parameters
        ----------
        coup : Coup
            A finished coup, from `deal`.

        Returns
        -------
        Fraction

        Examples
        --------
        >>> from exact import deal
        >>> Bet.load("lucky-6").settle(deal("T 3 4 3 T"))
        Fraction(12, 1)
        """
        return certain_net(self, coup)

    def _report(self) -> Report:
        return bet_report(self)


def in_catalogue(bet: Bet) -> bool:
    return bet._in_catalogue


def places_for(bet: Bet, pays: int) -> list[int]:
    """The lines that a list of so many pays stands for: all that have a pay, or those that win."""
    pay_at = pays_by_place(bet.lines)
    winning = [place for place, pay in pay_at.items() if pay > 0]
    if not pay_at:
        raise InputError(f"{bet.name} has no fixed pays to change. Edit the wins in its file.")
    if pays == len(winning):
        return winning
    if pays == len(pay_at):
        return list(pay_at)
    names = [bet.lines[place].name for place in winning or pay_at]
    raise InputError(
        f"{bet.name} takes {how_many(len(names), 'pay')}, not {pays}. "
        f"Give one for each of these, with commas between: {'; '.join(names)}."
    )


def _listed_pays(bet: Bet, pays: Pays) -> Iterable[Number]:
    if not isinstance(pays, str):
        return one_or_many(pays)
    tables = {name.lower(): table for name, table in bet.pay_tables}
    if pays.lower() in tables:
        return tables[pays.lower()]
    if tables and re.fullmatch(r"(?!push|lose|evens)[A-Za-z][^,]*", pays):
        raise InputError(f"{bet.name} has no pay table {quote(pays)}. {suggest(pays, tables)}")
    if re.search(r"[0-9],0[0-9]{2}", pays):
        raise InputError(f"In {quote(pays)}, commas part the pays. Write 1000, not 1,000.")
    return pays.split(",")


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


BetLike = Bet | FilePath

_CATALOGUE = Path(__file__).with_name("catalogue")


def as_bet(bet: BetLike) -> Bet:
    """The bet that a public function was given: itself, a catalogue name or a file."""
    if isinstance(bet, Bet):
        return bet
    if not isinstance(bet, str | os.PathLike):
        raise InputError(f"{quote(bet)} is not a bet. Give a catalogue name, a file or a Bet.")
    if isinstance(bet, str) and (name := _catalogue_name(bet)):
        return _from_catalogue(name)
    return read_bet(read_text(bet), place=str(bet), default_name=Path(bet).stem)


def catalogue_names() -> list[str]:
    return list(names_in(_CATALOGUE))


@cache
def catalogue_entry(name: str) -> dict[str, Any]:
    """The keys of a catalogue file, which are much quicker to read than its bet is to build."""
    return tomllib.loads(_catalogue_text(name))


def catalogue_bet(name: str) -> Bet | None:
    """The bet of the catalogue that has this name, if any. No file of the user's is looked at."""
    key = name_key(name)
    if key in names_in(_CATALOGUE):
        return _from_catalogue(key)
    if key in _other_names():
        return _from_catalogue(_other_names()[key])
    return None


def _catalogue_name(text: str) -> str | None:
    """None for a file. A user's file comes before a bet's other names, but not before its own."""
    if text in names_in(_CATALOGUE):  # the usual case, which a loop over shoes may repeat
        return text
    try:
        path = named_file(text, _CATALOGUE, "a catalogue bet", "'exact bets' lists the catalogue.")
    except InputError:
        if name_key(text) not in _other_names():
            raise
        return _other_names()[name_key(text)]
    return path.stem if path else None


@cache
def _other_names() -> dict[str, str]:
    """The catalogue name that goes with each `also_called`, and with each bet's full name."""
    found = {}
    for name in catalogue_names():
        data = catalogue_entry(name)
        for other in [data["name"], *data.get("also_called", [])]:
            found[name_key(other)] = name
    return found


def _catalogue_text(name: str) -> str:
    return read_text(_CATALOGUE / f"{name}.toml")


@cache
def _from_catalogue(name: str) -> Bet:
    bet = read_bet(_catalogue_text(name), place=name, default_name=name)
    return replace(bet, key=name, _in_catalogue=True)


_MOST_PLACES = 30  # as many as a number can be written with
_BRIEF = 30  # letters, of all a bet's expressions for its wins

_PAID = {"highest": "the highest of the lines that hold", "all": "all the lines that hold"}


def number_text(number: Fraction) -> str:
    """A number that a user gave, with nothing rounded away."""
    return exact_text(number, _MOST_PLACES)


def share_text(share: Fraction) -> str:
    text = number_text(100 * share)
    return fraction_text(share) if "/" in text else f"{text}%"


def bet_names(bets: Mapping[str, Bet]) -> dict[str, str]:
    """What tables call each bet, by its key. Bets that share a name are numbered."""
    return dict(zip(bets, unique(bet.name for bet in bets.values()), strict=True))


def line_pay_text(line: Line) -> str:
    return f"wins {line.wins}" if line.pays is None else pay_text(line.pays)


def pays_text(bet: Bet) -> str:
    """The pays of the lines that may win, in brief, with the parameters and the fee."""
    parts = [_winning_pays(bet)]
    parts += [f"{name} = {number_text(value)}" for name, value in bet.parameters.items()]
    if bet.fee:
        parts.append(f"{share_text(bet.fee)} fee")
    return "; ".join(filter(None, parts))


def _winning_pays(bet: Bet) -> str:
    pays = [line_pay_text(line) for line in bet.lines if line.pays is None or line.pays > 0]
    if sum(len(line.wins or "") for line in bet.lines) > _BRIEF:
        fixed = [pay_text(line.pays) for line in bet.lines if line.pays and line.pays > 0]
        return f"{_pay_list(fixed)}, and pays that vary" if fixed else "varies"
    return _pay_list(pays)


def _pay_list(pays: list[str]) -> str:
    for ending in (" to 1", " for 1"):
        if pays and all(pay.endswith(ending) for pay in pays):
            return ", ".join(pay.removesuffix(ending) for pay in pays) + ending
    return ", ".join(pays)


def bet_facts(bet: Bet) -> dict[str, str]:
    """What heads a report on one bet. What most bets have in common goes without saying."""
    facts = {
        "Rule": bet.rule,
        "Also called": ", ".join(bet.also_called),
        "Pay table": bet.pay_table,
        "Paid": _PAID.get(bet.paid),
        "Offered when": bet.offered_when,
    }
    if bet.fee:
        facts["Fee"] = f"{share_text(bet.fee)} of the stake, on top of it and never returned"
    if bet.player_starts_with:
        facts["Game"] = f"Player starts with a {bet.player_starts_with} from outside the shoe"
    return {name: text for name, text in facts.items() if text}


def conditions_table(bet: Bet) -> Table:
    rows = [[line.name, line_pay_text(line), line.when] for line in bet.lines]
    return Table("Pay table", ["Line", "Pays", "When"], rows)


def _draws(bet: Bet) -> dict[str, Draw]:
    scope = scope_of(bet)
    draws = {draw.name: draw for draw in scope.draws}
    if scope.lucky_cards:
        draws["Lucky cards"] = scope.lucky_cards.how_many
        draws["Each one's multiplier"] = scope.lucky_cards.multiplier
    return draws


def _chances(draw: Draw) -> dict[Fraction, Fraction]:
    total = sum(draw.weights)
    pairs = zip(draw.values, draw.weights, strict=True)
    return {value: Fraction(weight, total) for value, weight in pairs}


def names_table(bet: Bet, but_for: str | None = None) -> list[Table]:
    """The parameters and defines that the lines may read, if there are any."""
    names = {name: number_text(value) for name, value in bet.parameters.items()}
    names |= dict(scope_of(bet).defines)
    rows = [[name, meaning] for name, meaning in names.items() if name != but_for]
    return [Table("Parameters and definitions", ["Name", "Stands for"], rows)] if rows else []


def draws_table(bet: Bet) -> list[Table]:
    """The draws and lucky cards, if there are any."""
    rows: list[list[Cell]] = []
    for name, draw in _draws(bet).items():
        for value, chance in _chances(draw).items():
            rows.append([f"{name}: {number_text(value)}", percent(chance)])
    note = "Each draw is made once a coup, apart from the cards."
    if scope_of(bet).lucky_cards:
        note += (
            " The lucky cards are different cards of a separate deck, each with its own "
            "multiplier. lucky(...) is the product of the multipliers of the cards in a list."
        )
    return [Table("Draws", ["Draw", "Probability"], rows, note)] if rows else []


def _draw_data(draw: Draw) -> list[dict[str, Fraction]]:
    return [{"result": value, "probability": chance} for value, chance in _chances(draw).items()]


def _lucky_data(lucky: LuckyCards | None) -> dict[str, Any] | None:
    if lucky is None:
        return None
    return {"how_many": _draw_data(lucky.how_many), "multiplier": _draw_data(lucky.multiplier)}


def _line_data(line: Line) -> dict[str, Any]:
    return {"name": line.name, "when": line.when, "pays": line.pays, "wins": line.wins}


def bet_data(bet: Bet) -> dict[str, Any]:
    """The keys are those of a bet file."""
    scope = scope_of(bet)
    start = bet.player_starts_with
    return {
        "name": bet.name,
        "rule": bet.rule,
        "also_called": bet.also_called,
        "paid": bet.paid,
        "fee": bet.fee,
        "offered_when": bet.offered_when,
        "player_starts_with": str(start) if start else None,
        "parameters": bet.parameters,
        "define": dict(scope.defines),
        "random": {draw.name: _draw_data(draw) for draw in scope.draws},
        "lucky_cards": _lucky_data(scope.lucky_cards),
        "lines": [_line_data(line) for line in bet.lines],
        "pay_table": bet.pay_table,
        "pay_tables": dict(bet.pay_tables),
    }


def bet_report(shown: Bet) -> Report:
    others = [f"{name}: {', '.join(map(pay_text, pays))}." for name, pays in shown.pay_tables]
    notes = [f"Pay table {other}" for other in others]
    lines = conditions_table(shown)
    tables = [lines, *names_table(shown), *draws_table(shown)]
    return Report(shown.name, bet_facts(shown), tables, notes, flat=lines, data=bet_data(shown))
