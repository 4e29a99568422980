"""Optimal play at chemin de fer, in which Player chooses on 5 and Banker chooses freely."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from exact.chemin_de_fer.chemin_game import BankerStrategy, Decision, Game, PlayerStrategy, game_of
from exact.common.errors import InputError, argument, quote
from exact.common.numbers import Number, rational, whole
from exact.display.cells import Cell, fraction, percent
from exact.display.report import Report, Table
from exact.display.shown import Shown
from exact.engine.arithmetic import all_deals
from exact.game import inputs
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import (
    PUNTO_BANCO,
    THIRD_CARD_COLUMNS,
    THIRD_CARDS,
    TOTALS,
    Tableau,
    TableauLike,
    as_tableau,
)

_MODELS = {
    1: "each side sees only its own total",
    2: "Banker sees their own two cards, and Player only a total",
    3: "each side sees its own two cards",
}


Cards = tuple[int, int] | None  # None when only the total is seen


@dataclass(frozen=True)
class Chemin(Shown):
    """The value of chemin de fer, and how each side plays it.

    `value` is Player's expected return for each unit bet. `player_draws` has Player's chance of
    drawing on "5", or in model 3 to each pair: "0-5", "1-4" and so on. `banker_draws` has Banker's
    in each `Decision` that can arise. In a `best_reply`, Player's strategy was given.
    """

    shoe: Shoe
    tableau: Tableau
    model: int
    value: Fraction
    player_draws: dict[str, Fraction]
    banker_draws: dict[Decision, Fraction]
    best_reply: bool

    _json = (
        "shoe",
        "tableau?=tableau._variant",
        "model",
        "best_reply",
        "value",
        "player_draws",
        "banker_draws=_decisions",
    )

    @property
    def departures(self) -> dict[Decision, Fraction]:
        """Banker's decisions that differ from the tableau."""
        return {
            seen: chance
            for seen, chance in self.banker_draws.items()
            if chance != self.tableau.banker_draws(seen.total, seen.player_third)
        }

    @property
    def _decisions(self) -> list[dict[str, Any]]:
        departures = self.departures
        return [
            seen._asdict() | {"probability": chance, "differs": seen in departures}
            for seen, chance in self.banker_draws.items()
        ]

    def _report(self) -> Report:
        facts = inputs.facts(self.shoe, self.tableau)
        facts["Model"] = f"{self.model}: {_MODELS[self.model]}"
        notes = ["Even money, no commission, ties push."]
        if self.best_reply:
            title = "Chemin de fer: Banker's best reply"
        else:
            title = "Chemin de fer: optimal play"
            notes.append("Certified: each side's best reply to the other gives exactly this value.")
        return Report(title, facts, [_value(self), _choices(self), _chart(self)], notes)


def chemin(
    shoe: Shoe | None = None,
    *,
    model: int = 3,
    player_draws: Number | None = None,
    tableau: TableauLike = None,
) -> Chemin:
    """Solve chemin de fer, or find Banker's best reply to a given Player.

    In `model` 1 each side sees only its total. In model 2 Banker sees both own cards, and in model
    3 Player does too. `player_draws` fixes Player's chance of drawing on 5, such as "1/2". Banker's
    chart is compared with the tableau, and follows it where the two choices are worth the same.

    >>> chemin(Shoe.decks("inf"), model=1).player_draws
    {'5': Fraction(9, 11)}
    """
    shoe = as_shoe(shoe)
    rules = as_tableau(tableau)
    if rules.player_starts_with is not None:
        raise InputError(
            "Chemin de fer deals every card from the shoe. Leave out player_starts_with."
        )
    model = whole(model, f"The model ({argument('model')})", 1, 3)
    if player_draws is None:
        game = game_of(shoe, model)
        player, banker = _solve(game, rules)
        _certify(game, player, banker)
    else:
        chance = _chance_of_drawing(player_draws)
        game = game_of(shoe, model)
        player = dict.fromkeys(game.draw, chance)
        banker = _best_reply(game, player, rules)
    value = game.against_best_banker(player) / all_deals(shoe.size, shoe.replacement)
    return Chemin(shoe, rules, model, value, player, banker, best_reply=player_draws is not None)


def _chance_of_drawing(given: Number) -> Fraction:
    chance = rational(given, f"The chance of drawing ({argument('player_draws')})")
    if not 0 <= chance <= 1:
        raise InputError(
            f"{quote(given)} is not a chance. Use 0 to 1, as in {argument('player_draws', '1/2')}."
        )
    return chance


def _best_reply(game: Game, player: PlayerStrategy, tableau: Tableau) -> BankerStrategy:
    """Where drawing and standing are worth the same, Banker follows the tableau."""
    banker = {}
    for seen, gap in game.banker_gaps(player).items():
        draws = gap < 0
        if gap == 0:
            draws = tableau.banker_draws(seen.total, seen.player_third)
        banker[seen] = Fraction(draws)
    return banker


def _solve(game: Game, tableau: Tableau) -> tuple[PlayerStrategy, BankerStrategy]:
    """Both optimal strategies, from a linear programme for each side.

    Start from a Player who always stands, and Banker's best reply. Only a few of its decisions can
    be overturned by Player's drawing, so Banker chooses just how often to switch in each of those.
    """
    hands = list(game.draw)
    banker = _best_reply(game, dict.fromkeys(hands, Fraction(0)), tableau)
    gains = list(game.player_gaps(banker).values())
    contested, leads, slopes = [], [], []
    for seen, draws in banker.items():
        lead = abs(game.reply[seen])  # of Banker's choice over the other, while Player stands
        # What each of Player's chances of drawing adds to Banker's gain from the other choice.
        slope = [game.cross[seen][hand] * (1 if draws else -1) for hand in hands]
        if sum(each for each in slope if each > 0) > lead:
            contested.append(seen)
            leads.append(lead)
            slopes.append(slope)

    draws_to = _best_chances(gains, slopes, leads)
    by_hand = [[-slope[index] for slope in slopes] for index in range(len(hands))]
    switches = _best_chances([-lead for lead in leads], by_hand, [-gain for gain in gains])
    for seen, chance in zip(contested, switches, strict=True):
        banker[seen] = abs(banker[seen] - chance)
    return dict(zip(hands, draws_to, strict=True)), banker


def _best_chances(
    gains: Sequence[Fraction | int],
    slopes: Sequence[Sequence[int]],
    leads: Sequence[Fraction | int],
) -> list[Fraction]:
    """The chances x that maximise gains . x, less each regret: max(0, slope . x - lead)."""
    from sympy import Matrix, eye, zeros
    from sympy.solvers.simplex import linprog

    chances, regrets = len(gains), len(leads)
    if not chances:
        return []
    at_most_one = eye(chances).row_join(zeros(chances, regrets))
    regretted = Matrix(regrets, chances, [x for row in slopes for x in row]).row_join(-eye(regrets))
    costs = [*(-gain for gain in gains), *[1] * regrets]
    _, best = linprog(costs, at_most_one.col_join(regretted), [*[1] * chances, *leads])
    return [Fraction(str(chance)) for chance in best[:chances]]


def _certify(game: Game, player: PlayerStrategy, banker: BankerStrategy) -> None:
    """Two strategies are optimal if each holds the other side's best reply to the same value."""
    all_chances = all(0 <= chance <= 1 for chance in [*player.values(), *banker.values()])
    same_value = game.against_best_banker(player) == game.against_best_player(banker)
    if not (all_chances and same_value):
        raise ArithmeticError("The solution failed its certificate. Please report this shoe.")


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
