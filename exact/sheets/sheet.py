"""The maths sheet of a bet."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from exact.bets.bet import BetLike, as_bet
from exact.bets.outcomes import outcomes, rules_for
from exact.common.numbers import Number, Root
from exact.common.progress import OnProgress
from exact.display.pictures import Picture
from exact.display.report import Report
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import Tableau, TableauLike, as_tableau
from exact.pricing.many import USUAL_DECKS, other_shoes
from exact.pricing.price import Price
from exact.sheets import cautions
from exact.sheets.bands import ReturnBand, checked_confidence, deviations, return_bands
from exact.sheets.progressive import Progressive, funding_of, meter_name, progressive
from exact.sheets.provenance import changes_from_file, file_hash
from exact.sheets.repricing import CountedDeals, Held, break_even_pay


@dataclass(frozen=True)
class Sheet(Price):
    """A bet's `Price` for one shoe, with what else a test lab asks for.

    Attributes
    ----------
    shoe : Shoe
    tableau : Tableau
        The drawing rules, with any first card that the bet brings.
    house_edge_by_decks : dict of str to Fraction
        For fresh shoes of the usual sizes.
    effects_of_removal : dict of str to Fraction
        The change in the bettor's expected return when one card leaves.
    confidence : Fraction
        That of `volatility_index` and `return_bands`.
    progressive : Progressive or None
        The figures of the bet's meter, if it has one.
    """

    shoe: Shoe
    tableau: Tableau
    house_edge_by_decks: dict[str, Fraction]
    effects_of_removal: dict[str, Fraction]
    confidence: Fraction
    progressive: Progressive | None
    _deals: CountedDeals = field(repr=False, compare=False)
    _about_the_file: tuple[str, ...] = field(repr=False, compare=False)

    @property
    def top_award(self) -> Fraction:
        """The most that can be won for each unit staked, before any fee."""
        return max(line.pays for line in self.lines if line.probability)

    @property
    def top_award_probability(self) -> Fraction:
        """The chance of the top award, for each bet made."""
        return self.distribution.at_least(self.distribution.nets[-1])

    @property
    def volatility_index(self) -> float:
        """The standard deviation times the normal multiple for `confidence`: 1.96 for 95%."""
        return float(volatility(self))

    @cached_property
    def return_bands(self) -> tuple[ReturnBand, ...]:
        """Where the return should fall after 1,000 to 10 million games."""
        return return_bands(self.distribution, self.confidence)

    @cached_property
    def by_pay_table(self) -> dict[str, Price]:
        """The bet's price at each of its named pay tables."""
        with cautions.quietly():
            bets = {name: self.bet.with_pays(pays) for name, pays in self.bet.pay_tables}
        return {name: self._deals.price(bet) for name, bet in bets.items()}

    @cached_property
    def break_even_pays(self) -> tuple[Fraction | None, ...]:
        """For each of `lines`, the pay to one that makes the bet fair while the other pays stay.

        None for a row that is not that of one winning line with a fixed pay, and for a line that
        cannot hold or cannot make the bet fair alone.
        """
        pays: list[Fraction | None] = [None] * len(self.lines)
        for row, line in fixed_win_rows(self).items():
            pays[row] = break_even_pay(self, self._deals.shares, line)
        return tuple(pays)

    @property
    def sha256(self) -> str | None:
        """The hash of the bet's file. None for a bet that was built in Python."""
        return file_hash(self.bet)

    @cached_property
    def changed_from_file(self) -> tuple[str, ...]:
        """Those of "pays", "parameters" and "rules" that are not as the bet's file has them."""
        return changes_from_file(self.bet)

    @property
    def warnings(self) -> tuple[str, ...]:
        """What is probably a mistake, or would trouble a reviewer."""
        meter = self.progressive.meter if self.progressive else None
        found = [
            *cautions.never_paid(self),
            *self._about_the_file,
            *cautions.favouring_the_bettor(self, meter),
            *cautions.losing_in_the_long_run(self.progressive),
        ]
        if self.top_award > 0:
            found += cautions.long_odds(math.ceil(1 / self.top_award_probability))
        return tuple(dict.fromkeys(found))

    _json = ("*_data",)

    @property
    def _data(self) -> object:
        return self._report().data

    def _report(self) -> Report:
        from exact.sheets.sheet_view import sheet_report

        return sheet_report(self)

    def _picture(self) -> Picture:
        from exact.pricing.price import draw_removal

        return draw_removal(self)


