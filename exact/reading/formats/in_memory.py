"""Data frames, and any other Python objects that hold rows. They are copied when first read."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from exact.common.errors import InputError, quote
from exact.common.sequences import unique
from exact.reading.column_tables import column_records, holds_columns
from exact.reading.parts import HEAD, Part, Request, Row
from exact.reading.records import (
    Fields,
    fields_of,
    flatten,
    list_rows,
    record_rows,
    single_as_written,
    too_deep,
)

# Turns an object that only the caller understands, such as a coup, into a mapping or a list.
AsRecord = Callable[[Any], Any]

_SINGLE_PRECISION = ("float32", "Float32", "float[pyarrow]")


class Frame(Part):
    """Neither pandas nor polars is imported: each is known by its methods."""

    format = "a data frame"
    unit = "row"

    def __init__(self, frame: Any, request: Request) -> None:
        self._may_need = request.may_need
        self.has_fields = not _is_numbered(frame.columns)
        if hasattr(frame, "iter_rows"):
            self._frame = frame.clone()
        elif self.has_fields and any(frame.index.names):  # an index with a name is data
            self._frame = frame.reset_index(allow_duplicates=True).copy()
        else:
            self._frame = frame.copy()

    def _values(self) -> Iterator[list[Any]]:
        kinds = map(str, self._frame.dtypes)
        singles = [place for place, kind in enumerate(kinds) if kind in _SINGLE_PRECISION]
        for values in map(list, self._stored_values()):
            for place in singles:
                values[place] = single_as_written(values[place])
            yield values

    def _stored_values(self) -> Iterator[Iterable[Any]]:
        if hasattr(self._frame, "iter_rows"):
            yield from self._frame.iter_rows()
            return
        for start in range(0, len(self._frame), HEAD):
            rows = self._frame.iloc[start : start + HEAD].astype(object)
            yield from rows.where(rows.notna(), None).to_numpy().tolist()

    def _records(self) -> Iterator[Fields]:
        names = unique(map(_column_name, self._frame.columns))
        for values in self._values():
            yield flatten(dict(zip(names, values, strict=True)), "the frame")

    def rows(self) -> Iterator[Row]:
        if not self.has_fields:
            return list_rows(self._values())
        return record_rows(self._records(), "the frame", self._may_need)


def _column_name(label: object) -> str:
    if isinstance(label, tuple):  # from a header of several levels
        return ".".join(str(level) for level in label if level != "")
    return str(label)


def _is_numbered(columns: Any) -> bool:
    """pandas numbers the columns that were given no names. 0 to 9 are then not card values."""
    return type(columns).__name__ == "RangeIndex"


class Items(Part):
    format = "Python objects"
    unit = "item"

    def __init__(self, items: Iterable[Any], request: Request) -> None:
        records: list[Fields] = []
        self._rows: list[Row] = []
        for item in items:
            if isinstance(item, Mapping):
                records.append(flatten(item, "the input"))
            else:
                self._rows += [(len(self._rows) + 1, cells) for _, cells in list_rows([item])]
            if records and self._rows:
                raise InputError("Some items have named fields and some do not. Make them alike.")
        if records:
            self.has_fields = True
            self._rows = list(record_rows(records, "the input", request.may_need))

    def rows(self) -> Iterator[Row]:
        return iter(self._rows)


def _is_from_iterrows(pair: tuple[Any, ...]) -> bool:
    """Whether a tuple is the label of a row of pandas, and that row."""
    return len(pair) == 2 and hasattr(pair[1], "iloc") and not hasattr(pair[0], "iloc")


def _plain(item: Any, as_record: AsRecord) -> Any:
    """An item as a mapping, a list or one cell. Labels are never dropped for positions."""
    if type(item) is tuple and _is_from_iterrows(item):
        item = item[1]
    if hasattr(item, "_asdict"):
        return item._asdict()
    if hasattr(item, "keys") and not isinstance(item, Mapping):  # a row of pandas or sqlite3
        labels = item.keys()
        return list(item) if _is_numbered(labels) else {key: item[key] for key in labels}
    if names := getattr(getattr(item, "dtype", None), "names", None):  # a record of numpy
        return dict(zip(names, item.tolist(), strict=True))
    if hasattr(item, "tolist"):
        item = item.tolist()
    item = as_record(item)
    return fields_of(item) or item


def _plain_items(items: Iterable[Any], request: Request, as_record: AsRecord) -> Iterator[Any]:
    """Rows under a header are left as they are, since it says what their cells mean."""
    has_header = False
    for number, item in enumerate(items):
        if number == 0 and type(item) in (list, tuple):
            has_header = all(isinstance(cell, str) for cell in item) and any(
                map(request.is_heading, item)
            )
        yield item if has_header else _plain(item, as_record)


def part_of(source: Any, request: Request, as_record: AsRecord) -> Part:
    if hasattr(source, "collect_schema") and hasattr(source, "collect"):  # a lazy polars frame
        source = source.collect()
    if hasattr(source, "iter_rows") or hasattr(source, "itertuples"):
        return Frame(source, request)
    if hasattr(source, "to_batches"):  # a table of pyarrow
        from exact.reading.formats.parquet import arrow_records

        source = arrow_records(source.to_batches())
    if hasattr(source, "to_pylist"):  # anything else of pyarrow
        source = source.to_pylist()
    if isinstance(source, Mapping):
        source = column_records(source) if holds_columns(source) else [source]
    if not isinstance(source, Iterable) or isinstance(source, bytes | bytearray | set | frozenset):
        raise InputError(
            f"{quote(source)} is no file. Give a path, an open file, a data frame or a list."
        )
    try:
        return Items(_plain_items(source, request, as_record), request)
    except RecursionError:
        raise too_deep("the input") from None
