"""The maths sheet of a bet."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from statistics import NormalDist
from typing import Any, Literal

from exact.bets.bet import (
    Bet,
    BetLike,
    bet_facts,
    conditions_table,
    draws_table,
    line_pay_text,
    names_table,
    number_text,
    share_text,
)
from exact.bets.choice import at_pays
from exact.bets.outcomes import outcomes
from exact.bets.pays import pay_text
from exact.bets.settling import Payout
from exact.common.errors import InputError, argument, listed, quote
from exact.common.numbers import Approximation, Estimate, Number, Root, decimal_text, rational
from exact.common.progress import OnProgress
from exact.common.sequences import unique
from exact.common.version import VERSION
from exact.display.cells import Cell, Quantity, combinations, decimal, percent
from exact.display.json_format import members
from exact.display.pictures import Picture
from exact.display.report import Report, Table
from exact.distributions import Distribution
from exact.game.shoe import Shoe
from exact.game.tableau import (
    TableauLike,
    by_third_card,
    drawing_chart,
    player_rule_text,
    tableau_text,
)
from exact.pricing.chances import USUAL_DECKS
from exact.pricing.known import AboutCoup, Known
from exact.pricing.many import edges_in, effects_of_removal
from exact.pricing.price import (
    Price,
    conventions,
    deals_note,
    draw_removal,
    large,
    lines_paid,
    one_in,
    removal_table,
    returns_tables,
    shows_combinations,
    summary_tables,
)
from exact.risks.amounts import figure
from exact.risks.lattice import Lattice
from exact.risks.sums import LongSum
from exact.sheets.pay_search import break_even_pay
from exact.sheets.progressive import Progressive, progressive, progressive_table
from exact.sheets.workbook import TOP_AWARD, TOP_AWARD_ODDS, can_calculate, live_tables

LONGEST_ODDS = 100_000_000  # of a top award, past which a sheet warns
GAMES = (1_000, 10_000, 100_000, 1_000_000, 10_000_000)
LEAST_CONFIDENCE, MOST_CONFIDENCE = Fraction(1, 2), Fraction(999, 1000)

# Up to this Lyapunov ratio, skew moves a 95% band's ends by under 5% of a standard deviation.
MOST_SKEW = 0.1

# The longest arrays for an exact band. More work is worth while where a normal one will not do.
STEPS_IF_SOUND = 2**19
STEPS_IF_UNSOUND = 2**21


_WHY_NEVER_PAID = {
    "first": ", or an earlier line always takes it",
    "highest": ", or a line that pays as much or more always takes it",
    "all": "",
}


@dataclass(frozen=True)
class ReturnBand:
    """Where the return to player should fall after so many games, each from the same shoe.

    `low` and `high` are shares of what was laid out. By the "exact" `method` they come from the
    distribution of the sum, and an end is an `Estimate` if rounding leaves a choice of neighbouring
    results. By the "normal" one they are `normal_low` and `normal_high`: the return, less and plus
    the volatility index over the root of the games. Where the first would cost too much and rare
    awards make the second unsound, the method is "none" and the ends are None.
    """

    games: int
    low: Fraction | Estimate | float | None
    high: Fraction | Estimate | float | None
    method: Literal["exact", "normal", "none"]
    normal_low: float
    normal_high: float
    normal_is_sound: bool

    _json = ("games", "*_ends", "method", "normal_is_sound")

    @property
    def _ends(self) -> dict[str, Quantity | None]:
        """A float is marked as an approximation."""
        ends = {name: getattr(self, name) for name in ("low", "high", "normal_low", "normal_high")}
        return {name: Approximation(x) if isinstance(x, float) else x for name, x in ends.items()}


@dataclass(frozen=True)
class Sheet(Price, AboutCoup):
    """A bet's `Price` for one shoe, with what else a test lab asks for.

    `house_edge_by_decks` is for fresh shoes of the usual sizes. `effects_of_removal` are the
    changes in the bettor's expected return when one card leaves. `confidence` is that of the
    volatility index and the return bands. `progressive` has the figures of any meter.
    """

    house_edge_by_decks: dict[str, Fraction] = field(hash=False)
    effects_of_removal: dict[str, Fraction] = field(hash=False)
    confidence: Fraction
    progressive: Progressive | None

    _json = (
        *AboutCoup._json,
        *(key for key in Price._json if key != "lines"),
        *("lines=_lines_with_break_even", "top_award", "top_award_probability", "confidence"),
        *("volatility_index=_volatility", "return_bands", "progressive"),
        *("by_pay_table=_pay_table_summaries", "house_edge_by_decks", "effects_of_removal"),
        *("sha256", "changed_from_file", "warnings", "version=_version"),
    )
    _version = VERSION

    @property
    def _asked(self) -> list[Bet]:
        return [self.bet]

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
        return float(self._volatility)

    @property
    def _volatility(self) -> Root:
        return Root(_deviations(self.confidence) ** 2 * self.variance)

    @cached_property
    def return_bands(self) -> tuple[ReturnBand, ...]:
        """Where the return should fall after 1,000 to 10 million games."""
        return _return_bands(self.distribution, self.confidence)

    @cached_property
    def by_pay_table(self) -> dict[str, Price]:
        """The bet's price at each of its named pay tables."""
        bets = {name: self.bet.with_pays(pays) for name, pays in self.bet.pay_tables}
        return {name: Price(x, self.offered, self.cases, self._held) for name, x in bets.items()}

    @cached_property
    def break_even_pays(self) -> tuple[Fraction | None, ...]:
        """For each of `lines`, the pay to one that makes the bet fair while the other pays stay.

        None for a row that is not that of one winning line with a fixed pay, and for a line that
        cannot hold or cannot make the bet fair alone.
        """
        return tuple(
            break_even_pay(self, *row.lines) if self._is_fixed_win(row) else None
            for row in self._paid
        )

    def _is_fixed_win(self, row: Payout) -> bool:
        return len(row.lines) == 1 and self.bet.fixed_pays.get(row.lines[0], 0) > 0

    @property
    def sha256(self) -> str | None:
        """The hash of the text of the bet's file, in UTF-8. None for a bet built in Python."""
        from hashlib import sha256

        source = self.bet.source
        return sha256(source.encode(errors="replace")).hexdigest() if source else None

    @cached_property
    def changed_from_file(self) -> tuple[str, ...]:
        """Those of "pays", "parameters" and "rules" that are not as the bet's file has them."""
        if not self.bet.source:
            return ()
        used, filed = _aspects(self.bet), _aspects(Bet.parse(self.bet.source))
        return tuple(name for name in used if used[name] != filed[name])

    @property
    def warnings(self) -> tuple[str, ...]:
        """What is probably a mistake, or would trouble a reviewer."""
        return tuple(dict.fromkeys([*_never_paid(self), *self.bet.warnings, *_troubling(self)]))

    @property
    def _lines_with_break_even(self) -> list[dict[str, Any]]:
        rows = zip(self.lines, self.break_even_pays, strict=True)
        return [dict(members(line), break_even_pay=pay) for line, pay in rows]

    @property
    def _pay_table_summaries(self) -> dict[str, dict[str, Any]]:
        return {name: price.summary for name, price in self.by_pay_table.items()}

    def _report(self) -> Report:
        bet = self.bet
        figures = _risk_figures(self)
        meter = [progressive_table(self.progressive, self)] if self.progressive else []
        bands = _bands_table(self.return_bands, self.confidence)
        by_decks = [[decks, percent(edge)] for decks, edge in self.house_edge_by_decks.items()]
        compared = [
            *_pay_tables_table(self),
            *_break_even_table(self),
            Table("By number of fresh decks", ["Decks", "House edge"], by_decks),
        ]
        if self.effects_of_removal:
            compared.append(removal_table(self.effects_of_removal))
        chart = drawing_chart(self.tableau)
        player_rule = player_rule_text(self.tableau)
        start = f"A two-card 8 or 9 on either side ends the coup. Player {player_rule}."
        tables = [
            *summary_tables(self, figures),
            conditions_table(bet),
            *names_table(bet),
            *draws_table(bet),
            *meter,
            *returns_tables(self),
            bands,
            *compared,
            replace(chart, title=f"Drawing chart: {chart.title}", note=f"{start} {chart.note}"),
        ]
        notes = conventions(self)
        if shows_combinations(self):
            notes.append(deals_note(self.shoe))
        report = Report(f"{bet.name}: maths sheet", _heading(self), tables, notes, self.warnings)

        def with_formulas() -> Report:
            # A printed page would shrink to fit the chart's twelve columns.
            rules = replace(by_third_card(self.tableau), title="Drawing rules", note=start)
            multiple = _deviations(self.confidence)
            live = live_tables(
                self, self.progressive, multiple, figures, [*meter, bands, *compared]
            )
            return replace(report, parts=[*live, rules])

        return replace(report, workbook=with_formulas) if can_calculate(self) else report

    def _picture(self) -> Picture:
        return draw_removal(self.bet, self.effects_of_removal)