def volatility(shown: Sheet) -> Root:
    """The volatility index, to any number of digits."""
    return Root(deviations(shown.confidence) ** 2 * shown.variance)


def fixed_win_rows(shown: Sheet) -> dict[int, int]:
    """The rows of the return table for one winning line with a fixed pay, and each one's line."""
    rows = {}
    for row, payout in enumerate(shown.payouts):
        match payout.lines:
            case [line] if payout.pays > 0 and shown.bet.lines[line].wins is None:
                rows[row] = line
    return rows


def shares_of(shown: Sheet) -> dict[Held, Fraction]:
    """The chance of each set of lines that can hold together, which no fixed pay changes."""
    return shown._deals.shares


def sheet(
    bet: BetLike,
    shoe: Shoe | None = None,
    *,
    tableau: TableauLike = None,
    confidence: Number = "95%",
    meter: str | None = None,
    reseed: Number | None = None,
    contribution: Number | None = None,
    progress: OnProgress = None,
) -> Sheet:
    """The maths sheet of a bet.

    Parameters
    ----------
    bet : Bet, str or path
        A bet, a catalogue name or a TOML file. For other pays, use `Bet.with_pays`.
    shoe : Shoe, optional
        By default, eight fresh decks.
    tableau : Tableau or path, optional
        The drawing rules. By default, punto banco.
    confidence : number or str, default "95%"
        That of the volatility index and the return bands, from 50% to 99.9%.
    meter : str, optional
        The parameter that holds a progressive's meter. By default, "meter" or "jackpot".
    reseed : number, optional
        The value to which the house resets the meter. It goes with `contribution`.
    contribution : number or str, optional
        The share of each stake that feeds the meter, for the long-run return.
    progress : callable, optional
        Called with a `Progress` as the other shoes are priced.

    Returns
    -------
    Sheet
        Its `warnings` are held there, and not also raised.

    Examples
    --------
    >>> pair = sheet("player-pair")
    >>> pair.top_award, pair.top_award_probability
    (Fraction(11, 1), Fraction(31, 415))
    """
    with cautions.quietly():
        bet = as_bet(bet)
    shoe = as_shoe(shoe)
    rules = rules_for(bet, as_tableau(tableau))
    checked = checked_confidence(confidence)
    meter = meter_name(bet, meter)
    funding = funding_of(bet, meter, reseed, contribution)

    about_the_file = cautions.about_the_file(bet, rules)
    with cautions.not_repeating(about_the_file):
        compiled = outcomes(bet, rules)
        deals = CountedDeals.of(compiled, shoe)
        priced = deals.price(bet)
    with cautions.quietly():
        metered = progressive(priced, meter, shoe, rules, funding) if meter else None
    others = other_shoes(
        compiled, shoe, priced.house_edge, compiled.needs, decks=USUAL_DECKS, progress=progress
    )
    return Sheet(
        bet=bet,
        combinations=priced.combinations,
        offered=priced.offered,
        cases=priced.cases,
        payouts=priced.payouts,
        shoe=shoe,
        tableau=rules,
        house_edge_by_decks=others.house_edge_by_decks,
        effects_of_removal=others.effects_of_removal,
        confidence=checked,
        progressive=metered,
        _deals=deals,
        _about_the_file=tuple(about_the_file),
    )
