"""Putting the page together: its sources in `web/`, and the data that they work from."""

from __future__ import annotations

import base64
import hashlib
import json
import re
from importlib.resources import files
from string import Template

from exact.bets.choice import MAIN_BETS, BetsLike, choose_bets
from exact.bets.outcomes import one_game
from exact.calculator.bet_data import bets_data
from exact.calculator.game_data import LIMITS, Data, notation_data, rules_data, shoe_data
from exact.calculator.refusals import refusals
from exact.common.numbers import Number
from exact.common.version import VERSION
from exact.engine.winners import require_playable
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import TableauLike, as_tableau

USUAL_BETS = (
    *MAIN_BETS,
    "player-pair",
    "banker-pair",
    "either-pair",
    "lucky-6",
    "dragon-7",
    "panda-8",
    "dragon-bonus-player",
    "dragon-bonus-banker",
    "big",
    "small",
)

_STYLES = ("base.css", "dealing.css", "figures.css")
_MAIN_SCRIPT = "main.js"
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+\.js)";\n', re.MULTILINE)


def page(
    shoe: Shoe | None = None,
    *,
    bets: BetsLike = None,
    commission: Number | None = None,
    tie_pays: Number | None = None,
    tableau: TableauLike = None,
) -> str:
    """An exact calculator that runs in a browser, with no server and no network.

    Parameters
    ----------
    shoe : Shoe, optional
        The shoe that the page starts with. By default, eight decks.
    bets : bet or iterable of bets, optional
        Catalogue names, TOML files or `Bet` objects. They may read values and ranks, but not
        suits or lucky cards. By default, the main bets and the commonest side bets.
    commission : number, optional
        The commission on the bet "banker", such as "4%".
    tie_pays : number, optional
        The pay of the bet "tie".
    tableau : Tableau or path, optional
        The drawing rules. By default, punto banco.

    Returns
    -------
    str
        The whole page, to be saved as an HTML file. It is ASCII, so any encoding will do.

    Examples
    --------
    >>> html = page(Shoe.decks(6), bets=["banker", "dragon-7"])
    >>> html.splitlines()[0]
    '<!doctype html>'
    """
    shoe = as_shoe(shoe)
    if bets is None:
        bets = USUAL_BETS
    chosen = choose_bets(bets, commission, tie_pays)
    rules = one_game(chosen, as_tableau(tableau))
    require_playable(shoe, rules)
    data = {
        "shoe": shoe_data(shoe),
        "notation": notation_data(),
        "limits": LIMITS,
        "refusals": refusals(rules),
        "rules": rules_data(rules),
        **bets_data(chosen, rules),
    }
    return _html(data)


def _html(data: Data) -> str:
    style = "\n".join(map(_source, _STYLES))
    script = _joined_script()
    # With no "<" in it, no name in a bet file can end the element that holds the data.
    data_text = json.dumps(data, separators=(",", ":")).replace("<", r"\u003c")
    scripts = (
        f'<script type="application/json" id="data">{data_text}</script>\n'
        f'<script type="module">{script}</script>'
    )
    # A blank that stands for whole elements is in a comment, which keeps the source valid HTML.
    template = re.sub(r"<!-- (\$\w+) -->", r"\1", _source("page.html"))
    return Template(template).substitute(
        version=VERSION,
        policy=_security_policy(style, script),
        style=f"<style>{style}</style>",
        scripts=scripts,
    )


def _source(name: str) -> str:
    return files("exact.calculator").joinpath("web", name).read_text("ascii")


def _joined_script() -> str:
    """The script's modules as one, each after those that it imports. They share one scope."""
    modules: dict[str, str] = {}

    def add(name: str) -> None:
        source = _source(name)
        for imported in _IMPORT.findall(source):
            if imported not in modules:
                add(imported)
        modules[name] = _IMPORT.sub("", source)

    add(_MAIN_SCRIPT)
    return "\n".join(modules.values())


def _security_policy(style: str, script: str) -> str:
    """Has the browser block every request, and every style or script but the page's own."""
    directives = [
        "default-src 'none'",
        "img-src data:",
        f"style-src {_fingerprint(style)}",
        f"script-src {_fingerprint(script)}",
        "base-uri 'none'",
        "form-action 'none'",
    ]
    return "; ".join(directives)


def _fingerprint(text: str) -> str:
    digest = hashlib.sha256(text.encode()).digest()
    return f"'sha256-{base64.b64encode(digest).decode()}'"
