"""Whether a log's bets were paid right, what they won, and how unlikely that was."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from fractions import Fraction
from itertools import product
from math import ceil, floor, prod, sqrt
from sys import float_info
from typing import NamedTuple

import numpy as np

from exact.bets.bet import Bet
from exact.bets.settling import Outcome, nets_of_stake
from exact.common.errors import InputError, argument, how_many, listed, quote
from exact.common.numbers import Estimate, exact_text
from exact.engine.arithmetic import Array
from exact.game.shoe import Shoe
from exact.logs.cells import Memo, is_blank
from exact.logs.coups import UNREADABLE_CELL, Coups, Fault, Wager, earlier, settled
from exact.logs.fairness import evidence, weight_needed
from exact.logs.hand_log import Batch, Log
from exact.logs.wagers import Wagers, named_bet, read_money
from exact.pricing.many import Game
from exact.reading.tables import column_advice
from exact.risks.winnings import chance_of_winning

MOST_WAYS = 100_000  # in which the stakes of one ticket could be paid
_FLOAT_NOISE = Fraction(1, 10**12)  # as a share of an amount that a program worked out in floats
_ROUNDINGS_IN_A_TERM = 1000  # stakes on one coup are added up, and then multiplied
_BY_RESULTS = 0.05  # a system that stakes by results follows the edge a little, as they show cards
_SOLD_AT_SEVERAL_PAYS = ("super-6",)  # the log shows which, unless the bet is chosen

# What a logged pay has in it beside the net: the stake, and the fee.
_MEANINGS = {"net": [(0, 0)], "returned": [(1, 1), (1, 0)], "pay": [(1, 1), (1, 0), (0, 0)], "": []}
Meaning = tuple[int, int]

_UNCHECKED = {
    "no name": "went unchecked and uncounted: the log does not say what the stake is on",
    "unsettled": "went unchecked: the coup is not legal, or the log lacks the cards, ranks, suits "
    "or order that the bet reads",
    "no pay": "went unchecked: the pay is blank, or covers bets that could be paid in too many ways",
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


def _text(amount: Fraction) -> str:
    return exact_text(amount, 11)


class _Stake(NamedTuple):
    bet: Bet
    amount: Fraction
    outcome: Outcome

    @property
    def due(self) -> list[Fraction]:
        """Each net that the rules can give. There are several if the pay is random."""
        return [net * self.amount for net in nets_of_stake(self.outcome).nets]

    def right_nets(self, chip: Fraction | None) -> list[Fraction]:
        """A pay that is no whole number of stakes may have it, or its commission, rounded."""
        nets = self.due
        for due in list(nets) if chip else ():
            if chip and (gross := ceil(due / self.amount) * self.amount) != due:
                for rounded in (floor, ceil):
                    nets += [
                        rounded(due / chip) * chip,
                        gross - rounded((gross - due) / chip) * chip,
                    ]
        return list(dict.fromkeys(nets))


class _Case(NamedTuple):
    """Stakes that share one pay and ended alike, and the indices of the rows that have them."""

    stakes: list[_Stake]
    paid: Fraction | None
    rows: list[int]

    def beside_net(self, meaning: Meaning) -> Fraction:
        fees = [x.bet.fee * meaning[1] * bool(x.outcome.offered) for x in self.stakes]
        amounts = (x.amount * (meaning[0] + fee) for x, fee in zip(self.stakes, fees, strict=True))
        return sum(amounts, Fraction(0))

    def judged(self, meaning: Meaning, chip: Fraction | None) -> tuple[list[Fraction], Fraction]:
        """The right nets that are nearest to the pay, and how far off it is. None are given if
        there are too many to try, or if the pay is random and is not logged."""
        paid = self.paid if self.paid is not None or not meaning[0] else Fraction(0)
        choices = [x.due if paid is None else x.right_nets(chip) for x in self.stakes]
        if prod(map(len, choices)) > (1 if paid is None else MOST_WAYS):
            return [], Fraction(0)
        if paid is None:
            return [each[0] for each in choices], Fraction(0)
        net = paid - self.beside_net(meaning)
        nearest = min(product(*choices), key=lambda nets: abs(net - sum(nets)))
        excess = net - sum(nearest)
        is_noise = not excess or abs(excess) <= _FLOAT_NOISE * (self.beside_net((1, 0)) + abs(paid))
        return list(nearest), Fraction(0) if is_noise else excess

    def fault(self, meaning: Meaning) -> Fault:
        """Amounts are given as the log has them."""
        sums = {
            sum(nets) + self.beside_net(meaning) for nets in product(*(x.due for x in self.stakes))
        }
        texts = list(map(_text, sorted(sums)))
        due = listed(texts, "or")
        if len(texts) > 4:
            due = f"one of {len(texts):,} amounts from {texts[0]} to {texts[-1]}"
        staked = listed(
            f"{_text(amount)} on {bet.name}"
            + ", which is not offered in this coup," * (not ended.offered)
            for bet, amount, ended in self.stakes
        )
        paid = f"{'returned' if meaning[0] else 'netted'} {_text(self.paid or Fraction(0))}"
        subject = self.stakes[0].bet.name if len(self.stakes) == 1 else "A set of bets"
        return f"{subject} was paid wrongly", f"{staked} {paid}, but {due} is due"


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
        self.bet, self.bets = bet, 0
        self.staked = self.actual = Fraction(0)
        self._loss, self._squares, self._squared_means, self._edges = (_Sum() for _ in range(4))
        self._last_stakes: dict[int, float] = {}
        self._last_edges: dict[int, float] = {}
        self._moves = np.zeros((3, 2), np.int64)  # [stake cut, kept or raised; bet worse or better]

    def add(self, coups: Coups, stakes: Array, edges: Array, mean_squares: Array) -> None:
        if not self._edges.terms:
            edges = np.where(np.cumsum(stakes) > 0, edges, np.nan)  # from the first stake on
        made = stakes > 0
        outlays = stakes[made] * float(1 + self.bet.fee)
        self._loss.add(outlays * edges[made])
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
        as_staked = self._loss.over(float(self.staked * (1 + self.bet.fee)))
        of_coups = self._edges.over(self._edges.terms)
        (cut, _, raised), (worse, better) = self._moves.sum(axis=1), self._moves.sum(axis=0)
        changes, with_edge = int(cut + raised), int(self._moves[0, 0] + self._moves[2, 1])
        by_chance = (raised * better + cut * worse) / max(better + worse, 1) + _BY_RESULTS * changes
        is_beyond_chance = evidence(with_edge, by_chance, changes) >= weight_needed(accounts)
        gains = with_edge > by_chance and as_staked.value < of_coups.value
        return Winnings(
            bet=self.bet,
            bets=self.bets,
            staked=self.staked,
            actual=self.actual,
            expected=self._loss.over(-1),
            standard_deviation=Estimate(
                spread, error and error / max(spread, sqrt(error)), "enumerated"
            ),
            edge_as_staked=as_staked,
            edge_of_coups=of_coups,
            stake_changes=changes,
            changes_with_edge=with_edge,
            follows_edge=bool(gains and is_beyond_chance),
        )


class _Ticket(NamedTuple):
    """The names of some bets with their stakes, and the one amount that was paid for them."""

    stakes: tuple[tuple[str, Fraction], ...]
    paid: Fraction | None
    faults: tuple[Fault, ...]


def _tickets(row: tuple[Wager, ...], wagers: Wagers) -> Iterator[_Ticket]:
    for group in [row] if wagers.shared_pay and row else ((wager,) for wager in row):
        stakes, faults, pay = [], [], group[0][2]
        for name, text, _ in group:
            amount = read_money(text, wagers.decimal_comma)
            if (not is_blank(text) and (amount is None or amount < 0)) or text == "-1":
                faults.append((UNREADABLE_CELL, f"{quote(text)} is no stake"))
            elif amount:
                stakes.append((name, amount))
        paid = read_money(pay, wagers.decimal_comma)
        if paid is None and not is_blank(pay):
            faults.append((UNREADABLE_CELL, f"{quote(pay)} is no amount of money"))
        if paid and not (stakes or faults):
            faults.append(("A pay has no stake", f"{_text(paid)} is logged"))
        yield _Ticket(tuple(stakes), paid, tuple(faults))


class BettingCheck:
    """Goes through the bets in one pass. Equal tickets that ended alike are judged once."""

    def __init__(self, log: Log, game: Game, chip: Fraction | None) -> None:
        self._log, self._game, self._chip = log, game, chip
        self._is_seven_up = str(game.rules.player_starts_with) == "7"
        self._bets = Memo(self._bet_called)
        self._at_logged_pays: dict[str, Bet] = {}
        self._headings: set[str] = set()  # of stakes that name no bet
        for layout in (reading.layout for reading in log.readings):
            for name in (x.amount.name for x in layout.wagers.stakes if not x.bet):
                if not named_bet(name, game.bets):
                    self._headings.add(name)
                    if "stake" in layout.asked and len(game.bets) > 1:
                        raise InputError(
                            f"The heading {quote(name)} does not say which bet its stakes are on. "
                            f"Name the bet's column with {column_advice(bet='...')}, or the bet "
                            f"with {argument('bets')}."
                        )
        self._meanings: dict[str, list[Meaning]] = dict(_MEANINGS)  # those still open, by role
        self._accounts: dict[str, _Account] = {}
        self._made: dict[tuple[str, Fraction], int] = defaultdict(lambda: len(self._made))
        self._coups = Counter[tuple[int, ...]]()  # by the numbers of the stakes made on them
        self._counts = Counter[str]()  # of bets, by what kept them from being checked or counted
        self._unknown = Counter[str]()
        self.notes: list[str] = []

    def _bet_called(self, name: str) -> Bet | None:
        chosen = self._game.bets
        if name in self._headings:
            return chosen[0] if len(chosen) == 1 else None
        bet = named_bet(name, chosen, self._is_seven_up)
        is_of_game = bet and bet.player_starts_with in (None, self._game.rules.player_starts_with)
        return bet if is_of_game else None

    def _as_paid(self, bet: Bet) -> Bet:
        """A bet at the pay table that the log's first wins bear out. That takes a look ahead."""
        if bet.key not in _SOLD_AT_SEVERAL_PAYS or bet in self._game.bets:
            return bet
        if bet.key not in self._at_logged_pays:
            tables, best = [bet, *(bet.with_pays(name) for name, _ in bet.pay_tables)], bet
            for batch in self._log.batches():
                wrong = []
                for self._at_logged_pays[bet.key] in tables:
                    cases = self._cases(batch, Counter(), Counter(), [])
                    wrong.append(
                        min(
                            self._wrong(cases, _MEANINGS[batch.reading.layout.wagers.pay_role]),
                            default=0,
                        )
                    )
                if len(set(wrong)) > 1:
                    best = tables[wrong.index(min(wrong))]
                    break
            self._at_logged_pays[bet.key] = best
            self.notes.append(f"{bet.name} is judged at {best.lines[0].pays} to 1.")
        return self._at_logged_pays[bet.key]

    def _wrong(self, cases: list[_Case], meanings: Sequence[Meaning]) -> list[int]:
        cases = [case for case in cases if all(x.outcome for x in case.stakes)]
        return [
            sum(len(x.rows) for x in cases if x.judged(each, self._chip)[1]) for each in meanings
        ]

    def _cases(
        self,
        batch: Batch,
        counts: Counter[str],
        unknown: Counter[str],
        faults: list[tuple[int, Fault]],
    ) -> list[_Case]:
        """An outcome is None where it is not known. What cannot be judged is counted or noted."""
        coups, cases = batch.coups, []
        alike = defaultdict(list)
        for row, wagers in enumerate(coups.wagers):
            alike[wagers].append(row)
        ended: dict[str, tuple[list[Outcome], list[int]]] = {}
        for wagers, rows in alike.items():
            for ticket in _tickets(wagers, batch.reading.layout.wagers):
                faults += [(row, fault) for row in rows for fault in ticket.faults]
                names = [name for name, _ in ticket.stakes]
                bets = [self._as_paid(bet) for bet in self._bets.column(names) if bet]
                if ticket.faults or not names:
                    continue
                if strange := [name for name in names if not self._bets[name]]:
                    if is_blank(strange[0]) or strange[0] in self._headings:
                        counts["no name"] += len(rows) * len(names)
                    else:
                        unknown[strange[0] if len(unknown) < 100 else next(iter(unknown))] += len(
                            rows
                        ) * len(names)
                    continue
                for bet in (bet for bet in bets if bet.key not in ended):
                    each, of_coup = settled(bet, coups)
                    ended[bet.key] = [*each, None], of_coup[coups.wager_coups].tolist()
                by_ending = defaultdict(list)
                endings = zip(
                    *(map(ended[bet.key][1].__getitem__, rows) for bet in bets), strict=True
                )
                for row, ending in zip(rows, endings, strict=True):
                    by_ending[ending].append(row)
                for ending, its_rows in by_ending.items():
                    made = zip(bets, ticket.stakes, ending, strict=True)
                    stakes = [_Stake(bet, x[1], ended[bet.key][0][at]) for bet, x, at in made]
                    cases.append(_Case(stakes, ticket.paid, its_rows))
        return cases

    def _meaning(self, role: str, cases: list[_Case]) -> Meaning | None:
        """What the pays mean is settled once for the log, by the first that tell. None is no pay."""
        meanings = self._meanings[role]
        if len(meanings) > 1 and cases:
            wrong = self._wrong(cases, meanings)
            meanings = [x for x, count in zip(meanings, wrong, strict=True) if count == min(wrong)]
            is_doubtful = role == "pay" and self._meanings[role] == _MEANINGS[role]
            if is_doubtful and 5 * min(wrong) > sum(len(case.rows) for case in cases):
                meanings = []
            self._meanings[role] = meanings
        return meanings[0] if meanings else None

    def add(
        self, batch: Batch, price: Callable[[Bet], tuple[Array, Array]]
    ) -> Iterable[tuple[int, int, Fault]]:
        """The index, the line and the fault of each wrong pay. `price` gives a bet's edge and mean
        square net before each coup, or NaN."""
        coups, counts = batch.coups, self._counts
        faults: list[tuple[int, Fault]] = []
        cases = self._cases(batch, counts, self._unknown, faults)
        meaning = self._meaning(batch.reading.layout.wagers.pay_role, cases)
        for stake in (stake for case in cases for stake in case.stakes):
            if stake.bet.key not in self._accounts:
                self._accounts[stake.bet.key] = _Account(stake.bet)
        moments = {key: price(account.bet) for key, account in self._accounts.items()}
        coup_of, made = coups.wager_coups.tolist(), defaultdict[int, tuple[int, ...]](tuple)
        has_edge = {key: (~np.isnan(edges)).tolist() for key, (edges, _) in moments.items()}
        stakes = {key: [0.0] * len(coups) for key in moments}
        for case in cases:
            nets = self._nets(case if meaning else case._replace(paid=None), meaning, faults)
            counts["left out"] += 0 if nets else len(case.rows) * len(case.stakes)
            for (bet, amount, outcome), net in zip(case.stakes, nets, strict=False):
                if outcome and not outcome.offered:
                    continue
                is_priced, staked, number = (
                    has_edge[bet.key],
                    stakes[bet.key],
                    self._made[bet.key, amount],
                )
                at, size = (
                    [coup_of[row] for row in case.rows if is_priced[coup_of[row]]],
                    float(amount),
                )
                for index in at:
                    staked[index] += size
                    made[index] += (number,)
                counts["left out"] += len(case.rows) - len(at)
                account = self._accounts[bet.key]
                account.bets += len(at)
                account.staked += len(at) * amount
                account.actual += len(at) * net
        self._coups.update(made.values())
        for key, account in self._accounts.items():
            account.add(coups, np.array(stakes[key]), *moments[key])
        return [(coup_of[row], int(coups.wager_lines[row]), fault) for row, fault in sorted(faults)]

    def _nets(
        self, case: _Case, meaning: Meaning | None, faults: list[tuple[int, Fault]]
    ) -> list[Fraction]:
        """What each stake netted, if that is known. A wrong pay is put down to the first."""
        counts, bets, (first, *others) = (
            self._counts,
            len(case.rows) * len(case.stakes),
            case.stakes,
        )
        if not all(stake.outcome for stake in case.stakes):
            counts["unsettled"] += bets
            if meaning is None or others or (case.paid is None and not meaning[0]):
                return []
            return [(case.paid or 0) - first.amount * (meaning[0] + meaning[1] * first.bet.fee)]
        nets, excess = case.judged(meaning or (0, 0), self._chip)
        if meaning and (not nets or (case.paid is None and not meaning[0])):
            counts["no pay"] += bets
        if meaning and excess:
            fault = case.fault(meaning)
            faults += [(row, fault) for row in case.rows]
            otherwise = self._wrong([case], _MEANINGS["net" if meaning[0] else "returned"])
            has_commission = any(
                net.denominator > 1 for x in case.stakes for net in nets_of_stake(x.outcome).nets
            )
            counts["wrong"] += len(case.rows)
            counts["by the stake"] += 0 if min(otherwise) else len(case.rows)
            counts["rounded"] += len(case.rows) if has_commission and abs(excess) < 1 else 0
            nets[0] += excess
        return nets

    def winnings(self) -> dict[str, Winnings]:
        used = {key: account for key, account in self._accounts.items() if account.bets}
        return {key: account.winnings(len(used)) for key, account in used.items()}

    def total(self, winnings: dict[str, Winnings], fresh: Shoe) -> TotalWinnings | None:
        if not winnings:
            return None
        each, made, stakes = winnings.values(), list(self._made), Counter[tuple[Fraction, ...]]()
        for numbers, coups in self._coups.items():
            row = dict.fromkeys(winnings, Fraction(0))
            for key, amount in map(made.__getitem__, numbers):
                row[key] += amount
            stakes[tuple(row.values())] += coups
        staked, actual = (
            sum(x, Fraction(0)) for x in ((x.staked for x in each), (x.actual for x in each))
        )
        values = [x.expected.value for x in each]
        error = sum(x.expected.error for x in each) + len(values) * float_info.epsilon * sum(
            map(abs, values)
        )
        try:
            chance = chance_of_winning(
                [x.bet for x in each], stakes, actual, fresh, self._game.rules
            )
        except InputError as refusal:
            chance = None
            self.notes.append(f"The chance of these winnings cannot be worked out. {refusal}")
        return TotalWinnings(staked, actual, Estimate(sum(values), error, "enumerated"), chance)

    def warnings(self) -> Iterator[str]:
        """What was not checked, or not counted."""
        counts = self._counts
        for wagers in (reading.layout.wagers for reading in self._log.readings[:1]):
            names = ",".join(source.name for source in wagers.sources.get(wagers.pay_role, []))
            if names and not self._meanings[wagers.pay_role]:
                yield (
                    f"Pays were not checked: {quote(names)} fits neither the net nor the amount "
                    f"returned. Give {column_advice(net=names)} or {column_advice(returned=names)}."
                )
            elif wagers.pay_role != "pay" and 2 * counts["by the stake"] > counts["wrong"]:
                other = "net" if wagers.pay_role == "returned" else "returned"
                advice = column_advice(**{other: names})
                yield f"Most wrong pays are out by just the stake. If that is by design, give {advice}."
        if self._unknown:
            yield (
                f"{how_many(self._unknown.total(), 'bet')} went unchecked and uncounted: no bet of "
                f"this game is called {listed(map(quote, list(self._unknown)[:5]), 'or')}. Give a "
                f"bet of that name with {argument('bets')}."
            )
        yield from (
            f"{how_many(counts[x], 'bet')} {said}." for x, said in _UNCHECKED.items() if counts[x]
        )
        if counts["rounded"] and self._chip is None:
            yield (
                f"Less than 1 is at issue in {how_many(counts['rounded'], 'wrong pay')}. If "
                f"commission is rounded, give the smallest chip, as in {argument('chip', 0.25)}."
            )
