"""The worth of a count over simulated shoes."""

from exact.analyses.counting.simulate import Simulation
from exact.display.registry import view
from exact.display.report import Cell, Report, Table, decimal, percent
from exact.display.views.strategy import strategy_setup


@view(Simulation)
def simulation_report(shown: Simulation) -> Report:
    facts, data = strategy_setup(shown)
    burn = (
        "one card is shown and its value burned"
        if shown.burn == "value"
        else f"{shown.burn} burned"
    )
    facts["Dealing"] = (
        f"{burn}; once a coup leaves {shown.cut} cards or fewer, {shown.extra_coups} more "
        f"{'is' if shown.extra_coups == 1 else 'are'} dealt"
    )
    facts["Sample"] = f"{shown.shoes:,} shoes, seed {shown.seed}"
    rows: list[list[Cell]] = [
        ["Coups per shoe", decimal(shown.coups_per_shoe)],
        ["Bet frequency", percent(shown.bet_frequency)],
        ["Advantage when betting", percent(shown.advantage)],
        ["Units per shoe", decimal(shown.gain_per_shoe)],
        ["Units per 100 coups", decimal(shown.gain_per_100_coups)],
    ]
    own = ("bet", "shoe", "tableau", "system", "trigger")
    data |= {key: value for key, value in vars(shown).items() if key not in own}
    data["warnings"] = shown.warnings
    return Report(
        f"Counting {shown.bet.name} over whole shoes",
        facts,
        [Table("", ["Figure", "Value"], rows)],
        data,
        ["Each bet is scored by its exact expected return, given the cards seen."],
        shown.warnings,
    )
