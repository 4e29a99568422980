"""JSON as a stream of events, from which values are built, sampled or skipped."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

from exact.common.errors import InputError
from exact.reading.content import Content
from exact.reading.parts import HEAD
from exact.reading.records import MAX_DEPTH, repeated_key, too_deep
from exact.reading.strict_json import strict_pieces

Event = tuple[str, Any]

MAX_VALUES = 2_000_000  # in one record
MAX_TOKEN = 10_000_000  # characters in one string

_SAMPLED_VALUES = 100_000
_FEW_KEYS = 100  # those of a mapping that are sampled whatever it costs
_NUMBER_ERRORS = (ValueError, ArithmeticError, SystemError)  # each backend fails in its own way
_STARTS = {"start_map", "start_array"}
_ENDS = {"end_map", "end_array"}


class PartOfList(list[Any]):
    """The start of a list that was too long to sample whole."""


class PartOfMapping(dict[str, Any]):
    """The same, for a mapping."""


def is_partial(sample: object) -> bool:
    return isinstance(sample, PartOfList | PartOfMapping)


def cut_off(name: str) -> InputError:
    return InputError(f"{name} is JSON that stops before its end. It was cut off: save it again.")


def _batches(content: Content, encoding: str | None) -> Iterator[list[Event]]:
    import ijson

    batch = ijson.sendable_list()
    parser = ijson.basic_parse_coro(batch, multiple_values=True)
    try:
        yield from _parsed(content, encoding, parser, batch)
    finally:
        # A parser that is dropped part-way prints a traceback, if ijson lacks its compiled part.
        with suppress(ijson.JSONError, *_NUMBER_ERRORS):
            parser.close()


def _parsed(
    content: Content, encoding: str | None, parser: Any, batch: list[Event]
) -> Iterator[list[Event]]:
    """The parser's `batch`, each time that a piece of the text has filled it."""
    import ijson

    waiting = 0  # the characters since the last event
    try:
        for piece in filter(None, strict_pieces(content, encoding)):
            parser.send(piece)
            waiting = 0 if batch else waiting + len(piece)
            if waiting > MAX_TOKEN:
                raise InputError(
                    f"{content.name} has a text of over {MAX_TOKEN:,} characters. Shorten it."
                )
            yield batch
            batch.clear()
    except InputError:
        raise
    except (ijson.JSONError, UnicodeError) as error:
        raise _not_json(content.name, error) from None
    except _NUMBER_ERRORS:
        raise InputError(f"{content.name} has a number too long to read. Take it out.") from None
    try:
        parser.close()
    except (ijson.JSONError, *_NUMBER_ERRORS):
        raise cut_off(content.name) from None
    yield batch


def _not_json(name: str, error: Exception) -> InputError:
    """The parser gives a line of cause, then a line of the text around the fault."""
    report = error.args[0] if error.args else ""
    if isinstance(report, bytes):
        report = report.decode(errors="replace")
    cause, *around = [*str(report).splitlines(), ""]
    near = " ".join(around[0].split())
    where = f", near {near!r}" if near else ""
    return InputError(f"{name} is not valid JSON{where} ({cause[:80].rstrip('.')}). Mend it there.")


class Events:
    """Each method takes the first event of a value, and uses up the rest of that value."""

    def __init__(self, content: Content, encoding: str | None) -> None:
        self._name = content.name
        self._events = chain.from_iterable(_batches(content, encoding))
        self._sampled = 0

    def items(self) -> Iterator[Event]:
        """The first event of each item of the list that was just begun, or of each document."""
        for event in self._events:
            if event[0] == "end_array":
                return
            yield event

    def entries(self) -> Iterator[tuple[str, Event]]:
        """Each key of the mapping that was just begun, with the first event of its value."""
        for kind, key in self._events:
            if kind == "end_map":
                return
            yield key, next(self._events)

    def skip(self, first: Event) -> None:
        if first[0] not in _STARTS:
            return
        depth = 1
        for kind, _ in self._events:
            if kind in _STARTS:
                depth += 1
                if depth > MAX_DEPTH:
                    raise too_deep(self._name)
            elif kind in _ENDS:
                depth -= 1
                if not depth:
                    return

    def build(self, first: Event) -> Any:
        """The whole value. The library's own builder would set no limit of depth or size."""
        if first[0] not in _STARTS:
            return first[1]
        whole: Any = {} if first[0] == "start_map" else []
        inner, outer, key = whole, list[Any](), ""
        for count, (kind, value) in enumerate(self._events):
            if kind == "map_key":
                if value in inner:
                    raise repeated_key(self._name, value)
                key = value
                continue
            if kind in _ENDS:
                if not outer:
                    break
                inner = outer.pop()
                continue
            if count > MAX_VALUES:
                raise self._too_large()
            if kind in _STARTS:
                value = {} if kind == "start_map" else []
            if type(inner) is dict:
                inner[key] = value
            else:
                inner.append(value)
            if kind in _STARTS:
                outer.append(inner)
                inner = value
                if len(outer) >= MAX_DEPTH:
                    raise too_deep(self._name)
        return whole

    def _too_large(self) -> InputError:
        return InputError(
            f"{self._name} has a record of over {MAX_VALUES:,} keys and values. Save it as a list "
            "with a record for each shoe or coup."
        )

    @property
    def has_sampled_enough(self) -> bool:
        return self._sampled > _SAMPLED_VALUES

    def sample(self, first: Event, depth: int = 0) -> Any:
        """The value, with long lists cut short. The outermost is then left unfinished."""
        self._sampled += 1
        if self._sampled > MAX_VALUES:
            raise self._too_large()
        if first[0] not in _STARTS:
            return first[1]
        if depth >= MAX_DEPTH:
            raise too_deep(self._name)
        if first[0] == "start_array":
            return self._sample_list(first, depth)
        return self._sample_mapping(first, depth)

    def _sample_list(self, first: Event, depth: int) -> list[Any]:
        items: list[Any] = []
        for event in self.items():
            if len(items) >= HEAD or (items and self.has_sampled_enough):
                if depth:
                    self.skip(event)
                    self.skip(first)
                return PartOfList(items)
            items.append(self.sample(event, depth + 1))
        return PartOfList(items) if any(map(is_partial, items)) else items

    def _sample_mapping(self, first: Event, depth: int) -> dict[str, Any]:
        entries: dict[str, Any] = {}
        for key, event in self.entries():
            if len(entries) >= HEAD or (len(entries) >= _FEW_KEYS and self.has_sampled_enough):
                self.skip(event)
                self.skip(first)
                return PartOfMapping(entries)
            if key in entries:
                raise repeated_key(self._name, key)
            entries[key] = self.sample(event, depth + 1)
        return PartOfMapping(entries) if any(map(is_partial, entries.values())) else entries
