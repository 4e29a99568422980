"""Reading a log of coups."""

from __future__ import annotations

from collections.abc import Iterator

from exact.common.errors import InputError, argument, listed, quote
from exact.game.tableau import PUNTO_BANCO
from exact.logs.card_orders import CARD_ORDERS
from exact.logs.headings import heading_role
from exact.logs.log_layout import Asked
from exact.logs.log_reader import LogReader
from exact.logs.logged_coup import LoggedCoup
from exact.logs.python_coups import coup_record
from exact.logs.roles import ROLES
from exact.logs.section import Section
from exact.logs.wagers.bet_lists import layout_with_bets
from exact.logs.wagers.candidates import amount_named
from exact.reading.columns import Columns, asked_for
from exact.reading.parts import Request
from exact.reading.rows import RowFile, Source, only_one, open_rows, recognised


class HandLog:
    """The `LoggedCoup`s of a log, read as they are asked for. `read_log` makes one.

    Attributes
    ----------
    layout : str
        How the log was understood.
    """

    def __init__(self, reader: LogReader) -> None:
        self._reader = reader
        self.layout = reader.layout

    def __iter__(self) -> Iterator[LoggedCoup]:
        return self._reader.coups()


def reader_of(log: HandLog) -> LogReader:
    return log._reader


def _asked_columns(columns: Columns | None) -> Asked:
    asked = asked_for(columns, ROLES)
    if asked.get("cards") and (asked.get("player") or asked.get("banker")):
        raise InputError("Cards are either in deal order or by hand. Name only one kind of column.")
    if asked.get("net") and asked.get("returned"):
        raise InputError("The columns net and returned say the same thing. Name only one of them.")
    return asked


def _require_one_of(keyword: str, given: str | None, choices: list[str]) -> None:
    if given is not None and given not in choices:
        options = listed(map(quote, choices), "or")
        raise InputError(f"{argument(keyword)} is {quote(given)}. Use {options}.")


def read_log(
    source: Source,
    *,
    columns: Columns | None = None,
    card_order: str | None = None,
    no_card: str | None = None,
    tens: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> HandLog:
    """Read a log of coups, for `track` or to go through.

    Parameters
    ----------
    source : path, open file, data frame or iterable
        CSV, TSV, text, xlsx, JSON, JSON Lines, SQLite or Parquet; "-" is standard input. Or a
        pandas or polars frame. Or any iterable of coups, each of which is a dict, a pair of
        hands with Player's first, cards in deal order, or what `deal` returns.
    columns : dict, optional
        Any columns that are not recognised, by role. Each is a name, a number from 1, a range
        such as "2-4", or a list of those; "" is none. The roles are "player", "banker", "cards",
        "player_total", "banker_total", "result", "table", "shoe", "coup" and "burn"; "bet",
        "stake", and "net" or "returned"; and with one card a row "suit", "side" and "position".
        A field of a list of bets is named as in "bets.stake".
    card_order : {"deal", "hands", "banker-first", "pairs", "lost"}, optional
        How the cards of a coup are listed: in deal order; all of Player's, then all of Banker's;
        the reverse; Player's two, Banker's two, then third cards; or by hand but in no order
        within it. By default, whichever of the first four the rules and logged totals bear out.
    no_card : str, optional
        The log's mark for an undrawn card, if it is unusual.
    tens : {"rank", "value"}, optional
        Whether 10 is one rank, or stands for J, Q and K too. By default it is a rank if the log
        has any picture or suit.
    sheet : str, optional
        The one sheet of a workbook, table of a database or list in JSON to read.
    encoding : str, optional
        The encoding of text. By default it is detected.

    Returns
    -------
    HandLog
        The coups. Its `layout` says how the log was understood.

    Examples
    --------
    >>> log = read_log([{"player": ["A", "5"], "banker": ["2", "3", "3"]}])
    >>> [str(card) for coup in log for card in coup.banker]
    ['2', '3', '3']
    """
    _require_one_of("tens", tens, ["rank", "value"])
    _require_one_of("card_order", card_order, list(CARD_ORDERS))
    asked = _asked_columns(columns)

    def section_of(file: RowFile) -> Section:
        return Section(layout_with_bets(file, asked), no_card, tens)

    request = Request(heading_role, encoding, sheet, is_also_needed=amount_named)
    files = open_rows(source, request, coup_record)
    if files[0].part.kind == "sheet":  # each is a shoe
        found = recognised(files, section_of)
        passed_over = [file for file in files if file not in found]
    else:
        found = recognised(files, section_of, Section.shows_coups)
        coups = only_one(found, "coups")
        passed_over = [file for file in files if _is_apart(file, coups)]
    return HandLog(LogReader(list(found.values()), passed_over, card_order, PUNTO_BANCO))


def _is_apart(file: RowFile, other: RowFile) -> bool:
    """Whether they are two parts, neither of which lies within the other."""
    return not (file is other or file.part.is_inside(other.part) or other.part.is_inside(file.part))
