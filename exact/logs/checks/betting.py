"""Checking the bets of a log: what each was paid, and what they won in all."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from exact.bets.bet import Bet
from exact.common.errors import argument, how_many, listed, quote
from exact.engine.arithmetic import Array
from exact.logs.checks.coup_arrays import CoupArrays
from exact.logs.checks.logged_outcomes import UNSETTLED, is_of_game, logged_outcomes
from exact.logs.checks.right_pays import Ended, PayJudge
from exact.logs.checks.tickets import Cells, Stake, Ticket, TicketReader
from exact.logs.checks.winnings import Account, Moments, Winnings
from exact.logs.log_reader import LogReader
from exact.logs.logged_coup import LoggedCoup
from exact.logs.problems import Fault
from exact.logs.roles import ROLES
from exact.logs.wagers.money import money_text
from exact.pricing.shoes.priced import Priced, PricingOptions
from exact.reading.columns import column_advice

_MOST_NAMES = 5  # of unknown bets, in a warning
_DOUBLES_BY_CHANCE = 0.005  # as a share of the coups; a fair shoe gives far fewer
_NO_STAKE = "A pay has no stake"


class BetFault(NamedTuple):
    """`row` is the coup's place in its run, and `line` is where the bet is logged."""

    row: int
    line: int
    fault: Fault


class _BetInRun:
    """One bet over a run of coups. `stakes` gathers what counts towards its winnings."""

    def __init__(self, bet: Bet, coups: CoupArrays, priced: Priced) -> None:
        self.bet = bet
        self.outcomes, of_coup = logged_outcomes(bet, coups)
        self.of_coup: list[int] = of_coup.tolist()
        self.moments = Moments.of(bet, priced)
        self.stakes = np.zeros(len(coups))


