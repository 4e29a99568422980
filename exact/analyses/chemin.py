"""Chemin de fer, in which Player chooses on 5 and Banker chooses freely.

Player's expected return is linear in each side's chances of drawing:

    base + sum of p[i] * draw[i] + sum of q[j] * (reply[j] + sum of p[i] * cross[j][i])

for Player's decisions i and Banker's decisions j. The terms come from enumerating the four
tableaux in which each side always or never draws where it has the choice.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from exact.analyses.simplex import maximise
from exact.common.errors import InputError, quote
from exact.common.numbers import Number, rational, whole
from exact.common.shown import Shown
from exact.engine.arithmetic import all_deals
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import NATURAL, TOTALS, VALUES, Tableau, TableauLike, as_tableau
from exact.language.expression import parse_expression
from exact.language.tally import tally

CHOICE = 5  # the total on which Player may draw or stand


class Decision(NamedTuple):
    """What Banker sees. `cards` is None in model 1; `player_third` is None if Player stood."""

    total: int
    cards: tuple[int, int] | None
    player_third: int | None


@dataclass(frozen=True)
class Chemin(Shown):
    """The value to Player, and each side's chance of drawing in each decision that can arise.

    Player's decisions are "5", or in model 3 the pairs "0-5", "1-4" and so on. `best_reply` is
    true when Player's strategy was given, not solved for. `tableau` is what Banker's chart is
    compared with.
    """

    shoe: Shoe
    tableau: Tableau
    model: int
    value: Fraction
    player_draws: dict[str, Fraction]
    banker_draws: dict[Decision, Fraction]
    best_reply: bool

    @property
    def departures(self) -> dict[Decision, Fraction]:
        """Banker's decisions that differ from the tableau."""
        return {
            seen: chance
            for seen, chance in self.banker_draws.items()
            if chance != self.tableau.banker_draws(seen.total, seen.player_third)
        }


def _pair(total: int, lower: int) -> tuple[int, int]:
    return lower, (total - lower) % 10


@dataclass(frozen=True)
class _Game:
    """The terms of the module's formula, in units won over all deals."""

    base: int
    draw: dict[str, int]
    reply: dict[Decision, int]
    cross: dict[Decision, Counter[str]]

    def banker_gaps(self, p: Mapping[str, Fraction]) -> dict[Decision, Fraction]:
        """What Player gains when Banker draws in each decision instead of standing."""
        return {
            j: sum((p[i] * gain for i, gain in self.cross[j].items()), Fraction(self.reply[j]))
            for j in self.reply
        }

    def against_best_banker(self, p: Mapping[str, Fraction]) -> Fraction:
        own = sum((p[i] * gain for i, gain in self.draw.items()), Fraction(self.base))
        return own + sum(gap for gap in self.banker_gaps(p).values() if gap < 0)

    def against_best_player(self, q: Mapping[Decision, Fraction]) -> Fraction:
        gaps = (self.draw[i] + sum(q[j] * self.cross[j][i] for j in q) for i in self.draw)
        fixed = sum((q[j] * self.reply[j] for j in q), Fraction(self.base))
        return fixed + sum(gap for gap in gaps if gap > 0)


def _enumerate(shoe: Shoe, model: int) -> _Game:
    terms = tuple(
        parse_expression(text)
        for text in (
            "player.natural or banker.natural",
            f"(player.initial == {CHOICE}) * (1 + min(player.first_two.values))",
            "banker.initial",
            "min(banker.first_two.values)",
            "player.third.value",
            "player.wins - banker.wins",
        )
    )
    base = 0
    draw: dict[str, int] = defaultdict(int)
    reply: dict[Decision, int] = defaultdict(int)
    cross: dict[Decision, Counter[str]] = defaultdict(Counter)
    # The longest coups go first, so that a short shoe is refused with its worst chance.
    for player_draws, banker_draws in ((True, True), (True, False), (False, True), (False, False)):
        tableau = Tableau(
            player_draws_on=frozenset(range(CHOICE + player_draws)),
            banker_draws_when_player_stands=frozenset(TOTALS if banker_draws else ()),
            banker_draws_against=(frozenset(VALUES if banker_draws else ()),) * NATURAL,
        )
        for key, count in tally(terms, tableau).count(shoe).items():
            natural, on_five, total, lower, third, result = key
            won = count * result
            base += won * (not player_draws and not banker_draws)
            if natural:
                continue
            j = Decision(total, _pair(total, lower) if model > 1 else None, third)
            by_banker, by_player = (1 if side else -1 for side in (banker_draws, player_draws))
            reply[j] += won * by_banker * (not player_draws)
            if on_five:
                i = "{}-{}".format(*_pair(CHOICE, on_five - 1)) if model == 3 else str(CHOICE)
                draw[i] += won * by_player * (not banker_draws)
                cross[j][i] += won * by_player * by_banker
    decisions = sorted(reply, key=lambda j: (*j[:2], (j.player_third is None, j.player_third)))
    return _Game(base, dict(sorted(draw.items())), {j: reply[j] for j in decisions}, cross)


