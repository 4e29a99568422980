"""Writing tables to a folder, with an index."""

from pathlib import Path

from exact.common.errors import InputError, quote
from exact.common.toml_file import FilePath
from exact.display.atomic_write import atomic_write
from exact.display.render import FORMATS, checked_digits, checked_format, render, written
from exact.display.views.tables_view import index_report
from exact.published.tables import TableCheck


def write_tables(
    tables: TableCheck, folder: FilePath, format: str = "table", *, digits: int | None = None
) -> list[Path]:
    """Write each table of a `check_tables` result to its own file, then an index of them."""
    if not isinstance(tables, TableCheck):
        raise InputError(f"{quote(tables)} holds no tables. Pass what check_tables() returns.")
    checked_format(format)
    if "index" in map(str.lower, tables.tables):
        raise InputError("A table named 'index' would overwrite the index. Rename its file.")
    texts = {name: render(table, format, digits=digits) for name, table in tables.tables.items()}
    texts["index"] = written(index_report(tables, FORMATS[format]), format, checked_digits(digits))
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot make the folder {quote(str(folder), 200)}: {error.strerror}. Choose another."
        ) from None
    paths = [Path(folder, name + FORMATS[format]) for name in texts]
    for path, text in zip(paths, texts.values(), strict=True):
        with atomic_write(path) as file:
            file.write(text.encode(errors="replace"))
    return paths
