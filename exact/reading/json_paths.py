"""Finding the lists of records in a JSON document, and following the way to one."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from exact.reading.column_tables import holds_columns
from exact.reading.json_events import Event, Events, is_partial

EACH = None  # a step to every item of a list, or to every value of a mapping keyed by ids
MAX_LISTS = 50

Path = tuple[str | None, ...]  # each step is a key, or EACH


def _is_keyed_by_ids(mapping: dict[str, Any]) -> bool:
    """As in {"shoe 1": [...], "shoe 2": [...]}, whose keys are data and not fields."""
    values = list(mapping.values())
    if not values or not all(isinstance(value, list | dict) for value in values):
        return False
    if all(any(map(str.isdigit, key)) for key in mapping):
        return True
    alike = all(isinstance(value, dict) and value.keys() & values[0] for value in values)
    return len(values) > 3 and alike


def _paths(value: Any, path: Path) -> Iterator[tuple[Path, Any]]:
    if isinstance(value, list):
        children = value
    elif not isinstance(value, dict):
        return
    elif _is_keyed_by_ids(value):
        children = list(value.values())
    else:
        for key, child in value.items():
            yield from _paths(child, (*path, key))
        return
    for child in children:
        if child is not None:
            yield (*path, EACH), child
            yield from _paths(child, (*path, EACH))


def record_paths(documents: list[Any]) -> dict[Path, Any]:
    """Each path at which there may be rows, with the first of them. Outer ones come first."""
    found: dict[Path, Any] = {}
    for document in documents:
        if isinstance(document, dict) and holds_columns(document):
            return {(): document}
        if len(documents) > 1 or (isinstance(document, dict) and not _is_keyed_by_ids(document)):
            found.setdefault((), document)
        for path, item in _paths(document, ()):
            # Bare values are a table only as the whole document. Elsewhere they are one cell.
            if isinstance(item, list | dict) or (path == (EACH,) and len(documents) == 1):
                found.setdefault(path, item)
    rows = [path for path, item in found.items() if not is_partial(item)]
    return {path: found[path] for path in sorted(rows, key=len)[:MAX_LISTS]}


def streamed_steps(document: Any, path: Path) -> int:
    """How many steps of a path lead through values that are too large to be built whole."""
    value = document
    for steps, step in enumerate(path):
        if not is_partial(value):
            return steps
        if step is not EACH:
            value = value.get(step) if isinstance(value, dict) else None
        else:
            value = next(iter(value.values() if isinstance(value, dict) else value), None)
    return len(path)


@dataclass(frozen=True)
class Context:
    """What lies around a record: the labels of the lists that it is in, and their own fields."""

    labels: tuple[str, ...] = ()
    fields: dict[str, Any] = field(default_factory=dict)

    def within(self, label: object) -> "Context":
        return Context((*self.labels, str(label)), self.fields)

    def beside(self, mapping: dict[str, Any], name: str) -> "Context":
        """Fields that the whole file shares say nothing about a row, and are left out."""
        if not self.labels:
            return self
        own = {f"{name}.{key}": x for key, x in mapping.items() if not isinstance(x, list | dict)}
        return Context(self.labels, self.fields | own)


class Walk:
    """Follows one path through each document, building no more of it at once than it must."""

    def __init__(self, events: Events, path: Path, streamed: int) -> None:
        self._events, self._path, self._streamed = events, path, streamed

    def _inside(self, context: Context, label: object, step: int) -> Context:
        is_the_record = step == len(self._path) - 1
        return context if is_the_record else context.within(label)

    def _holder(self, step: int) -> str:
        """The name of the mapping that a step leaves."""
        return next(filter(None, reversed(self._path[:step])), "list")

    def through_events(self, first: Event, step: int, context: Context) -> Iterator[Any]:
        """Each record under a value that is still to be read, with its context."""
        events = self._events
        if step == self._streamed:
            yield from self._through_value(events.build(first), step, context)
        elif first[0] == "start_array" and self._path[step] is EACH:
            for number, event in enumerate(events.items(), 1):
                yield from self.through_events(event, step + 1, self._inside(context, number, step))
        elif first[0] == "start_map":
            yield from self._through_entries(step, context)
        else:
            events.skip(first)

    def _through_entries(self, step: int, context: Context) -> Iterator[Any]:
        for key, event in self._events.entries():
            if self._path[step] is EACH:
                yield from self.through_events(event, step + 1, self._inside(context, key, step))
            elif self._path[step] == key:
                yield from self.through_events(event, step + 1, context)
            elif event[0].startswith("start"):
                self._events.skip(event)
            else:
                context = context.beside({key: event[1]}, self._holder(step))

    def _through_value(self, value: Any, step: int, context: Context) -> Iterator[Any]:
        if step == len(self._path):
            yield value, context
            return
        key = self._path[step]
        if key is not EACH:
            if isinstance(value, dict) and key in value:
                context = context.beside(value, self._holder(step))
                yield from self._through_value(value[key], step + 1, context)
        elif isinstance(value, list | dict):
            children = value.items() if isinstance(value, dict) else enumerate(value, 1)
            for label, child in children:
                yield from self._through_value(child, step + 1, self._inside(context, label, step))
