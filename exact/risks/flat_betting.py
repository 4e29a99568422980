"""The risk of flat betting, and what a casino's deals with the bettor cost."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from exact.bets.bet import share_text
from exact.bets.choice import StakesLike
from exact.common.numbers import Approximation, Estimate, Number, Root, TinyEstimate
from exact.display.cells import Cell, cell_text, decimal, money, percent, unrounded
from exact.display.pictures import Picture, new_picture
from exact.display.report import Report, Table, figures_table
from exact.display.shown import Shown
from exact.distributions import Distribution
from exact.game.shoe import Shoe
from exact.game.tableau import TableauLike
from exact.pricing.layout import Layout, layout
from exact.risks.amounts import SMALLEST, Amount, Figure, bounded, figure
from exact.risks.lattice import ExactEnding, Grid
from exact.risks.session import (
    USUAL_REBATE,
    USUAL_ROLLING,
    Band,
    BellCurve,
    Limits,
    NormalApproximation,
    Session,
    SessionTerms,
    bands_of,
    limits_of,
    play,
    quantiles_of,
    read_count,
    read_money,
    read_positive_money,
    read_share,
)
from exact.risks.streaks import streak_chance

_NORMAL = "Normal approximation"
_MOST_PLACES = 14  # a chance that needs more is shown with an exponent
_CURVE_POINTS = 200


@dataclass(frozen=True, kw_only=True)
class Risk(Shown):
    """The bettor's result after flat betting, in money.

    A figure is a `Fraction` while that is practical, and otherwise an `Estimate` with a proven
    bound. One that was not asked for is None. Only `mean_after_deal` and `house_edge_after_deal`
    allow for a rebate or a rolling commission.
    """

    layout: Layout = field(repr=False)
    terms: SessionTerms
    mean: Figure
    variance: Figure
    ahead: Figure
    mean_coups: Figure
    theoretical_win: Figure
    mean_after_deal: Figure
    house_edge_after_deal: Figure
    at_least: Figure | None = None
    ruin: Figure | None = None
    reach_goal: Figure | None = None
    winning_streak: Figure | None = None
    losing_streak: Figure | None = None
    rebate_cost: Figure | None = None
    rebate_share: Figure | None = None
    rolling_cost: Figure | None = None
    quantiles: dict[Fraction, Figure] = field(repr=False)
    bands: tuple[Band, ...] = field(repr=False)
    _grid: Grid = field(repr=False, compare=False)
    _exact: ExactEnding | None = field(repr=False, compare=False)

    _json = (
        "*layout._known",
        "bets=layout._staked",
        "*terms",
        "mean",
        "variance",
        "standard_deviation=_deviation",
        "ahead",
        "at_least?",
        "ruin?",
        "reach_goal?",
        "mean_coups",
        "winning_streak?",
        "losing_streak?",
        "theoretical_win",
        "house_edge",
        "rebate_cost?",
        "rebate_share?",
        "rolling_cost?",
        "rolling_share?",
        "mean_after_deal",
        "house_edge_after_deal",
        "favours_bettor",
        "dead_chip_life?",
        "break_even_rolling?",
        "quantiles=_quantile_rows",
        "bands",
        "normal?",
    )

    @property
    def standard_deviation(self) -> float:
        return float(self._deviation)

    @property
    def _deviation(self) -> Root | Figure:
        if isinstance(self.variance, Fraction):
            return Root(self.variance)
        root, error = math.sqrt(self.variance.value), self.variance.error
        return figure(bounded(root, error / max(root, math.sqrt(error))))

    @cached_property
    def distribution(self) -> Distribution | None:
        """The chance of every final result, or None if fractions are not practical."""
        return self._exact.distribution() if self._exact else None

    @property
    def house_edge(self) -> Fraction:
        """The theoretical win for each unit laid out."""
        return -self.layout.mean / self.layout._mean_outlay

    @property
    def favours_bettor(self) -> bool | None:
        """Whether the mean result, after any deal, is a win. None if its bound leaves that open."""
        mean = self.mean_after_deal
        if isinstance(mean, Estimate) and abs(mean.value) <= mean.error:
            return None
        return mean > 0

    @property
    def rolling_share(self) -> Fraction | None:
        """The rolling commission's cost as a share of the theoretical win."""
        break_even = self.break_even_rolling
        if self.terms.rolling is None or break_even is None:
            return None
        return self.terms.rolling / break_even

    @property
    def dead_chip_life(self) -> Fraction | None:
        """The mean number of coups until a chip that cannot be cashed is lost. None if never."""
        if not self.layout.expected_stakes_lost:
            return None
        return sum(self.layout.stakes.values()) / self.layout.expected_stakes_lost

    @property
    def break_even_rolling(self) -> Fraction | None:
        """What the house wins for each unit of stakes lost, if it wins at all."""
        if self.layout.mean >= 0 or not self.layout.expected_stakes_lost:
            return None
        return -self.layout.mean / self.layout.expected_stakes_lost

    @cached_property
    def normal(self) -> NormalApproximation | None:
        """The normal approximation. None if play can stop early, or the result is certain."""
        if self.terms.can_stop or not self.variance:
            return None
        curve = BellCurve(float(self.mean), self.standard_deviation)
        at_least = rebate_cost = None
        if self.terms.result is not None:
            at_least = curve.above(self.terms.result)
        if self.terms.rebate is not None:
            rebate_cost = self.terms.rebate * curve.mean_loss()
        quantiles = {share: curve.quantile(share) for share in self.quantiles}
        return NormalApproximation(curve.above(0), at_least, rebate_cost, quantiles)

    @property
    def _quantile_rows(self) -> list[dict[str, Figure]]:
        return [{"share": share, "result": result} for share, result in self.quantiles.items()]

    def _report(self) -> Report:
        facts = self.layout._facts() | {
            "Stakes": _stakes_text(self),
            "Play": _play_text(self),
        }
        tables = [_summary(self), _chances(self), *_deals(self), _quantiles(self)]
        notes = ["Coups are independent, and each is dealt from the shoe as given."]
        return Report("The risk of flat betting", facts, tables, notes)

    def _picture(self) -> Picture:
        return _bands_picture(self)


