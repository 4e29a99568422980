"""Several bets on one coup."""

from typing import Any

from exact.bets.bet import bet_names, pays_text
from exact.common.numbers import Root
from exact.display.cells import Cell, decimal, money, percent, unrounded
from exact.display.report import Report, Table, figures_table
from exact.distributions import distribution_data, distribution_table
from exact.game import inputs
from exact.game.coup import hand_data
from exact.pricing.layout import Layout


def _summary(layout: Layout) -> Table:
    total = layout.distribution
    figures = {
        "Laid out": money(layout.laid_out),
        "Mean result": money(total.mean),
        "Standard deviation": money(Root(total.variance)),
        "Most won": money(total.nets[-1]),
        "Most lost": money(-total.nets[0]),
        "Chance of being ahead": percent(1 - total.at_most(0)),
    }
    return figures_table("Summary", figures)


def _bets(layout: Layout) -> Table:
    names = bet_names(layout.bets)
    rows: list[list[Cell]] = []
    for key, bet in layout.bets.items():
        own = layout.distributions[key]
        rows.append(
            [
                names[key],
                pays_text(bet),
                unrounded(layout.stakes[key]),
                money(own.mean),
                money(Root(own.variance)),
                money(layout.worst_coup.nets[key]),
            ]
        )
    columns = ["Bet", "Pays", "Stake", "Mean", "Std dev", "In the worst coup"]
    return Table("Bets", columns, rows, _worst_coup_text(layout))


def _worst_coup_text(layout: Layout) -> str:
    coup = layout.worst_coup.coup
    text = (
        f"The house's worst coup: Player {coup.player} ({coup.player.total}), "
        f"Banker {coup.banker} ({coup.banker.total})"
    )
    if layout.worst_coup.needs_luck:
        text += ", with the draws or lucky cards at their best"
    return text + "."


def _correlations(layout: Layout) -> Table:
    names = bet_names(layout.bets)
    rows: list[list[Cell]] = [
        [names[first], names[second], decimal(correlation, 4)]
        for (first, second), correlation in layout.correlations.items()
    ]
    return Table("Correlations", ["Bet", "With", "Correlation"], rows, naming_columns=2)


def stakes_data(layout: Layout) -> dict[str, dict[str, Any]]:
    return {
        key: {"name": bet.name, "stake": layout.stakes[key]} for key, bet in layout.bets.items()
    }


def _data(layout: Layout) -> dict[str, Any]:
    worst = layout.worst_coup
    bets = stakes_data(layout)
    for key, own in layout.distributions.items():
        bets[key] |= {"mean": own.mean, "variance": own.variance}
        bets[key]["standard_deviation"] = Root(own.variance)
    return inputs.data(layout.shoe, layout.tableau) | {
        "bets": bets,
        "laid_out": layout.laid_out,
        "mean": layout.mean,
        "variance": layout.variance,
        "standard_deviation": Root(layout.variance),
        "distribution": distribution_data(layout.distribution),
        "worst_coup": {
            "net": layout.distribution.nets[-1],
            "player": hand_data(worst.coup.player),
            "banker": hand_data(worst.coup.banker),
            "needs_luck": worst.needs_luck,
            "bets": {key: {"net": net} for key, net in worst.nets.items()},
        },
        "correlations": [
            {"bet": first, "with": second, "correlation": correlation}
            for (first, second), correlation in layout.correlations.items()
        ],
    }


def layout_report(layout: Layout) -> Report:
    tables = [_summary(layout), _bets(layout)]
    if layout.correlations:
        tables.append(_correlations(layout))
    tables.append(distribution_table(layout.distribution, "The total"))
    notes = ["Results are exact, in money, and the bettor's."]
    if any(bet.fee for bet in layout.bets.values()):
        notes.append("Fees come on top of the stakes.")
    if any(bet.offered_when for bet in layout.bets.values()):
        notes.append("A bet nets nothing in a coup where it is not offered.")
    facts = inputs.facts(layout.shoe, layout.tableau)
    return Report("A layout, on one coup", facts, tables, notes, data=_data(layout))
