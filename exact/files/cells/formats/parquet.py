"""Parquet, which needs the 'parquet' extra."""

from collections.abc import Iterator
from typing import Any

from exact.common.errors import InputError, needs_extra, quote
from exact.files.cells.content import BLOCK, Content
from exact.files.cells.parts import HEAD, Part, Request, Row
from exact.files.cells.records import Fields, flatten, record_rows

with needs_extra("parquet", "pyarrow"):
    import pyarrow
    import pyarrow.parquet


def _values(column: Any) -> list[Any]:
    if pyarrow.types.is_temporal(column.type) and not pyarrow.types.is_duration(column.type):
        column = column.cast(pyarrow.string())  # Python's own times have no nanoseconds
    values: list[Any] = column.to_pylist()
    if pyarrow.types.is_map(column.type):
        return [dict(pairs or ()) for pairs in values]
    return values


class ParquetTable(Part):
    format = "Parquet"
    unit = "row"
    has_fields = True

    def __init__(self, content: Content, request: Request) -> None:
        self._content, self._is_heading = content, request.is_heading

    def _records(self) -> Iterator[Fields]:
        name = self._content.name
        try:
            file = pyarrow.parquet.ParquetFile(
                self._content.open(), buffer_size=BLOCK, pre_buffer=False
            )
            for batch in file.iter_batches(HEAD, use_threads=False):
                fields = batch.schema.names
                for values in zip(*map(_values, batch.columns), strict=True):
                    yield flatten(dict(zip(fields, values, strict=True)), name)
        except InputError:
            raise
        except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
            raise InputError(
                f"{name} is a Parquet file that is cut off or damaged ({quote(error)}). "
                "Save it again."
            ) from None

    def rows(self) -> Iterator[Row]:
        return record_rows(self._records(), self._content.name, self._is_heading)


def parts(content: Content, request: Request) -> list[Part]:
    return [ParquetTable(content, request)]