def risk(
    bets: StakesLike,
    shoe: Shoe | None = None,
    *,
    coups: int | str | None = None,
    result: Number | None = None,
    streak: int | str | None = None,
    rebate: Number | None = None,
    rolling: Number | None = None,
    bankroll: Number | None = None,
    goal: Number | None = None,
    commission: Number | None = None,
    tie_pays: Number | None = None,
    tableau: TableauLike = None,
) -> Risk:
    """The bettor's result after making the same bets, as `layout` takes them, coup after coup.

    Coups are independent, and each is dealt from the shoe as given. Play ends after so many
    `coups`, when what is left of the `bankroll` cannot cover a coup, or when the result reaches the
    `goal`. `result` asks for the chance of ending at that or above, and `streak` for those of so
    many wins, and losses, in a row. `rebate` is the share of a final loss that is repaid, such as
    "10%", and `rolling` that of every stake lost.

    >>> f"{float(risk('banker', coups=2000, result=180).at_least):.6e}"
    '5.973816e-07'
    >>> risk({"player": 10}, Shoe.parse("TTT444"), bankroll=10, goal=10).reach_goal
    Fraction(5, 8)
    """
    terms = SessionTerms(
        coups=read_count(coups, "coups"),
        bankroll=read_positive_money(bankroll, "bankroll"),
        goal=read_positive_money(goal, "goal"),
        result=read_money(result, "result"),
        rebate=read_share(rebate, "rebate", USUAL_REBATE),
        rolling=read_share(rolling, "rolling", USUAL_ROLLING),
        streak=read_count(streak, "streak"),
    )
    chosen = layout(bets, shoe, commission=commission, tie_pays=tie_pays, tableau=tableau)
    coup = chosen.distribution
    limits = limits_of(terms, coup, needed=max(chosen.laid_out, -coup.nets[0]))
    session = play(coup, limits)
    # Every figure is worked out now, so that no refusal waits until one is read.
    amounts = _result_amounts(chosen, terms, limits, session) | _deal_amounts(
        chosen, terms, session
    )
    return Risk(
        layout=chosen,
        terms=terms,
        quantiles=quantiles_of(session.ending),
        bands=bands_of(session.ending),
        _grid=session.ending.grid,
        _exact=session.ending if isinstance(session.ending, ExactEnding) else None,
        **{name: figure(amount) for name, amount in amounts.items()},
    )