def sheet(
    bet: BetLike,
    shoe: Shoe | None = None,
    *,
    commission: Number | None = None,
    tie_pays: Number | None = None,
    tableau: TableauLike = None,
    confidence: Number = "95%",
    meter: str | None = None,
    reseed: Number | None = None,
    contribution: Number | None = None,
    progress: OnProgress = None,
) -> Sheet:
    """The maths sheet of a bet. It holds its `warnings`, and does not also raise them.

    `confidence`, from 50% to 99.9%, is that of the volatility index and the return bands. `meter`
    names the parameter that holds a progressive's meter, if it is not "meter" or "jackpot". For the
    long-run return, give the value to which it is reset, `reseed`, and the share of each stake that
    feeds it, `contribution`.

    >>> pair = sheet("player-pair")
    >>> pair.top_award, pair.top_award_probability
    (Fraction(11, 1), Fraction(31, 415))
    """
    (bet,) = at_pays(Bet.load(bet), commission, tie_pays)
    known = Known.of(shoe, tableau).for_bets([bet])
    share = rational(confidence, argument("confidence"))
    if not LEAST_CONFIDENCE <= share <= MOST_CONFIDENCE:
        raise InputError(
            f"{argument('confidence')} is {quote(confidence)}. Use 50% to 99.9%, as in "
            f"{argument('confidence', '90%')}."
        )
    priced = known.price(bet)
    metered = progressive(priced, known, meter, reseed, contribution)
    compiled = outcomes(bet, known.tableau)
    by_decks = edges_in(compiled, {decks: Shoe.decks(decks) for decks in USUAL_DECKS})
    effects = effects_of_removal(compiled, known.shoe, priced.house_edge, compiled.needs, progress)
    counted = priced.offered, priced.cases, priced._held
    return Sheet(known, bet, *counted, by_decks, effects, share, metered)


