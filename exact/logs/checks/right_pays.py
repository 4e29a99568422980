"""What a ticket may rightly be paid, once it is known how its bets ended."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from math import ceil, floor, prod
from typing import NamedTuple

from exact.bets.bet import Bet
from exact.bets.settling import Outcome, nets_of_stake
from exact.common.errors import listed
from exact.logs.problems import Fault
from exact.logs.wagers.money import money_text

MOST_WAYS = 100_000  # in which the stakes of one ticket could be paid
_FLOAT_NOISE = Fraction(1, 10**12)  # as a share of an amount that a program worked out in floats
_MOST_NAMED = 4

WRONG_PAY = "was paid wrongly"


class Ended(NamedTuple):
    """A stake, and how its bet ended."""

    bet: Bet
    stake: Fraction
    outcome: Outcome


class Verdict(NamedTuple):
    """The net of each stake, or None if that is not known, and what is wrong with the pay."""

    nets: tuple[Fraction, ...] | None
    fault: Fault | None = None
    may_be_rounded: bool = False
    is_out_by_stake: bool = False


def _to_chips(amount: Fraction, chip: Fraction) -> list[Fraction]:
    return [floor(amount / chip) * chip, ceil(amount / chip) * chip]


def _due(ended: Ended) -> list[Fraction]:
    """Each net that the rules can give. There are several if the pay is random."""
    return [net * ended.stake for net in nets_of_stake(ended.outcome).nets]


def right_nets(ended: Ended, chip: Fraction | None) -> list[Fraction]:
    """A pay that is no whole number of stakes may have it, or its commission, rounded to a chip."""
    nets = _due(ended)
    if chip is None:
        return nets
    for due in list(nets):
        before_commission = ceil(due / ended.stake) * ended.stake
        if before_commission != due:
            nets += _to_chips(due, chip)
            nets += [before_commission - kept for kept in _to_chips(before_commission - due, chip)]
    return list(dict.fromkeys(nets))


def _nearest(
    logged: list[Fraction], choices: list[list[Fraction]]
) -> tuple[Fraction, tuple[Fraction, ...]]:
    """The right nets whose sum is nearest to any reading of a pay, after how far off that is."""
    ways = product(logged, product(*choices))
    return min(((abs(net - sum(nets)), nets) for net, nets in ways), key=lambda way: way[0])


class PayJudge:
    """`returned` says that the log's pays have the stakes in them."""

    def __init__(self, returned: bool, chip: Fraction | None) -> None:
        self._returned, self._chip = returned, chip

    def logged_nets(self, paid: Fraction, stakes: Fraction, fees: Fraction) -> list[Fraction]:
        """An amount returned is what was handed back, or else the net with the stake added."""
        if not self._returned:
            return [paid]
        return [paid - stakes - fees, paid - stakes]

    def verdict(self, bets: Sequence[Ended], paid: Fraction | None) -> Verdict:
        if paid is None:
            dues = list(map(_due, bets))
            is_certain = all(len(nets) == 1 for nets in dues)
            return Verdict(tuple(nets[0] for nets in dues) if is_certain else None)

        choices = [right_nets(ended, self._chip) for ended in bets]
        if prod(map(len, choices)) > MOST_WAYS:
            return Verdict(None)
        stakes = sum((ended.stake for ended in bets), Fraction(0))
        fees = sum((x.stake * x.bet.fee for x in bets if x.outcome.offered), Fraction(0))
        logged = self.logged_nets(paid, stakes, fees)
        noise = _FLOAT_NOISE * (stakes + abs(paid))
        gap, nearest = _nearest(logged, choices)
        if gap <= noise:
            return Verdict(nearest)

        excess = logged[0] - sum(nearest)  # it is put down to the first bet
        may_be_rounded = abs(excess) < 1 and any(map(_has_commission, bets))
        fault = self._fault(bets, paid, beside_net=paid - logged[0])
        nets = (nearest[0] + excess, *nearest[1:])
        read_otherwise = PayJudge(not self._returned, self._chip).logged_nets(paid, stakes, fees)
        is_out_by_stake = _nearest(read_otherwise, choices)[0] <= noise
        return Verdict(nets, fault, may_be_rounded, is_out_by_stake)

    def _fault(self, bets: Sequence[Ended], paid: Fraction, beside_net: Fraction) -> Fault:
        """Amounts are given as the log has them, which is `beside_net` more than a net."""
        totals = sorted({sum(nets) + beside_net for nets in product(*map(_due, bets))})
        texts = list(map(money_text, totals))
        due = listed(texts, "or")
        if len(texts) > _MOST_NAMED:
            due = f"one of {len(texts):,} amounts from {texts[0]} to {texts[-1]}"
        staked = listed(_stake_text(ended) for ended in bets)
        verb = "returned" if self._returned else "netted"
        subject = bets[0].bet.name if len(bets) == 1 else "A set of bets"
        return f"{subject} {WRONG_PAY}", f"{staked} {verb} {money_text(paid)}, but {due} is due"


def _has_commission(ended: Ended) -> bool:
    return any(net.denominator > 1 for net in nets_of_stake(ended.outcome).nets)


def _stake_text(ended: Ended) -> str:
    text = f"{money_text(ended.stake)} on {ended.bet.name}"
    if not ended.outcome.offered:
        return f"{text}, which is not offered in this coup,"
    return text
