"""How a report states the shoe and the tableau that it was computed for.

In JSON they speak for themselves: a result lists `"shoe", "tableau?=tableau._variant"`.
"""

from typing import Any

from exact.display.json_format import members
from exact.game.cards import Detail
from exact.game.shoe import Shoe
from exact.game.tableau import PUNTO_BANCO, Tableau, tableau_text


def facts(
    shoe: Shoe | None, tableau: Tableau, given: str = "", needs: Detail = "value"
) -> dict[str, str]:
    """What heads a report. `needs` is the finest detail that its bets and conditions read."""
    said = {}
    if shoe is not None:
        said["Shoe"] = str(shoe)
    if tableau != PUNTO_BANCO:
        said["Tableau"] = tableau_text(tableau)
    if given:
        said["Given"] = given
    return said


def shoe_data(shoe: Shoe) -> dict[str, Any]:  # TO GO, with its last caller
    return dict(members(shoe))


def tableau_data(tableau: Tableau) -> dict[str, Any]:  # TO GO, with its last caller
    return dict(members(tableau))


def data(shoe: Shoe | None, tableau: Tableau, given: str = "") -> dict[str, Any]:  # TO GO
    said = {"shoe": shoe, "tableau": tableau._variant, "given": given}
    return {key: value for key, value in said.items() if value}
