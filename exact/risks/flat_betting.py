"""The risk of flat betting, and what a casino's deals with the bettor cost."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, fields
from fractions import Fraction
from functools import cached_property
from statistics import NormalDist
from typing import Any

from exact.bets.bet import share_text
from exact.bets.choice import StakesLike
from exact.common.errors import InputError, argument, how_many, quote
from exact.common.numbers import (
    Approximation,
    Estimate,
    Number,
    Root,
    TinyEstimate,
    rational,
    require_likely_share,
    ungrouped,
    whole,
)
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
from exact.risks.session import SHARES, Band, Session, play, streak_chance

MOST_COUPS = 10_000_000
MOST_MONEY = 10**30
USUAL_SHARES = {"rebate": Fraction(1, 2), "rolling": Fraction(1, 20)}  # more needs its % sign

_NORMAL = "Normal approximation"
_MOST_PLACES = 14  # a chance that needs more is shown with an exponent
_CURVE_POINTS = 200


@dataclass(frozen=True, kw_only=True)
class SessionTerms:
    """The arguments of `risk`, as exact numbers. Those left out are None."""

    coups: int | None = None
    bankroll: Fraction | None = None
    goal: Fraction | None = None
    result: Fraction | None = None
    rebate: Fraction | None = None
    rolling: Fraction | None = None
    streak: int | None = None

    _json = ("coups?", "bankroll?", "goal?", "result?", "rebate?", "rolling?", "streak?")

    def __post_init__(self) -> None:
        if self.coups is None and None in (self.bankroll, self.goal):
            raise InputError(
                f"Nothing is sure to end play. Give the number of coups, as in "
                f"{argument('coups', 100)}, or both {argument('bankroll')} and {argument('goal')}."
            )
        if self.streak is not None and self.can_stop:
            raise InputError(
                f"{argument('streak')} is for play that lasts every coup. "
                f"Ask for it without {argument('bankroll')} and {argument('goal')}."
            )

    @property
    def can_stop(self) -> bool:
        """Whether play can end at ruin or at a goal."""
        return self.bankroll is not None or self.goal is not None


def _read_terms(**given: Number | None) -> SessionTerms:
    return SessionTerms(**{key: _term(key, x) for key, x in given.items() if x is not None})


def _term(keyword: str, value: Number) -> Any:
    """A count of coups, a share or an amount of money, as the keyword says."""
    what, is_percentage = argument(keyword), str(value).strip().endswith("%")
    if keyword in ("coups", "streak"):
        return whole(ungrouped(value), what, 1, MOST_COUPS)
    if keyword in USUAL_SHARES:
        share = rational(value, what)
        if 0 <= share < 1 or (share == 1 and is_percentage):  # a bare 1 is likelier to mean 1%
            require_likely_share(value, what, USUAL_SHARES[keyword])
            return share
        wanted = "a share from 0% to 100%: with its % sign, as in 1.25%, or below 1, as in 0.0125"
    elif abs(amount := rational(ungrouped(value), what)) > MOST_MONEY or is_percentage:
        wanted = "an amount of money, in the units of the stakes and of at most 30 digits"
    elif amount <= 0 and keyword != "result":
        wanted = "a positive amount, in the units of the stakes"
    else:
        return amount
    raise InputError(f"{what} is {quote(value)}. Give {wanted}.")


@dataclass(frozen=True)
class NormalApproximation:
    """A bell curve's answers, with no correction for continuity. They have no error bound."""

    ahead: float
    at_least: float | None
    rebate_cost: float | None
    quantiles: dict[Fraction, float]

    _json = ("*_marked", "quantiles=_quantile_rows")

    @property
    def _marked(self) -> dict[str, Approximation]:
        """In reports and JSON, each figure says that it is approximate."""
        return {name: Approximation(x) for name, x in vars(self).items() if isinstance(x, float)}

    @property
    def _quantile_rows(self) -> list[dict[str, Any]]:
        return [{"share": x, "result": Approximation(y)} for x, y in self.quantiles.items()]


