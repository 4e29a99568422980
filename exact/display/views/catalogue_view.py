"""The catalogue of bets."""

from exact.analyses.catalogue import Catalogue
from exact.display.registry import view
from exact.display.report import Cell, Report, Table, percent
from exact.display.views import inputs
from exact.display.views.bet_view import bet_data, pays_text
from exact.display.views.price_view import price_data


@view(Catalogue)
def catalogue_report(shown: Catalogue) -> Report:
    rows: list[list[Cell]] = []
    bets = {}
    for key, each in shown.bets.items():
        known = shown.prices.get(key)
        tables = ", ".join(name for name, _ in each.pay_tables)
        rows.append([key, pays_text(each), percent(known.house_edge if known else None), tables])
        bets[key] = bet_data(each) | (price_data(known) if known else {"house_edge": None})
    notes = ["'exact bets NAME' prints a bet's file; 'exact sheet NAME' prices it in full."]
    if len(shown.prices) < len(shown.bets):
        notes.append("A bet with no edge shown needs ranks or suits that this shoe does not give.")
    return Report(
        "The catalogue",
        inputs.facts(shown.shoe, shown.tableau),
        [Table("", ["Bet", "Pays", "House edge", "Pay tables"], rows)],
        inputs.data(shown.shoe, shown.tableau) | {"bets": bets},
        notes,
    )
