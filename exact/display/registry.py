"""Which view shows which result. A view's file is loaded only when its result is shown."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Generic, TypeVar

from exact.common.errors import InputError, quote
from exact.common.shown import Shown
from exact.display import views
from exact.display.drawing import Picture
from exact.display.long_report import LongReport
from exact.display.report import Report

Result = TypeVar("Result")
Layout = Callable[[Result], Report | LongReport]

_SUFFIX = "_view"


@dataclass(frozen=True)
class View(Generic[Result]):
    """The ways to show one class of result. The report serves every format but LaTeX."""

    report: Layout[Result]
    plot: Callable[[Result], Picture] | None
    latex: Callable[[Result], str] | None


_VIEWS: dict[type, View[Any]] = {}


def view(
    kind: type[Result],
    *,
    plot: Callable[[Result], Picture] | None = None,
    latex: Callable[[Result], str] | None = None,
) -> Callable[[Layout[Result]], Layout[Result]]:
    """Register the decorated function as the one that lays out results of this class."""

    def register(report: Layout[Result]) -> Layout[Result]:
        if kind in _VIEWS and _VIEWS[kind].report.__module__ != report.__module__:
            raise TypeError(f"{kind.__name__} has a view in {_VIEWS[kind].report.__module__}.")
        _VIEWS[kind] = View(report, plot, latex)
        return report

    return register


def view_module(kind: type) -> str:
    """The name of the module in which the view of this class belongs."""
    defined_in = kind.__module__.rpartition(".")[2]
    return f"{views.__name__}.{defined_in}{_SUFFIX}"


def all_views() -> dict[type, View[Any]]:
    """Every view. This loads most of the package."""
    for module in pkgutil.iter_modules(views.__path__):
        if module.name.endswith(_SUFFIX):
            import_module(f"{views.__name__}.{module.name}")
    return dict(_VIEWS)


def _own_view(kind: type) -> View[Any] | None:
    if kind not in _VIEWS and find_spec(view_module(kind)):
        import_module(view_module(kind))
    return _VIEWS.get(kind) or all_views().get(kind)


def view_of(result: Result) -> View[Result]:
    """The view of a result's class, or else of the nearest class that it derives from."""
    ours = [kind for kind in type(result).__mro__ if kind.__module__.startswith("exact.")]
    for kind in ours:
        found = _own_view(kind)
        if found is not None:
            return found
    if isinstance(result, Shown):  # it cannot be quoted: its text would need the missing view
        name = type(result).__name__
        module = view_module(type(result))
        raise NotImplementedError(f"{name} has no view. Add one with @view({name}) in {module}.")
    raise InputError(f"{quote(result)} is not a result. Pass one such as exact.odds() returns.")
