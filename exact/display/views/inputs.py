"""How reports state the shoe and the tableau that they were computed for."""

from typing import Any

from exact.game.cards import KINDS
from exact.game.shoe import Shoe
from exact.game.tableau import PUNTO_BANCO, Tableau, spans


def tableau_text(tableau: Tableau) -> str:
    changes = []
    if tableau.player_starts_with is not None:
        changes.append(f"Player's first card is {tableau.player_starts_with}, not from the shoe")
    if tableau.player_draws_on != PUNTO_BANCO.player_draws_on:
        changes.append(f"Player draws on {spans(tableau.player_draws_on)}")
    if (
        stood := tableau.banker_draws_when_player_stands
    ) != PUNTO_BANCO.banker_draws_when_player_stands:
        changes.append(f"when Player stands, Banker draws on {spans(stood)}")
    for total, against in enumerate(tableau.banker_draws_against):
        if against != PUNTO_BANCO.banker_draws_against[total]:
            changes.append(f"on {total} Banker draws against {spans(against)}")
    return f"punto banco, except that {'; '.join(changes)}" if changes else "punto banco"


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
    rules = "" if tableau == PUNTO_BANCO else tableau_text(tableau)
    said = {"Shoe": str(shoe or ""), "Tableau": rules, "Given": given}
    return {label: fact for label, fact in said.items() if fact}


def data(shoe: Shoe | None, tableau: Tableau, given: str = "") -> dict[str, Any]:
    """`tableau` is present unless it is punto banco, and `given` when something is."""
    said = {
        "shoe": shoe and shoe_data(shoe),
        "tableau": tableau != PUNTO_BANCO and tableau_data(tableau),
        "given": given,
    }
    return {key: value for key, value in said.items() if value}
