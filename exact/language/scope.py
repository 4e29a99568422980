"""The names that a bet file adds to the language: defines, parameters, draws and lucky cards."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from math import gcd, lcm

from exact.common.errors import InputError, located, quote, suggest
from exact.common.numbers import rational
from exact.common.toml_file import Section
from exact.game.cards import KINDS
from exact.language.syntax import MAX_DIGITS, parse_source

MAX_MAGNITUDE = 2**63 - 1  # every step is computed in integers of at most 64 bits


@dataclass(frozen=True)
class Draw:
    """A random number that does not depend on the cards. Each value has a positive weight."""

    name: str
    values: tuple[Fraction, ...]
    weights: tuple[int, ...]

    @property
    def denominator(self) -> int:
        """The least number that makes every value whole."""
        return lcm(*(value.denominator for value in self.values))

    @property
    def numerators(self) -> tuple[int, ...]:
        """Each value times `denominator`: what the draw's leaf in a circuit can be."""
        denominator = self.denominator
        return tuple(int(value * denominator) for value in self.values)

    @property
    def chances(self) -> dict[Fraction, Fraction]:
        total, pairs = sum(self.weights), zip(self.values, self.weights, strict=True)
        return {value: Fraction(weight, total) for value, weight in pairs}


@dataclass(frozen=True)
class LuckyCards:
    """So many different cards of a separate deck, each with a whole multiplier of its own."""

    how_many: Draw
    multiplier: Draw


@dataclass(frozen=True)
class Scope:
    """What a bet's expressions may read beside the coup. A define may read those before it."""

    defines: tuple[tuple[str, str], ...] = ()
    parameters: tuple[tuple[str, Fraction], ...] = ()
    draws: tuple[Draw, ...] = ()
    lucky_cards: LuckyCards | None = None

    def with_parameters(self, changes: Mapping[str, object]) -> Scope:
        """The same scope, with other values for some of its parameters."""
        parameters = dict(self.parameters)
        for name, value in changes.items():
            if name not in parameters:
                hint = suggest(str(name), parameters) or "Declare it under [parameters]."
                raise InputError(f"There is no parameter {quote(name)}. {hint}")
            parameters[name] = read_number(value, f"The parameter {name}")
        return replace(self, parameters=tuple(parameters.items()))


EMPTY = Scope()


def read_number(value: object, what: str) -> Fraction:
    """Read exactly a number that expressions will compute with."""
    number = rational(value, what)
    if max(abs(number.numerator), number.denominator) > MAX_MAGNITUDE:
        raise InputError(f"{what} is {quote(value)}. Use at most {MAX_DIGITS} digits.")
    return number


SCOPE_KEYS = ("define", "parameters", "random", "lucky_cards")

MAX_NAMES = 200
MAX_VALUES = 1_000  # of one draw
MAX_DRAW_CASES = 50_000  # of all the draws together: six dice have 46,656
MAX_MULTIPLIERS = 30
LARGEST_MULTIPLIER = 1_000_000
MAX_WEIGHT_DIGITS = 40

_EXAMPLE = "{ 1 = 3, 2 = 1 }"


def declared_scope(file: Section) -> Scope:
    defines = _read_defines(file.section("define"))
    section, parameters = file.section("parameters"), []
    for name, value in section.data.items():
        with section.at(name):
            parameters.append((name, read_number(value, f"The parameter {name}")))
    draws = _read_draws(file.section("random"))
    return Scope(defines, tuple(parameters), draws, _read_lucky_cards(file))


def _read_defines(section: Section) -> tuple[tuple[str, str], ...]:
    texts: dict[str, str] = {}
    for name, value in section.data.items():
        text = str(value) if isinstance(value, int | Decimal) else section.text(name)
        with section.at(name):
            source = parse_source(text)
            if later := sorted(source.names.intersection(section.data).difference(texts)):
                raise InputError(
                    f"{quote(name)} uses {quote(later[0])} before it is defined. Move "
                    f"{quote(later[0])} above it or, if they go in a circle, write one out in full."
                )
        texts[name] = source.text
    return tuple(texts.items())


