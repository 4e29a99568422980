"""A bet: read from its file or found in the catalogue, and shown."""

from __future__ import annotations

import os
import re
import tomllib
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from fractions import Fraction
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from exact.bets.pays import LOSE, BetRules, ForOne, Line, parse_pay, pay_text
from exact.bets.settling import certain_net, shadowed_lines, worst_loss
from exact.common.errors import InputError, located, quote, some_of, suggest, warn, worded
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
from exact.language.expression import Expression, parse_amount, parse_condition, read_scope
from exact.language.scope import SCOPE_KEYS, Draw, Scope, declared_scope

Pays = Number | Iterable[Number]

_CATALOGUE = Path(__file__).with_name("catalogue")
_TABLES = Path(__file__).parents[1] / "published" / "data"

_MOST_PLACES = 30  # as many as a number can be written with
_BRIEF = 30  # letters, of all a bet's expressions for its wins
_PAID = {"highest": "the highest of the lines that hold", "all": "all the lines that hold"}


@dataclass(frozen=True)
class Bet(BetRules, Shown):
    """Lines of condition and pay. If no line holds, the stake is lost.

    Most bets come from `load` or `parse`. The keywords `rule`, `also_called`, `paid`, `fee`,
    `offered_when` and `player_starts_with` are those of a bet file, and `pay_tables` holds pairs of
    a name and pays. Results call the bet by its `key`: its catalogue name, or else its `name`.
    `source` is the TOML that it was read from.

    >>> Bet("Tie", [Line("Tie", "tie", "8:1")]).key
    'Tie'
    """

    _: KW_ONLY
    rule: str = ""
    pay_tables: tuple[tuple[str, tuple[Fraction, ...]], ...] = ()
    key: str = ""
    source: str = field(default="", repr=False, compare=False)
    also_called: tuple[str, ...] = ()
    in_catalogue: bool = field(default=False, repr=False, compare=False)

    _json = (
        *("name", "rule", "also_called", "paid", "fee", "offered_when", "*_as_written"),
        *("lines", "pay_table"),
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "key", self.key or self.name)
        names = [self.also_called] if isinstance(self.also_called, str) else self.also_called
        if not isinstance(names, list | tuple) or not all(isinstance(x, str) for x in names):
            raise InputError(f'also_called is {quote(names)}. Write a list, such as ["Tiger"].')
        object.__setattr__(self, "also_called", tuple(names))
        if self.in_catalogue:  # the tests check those, so that listing them is quick
            return
        self._expressions()
        lows, highs = zip(*self.pay_bounds, strict=True)
        if min(lows) < LOSE and max(highs) <= 0:
            raise InputError(
                f"{self.name} can lose {number_text(-min(lows))} stakes, and can never win. "
                "Check the signs: a pay is what the bettor wins."
            )

    @classmethod
    def load(cls, bet: BetLike) -> Bet:
        """A bet from a TOML file, or from the catalogue by any name that it is sold under.

        >>> Bet.load("Fortune 7").name
        'Dragon 7'
        """
        if isinstance(bet, Bet):
            return bet
        if not isinstance(bet, str | os.PathLike):
            raise InputError(f"{quote(bet)} is not a bet. Give a catalogue name, a file or a Bet.")
        if isinstance(bet, str) and (name := _catalogue_name(bet)):
            return _from_catalogue(name)
        return _read_bet(read_text(bet), place=str(bet), default_name=Path(bet).stem)

    @classmethod
    def parse(cls, toml: str) -> Bet:
        r"""A bet from the text of a TOML file.

        >>> Bet.parse('[[line]]\nwhen = "tie"\npays = "8:1"').lines[0].pays
        Fraction(8, 1)
        """
        return _read_bet(toml, place="the bet", default_name="Bet")

    def _expressions(self) -> list[Expression]:
        conditions = [self.offered_when] if self.offered_when is not None else []
        conditions += [line.when for line in self.lines]
        amounts = [line.wins for line in self.lines if line.wins is not None]
        parsed = [parse_condition(text, self.scope) for text in conditions]
        return parsed + [parse_amount(text, self.scope) for text in amounts]

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        """What the bet probably does not mean. Whatever prices or settles it raises these."""
        expressions = [] if self.in_catalogue else self._expressions()
        doubts = [warning for each in expressions for warning in each.warnings]
        return tuple(dict.fromkeys(doubts + shadowed_lines(self)))

    @cached_property
    def stakes_at_risk(self) -> Fraction:
        """The most that a stake of 1 can lose in a coup, beside any fee. It is 1 for most bets."""
        return worst_loss(self)

    @property
    def pay_table(self) -> str | None:
        """The name of the pay table in use, if its pays are those of one."""
        for name, table in self.pay_tables:
            for_one = any(isinstance(pay, ForOne) for pay in table)
            adds_up_alike = self.paid != "all" or for_one == self._adds_for_one
            if table == tuple(self.fixed_pays.values()) and adds_up_alike:
                return name
        return None

    def with_pays(self, pays: Pays) -> Bet:
        """The same lines at other pays. Lines with `wins` stay as they are.

        Give the name of a pay table, or a pay for each winning line or for every line.

        >>> [str(line.pays) for line in Bet.load("lucky-6").with_pays("12, 23").lines]
        ['12', '23']
        """
        given = list(self._listed(pays))
        lines, fixed = list(self.lines), self.fixed_pays
        for index, pay in zip(self.lines_for(len(given)), given, strict=True):
            amount = parse_pay(pay, may_lose_more=fixed[index] < LOSE)
            lines[index] = replace(lines[index], pays=amount)
        return self._changed(lines=tuple(lines))

    def _listed(self, pays: Pays) -> Iterable[Number]:
        if not isinstance(pays, str):
            return one_or_many(pays)
        tables = {name.lower(): table for name, table in self.pay_tables}
        if pays.lower() in tables:
            return tables[pays.lower()]
        if tables and re.fullmatch(r"(?!push|lose|evens)[A-Za-z][^,]*", pays):
            raise InputError(f"{self.name} has no pay table {quote(pays)}. {suggest(pays, tables)}")
        if re.search(r"[0-9],0[0-9]{2}", pays):
            raise InputError(f"In {quote(pays)}, commas part the pays. Write 1000, not 1,000.")
        return pays.split(",")

    def with_parameters(self, parameters: Mapping[str, Any]) -> Bet:
        """The same bet with other numbers for some of its parameters.

        >>> Bet.load("dragon-dragon").with_parameters({"meter": 80000}).parameters
        {'meter': Fraction(80000, 1)}
        """
        if not isinstance(parameters, Mapping):
            raise InputError(f"{quote(parameters)} is not a mapping such as {{'meter': 80000}}.")
        with located(self.name):
            changed = self._changed(scope=self.scope.with_parameters(parameters))
            if changed.stakes_at_risk > 1 and self.stakes_at_risk == 1:
                raise InputError(
                    f"With these parameters it would lose {number_text(changed.stakes_at_risk)} "
                    "stakes in a coup. Check the numbers, or else put them in the bet's file."
                )
        return changed

    def _changed(self, **changes: Any) -> Bet:
        """A rule may speak of the old pays, so it goes with them. The catalogue's never do."""
        changed = replace(self, **changes)
        return changed if self.in_catalogue or changed == self else replace(changed, rule="")

    def settle(self, coup: Coup) -> Fraction:
        """What a stake of 1 nets on a finished coup, from `deal`.

        A fee comes on top of the stake. A bet that is not offered in the coup nets 0. It is refused
        if the net depends on a draw, or on more than is known of the cards.

        >>> from exact import deal
        >>> Bet.load("lucky-6").settle(deal("T 3 4 3 T"))
        Fraction(12, 1)
        """
        return certain_net(as_bet(self), coup)

    @property
    def _as_written(self) -> dict[str, object]:
        """Keys of JSON that take the form that they have in a bet file."""

        def cases(*draws: Draw) -> dict[str, object]:
            return {
                draw.name: [{"result": x, "probability": p} for x, p in draw.chances.items()]
                for draw in draws
            }

        lucky = self.scope.lucky_cards
        return {
            "player_starts_with": self.player_starts_with and str(self.player_starts_with),
            "parameters": self.parameters,
            "define": dict(self.scope.defines),
            "random": cases(*self.scope.draws),
            "lucky_cards": lucky and cases(lucky.how_many, lucky.multiplier),
            "pay_tables": dict(self.pay_tables),
        }

    def _report(self) -> Report:
        notes = [f"Pay table {x}: {', '.join(map(pay_text, pays))}." for x, pays in self.pay_tables]
        lines = conditions_table(self)
        tables = [lines, *names_table(self), *draws_table(self)]
        return Report(self.name, bet_facts(self), tables, notes, self.warnings, flat=lines)


