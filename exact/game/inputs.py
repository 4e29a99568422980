"""How reports state the shoe and the tableau that they were computed for."""

from typing import Any

from exact.game.cards import KINDS
from exact.game.shoe import Shoe
from exact.game.tableau import PUNTO_BANCO, Tableau, spans


def tableau_text(tableau: Tableau) -> str:
    """The rules, as their departures from punto banco."""
    changes = []
    if tableau.player_starts_with is not None:
        changes.append(f"Player's first card is {tableau.player_starts_with}, not from the shoe")
    if tableau.player_draws_on != PUNTO_BANCO.player_draws_on:
        changes.append(f"Player draws on {spans(tableau.player_draws_on)}")
    stood = tableau.banker_draws_when_player_stands
    if stood != PUNTO_BANCO.banker_draws_when_player_stands:
        changes.append(f"when Player stands, Banker draws on {spans(stood)}")
    for total, against in enumerate(tableau.banker_draws_against):
        if against != PUNTO_BANCO.banker_draws_against[total]:
            changes.append(f"on {total} Banker draws against {spans(against)}")
    if not changes:
        return "punto banco"
    return f"punto banco, except that {'; '.join(changes)}"


def tableau_data(tableau: Tableau) -> dict[str, Any]:
    rules: dict[str, Any] = {
        "player_draws_on": sorted(tableau.player_draws_on),
        "banker_draws_when_player_stands": sorted(tableau.banker_draws_when_player_stands),
        "banker_draws_against": dict(enumerate(map(sorted, tableau.banker_draws_against))),
    }
    if tableau.player_starts_with is not None:
        rules["player_starts_with"] = str(tableau.player_starts_with)
    return rules


def shoe_data(shoe: Shoe) -> dict[str, Any]:
    return {
        "size": shoe.size,
        "known_by": shoe.known_by,
        "replacement": shoe.replacement,
        "counts": dict(zip(map(str, KINDS[shoe.known_by]), shoe.counts, strict=True)),
    }


def facts(shoe: Shoe | None, tableau: Tableau, given: str = "") -> dict[str, str]:
    """What heads a report. Punto banco goes without saying."""
    said = {}
    if shoe is not None:
        said["Shoe"] = str(shoe)
    if tableau != PUNTO_BANCO:
        said["Tableau"] = tableau_text(tableau)
    if given:
        said["Given"] = given
    return said


def data(shoe: Shoe | None, tableau: Tableau, given: str = "") -> dict[str, Any]:
    """The same facts, for JSON."""
    said: dict[str, Any] = {}
    if shoe is not None:
        said["shoe"] = shoe_data(shoe)
    if tableau != PUNTO_BANCO:
        said["tableau"] = tableau_data(tableau)
    if given:
        said["given"] = given
    return said
