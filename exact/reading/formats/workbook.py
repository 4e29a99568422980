"""The sheets of an xlsx workbook."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from typing import Any

import openpyxl
from openpyxl.utils import get_column_letter

from exact.common.errors import InputError, quote
from exact.reading.content import Content
from exact.reading.parts import Part, Request, Row
from exact.reading.records import cell_text

MAX_UNPACKED = 2_000_000_000
MAX_PART = 100_000_000  # any part but a sheet is held in memory
MAX_ROWS = 1_048_576  # as in a spreadsheet

_ROWS_AT_ONCE = 100
_STRICT = b"purl.oclc.org/ooxml"
_RECALCULATE = re.compile(rb"fullCalcOnLoad=[\"'](1|true)")
_ESCAPE = re.compile(r"_x(00[01][0-9A-Fa-f]|005[Ff])_")  # a control character, or a plain _


def _text(value: object) -> str:
    text = cell_text(value)
    if "_x" in text:
        return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)
    return text


def _require_small(archive: zipfile.ZipFile, name: str) -> None:
    parts = archive.infolist()
    held = [part.file_size for part in parts if "worksheets/" not in part.filename]
    if sum(part.file_size for part in parts) > MAX_UNPACKED or max(held, default=0) > MAX_PART:
        raise InputError(
            f"{name} unpacks to over {MAX_UNPACKED:,} bytes, or its text to over {MAX_PART:,}. "
            "Save it as CSV, which has no limit."
        )


def _has_formulas(archive: zipfile.ZipFile) -> bool:
    for entry in archive.namelist():
        if "worksheets/" not in entry:
            continue
        with archive.open(entry) as sheet:
            text = b""
            while block := sheet.read(1 << 20):
                text = text[-20:] + block
                if re.search(rb"[<:]f[ >/]", text):
                    return True
    return False


def _quietly(rows: Iterator[tuple[Any, ...]]) -> Iterator[tuple[Any, ...]]:
    """At a sheet's end, openpyxl warns that it "will remove" things such as drop-down lists."""
    while True:
        with warnings.catch_warnings(action="ignore"):
            some = list(islice(rows, _ROWS_AT_ONCE))
        if not some:
            return
        yield from some


class Workbook:
    """Its sheets share one opening of the file."""

    def __init__(self, content: Content) -> None:
        self.name, self._content = content.name, content
        with self.explained(), zipfile.ZipFile(content.open()) as archive:
            _require_small(archive, self.name)
            entries = [entry for entry in archive.namelist() if entry.endswith("workbook.xml")]
            settings = b"".join(map(archive.read, entries))
            if _STRICT in settings:
                raise InputError(
                    f"{self.name} is saved as Strict Open XML. Save it as an ordinary Excel "
                    "workbook (xlsx), or as CSV."
                )
            self.has_formulas = _has_formulas(archive)
        # A library that writes formulas cannot work them out, and asks the spreadsheet to.
        self.is_uncalculated = bool(_RECALCULATE.search(settings))

    def __getstate__(self) -> dict[str, Any]:
        return {key: x for key, x in vars(self).items() if key not in ("values", "formulas")}

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except Exception as error:  # openpyxl documents no narrower set for a damaged file
            raise InputError(
                f"{self.name} is not an xlsx workbook that can be read ({quote(error)}). "
                "Save it again as xlsx or CSV."
            ) from None

    def _load(self, data_only: bool) -> Any:
        with self.explained(), warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles, which are not read
            return openpyxl.load_workbook(self._content.open(), read_only=True, data_only=data_only)

    @cached_property
    def values(self) -> Any:
        return self._load(data_only=True)

    @cached_property
    def formulas(self) -> Any:
        return self._load(data_only=False)


class Sheet(Part):
    kind = "sheet"

    def __init__(self, book: Workbook, title: str) -> None:
        self._book, self.title = book, title

    @property
    def format(self) -> str:
        return f"xlsx, sheet {quote(self.title)}"

    def _cells(self, book: Any, values_only: bool) -> Iterator[tuple[Any, ...]]:
        sheet = book[self.title]
        sheet.reset_dimensions()  # some programs record a size that leaves rows out
        return _quietly(sheet.iter_rows(values_only=values_only))

    def _calculated_values(self) -> Iterator[tuple[Any, ...]]:
        saved_rows = self._cells(self._book.values, values_only=False)
        written_rows = self._cells(self._book.formulas, values_only=False)
        for saved_row, written_row in zip(saved_rows, written_rows, strict=True):
            for saved, written in zip(saved_row, written_row, strict=True):
                # A formula that came to empty text is saved with no value, but with its type.
                has_no_value = saved.value is None and saved.data_type != "str"
                if written.data_type == "f" and (has_no_value or self._book.is_uncalculated):
                    raise self._uncalculated(written)
            yield tuple(cell.value for cell in saved_row)

    def _uncalculated(self, cell: Any) -> InputError:
        address = f"{get_column_letter(cell.column)}{cell.row}"
        return InputError(
            f"{self._book.name}, sheet {quote(self.title)}, cell {address}: the formula "
            f"{quote(getattr(cell.value, 'text', cell.value))} was never calculated. Open the "
            "workbook in a spreadsheet, recalculate it and save it; or write values, not formulas."
        )

    def rows(self) -> Iterator[Row]:
        with self._book.explained():
            if self._book.has_formulas:
                rows = self._calculated_values()
            else:
                rows = self._cells(self._book.values, values_only=True)
            for number, values in enumerate(rows, 1):
                if number > MAX_ROWS:
                    raise InputError(
                        f"{self._book.name} has over {MAX_ROWS:,} rows. Save it as CSV."
                    )
                yield number, list(map(_text, values))


def parts(content: Content, request: Request) -> list[Part]:
    """A hidden sheet is read only if it is asked for."""
    book = Workbook(content)
    return [
        Sheet(book, sheet.title)
        for sheet in book.values.worksheets
        if sheet.sheet_state == "visible" or sheet.title == request.sheet
    ]
