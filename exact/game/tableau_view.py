"""The drawing chart."""

from exact.display.report import Report, Table
from exact.game.inputs import tableau_data, tableau_text
from exact.game.tableau import TOTALS, VALUES, Tableau, spans

THIRD_CARDS = (*VALUES, None)
THIRD_CARD_COLUMNS = [*map(str, VALUES), "Stood"]


def drawing_chart(rules: Tableau) -> Table:
    """What Banker does on each total, against each third card."""
    rows = []
    for total in TOTALS:
        letters = ["D" if rules.banker_draws(total, third) else "S" for third in THIRD_CARDS]
        rows.append([str(total), *letters])
    return Table(
        title="Banker, by two-card total and the value of Player's third card",
        columns=["Banker", *THIRD_CARD_COLUMNS],
        rows=rows,
        note="D: draws. S: stands. The last column is for when Player stood.",
    )


def player_rule_text(rules: Tableau) -> str:
    stands_on = set(TOTALS) - rules.player_draws_on
    return f"draws on {spans(rules.player_draws_on)} and stands on {spans(stands_on)}"


def by_third_card(rules: Tableau) -> Table:
    rows = []
    for label, third in zip(THIRD_CARD_COLUMNS, THIRD_CARDS, strict=True):
        draws_on = [total for total in TOTALS if rules.banker_draws(total, third)]
        rows.append([label, spans(draws_on)])
    columns = ["Player's third card", "Banker draws on"]
    return Table("The same, by Player's third card", columns, rows)


def tableau_report(rules: Tableau) -> Report:
    facts = {
        "Rules": tableau_text(rules),
        "Naturals": "a two-card 8 or 9 on either side ends the coup",
        "Player": player_rule_text(rules),
    }
    chart = drawing_chart(rules)
    tables = [chart, by_third_card(rules)]
    return Report("The tableau", facts, tables, flat=chart, data=tableau_data(rules))
