"""Any question of one coup: a chance, a distribution, or a grid of chances or edges."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import prod
from typing import Any

from exact.bets.bet import Bet, BetLike
from exact.bets.choice import choose_bets
from exact.bets.outcomes import never_offered
from exact.bets.settling import bets_made, units_won
from exact.common.errors import InputError, argument, listed, quote, warn, worded
from exact.common.numbers import Number, yes_or_no
from exact.common.progress import paced
from exact.display.cells import Cell, cell_text, combinations, fraction, percent
from exact.display.pictures import Picture, bar_chart, heat_map
from exact.display.report import Report, Table
from exact.distributions import Distribution
from exact.game.cards import Cards
from exact.game.coup import Results
from exact.game.shoe import Shoe
from exact.game.tableau import TableauLike
from exact.language.expression import Expression, parse_condition, parse_expression
from exact.language.questions import Key
from exact.language.values import NAMED
from exact.pricing.known import PLACES_AFTER, AboutCoup, Known
from exact.pricing.price import one_in

USUAL_DECKS = ("1", "2", "4", "6", "8", "inf")
MAX_CELLS = 20_000
MAX_DECK_COUNTS = 200

_DECKS = re.compile(r"\s*decks\s*(?:=(.*))?")
_HAND_WORDS = {
    "total": "{}'s total",
    "initial": "{}'s two-card total",
    "size": "{}'s cards",
    "wins": "a {} win",
    "natural": "a {} natural",
    "pair": "a {} pair",
} | {
    f"{seat}.{part}": f"{{}}'s {seat} {noun}"
    for seat in ("first", "second", "third")
    for part, noun in {"value": "card", "rank": "rank", "suit": "suit", "color": "colour"}.items()
}
_WORDS = {"size": "the cards dealt", "margin": "the margin", "tie": "a tie"} | {
    f"{side}.{part}": words.format(side.title())
    for side in ("player", "banker")
    for part, words in _HAND_WORDS.items()
}
_VALUE_WORDS = {"True": "yes", "False": "no", "inf": "infinite"}
_VALUE_WORDS |= {"s": "spades", "h": "hearts", "d": "diamonds", "c": "clubs"}


def probability(
    condition: str,
    shoe: Shoe | None = None,
    *,
    player: Cards | None = None,
    banker: Cards | None = None,
    given: str | None = None,
    after: Results | None = None,
    tableau: TableauLike = None,
) -> Fraction:
    """The chance of any condition of the bet language.

    >>> probability("tie and size == 6")
    Fraction(213018784283, 6508331087895)
    """
    known = Known.of(shoe, tableau, player, banker, given, after)
    return Chances.of(parse_condition(condition), known).distribution.mean


def distribution(
    expression: str,
    shoe: Shoe | None = None,
    *,
    player: Cards | None = None,
    banker: Cards | None = None,
    given: str | None = None,
    after: Results | None = None,
    tableau: TableauLike = None,
) -> Distribution:
    """The chance of each value of a numeric expression. A condition counts as 0 or 1.

    One that may read an undrawn card is refused, since those coups could be left out or be given
    a value: say which, with `given=` or with `if` and `else`.

    >>> round(float(distribution("size").mean), 8)
    4.93881885
    """
    known = Known.of(shoe, tableau, player, banker, given, after)
    return Chances.of(parse_expression(expression), known).distribution


@dataclass(frozen=True)
class Chances(AboutCoup):
    """The deals that give each value of a condition or a number: what `exact odds --of` shows."""

    expression: Expression
    deals: Counter[Any] = field(hash=False)

    _json = (*AboutCoup._json, "of=expression.text", "*_figures")

    @classmethod
    def of(cls, expression: Expression, known: Known) -> Chances:
        deals = Counter({value: count for (value,), count in known.count((expression,)).items()})
        text = expression.text
        grid = worded(python="exact.grid", command="'exact grid --rows'")
        if any(isinstance(value, str) for value in deals):
            raise InputError(
                f"{quote(text)} is neither a number nor a condition. Compare it with == or in, "
                f"or use {grid} for the chance of each of its values."
            )
        if None in deals:
            share = cell_text(percent(Fraction(deals[None], deals.total())), None)
            side = "banker" if "banker" in text and "player" not in text else "player"
            raise InputError(
                f"{quote(text)} has no value in {share} of these coups, where it reads a card that "
                f"is not drawn. Leave those out with {argument('given')} and a condition such as "
                f"{side}.size == 3; or give them a value, as in "
                f"'{side}.third.value if {side}.size == 3 else 0'; or see them apart with {grid}."
            )
        warn(*expression.warnings)
        return cls(known, expression, deals)

    @property
    def _asked(self) -> list[Expression]:
        return [self.expression]

    @property
    def _is_condition(self) -> bool:
        return all(isinstance(value, bool) for value in self.deals)

    @property
    def distribution(self) -> Distribution:
        found = Distribution.of({Fraction(value): count for value, count in self.deals.items()})
        return replace(found, _measure=_in_words(self.expression.text), _facts=self._facts())

    @property
    def _figures(self) -> object:
        if not self._is_condition:
            return self.distribution
        counts = {"holds": str(self.deals[True]), "total": str(self.deals.total())}
        return {
            "chance": self.distribution.mean,
            "combinations": None if self._averaged_over else counts,
        }

    def _report(self) -> Report:
        if not self._is_condition:
            return replace(self.distribution._report(), warnings=self.warnings)
        total = self.deals.total()
        counts = {"Holds": self.deals[True], "Does not hold": self.deals[False], "Total": total}
        rows: list[list[Cell]] = []
        for name, count in counts.items():
            chance = Fraction(count, total)
            figures = [percent(chance, PLACES_AFTER if self.after else 4), one_in(chance)]
            rows.append([name, *figures, combinations(count), fraction(chance)])
        table = Table("", ["Condition", "Probability", "1 in", "Combinations", "Fraction"], rows)
        if self._averaged_over:
            table = table.without("Combinations")
        title, notes = (
            f"Chance of {_in_words(self.expression.text)}",
            self._known.notes(*self._asked),
        )
        return Report(title, self._facts(), [table], notes, self.warnings)

    def _picture(self) -> Picture:
        return self.distribution._picture()


class NoSuchCell(InputError, KeyError):
    """A KeyError, but with its message as a sentence and not in quotes."""

    __str__ = Exception.__str__


@dataclass(frozen=True)
class Grid(AboutCoup):
    """`grid[row, column]` is a cell, or `grid[row]` if there is one expression.

    `cells` holds those that can occur, with None for the column if there is one expression. None is
    also the value of an expression that reads an undrawn card.
    """

    rows: str
    columns: str | None
    of: str | None
    bet: Bet | None
    joint: bool
    combinations: bool
    row_values: tuple[Any, ...]
    column_values: tuple[Any, ...]
    cells: dict[tuple[Any, Any], Fraction | int] = field(hash=False)
    _asked: tuple[Bet | Expression, ...] = field(default=(), repr=False)

    _json = (*AboutCoup._json, "rows", "columns", "of", "joint", "*_figures")
    __iter__ = None  # or Python would try grid[0], grid[1] and so on

    def __getitem__(self, key: Any) -> Fraction | int:
        values = key if isinstance(key, tuple) else (key,)
        cell = values if len(values) > 1 else (*values, None)
        if len(cell) != 2 or (self.columns and len(values) != 2):
            raise NoSuchCell(
                f"Index this grid as grid[{'row, column' if self.columns else 'row'}]."
            )
        for value, axis in zip(cell, (self.row_values, self.column_values), strict=True):
            if value not in axis:
                raise NoSuchCell(f"{quote(value)} is not on this axis: {quote(axis, 200)}.")
        if cell not in self.cells and not self.joint:
            raise NoSuchCell(f"{quote(key)} cannot happen, so it has no figure. See grid.cells.")
        return self.cells.get(cell, 0 if self.combinations else Fraction(0))

    @property
    def shoe(self) -> Shoe | None:  # type: ignore[override]
        """None when an axis is the number of decks."""
        return None if self._known.any_decks else self._known.shoe

    @property
    def _measure(self) -> str:
        if self.combinations:
            return "Combinations"
        return "House edge" if self.bet else "Probability"

    @property
    def _figures(self) -> dict[str, Any]:
        key = self._measure.lower().replace(" ", "_")
        cells = [
            {"row": row, "column": column, key: str(cell) if self.combinations else cell}
            for (row, column), cell in self.cells.items()
        ]
        return {"bet": self.bet and self.bet.key, "cells": cells}

    @property
    def _title(self) -> str:
        axes = listed(
            _in_words(axis).removeprefix("a ") for axis in (self.rows, self.columns) if axis
        )
        if self.bet:
            return (
                f"House edge of {self.bet.name}, {'shared out by' if self.joint else 'by'} {axes}"
            )
        if not self.of:
            return f"{'Combinations' if self.combinations else 'Chances'} by {axes}"
        if self.combinations:
            return f"Combinations with {_in_words(self.of)}, by {axes}"
        return f"Chance of {_in_words(self.of)}, {'jointly with' if self.joint else 'by'} {axes}"

    def _by_row(self) -> list[list[Fraction | None]]:
        """None stands for what cannot happen."""
        cells = {key: Fraction(cell) for key, cell in self.cells.items()}
        return [[cells.get((row, each)) for each in self.column_values] for row in self.row_values]

    def _table(self, in_words: bool) -> Table:
        """Programs get the expressions and values as they are written, and people get words."""
        down, across = self.rows, self.columns
        if in_words:
            down, across = _heading(down), across and _heading(across)
        figure = _count if self.combinations else percent
        labelled = zip(_labels(self.row_values, in_words), self._by_row(), strict=True)
        rows = [[label, *map(figure, cells)] for label, cells in labelled]
        if not across:
            return Table("", [down, self._measure], rows)
        return Table(f"Across: {across}", [down, *_labels(self.column_values, in_words)], rows)

    def _report(self) -> Report:
        notes = self._known.notes() if self.combinations else []
        if self.combinations and "inf" in (*self.row_values, *self.column_values):
            notes.append("The infinite shoe is counted as one deck, dealt with replacement.")
        if len(self.cells) < len(self.row_values) * len(self.column_values):
            notes.append("A dash marks what cannot happen.")
        tables, flat = [self._table(in_words=True)], self._table(in_words=False)
        return Report(self._title, self._facts(), tables, notes, self.warnings, flat=flat)

    def _picture(self) -> Picture:
        """Bars for one expression, and a heat map for two."""
        if self.combinations:
            raise InputError(
                f"Combinations are not drawn. Use {argument('joint', True)} in place of "
                f"{argument('combinations', True)}: the picture has the same shape."
            )
        cells, title, measure = self._by_row(), self._title, self._measure
        heading, labels = _heading(self.rows), _labels(self.row_values)
        if not self.columns:
            series = {measure: [row[0] for row in cells]}
            return bar_chart(title, across=heading, labels=labels, measure=measure, series=series)
        return heat_map(
            title,
            down=heading,
            row_labels=labels,
            across=_heading(self.columns),
            column_labels=_labels(self.column_values),
            measure=measure,
            cells=cells,
        )


def _count(cell: Fraction | None) -> Cell:
    return None if cell is None else combinations(int(cell))


def _in_words(expression: str) -> str:
    """An expression that has no name in the field stays as it was written."""
    if _DECKS.fullmatch(expression):
        return "the number of decks"
    return _WORDS.get(expression.strip(), expression)


def _heading(axis: str) -> str:
    words = _in_words(axis)
    if words == axis and axis not in _WORDS:
        return axis
    words = re.sub("^(the number of|the|a) ", "", words)
    return words[0].upper() + words[1:]


def _labels(values: tuple[Any, ...], in_words: bool = True) -> list[str]:
    labels = ["undrawn" if value is None else str(value) for value in values]
    return [_VALUE_WORDS.get(label, label) for label in labels] if in_words else labels


def grid(
    rows: str,
    columns: str | None = None,
    *,
    shoe: Shoe | None = None,
    of: str | None = None,
    bet: BetLike | None = None,
    joint: bool = False,
    combinations: bool = False,
    commission: Number | None = None,
    tie_pays: Number | None = None,
    player: Cards | None = None,
    banker: Cards | None = None,
    given: str | None = None,
    after: Results | None = None,
    tableau: TableauLike = None,
) -> Grid:
    """The chance of the condition `of`, or the house edge of `bet`, given each row and column.

    With neither, a cell is its own chance. `rows` and `columns` are expressions; one may be "decks"
    or a list such as "decks=1-12,inf". `joint` weights each cell by its own chance, so that the
    cells add up to the whole. `combinations` gives those joint chances as counts of deals.

    >>> round(float(grid("player.initial", of="player.wins")[6]), 6)
    0.430362
    """
    combinations = yes_or_no(combinations, "combinations")
    if bet is not None and (of is not None or combinations):
        other = argument("of") if of is not None else argument("combinations", True)
        raise InputError(f"A grid shows one thing. Give {other} or {argument('bet')}, not both.")
    joint = yes_or_no(joint, "joint") or combinations or (of is None and bet is None)
    bets = choose_bets(() if bet is None else [bet], commission, tie_pays)
    known = Known.of(shoe, tableau, player, banker, given, after).for_bets(bets)
    row_decks, column_decks = _deck_counts(rows), _deck_counts(columns)
    decks = row_decks or column_decks
    if (row_decks and column_decks) or (decks and shoe is not None):
        raise InputError(
            "An axis of decks sets the shoe. Use one such axis, and no other shoe options."
        )
    texts = [] if row_decks else [rows]
    if columns is not None and not column_decks:
        texts.append(columns)
    axes = tuple(map(parse_expression, texts))
    condition = parse_condition("True" if of is None else of)
    warn(*(text for each in (*axes, condition) for text in each.warnings))
    if combinations and known.averaged_over(*axes, condition):
        raise InputError(
            "This is an average over cards that have gone and were not noted in full, so it has no "
            f"whole counts. Give their ranks and suits, or use {argument('joint', True)}."
        )

    cells: dict[Any, Fraction | int] = {}
    for number in paced(decks or [None], len(decks), "shoes"):
        dealt = replace(known, shoe=Shoe.decks(number)) if number else known
        shares = _edges(dealt, axes, bets[0]) if bets else _chances(dealt, axes, condition)
        values = [_in_order(set(axis)) for axis in zip(*shares, strict=True)]
        if prod(map(len, values)) * max(len(decks), 1) > MAX_CELLS:
            raise InputError(f"This grid has over {MAX_CELLS:,} cells. Use coarser expressions.")
        all_deals = sum(deals for _, deals in shares.values())
        # Cells are listed by each axis in turn, with an undrawn card first.
        indices = [{value: i for i, value in enumerate(axis)} | {None: -1} for axis in values]
        for key in sorted(shares, key=lambda key: list(map(dict.__getitem__, indices, key))):
            amount, deals = shares[key]
            cell = (number, *key) if row_decks else (*key, number)
            share = Fraction(amount, all_deals if joint else deals)
            cells[(*cell, None)[:2]] = amount if combinations else share
    asked = rows, columns, of, bets[0] if bets else None, joint, combinations
    down = row_decks or _in_order({row for row, _ in cells})
    across = column_decks or _in_order({column for _, column in cells})
    known = replace(known, any_decks=bool(decks))
    return Grid(known, *asked, down, across, cells, (*axes, condition, *bets))


# By the values of the axes: an amount, and the deals over which it is shared.
_Shares = dict[Key, tuple[Fraction | int, Fraction | int]]


def _chances(known: Known, axes: tuple[Expression, ...], condition: Expression) -> _Shares:
    counts = known.count((*axes, condition))
    keys = {key[:-1] for key in counts}
    return {key: (counts[*key, True], counts[*key, True] + counts[*key, False]) for key in keys}


def _edges(known: Known, axes: tuple[Expression, ...], bet: Bet) -> _Shares:
    shares: _Shares = {}
    for key, found in known.outcomes_by(axes, bet).items():
        if staked := bets_made(found):
            shares[key] = -units_won(found), staked
    if not shares:
        raise never_offered(bet)
    return shares


def _deck_counts(axis: str | None) -> tuple[int | str, ...]:
    """The numbers of decks that an axis lists, as in "decks=1-4,8,inf". Empty for any other."""
    match = _DECKS.fullmatch(axis) if isinstance(axis, str) else None
    if not match:
        return ()
    decks: list[int | str] = []
    for part in match[1].replace(",", " ").split() if match[1] else USUAL_DECKS:
        if span := re.fullmatch(r"([1-9][0-9]{0,8})(?:-|\.\.)([0-9]{1,9})", part):
            decks += range(int(span[1]), int(span[2]) + 1)[: MAX_DECK_COUNTS + 1]
        else:
            shoe = Shoe.decks(part)
            decks.append("inf" if shoe.replacement else shoe.counts[0])
    if not 0 < len(decks) <= MAX_DECK_COUNTS:
        raise InputError(
            f"{quote(axis)} must list 1 to {MAX_DECK_COUNTS} numbers of decks, as in decks=1-8,inf."
        )
    return tuple(dict.fromkeys(decks))


def _in_order(values: set[Any]) -> tuple[Any, ...]:
    """Numbers rising, names in their usual order, and last the value of an undrawn card."""
    defined = values - {None}
    if all(isinstance(value, int | Fraction) for value in defined):
        ordered = sorted(defined)
    else:
        names = next(names for names in NAMED.values() if defined <= set(names))
        ordered = [name for name in names if name in defined]
    return (*ordered, *values - defined)