def _aspects(bet: Bet) -> dict[str, object]:
    lines = [(line.when, line.wins) for line in bet.lines]
    names = replace(bet.scope, parameters=())
    return {
        "pays": list(map(pay_text, bet.fixed_pays.values())),
        "parameters": bet.parameters,
        "rules": (lines, names, bet.paid, bet.fee, bet.offered_when, bet.player_starts_with),
    }


def _never_paid(priced: Price) -> list[str]:
    paid = lines_paid(priced)
    bet = priced.bet
    where = " where the bet is offered" if bet.offered_when else ""
    return [
        f"The line '{line.name}' can never be paid from this shoe: its condition cannot "
        f"hold{where}{_WHY_NEVER_PAID[bet.paid]}."
        for index, line in enumerate(bet.lines)
        if index not in paid
    ]


def _troubling(shown: Sheet) -> Iterator[str]:
    meter = shown.progressive
    if shown.favours_bettor:
        whole = "the stake and fee" if shown.bet.fee else "the stake"
        advice = "Check that no pay meant 'for one' was entered as 'to one'."
        if meter:
            advice = f"That is with '{meter.meter}' at the value given."
        share = decimal_text(-100 * shown.house_edge, 4)
        yield f"This bet favours the bettor, by {share}% of {whole}. {advice}"
    if meter and meter.long_run_return and meter.long_run_return > 1:
        share = decimal_text(100 * meter.long_run_return, 4)
        yield (
            f"The long-run return is {share}%: at this reseed value and contribution, the house "
            "pays out more than it takes. Lower one of them, or the fixed pays."
        )
    odds = math.ceil(1 / shown.top_award_probability)
    if shown.top_award > 0 and odds > LONGEST_ODDS:
        yield (
            f"The top award is rarer than 1 in 100 million: about 1 in {odds:,}. Check whether "
            "the rules that apply allow that, or require the odds to be shown to players."
        )


def _heading(shown: Sheet) -> dict[str, str]:
    facts = bet_facts(shown.bet)
    facts.pop("Game", None)  # the tableau says it
    facts |= shown._facts()
    facts["Tableau"] = tableau_text(shown.tableau)
    if shown.sha256:
        facts["File SHA-256"] = shown.sha256
    if shown.changed_from_file:
        facts["Changed"] = (
            f"the {listed(shown.changed_from_file)} in use differ from the file's own"
        )
    facts["Made by"] = f"exact {VERSION}"
    return facts


def _risk_figures(shown: Sheet) -> dict[str, Cell]:
    figures = {f"Volatility index, {share_text(shown.confidence)}": decimal(shown._volatility)}
    if (top := Fraction(shown.top_award)) > 0:
        figures[TOP_AWARD] = combinations(top.numerator) if top.denominator == 1 else large(top)
        figures[TOP_AWARD_ODDS] = one_in(shown.top_award_probability)
    return figures


def _compared(price: Price) -> dict[str, Cell]:
    return {
        "House edge": percent(price.house_edge),
        "Return to player": percent(price.return_to_player),
        "Hit frequency": percent(price.hit_frequency),
        "Standard deviation": decimal(Root(price.variance), 4),
    }


