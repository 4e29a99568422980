"""The names that a bet file adds to the language: defines, parameters, draws and lucky cards."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from math import lcm

from exact.common.errors import InputError, quote, suggest
from exact.common.numbers import rational

MAX_MAGNITUDE = 2**63 - 1  # every step is computed in integers of at most 64 bits
MAX_DIGITS = 18  # a number of this many digits is always within that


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
