"""Optimal play at chemin de fer, in which Player chooses on 5 and Banker chooses freely.

Player's expected return is linear in each side's chances of drawing. With p[hand] for each of
Player's decisions and q[seen] for each of Banker's, it is

    base + sum of p[hand] * draw[hand]
         + sum of q[seen] * (reply[seen] + sum of p[hand] * cross[seen][hand])

The terms come from enumerating the four tableaux in which each side always or never draws where it
has the choice.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from operator import mul
from typing import Any, NamedTuple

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
    VALUES,
    Tableau,
    TableauLike,
    as_tableau,
)
from exact.language.expression import parse_expression
from exact.language.tally import tally

CHOICE = 5  # the total on which Player may draw or stand

_MODELS = {
    1: "each side sees only its own total",
    2: "Banker sees their own two cards, and Player only a total",
    3: "each side sees its own two cards",
}
# All that matters of a coup. The second is 0 if Player has no choice.
_FACTS = (
    "player.natural or banker.natural",
    f"(player.initial == {CHOICE}) * (1 + min(player.first_two.values))",
    "banker.initial",
    "min(banker.first_two.values)",
    "player.third.value",
    "player.wins - banker.wins",
)


class Decision(NamedTuple):
    """What Banker sees when choosing whether to draw at chemin de fer.

    That is the two-card `total`; the values of those `cards`, the lower first, but in model 1; and
    the value of Player's third card, or None if Player stood.
    """

    total: int
    cards: tuple[int, int] | None
    player_third: int | None


# A strategy is a chance of drawing in each decision.
PlayerStrategy = dict[str, Fraction]
BankerStrategy = dict[Decision, Fraction]
_Chances = tuple[list[Fraction], list[Fraction]]  # of Player's draws, and of Banker's switches


@dataclass(frozen=True)
class Game:
    """The terms of the module's formula, in units that Player wins over all deals."""

    base: int
    draw: dict[str, int]
    reply: dict[Decision, int]
    cross: dict[Decision, Counter[str]]

    def banker_gaps(self, player: PlayerStrategy) -> dict[Decision, Fraction]:
        """What Player gains when Banker draws in each decision instead of standing."""
        return {
            seen: sum((player[hand] * x for hand, x in self.cross[seen].items()), Fraction(reply))
            for seen, reply in self.reply.items()
        }

    def player_gaps(self, banker: BankerStrategy) -> dict[str, Fraction]:
        """What Player gains by drawing to each hand instead of standing."""
        return {
            hand: sum((x * self.cross[seen][hand] for seen, x in banker.items()), Fraction(draw))
            for hand, draw in self.draw.items()
        }

    def against_best_banker(self, player: PlayerStrategy) -> Fraction:
        """What Player wins with this strategy if Banker replies as well as possible."""
        from_drawing = sum(player[hand] * gain for hand, gain in self.draw.items())
        from_replies = sum(gap for gap in self.banker_gaps(player).values() if gap < 0)
        return Fraction(self.base) + from_drawing + from_replies

    def against_best_player(self, banker: BankerStrategy) -> Fraction:
        """What Player wins against this strategy by replying as well as possible."""
        from_replies = sum(chance * self.reply[seen] for seen, chance in banker.items())
        from_drawing = sum(gap for gap in self.player_gaps(banker).values() if gap > 0)
        return Fraction(self.base) + from_replies + from_drawing


def _game(shoe: Shoe, model: int) -> Game:
    """Enumerate the terms, for what each side sees. Each is a difference: drawing less standing."""
    base = 0
    draw: dict[str, int] = defaultdict(int)
    reply: dict[Decision, int] = {}
    cross: dict[Decision, Counter[str]] = defaultdict(Counter)
    terms, sign = tuple(map(parse_expression, _FACTS)), {True: 1, False: -1}
    # The longest coups go first, so that a short shoe is refused with its worst chance.
    for player_draws, banker_draws in product((True, False), repeat=2):
        coups = tally(terms, _pure_tableau(player_draws, banker_draws)).count(shoe)
        for (natural, choice, total, lower, third, result), deals in coups.items():
            won = deals * result
            if not player_draws and not banker_draws:
                base += won
            if natural:
                continue
            seen = Decision(total, (lower, (total - lower) % 10) if model > 1 else None, third)
            reply.setdefault(seen, 0)  # some decisions arise only if Player draws on 5
            if not player_draws:
                reply[seen] += sign[banker_draws] * won
            if choice:
                hand = f"{choice - 1}-{(CHOICE - choice + 1) % 10}" if model == 3 else str(CHOICE)
                cross[seen][hand] += sign[player_draws] * sign[banker_draws] * won
                if not banker_draws:
                    draw[hand] += sign[player_draws] * won
    in_order = sorted(reply, key=lambda x: (x.total, x.cards, THIRD_CARDS.index(x.player_third)))
    return Game(base, dict(sorted(draw.items())), {seen: reply[seen] for seen in in_order}, cross)