BetLike = Bet | FilePath


def as_bet(bet: BetLike) -> Bet:
    """The bet that a public function was given, with its warnings raised."""
    found = Bet.load(bet)
    warn(*found.warnings)
    return found


def _read_bet(toml: str, place: str, default_name: str, in_catalogue: bool = False) -> Bet:
    """`place` names the text in errors."""
    file = parse_toml(toml, place)
    options = ("also_called", "paid", "fee", "player_starts_with")
    file.allow(["name", "rule", *options, "offered_when", *SCOPE_KEYS, "line", "pay_tables"])
    scope = declared_scope(file) if in_catalogue else read_scope(file)

    def expression(section: Section, key: str, parse: Callable[[str, Scope], object]) -> str:
        """Checked while its line in the file is known."""
        text = section.text(key)
        if not in_catalogue:
            with section.at(key):
                parse(text, scope)
        return " ".join(text.split())

    lines = []
    for section in file.sections("line"):
        section.allow(["name", "when", "pays", "wins"])
        when = expression(section, "when", parse_condition)
        wins = expression(section, "wins", parse_amount) if "wins" in section.data else None
        pays = section.data.get("pays") if wins else section.need("pays")
        line_name = section.text("name", "") or when
        with section.at("pays"):
            lines.append(Line(line_name, when, pays, wins=wins))
    name, rule = file.text("name", "") or default_name, " ".join(file.text("rule", "").split())
    offer = None
    if "offered_when" in file.data:
        offer = expression(file, "offered_when", parse_condition)
    with file.at("line"):
        bet = Bet(name, tuple(lines), scope=scope, offered_when=offer, in_catalogue=in_catalogue)
    for key in filter(file.data.__contains__, options):  # one at a time, so that a fault has a line
        with file.at(key):
            bet = replace(bet, **{key: file.data[key]})

    tables, pay_tables = file.section("pay_tables"), []
    for title, given in tables.data.items():
        with tables.at(title):
            pay_tables.append((title, tuple(bet.with_pays(given).fixed_pays.values())))
    return replace(bet, rule=rule, source=toml, pay_tables=tuple(pay_tables))


