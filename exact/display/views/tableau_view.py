"""The drawing chart."""

from exact.display.registry import view
from exact.display.report import Report, Table
from exact.display.views.inputs import tableau_data, tableau_text
from exact.game.tableau import TOTALS, VALUES, Tableau, spans

THIRD_CARDS = (*VALUES, None)


THIRD_CARD_COLUMNS = [*map(str, VALUES), "Stood"]


@view(Tableau)
def tableau_report(rules: Tableau) -> Report:
    chart = Table(
        "Banker, by two-card total and the value of Player's third card",
        ["Banker", *THIRD_CARD_COLUMNS],
        [[str(t), *("SD"[rules.banker_draws(t, third)] for third in THIRD_CARDS)] for t in TOTALS],
        "D: draws. S: stands. The last column is for when Player stood.",
    )
    by_card = Table(
        "The same, by Player's third card",
        ["Player's third card", "Banker draws on"],
        [
            [label, spans(total for total in TOTALS if rules.banker_draws(total, third))]
            for label, third in zip(THIRD_CARD_COLUMNS, THIRD_CARDS, strict=True)
        ],
    )
    stands = spans(set(TOTALS) - rules.player_draws_on)
    said = {
        "Rules": tableau_text(rules),
        "Naturals": "a two-card 8 or 9 on either side ends the coup",
        "Player": f"draws on {spans(rules.player_draws_on)} and stands on {stands}",
    }
    return Report("The tableau", said, [chart, by_card], tableau_data(rules), flat=chart)
