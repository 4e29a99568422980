"""The catalogue of bets, priced."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from exact.bets.bet import Bet, as_bet, bet_data, pays_text
from exact.bets.families import families
from exact.bets.pays import pay_text
from exact.common.errors import InputError
from exact.common.numbers import fraction_text
from exact.display.cells import Cell, percent
from exact.display.report import Report, Table
from exact.display.shown import Shown
from exact.engine.winners import require_playable
from exact.game import inputs
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import Tableau, TableauLike, as_tableau
from exact.pricing.price import Price, price, price_data


@dataclass(frozen=True)
class Catalogue(Shown):
    """Bets of the catalogue, with their prices.

    Attributes
    ----------
    shoe : Shoe
        The shoe that they are priced for.
    tableau : Tableau
        The drawing rules.
    bets : dict
        Each `Bet`, by its catalogue name.
    prices : dict
        Each bet's `Price`, but for those that cannot be priced for this shoe.
    families : dict
        The names of the bets in each family.
    """

    shoe: Shoe
    tableau: Tableau
    bets: dict[str, Bet]
    prices: dict[str, Price]
    families: dict[str, tuple[str, ...]] = field(default_factory=dict)

    def _report(self) -> Report:
        return catalogue_report(self)


def catalogue(
    shoe: Shoe | None = None, *, matching: str | None = None, tableau: TableauLike = None
) -> Catalogue:
    """The catalogue of bets, each priced.

    Parameters
    ----------
    shoe : Shoe, optional
        Eight fresh decks by default.
    matching : str, optional
        Keep only the bets with a word that starts this way in their names, family or rule.
    tableau : Tableau or path, optional
        Other drawing rules than those of punto banco.

    Returns
    -------
    Catalogue

    Examples
    --------
    >>> catalogue(Shoe.parse("TTT444")).prices["tie"].house_edge
    Fraction(-4, 5)
    >>> list(catalogue(matching="majestic").bets)
    ['majestic-match-banker', 'majestic-match-player']
    """
    shoe, rules = as_shoe(shoe), as_tableau(tableau)
    require_playable(shoe, rules)
    shown = families(matching)
    bets = {name: as_bet(name) for names in shown.values() for name in names}
    prices = {}
    for key, bet in bets.items():
        with suppress(InputError):  # it needs more than is known of the shoe, or is never offered
            prices[key] = price(bet, shoe, rules)
    return Catalogue(shoe, rules, bets, prices, shown)


Row = dict[str, Cell]  # by column


def _pays(bet: Bet, price: Price | None) -> str:
    """Where the wins are worked out, the largest stands in for their expressions."""
    if all(line.wins is None for line in bet.lines):
        return pays_text(bet)
    wins = set()
    if price:
        wins = {line.pays for line in price.lines if line.pays > 0 and line.probability}
    if not wins:
        return "varies"
    if len(wins) == 1:
        return pay_text(wins.pop())
    return f"up to {pay_text(max(wins))}"


def _row(shown: Catalogue, key: str) -> Row:
    bet = shown.bets[key]
    price = shown.prices.get(key)
    return {
        "Bet": key,
        "Pays": _pays(bet, price),
        "House edge": percent(price.house_edge if price else None),
        "Pay tables": ", ".join(name for name, _ in bet.pay_tables),
        "Also called": ", ".join(bet.also_called),
    }


def _table(title: str, rows: list[Row], columns: list[str], note: str = "") -> Table:
    return Table(title, columns, [[row[column] for column in columns] for row in rows], note)


def _family_table(shown: Catalogue, family: str) -> Table:
    keys = shown.families[family]
    rows = [_row(shown, key) for key in keys]
    columns = ["Bet", "Pays", "House edge"]
    if any(row["Pay tables"] for row in rows):
        columns.append("Pay tables")
    return _table(family, rows, columns, _family_note([shown.bets[key] for key in keys]))


def _family_note(bets: list[Bet]) -> str:
    """What the columns leave out: other names, fees and parameters."""
    other_names = {bet.key: ", ".join(bet.also_called) for bet in bets}
    fees = {bet.key: _fee(bet) for bet in bets}
    settings = {bet.key: _settings(bet) for bet in bets}
    sentences = [
        _sentence("Also called", other_names),
        _sentence("Fee", fees),
        _sentence("Shown at", settings),
    ]
    return " ".join(filter(None, sentences))


def _fee(bet: Bet) -> str:
    if not bet.fee:
        return ""
    return f"{fraction_text(100 * bet.fee)}%"


def _settings(bet: Bet) -> str:
    values = bet.parameters.items()
    return " ".join(f"--set {name}={fraction_text(value)}" for name, value in values)


def _sentence(opening: str, text_of: dict[str, str]) -> str:
    """Each text once, with the bets that have it. Empty if none has any."""
    keys_of = defaultdict(list)
    for key, text in text_of.items():
        if text:
            keys_of[text].append(key)
    if not keys_of:
        return ""
    phrases = (f"{text} ({', '.join(keys)})" for text, keys in keys_of.items())
    return f"{opening}: {'; '.join(phrases)}."


def _bet_data(shown: Catalogue, key: str, family: str) -> dict[str, Any]:
    bet = shown.bets[key]
    data = bet_data(bet) | {"family": family, "also_called": list(bet.also_called)}
    if key not in shown.prices:
        return data | {"house_edge": None}
    return data | price_data(shown.prices[key])


def catalogue_report(shown: Catalogue) -> Report:
    family_of = {key: family for family, keys in shown.families.items() for key in keys}
    rows = [_row(shown, key) | {"Family": family} for key, family in family_of.items()]
    bets = {key: _bet_data(shown, key, family) for key, family in family_of.items()}
    notes = [
        "'exact bets WORD' lists the bets that a word fits. 'exact bets NAME' prints a bet's file; "
        "'exact sheet NAME' prices it in full."
    ]
    if len(shown.prices) < len(shown.bets):
        notes.append(
            "A bet with no edge shown needs ranks or suits that this shoe does not give, or is "
            "never offered from it."
        )
    return Report(
        title="The catalogue",
        facts=inputs.facts(shown.shoe, shown.tableau),
        parts=[_family_table(shown, family) for family in shown.families],
        data=inputs.data(shown.shoe, shown.tableau) | {"bets": bets},
        notes=notes,
        flat=_table("", rows, list(rows[0])),
    )