def _pure_tableau(player_draws: bool, banker_draws: bool) -> Tableau:
    """The rules by which each side always draws, or never does, where it has the choice."""
    totals, against = (TOTALS, VALUES) if banker_draws else ((), ())
    return Tableau(
        player_draws_on=frozenset(range(CHOICE + player_draws)),
        banker_draws_when_player_stands=frozenset(totals),
        banker_draws_against=(frozenset(against),) * len(TOTALS),
    )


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
        *("shoe", "tableau?=tableau._variant", "model", "best_reply", "value", "player_draws"),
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
        row = ["To Player", percent(self.value), fraction(self.value)]
        value = Table("", ["Value", "Per unit", "Fraction"], [row])
        return Report(title, facts, [value, _choices(self), _chart(self)], notes)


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
    game = _game(shoe, model)
    if player_draws is None:
        player, banker = _solve(game, rules)
    else:
        player = dict.fromkeys(game.draw, _chance_of_drawing(player_draws))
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
    return {
        seen: Fraction(gap < 0 if gap else tableau.banker_draws(seen.total, seen.player_third))
        for seen, gap in game.banker_gaps(player).items()
    }


def _solve(game: Game, tableau: Tableau) -> tuple[PlayerStrategy, BankerStrategy]:
    """Both optimal strategies: each holds the other side's best reply to the same value.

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

    for solver in (_with_one_mix, _by_programmes):
        draws_to, switches = solver(gains, slopes, leads)
        player = dict(zip(hands, draws_to, strict=True))
        reply = banker | {x: abs(banker[x] - y) for x, y in zip(contested, switches, strict=True)}
        all_chances = all(0 <= chance <= 1 for chance in draws_to + switches)
        if all_chances and game.against_best_banker(player) == game.against_best_player(reply):
            return player, reply
    raise ArithmeticError("The solution failed its certificate. Please report this shoe.")


def _with_one_mix(gains: list[Fraction], slopes: list[list[int]], leads: list[int]) -> _Chances:
    """The best play in which each side mixes in one decision at most.

    It is optimal in ordinary shoes, and spares them the time that sympy takes to load.
    """

    def regrets(draws: Sequence[Any]) -> list[Any]:
        return [sum(map(mul, slope, draws)) - x for slope, x in zip(slopes, leads, strict=True)]

    def worth(draws: Sequence[Any]) -> Any:
        return sum(map(mul, gains, draws)) - sum(max(0, regret) for regret in regrets(draws))

    pure = max(product((0, 1), repeat=len(gains)), key=worth)
    # Or else one hand draws just so often that Banker is indifferent in one decision.
    tried: list[tuple[Sequence[Any], int, int | None]] = [(pure, 0, None)]
    for (index, regret), hand in product(enumerate(regrets(pure)), range(len(pure))):
        if (
            slopes[index][hand]
            and 0 < (chance := pure[hand] - Fraction(regret, slopes[index][hand])) < 1
        ):
            tried.append(((*pure[:hand], chance, *pure[hand + 1 :]), hand, index))
    draws, hand, mixed = max(tried, key=lambda each: worth(each[0]))
    switches = [Fraction(regret > 0) for regret in regrets(draws)]
    if mixed is not None:  # Banker's mix does the same for that hand
        against = sum(switch * slope[hand] for switch, slope in zip(switches, slopes, strict=True))
        switches[mixed] = (gains[hand] - against) / slopes[mixed][hand]
    return list(map(Fraction, draws)), switches


def _by_programmes(gains: list[Fraction], slopes: list[list[int]], leads: list[int]) -> _Chances:
    """A linear programme for each side."""
    by_hand = [[-slope[index] for slope in slopes] for index in range(len(gains))]
    switches = _best_chances([-lead for lead in leads], by_hand, [-gain for gain in gains])
    return _best_chances(gains, slopes, leads), switches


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


def _hand(total: int, cards: tuple[int, int] | None) -> str:
    return f"{total} ({cards[0]}-{cards[1]})" if cards else str(total)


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