def _result_amounts(
    chosen: Layout, terms: SessionTerms, limits: Limits, session: Session
) -> dict[str, Amount]:
    amounts = {
        "mean": session.mean,
        "variance": session.variance,
        "ahead": session.ahead(),
        "mean_coups": session.mean_coups,
    }
    if terms.result is not None:
        amounts["at_least"] = session.at_least(terms.result)
    if terms.can_stop:
        never = Fraction(0)
        amounts["ruin"] = never if limits.floor is None else session.below(limits.floor)
        amounts["reach_goal"] = never if limits.goal is None else session.at_least(limits.goal)
    if terms.streak is not None and terms.coups is not None:
        pays = chosen._before_fees  # a push is no loss, though it costs the fee
        win, loss = 1 - pays.at_most(0), 1 - pays.at_least(0)
        for name, hit in (("winning_streak", win), ("losing_streak", loss)):
            amounts[name] = streak_chance(terms.streak, terms.coups, hit, push=1 - win - loss)
    return amounts


def _deal_amounts(chosen: Layout, terms: SessionTerms, session: Session) -> dict[str, Amount]:
    amounts = {"theoretical_win": -session.mean}
    rolled = (terms.rolling or 0) * chosen.expected_stakes_lost
    if terms.rolling is not None:
        amounts["rolling_cost"] = session.mean_coups * rolled
    for_each_coup: Amount = chosen.mean + rolled
    after_deal = session.mean_coups * for_each_coup
    if terms.rebate is not None:
        amounts["rebate_cost"] = rebate = session.mean_loss() * terms.rebate
        for_each_coup += rebate / session.mean_coups
        after_deal += rebate
        if chosen.mean < 0:
            amounts["rebate_share"] = rebate / -session.mean
    edge = -for_each_coup / chosen._mean_outlay
    return amounts | {"mean_after_deal": after_deal, "house_edge_after_deal": edge}


def _given_text(amount: Fraction) -> str:
    """With its cents, to show that the comma of "1,250" was not read as a decimal point."""
    return cell_text(unrounded(amount), None)


def _stakes_text(risk: Risk) -> str:
    bets = risk.layout.bets
    stakes = risk.layout.stakes.items()
    return ", ".join(f"{_given_text(stake)} on {bets[key].name}" for key, stake in stakes)


def _play_text(risk: Risk) -> str:
    terms = risk.terms
    limits = []
    if terms.coups is not None:
        coups = "1 coup" if terms.coups == 1 else f"{terms.coups:,} coups"
        limits.append(f"up to {coups}" if terms.can_stop else coups)
    if terms.bankroll is not None:
        limits.append(f"a bankroll of {_given_text(terms.bankroll)}")
    if terms.goal is not None:
        limits.append(f"a goal of {_given_text(terms.goal)}")
    return ", ".join(limits)


def _chance(chance: Figure) -> Cell:
    """A percentage with at least five digits, however small."""
    if isinstance(chance, TinyEstimate):
        return percent(chance)
    if isinstance(chance, Estimate) and chance.value <= chance.error:
        return f"under {300 * chance.error:.0e}%"
    return percent(chance, _places(float(chance)))


def _places(chance: float) -> int:
    places = 2 - math.floor(math.log10(chance or 1))
    return places if 4 < places <= _MOST_PLACES else 4


def _normal_chance(chance: float | None) -> Cell:
    if chance is None:
        return None
    if chance < SMALLEST:
        return f"under {100 * SMALLEST:.0e}%"
    return percent(Approximation(chance), _places(chance))


def _normal_amount(amount: float | None) -> Cell:
    return None if amount is None else money(Approximation(amount))


def _table(columns: list[str], rows: list[list[Cell]], note: str = "") -> Table:
    """A table without the columns that are empty."""
    table = Table("", columns, rows, note)
    for index, heading in enumerate(columns):
        if all(row[index] is None for row in rows):
            table = table.without(heading)
    return table


def _summary(risk: Risk) -> Table:
    figures = {"Mean result": money(risk.mean), "Standard deviation": money(risk._deviation)}
    if risk.terms.can_stop:
        figures["Mean coups played"] = decimal(risk.mean_coups, 4)
    figures["House edge"] = percent(risk.house_edge)
    has_deal = risk.rebate_cost is not None or risk.rolling_cost is not None
    if has_deal:
        figures["Mean result after the deal"] = money(risk.mean_after_deal)
        figures["House edge after the deal"] = percent(risk.house_edge_after_deal)
    if risk.favours_bettor:
        figures["After the deal, play favours" if has_deal else "Play favours"] = "** BETTOR **"
    if risk.terms.rolling is not None:
        figures["Life of a dead chip, in coups"] = decimal(risk.dead_chip_life, 4)
        figures["Break-even rolling commission"] = percent(risk.break_even_rolling)
    return figures_table("", figures)