@dataclass(frozen=True, kw_only=True)
class Risk(Shown):
    """The bettor's result after flat betting, in money.

    A figure is a `Fraction` while that is practical, and otherwise an `Estimate` with a proven
    bound. One that was not asked for, or has no meaning, is None. Only `mean_after_deal` and
    `house_edge_after_deal` allow for a rebate or a rolling commission.
    """

    layout: Layout = field(repr=False)
    terms: SessionTerms
    mean: Figure
    variance: Figure
    ahead: Figure
    at_least: Figure | None = None
    ruin: Figure | None = None
    reach_goal: Figure | None = None
    mean_coups: Figure
    winning_streak: Figure | None = None
    losing_streak: Figure | None = None
    theoretical_win: Figure
    house_edge: Fraction
    rebate_cost: Figure | None = None
    rebate_share: Figure | None = None
    rolling_cost: Figure | None = None
    rolling_share: Fraction | None = None
    mean_after_deal: Figure
    house_edge_after_deal: Figure
    dead_chip_life: Fraction | None = None
    break_even_rolling: Fraction | None = None
    quantiles: dict[Fraction, Figure] = field(repr=False)
    bands: tuple[Band, ...] = field(repr=False)
    _grid: Grid = field(repr=False, compare=False)
    _exact: ExactEnding | None = field(repr=False, compare=False)

    _json = (
        *("*layout._known", "bets=layout._staked", "*terms", "*_figures", "favours_bettor"),
        *("standard_deviation=_deviation", "quantiles=_quantile_rows", "bands", "normal?"),
    )

    @property
    def _figures(self) -> dict[str, Figure]:
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        return {name: value for name, value in values.items() if isinstance(value, Figure)}

    @property
    def _quantile_rows(self) -> list[dict[str, Figure]]:
        return [{"share": share, "result": result} for share, result in self.quantiles.items()]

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
    def favours_bettor(self) -> bool | None:
        """Whether the mean result, after any deal, is a win. None if its bound leaves that open."""
        mean = self.mean_after_deal
        if isinstance(mean, Estimate) and abs(mean.value) <= mean.error:
            return None
        return mean > 0

    @cached_property
    def normal(self) -> NormalApproximation | None:
        """The normal approximation. None if play can stop early, or the result is certain."""
        if self.terms.can_stop or not self.variance:
            return None
        curve = NormalDist(float(self.mean), self.standard_deviation)
        result, rebate = self.terms.result, self.terms.rebate

        def tail(distance: float) -> float:
            return math.erfc(distance / (curve.stdev * math.sqrt(2))) / 2  # `cdf` loses its digits

        mean_loss = curve.variance * curve.pdf(0) - curve.mean * tail(curve.mean)
        return NormalApproximation(
            ahead=tail(-curve.mean),
            at_least=None if result is None else tail(result - curve.mean),
            rebate_cost=None if rebate is None else rebate * mean_loss,
            quantiles={share: curve.inv_cdf(float(share)) for share in SHARES},
        )

    @property
    def _play(self) -> dict[str, str]:
        terms, bets = self.terms, self.layout.bets
        stakes = (f"{_money_text(x)} on {bets[key].name}" for key, x in self.layout.stakes.items())
        amounts = {"bankroll": terms.bankroll, "goal": terms.goal}
        limits = [f"a {name} of {_money_text(x)}" for name, x in amounts.items() if x]
        if terms.coups:
            limits.insert(0, f"{'up to ' if limits else ''}{how_many(terms.coups, 'coup')}")
        return {"Stakes": ", ".join(stakes), "Play": ", ".join(limits)}

    def _report(self) -> Report:
        rough = self.normal._marked if self.normal else {}
        quantiles: list[list[Cell]] = [
            [
                share_text(share),
                money(result),
                money(Approximation(self.normal.quantiles[share]) if self.normal else None),
            ]
            for share, result in self.quantiles.items()
        ]
        tables = [
            self._summary(),
            self._chances(rough),
            *self._deals(rough),
            _table(["Quantile", "Result", _NORMAL], quantiles),
        ]
        notes = ["Coups are independent, and each is dealt from the shoe as given."]
        return Report("The risk of flat betting", self.layout._facts() | self._play, tables, notes)

    def _summary(self) -> Table:
        figures = {"Mean result": money(self.mean), "Standard deviation": money(self._deviation)}
        if self.terms.can_stop:
            figures["Mean coups played"] = decimal(self.mean_coups, 4)
        figures["House edge"] = percent(self.house_edge)
        has_deal = self.rebate_cost is not None or self.rolling_cost is not None
        if has_deal:
            figures["Mean result after the deal"] = money(self.mean_after_deal)
            figures["House edge after the deal"] = percent(self.house_edge_after_deal)
        if self.favours_bettor:
            figures["After the deal, play favours" if has_deal else "Play favours"] = "** BETTOR **"
        if self.terms.rolling is not None:
            figures["Life of a dead chip, in coups"] = decimal(self.dead_chip_life, 4)
            figures["Break-even rolling commission"] = percent(self.break_even_rolling)
        return figures_table("", figures)

    def _chances(self, rough: dict[str, Approximation]) -> Table:
        terms = self.terms
        events = {
            "ahead": "Ending ahead",
            "at_least": f"Ending at {_money_text(terms.result or Fraction(0))} or above",
            "ruin": "Ruin" if terms.bankroll else None,
            "reach_goal": "Reaching the goal" if terms.goal else None,
            "winning_streak": f"Winning {terms.streak} in a row",
            "losing_streak": f"Losing {terms.streak} in a row",
        }
        rows = [
            [event, _chance(self._figures[name]), _chance(rough.get(name))]
            for name, event in events.items()
            if event and name in self._figures
        ]
        note = "A push neither adds to a run nor ends it." if terms.streak else ""
        return _table(["Event", "Chance", _NORMAL], rows, note)

    def _deals(self, rough: dict[str, Approximation]) -> list[Table]:
        rows: list[list[Cell]] = []
        for deal, name in (("rebate", "loss rebate"), ("rolling", "rolling commission")):
            if (share := getattr(self.terms, deal)) is not None:
                cost, of_win = (self._figures.get(f"{deal}_{each}") for each in ("cost", "share"))
                normal = money(rough.get(f"{deal}_cost"))
                rows.append([f"{share_text(share)} {name}", money(cost), percent(of_win), normal])
        all_of_it = percent(Fraction(1)) if any(row[2] for row in rows) else None
        win: list[Cell] = ["Theoretical win", money(self.theoretical_win), all_of_it, None]
        note = (
            "The theoretical win is the bettor's mean loss, and the other amounts are mean costs "
            "to the house. Chances and quantiles are before the deal."
        )
        columns = ["Deal", "Amount", "Share of the win", _NORMAL]
        return [_table(columns, [win, *rows], note)] if rows else []

    def _picture(self) -> Picture:
        """The bands as bars, each centred on the results in it, under the bell curve."""
        grid, edges = self._grid, [band.low for band in self.bands if band.low is not None]
        width = edges[1] - edges[0] if len(edges) > 1 else grid.step
        first = edges[0] - width if edges else Fraction(float(self.quantiles[Fraction(1, 2)]))
        start = float(grid.result(grid.index_from(first)) - grid.step / 2)
        starts = [start + index * width for index in range(len(self.bands))]
        heights = [100 * float(band.probability) for band in self.bands]

        picture = new_picture(": ".join(self._play.values()), height=4)
        panel = picture.subplots()
        panel.bar(starts, heights, float(width), align="edge", edgecolor="white", label="Computed")
        if self.normal:
            curve = NormalDist(float(self.mean), self.standard_deviation)
            step = width * len(starts) / _CURVE_POINTS
            results = [start + point * step for point in range(_CURVE_POINTS + 1)]
            panel.plot(results, [100 * width * curve.pdf(x) for x in results], "C1", label=_NORMAL)
            panel.legend(frameon=False)
        panel.set_xlabel("The bettor's result (the outer bars include the tails)")
        panel.set_ylabel(f"Chance, % in each band of {float(width):,.6g}")
        panel.spines[["top", "right"]].set_visible(False)
        return picture


