"""The columns that give each row's odds, in CSV and in `to_dict`."""

from collections import defaultdict
from typing import Any

import numpy as np

from exact.common.numbers import integer_text
from exact.game.coup import WINNERS
from exact.pricing.many_odds import Quotients
from exact.pricing.shoes.priced import Priced

Pairs = list[tuple[int, int]]


def in_lowest_terms(quotients: Quotients) -> Pairs:
    """The top and bottom of each fraction. 0/0 stays as it is."""
    tops, bottoms = quotients
    common = np.maximum(np.gcd(tops, bottoms), 1)
    return list(zip((tops // common).tolist(), (bottoms // common).tolist(), strict=True))


def figure_columns(priced: Priced) -> dict[str, list[Any]]:
    """Each figure as a float, rounded once, and as the text of its fraction."""
    figures = priced.quotients()
    floats, fractions = {}, {}
    for name, quotients in zip(priced.game.figures, figures, strict=True):
        pairs = in_lowest_terms(quotients)
        floats[name] = [top / bottom if bottom else None for top, bottom in pairs]
        fractions[f"{name}_exact"] = _fraction_texts(pairs)
    favourable = _favourable_bets(priced, figures[len(WINNERS) :])
    return {"cards_left": priced.cards, **floats, "favourable_bets": favourable, **fractions}


def _fraction_texts(pairs: Pairs) -> list[str | None]:
    try:
        return [f"{n}/{d}" if d else None for n, d in pairs]
    except ValueError:  # more digits than Python will write
        return [f"{integer_text(n)}/{integer_text(d)}" if d else None for n, d in pairs]


def _favourable_bets(priced: Priced, edges: list[Quotients]) -> list[str]:
    """For each row, the keys of the bets whose edge is negative."""
    keys = defaultdict(list)
    for bet, edge in zip(priced.game.bets, edges, strict=True):
        for row in np.flatnonzero(edge.tops < 0).tolist():
            keys[row].append(bet.key)
    column = [""] * len(priced.shoes)
    for row, favourable in keys.items():
        column[row] = "; ".join(favourable)
    return column
