"""Saying in words whether a bet needs protection."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from exact.analyses.counting.exposure import MATTERS, Exposure
from exact.common.numbers import Estimate

SERIOUS = 0.25  # a count that wins so many units in 100 coups is worth a professional's time


def needs_protection(house_edge: Fraction, rows: Sequence[Exposure]) -> bool:
    """`rows` are one bet's, from the deepest cut on."""
    return house_edge < 0 or rows[0].gain_per_100_coups.value >= SERIOUS


def advice(name: str, house_edge: Fraction, rows: Sequence[Exposure]) -> str:
    """A verdict on one bet, from its rows. The deepest cut comes first."""
    if house_edge < 0:
        return (
            f"{name} needs protection: it favours the bettor before any card is seen, so no cut "
            "card can help. Lower its pays."
        )
    deepest = rows[0]
    counted = deepest.gain_per_100_coups
    perfect = deepest.perfect_gain_per_100_coups
    where = f"in 100 coups with the cut card at {deepest.cut}"
    if counted.value >= SERIOUS:
        return f"{name} needs protection: a count wins {_units(counted)} {where}. {_remedy(rows)}"
    if counted.value >= MATTERS:
        return f"{name} is worth watching: a count wins {_units(counted)} {where}."
    if perfect is None:
        return f"{name} resists the counts that were tried. Perfect play was not worked out."
    if perfect.value >= MATTERS:
        return (
            f"{name} resists the counts that were tried, but is worth watching: perfect play, as "
            f"with a computer, wins {_units(perfect)} {where}."
        )
    return f"{name} needs no protection: even perfect play wins under {MATTERS} units {where}."


def _remedy(rows: Sequence[Exposure]) -> str:
    for row in rows:
        if row.gain_per_100_coups.value < SERIOUS:
            return f"A cut card at {row.cut} brings that down to {_units(row.gain_per_100_coups)}."
    other_means = "Cut off more, or lower its limit or its pays."
    if len(rows) == 1:
        return other_means
    return f"At {rows[-1].cut} it still wins {_units(rows[-1].gain_per_100_coups)}. {other_means}"


def _units(gain: Estimate) -> str:
    return f"about {max(0.0, gain.value):.2f} units"
