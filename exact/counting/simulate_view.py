"""The worth of a way of betting over simulated shoes."""

from typing import Any

from exact.counting.simulate import Simulation
from exact.counting.strategy import dealing_text, strategy_data, strategy_facts
from exact.display.cells import Cell, decimal, percent
from exact.display.report import Report, Table, figures_table

_BY_RETURN = "Each bet is scored by its expected return, given the cards seen."
_BY_RESULT = (
    "Each bet is scored by its result, since this bet's exact return costs too much to work out "
    "for every coup. The figures are unbiased, but need far more shoes."
)


def simulation_report(shown: Simulation) -> Report:
    facts = strategy_facts(shown)
    facts["Dealing"] = dealing_text(shown.burn, f"{shown.cut} cards", shown.extra_coups)
    facts["Sample"] = f"{shown.shoes:,} shoes, seed {shown.seed}"
    counting = shown.perfect or shown.system is not None
    tables = [_figures_table(shown)]
    if not counting and not shown.after:
        tables.append(_lengths_table(shown))
    doing = "Counting" if counting else "Betting on"
    return Report(
        f"{doing} {shown.bet.name} over whole shoes",
        facts,
        tables,
        [_BY_RESULT if shown.scores_results else _BY_RETURN],
        shown.warnings,
        data=_data(shown),
    )


def _figures_table(shown: Simulation) -> Table:
    figures = {
        "Coups per shoe": decimal(shown.coups_per_shoe),
        "Bet frequency": percent(shown.bet_frequency),
        "Advantage when betting": percent(shown.advantage),
        "Units per shoe": decimal(shown.gain_per_shoe),
        "Units per 100 coups": decimal(shown.gain_per_100_coups),
    }
    return figures_table("", figures)


def _lengths_table(shown: Simulation) -> Table:
    rows: list[list[Cell]] = [
        [coups, percent(share)] for coups, share in shown.shoe_lengths.items()
    ]
    return Table("Coups in a shoe", ["Coups", "Probability"], rows)


def _data(shown: Simulation) -> dict[str, Any]:
    lengths = [{"coups": coups, "probability": p} for coups, p in shown.shoe_lengths.items()]
    data = strategy_data(shown)
    if shown.after:
        data["after"] = shown.after
    return data | {
        "shoes": shown.shoes,
        "seed": shown.seed,
        "burn": shown.burn,
        "cut": shown.cut,
        "extra_coups": shown.extra_coups,
        "coups_per_shoe": shown.coups_per_shoe,
        "bet_frequency": shown.bet_frequency,
        "advantage": shown.advantage,
        "gain_per_shoe": shown.gain_per_shoe,
        "gain_per_100_coups": shown.gain_per_100_coups,
        "scores_results": shown.scores_results,
        "shoe_lengths": lengths,
    }
