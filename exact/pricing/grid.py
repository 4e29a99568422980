"""A table of one's own: a chance or an edge, over the values of one or two expressions."""

from __future__ import annotations

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from exact.bets.bet import Bet, BetLike, as_bet
from exact.bets.outcomes import never_offered, rules_for
from exact.bets.settling import bets_made, units_won
from exact.common.errors import InputError, argument, listed, quote
from exact.common.numbers import yes_or_no
from exact.display.cells import Cell, percent
from exact.display.pictures import Picture, bar_chart, heat_map
from exact.display.report import Report, Table
from exact.display.shown import Shown
from exact.game import inputs
from exact.game.cards import Cards
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import Tableau, TableauLike, as_tableau
from exact.language.expression import Expression, parse_condition, parse_expression
from exact.language.questions import Key
from exact.language.situation import Situation
from exact.language.values import NAMED
from exact.pricing.other_shoes import USUAL_DECKS
from exact.pricing.price import outcomes_by

MAX_CELLS = 20_000
MAX_DECK_COUNTS = 200

Decks = int | str
Cells = dict[tuple[Any, Any], Fraction]


@dataclass(frozen=True)
class Grid(Shown):
    """`cells[row, column]`, for the values that can occur together.

    With one expression the column is None. None is also the value of an expression that reads an
    undrawn card. `shoe` is None when an axis is the number of decks.
    """

    shoe: Shoe | None
    tableau: Tableau
    rows: str
    columns: str | None
    of: str | None
    bet: Bet | None
    joint: bool
    given: str
    row_values: tuple[Any, ...]
    column_values: tuple[Any, ...]
    cells: Cells

    def _report(self) -> Report:
        return grid_report(self)

    def _picture(self) -> Picture:
        return draw_grid(self)


def grid(
    rows: str,
    columns: str | None = None,
    *,
    shoe: Shoe | None = None,
    of: str | None = None,
    bet: BetLike | None = None,
    joint: bool = False,
    player: Cards | None = None,
    banker: Cards | None = None,
    given: str | None = None,
    tableau: TableauLike = None,
) -> Grid:
    """The chance of a condition, or the house edge of a bet, given each row and column.

    With neither `of` nor `bet`, a cell is its own chance.

    Parameters
    ----------
    rows, columns : str
        An expression of the bet language, or "decks", or a list such as "decks=1-12,inf".
    shoe : Shoe, optional
        Eight fresh decks by default.
    of : str, optional
        The condition whose chance fills the cells.
    bet : str, path or Bet, optional
        The bet whose house edge fills the cells.
    joint : bool
        Weight each cell by its own chance, so that the cells add up to the whole.
    player, banker : str or iterable of cards, optional
        The cards on the table. They are drawn from the shoe as given.
    given : str, optional
        Any condition of the bet language that is known to hold.
    tableau : Tableau or path, optional
        Other drawing rules than those of punto banco.

    Returns
    -------
    Grid

    Examples
    --------
    >>> round(float(grid("player.initial", of="player.wins").cells[6, None]), 6)
    0.430362
    """
    if of is not None and bet is not None:
        raise InputError(
            f"A grid shows one thing. Give {argument('of')} or {argument('bet')}, not both."
        )
    chosen = None if bet is None else as_bet(bet)
    measure = _Measure(
        condition=parse_condition("True" if of is None else of),
        bet=chosen,
        joint=yes_or_no(joint, "joint") or (of is None and bet is None),
        situation=Situation.of(player, banker, given),
        tableau=as_tableau(tableau),
    )
    row_decks, column_decks = _deck_counts(rows), _deck_counts(columns)
    decks = row_decks or column_decks
    if (row_decks and column_decks) or (decks and shoe is not None):
        raise InputError(
            "An axis of decks sets the shoe. Use one such axis, and no other shoe options."
        )

    if row_decks:
        cells = _by_decks(row_decks, columns, measure)
    elif column_decks:
        across = _by_decks(column_decks, rows, measure)
        cells = {(row, column): cell for (column, row), cell in across.items()}
    else:
        cells = _by_expressions(rows, columns, as_shoe(shoe), measure)
    return Grid(
        shoe=None if decks else as_shoe(shoe),
        tableau=rules_for(chosen, measure.tableau) if chosen else measure.tableau,
        rows=rows,
        columns=columns,
        of=of,
        bet=chosen,
        joint=measure.joint,
        given=str(measure.situation),
        row_values=row_decks or _in_order({row for row, _ in cells}),
        column_values=column_decks or _in_order({column for _, column in cells}),
        cells=cells,
    )


class _Share(NamedTuple):
    """A cell is `amount` over `deals`, which are its own or, in a joint grid, all."""

    amount: Fraction | int
    deals: Fraction | int


