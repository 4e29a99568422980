"""Listing, regenerating, checking and writing tables: the published ones, and a user's own."""

import io
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from exact.bets.bet import Bet, BetLike, as_bet, catalogue_names
from exact.common.errors import InputError, argument, quote, some_of, worded
from exact.common.progress import OnProgress, Progress
from exact.common.toml_file import FilePath, named_file, names_in, parse_toml, read_toml
from exact.display.files import FORMATS, checked_digits, checked_format, require_writable
from exact.display.shown import save
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau, TableauLike, as_tableau
from exact.pricing.price import price
from exact.published.copied import Copied, read_copied
from exact.published.matching import SURE_DIGITS, Matching, NoMatchError, digits, matched
from exact.published.results import (
    Cell,
    Listing,
    Part,
    PublishedTable,
    Source,
    TableCheck,
    TableList,
)
from exact.published.table_file import TableFile
from exact.reading.contents import content_of

_DATA = Path(__file__).with_name("data")
_A_PART = re.compile(r"^\s*(\[\[\s*part\s*\]\]|part\s*=)", re.MULTILINE)
_USUAL_DECKS = (8, 6)
_OTHER_DECKS = (1, 2, 3, 4, 5, 7, 9, 10, 12, "inf")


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
    source, path = name, Path("table")
    if isinstance(name, str) and "\n" in name:
        source = io.StringIO(name)
    elif isinstance(name, str) and name != "-":
        source = path = Path(
            named_file(name, _DATA, "a published table", "'exact tables' lists them.") or name
        )
    elif isinstance(name, os.PathLike):
        path = Path(name)
    file = read_toml(path) if path.suffix.lower() == ".toml" else None
    if not file and (content := content_of(source)):
        source = content  # a pipe can be read only once
        if _A_PART.search(content.read(0, 100_000).replace(b"\0", b"").decode(errors="ignore")):
            file = parse_toml("".join(content.texts()), content.name)
    if not file:
        copies = read_copied(source, sheet, encoding)
        return _checked_copies(
            path.stem, copies, None if bet is None else as_bet(bet), decks, as_tableau(tableau)
        )
    if bet is not None:
        raise InputError(
            f"{argument('bet')} is for a table copied off a page. {path.stem} names its own bets."
        )
    return TableFile(file, path).table(decks, as_tableau(tableau) if tableau else None)


def check_tables(names: Any = None, *, progress: OnProgress = None, **options: Any) -> TableCheck:
    """Compute tables as `table` does, with its options, and count how their printed figures stand.

    `names` is one table or several; by default, all the published ones.

    >>> check = check_tables("headline")
    >>> check.agree, check.known_differences, check.unexplained
    (5, 1, 0)
    """
    if names is None:
        names = names_in(_DATA)
    is_one = isinstance(names, str | Mapping) or hasattr(names, "read") or hasattr(names, "columns")
    given = list(names) if isinstance(names, Iterable) and not is_one else [names]
    if given and isinstance(given[0], list | tuple | dict) and not is_one:  # the rows of one table
        given = [given]
    elif not is_one:
        given = list(dict.fromkeys(given))
    found: dict[str, PublishedTable] = {}
    for name in given:
        if progress:  # with no forecast: one table may take as long as fifty others
            progress(Progress(len(found), len(given), "tables"))
        each = table(name, **options)
        if found.setdefault(each.name, each) is not each:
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


class _Fit(NamedTuple):
    matching: Matching
    bet: Bet
    decks: int | str

    @property
    def rank(self) -> tuple[int, ...]:
        """The lowest is best. A rare number of decks must explain two more figures than a usual."""
        differences = self.matching.differences + (self.decks in _OTHER_DECKS)
        return differences, len(self.matching.notes), self.matching.other_pays

    @property
    def is_borne_out(self) -> bool:
        """Whether the figures alone show that this is the bet."""
        agreeing = [x.printed for x in self.matching.cells if x.printed and not x.differs]
        evidence = sum(digits(figure) for figure in agreeing if figure.value != 1)
        return evidence > SURE_DIGITS and not self.matching.regroups_pays

    def likeness(self, copy: Copied) -> float:
        """Words choose only among bets whose figures fit equally well."""
        theirs = " ".join([copy.title, *(row.label for row in copy.rows)])
        ours = " ".join([self.bet.name, *(line.name for line in self.bet.lines)])
        return SequenceMatcher(None, theirs[:200].lower(), ours[:200].lower()).ratio()


