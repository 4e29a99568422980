"""Whether a log's bets were paid right, what they won, and how unlikely that was."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from fractions import Fraction
from functools import partial
from itertools import count, product
from math import ceil, floor, prod, sqrt
from sys import float_info
from typing import NamedTuple

import numpy as np

from exact.bets.bet import Bet
from exact.bets.settling import nets_of_stake
from exact.common.errors import InputError, argument, how_many, listed, quote
from exact.common.numbers import Estimate, exact_text
from exact.engine.arithmetic import Array
from exact.game.shoe import Shoe
from exact.logs.cells import Memo, is_blank
from exact.logs.coups import Coups, Fault, earlier, settled
from exact.logs.fairness import evidence, weight_needed
from exact.logs.hand_log import Log
from exact.logs.wagers import named_bet
from exact.pricing.many import Game
from exact.reading.tables import column_advice
from exact.risks.winnings import chance_of_winning

MOST_WAYS = 100_000  # in which the stakes of one ticket could be paid
_FLOAT_NOISE = Fraction(1, 10**12)  # as a share of an amount that a program worked out in floats
_ROUNDINGS_IN_A_TERM = 1000  # stakes on one coup are added up, and then multiplied
_BY_RESULTS = 0.05  # progressions correlate slightly with the count, since results show cards
_SOLD_AT_SEVERAL_PAYS = ("super-6",)  # the log shows which, unless the bet is chosen
_ZERO = Fraction(0)


class _Meaning(NamedTuple):
    """What a logged pay has in it beside the net."""

    stake: bool = False
    fee: bool = False
    commission: bool = False  # that is logged apart


_NET, _RETURNED = [_Meaning()], [_Meaning(stake=True, fee=True), _Meaning(stake=True)]
_MEANINGS = {"net": _NET, "returned": _RETURNED, "pay": _RETURNED + _NET, "": []}
_UNCHECKED = {
    "no name": "went unchecked and uncounted: the log does not say what the stake is on",
    "unsettled": "went unchecked: the coup is not legal, or the log lacks the cards, ranks, suits "
    "or order that the bet reads",
    "no pay": "went unchecked: the pay is blank, or could be made up in too many ways",
    "left out": "had no known net or edge, which the winnings leave out",
}


@dataclass(frozen=True)
class Winnings:
    """All the stakes of a log on one `bet`. Amounts are in the log's money, for the bettor.

    `bets` counts the stakes whose net and edge are known, and `staked` is their sum, without fees.
    `actual` is what they netted: as logged, or by the rules where no pay is. `expected` and the
    `standard_deviation` are from each coup's exact odds. `edge_of_coups` is the mean house edge of
    all coups from the first stake on. Of the `stake_changes` within shoes, `changes_with_edge` rose
    as the bet grew better or fell as it grew worse; it `follows_edge` if that is beyond chance.
    """

    bet: Bet
    bets: int
    staked: Fraction
    actual: Fraction
    expected: Estimate
    standard_deviation: Estimate
    edge_as_staked: Estimate
    edge_of_coups: Estimate
    stake_changes: int
    changes_with_edge: int
    follows_edge: bool

    @property
    def _json(self) -> tuple[str, ...]:
        return ("name=bet.name", *(field.name for field in fields(self)[1:]))


@dataclass(frozen=True)
class TotalWinnings:
    """The sums over all a log's bets, and the chance that the same stakes win at least `actual`.

    That takes each coup as independent and off the top. It is None if it cannot be worked out.
    """

    staked: Fraction
    actual: Fraction
    expected: Estimate
    chance_at_least: Fraction | Estimate | None


class _Stake(NamedTuple):
    """`nets` are those that the rules can give a unit: several if the pay is random, and none if
    the log does not say enough."""

    bet: Bet
    amount: Fraction
    nets: tuple[Fraction, ...]
    is_offered: bool

    def due(self, chip: Fraction | None = None) -> list[Fraction]:
        """A pay that is no whole number of stakes may have it, or its commission, rounded."""
        found = [net * self.amount for net in self.nets]
        for net, rounded in product(self.nets, (floor, ceil)):
            if chip and net.denominator > 1:
                pay, gross = net * self.amount, ceil(net) * self.amount
                found += [rounded(pay / chip) * chip, gross - rounded((gross - pay) / chip) * chip]
        return list(dict.fromkeys(found)) if chip else found


class _Case(NamedTuple):
    """Stakes that share one pay and ended alike, and the indices of the rows that have them."""

    stakes: list[_Stake]
    paid: Fraction | None
    commission: Fraction
    rows: list[int]

    def beside_net(self, meaning: _Meaning) -> Fraction:
        fees = (x.amount * x.bet.fee for x in self.stakes if meaning.fee and x.is_offered)
        stakes = (x.amount for x in self.stakes if meaning.stake)
        return sum([*fees, *stakes], self.commission if meaning.commission else _ZERO)

    def net(self, meaning: _Meaning | None) -> Fraction | None:
        """As logged. Where pays have the stake in them, a blank is 0."""
        if not meaning or (self.paid is None and not meaning.stake):
            return None
        return (self.paid or 0) - self.beside_net(meaning)

    def judged(
        self, meaning: _Meaning | None, chip: Fraction | None
    ) -> tuple[list[Fraction], Fraction]:
        """The right nets that are nearest to the pay, if they are known, and how far off it is."""
        net = self.net(meaning)
        choices = [stake.due(None if net is None else chip) for stake in self.stakes]
        if not 0 < prod(map(len, choices)) <= (1 if net is None else MOST_WAYS):
            return [], _ZERO
        if net is None or choices == [[net]]:
            return [each[0] for each in choices], _ZERO
        nearest = min(product(*choices), key=lambda nets: abs(net - sum(nets)))
        excess, size = net - sum(nearest), sum(x.amount for x in self.stakes) + abs(net)
        return list(nearest), excess if abs(excess) > _FLOAT_NOISE * size else _ZERO

    def fault(self, meaning: _Meaning) -> Fault:
        """Amounts are given as the log has them."""
        text, beside = partial(exact_text, most_places=11), self.beside_net(meaning)
        sums = {sum(nets, beside) for nets in product(*(stake.due() for stake in self.stakes))}
        texts = list(map(text, sorted(sums)))
        due = listed(texts, "or")
        if len(texts) > 4:
            due = f"one of {len(texts):,} amounts from {texts[0]} to {texts[-1]}"
        aside = ", which is not offered in this coup,"
        staked = listed(
            f"{text(x.amount)} on {x.bet.name}{'' if x.is_offered else aside}" for x in self.stakes
        )
        paid = f"{'returned' if meaning.stake else 'netted'} {text(self.paid or _ZERO)}"
        subject = self.stakes[0].bet.name if len(self.stakes) == 1 else "A set of bets"
        return f"{subject} was paid wrongly", f"{staked} {paid}, but {due} is due"


def _cases(coups: Coups, bets: Mapping[str, Bet | None]) -> Iterator[_Case]:
    """Those of the tickets whose bets are all known."""

    def endings(name: str) -> tuple[Bet, list[tuple[tuple[Fraction, ...], bool]], list[int]]:
        bet = bets[name]
        assert bet
        outcomes, of_coup = settled(bet, coups)
        each = [(tuple(nets_of_stake(x).nets), bool(x.offered)) for x in outcomes]
        return bet, [*each, ((), True)], of_coup[coups.bets.coups].tolist()  # UNSETTLED is last

    ended = Memo(endings)
    for ticket, rows in coups.rows_by_ticket.items():
        if ticket.stakes and all(bets[name] for name, _ in ticket.stakes):
            made, alike = [(amount, *ended[name]) for name, amount in ticket.stakes], {}
            by_row = zip(*(map(of_row.__getitem__, rows) for *_, of_row in made), strict=True)
            for row, ending in zip(rows, by_row, strict=True):
                if ending not in alike:
                    both = zip(made, ending, strict=True)
                    stakes = [_Stake(bet, amount, *each[at]) for (amount, bet, each, _), at in both]
                    alike[ending] = _Case(stakes, ticket.paid, ticket.commission, [])
                alike[ending].rows.append(row)
            yield from alike.values()


class _Sum:
    """A sum of floats, with what is needed to bound its rounding."""

    def __init__(self) -> None:
        self.value = self._size = 0.0
        self.terms = 0

    def add(self, terms: Array) -> None:
        self.value += float(terms.sum())
        self.terms += len(terms)
        self._size += float(abs(terms).sum())

    def over(self, divisor: float) -> Estimate:
        error = self._size * (self.terms + _ROUNDINGS_IN_A_TERM) * float_info.epsilon
        return Estimate(self.value / divisor, error / abs(divisor), "enumerated")


class _Account:
    """Gathers the `Winnings` of one bet."""

    def __init__(self, bet: Bet) -> None:
        self.bet, self.bets, self.staked, self.actual = bet, 0, _ZERO, _ZERO
        self.loss, self._squares, self._squared_means, self._edges = (_Sum() for _ in range(4))
        self._last_stakes, self._last_edges = dict[int, float](), dict[int, float]()
        self._moves = np.zeros((3, 2), np.int64)  # [stake cut, kept or raised; bet worse or better]

    def add(self, coups: Coups, stakes: Array, edges: Array, mean_squares: Array) -> None:
        if not self._edges.terms:
            edges = np.where(np.cumsum(stakes) > 0, edges, np.nan)  # from the first stake on
        made = stakes > 0
        outlays = stakes[made] * float(1 + self.bet.fee)
        self.loss.add(outlays * edges[made])
        self._squares.add(outlays**2 * mean_squares[made])
        self._squared_means.add((outlays * edges[made]) ** 2)
        self._edges.add(edges[~np.isnan(edges)])
        raises = np.sign(stakes - earlier(stakes, coups.streams, self._last_stakes, 0)).astype(int)
        gains = earlier(edges, coups.streams, self._last_edges, np.nan) - edges
        moved = (abs(gains) > 0) & ~coups.starts_shoe
        self._moves += np.bincount((2 * raises + 2 + (gains > 0))[moved], minlength=6).reshape(3, 2)

    def winnings(self, accounts: int) -> Winnings:
        """`accounts` is the number of bets that are tested for following the edge."""
        squares, means = self._squares.over(1), self._squared_means.over(1)
        spread, error = sqrt(max(0.0, squares.value - means.value)), squares.error + means.error
        deviation = Estimate(spread, error and error / max(spread, sqrt(error)), "enumerated")
        as_staked = self.loss.over(float(self.staked * (1 + self.bet.fee)))
        of_coups = self._edges.over(self._edges.terms)
        (cut, _, raised), (worse, better) = self._moves.sum(axis=1), self._moves.sum(axis=0)
        changes, with_edge = int(cut + raised), int(self._moves[0, 0] + self._moves[2, 1])
        by_chance = (raised * better + cut * worse) / max(better + worse, 1) + _BY_RESULTS * changes
        is_beyond_chance = evidence(with_edge, by_chance, changes) >= weight_needed(accounts)
        follows = is_beyond_chance and with_edge > by_chance and as_staked.value < of_coups.value
        sums = self.bets, self.staked, self.actual, self.loss.over(-1), deviation
        return Winnings(self.bet, *sums, as_staked, of_coups, changes, with_edge, bool(follows))


class BettingCheck:
    """Goes through the bets in one pass. Equal tickets that ended alike are judged once."""

    def __init__(self, log: Log, game: Game, chip: Fraction | None) -> None:
        self._log, self._game, self._chip = log, game, chip
        self._bets, self._as_paid = Memo(self._bet_called), Memo(self._at_logged_pays)
        self._headings: set[str] = set()  # of stakes that name no bet
        for layout in (reading.layout for reading in log.readings):
            names = [stake.amount.name for stake in layout.wagers.stakes if not stake.bet]
            self._headings |= (nameless := {x for x in names if not named_bet(x, game.bets)})
            if nameless and "stake" in layout.asked and len(game.bets) > 1:
                raise InputError(
                    f"The heading {quote(min(nameless))} does not say which bet its stakes are on. "
                    f"Name the bet's column with {column_advice(bet='...')}, or the bet with "
                    f"{argument('bets')}."
                )
        self._meanings = {  # those still open, by the role of the pays
            role: meanings + [each._replace(commission=True) for each in meanings]
            for role, meanings in _MEANINGS.items()
        }
        self._accounts: dict[str, _Account] = {}
        self._stakes: dict[tuple[str, Fraction], int] = defaultdict(count().__next__)
        self._coups = Counter[tuple[int, ...]]()  # by the numbers of the stakes made on them
        self._counts = Counter[str]()  # of bets, by what kept them from being checked or counted
        self._unknown: dict[str, None] = {}
        self.notes: list[str] = []

    def _bet_called(self, name: str) -> Bet | None:
        chosen, start = self._game.bets, self._game.rules.player_starts_with
        if name in self._headings:
            return chosen[0] if len(chosen) == 1 else None
        bet = named_bet(name, chosen, is_seven_up=str(start) == "7")
        return bet if bet and bet.player_starts_with in (None, start) else None

    def _at_logged_pays(self, name: str) -> Bet | None:
        """A bet at the pay table that the log's first wins bear out. That takes a look ahead."""
        bet = self._bets[name]
        if not bet or bet.key not in _SOLD_AT_SEVERAL_PAYS or bet in self._game.bets:
            return bet
        tables = [bet, *(bet.with_pays(table) for table, _ in bet.pay_tables)]
        for coups in self._log.batches():
            names, wrong = {x for ticket in coups.rows_by_ticket for x, _ in ticket.stakes}, []
            for table in tables:
                bets = {x: table if self._bets[x] == bet else self._bets[x] for x in names}
                cases, meanings = list(_cases(coups, bets)), self._meanings[coups.bets.pay_role]
                wrong.append(min(self._wrong(cases, meanings), default=0))
            if len(set(wrong)) > 1:
                break
        best = tables[wrong.index(min(wrong))]
        self.notes.append(f"{bet.name} is judged at {best.lines[0].pays} to 1.")
        return best

    def _wrong(self, cases: list[_Case], meanings: Iterable[_Meaning]) -> list[int]:
        return [sum(len(x.rows) for x in cases if x.judged(y, self._chip)[1]) for y in meanings]

    def _meaning(self, role: str, cases: list[_Case]) -> _Meaning | None:
        """What the pays mean is settled once, by the first that tell. None stands for no pays."""
        meanings = self._meanings[role]
        can_tell = any(case.commission or case.stakes[0].bet.fee for case in cases)
        is_open = len({meaning.stake for meaning in meanings}) > 1
        if len(meanings) > 1 and (can_tell or is_open):
            wrong, tried = self._wrong(cases, meanings), sum(len(case.rows) for case in cases)
            fits = not is_open or 5 * min(wrong) <= tried
            both = zip(meanings, wrong, strict=True)
            meanings = self._meanings[role] = [x for x, n in both if fits and n == min(wrong)]
        return meanings[0] if meanings else None

    def _nets(self, case: _Case, meaning: _Meaning | None) -> tuple[list[Fraction], Fault | None]:
        """What each stake netted, if that is known. A wrong pay is put down to the first."""
        counts, bets, logged = self._counts, len(case.rows) * len(case.stakes), case.net(meaning)
        if not all(stake.nets for stake in case.stakes):
            counts["unsettled"] += bets
            return [logged] if logged is not None and len(case.stakes) == 1 else [], None
        nets, excess = case.judged(meaning, self._chip)
        counts["no pay"] += bets if meaning and (not nets or logged is None) else 0
        if not (meaning and excess):
            return nets, None
        has_commission = any(net.denominator > 1 for stake in case.stakes for net in stake.nets)
        is_by_stake = not min(self._wrong([case], _NET if meaning.stake else _RETURNED))
        counts["by the stake"] += len(case.rows) * (1 if is_by_stake else -1)
        counts["rounded"] += len(case.rows) * (has_commission and abs(excess) < 1)
        return [nets[0] + excess, *nets[1:]], case.fault(meaning)

    def add(
        self, coups: Coups, price: Callable[[Bet], tuple[Array, Array]]
    ) -> list[tuple[int, int, Fault]]:
        """The coup's index, the line and the fault of each wrong pay.

        `price` gives a bet's edge and mean square net before each coup, or NaN.
        """
        if not (coups.rows_by_ticket or self._accounts):
            return []
        counts, coup_of, faults = self._counts, coups.bets.coups.tolist(), []
        for ticket, rows in coups.rows_by_ticket.items():
            faults += [(row, fault) for fault in ticket.faults for row in rows]
            for name in [name for name, _ in ticket.stakes if not self._bets[name]][:1]:
                is_named = not (is_blank(name) or name in self._headings)
                counts["unknown" if is_named else "no name"] += len(rows) * len(ticket.stakes)
                if is_named and len(self._unknown) < 5:
                    self._unknown[name] = None
        cases = list(_cases(coups, self._as_paid))
        meaning = self._meaning(coups.bets.pay_role, cases)
        for key, bet in {x.bet.key: x.bet for case in cases for x in case.stakes}.items():
            self._accounts.setdefault(key, _Account(bet))
        moments = {key: price(account.bet) for key, account in self._accounts.items()}
        has_edge = {key: (~np.isnan(edges)).tolist() for key, (edges, _) in moments.items()}
        stakes = {key: [0.0] * len(coups) for key in moments}
        made: dict[int, tuple[int, ...]] = defaultdict(tuple)
        for case in cases:
            nets, fault = self._nets(case, meaning)
            faults += [(row, fault) for row in case.rows] if fault else []
            counts["left out"] += 0 if nets else len(case.rows) * len(case.stakes)
            for (bet, amount, _, is_offered), net in zip(case.stakes, nets, strict=False):
                if not is_offered:
                    continue
                account, staked, size = self._accounts[bet.key], stakes[bet.key], float(amount)
                at = list(
                    filter(has_edge[bet.key].__getitem__, map(coup_of.__getitem__, case.rows))
                )
                number = (self._stakes[bet.key, amount],)
                for index in at:
                    staked[index] += size
                    made[index] += number
                counts["left out"] += len(case.rows) - len(at)
                account.bets += len(at)
                account.staked += len(at) * amount
                account.actual += len(at) * net
        self._coups.update(made.values())
        for key, account in self._accounts.items():
            account.add(coups, np.array(stakes[key]), *moments[key])
        return [(coup_of[row], int(coups.bets.lines[row]), fault) for row, fault in sorted(faults)]

    def winnings(self, fresh: Shoe) -> tuple[dict[str, Winnings], TotalWinnings | None]:
        """Those of each bet, and their total."""
        used = {key: account for key, account in self._accounts.items() if account.bets}
        by_bet = {key: account.winnings(len(used)) for key, account in used.items()}
        if not used:
            return {}, None
        made, stakes = list(self._stakes), Counter[tuple[Fraction, ...]]()
        for numbers, coups in self._coups.items():
            row = dict.fromkeys(used, _ZERO)
            for key, amount in map(made.__getitem__, numbers):
                row[key] += amount
            stakes[tuple(row.values())] += coups
        bets, each = [account.bet for account in used.values()], by_bet.values()
        staked, actual = sum((x.staked for x in each), _ZERO), sum((x.actual for x in each), _ZERO)
        # Each error has room for many more roundings than this sum adds.
        expected, error = sum(x.expected.value for x in each), sum(x.expected.error for x in each)
        try:
            chance = chance_of_winning(bets, stakes, actual, fresh, self._game.rules)
        except InputError as refusal:
            chance = None
            self.notes.append(f"The chance of these winnings cannot be worked out. {refusal}")
        return by_bet, TotalWinnings(
            staked, actual, Estimate(expected, error, "enumerated"), chance
        )

    def warnings(self) -> Iterator[str]:
        """What was not checked, or not counted."""
        counts, wagers = self._counts, self._log.readings[0].layout.wagers
        names = ",".join(source.name for source in wagers.sources.get(wagers.pay_role, []))
        bets = sum(account.bets for account in self._accounts.values())
        net, returned = column_advice(net=names), column_advice(returned=names)
        if names and not self._meanings[wagers.pay_role]:
            yield (
                f"Pays were not checked: {quote(names)} fits neither the net nor the amount "
                f"returned, so the winnings are as the rules give. Give {net} or {returned}."
            )
        elif wagers.pay_role != "pay" and 5 * counts["by the stake"] > bets:
            advice = net if wagers.pay_role == "returned" else returned
            yield f"Most wrong pays are out by just the stake. If that is by design, give {advice}."
        if self._unknown:
            yield (
                f"{how_many(counts['unknown'], 'bet')} went unchecked and uncounted: no bet of "
                f"this game is called {listed(map(quote, self._unknown), 'or')}. Give a bet of "
                f"that name with {argument('bets')}."
            )
        for cause, said in _UNCHECKED.items():
            if counts[cause]:
                yield f"{how_many(counts[cause], 'bet')} {said}."
        if counts["rounded"] and self._chip is None:
            yield (
                f"Less than 1 is at issue in {how_many(counts['rounded'], 'wrong pay')}. If "
                f"commission is rounded, give the smallest chip, as in {argument('chip', 0.25)}."
            )
