"""One coup, step by step."""

from exact.display.report import Report, Table
from exact.game.coup import Coup, Hand


def hand_data(hand: Hand) -> dict[str, object]:
    cards = list(map(str, hand.cards))
    return {"cards": cards, "initial": hand.initial, "total": hand.total, "natural": hand.natural}


def coup_report(played: Coup) -> Report:
    low, high = sorted([played.player.total, played.banker.total])
    result = "Tie" if played.winner == "tie" else f"{played.winner.title()} wins"
    hands = {"player": played.player, "banker": played.banker}
    unused = list(map(str, played.unused))
    totals = Table(
        "",
        ["Hand", "Cards", "Total", "Result"],
        [
            [
                side.title(),
                str(hand),
                hand.total,
                {side: "wins", "tie": "tie"}.get(played.winner, "loses"),
            ]
            for side, hand in hands.items()
        ],
    )
    steps = Table("", ["Step", "What happens"], list(enumerate(played.steps, 1)))
    data = {"winner": played.winner, **{side: hand_data(hand) for side, hand in hands.items()}}
    return Report(
        f"{result} {high}-{low}",
        {},
        [steps, totals],
        [f"Not dealt in this coup: {' '.join(unused)}."] if unused else [],
        flat=totals,
        data=data | {"steps": played.steps, "unused": unused},
    )
