"""Reports as JSON, which holds shares of 1 and not percentages."""

from __future__ import annotations

import json
from contextlib import suppress
from fractions import Fraction
from typing import Any

from exact.common.numbers import Approximation, Estimate, TinyEstimate, fraction_text
from exact.display.figures import Quantity, nearest_float, quantity_text
from exact.display.report import Report


def number_object(value: object, digits: int | None) -> dict[str, Any]:
    """The JSON form of a number: its nearest float, and what says how far to trust that."""
    if not isinstance(value, Quantity):
        raise TypeError(f"{type(value).__name__} has no JSON form")
    if isinstance(value, Approximation):
        return {"value": value.value, "method": "approximate"}
    if isinstance(value, Estimate):
        return _estimate_object(value)
    number: dict[str, Any] = {}
    if isinstance(value, Fraction):
        number["exact"] = fraction_text(value)
    nearest = nearest_float(value)
    number["value"] = nearest
    if digits is not None or nearest is None:
        number["decimal"] = quantity_text(value, digits or 0)
    if nearest is None:  # "value" stays a number if it can, and "decimal" has the true size
        with suppress(OverflowError):
            number["value"] = float(value)
    return number


def _estimate_object(estimate: Estimate) -> dict[str, Any]:
    number = {"value": estimate.value, "error": estimate.error, "method": estimate.method}
    if isinstance(estimate, TinyEstimate):
        return {**number, "decimal": quantity_text(estimate, 0)}
    return number


def json_text(data: object, digits: int | None, indent: int | None = None) -> str:
    return json.dumps(data, indent=indent, default=lambda value: number_object(value, digits))


def to_json(report: Report, digits: int | None) -> str:
    return json_text(report.data, digits, indent=2) + "\n"