def _read_draws(section: Section) -> tuple[Draw, ...]:
    draws = []
    cases = 1
    for name in section.data:
        draw = _read_draw(section, name, MAX_VALUES)
        cases *= len(draw.values)
        if cases > MAX_DRAW_CASES:
            raise section.error(
                name,
                f"With {quote(name)}, the draws have {cases:,} cases together, over the limit of "
                f"{MAX_DRAW_CASES:,}. Use fewer values, or one draw for the sum of several.",
            )
        draws.append(draw)
    return tuple(draws)


def _read_lucky_cards(file: Section) -> LuckyCards | None:
    if "lucky_cards" not in file.data:
        return None
    section = file.section("lucky_cards")
    section.allow(["how_many", "multiplier"])
    how_many = _read_draw(section, "how_many", MAX_VALUES)
    multiplier = _read_draw(section, "multiplier", MAX_MULTIPLIERS)
    for draw, largest in ((how_many, len(KINDS["card"])), (multiplier, LARGEST_MULTIPLIER)):
        for value in draw.values:
            if value.denominator != 1 or not 0 <= value <= largest:
                advice = f"Use whole numbers from 0 to {largest:,}."
                raise section.error(draw.name, f"{draw.name} cannot be {value}. {advice}")
    return LuckyCards(how_many, multiplier)


def _read_draw(section: Section, name: str, most_values: int) -> Draw:
    """A table of value = weight, or one number that is certain."""
    given = section.need(name)
    with section.at(name), located(name):
        if isinstance(given, list):
            raise InputError(f"This is a list. Write value = weight, as in {_EXAMPLE}.")
        if not isinstance(given, dict):
            return Draw(name, (read_number(given, "The value"),), (1,))

        weights = _read_weights(given)
        if len(weights) > most_values:
            raise InputError(
                f"{len(weights):,} values are over the limit of {most_values:,}. Use fewer."
            )
        values = tuple(sorted(weights))
        draw = Draw(name, values, _made_whole([weights[value] for value in values]))
        if max(draw.denominator, *map(abs, draw.numerators)) > MAX_MAGNITUDE:
            raise InputError(
                f"Over one denominator, the values need over {MAX_DIGITS} digits. Round them."
            )
        return draw


def _read_weights(table: Mapping[str, object]) -> dict[Fraction, Fraction]:
    """The weight of each value that can be drawn."""
    weights: dict[Fraction, Fraction] = {}
    for key, given in _with_decimal_keys(table):
        value = read_number(key, "A value")
        weight = rational(given, f"The weight of {key}")
        if weight < 0:
            raise InputError(f"The weight of {key} is {quote(given)}. Use 0 or more.")
        if value in weights:
            raise InputError(f"The value {key} is listed twice. Add its weights together.")
        weights[value] = weight
    if not any(weights.values()):
        raise InputError(f"No value has a weight above 0. Write value = weight, as in {_EXAMPLE}.")
    return {value: weight for value, weight in weights.items() if weight}


def _with_decimal_keys(table: Mapping[str, object]) -> Iterator[tuple[str, object]]:
    """TOML reads `1.5 = 2` as `1 = { 5 = 2 }`. Put such keys together again."""
    for key, given in table.items():
        if isinstance(given, dict) and given:
            yield from ((f"{key}.{decimals}", weight) for decimals, weight in given.items())
        else:
            yield key, given


def _made_whole(weights: list[Fraction]) -> tuple[int, ...]:
    """The smallest whole numbers in the same proportions."""
    scale = lcm(*(weight.denominator for weight in weights))
    scaled = [int(weight * scale) for weight in weights]
    common = gcd(*scaled)
    if max(scaled) // common >= 10**MAX_WEIGHT_DIGITS:
        raise InputError(
            f"As whole numbers, the weights need over {MAX_WEIGHT_DIGITS} digits. Round them."
        )
    return tuple(weight // common for weight in scaled)