def catalogue_names() -> list[str]:
    return list(names_in(_CATALOGUE))


@cache
def catalogue_entry(name: str) -> dict[str, Any]:
    """The keys of a catalogue file, which are quicker to read than its bet is to build."""
    return tomllib.loads(read_text(_CATALOGUE / f"{name}.toml"))


def catalogue_bet(name: str) -> Bet | None:
    """The bet of the catalogue that has this name, if any. No file of the user's is looked at."""
    key = name_key(name)
    found = key if key in names_in(_CATALOGUE) else _other_names().get(key)
    return _from_catalogue(found) if found else None


def _catalogue_name(text: str) -> str | None:
    """None for a file. A user's file comes before a bet's other names, but not before its own."""
    if text in names_in(_CATALOGUE):  # the usual case, which a loop over shoes may repeat
        return text
    try:
        path = named_file(text, _CATALOGUE, "a catalogue bet", "'exact bets' lists the catalogue.")
    except InputError:
        if name_key(text) not in _other_names():
            _refuse_a_table(text)
            raise
        return _other_names()[name_key(text)]
    return path.stem if path else None


def _refuse_a_table(name: str) -> None:
    """Point to the published table that was taken for a bet, if one has this name."""
    if (key := name_key(name)) in names_in(_TABLES):
        show = worded(python=f"exact.table('{key}')", command=f"exact tables {key}")
        alike = [bet for bet in catalogue_names() if bet.startswith(f"{key}-")]
        bets = f" The bets are {some_of(alike, 5)}." if alike else ""
        raise InputError(
            f"{quote(name)} is a published table, not a bet.{bets} Show the table with: {show}"
        )


@cache
def _other_names() -> dict[str, str]:
    """The catalogue name that goes with each `also_called`, and with each bet's full name."""
    return {
        name_key(other): name
        for name in catalogue_names()
        for other in [catalogue_entry(name)["name"], *catalogue_entry(name).get("also_called", [])]
    }


@cache
def _from_catalogue(name: str) -> Bet:
    text = read_text(_CATALOGUE / f"{name}.toml")
    bet = replace(_read_bet(text, name, name, in_catalogue=True), key=name)
    vars(bet)["warnings"] = ()  # at its own pays, as the tests show; the search costs a pricing
    return bet


