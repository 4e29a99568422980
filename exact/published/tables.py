"""Listing, regenerating, checking and writing tables: the published ones, and a user's own."""

import io
import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from exact.bets.bet import BetLike, as_bet
from exact.common.errors import InputError, argument, quote
from exact.common.progress import OnProgress, Progress
from exact.common.sequences import one_or_many
from exact.common.toml_file import FilePath, named_file, names_in, parse_toml, read_toml
from exact.display.files import FORMATS, checked_digits, checked_format, require_writable
from exact.display.shown import save
from exact.game.tableau import TableauLike, as_tableau
from exact.published.copied import read_copied
from exact.published.matching import checked_copies
from exact.published.results import Listing, PublishedTable, TableCheck, TableList
from exact.published.table_file import TableFile
from exact.reading.contents import content_of

_DATA = Path(__file__).with_name("data")
_A_PART = re.compile(r"^\s*(\[\[\s*part\s*\]\]|part\s*=)", re.MULTILINE)


def tables() -> TableList:
    """The published tables, by name. Nothing is computed.

    >>> tables().tables["headline"].title
    'The figures that everyone quotes'
    """
    paths = [_DATA / f"{name}.toml" for name in names_in(_DATA)]
    files = [TableFile(read_toml(path), path) for path in paths]
    return TableList({each.name: Listing(each.title, each.source, each.figures) for each in files})


def table(
    name: Any,
    *,
    bet: BetLike | None = None,
    decks: int | str | None = None,
    tableau: TableauLike = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> PublishedTable:
    r"""Compute a table afresh, and compare it with print.

    `name` is a published table, a table file, or a return table copied off a page: its file, its
    text, its rows or a data frame. A copied table is held to the `bet`, or else to one that is
    looked for in the catalogue, on so many `decks` or on those that its figures show. Any other
    table is made for those `decks`, and only cells whose shoe is unchanged are compared.

    >>> [cell.printed.text for cell in table("headline").cells if cell.differs]
    ['50.69%']
    >>> table("Event Pays Probability\nWin 40 0.022534\nLoss -1 0.977466", bet="dragon-7").agree
    2
    """
    source = name
    if isinstance(name, str) and "\n" in name:
        source = io.StringIO(name)
    elif isinstance(name, str) and name != "-":
        published = named_file(name, _DATA, "a published table", "'exact tables' lists them.")
        source = published or Path(name)
    path = Path(source if isinstance(source, os.PathLike) else "table")
    file = read_toml(path) if path.suffix.lower() == ".toml" else None
    if not file and (content := content_of(source)):
        source = content  # a pipe can be read only once
        if _A_PART.search(content.read(0, 100_000).replace(b"\0", b"").decode(errors="ignore")):
            file = parse_toml("".join(content.texts()), content.name)
    if file and bet is not None:
        raise InputError(
            f"{argument('bet')} is for a table copied off a page. {path.stem} names its own bets."
        )
    if file:
        return TableFile(file, path).table(decks, as_tableau(tableau) if tableau else None)
    chosen = None if bet is None else as_bet(bet)
    copies = read_copied(source, sheet, encoding)
    return checked_copies(path.stem, copies, chosen, decks, as_tableau(tableau))


def check_tables(
    names: Any = None,
    *,
    progress: OnProgress = None,
    **options: Any,
) -> TableCheck:
    """Compute tables as `table` does, with its options, and count how their printed figures stand.

    `names` is one table or several; by default, all the published ones.

    >>> check = check_tables("headline")
    >>> check.agree, check.known_differences, check.unexplained
    (5, 1, 0)
    """
    names = names_in(_DATA) if names is None else names
    is_one = hasattr(names, "read") or hasattr(names, "columns")  # a file, or a frame
    given: list[Any] = [names] if is_one else list(one_or_many(names))
    found: dict[str, PublishedTable] = {}
    for done, name in enumerate(given):
        if progress:  # with no forecast: one table may take as long as fifty others
            progress(Progress(done, len(given), "tables"))
        each = table(name, **options)
        if found.setdefault(each.name, each) != each:
            raise InputError(f"Two tables are named {quote(each.name)}. Rename one file.")
    return TableCheck(found)


def write_tables(
    tables: TableCheck,
    folder: FilePath,
    format: str = "table",
    *,
    digits: int | None = None,
    title: str | None = None,
) -> list[Path]:
    """Write each table of a `check_tables` result to its own file, in a folder that is made.

    It gives the paths written. The last is an index, which has the `title`.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     [path.name for path in write_tables(check_tables("headline"), folder, "html")]
    ['headline.html', 'index.html']
    """
    if not isinstance(tables, TableCheck):
        raise InputError(f"{quote(tables)} holds no tables. Pass what check_tables() returns.")
    if "index" in map(str.lower, tables.tables):
        raise InputError("A table named 'index' would overwrite the index. Rename its file.")
    suffix, digits = FORMATS[checked_format(format)], checked_digits(digits)
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot make the folder {quote(str(folder), 200)}: {error.strerror}. Choose another."
        ) from None
    paths = [Path(folder, name + suffix) for name in [*tables.tables, "index"]]
    for path in paths:
        require_writable(path)
    for path, each in zip(paths, tables.tables.values(), strict=False):
        save(each, path, format, digits=digits)
    save(replace(tables, _suffix=suffix), paths[-1], format, digits=digits, title=title)
    return paths
