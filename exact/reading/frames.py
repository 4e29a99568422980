"""Data frames, Parquet, and any other Python objects that hold rows. Objects are copied."""

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date, time, timedelta
from decimal import Decimal
from functools import partial
from itertools import islice
from math import isnan
from types import NoneType, SimpleNamespace
from typing import Any

import numpy as np

from exact.common.errors import InputError, needs_extra, quote
from exact.common.sequences import labels_of, unique, values_of
from exact.reading.contents import BLOCK, Content
from exact.reading.part import (
    HEAD,
    MAX_DEPTH,
    Batch,
    Fields,
    IsHeading,
    Part,
    column_records,
    flattened,
    holds_columns,
    item_rows,
    record_batches,
    too_deep,
)

# Turns an object that only the caller understands into a mapping or a list.
AsRecord = Callable[[Any], Any]

_AS_THEY_ARE = {str, int, bool, NoneType, Decimal}


def _fields_of(value: Any) -> dict[str, Any] | None:
    """The fields of a dataclass or of a plain object. Anything else has None."""
    if isinstance(value, type):
        return None
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    kind: Any = type(value)
    is_plain = kind.__repr__ is object.__repr__ or isinstance(value, SimpleNamespace)
    if is_plain and hasattr(value, "__dict__") and not isinstance(value, Iterable):
        return {name: field for name, field in vars(value).items() if not name.startswith("_")}
    return None


def _stored(value: Any, depth: int = 0) -> Any:
    """A copy of any value, in the types that files hold."""
    kind: Any = type(value)
    if kind.__name__ in ("NAType", "NaTType"):  # the empty cells of pandas
        return None
    if kind is int and value.bit_length() > 10_000:  # Python will not write so many digits
        return quote(value)
    if kind in _AS_THEY_ARE or isinstance(value, date | time | timedelta):
        return value
    if depth >= MAX_DEPTH:
        raise too_deep("The input")
    if isinstance(value, float | np.floating):
        return None if isnan(value) else float(str(value))  # for 32 bits, the shortest decimal
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, np.ndarray | np.number | np.bool_):
        return _stored(value.tolist(), depth + 1)
    if isinstance(value, list | tuple):
        return [_stored(item, depth + 1) for item in value]
    if isinstance(value, Mapping):
        return {str(key): _stored(item, depth + 1) for key, item in value.items()}
    # An object that has a text of its own, as a card does, is that text.
    fields = _fields_of(value) if kind.__str__ is object.__str__ else None
    return _stored(fields, depth) if fields else str(value)


def _stored_column(values: list[Any], is_single: bool = False) -> list[Any]:
    """Libraries widen a 32-bit float as it is, to 0.949999988 for 0.95."""
    if is_single:
        values = [None if value is None else np.float32(value) for value in values]
    return values if set(map(type, values)) <= _AS_THEY_ARE else list(map(_stored, values))


def _arrow_values(column: Any) -> list[Any]:
    """A column of Arrow as Python's values, at every depth."""
    import pyarrow as arrow

    kind = column.type
    if arrow.types.is_struct(kind) and kind.num_fields:
        fields = _arrow_fields([field.name for field in kind], column.flatten())
        structs = zip(column.is_valid().to_pylist(), *fields.values(), strict=True)
        return [dict(zip(fields, row, strict=True)) if valid else None for valid, *row in structs]
    if arrow.types.is_list(kind) or arrow.types.is_large_list(kind):
        items = iter(_arrow_values(column.flatten()))
        lengths = column.value_lengths().to_pylist()
        return [None if length is None else list(islice(items, length)) for length in lengths]
    if arrow.types.is_map(kind):
        return [_stored(dict(pairs or ())) for pairs in column.to_pylist()]
    if arrow.types.is_duration(kind):
        column = column.cast(arrow.duration("us"), safe=False)
    elif arrow.types.is_temporal(kind):  # as text, since Python's own times have no nanoseconds
        try:
            column = column.cast(arrow.string())
        except arrow.ArrowInvalid:  # Arrow lacks the time zone, as it may on Windows
            in_utc = column.cast(arrow.timestamp(kind.unit)).cast(arrow.string())
            return [text and f"{text}Z" for text in in_utc.to_pylist()]
    return _stored_column(column.to_pylist(), arrow.types.is_float32(kind))


def _arrow_fields(names: list[str], columns: list[Any]) -> Fields:
    """Arrow lets a name come twice."""
    return dict(zip(unique(names), map(_arrow_values, columns), strict=True))


def _arrow_batches(batches: Iterable[Any]) -> Iterator[Batch]:
    return ((len(x), flattened(_arrow_fields(x.schema.names, x.columns))) for x in batches)