def _money_text(amount: Fraction) -> str:
    """With its cents, to show that the comma of "1,250" was not read as a decimal point."""
    return cell_text(unrounded(amount), None)


def _chance(chance: Figure | Approximation | None) -> Cell:
    """A percentage with at least five digits, however small."""
    if chance is None or isinstance(chance, TinyEstimate):
        return percent(chance)
    if isinstance(chance, Estimate) and chance.value <= chance.error:
        return f"under {300 * chance.error:.0e}%"
    if isinstance(chance, Approximation) and chance.value < SMALLEST:
        return f"under {100 * SMALLEST:.0e}%"
    places = 2 - math.floor(math.log10(float(chance) or 1))
    return percent(chance, places if 4 < places <= _MOST_PLACES else 4)


def _table(columns: list[str], rows: list[list[Cell]], note: str = "") -> Table:
    """A table without the columns that are empty."""
    table = Table("", columns, rows, note)
    for index, heading in enumerate(columns):
        if all(row[index] is None for row in rows):
            table = table.without(heading)
    return table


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
    terms = _read_terms(
        coups=coups,
        bankroll=bankroll,
        goal=goal,
        result=result,
        rebate=rebate,
        rolling=rolling,
        streak=streak,
    )
    chosen = layout(bets, shoe, commission=commission, tie_pays=tie_pays, tableau=tableau)
    _require_reachable_goal(chosen, terms)
    floor = _floor(chosen, terms.bankroll)
    session = play(chosen.distribution, terms.coups, floor, terms.goal)
    # Every figure is worked out now, so that no refusal waits until one is read.
    amounts = _results(chosen, terms, floor, session) | _costs(chosen, terms, session)
    figures: dict[str, Any] = {name: figure(amount) for name, amount in amounts.items()}
    return Risk(
        layout=chosen,
        terms=terms,
        quantiles=session.quantiles(),
        bands=session.bands(),
        _grid=session.ending.grid,
        _exact=session.ending if isinstance(session.ending, ExactEnding) else None,
        **figures,
    )