def _fits(
    copy: Copied, bets: list[Bet], decks: Iterable[int | str], tableau: Tableau
) -> tuple[list[_Fit], list[tuple[NoMatchError, Bet]]]:
    """The bets and shoes that a table matches, and the misses, the nearest first."""
    fits, misses = [], []
    for bet, (number, shoe) in product(bets, [(each, Shoe.decks(each)) for each in decks]):
        try:
            fits.append(_Fit(matched(copy, price(bet, shoe, tableau), len(bets) == 1), bet, number))
        except NoMatchError as error:
            misses.append((error, bet))
        except InputError:  # not every bet of the catalogue goes with every tableau
            if len(bets) == 1:
                raise
    return fits, sorted(misses, key=lambda miss: -miss[0].matched)


def _checked_copy(
    copy: Copied, bet: Bet | None, decks: int | str | None, tableau: Tableau
) -> tuple[list[Cell], list[str], _Fit | None]:
    """A table's cells, what is to be said of them, and its bet and shoe if they are found."""
    bets = [bet] if bet else list(map(Bet.load, catalogue_names()))
    fits, misses = _fits(copy, bets, _USUAL_DECKS if decks is None else [decks], tableau)
    if bet and decks is None and all(fit.matching.differences > 1 for fit in fits):
        fits += _fits(copy, bets, _OTHER_DECKS, tableau)[0]
    if bet and not fits:
        shoe = "any usual number of decks" if decks is None else Shoe.decks(decks)
        raise InputError(
            f"{copy.name} does not match {bet.name}, on {shoe}: {misses[0][0]}. Check that row and "
            f"the bet, or leave out {argument('bet')} to have the catalogue searched."
        )
    fits = [fit for fit in fits if bet or fit.is_borne_out]
    if not fits:
        return *_checked_alone(copy, *misses[0]), None
    fit, *others = sorted(fits, key=lambda fit: (fit.rank, -fit.likeness(copy)))
    said = f"Checked against {fit.bet.name}"
    if not bet:
        said = f"The figures are those of {fit.bet.name} ({fit.bet.key})"
    said += f", on {re.split(' [(]|,', str(Shoe.decks(fit.decks)))[0]}."
    if equals := {x.bet.key: x for x in others if x.rank == fit.rank and x.bet is not fit.bet}:
        said += f" They fit {some_of(list(equals), 5)} as well."
    return fit.matching.cells, [said, *fit.matching.notes], fit


def _checked_alone(copy: Copied, miss: NoMatchError, nearest: Bet) -> tuple[list[Cell], list[str]]:
    try:
        matching = matched(copy, None)
    except NoMatchError as error:
        raise InputError(
            f"{copy.name} is of no catalogue bet, and does not agree with itself: {error}. "
            "Check that the columns are those of one return table."
        ) from None
    first = copy.rows[0]
    example = worded(python="Bet.load('lucky-6').source is", command="'exact bets lucky-6' prints")
    notes = [
        "No catalogue bet has these figures. So only the table's own arithmetic was checked: that "
        "its chances sum to 1, and that its counts, returns and totals follow from them. The "
        "chances themselves may be wrong.",
        "To check them, write the bet in a file, with a [[line]] for each row that does not lose: "
        f'name = "{first.label}", when = "CONDITION", pays = "{first.pay or "PAY"}", each on its '
        f"own line. Then give {argument('bet', 'FILE.toml')}. {example} a file to start from.",
    ]
    if 2 * miss.matched >= len(copy.rows) > 2:
        notes.append(f"The nearest bet is {nearest.key}, but {miss}.")
    return matching.cells, [*notes, *matching.notes]


def _checked_copies(
    name: str, copies: list[Copied], bet: Bet | None, decks: int | str | None, tableau: Tableau
) -> PublishedTable:
    parts, bets, all_notes = [], [], []
    for number, copy in enumerate(copies, 1):
        cells, notes, fit = _checked_copy(copy, bet, decks, tableau)
        if copy.unchecked:
            notes.append(f"Not checked: {some_of(list(map(quote, copy.unchecked)), 5)}.")
        title = f"{number}. {copy.title}".strip(". ") if copies[1:] else ""
        shoe = Shoe.decks(fit.decks) if fit else None
        parts.append(Part(title, shoe, "", "", {(cell.row, cell.column): cell for cell in cells}))
        bets.append(fit.bet.key if fit else None)
        all_notes += [f"Table {number}: {note}" if title else note for note in notes]
    title = name if copies[1:] else copies[0].title or (fit.bet.name if fit else name)
    found = (tuple(parts), tuple(bets), tuple(all_notes))
    return PublishedTable(name, title, "", Source(), tableau, *found)
