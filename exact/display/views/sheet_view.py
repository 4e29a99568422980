"""The maths sheet of a bet."""

from exact.analyses.sheet import Sheet
from exact.bets.pays import pay_text
from exact.common.version import VERSION
from exact.display.registry import view
from exact.display.report import Report, Table, decimal, percent
from exact.display.views import inputs
from exact.display.views.bet_view import bet_facts, conditions_table
from exact.display.views.price_view import deals_note, full_price_data, returns_table, summary_table
from exact.display.views.removal import draw_removal, removal_table

_CONVENTIONS = (
    "The first line whose condition holds is paid; otherwise the stake is lost. The house edge is "
    "the expected loss for each unit bet, pushes included. A resolved bet is one that does not "
    "push, and a hit is one that wins. Variance is in units of the stake, squared."
)


@view(Sheet, plot=draw_removal)
def sheet_report(shown: Sheet) -> Report:
    lines = list(zip(shown.lines, shown.break_even_pays, strict=True))
    fair = Table(
        "Odds and break-even pays, to one",
        ["Line", "Pays", "True odds", "Break-even pay"],
        [[x.name, pay_text(x.pays), decimal(x.true_odds, 4), decimal(pay, 4)] for x, pay in lines],
        "A break-even pay makes the bet fair when the other pays stay as they are.",
    )
    by_decks = Table(
        "By number of fresh decks",
        ["Decks", "House edge"],
        [[decks, percent(edge)] for decks, edge in shown.house_edge_by_decks.items()],
    )
    tables = [
        conditions_table(shown.bet),
        summary_table(shown),
        returns_table(shown),
        fair,
        by_decks,
    ]
    tables += [removal_table(shown.effects_of_removal)] if shown.effects_of_removal else []
    data = inputs.data(shown.shoe, shown.tableau) | full_price_data(shown)
    for line, pay in zip(data["lines"], shown.break_even_pays, strict=True):
        line["break_even_pay"] = pay
    data |= {
        "house_edge_by_decks": shown.house_edge_by_decks,
        "effects_of_removal": shown.effects_of_removal,
        "warnings": shown.warnings,
        "version": VERSION,
    }
    said = {"Shoe": str(shown.shoe), "Tableau": inputs.tableau_text(shown.tableau)}
    return Report(
        f"{shown.bet.name}: maths sheet",
        bet_facts(shown.bet) | said | {"Made by": f"exact {VERSION}"},
        tables,
        data,
        [_CONVENTIONS, deals_note(shown.shoe)],
        shown.warnings,
    )
