"""The cards, the shoe and the tableau, as the data that `web/data.js` describes."""

from dataclasses import replace
from typing import Any

from exact.bets.pays import MAX_PAY, PAY_WORDS
from exact.game.cards import (
    DETAILS,
    KINDS,
    MAX_COUNT,
    MAX_TEXT,
    PLURALS,
    SHORT,
    SPELLINGS,
    SUIT_WORDS,
    Card,
)
from exact.game.coup import FEWEST_CARDS, MOST_CARDS, Coup, deal, outside_cards, winner_of
from exact.game.shoe import INFINITE, MAX_DECKS, Shoe
from exact.game.tableau import PUNTO_BANCO, TOTALS, VALUES, Tableau

Data = dict[str, Any]

LIMITS = {"count": MAX_COUNT, "decks": MAX_DECKS, "pay": MAX_PAY, "text": MAX_TEXT}


def shoe_data(shoe: Shoe) -> Data:
    return {"counts": [str(count) for count in shoe.counts], "replacement": shoe.replacement}


def notation_data() -> Data:
    """Every card, and the ways to write cards, decks and pays."""
    kinds = {detail: [str(card) for card in cards] for detail, cards in KINDS.items()}
    return {
        "cards": {str(card): _card_data(card) for card in SPELLINGS.values()},
        "kinds": kinds,
        "spellings": {spelling: str(card) for spelling, card in SPELLINGS.items()},
        "short": list(SHORT),
        "plurals": list(PLURALS),
        "suitWords": SUIT_WORDS,
        "infinite": list(INFINITE),
        "payWords": {word: str(pay) for word, pay in PAY_WORDS.items()},
    }


def _card_data(card: Card) -> Data:
    places = {}
    for detail in DETAILS:
        kind = card.blurred(detail)
        if kind in KINDS[detail]:
            places[detail] = KINDS[detail].index(kind)
    return {
        "text": str(card),
        "value": card.value,
        "rank": card.rank,
        "detail": card.detail,
        "places": places,
    }


def rules_data(tableau: Tableau) -> Data:
    """The tableau as tables of moves. Each is found by dealing a coup, so no rule stands here."""
    outside = outside_cards(tableau)
    opening = ["player", "banker", "player", "banker"]
    drawing = replace(tableau, player_starts_with=None)
    return {
        "name": _rules_name(tableau),
        "playerStartsWith": [str(card) for card in outside],
        "opening": opening[len(outside) : FEWEST_CARDS],
        "mostCards": MOST_CARDS,
        "afterOpening": _moves_after_opening(drawing),
        "afterPlayerDraws": _moves_after_player_draws(drawing),
        "winners": [[winner_of(player, banker) for banker in VALUES] for player in VALUES],
    }


def _rules_name(tableau: Tableau) -> str:
    name = "punto banco"
    if replace(tableau, player_starts_with=None) != PUNTO_BANCO:
        name = "not those of punto banco"
    for card in outside_cards(tableau):
        name += f"; Player starts with {card}, which is not from the shoe"
    return name


def _moves_after_opening(tableau: Tableau) -> list[list[Data]]:
    """What follows two cards each, by Player's total and then Banker's."""
    table = []
    for player in VALUES:
        coups = [_coup(player, banker, 0, tableau) for banker in VALUES]
        table.append([_first_move(coup) for coup in coups])
    return table


def _moves_after_player_draws(tableau: Tableau) -> list[list[Data]]:
    """What follows Player's third card, by Banker's total and then that card's value."""
    if not tableau.player_draws_on:
        return []
    player = min(tableau.player_draws_on)
    table = []
    for banker in TOTALS:
        coups = [_coup(player, banker, third, tableau) for third in VALUES]
        table.append([_banker_move(coup, _decisions(coup)[1:]) for coup in coups])
    return table


def _coup(player: int, banker: int, fifth_card: int, tableau: Tableau) -> Coup:
    """A coup that opens with these totals."""
    return deal([player, banker, 0, 0, fifth_card, 0], tableau=tableau)


def _first_move(coup: Coup) -> Data:
    if len(coup.player.cards) == 3:
        return {"draws": "player", "reasons": _decisions(coup)[:1]}
    return _banker_move(coup, _decisions(coup))


def _banker_move(coup: Coup, reasons: list[str]) -> Data:
    if len(coup.banker.cards) == 3:
        return {"draws": "banker", "reasons": reasons}
    return {"draws": None, "reasons": reasons}


def _decisions(coup: Coup) -> list[str]:
    """The coup's steps after the two that deal the hands, without the cards that were drawn."""
    sentences = []
    for step in coup.steps[2:]:
        decision = step.removesuffix(".").partition(" and gets ")[0]
        sentences.append(f"{decision}.")
    return sentences
