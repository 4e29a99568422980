"""Coups that are given as Python objects, as the records that a log would have for them."""

from typing import Any

from exact.game.cards import Card, cards_text
from exact.game.coup import Coup
from exact.logs.card_words import count_cards
from exact.logs.log_words import read_winner
from exact.logs.logged_coup import LoggedCoup
from exact.reading.records import cell_text


def _logged_record(coup: LoggedCoup) -> dict[str, Any]:
    # Bets are not read again. A column for them draws the warning that says so.
    bets: dict[str, Any] = {"bets": len(coup.wagers)} if coup.wagers else {}
    return bets | {
        "table": coup.table,
        "shoe": coup.shoe,
        "coup": coup.number,
        "burned_before": cards_text(coup.burned),
        "player_cards": cards_text(coup.player),
        "banker_cards": cards_text(coup.banker),
        "player_total": coup.player_total,
        "banker_total": coup.banker_total,
        "result": coup.winner,
        "event": "new shoe" if coup.starts_shoe else "coup",
    }


def _is_hand(item: object) -> bool:
    return isinstance(item, list | tuple) or count_cards(cell_text(item)) > 1


def coup_record(item: Any) -> Any:
    """A pair is Player's hand, then Banker's, and may be followed by the result."""
    item = getattr(item, "logged", item)
    if isinstance(item, LoggedCoup):
        return _logged_record(item)
    if isinstance(getattr(item, "coup", None), Coup) and hasattr(item, "shoe"):  # a test vector
        dealt = cards_text(item.coup.from_shoe)
        return {"shoe": item.shoe, "case": item.case, "shoe_order": dealt, **coup_record(item.coup)}
    if isinstance(item, Coup):
        return {"player_cards": str(item.player), "banker_cards": str(item.banker)}
    if isinstance(item, Card):
        return str(item)
    if not isinstance(item, list | tuple) or len(item) not in (2, 3):
        return item
    ends_well = len(item) == 2 or read_winner(cell_text(item[2]))
    if ends_well and _is_hand(item[0]) and _is_hand(item[1]):
        return dict(zip(("player_cards", "banker_cards", "result"), item, strict=False))
    return item