def _best_reply(
    game: _Game, p: Mapping[str, Fraction], tableau: Tableau
) -> dict[Decision, Fraction]:
    """Where drawing and standing are worth the same, Banker follows the tableau."""
    return {
        j: Fraction(gap < 0 if gap else tableau.banker_draws(j.total, j.player_third))
        for j, gap in game.banker_gaps(p).items()
    }


def _solve(game: _Game, tableau: Tableau) -> tuple[dict[str, Fraction], dict[Decision, Fraction]]:
    """Player maximises, less a regret for each decision in which Banker would switch."""
    hands = list(game.draw)
    q = _best_reply(game, dict.fromkeys(hands, Fraction(0)), tableau)
    gains = [game.draw[i] + sum((q[j] * game.cross[j][i] for j in q), Fraction(0)) for i in hands]
    rows = [{place: Fraction(1)} for place in range(len(hands))]
    limits = [Fraction(1)] * len(hands)
    contested = []
    for j in q:
        sign = 1 if q[j] else -1
        slopes = {place: Fraction(sign * game.cross[j][i]) for place, i in enumerate(hands)}
        if sum(slope for slope in slopes.values() if slope > 0) > abs(game.reply[j]):
            rows.append(slopes | {len(gains): Fraction(-1)})
            limits.append(Fraction(abs(game.reply[j])))
            gains.append(Fraction(-1))
            contested.append(j)
    solution, prices = maximise(gains, rows, limits)
    for j, switches in zip(contested, prices[len(hands) :], strict=True):
        q[j] = abs(q[j] - switches)
    return dict(zip(hands, solution, strict=False)), q


def chemin(
    shoe: Shoe | None = None,
    *,
    model: int = 3,
    player_draws: Number | None = None,
    tableau: TableauLike = None,
) -> Chemin:
    """Optimal play at chemin de fer; or Banker's best reply, if `player_draws` on 5 is given.

    In model 1 each side sees only its total; in model 2 Banker sees both own cards; in model 3
    Player does too. The solution is certified: each side's best reply gives the same value.

    >>> chemin(Shoe.decks("inf"), model=1).player_draws
    {'5': Fraction(9, 11)}
    """
    shoe, rules, model = as_shoe(shoe), as_tableau(tableau), whole(model, "The model", 1, 3)
    if rules.player_starts_with is not None:
        raise InputError(
            "Chemin de fer deals every card from the shoe. Leave out player_starts_with."
        )
    chance = None if player_draws is None else rational(player_draws, "The chance of drawing")
    if chance is not None and not 0 <= chance <= 1:
        raise InputError(f"{quote(player_draws)} is not a chance. Use 0 to 1, as in 1/2 or 80%.")
    game = _enumerate(shoe, model)
    if chance is None:
        p, q = _solve(game, rules)
        chances = [*p.values(), *q.values()]
        if game.against_best_banker(p) != game.against_best_player(q) or not (
            0 <= min(chances, default=0) <= max(chances, default=0) <= 1
        ):
            raise ArithmeticError("The solution failed its certificate. Please report this shoe.")
    else:
        p = dict.fromkeys(game.draw, chance)
        q = _best_reply(game, p, rules)
    value = game.against_best_banker(p) / all_deals(shoe.size, shoe.replacement)
    return Chemin(shoe, rules, model, value, p, q, best_reply=chance is not None)
