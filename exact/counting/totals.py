"""Totals over independent shoes, and the standard errors of what is worked out from them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from math import sqrt

import numpy as np

from exact.common.numbers import Estimate
from exact.engine.arithmetic import Array

# Standard errors from less than this cannot be trusted.
FEWEST_BETS = 1000
FEWEST_SHOES = 100


@dataclass(frozen=True, eq=False)
class Totals:
    """The sum over shoes of each product of two named amounts. "shoes" is 1 for every shoe."""

    names: tuple[str, ...]
    products: Array

    @classmethod
    def of(cls, **by_shoe: Array) -> Totals:
        amounts = list(by_shoe.values())
        rows = np.array([np.ones(len(amounts[0])), *amounts])
        return cls(("shoes", *by_shoe), (rows[:, None] * rows).sum(axis=2))

    def __add__(self, other: Totals) -> Totals:
        return Totals(self.names, self.products + other.products)

    def __getitem__(self, name: str) -> float:
        return float(self.products[0, self.names.index(name)])

    def ratio(self, top: str, bottom: str, scale: int = 1) -> Estimate:
        """One total over another, times the scale."""
        value = scale * self[top] / self[bottom]
        return self.estimate(value, {top: scale / self[bottom], bottom: -value / self[bottom]})

    def estimate(self, value: float, slopes: Mapping[str, float]) -> Estimate:
        """A value with its standard error by the delta method, from its slope in each total.

        The value must stay the same when all the totals are doubled, as a ratio does.
        """
        gradient = np.array([slopes.get(name, 0.0) for name in self.names])
        squares = max(0.0, float(gradient @ self.products @ gradient))
        shoes = self["shoes"]
        return Estimate(value, sqrt(squares * shoes / (shoes - 1)), "simulated")


def share(shoes_with_it: int, shoes: int) -> Estimate:
    """The share of the shoes in which something happened."""
    value = shoes_with_it / shoes
    return Estimate(value, sqrt(value * (1 - value) / (shoes - 1)), "simulated")


def advantage(totals: Totals) -> Estimate | None:
    """The units won for each unit bet. None if no bet was made."""
    if totals["bets"] <= 0:
        return None
    return totals.ratio("gain", "bets")