@dataclass(frozen=True)
class _Measure:
    """What fills the cells: the edge of the bet if there is one, or else the condition's chance."""

    condition: Expression
    bet: Bet | None
    joint: bool
    situation: Situation
    tableau: Tableau

    def cells(self, axes: tuple[Expression, ...], shoe: Shoe, copies: int) -> dict[Key, Fraction]:
        """By the axes' values. The grid will have `copies` times as many cells."""
        shares = self._edges(self.bet, axes, shoe) if self.bet else self._chances(axes, shoe)
        size = copies
        for place in range(len(axes)):
            size *= len({values[place] for values in shares})
        if size > MAX_CELLS:
            raise InputError(f"This grid has over {MAX_CELLS:,} cells. Use coarser expressions.")

        all_deals = sum(share.deals for share in shares.values())
        cells = {}
        for values in _keys_in_order(list(shares)):
            amount, deals = shares[values]
            cells[values] = Fraction(amount, all_deals if self.joint else deals)
        return cells

    def _chances(self, axes: tuple[Expression, ...], shoe: Shoe) -> dict[Key, _Share]:
        counts = self.situation.count((*axes, self.condition), shoe, self.tableau)
        shares = {}
        for values in {key[:-1] for key in counts}:
            holding = counts[*values, True]
            shares[values] = _Share(holding, holding + counts[*values, False])
        return shares

    def _edges(self, bet: Bet, axes: tuple[Expression, ...], shoe: Shoe) -> dict[Key, _Share]:
        shares = {}
        for values, found in outcomes_by(axes, bet, shoe, self.tableau, self.situation).items():
            if staked := bets_made(found):
                shares[values] = _Share(-units_won(found), staked)
        if not shares:
            raise never_offered(bet)
        return shares


def _by_expressions(rows: str, columns: str | None, shoe: Shoe, measure: _Measure) -> Cells:
    axes = tuple(map(parse_expression, [rows] if columns is None else [rows, columns]))
    found = measure.cells(axes, shoe, copies=1)
    return {(values[0], _value_at(values, 1)): cell for values, cell in found.items()}


def _by_decks(deck_counts: tuple[Decks, ...], other: str | None, measure: _Measure) -> Cells:
    """By the number of decks, then the value of the other axis."""
    axes = () if other is None else (parse_expression(other),)
    cells: Cells = {}
    for decks in deck_counts:
        found = measure.cells(axes, Shoe.decks(decks), copies=len(deck_counts))
        cells |= {(decks, _value_at(values, 0)): cell for values, cell in found.items()}
    return cells


def _value_at(values: Key, place: int) -> Any:
    return values[place] if place < len(values) else None


def _deck_counts(axis: str | None) -> tuple[Decks, ...]:
    """The numbers of decks that an axis lists, as in "decks=1-4,8,inf". Empty for any other."""
    match = re.fullmatch(r"\s*decks\s*(?:=(.*))?", axis) if isinstance(axis, str) else None
    if not match:
        return ()
    decks: list[Decks] = []
    for part in match[1].replace(",", " ").split() if match[1] else USUAL_DECKS:
        if span := re.fullmatch(r"([0-9]{1,9})(?:-|\.\.)([0-9]{1,9})", part):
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


def _keys_in_order(keys: list[Key]) -> list[Key]:
    """By each axis in turn, with an undrawn card first."""
    places = [
        {value: place for place, value in enumerate(_in_order(set(values)))} | {None: -1}
        for values in zip(*keys, strict=True)
    ]
    return sorted(keys, key=lambda key: list(map(dict.__getitem__, places, key)))


def _labels(values: tuple[Any, ...]) -> list[str]:
    return ["undrawn" if value is None else str(value) for value in values]


def _measure(grid: Grid) -> str:
    return "House edge" if grid.bet else "Probability"


def _title(grid: Grid) -> str:
    axes = listed(axis for axis in (grid.rows, grid.columns) if axis)
    if grid.bet and grid.joint:
        return f"House edge of {grid.bet.name}, shared out by {axes}"
    if grid.bet:
        return f"House edge of {grid.bet.name}, given {axes}"
    if grid.of and grid.joint:
        return f"Chance of {grid.of}, jointly with {axes}"
    if grid.of:
        return f"Chance of {grid.of}, given {axes}"
    return f"Chances of {axes}"


def _cells_by_row(grid: Grid) -> list[list[Fraction | None]]:
    """None stands for what cannot happen."""
    return [
        [grid.cells.get((row, column)) for column in grid.column_values] for row in grid.row_values
    ]


def _table(grid: Grid) -> Table:
    labelled = zip(_labels(grid.row_values), _cells_by_row(grid), strict=True)
    rows: list[list[Cell]] = [[label, *map(percent, cells)] for label, cells in labelled]
    if not grid.columns:
        return Table("", [grid.rows, _measure(grid)], rows)
    return Table(f"Across: {grid.columns}", [grid.rows, *_labels(grid.column_values)], rows)


def _data(grid: Grid) -> dict[str, Any]:
    key = _measure(grid).lower().replace(" ", "_")
    cells = [{"row": row, "column": column, key: x} for (row, column), x in grid.cells.items()]
    return inputs.data(grid.shoe, grid.tableau, grid.given) | {
        "rows": grid.rows,
        "columns": grid.columns,
        "of": grid.of,
        "bet": grid.bet and grid.bet.key,
        "joint": grid.joint,
        "cells": cells,
    }


def draw_grid(grid: Grid) -> Picture:
    """Bars for one expression, and a heat map for two."""
    cells = _cells_by_row(grid)
    if not grid.columns:
        return bar_chart(
            _title(grid),
            across=grid.rows,
            labels=_labels(grid.row_values),
            measure=_measure(grid),
            series={_measure(grid): [row[0] for row in cells]},
        )
    return heat_map(
        _title(grid),
        down=grid.rows,
        row_labels=_labels(grid.row_values),
        across=grid.columns,
        column_labels=_labels(grid.column_values),
        measure=_measure(grid),
        cells=cells,
    )


def grid_report(grid: Grid) -> Report:
    table = _table(grid)
    notes = []
    if any(None in row for row in table.rows):
        notes.append("A dash marks what cannot happen.")
    facts = inputs.facts(grid.shoe, grid.tableau, grid.given)
    return Report(_title(grid), facts, [table], notes, data=_data(grid))
