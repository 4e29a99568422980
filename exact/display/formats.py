"""The formats, and which of them a file's name asks for."""

from __future__ import annotations

from pathlib import Path

from exact.common.arguments import argument
from exact.common.errors import InputError, listed, quote, suggest
from exact.common.numbers import MAX_DIGITS, whole
from exact.common.toml_file import FilePath

FORMATS = {
    "table": ".txt",
    "json": ".json",
    "csv": ".csv",
    "markdown": ".md",
    "html": ".html",
    "xlsx": ".xlsx",
}

_BY_SUFFIX = {suffix: format for format, suffix in FORMATS.items()}
_BY_SUFFIX |= {".htm": "html", ".markdown": "markdown"}

# Names that promise what none of our formats is. Any other name, such as report.log, may hold text.
_PICTURES = ".bmp .eps .gif .jpeg .jpg .pdf .png .ps .svg .tif .tiff .webp"
_DOCUMENTS = ".doc .docm .docx .epub .key .odp .odt .pages .ppt .pptx .rtf"
_SPREADSHEETS = ".numbers .ods .tsv .xls .xlsb .xlsm .xltx"
_DATA = ".arrow .db .dta .feather .h5 .mat .npy .npz .parquet .pickle .pkl .rds .sav .sqlite"
_ARCHIVES = ".7z .bz2 .gz .rar .tar .tgz .xz .zip .zst"
_FOREIGN = f"{_PICTURES} {_DOCUMENTS} {_SPREADSHEETS} {_DATA} {_ARCHIVES}".split()

# Other kinds of text, which someone who names a format may have a reason to use.
_OTHER_TEXT = (".ipynb", ".jsonl", ".ndjson", ".rst", ".sql", ".xml", ".yaml", ".yml")


def checked_digits(digits: int | None) -> int | None:
    if digits is None:
        return None
    return whole(digits, "The number of digits", 0, MAX_DIGITS)


def checked_format(format: str, also: tuple[str, ...] = ()) -> str:
    if format not in (*FORMATS, *also):
        raise InputError(f"The format {quote(format)} is unknown. {suggest(str(format), FORMATS)}")
    return format


def format_for(path: FilePath | None, format: str | None) -> str:
    """The format to write: the one asked for, or else that of the file's extension.

    A name that would mislead the program that opens the file is refused.
    """
    suffix = Path(path or "").suffix.lower()
    name = quote(str(path), 200)
    if suffix in _FOREIGN or (suffix in _OTHER_TEXT and format is None):
        ours = listed(FORMATS.values(), "or")
        raise InputError(f"Cannot write {name} as {suffix}. End its name in {ours}.")
    named = _BY_SUFFIX.get(suffix)
    if format is None:
        return named or "table"
    if named not in (None, format) and "xlsx" in (named, format):
        raise InputError(
            f"{name} would not open with {argument('format', format)}. "
            f"End its name in {FORMATS[checked_format(format)]}, or leave the format out."
        )
    return format