def _require_reachable_goal(chosen: Layout, terms: SessionTerms) -> None:
    if terms.goal is None:
        return
    best = chosen.distribution.nets[-1]
    cause = f"The goal of {_money_text(terms.goal)} cannot be reached:"
    if best <= 0:
        raise InputError(
            f"{cause} no coup wins anything with these bets and this shoe. "
            f"Change the bets, or leave out {argument('goal')}."
        )
    if terms.coups and terms.coups * best < terms.goal:
        raise InputError(
            f"{cause} the most that {terms.coups:,} coups can win is "
            f"{_money_text(terms.coups * best)}. Lower {argument('goal')}, or raise "
            f"{argument('coups')}."
        )


def _floor(chosen: Layout, bankroll: Fraction | None) -> Fraction | None:
    """The lowest result at which the bankroll still covers a coup's outlay and its worst loss."""
    if bankroll is None:
        return None
    needed = max(chosen.laid_out, -chosen.distribution.nets[0])
    if bankroll < needed:
        raise InputError(
            f"A bankroll of {_money_text(bankroll)} cannot cover one coup, which needs "
            f"{_money_text(needed)}. Raise {argument('bankroll')}, or lower the stakes."
        )
    return needed - bankroll


def _results(
    chosen: Layout, terms: SessionTerms, floor: Fraction | None, session: Session
) -> dict[str, Amount]:
    amounts = {"mean": session.mean, "variance": session.variance, "ahead": session.ahead()}
    amounts["mean_coups"] = session.mean_coups
    if terms.result is not None:
        amounts["at_least"] = session.at_least(terms.result)
    if terms.can_stop:
        amounts["ruin"] = Fraction(0) if floor is None else session.below(floor)
        amounts["reach_goal"] = session.at_least(terms.goal) if terms.goal else Fraction(0)
    if terms.streak and terms.coups:
        pays = chosen._before_fees  # a push is no loss, though it costs the fee
        win, loss = 1 - pays.at_most(0), 1 - pays.at_least(0)
        for name, hit in (("winning_streak", win), ("losing_streak", loss)):
            amounts[name] = streak_chance(terms.streak, terms.coups, hit, push=1 - win - loss)
    return amounts


def _costs(chosen: Layout, terms: SessionTerms, session: Session) -> dict[str, Amount]:
    """What the house wins, and what its deals cost. A cost has a share only if there is a win."""
    win, stakes_lost = -chosen.mean, chosen.expected_stakes_lost  # in one coup
    amounts = {"theoretical_win": -session.mean, "house_edge": win / chosen._mean_outlay}
    if stakes_lost:
        at_risk = (stake * chosen.bets[key].stakes_at_risk for key, stake in chosen.stakes.items())
        amounts["dead_chip_life"] = sum(at_risk) / stakes_lost
    if stakes_lost and win > 0:
        amounts["break_even_rolling"] = win / stakes_lost
    rolled = (terms.rolling or 0) * stakes_lost
    if terms.rolling is not None:
        amounts["rolling_cost"] = session.mean_coups * rolled
        if stakes_lost and win > 0:
            amounts["rolling_share"] = rolled / win
    rebate: Amount = Fraction(0)
    if terms.rebate is not None:
        amounts["rebate_cost"] = rebate = session.mean_loss() * terms.rebate
        if win > 0:
            amounts["rebate_share"] = rebate / -session.mean
    edge = (win - rolled - rebate / session.mean_coups) / chosen._mean_outlay
    after_deal = session.mean_coups * (rolled - win) + rebate
    return amounts | {"mean_after_deal": after_deal, "house_edge_after_deal": edge}