class BettingCheck:
    """Goes through the bets in one pass. Equal tickets that ended alike are judged once."""

    def __init__(self, log: LogReader, game: PricingOptions, chip: Fraction | None) -> None:
        self._reader = TicketReader(log, game.bets)
        self._judge = PayJudge(self._reader.returned, chip)
        self._rules, self._chip = game.rules, chip
        self._has_pays = log.has("net") or log.has("returned")
        self._numbering = log.headings("coup")
        self._accounts: dict[str, Account] = {}
        self._unknown: dict[str, None] = {}  # the first few names that were of no bet here
        self._counts = Counter[str]()  # of bets, by what kept them from being checked or counted

    def add(
        self, logged: Sequence[LoggedCoup], coups: CoupArrays, priced: Priced
    ) -> list[BetFault]:
        """The wrong pays in a run of coups, and the amounts that cannot be read."""
        places: dict[Cells, list[tuple[int, int]]] = defaultdict(list)
        for row, coup in enumerate(logged):
            for line, cells in self._reader.cells(coup):
                places[cells].append((row, line))
        self._note_doubles(logged)
        tickets = list(map(self._reader.ticket, places))
        in_run = {
            key: _BetInRun(bet, coups, priced)
            for key, bet in self._reader.bets.items()
            if is_of_game(bet, self._rules)
        }
        faults: list[BetFault] = []
        for ticket, rows_and_lines in zip(tickets, places.values(), strict=True):
            faults += self._faults(ticket, rows_and_lines, in_run)
        for run in in_run.values():
            self._account(run.bet).add_coups(run.stakes, run.moments, coups)
        return sorted(faults)

    def _note_doubles(self, logged: Sequence[LoggedCoup]) -> None:
        """Rows are joined into one coup only by its number. Without that, they show as doubles."""
        self._counts["coups"] += len(logged)
        for above, coup in pairwise(logged):
            is_double = coup.player == above.player and coup.banker == above.banker
            if is_double and coup.player and not coup.starts_shoe:
                self._counts["doubles"] += 1

    def _account(self, bet: Bet) -> Account:
        if bet.key not in self._accounts:
            self._accounts[bet.key] = Account(bet)
        return self._accounts[bet.key]

    def _faults(
        self, ticket: Ticket, places: list[tuple[int, int]], in_run: dict[str, _BetInRun]
    ) -> Iterator[BetFault]:
        """Those of one ticket, wherever in the run it stands."""
        faults = ticket.faults
        if ticket.paid and not ticket.stakes and not faults:
            faults = ((_NO_STAKE, f"{money_text(ticket.paid)} is logged"),)
        if faults or not ticket.stakes:
            yield from (BetFault(*place, fault) for place in places for fault in faults)
            return
        if unknown := [stake for stake in ticket.stakes if stake.key not in in_run]:
            self._note_unknown(unknown, len(places) * len(ticket.stakes))
            return

        runs = [in_run[str(stake.key)] for stake in ticket.stakes]
        by_ending = defaultdict(list)
        by_bet = [[run.of_coup[row] for row, _ in places] for run in runs]
        for ending, place in zip(zip(*by_bet, strict=True), places, strict=True):
            by_ending[ending].append(place)
        for ending, alike in by_ending.items():
            if fault := self._judged(ticket, runs, ending, np.array([row for row, _ in alike])):
                yield from (BetFault(*place, fault) for place in alike)

    def _note_unknown(self, stakes: list[Stake], bets: int) -> None:
        if not any(stake.name for stake in stakes):
            self._counts["no name"] += bets
            return
        self._counts["unknown"] += bets
        for stake in stakes:
            if len(self._unknown) < _MOST_NAMES:
                self._unknown[stake.name] = None

    def _judged(
        self, ticket: Ticket, runs: list[_BetInRun], ending: tuple[int, ...], rows: Array
    ) -> Fault | None:
        """Count a ticket whose bets had these outcomes in these rows, and give its fault."""
        bets = len(rows) * len(runs)
        if UNSETTLED in ending:
            self._counts["unsettled"] += bets
            self._count_as_logged(ticket, runs, rows)
            return None
        ended = [
            Ended(run.bet, stake.amount, run.outcomes[place])
            for run, stake, place in zip(runs, ticket.stakes, ending, strict=True)
        ]
        verdict = self._judge.verdict(ended, ticket.paid)
        if self._has_pays and (ticket.paid is None or verdict.nets is None):
            self._counts["no pay"] += bets
        if verdict.fault:
            self._counts["wrong"] += len(rows)
        if verdict.is_out_by_stake:
            self._counts["out by stake"] += len(rows)
        if verdict.may_be_rounded:
            self._counts["rounded"] += len(rows)
        if verdict.nets is None:
            self._counts["left out"] += bets
            return None
        for run, each, net in zip(runs, ended, verdict.nets, strict=True):
            if each.outcome.offered:
                self._count(run, rows, each.stake, net)
        return verdict.fault

    def _count_as_logged(self, ticket: Ticket, runs: list[_BetInRun], rows: Array) -> None:
        """A pay that cannot be checked still counts, if it is known which bet it is for."""
        if ticket.paid is None or len(runs) > 1:
            self._counts["left out"] += len(rows) * len(runs)
            return
        (run,), stake = runs, ticket.stakes[0].amount
        net = self._judge.logged_nets(ticket.paid, stake, stake * run.bet.fee)[0]
        self._count(run, rows, stake, net)

    def _count(self, run: _BetInRun, rows: Array, stake: Fraction, net: Fraction) -> None:
        with_edge = rows[~np.isnan(run.moments.edges[rows])]
        self._counts["left out"] += len(rows) - len(with_edge)
        np.add.at(run.stakes, with_edge, float(stake))
        self._account(run.bet).add_bets(len(with_edge), stake, net)

    def winnings(self) -> dict[str, Winnings]:
        used = {key: account for key, account in self._accounts.items() if account.bets}
        return {key: account.winnings(len(used)) for key, account in used.items()}

    def _misnamed_pays(self) -> str:
        share = "Every wrong pay is"
        if self._counts["out by stake"] < self._counts["wrong"]:
            share = "Most wrong pays are"
        given, other = ("returned", "net") if self._reader.returned else ("net", "returned")
        names = ",".join(self._reader.pay_headings)
        return (
            f"{share} out by just the stake. If {quote(names)} holds {ROLES[other]}, give "
            f"{column_advice(**{other: names})} in place of {given}."
        )

    def warnings(self) -> Iterator[str]:
        """What was not checked, or not counted."""
        counts = self._counts
        if counts["doubles"] > _DOUBLES_BY_CHANCE * counts["coups"]:
            taken = f", if that is not {quote(self._numbering[0])}" if self._numbering else ""
            yield (
                f"The cards of the row above come again in {how_many(counts['doubles'], 'row')}, "
                "and leave the shoe twice. If those are further bets on one coup, name the column "
                f"that numbers the coups{taken}: {column_advice(coup='...')}."
            )
        if 2 * counts["out by stake"] > counts["wrong"]:
            yield self._misnamed_pays()
        if counts["unknown"]:
            yield (
                f"{how_many(counts['unknown'], 'bet')} went unchecked and uncounted: no bet of "
                f"this game is called {listed(map(quote, self._unknown), 'or')}. Give a bet of "
                f"that name with {argument('bets')}."
            )
        if counts["no name"]:
            yield (
                f"{how_many(counts['no name'], 'bet')} went unchecked and uncounted: the log does "
                "not say what the stake is on."
            )
        if counts["unsettled"]:
            yield (
                f"{how_many(counts['unsettled'], 'bet')} went unchecked: the coup is not legal, "
                "or the log lacks the cards, ranks, suits or order that the bet reads."
            )
        if counts["no pay"]:
            yield (
                f"{how_many(counts['no pay'], 'bet')} went unchecked: the pay is blank, or covers "
                "bets that could be paid in too many ways."
            )
        if counts["left out"]:
            yield (
                f"The winnings leave out {how_many(counts['left out'], 'bet')} whose net or whose "
                "edge is not known."
            )
        if counts["rounded"] and self._chip is None:
            yield (
                f"Less than 1 is at issue in {how_many(counts['rounded'], 'wrong pay')}. If "
                f"commission is rounded, give the smallest chip, as in {argument('chip', 0.25)}."
            )
