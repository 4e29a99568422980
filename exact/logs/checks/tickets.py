"""Reading the bets of a log. A ticket is one or more stakes, and the one amount paid for them."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from exact.bets.bet import Bet
from exact.common.errors import InputError, argument, quote
from exact.logs.log_reader import LogReader
from exact.logs.log_words import is_blank
from exact.logs.logged_coup import LoggedCoup
from exact.logs.problems import UNREADABLE, Fault
from exact.logs.roles import PAY_ROLES, WAGER_ROLES
from exact.logs.wagers.bet_names import named_bet
from exact.logs.wagers.money import has_decimal_commas, read_money
from exact.reading.columns import column_advice

_REMEMBERED = 10_000  # tickets, and names of bets

Cells = tuple[tuple[str, str, str], ...]  # the bet, the stake and the pay of each logged wager


class Stake(NamedTuple):
    """`key` is that of the bet, or None if `name` is of no bet that is known."""

    name: str
    key: str | None
    amount: Fraction


class Ticket(NamedTuple):
    """`paid` is the log's net or its amount returned, or None if it gives neither."""

    stakes: tuple[Stake, ...]
    paid: Fraction | None
    faults: tuple[Fault, ...] = ()


def has_bets(log: LogReader) -> bool:
    return any(map(log.has, WAGER_ROLES))


class TicketReader:
    """`bets` has, by key, the bets met so far. `returned` says that pays have the stake in them."""

    def __init__(self, log: LogReader, chosen: tuple[Bet, ...]) -> None:
        self._chosen = chosen
        self.bets: dict[str, Bet] = {}
        self.returned = log.has("returned")
        self._pay = attrgetter("returned" if self.returned else "net")
        amounts = {cell for role in ("stake", *PAY_ROLES) for cell in log.wagers.sampled(role)}
        self._decimal_comma = has_decimal_commas(amounts)
        self._key_of = lru_cache(_REMEMBERED)(self._find_key)
        self.ticket = lru_cache(_REMEMBERED)(self._ticket)

        stakes, names = log.headings("stake"), log.headings("bet")
        pays = log.headings("net") + log.headings("returned")
        _require_matching(stakes, names, pays)
        self.pay_headings = pays
        self._one_pay_a_row = log.wagers.shares_a_pay
        self._only_bet = None if names else self._unnamed_bet(stakes)

    def _unnamed_bet(self, headings: list[str]) -> Bet | None:
        """With no column for the bet, headings name the bets, or else just one was chosen."""
        unknown = [heading for heading in headings if not named_bet(heading, self._chosen)]
        if not unknown:
            return None
        if len(headings) == len(self._chosen) == 1:
            return self._chosen[0]
        raise InputError(
            f"The heading {quote(unknown[0])} does not say which bet its stakes are on. Name the "
            f"bet's column with {column_advice(bet='...')}, or the bet with {argument('bets')}."
        )

    def _find_key(self, name: str) -> str | None:
        bet = self._only_bet or named_bet(name, self._chosen)
        if bet is None:
            return None
        self.bets[bet.key] = bet
        return bet.key

    def cells(self, coup: LoggedCoup) -> Iterator[tuple[int, Cells]]:
        """The line and the cells of each ticket on a coup."""
        pay = self._pay
        if not self._one_pay_a_row:
            for wager in coup.wagers:
                yield wager.line, ((wager.bet, wager.stake, pay(wager)),)
            return
        for line, wagers in groupby(coup.wagers, attrgetter("line")):
            yield line, tuple((wager.bet, wager.stake, pay(wager)) for wager in wagers)

    def _ticket(self, cells: Cells) -> Ticket:
        stakes, faults = [], []
        for name, text, _ in cells:
            amount = read_money(text, self._decimal_comma)
            if amount is None and is_blank(text):
                continue
            if amount is None or amount < 0:
                faults.append((UNREADABLE, f"{quote(text)} is no stake"))
            elif amount:
                stakes.append(Stake(name, self._key_of(name), amount))

        text = cells[0][2]
        paid = read_money(text, self._decimal_comma)
        if paid is None and not is_blank(text):
            faults.append((UNREADABLE, f"{quote(text)} is no amount of money"))
        if paid is None and self.returned:  # a bet that loses returns nothing
            paid = Fraction(0)
        return Ticket(tuple(stakes), paid, tuple(faults))


def _require_matching(stakes: list[str], names: list[str], pays: list[str]) -> None:
    if not stakes:
        raise InputError(
            f"Bets cannot be checked without their stakes. Give {column_advice(stake='...')}."
        )
    if len(names) not in (0, len(stakes)) or len(pays) not in (0, 1, len(stakes)):
        raise InputError(
            f"The columns named for stakes, bets and pays number {len(stakes)}, {len(names)} and "
            f"{len(pays)}. Name as many of each, in the same order. One pay may cover all stakes."
        )
