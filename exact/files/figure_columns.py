"""The columns that give each row's odds, in CSV and in `to_dict`."""

from typing import Any

import numpy as np

from exact.common.numbers import integer_text
from exact.engine.arithmetic import Array
from exact.files.priced import Priced
from exact.game.coup import WINNERS


def figure_columns(priced: Priced) -> dict[str, list[Any]]:
    """Each figure as a float, rounded once, and as the text of its fraction."""
    ratios = priced.ratio_arrays()
    floats, fractions = {}, {}
    for name, (tops, bottoms) in zip(priced.game.figures, ratios, strict=True):
        common = np.maximum(np.gcd(tops, bottoms), 1)
        lowest = list(zip((tops // common).tolist(), (bottoms // common).tolist(), strict=True))
        floats[name] = [top / bottom if bottom else None for top, bottom in lowest]
        fractions[f"{name}_exact"] = _fraction_texts(lowest, may_be_huge=common.dtype == object)
    favourable = _favourable_bets(priced, [lost for lost, _ in ratios[len(WINNERS) :]])
    return {"cards_left": priced.cards, **floats, "favourable_bets": favourable, **fractions}


def _fraction_texts(ratios: list[tuple[int, int]], may_be_huge: bool) -> list[str | None]:
    if may_be_huge:
        return [f"{integer_text(n)}/{integer_text(d)}" if d else None for n, d in ratios]
    return [f"{n}/{d}" if d else None for n, d in ratios]


def _favourable_bets(priced: Priced, lost_by_bet: list[Array]) -> list[str]:
    keys: dict[int, list[str]] = {}
    for bet, lost in zip(priced.game.bets, lost_by_bet, strict=True):
        for row in np.flatnonzero(lost < 0).tolist():
            keys.setdefault(row, []).append(bet.key)
    column = [""] * len(priced.shoes)
    for row, favourable in keys.items():
        column[row] = "; ".join(favourable)
    return column
