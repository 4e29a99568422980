"""The drawing chart, and one coup."""

from exact.display.report import Report, Table
from exact.display.views.inputs import tableau_data, tableau_text
from exact.game.coup import Coup, Hand
from exact.game.tableau import TOTALS, VALUES, Tableau, spans

THIRD_CARDS = (*VALUES, None)
THIRD_CARD_COLUMNS = [*map(str, VALUES), "Stood"]


def tableau(rules: Tableau) -> Report:
    chart = Table(
        "Banker, by two-card total and the value of Player's third card",
        ["Banker", *THIRD_CARD_COLUMNS],
        [[str(t), *("SD"[rules.banker_draws(t, third)] for third in THIRD_CARDS)] for t in TOTALS],
        "D: draws. S: stands. The last column is for when Player stood.",
    )
    by_card = Table(
        "The same, by Player's third card",
        ["Player's third card", "Banker draws on"],
        [
            [label, spans(total for total in TOTALS if rules.banker_draws(total, third))]
            for label, third in zip(THIRD_CARD_COLUMNS, THIRD_CARDS, strict=True)
        ],
    )
    stands = spans(set(TOTALS) - rules.player_draws_on)
    said = {
        "Rules": tableau_text(rules),
        "Naturals": "a two-card 8 or 9 on either side ends the coup",
        "Player": f"draws on {spans(rules.player_draws_on)} and stands on {stands}",
    }
    return Report("The tableau", said, [chart, by_card], tableau_data(rules), flat=chart)


def _hand(hand: Hand) -> dict[str, object]:
    cards = list(map(str, hand.cards))
    return {"cards": cards, "initial": hand.initial, "total": hand.total, "natural": hand.natural}


def coup(played: Coup) -> Report:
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
    data = {"winner": played.winner, **{side: _hand(hand) for side, hand in hands.items()}}
    return Report(
        f"{result} {high}-{low}",
        {},
        [steps, totals],
        data | {"steps": played.steps, "unused": unused},
        [f"Not dealt in this coup: {' '.join(unused)}."] if unused else [],
        flat=totals,
    )
