"""Writing tables to a folder, with an index."""

from __future__ import annotations

from pathlib import Path

from exact.common.errors import InputError, quote
from exact.common.toml_file import FilePath
from exact.display.files import (
    FORMATS,
    atomic_write,
    checked_digits,
    checked_format,
    require_writable,
)
from exact.display.shown import Shown, write_to
from exact.published.tables import TableCheck
from exact.published.tables_view import TableIndex


def _make_folder(folder: FilePath) -> None:
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot make the folder {quote(str(folder), 200)}: {error.strerror}. Choose another."
        ) from None


def write_tables(
    tables: TableCheck, folder: FilePath, format: str = "table", *, digits: int | None = None
) -> list[Path]:
    """Write each table of a `check_tables` result to its own file, then an index of them.

    Parameters
    ----------
    tables : TableCheck
        What `check_tables` returns.
    folder : str or path
        Where the files go. It is made if need be.
    format : str, default "table"
        "table", "json", "csv", "markdown", "html" or "xlsx".
    digits : int, optional
        The number of decimal places. By default each figure has at least those of its print.

    Returns
    -------
    list of pathlib.Path
        The files written. The last is the index.

    Examples
    --------
    >>> import exact, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     paths = exact.write_tables(exact.check_tables("headline"), folder, "html")
    >>> [path.name for path in paths]
    ['headline.html', 'index.html']
    """
    if not isinstance(tables, TableCheck):
        raise InputError(f"{quote(tables)} holds no tables. Pass what check_tables() returns.")
    if "index" in map(str.lower, tables.tables):
        raise InputError("A table named 'index' would overwrite the index. Rename its file.")
    suffix = FORMATS[checked_format(format)]
    digits = checked_digits(digits)
    reports = dict[str, Shown](tables.tables)
    reports["index"] = TableIndex(tables, suffix)

    _make_folder(folder)
    paths = [Path(folder, name + suffix) for name in reports]
    for path in paths:
        require_writable(path)
    for path, report in zip(paths, reports.values(), strict=True):
        with atomic_write(path) as file:
            write_to(file, report, format, digits)
    return paths
