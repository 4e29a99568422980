"""Where play stops: at ruin, or at a goal."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from exact.risks.amounts import Amount
from exact.risks.ending import ExactEnding, RoundedEnding
from exact.risks.lattice import Lattice


@dataclass(frozen=True)
class Stops:
    """Play goes on while the result is from place `lowest` to place `highest`. It starts at 0."""

    lowest: int
    highest: int

    @property
    def width(self) -> int:
        return self.highest - self.lowest + 1


@dataclass(frozen=True)
class StoppedPlay:
    ending: ExactEnding | RoundedEnding
    mean_coups: Amount


def without_pushes(coup: Lattice) -> tuple[Lattice, Fraction]:
    """The coup, given that it moves the result, and the chance that it does."""
    moving = Lattice(coup.grid, {move: weight for move, weight in coup.weights.items() if move})
    return moving, Fraction(moving.total, coup.total)
