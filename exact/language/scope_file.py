"""Reading the [define], [parameters], [random] and [lucky_cards] tables of a bet file."""

import keyword
import unicodedata
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from math import gcd, lcm

from exact.common.errors import InputError, located, quote
from exact.common.numbers import rational
from exact.common.toml_file import Section
from exact.engine.deals import SHAPES
from exact.game.cards import KINDS
from exact.language.circuit import Circuit
from exact.language.compiler import FUNCTION_NAMES, Compiler
from exact.language.scope import MAX_DIGITS, MAX_MAGNITUDE, Draw, LuckyCards, Scope, read_number
from exact.language.syntax import parse_source
from exact.language.vocabulary import COUP_WORDS, Vocabulary

SCOPE_KEYS = ("define", "parameters", "random", "lucky_cards")

MAX_NAMES = 200
MAX_VALUES = 1_000  # of one draw
MAX_CASES = 50_000  # of all the draws together: six dice have 46,656
MAX_MULTIPLIERS = 30
LARGEST_MULTIPLIER = 1_000_000
MAX_WEIGHT_DIGITS = 40

_EXAMPLE = "{ 1 = 3, 2 = 1 }"


def read_scope(file: Section) -> Scope:
    """The scope that a bet file declares, checked whole."""
    _check_names(file)
    scope = Scope(
        defines=_read_defines(file.section("define")),
        parameters=_read_parameters(file.section("parameters")),
        draws=_read_draws(file.section("random")),
        lucky_cards=_read_lucky_cards(file),
    )
    _compile_defines(file.section("define"), scope)
    return scope


def _check_names(file: Section) -> None:
    """Every name must be one that an expression can use, and have one meaning."""
    places: dict[str, str] = {}
    for table in ("parameters", "random", "define"):
        section = file.section(table)
        for name in section.data:
            with section.at(name):
                _check_name(name, places)
            places[name] = f"[{table}] ({section.place(name)})"


def _check_name(name: str, places: Mapping[str, str]) -> None:
    # Python's parser normalises the names that it reads, so no others could be found again.
    if not name.isidentifier() or unicodedata.normalize("NFKC", name) != name:
        raise InputError(
            f"{quote(name)} cannot be a name. "
            "Use letters, digits and _, and start with a letter, as in top_prize."
        )
    if name in COUP_WORDS or name in FUNCTION_NAMES or keyword.iskeyword(name):
        raise InputError(f"{quote(name)} is a word of the bet language. Choose another name.")
    if name in places:
        raise InputError(f"{quote(name)} is defined twice: also under {places[name]}. Rename one.")
    if len(places) == MAX_NAMES:
        raise InputError(f"A bet may define at most {MAX_NAMES} names. Use fewer.")


def _read_parameters(section: Section) -> tuple[tuple[str, Fraction], ...]:
    parameters = []
    for name, value in section.data.items():
        with section.at(name):
            parameters.append((name, read_number(value, f"The parameter {name}")))
    return tuple(parameters)


def _read_defines(section: Section) -> tuple[tuple[str, str], ...]:
    texts = {}
    reads = {}
    for name, value in section.data.items():
        text = str(value) if isinstance(value, int | Decimal) else section.text(name)
        with section.at(name):
            source = parse_source(text)
        texts[name] = source.text
        reads[name] = [other for other in section.data if other in source.names]

    earlier: set[str] = set()
    for name in texts:
        for other in reads[name]:
            if other not in earlier:
                raise section.error(name, _out_of_order(name, other, reads))
        earlier.add(name)
    return tuple(texts.items())


def _out_of_order(name: str, later: str, reads: Mapping[str, list[str]]) -> str:
    """Why a define cannot read one that does not stand before it."""
    paths = {later: [name, later]}
    waiting = [later]
    while waiting and name not in paths:
        current = waiting.pop(0)
        for other in reads[current]:
            if other not in paths:
                paths[other] = [*paths[current], other]
                waiting.append(other)
    if name in paths:
        circle = " -> ".join(paths[name])
        return f"{quote(name)} is defined in a circle: {circle}. Write one of these out in full."
    return f"{quote(name)} uses {quote(later)} before it is defined. Move {quote(later)} above it."


def _compile_defines(section: Section, scope: Scope) -> None:
    """Find the faults in each define now, while its line is known, even if nothing uses it."""
    circuit = Circuit()
    compilers = [Compiler(Vocabulary(circuit, shape), scope) for shape in reversed(SHAPES)]
    for name, _ in scope.defines:
        with section.at(name):
            for compiler in compilers:
                compiler.define(name)


def _read_draws(section: Section) -> tuple[Draw, ...]:
    draws = []
    cases = 1
    for name in section.data:
        draw = _read_draw(section, name, MAX_VALUES)
        cases *= len(draw.values)
        if cases > MAX_CASES:
            raise section.error(
                name,
                f"With {quote(name)}, the draws have {cases:,} cases together, over the limit of "
                f"{MAX_CASES:,}. Use fewer values, or one draw for the sum of several.",
            )
        draws.append(draw)
    return tuple(draws)


def _read_lucky_cards(file: Section) -> LuckyCards | None:
    if "lucky_cards" not in file.data:
        return None
    section = file.section("lucky_cards")
    section.allow(["how_many", "multiplier"])
    how_many = _read_draw(section, "how_many", MAX_VALUES)
    _require_whole(section, how_many, len(KINDS["card"]))
    multiplier = _read_draw(section, "multiplier", MAX_MULTIPLIERS)
    _require_whole(section, multiplier, LARGEST_MULTIPLIER)
    return LuckyCards(how_many, multiplier)


def _require_whole(section: Section, draw: Draw, largest: int) -> None:
    for value in draw.values:
        if value.denominator != 1 or not 0 <= value <= largest:
            raise section.error(
                draw.name,
                f"{draw.name} cannot be {value}. Use whole numbers from 0 to {largest:,}.",
            )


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


def _with_decimal_keys(table: Mapping[str, object]) -> list[tuple[str, object]]:
    """TOML reads `1.5 = 2` as `1 = { 5 = 2 }`. Put such keys together again."""
    pairs: list[tuple[str, object]] = []
    for key, given in table.items():
        if isinstance(given, dict) and given:
            pairs += [(f"{key}.{decimals}", weight) for decimals, weight in given.items()]
        else:
            pairs.append((key, given))
    return pairs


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
