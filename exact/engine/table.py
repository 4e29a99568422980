"""Polynomials as a full table of coefficients, which is the quickest form for one shoe."""

from collections.abc import Sequence

import numpy as np

from exact.engine import one_shoe, recovery
from exact.engine.arithmetic import FLOAT_LIMIT, Array


class Table:
    """Polynomials of one degree in the counts of `kinds` kinds of card.

    `coefficients[output, multiset]` are int64 or Python integers.
    """

    def __init__(self, kinds: int, degree: int, coefficients: Array) -> None:
        self.kinds = kinds
        self.degree = degree
        self.coefficients = coefficients
        self._largest = int(abs(coefficients).max(initial=0))
        self._floats = coefficients.astype(np.float64) if self.fits_floats(1) else None

    def fits_floats(self, largest_count: int) -> bool:
        """Whether no step can overflow a float, for shoes with at most so many of any kind."""
        terms: int = self.coefficients.shape[1] * (self.degree + 1)
        largest_monomial: int = max(int(largest_count), 1) ** self.degree
        return terms * max(self._largest, 1) * largest_monomial < recovery.FLOAT_RANGE

    def evaluate_one(self, counts: Sequence[int], replacement: bool) -> list[int]:
        """The exact values for one shoe of any size, in the fewest numpy calls.

        The coefficients must not be negative.
        """

        def values(dtype: type) -> Array:
            monomials = one_shoe.monomials(counts, self.degree, replacement, dtype)
            result: Array = self._coefficients_as(dtype).dot(monomials)
            return result

        if self.fits_floats(max(counts)):  # the usual shoe needs no more than this
            rough = values(np.float64).tolist()
            if max(rough, default=0) < FLOAT_LIMIT:
                return [int(value) for value in rough]

        in_factors = 3 * self.degree + self.kinds  # converted, lowered and multiplied in
        roundings = in_factors + 2 + self.coefficients.shape[1]  # the coefficient, and one long sum
        exact: list[int] = recovery.exactly(values, roundings).tolist()
        return exact

    def _coefficients_as(self, dtype: type) -> Array:
        if dtype is np.float64 and self._floats is not None:
            return self._floats
        if self.coefficients.dtype == object:
            return recovery.converted(self.coefficients, dtype)
        return self.coefficients.astype(dtype)
