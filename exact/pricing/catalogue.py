"""The catalogue of bets, priced."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from exact.bets.bet import Bet, families, pays_text, share_text
from exact.bets.choice import choose_bets
from exact.bets.pays import pay_text
from exact.common.errors import InputError
from exact.common.numbers import Number, fraction_text
from exact.common.progress import paced
from exact.display.cells import Cell, percent
from exact.display.json_format import members
from exact.display.report import Report, Table
from exact.game.cards import Cards
from exact.game.coup import Results
from exact.game.shoe import Shoe
from exact.game.tableau import TableauLike
from exact.pricing.known import AboutCoup, Known
from exact.pricing.price import Price


@dataclass(frozen=True)
class Catalogue(AboutCoup):
    """Bets of the catalogue by name, the `prices` of those that have one, and their `families`."""

    bets: dict[str, Bet] = field(hash=False)
    prices: dict[str, Price] = field(hash=False)
    families: dict[str, tuple[str, ...]] = field(hash=False)

    _json = (*AboutCoup._json, "bets=_entries")

    @property
    def _asked(self) -> list[Bet]:
        return [price.bet for price in self.prices.values()]

    @cached_property
    def _family_of(self) -> dict[str, str]:
        return {key: family for family, keys in self.families.items() for key in keys}

    @property
    def _entries(self) -> dict[str, dict[str, Any]]:
        return {
            key: dict(members(self.bets[key]), family=family)
            | (self.prices[key].summary if key in self.prices else {"house_edge": None})
            for key, family in self._family_of.items()
        }

    def _table(self, family: str, keys: Iterable[str]) -> Table:
        rows: list[list[Cell]] = []
        for key in keys:
            bet, price = self.bets[key], self.prices.get(key)
            figures = [_pays(bet, price), percent(price.house_edge if price else None)]
            tables = ", ".join(name for name, _ in bet.pay_tables)
            rows.append([key, *figures, tables, ", ".join(bet.also_called), self._family_of[key]])
        return Table(
            family, ["Bet", "Pays", "House edge", "Pay tables", "Also called", "Family"], rows
        )

    def _report(self) -> Report:
        tables = []
        for family, keys in self.families.items():
            bets = [self.bets[key] for key in keys]
            table = self._table(family, keys).without("Also called").without("Family")
            if not any(bet.pay_tables for bet in bets):
                table = table.without("Pay tables")
            tables.append(replace(table, note=_note(bets)))
        notes = [
            "'exact bets WORD' lists the bets that a word fits. 'exact bets NAME' prints a bet's "
            "file; 'exact sheet NAME' prices it in full."
        ]
        if len(self.prices) < len(self.bets):
            notes.append(
                "A bet with no edge shown needs ranks or suits that this shoe does not give, is "
                "never offered here, or belongs to another game. 'exact odds --bet' says which."
            )
        flat = self._table("", self._family_of)
        return Report("The catalogue", self._facts(), tables, notes, self.warnings, flat=flat)


def catalogue(
    shoe: Shoe | None = None,
    *,
    matching: str | None = None,
    commission: Number | None = None,
    tie_pays: Number | None = None,
    player: Cards | None = None,
    banker: Cards | None = None,
    given: str | None = None,
    after: Results | None = None,
    tableau: TableauLike = None,
) -> Catalogue:
    """The catalogue of bets, each priced in its own game.

    `matching` keeps only the bets with a word that starts this way in their names, family or rule.

    >>> list(catalogue(matching="majestic").prices)
    ['majestic-match-banker', 'majestic-match-player']
    """
    known = Known.of(shoe, tableau, player, banker, given, after)
    shown = families(matching)
    bets = choose_bets([name for names in shown.values() for name in names], commission, tie_pays)
    at_table = list(bets)
    if not known.off_the_top:  # what was seen was seen in one game: the usual one, if there are two
        at_table = [bet for bet in bets if not bet.player_starts_with] or at_table
        known = known.for_bets(at_table)
        if known.tableau.player_starts_with:
            at_table = list(bets)
    known.count(())  # refuses at once what no bet could be priced for
    prices = {}
    for bet in at_table if known.off_the_top else paced(at_table, len(at_table), "bets"):
        with suppress(InputError):  # the report's note gives the possible causes
            prices[bet.key] = known.price(bet)
    return Catalogue(known, {bet.key: bet for bet in bets}, prices, shown)


def _pays(bet: Bet, price: Price | None) -> str:
    """Where the wins are worked out, the largest stands in for their expressions."""
    if all(line.wins is None for line in bet.lines):
        return pays_text(bet)
    lines = price.lines if price else ()
    wins = {line.pays for line in lines if line.pays > 0 and line.probability}
    if not wins:
        return "varies"
    return ("up to " if len(wins) > 1 else "") + pay_text(max(wins))


def _note(bets: list[Bet]) -> str:
    """What the columns leave out. Each text is given once, with the bets that have it."""
    topics: dict[str, Callable[[Bet], object]] = {
        "Also called": lambda bet: ", ".join(bet.also_called),
        "Fee": lambda bet: bet.fee and share_text(bet.fee),
        "Shown at": lambda bet: " ".join(
            f"--set {name}={fraction_text(value)}" for name, value in bet.parameters.items()
        ),
        "Own game": lambda bet: (
            bet.player_starts_with
            and f"Player starts with a {bet.player_starts_with} from outside the shoe"
        ),
    }
    sentences = []
    for topic, text_of in topics.items():
        keys_of = defaultdict(list)
        for bet in bets:
            if text := text_of(bet):
                keys_of[text].append(bet.key)
        if keys_of:
            phrases = (f"{text} ({', '.join(keys)})" for text, keys in keys_of.items())
            sentences.append(f"{topic}: {'; '.join(phrases)}.")
    return " ".join(sentences)
