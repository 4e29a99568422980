"""The rows of one sheet of an xlsx workbook, as text."""

import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import islice
from typing import IO, Any

import openpyxl

from exact.common.errors import InputError, listed, quote, suggest
from exact.files.cells.separators import Row

MAX_UNPACKED = 2_000_000_000
MAX_PART = 100_000_000  # any part but a sheet is held in memory
MAX_ROWS = 1_048_576  # as in a spreadsheet


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def _require_small(file: IO[bytes], name: str) -> None:
    with zipfile.ZipFile(file) as archive:
        parts = archive.infolist()
    held = (part.file_size for part in parts if "worksheets/" not in part.filename)
    if sum(part.file_size for part in parts) > MAX_UNPACKED or max(held, default=0) > MAX_PART:
        raise InputError(
            f"{name} unpacks to over {MAX_UNPACKED:,} bytes, or its text to over {MAX_PART:,}. "
            "Save it as CSV, which has no limit."
        )


def _values(sheet: Any) -> Iterator[tuple[Any, ...]]:
    sheet.reset_dimensions()  # some programs record a size that leaves rows out
    rows: Iterator[tuple[Any, ...]] = sheet.iter_rows(values_only=True)
    return rows


def _sheet(book: Any, wanted: str | None, name: str) -> tuple[Any, str]:
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    if wanted is not None and wanted not in sheets:
        raise InputError(f"{name} has no sheet {quote(wanted)}. {suggest(str(wanted), sheets)}")
    filled = [
        title
        for title, sheet in sheets.items()
        if sheet.sheet_state == "visible" and any(map(any, islice(_values(sheet), 1000)))
    ]
    if wanted is None and filled[1:]:
        raise InputError(
            f"{name} has {len(filled)} sheets with data: {listed(map(quote, filled[:9]))}. "
            "Choose one with --sheet."
        )
    title = wanted or (filled or list(sheets))[0]
    return sheets[title], f"xlsx, sheet {quote(title)}"


def workbook_rows(
    file: IO[bytes], name: str, sheet: str | None, describe: Callable[[str], None]
) -> Iterator[Row]:
    try:
        _require_small(file, name)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles, which are not read
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        with closing(book):
            found, description = _sheet(book, sheet, name)
            describe(description)
            for number, values in enumerate(_values(found), 1):
                if number > MAX_ROWS:
                    raise InputError(f"{name} has over {MAX_ROWS:,} rows. Save it as CSV.")
                yield number, list(map(_text, values))
    except InputError:
        raise
    except Exception as error:  # openpyxl documents no narrower set for a damaged file
        raise InputError(
            f"{name} is not an xlsx workbook that can be read ({quote(error)}). "
            "Save it again as xlsx or CSV."
        ) from None
