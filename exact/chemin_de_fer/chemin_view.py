"""The solution of chemin de fer."""

from fractions import Fraction
from typing import Any

from exact.chemin_de_fer.chemin import Chemin
from exact.chemin_de_fer.chemin_game import Decision
from exact.display.cells import Cell, fraction, percent
from exact.display.report import Report, Table
from exact.game import inputs
from exact.game.tableau import PUNTO_BANCO, THIRD_CARD_COLUMNS, THIRD_CARDS, TOTALS

_MODELS = {
    1: "each side sees only its own total",
    2: "Banker sees their own two cards, and Player only a total",
    3: "each side sees its own two cards",
}


Cards = tuple[int, int] | None  # None when only the total is seen


def _hand(total: int, cards: Cards) -> str:
    if cards is None:
        return str(total)
    return f"{total} ({cards[0]}-{cards[1]})"


def _symbol(chance: Fraction | None, departs: bool) -> str:
    if chance is None:
        return "-"
    letter = {Fraction(0): "S", Fraction(1): "D"}.get(chance, "M")
    return f"{letter}*" if departs else letter


def _chart_rows(solved: Chemin, total: int) -> list[list[str]]:
    """A row for each hand of this total; or just one, if they all play alike."""
    departures = solved.departures
    hands = dict.fromkeys(seen.cards for seen in solved.banker_draws if seen.total == total)
    plays = {}
    for hand in hands:
        decisions = [Decision(total, hand, third) for third in THIRD_CARDS]
        symbols = [_symbol(solved.banker_draws.get(x), x in departures) for x in decisions]
        plays[hand] = tuple(symbols)
    different_plays = set(plays.values())
    if len(different_plays) == 1:
        return [[str(total), *different_plays.pop()]]
    return [[_hand(total, hand), *play] for hand, play in plays.items()]


def _chart(solved: Chemin) -> Table:
    other = "punto banco" if solved.tableau == PUNTO_BANCO else "the tableau given"
    return Table(
        title="Banker, by hand and the value of Player's third card",
        columns=["Banker", *THIRD_CARD_COLUMNS],
        rows=[row for total in TOTALS for row in _chart_rows(solved, total)],
        note=f"D: draws. S: stands. M: mixes. *: differs from {other}. -: never arises.",
    )


def _choices(solved: Chemin) -> Table:
    """Player's chances of drawing, and Banker's wherever Banker mixes."""
    chances = {f"Player draws on {hand}": chance for hand, chance in solved.player_draws.items()}
    for (total, cards, third), chance in solved.banker_draws.items():
        if 0 < chance < 1:
            against = "after Player stands" if third is None else f"against {third}"
            chances[f"Banker draws on {_hand(total, cards)} {against}"] = chance
    rows: list[list[Cell]] = [[name, percent(x), fraction(x)] for name, x in chances.items()]
    return Table("", ["Choice", "Chance", "Fraction"], rows)


def _value(solved: Chemin) -> Table:
    row = ["To Player", percent(solved.value), fraction(solved.value)]
    return Table("", ["Value", "Per unit", "Fraction"], [row])


def _data(solved: Chemin) -> dict[str, Any]:
    departures = solved.departures
    banker_draws = [
        seen._asdict() | {"probability": chance, "differs": seen in departures}
        for seen, chance in solved.banker_draws.items()
    ]
    return inputs.data(solved.shoe, solved.tableau) | {
        "model": solved.model,
        "best_reply": solved.best_reply,
        "value": solved.value,
        "player_draws": solved.player_draws,
        "banker_draws": banker_draws,
    }


def chemin_report(solved: Chemin) -> Report:
    facts = inputs.facts(solved.shoe, solved.tableau)
    facts["Model"] = f"{solved.model}: {_MODELS[solved.model]}"
    notes = ["Even money, no commission, ties push."]
    if solved.best_reply:
        title = "Chemin de fer: Banker's best reply"
    else:
        title = "Chemin de fer: optimal play"
        notes.append("Certified: each side's best reply to the other gives exactly this value.")
    tables = [_value(solved), _choices(solved), _chart(solved)]
    return Report(title, facts, tables, notes, data=_data(solved))
