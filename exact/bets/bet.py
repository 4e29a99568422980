"""A bet: lines of condition and pay, read from TOML."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path

from exact.bets.pays import LOSE, parse_pay
from exact.common.errors import InputError, located, quote, suggest
from exact.common.lists import one_or_many
from exact.common.numbers import Number
from exact.common.shown import Shown
from exact.common.toml_file import FilePath, Section, parse_toml, read_text
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau
from exact.language.expression import Expression, parse_condition
from exact.language.situation import BEFORE_THE_DEAL, Situation
from exact.language.tally import Tally, Term, tally
from exact.language.values import Scalar, truth
from exact.language.vocabulary import Vocabulary

MAX_LINES = 200

Pays = Number | Iterable[Number]


@dataclass(frozen=True)
class Line:
    """One line of a pay table. `pays` is the units won for each unit bet; any notation is read."""

    name: str
    when: str
    pays: Fraction

    def __post_init__(self) -> None:
        parse_condition(self.when)
        object.__setattr__(self, "pays", parse_pay(self.pays))


@dataclass(frozen=True)
class FirstOf:
    """The place of the first condition that holds, or one past the last if none does."""

    conditions: tuple[Expression, ...]

    def compile(self, words: Vocabulary) -> Scalar:
        place = words.circuit.constant(len(self.conditions))
        for earlier, condition in reversed(list(enumerate(self.conditions))):
            place = words.circuit.choice(truth(condition.compile(words)), earlier, place)
        return words.scalar("number", place)


@dataclass(frozen=True)
class Bet(Shown):
    """The first line whose condition holds is paid; if none holds, the stake is lost.

    `key` names the bet in results: its catalogue name, or else `name`. `source` is the TOML
    that it was read from.
    """

    name: str
    lines: tuple[Line, ...]
    rule: str = field(default="", kw_only=True)
    pay_tables: tuple[tuple[str, tuple[Fraction, ...]], ...] = field(default=(), kw_only=True)
    key: str = field(default="", kw_only=True)
    source: str = field(default="", kw_only=True, repr=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "lines", tuple(self.lines))
        object.__setattr__(self, "key", self.key or self.name)
        if not 0 < len(self.lines) <= MAX_LINES or not all(isinstance(x, Line) for x in self.lines):
            raise InputError(f"A bet needs 1 to {MAX_LINES} lines. Start each with [[line]].")

    @classmethod
    def load(cls, bet: FilePath) -> "Bet":
        """A bet from the catalogue, by name, or from a TOML file."""
        return as_bet(bet)

    @classmethod
    def parse(cls, toml: str) -> "Bet":
        """A bet from the text of a TOML file."""
        return _read(toml, "the bet", "Bet")

    def with_pays(self, pays: Pays) -> "Bet":
        """The same lines at other pays: a named pay table, or a pay for each (winning) line.

        >>> [str(line.pays) for line in Bet.load("lucky-6").with_pays("12, 23").lines]
        ['12', '23']
        """
        if isinstance(pays, str):
            tables = {name.lower(): table for name, table in self.pay_tables}
            if pays.lower() in tables:
                return self.with_pays(tables[pays.lower()])
            if tables and re.fullmatch(r"(?!push|lose|evens)[A-Za-z][^,]*", pays):
                hint = suggest(pays, tables)
                raise InputError(f"{self.name} has no pay table {quote(pays)}. {hint}")
            if re.search(r"[0-9],0[0-9]{2}", pays):
                raise InputError(f"In {quote(pays)}, commas part the pays. Write 1000, not 1,000.")
            pays = pays.split(",")
        amounts = [parse_pay(pay) for pay in one_or_many(pays)]
        lines = list(self.lines)
        for place, amount in zip(places_for(self, len(amounts)), amounts, strict=True):
            lines[place] = replace(lines[place], pays=amount)
        return replace(self, lines=tuple(lines))

    @cached_property
    def _first_line(self) -> FirstOf:
        return FirstOf(tuple(parse_condition(line.when) for line in self.lines))


def payoffs(bet: Bet) -> list[Fraction]:
    """The pay of each line, then that of a coup in which no line holds."""
    return [*(line.pays for line in bet.lines), LOSE]


def places_for(bet: Bet, pays: int) -> list[int]:
    """The lines that a list of so many pays stands for: all of them, or the winning ones."""
    winning = [place for place, line in enumerate(bet.lines) if line.pays > 0]
    if pays not in (len(bet.lines), len(winning)):
        names = [bet.lines[place].name for place in winning or range(len(bet.lines))]
        raise InputError(
            f"{bet.name} takes {len(names)} pay{'s' * (len(names) > 1)}, not {pays}. "
            f"Give one for each of these, with commas between: {'; '.join(names)}."
        )
    return winning if pays == len(winning) else list(range(pays))


def line_term(bet: Bet) -> Term:
    """The place in `payoffs` of what each coup pays."""
    return bet._first_line


def compiled(bet: Bet, tableau: Tableau, by_rank: bool = False) -> Tally:
    with located(bet.name):
        return tally((line_term(bet),), tableau, (), by_rank)


def line_counts(
    bet: Bet, shoe: Shoe, tableau: Tableau, situation: Situation = BEFORE_THE_DEAL
) -> tuple[int, ...]:
    """The number of ordered deals that end in each of the bet's `payoffs`."""
    with located(bet.name):
        counts = situation.count((line_term(bet),), shoe, tableau)
    return tuple(counts[place,] for place in range(len(bet.lines) + 1))