def _chances(risk: Risk) -> Table:
    terms, normal = risk.terms, risk.normal
    rows = [["Ending ahead", _chance(risk.ahead), _normal_chance(normal.ahead if normal else None)]]
    if terms.result is not None and risk.at_least is not None:
        label = f"Ending at {_given_text(terms.result)} or above"
        rows.append(
            [label, _chance(risk.at_least), _normal_chance(normal.at_least if normal else None)]
        )
    others = [
        ("Ruin", terms.bankroll, risk.ruin),
        ("Reaching the goal", terms.goal, risk.reach_goal),
        (f"Winning {terms.streak} in a row", terms.streak, risk.winning_streak),
        (f"Losing {terms.streak} in a row", terms.streak, risk.losing_streak),
    ]
    for label, asked, chance in others:
        if asked is not None and chance is not None:
            rows.append([label, _chance(chance), None])
    note = "A push neither adds to a run nor ends it." if terms.streak else ""
    return _table(["Event", "Chance", _NORMAL], rows, note)


def _deals(risk: Risk) -> list[Table]:
    terms = risk.terms
    rows: list[list[Cell]] = []
    if terms.rebate is not None:
        label = f"{share_text(terms.rebate)} loss rebate"
        rough = _normal_amount(risk.normal.rebate_cost if risk.normal else None)
        rows.append([label, money(risk.rebate_cost), percent(risk.rebate_share), rough])
    if terms.rolling is not None:
        label = f"{share_text(terms.rolling)} rolling commission"
        rows.append([label, money(risk.rolling_cost), percent(risk.rolling_share), None])
    if not rows:
        return []
    whole = None if risk.rebate_share is None and risk.rolling_share is None else Fraction(1)
    rows.insert(0, ["Theoretical win", money(risk.theoretical_win), percent(whole), None])
    note = (
        "The theoretical win is the bettor's mean loss, and the other amounts are mean costs to "
        "the house. Chances and quantiles are before the deal."
    )
    return [_table(["Deal", "Amount", "Share of the win", _NORMAL], rows, note)]


def _quantiles(risk: Risk) -> Table:
    rough = risk.normal.quantiles if risk.normal else {}
    rows: list[list[Cell]] = [
        [share_text(share), money(result), _normal_amount(rough.get(share))]
        for share, result in risk.quantiles.items()
    ]
    return _table(["Quantile", "Result", _NORMAL], rows)


def _bands_picture(risk: Risk) -> Picture:
    """The bands as bars, under the bell curve that approximates them."""
    picture = new_picture(f"{_stakes_text(risk)}: {_play_text(risk)}", height=4)
    panel = picture.subplots()
    starts, width = _bars(risk)
    heights = [100 * float(band.probability) for band in risk.bands]
    panel.bar(starts, heights, width, align="edge", edgecolor="white", label="Computed")
    if risk.normal:
        curve = BellCurve(float(risk.mean), risk.standard_deviation)
        step = width * len(starts) / _CURVE_POINTS
        results = [starts[0] + point * step for point in range(_CURVE_POINTS + 1)]
        panel.plot(results, [100 * width * curve.density(x) for x in results], "C1", label=_NORMAL)
        panel.legend(frameon=False)
    panel.set_xlabel("The bettor's result (the outer bars include the tails)")
    panel.set_ylabel(f"Chance, % in each band of {width:,.6g}")
    panel.spines[["top", "right"]].set_visible(False)
    return picture


def _bars(risk: Risk) -> tuple[list[float], float]:
    """Where each band's bar starts, and their width. A bar is centred on the results in it."""
    grid = risk._grid
    edges = [band.low for band in risk.bands if band.low is not None]
    if not edges:
        return [float(risk.quantiles[Fraction(1, 2)]) - float(grid.step / 2)], float(grid.step)
    width = edges[1] - edges[0] if len(edges) > 1 else grid.step
    first = edges[0] - width
    start = grid.result(grid.index_from(first)) - grid.step / 2
    return [float(start + index * width) for index in range(len(risk.bands))], float(width)
