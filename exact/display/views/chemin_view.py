"""The solution of chemin de fer."""

from fractions import Fraction

from exact.analyses.chemin import Chemin, Decision
from exact.display.registry import view
from exact.display.report import Cell, Report, Table, fraction, percent
from exact.display.views import inputs
from exact.display.views.tableau_view import THIRD_CARD_COLUMNS, THIRD_CARDS
from exact.game.tableau import PUNTO_BANCO, TOTALS

_MODELS = {
    1: "each side sees only its own total",
    2: "Banker sees their own two cards, and Player only a total",
    3: "each side sees its own two cards",
}


def _hand(total: int, cards: tuple[int, int] | None) -> str:
    return f"{total} ({cards[0]}-{cards[1]})" if cards else str(total)


def _chart(solved: Chemin) -> Table:
    departures = solved.departures

    def symbol(seen: Decision) -> str:
        chance = solved.banker_draws.get(seen)
        if chance is None:
            return "-"
        return {Fraction(0): "S", Fraction(1): "D"}.get(chance, "M") + "*" * (seen in departures)

    rows = []
    for total in TOTALS:
        hands = dict.fromkeys(seen.cards for seen in solved.banker_draws if seen.total == total)
        plays = {h: [symbol(Decision(total, h, third)) for third in THIRD_CARDS] for h in hands}
        if len(set(map(tuple, plays.values()))) == 1:  # every hand of this total plays alike
            plays = {None: next(iter(plays.values()))}
        rows += [[_hand(total, hand), *play] for hand, play in plays.items()]
    other = "punto banco" if solved.tableau == PUNTO_BANCO else "the tableau given"
    return Table(
        "Banker, by hand and the value of Player's third card",
        ["Banker", *THIRD_CARD_COLUMNS],
        rows,
        f"D: draws. S: stands. M: mixes. *: differs from {other}. -: never arises.",
    )


@view(Chemin)
def chemin_report(solved: Chemin) -> Report:
    chances = {f"Player draws on {hand}": chance for hand, chance in solved.player_draws.items()}
    for (total, cards, third), chance in solved.banker_draws.items():
        if 0 < chance < 1:
            against = "after Player stands" if third is None else f"against {third}"
            chances[f"Banker draws on {_hand(total, cards)} {against}"] = chance
    rows: list[list[Cell]] = [[name, percent(x), fraction(x)] for name, x in chances.items()]
    tables = [
        Table(
            "",
            ["Value", "Per unit", "Fraction"],
            [["To Player", percent(solved.value), fraction(solved.value)]],
        ),
        Table("", ["Choice", "Chance", "Fraction"], rows),
        _chart(solved),
    ]
    departures = solved.departures
    data = inputs.data(solved.shoe, solved.tableau) | {
        "model": solved.model,
        "best_reply": solved.best_reply,
        "value": solved.value,
        "player_draws": solved.player_draws,
        "banker_draws": [
            seen._asdict() | {"probability": chance, "differs": seen in departures}
            for seen, chance in solved.banker_draws.items()
        ],
    }
    certificate = "Certified: each side's best reply to the other gives exactly this value."
    return Report(
        "Chemin de fer: " + ("Banker's best reply" if solved.best_reply else "optimal play"),
        inputs.facts(solved.shoe, solved.tableau)
        | {"Model": f"{solved.model}: {_MODELS[solved.model]}"},
        tables,
        data,
        ["Even money, no commission, ties push."] + [certificate] * (not solved.best_reply),
    )