def _line(section: Section) -> Line:
    section.allow(["name", "when", "pays"])
    when, pays = section.text("when"), section.need("pays")
    with section.at("when"):
        condition = " ".join(parse_condition(when).text.split())
    with section.at("pays"):
        amount = parse_pay(pays)
    return Line(section.text("name", condition), condition, amount)


def _read(toml: str, place: str, default_name: str, key: str = "") -> Bet:
    file = parse_toml(toml, place)
    file.allow(["name", "rule", "line", "pay_tables"])
    name, rule = file.text("name", default_name), " ".join(file.text("rule", "").split())
    lines = tuple(map(_line, file.sections("line")))
    with file.at("line"):
        bet = Bet(name, lines, rule=rule, key=key, source=toml)
    tables = file.section("pay_tables")
    pay_tables = []
    for table, pays in tables.data.items():
        with tables.at(table):
            pay_tables.append((table, tuple(line.pays for line in bet.with_pays(pays).lines)))
    return replace(bet, pay_tables=tuple(pay_tables))


BetLike = Bet | FilePath

_CATALOGUE = Path(__file__).with_name("catalogue")
_loaded: dict[str, Bet] = {}


def catalogue_names() -> list[str]:
    return sorted(path.stem for path in _CATALOGUE.glob("*.toml"))


def as_bet(bet: BetLike) -> Bet:
    """The bet that a public function was given: itself, a catalogue name or a file."""
    if isinstance(bet, Bet):
        return bet
    if not isinstance(bet, str | os.PathLike):
        raise InputError(f"{quote(bet)} is not a bet. Give a catalogue name, a file or a Bet.")
    if isinstance(bet, str):
        name = re.sub(r"[ _]", "-", bet.lower())
        if name not in _loaded and name in catalogue_names():
            _loaded[name] = _read(read_text(_CATALOGUE / f"{name}.toml"), name, name, name)
        if name in _loaded:
            return _loaded[name]
        if re.fullmatch(r"[^./\\]*", bet) and not (len(bet) < 200 and Path(bet).is_file()):
            hint = suggest(bet, catalogue_names()) or "'exact bets' lists the catalogue."
            raise InputError(f"{quote(bet)} is neither a catalogue bet nor a file. {hint}")
    return _read(read_text(bet), str(bet), Path(bet).stem)
