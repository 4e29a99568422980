"""Parquet, which needs the 'parquet' extra."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from exact.common.errors import InputError, needs_extra, quote
from exact.common.sequences import unique
from exact.reading.content import BLOCK, Content
from exact.reading.parts import HEAD, Part, Request, Row
from exact.reading.records import Fields, flatten, record_rows, single_as_written

with needs_extra("parquet", "pyarrow"):
    import pyarrow
    import pyarrow.parquet


def _times(column: Any) -> list[Any]:
    """Dates and times as text, since Python's own have no nanoseconds."""
    try:
        return list(column.cast(pyarrow.string()).to_pylist())
    except pyarrow.ArrowInvalid:  # Arrow lacks the time zone, as it lacks them all on Windows
        in_utc = column.cast(pyarrow.timestamp(column.type.unit)).cast(pyarrow.string())
        return [time and f"{time}Z" for time in in_utc.to_pylist()]


def _structs(column: Any) -> list[Any]:
    structs = _named([field.name for field in column.type], column.flatten())
    present = column.is_valid().to_pylist()
    return [struct if is_there else None for struct, is_there in zip(structs, present, strict=True)]


def _lists(column: Any) -> list[Any]:
    items = iter(_values(column.flatten()))
    lengths = column.value_lengths().to_pylist()
    return [None if length is None else list(islice(items, length)) for length in lengths]


def _values(column: Any) -> list[Any]:
    """A column as Python's values, at every depth."""
    kind = column.type
    if pyarrow.types.is_struct(kind) and kind.num_fields:
        return _structs(column)
    if pyarrow.types.is_list(kind) or pyarrow.types.is_large_list(kind):
        return _lists(column)
    if pyarrow.types.is_duration(kind):
        column = column.cast(pyarrow.duration("us"), safe=False)
    elif pyarrow.types.is_temporal(kind):
        return _times(column)
    values: list[Any] = column.to_pylist()
    if pyarrow.types.is_float32(kind):
        return list(map(single_as_written, values))
    if pyarrow.types.is_map(kind):
        return [dict(pairs or ()) for pairs in values]
    return values


def _named(names: list[str], columns: list[Any]) -> Iterator[dict[str, Any]]:
    names = unique(names)  # Arrow lets a name come twice
    for values in zip(*map(_values, columns), strict=True):
        yield dict(zip(names, values, strict=True))


def arrow_records(batches: Iterable[Any]) -> Iterator[dict[str, Any]]:
    """The rows of Arrow's record batches."""
    for batch in batches:
        yield from _named(batch.schema.names, batch.columns)


class ParquetTable(Part):
    format = "Parquet"
    unit = "row"
    has_fields = True

    def __init__(self, content: Content, request: Request) -> None:
        self._content, self._may_need = content, request.may_need

    def _records(self) -> Iterator[Fields]:
        name = self._content.name
        try:
            file = pyarrow.parquet.ParquetFile(
                self._content.open(),
                buffer_size=BLOCK,
                pre_buffer=False,
                page_checksum_verification=True,
            )
            for record in arrow_records(file.iter_batches(HEAD, use_threads=False)):
                yield flatten(record, name)
        except InputError:
            raise
        except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
            raise InputError(
                f"{name} is a Parquet file that is cut off or damaged ({quote(error)}). "
                "Save it again."
            ) from None

    def rows(self) -> Iterator[Row]:
        return record_rows(self._records(), self._content.name, self._may_need)


def parts(content: Content, request: Request) -> list[Part]:
    return [ParquetTable(content, request)]
