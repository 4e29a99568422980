"""Bets, their return tables and maths sheets, and the catalogue."""

from fractions import Fraction
from typing import Any

from exact.analyses.price import Catalogue, Price
from exact.analyses.sheet import Sheet
from exact.bets.bet import Bet
from exact.bets.pays import pay_text
from exact.common.numbers import Root
from exact.common.version import VERSION
from exact.display.report import Cell, Report, Table, combinations, decimal, fraction, percent
from exact.display.views import inputs
from exact.display.views.odds import deals_note, pays_text, price_data
from exact.game.cards import RANKS, SUITS

_CONVENTIONS = (
    "The first line whose condition holds is paid; otherwise the stake is lost. The house edge is "
    "the expected loss for each unit bet, pushes included. A resolved bet is one that does not "
    "push, and a hit is one that wins. Variance is in units of the stake, squared."
)


def _bet_facts(bet: Bet) -> dict[str, str]:
    return {"Rule": bet.rule} if bet.rule else {}


def _conditions(bet: Bet) -> Table:
    rows = [[line.name, pay_text(line.pays), line.when] for line in bet.lines]
    return Table("Pay table", ["Line", "Pays", "When"], rows)


def bet_data(bet: Bet) -> dict[str, Any]:
    return {
        "name": bet.name,
        "rule": bet.rule,
        "lines": [{"name": line.name, "when": line.when, "pays": line.pays} for line in bet.lines],
        "pay_tables": dict(bet.pay_tables),
    }


def bet(shown: Bet) -> Report:
    others = [f"{name}: {', '.join(map(pay_text, pays))}." for name, pays in shown.pay_tables]
    notes = [f"Pay table {other}" for other in others]
    return Report(shown.name, _bet_facts(shown), [_conditions(shown)], bet_data(shown), notes)


def _returns(price: Price) -> Table:
    rows: list[list[Cell]] = [
        [
            line.name,
            combinations(line.combinations),
            percent(line.probability),
            decimal(line.expected_return),
        ]
        for line in price.lines
    ]
    total = combinations(sum(price.combinations))
    rows.append(["Total", total, percent(Fraction(1)), decimal(-price.house_edge)])
    return Table(
        "Return for each unit bet", ["Line", "Combinations", "Probability", "Return"], rows
    )


def _summary(price: Price) -> Table:
    rows: list[list[Cell]] = [
        ["House edge", percent(price.house_edge)],
        ["House edge per resolved bet", percent(price.house_edge_resolved)],
        ["Return to player", percent(price.return_to_player)],
        ["Hit frequency", percent(price.hit_frequency)],
        ["Variance", decimal(price.variance)],
        ["Standard deviation", decimal(Root(price.variance))],
        ["House edge as a fraction", fraction(price.house_edge)],
    ]
    return Table("Summary", ["Figure", "Value"], rows)


def _lines_data(price: Price) -> list[dict[str, Any]]:
    conditions = [*(line.when for line in price.bet.lines), None]
    return [
        {
            "name": line.name,
            "when": when,
            "pays": line.pays,
            "combinations": str(line.combinations),
            "probability": line.probability,
            "true_odds": line.true_odds,
            "expected_return": line.expected_return,
        }
        for line, when in zip(price.lines, conditions, strict=True)
    ]


def _full_data(price: Price) -> dict[str, Any]:
    more = {"return_to_player": price.return_to_player, "lines": _lines_data(price)}
    return bet_data(price.bet) | price_data(price) | more


def price(shown: Price) -> Report:
    tables = [_summary(shown), _returns(shown)]
    return Report(shown.bet.name, _bet_facts(shown.bet), tables, _full_data(shown))


def removal_table(effects: dict[str, Fraction]) -> Table:
    title = "Effects of removal"
    note = "The change in the bettor's expected return when one such card leaves the shoe."
    if all(len(card) == 1 for card in effects):
        rows = [[card, percent(effect)] for card, effect in effects.items()]
        return Table(title, ["Card", "Effect"], rows, note + " 0 is any ten." * ("0" in effects))
    by_suit = [[rank, *(percent(effects.get(rank + suit)) for suit in SUITS)] for rank in RANKS]
    return Table(title, ["Card", "Spades", "Hearts", "Diamonds", "Clubs"], by_suit, note)


def sheet(shown: Sheet) -> Report:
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
    tables = [_conditions(shown.bet), _summary(shown), _returns(shown), fair, by_decks]
    tables += [removal_table(shown.effects_of_removal)] if shown.effects_of_removal else []
    data = inputs.data(shown.shoe, shown.tableau) | _full_data(shown)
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
        _bet_facts(shown.bet) | said | {"Made by": f"exact {VERSION}"},
        tables,
        data,
        [_CONVENTIONS, deals_note(shown.shoe)],
        shown.warnings,
    )


def catalogue(shown: Catalogue) -> Report:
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