@cache
def _families() -> dict[str, list[str]]:
    return tomllib.loads(read_text(_CATALOGUE.with_name("families.toml")))


def families(matching: str | None = None) -> dict[str, tuple[str, ...]]:
    """The catalogue names in each family.

    `matching` keeps the bets with a word that starts this way in their names, family or rule.
    """
    if matching is not None and not (isinstance(matching, str) and _plain(matching)):
        raise InputError(f"{quote(matching)} is not a word to look for. Give one, such as 'pair'.")

    def fits(name: str, family: str) -> bool:
        entry = catalogue_entry(name)
        texts = [name, entry["name"], *entry.get("also_called", []), family, entry["rule"]]
        return any(_plain(matching or "") in _plain(text) for text in texts)

    found = {
        family: tuple(name for name in names if matching is None or fits(name, family))
        for family, names in _families().items()
    }
    if matching and not any(found.values()):
        _refuse_a_table(matching)
        hint = suggest(matching, catalogue_names()) or "'exact bets' lists them all."
        raise InputError(f"No bet of the catalogue matches {quote(matching)}. {hint}")
    return {family: names for family, names in found.items() if names}


def _plain(text: str) -> str:
    """The words of a text, each after a space, with no capitals, accents or punctuation.

    >>> _plain("Egalité: tie-0")
    ' egalite tie 0'
    """
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    letters = "".join(each for each in decomposed if not unicodedata.combining(each))
    return "".join(f" {word}" for word in re.findall(r"[^\W_]+", letters))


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
    """The pays of the lines that may win, in brief, with what else changes the result."""
    parts = [_pay_list([line_pay_text(x) for x in bet.lines if x.pays is None or x.pays > 0])]
    if sum(len(line.wins or "") for line in bet.lines) > _BRIEF:
        fixed = [pay_text(pay) for pay in bet.fixed_pays.values() if pay > 0]
        parts = [f"{_pay_list(fixed)}, and pays that vary" if fixed else "varies"]
    parts += [f"{name} = {number_text(value)}" for name, value in bet.parameters.items()]
    if bet.stakes_at_risk > 1:
        parts.append(f"can lose {number_text(bet.stakes_at_risk)} stakes")
    if bet.fee:
        parts.append(f"{share_text(bet.fee)} fee")
    return "; ".join(filter(None, parts))


def pays_facts(bets: Mapping[str, Bet]) -> dict[str, str]:
    """What heads a report on several bets, given by key."""
    named = zip(bet_names(bets).values(), bets.values(), strict=True)
    return {"Pays": "; ".join(f"{name} ({pays_text(bet)})" for name, bet in named)}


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
    if bet.stakes_at_risk > 1:
        facts["Most lost"] = f"{number_text(bet.stakes_at_risk)} times the stake"
    if bet.player_starts_with:
        facts["Game"] = f"Player starts with a {bet.player_starts_with} from outside the shoe"
    return {name: text for name, text in facts.items() if text}


def conditions_table(bet: Bet) -> Table:
    rows = [[line.name, line_pay_text(line), line.when] for line in bet.lines]
    return Table("Pay table", ["Line", "Pays", "When"], rows)


def names_table(bet: Bet, but_for: str | None = None) -> list[Table]:
    """The parameters and defines that the lines may read, if there are any."""
    names = {name: number_text(value) for name, value in bet.parameters.items()}
    names |= dict(bet.scope.defines)
    rows = [[name, meaning] for name, meaning in names.items() if name != but_for]
    return [Table("Parameters and definitions", ["Name", "Stands for"], rows)] if rows else []


def draws_table(bet: Bet) -> list[Table]:
    """The draws and lucky cards, if there are any."""
    draws = {draw.name: draw for draw in bet.scope.draws}
    note = "Each draw is made once a coup, apart from the cards."
    if lucky := bet.scope.lucky_cards:
        draws |= {"Lucky cards": lucky.how_many, "Each one's multiplier": lucky.multiplier}
        note += (
            " The lucky cards are different cards of a separate deck, each with its own "
            "multiplier. lucky(...) is the product of the multipliers of the cards in a list."
        )
    rows: list[list[Cell]] = [
        [f"{name}: {number_text(value)}", percent(chance)]
        for name, draw in draws.items()
        for value, chance in draw.chances.items()
    ]
    return [Table("Draws", ["Draw", "Probability"], rows, note)] if rows else []