def parquet_batches(content: Content) -> Iterator[Batch]:
    with needs_extra("parquet", "pyarrow"):
        import pyarrow.parquet
    try:
        options = {"pre_buffer": False, "page_checksum_verification": True}  # it must be asked to
        file = pyarrow.parquet.ParquetFile(content.open(), buffer_size=BLOCK, **options)
        yield from _arrow_batches(file.iter_batches(HEAD, use_threads=False))
    except InputError:
        raise
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError(
            f"{content.name} is a Parquet file that is cut off or damaged ({quote(error)}). "
            "Save it again."
        ) from None


def _frame_batches(native: Any) -> Iterator[Batch]:
    import narwhals

    frame = narwhals.from_native(native, eager_only=True)
    for start in range(0, len(frame), HEAD):
        batch, fields = frame[start : start + HEAD], Fields()
        for column in batch.iter_columns():
            cells = zip(column.to_list(), column.is_null().to_list(), strict=True)
            values = [None if is_null else value for value, is_null in cells]
            values = list(map(_stored, values)) if column.dtype == narwhals.Object else values
            fields[column.name] = _stored_column(values, column.dtype == narwhals.Float32)
        yield len(batch), flattened(fields)


def _frame_rows(native: Any) -> Iterator[tuple[Any, ...]]:
    for _, fields in _frame_batches(native):
        yield from zip(*fields.values(), strict=True)


def _is_numbered(labels: Any) -> bool:
    """pandas numbers the columns that were given no names. 0 to 9 are then no headings."""
    return type(labels).__name__ == "RangeIndex"


def _row_of(item: Any, as_record: AsRecord) -> Any:
    """An item as a mapping, a list or one cell. Labels are never dropped for positions."""
    if type(item) is tuple and [hasattr(each, "iloc") for each in item] == [False, True]:
        item = item[1]  # from pandas' iterrows
    if not isinstance(item, Mapping) and (labels := labels_of(item)):
        is_numbered = hasattr(item, "keys") and _is_numbered(item.keys())
        return values_of(item) if is_numbered else dict(zip(labels, values_of(item), strict=True))
    item = as_record(item.tolist() if hasattr(item, "tolist") else item)
    return _fields_of(item) or item


def _frame_part(source: Any) -> Part | None:
    import narwhals

    part, has_fields = partial(Part, None, "a data frame", "row"), True
    if narwhals.dependencies.is_pyarrow_table(source):
        return part(batches=partial(_arrow_batches, source.combine_chunks().to_batches(HEAD)))
    if narwhals.dependencies.is_pandas_like_dataframe(source):
        has_fields = not _is_numbered(source.columns)
        if has_fields and any(source.index.names):  # an index with a name is data
            source = source.reset_index(allow_duplicates=True)
        levels = (each if isinstance(each, tuple) else [each] for each in source.columns)
        names = unique(".".join(str(level) for level in each if level != "") for each in levels)
        source = source.set_axis(names, axis="columns")
    if narwhals.dependencies.is_polars_lazyframe(source):
        source = source.collect()
    is_dask = hasattr(source, "__dask_graph__")  # which narwhals is ceasing to know
    frame = source if is_dask else narwhals.from_native(source, pass_through=True)
    if is_dask or isinstance(frame, narwhals.LazyFrame):
        raise InputError(
            f"This {type(source).__name__} has not been computed, and cannot be read. Make a "
            "pandas or polars frame of it, as Dask's compute() does, or save it as Parquet."
        )
    if not isinstance(frame, narwhals.DataFrame):
        return None
    copy = frame.clone().to_native()
    if has_fields:
        return part(batches=partial(_frame_batches, copy))
    return part(stored_rows=partial(_frame_rows, copy))


def python_part(source: Any, is_heading: IsHeading, as_record: AsRecord) -> Part:
    if not isinstance(source, list | tuple | Iterator) and (frame := _frame_part(source)):
        return frame
    if hasattr(source, "to_pylist"):  # an array or a batch of pyarrow
        source = source.to_pylist()
    if isinstance(source, Mapping):
        source = _stored(source)
        source = column_records(source) if holds_columns(source) else [source]
    if not isinstance(source, Iterable) or isinstance(source, bytes | bytearray | set | frozenset):
        raise InputError(
            f"{quote(source)} is no file. Give a path, an open file, a data frame or a list."
        )
    items: list[Any] = []
    has_header = False  # then it says what the cells mean, and rows are left as they are
    for item in source:
        if not items and type(item) in (list, tuple):
            has_header = all(isinstance(x, str) for x in item) and any(map(is_heading, item))
        items.append(_stored(item if has_header else _row_of(item, as_record)))
    kinds = {type(item) is dict for item in items}
    if len(kinds) > 1:
        raise InputError("Some items have named fields and some do not. Make them alike.")
    batches = partial(record_batches, items) if True in kinds else None
    return Part(
        None, "Python objects", "item", stored_rows=partial(item_rows, items), batches=batches
    )
