"""A table of one's own: a chance or an edge, over the values of one or two expressions."""

import re
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from exact.analyses.sheet import USUAL_DECKS
from exact.bets.bet import Bet, BetLike, as_bet, line_term, payoffs
from exact.common.errors import InputError, quote
from exact.common.shown import Shown
from exact.game.cards import Cards
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import Tableau, TableauLike, as_tableau
from exact.language.expression import parse_condition, parse_expression
from exact.language.situation import Situation
from exact.language.tally import Term
from exact.language.values import NAMED

MAX_CELLS = 20_000
MAX_DECK_COUNTS = 200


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
    cells: dict[tuple[Any, Any], Fraction]


def _deck_counts(axis: str | None) -> list[int | str] | None:
    """The numbers of decks that an axis lists, as in "decks=1-4,8,inf"."""
    match = re.fullmatch(r"\s*decks\s*(?:=(.*))?", axis) if isinstance(axis, str) else None
    if not match:
        return None
    decks: list[int | str] = []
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
    return list(dict.fromkeys(decks))


def _in_order(values: set[Any]) -> tuple[Any, ...]:
    defined = values - {None}
    if all(isinstance(value, int) for value in defined):
        ordered = sorted(defined)
    else:
        names = next(names for names in NAMED.values() if defined <= set(names))
        ordered = [name for name in names if name in defined]
    return (*ordered, *values - defined)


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
    """The chance `of` a condition, or the house edge of a `bet`, given each row and column.

    With `joint`, each cell is weighted by its own chance, so the cells add up to the whole. With
    neither `of` nor `bet`, a cell is its own chance. An axis is an expression of the bet language,
    or "decks", or a list such as "decks=1-12,inf".

    >>> round(float(grid("player.initial", of="player.wins").cells[6, None]), 6)
    0.430362
    """
    if of is not None and bet is not None:
        raise InputError("A grid shows one thing. Give --of or --bet, not both.")
    rules, situation = as_tableau(tableau), Situation.of(player, banker, given)
    chosen = None if bet is None else as_bet(bet)
    joint = joint or (of is None and bet is None)
    axes = [rows] if columns is None else [rows, columns]
    decks = {side: counts for side, axis in enumerate(axes) if (counts := _deck_counts(axis))}
    if len(decks) > 1 or (decks and shoe is not None):
        raise InputError(
            "An axis of decks sets the shoe. Use one such axis, and no other shoe options."
        )
    terms: list[Term] = [parse_expression(x) for side, x in enumerate(axes) if side not in decks]
    if chosen:
        terms.append(line_term(chosen))
        worth = [-pay for pay in payoffs(chosen)]
    else:
        terms.append(parse_condition("True" if of is None else of))
        worth = [Fraction(0), Fraction(1)]

    cells: dict[tuple[Any, Any], Fraction] = {}
    deck_side, deck_counts = next(iter(decks.items()), (None, [0]))
    for deck_count in deck_counts:
        dealt = Shoe.decks(deck_count) if decks else as_shoe(shoe)
        deals: Counter[tuple[Any, Any]] = Counter()
        sums: dict[tuple[Any, Any], Fraction] = {}
        for (*values, outcome), count in situation.count(tuple(terms), dealt, rules).items():
            if deck_side is not None:
                values.insert(deck_side, deck_count)
            cell = values[0], values[1] if columns is not None else None
            deals[cell] += count
            sums[cell] = sums.get(cell, 0) + worth[outcome] * count
        everything = deals.total()
        cells |= {cell: sums[cell] / (everything if joint else deals[cell]) for cell in deals}

    row_values, column_values = (
        tuple(decks[side]) if side in decks else _in_order({cell[side] for cell in cells})
        for side in (0, 1)
    )
    if len(row_values) * len(column_values) > MAX_CELLS:
        raise InputError(f"This grid has over {MAX_CELLS:,} cells. Use coarser expressions.")
    described = (rows, columns, of, chosen, joint, str(situation))
    return Grid(
        None if decks else as_shoe(shoe), rules, *described, row_values, column_values, cells
    )
