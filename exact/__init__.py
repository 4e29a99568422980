"""Exact baccarat odds for any shoe and any bet.

>>> import exact
>>> exact.odds(exact.Shoe.parse("TTT444")).tie
Fraction(1, 5)
"""

from importlib import import_module
from typing import TYPE_CHECKING

from exact.common.shown import Shown
from exact.common.version import VERSION as __version__  # noqa: F401

if TYPE_CHECKING:
    from exact.analyses.batch_pricing import BatchEdges, BatchOdds, batch_edges, batch_odds
    from exact.analyses.chemin import Chemin, chemin
    from exact.analyses.counting.depth import Count, count
    from exact.analyses.counting.simulate import Simulation, simulate
    from exact.analyses.counting.systems import BestTags, best_tags
    from exact.analyses.foresight import Foresight, foresight
    from exact.analyses.formula import Formula, formula, polynomial
    from exact.analyses.grid import Grid, grid
    from exact.analyses.odds import Odds, house_edge, odds
    from exact.analyses.price import Catalogue, Price, catalogue
    from exact.analyses.sheet import Sheet, sheet
    from exact.bets.bet import Bet, Line
    from exact.common.errors import InputError
    from exact.common.numbers import Estimate
    from exact.display.export import write_tables
    from exact.display.plots import plot
    from exact.display.render import render
    from exact.files.logs.hand_log import HandLog, read_log
    from exact.files.logs.track import Track, track
    from exact.files.shoes.batch import Batch, batch
    from exact.files.shoes.shoe_file import ShoeFile, read_shoes
    from exact.game.coup import Coup, deal
    from exact.game.shoe import Shoe
    from exact.game.tableau import Tableau
    from exact.published.tables import (
        PublishedTable,
        TableCheck,
        TableList,
        check_tables,
        table,
        tables,
    )

# Each name is loaded when first used, so that a command pays only for what it runs.
_MODULES = {
    "common.errors": "InputError",
    "common.numbers": "Estimate",
    "game.shoe": "Shoe",
    "game.tableau": "Tableau",
    "game.coup": "Coup deal",
    "bets.bet": "Bet Line",
    "analyses.price": "Catalogue Price catalogue",
    "analyses.odds": "Odds house_edge odds",
    "analyses.batch_pricing": "BatchEdges BatchOdds batch_edges batch_odds",
    "analyses.sheet": "Sheet sheet",
    "analyses.grid": "Grid grid",
    "analyses.formula": "Formula formula polynomial",
    "analyses.foresight": "Foresight foresight",
    "analyses.chemin": "Chemin chemin",
    "analyses.counting.systems": "BestTags best_tags",
    "analyses.counting.depth": "Count count",
    "analyses.counting.simulate": "Simulation simulate",
    "published.tables": "PublishedTable TableCheck TableList check_tables table tables",
    "display.export": "write_tables",
    "files.shoes.shoe_file": "ShoeFile read_shoes",
    "files.logs.hand_log": "HandLog read_log",
    "files.shoes.batch": "Batch batch",
    "files.logs.track": "Track track",
    "display.plots": "plot",
    "display.render": "render",
}

__all__ = [
    "Batch",
    "BatchEdges",
    "BatchOdds",
    "BestTags",
    "Bet",
    "Catalogue",
    "Chemin",
    "Count",
    "Coup",
    "Estimate",
    "Foresight",
    "Formula",
    "Grid",
    "HandLog",
    "InputError",
    "Line",
    "Odds",
    "Price",
    "PublishedTable",
    "Sheet",
    "Shoe",
    "ShoeFile",
    "Simulation",
    "TableCheck",
    "TableList",
    "Tableau",
    "Track",
    "batch",
    "batch_edges",
    "batch_odds",
    "best_tags",
    "catalogue",
    "check_tables",
    "chemin",
    "count",
    "deal",
    "foresight",
    "formula",
    "grid",
    "house_edge",
    "odds",
    "plot",
    "polynomial",
    "read_log",
    "read_shoes",
    "render",
    "sheet",
    "simulate",
    "table",
    "tables",
    "track",
    "write_tables",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names.split():
                globals()[name] = getattr(import_module(f"exact.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module 'exact' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def _render(result: Shown, format: str) -> str:
    from exact.display.render import render

    return render(result, format)


Shown._render = _render
