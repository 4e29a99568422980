"""The risk of flat betting."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any

from exact.bets.bet import share_text
from exact.common.numbers import Approximation, Estimate, Root, TinyEstimate
from exact.display.cells import Cell, cell_text, decimal, money, percent, unrounded
from exact.display.pictures import Picture, new_picture
from exact.display.report import Report, Table, figures_table
from exact.game import inputs
from exact.pricing.layout_view import stakes_data
from exact.risks.amounts import SMALLEST, Amount, enumerated
from exact.risks.flat_betting import Risk, grid_of
from exact.risks.normal import BellCurve, NormalApproximation

NORMAL = "Normal approximation"
MOST_PLACES = 14  # a chance that needs more is shown with an exponent
CURVE_POINTS = 200


def draw_risk(risk: Risk) -> Picture:
    """The bands as bars, under the bell curve that approximates them."""
    figure = new_picture(f"{_stakes_text(risk)}: {_play_text(risk)}", height=4)
    panel = figure.subplots()
    starts, width = _bars(risk)
    heights = [100 * float(band.probability) for band in risk.bands]
    panel.bar(starts, heights, width, align="edge", edgecolor="white", label="Computed")
    if risk.normal:
        curve = BellCurve(float(risk.mean), risk.standard_deviation)
        step = width * len(starts) / CURVE_POINTS
        results = [starts[0] + point * step for point in range(CURVE_POINTS + 1)]
        panel.plot(results, [100 * width * curve.density(x) for x in results], "C1", label=NORMAL)
        panel.legend(frameon=False)
    panel.set_xlabel("The bettor's result (the outer bars include the tails)")
    panel.set_ylabel(f"Chance, % in each band of {width:,.6g}")
    panel.spines[["top", "right"]].set_visible(False)
    return figure


def _bars(risk: Risk) -> tuple[list[float], float]:
    """Where each band's bar starts, and their width. A bar is centred on the results in it."""
    grid = grid_of(risk)
    edges = [band.low for band in risk.bands if band.low is not None]
    if not edges:
        return [float(risk.quantiles[Fraction(1, 2)]) - float(grid.step / 2)], float(grid.step)
    width = edges[1] - edges[0] if len(edges) > 1 else grid.step
    first = edges[0] - width
    start = grid.result(grid.place_from(first)) - grid.step / 2
    return [float(start + place * width) for place in range(len(risk.bands))], float(width)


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


def _chance(chance: Amount) -> Cell:
    """A percentage with at least five digits, however small."""
    if isinstance(chance, TinyEstimate):
        return percent(chance)
    if isinstance(chance, Estimate) and chance.value <= chance.error:
        return f"under {300 * chance.error:.0e}%"
    return percent(chance, _places(float(chance)))


def _places(chance: float) -> int:
    places = 2 - math.floor(math.log10(chance or 1))
    return places if 4 < places <= MOST_PLACES else 4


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
    for place, heading in enumerate(columns):
        if all(row[place] is None for row in rows):
            table = table.without(heading)
    return table


def _deviation(variance: Amount) -> Root | Estimate:
    if isinstance(variance, Fraction):
        return Root(variance)
    root = math.sqrt(max(variance.value, 0))
    return enumerated(root, variance.error / max(root, math.sqrt(variance.error)))


def _rough_figures(risk: Risk) -> dict[str, Any]:
    """The normal approximation's figures by name, if there is one."""
    if risk.normal is None:
        return {}
    return vars(risk.normal)


def _summary(risk: Risk) -> Table:
    figures = {
        "Mean result": money(risk.mean),
        "Standard deviation": money(_deviation(risk.variance)),
    }
    if risk.terms.can_stop:
        figures["Mean coups played"] = decimal(risk.mean_coups, 4)
    figures["House edge"] = percent(risk.house_edge)
    if risk.rebate_cost is not None or risk.rolling_cost is not None:
        figures["House edge after the deal"] = percent(risk.house_edge_after_deal)
    figures["Life of a dead chip, in coups"] = decimal(risk.dead_chip_life, 4)
    figures["Break-even rolling commission"] = percent(risk.break_even_rolling)
    return figures_table("", figures)


def _chances(risk: Risk) -> Table:
    terms, rough = risk.terms, _rough_figures(risk)
    rows = [["Ending ahead", _chance(risk.ahead), _normal_chance(rough.get("ahead"))]]
    if terms.result is not None and risk.at_least is not None:
        label = f"Ending at {_given_text(terms.result)} or above"
        rows.append([label, _chance(risk.at_least), _normal_chance(rough.get("at_least"))])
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
    return _table(["Event", "Chance", NORMAL], rows, note)


def _deals(risk: Risk) -> list[Table]:
    terms = risk.terms
    rows: list[list[Cell]] = []
    if terms.rebate is not None:
        label = f"{share_text(terms.rebate)} loss rebate"
        rough = _normal_amount(_rough_figures(risk).get("rebate_cost"))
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
        "the house. Results and chances are before the deal."
    )
    return [_table(["Deal", "Amount", "Share of the win", NORMAL], rows, note)]


def _quantiles(risk: Risk) -> Table:
    rough = _rough_figures(risk).get("quantiles", {})
    rows: list[list[Cell]] = [
        [share_text(share), money(result), _normal_amount(rough.get(share))]
        for share, result in risk.quantiles.items()
    ]
    return _table(["Quantile", "Result", NORMAL], rows)


_FIGURES = [
    "mean",
    "variance",
    "ahead",
    "at_least",
    "ruin",
    "reach_goal",
    "mean_coups",
    "winning_streak",
    "losing_streak",
    "theoretical_win",
    "house_edge",
    "rebate_cost",
    "rebate_share",
    "rolling_cost",
    "rolling_share",
    "house_edge_after_deal",
    "dead_chip_life",
    "break_even_rolling",
]


def _given(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _normal_data(normal: NormalApproximation) -> dict[str, Any]:
    figures = _given(vars(normal))
    quantiles = {share: Approximation(x) for share, x in figures.pop("quantiles").items()}
    data = {name: Approximation(value) for name, value in figures.items()}
    return data | {"quantiles": _quantile_data(quantiles)}


def _quantile_data(quantiles: dict[Fraction, Any]) -> list[dict[str, Any]]:
    return [{"share": share, "result": result} for share, result in quantiles.items()]


def risk_data(risk: Risk) -> dict[str, Any]:
    data = inputs.data(risk.layout.shoe, risk.layout.tableau)
    data["bets"] = stakes_data(risk.layout)
    data |= _given(vars(risk.terms))
    data |= _given({name: getattr(risk, name) for name in _FIGURES})
    data["standard_deviation"] = _deviation(risk.variance)
    data["quantiles"] = _quantile_data(risk.quantiles)
    data["bands"] = [vars(band) for band in risk.bands]
    if normal := risk.normal:
        data["normal"] = _normal_data(normal)
    return data


def risk_report(risk: Risk) -> Report:
    facts = inputs.facts(risk.layout.shoe, risk.layout.tableau)
    facts |= {"Stakes": _stakes_text(risk), "Play": _play_text(risk)}
    return Report(
        "The risk of flat betting",
        facts,
        [_summary(risk), _chances(risk), *_deals(risk), _quantiles(risk)],
        ["Coups are independent, and each is dealt from the shoe as given."],
        data=risk_data(risk),
    )