def _pay_tables_table(shown: Sheet) -> list[Table]:
    """Each pay table in a column, if the bet has any. Pays that are in none come first."""
    if not shown.by_pay_table:
        return []
    in_use = shown.bet.pay_table
    prices = list(shown.by_pay_table.values())
    headings = [f"{name} (in use)" if name == in_use else name for name in shown.by_pay_table]
    if in_use is None:
        prices.insert(0, shown)
        headings.insert(0, "In use")
    columns = [[*map(line_pay_text, x.bet.lines), *_compared(x).values()] for x in prices]
    labels = [*(line.name for line in shown.bet.lines), *_compared(shown)]
    rows = list(zip(labels, *columns, strict=True))
    return [Table("All pay tables", list(unique(["Line", *headings])), rows)]


def _break_even_table(shown: Sheet) -> list[Table]:
    """For the winning lines with fixed pays, if there are any."""
    rows: list[list[Cell]] = [
        [
            line.name,
            pay_text(line.pays),
            decimal(pay, 4),
            decimal(pay if pay is None else pay + 1, 4),
        ]
        for row, line, pay in zip(shown._paid, shown.lines, shown.break_even_pays, strict=True)
        if shown._is_fixed_win(row)
    ]
    note = "A break-even pay makes the bet fair when the other pays stay as they are."
    table = Table("Break-even pays", ["Line", "Pays", "Break-even, to one", "For one"], rows, note)
    return [table if shown.bet.pays_for_one else table.without("For one")] if rows else []


def _deviations(confidence: Fraction) -> Fraction:
    """The standard deviations each way that hold this share of a bell curve, as tables print it.

    >>> float(_deviations(Fraction(9, 10)))
    1.645
    """
    return Fraction(round(1000 * NormalDist().inv_cdf(float(1 + confidence) / 2)), 1000)


def _return_bands(game: Distribution, confidence: Fraction) -> tuple[ReturnBand, ...]:
    """`game` has the nets of one game, for each unit laid out."""
    mean_return = float(1 + game.mean)
    index = float(_deviations(confidence)) * game.standard_deviation
    least = min(0.0, float(1 + game.nets[0]))  # below 0 if more than the stake can be lost
    skew = _absolute_skew(game)
    bands = []
    for games in GAMES:
        reach = index / math.sqrt(games)
        normal = max(least, mean_return - reach), mean_return + reach
        is_sound = skew <= MOST_SKEW * math.sqrt(games)
        most_steps = STEPS_IF_SOUND if is_sound else STEPS_IF_UNSOUND
        if ends := _exact_ends(game, games, confidence, most_steps):
            bands.append(ReturnBand(games, *ends, "exact", *normal, is_sound))
        elif is_sound:
            bands.append(ReturnBand(games, *normal, "normal", *normal, is_sound))
        else:
            bands.append(ReturnBand(games, None, None, "none", *normal, is_sound))
    return tuple(bands)


def _absolute_skew(game: Distribution) -> float:
    """The third absolute moment in standard units. Over the root of n, it is Lyapunov's ratio."""
    if not game.variance:
        return 0.0
    third = sum(abs(net - game.mean) ** 3 * chance for net, chance in game.chances.items())
    return float(third / game.variance) / max(game.standard_deviation, math.ulp(0))


def _exact_ends(
    game: Distribution, games: int, confidence: Fraction, most_steps: int
) -> tuple[Fraction | Estimate, Fraction | Estimate] | None:
    """Quantiles that leave out no more than half the doubt on each side. None if too costly."""
    if not game.variance:
        return 1 + game.mean, 1 + game.mean
    total = LongSum(Lattice.from_lowest(game.chances), games, most_steps)
    tail = (1 - confidence) / 2
    try:
        nets = [total.quantile(tail), total.quantile(1 - tail)]
    except InputError:  # its arrays would be too long
        return None
    low, high = (figure((net + games) / games) for net in nets)
    return low, high


def _bands_table(bands: tuple[ReturnBand, ...], confidence: Fraction) -> Table:
    share = share_text(confidence)
    note = (
        f"An exact band holds the return in at least {share} of runs, with each game dealt "
        "from this shoe. A normal one is the return, less and plus the volatility index "
        f"({number_text(_deviations(confidence))} standard deviations) over the root of the games."
    )
    if not all(band.normal_is_sound for band in bands):
        note += " Its fit is unsound where rare awards skew the total too much."
    if any(band.method == "none" for band in bands):
        note += " No band is given where that is so and the exact one would take too much work."
    rows: list[list[Cell]] = []
    for band in bands:
        low, high, *normal = (percent(end, 2) for end in band._ends.values())
        fit = "sound" if band.normal_is_sound else "unsound"
        rows.append([f"{band.games:,}", low, high, band.method, *normal, fit])
    normal_columns = ["Normal lowest", "Normal highest", "Normal fit"]
    columns = ["Games", "Lowest", "Highest", "Method", *normal_columns]
    return Table(f"Return after many games, at {share} confidence", columns, rows, note)
