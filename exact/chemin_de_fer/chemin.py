"""Optimal play at chemin de fer, in which Player chooses on 5 and Banker chooses freely."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from exact.chemin_de_fer.chemin_game import BankerStrategy, Decision, Game, PlayerStrategy, game_of
from exact.chemin_de_fer.simplex import Row, maximise
from exact.common.errors import InputError, argument, quote
from exact.common.numbers import Number, rational, whole
from exact.display.report import Report
from exact.display.shown import Shown
from exact.engine.arithmetic import all_deals
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import Tableau, TableauLike, as_tableau

__all__ = ["Chemin", "Decision", "chemin"]


@dataclass(frozen=True)
class Chemin(Shown):
    """The value of chemin de fer, and how each side plays it.

    Attributes
    ----------
    shoe : Shoe
        The cards that can be dealt.
    tableau : Tableau
        What Banker's chart is compared with.
    model : int
        What each side sees, as in `chemin`.
    value : Fraction
        Player's expected return for each unit bet.
    player_draws : dict
        Player's chance of drawing on "5", or in model 3 to each pair: "0-5", "1-4" and so on.
    banker_draws : dict
        Banker's chance of drawing in each `Decision` that can arise.
    best_reply : bool
        Whether Player's strategy was given, and not solved for.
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

    def _report(self) -> Report:
        from exact.chemin_de_fer.chemin_view import chemin_report

        return chemin_report(self)


def chemin(
    shoe: Shoe | None = None,
    *,
    model: int = 3,
    player_draws: Number | None = None,
    tableau: TableauLike = None,
) -> Chemin:
    """Solve chemin de fer, or find Banker's best reply to a given Player.

    A solution is certified: each side's best reply to the other gives the same value.

    Parameters
    ----------
    shoe : Shoe, optional
        Eight decks by default.
    model : {1, 2, 3}
        In model 1 each side sees only its total. In model 2 Banker sees both own cards, and in
        model 3 Player does too.
    player_draws : number, optional
        Player's chance of drawing on 5, such as "1/2". By default, Player plays optimally.
    tableau : Tableau or path, optional
        The rules that Banker's chart is compared with, and that Banker follows where drawing and
        standing are worth the same. By default, punto banco.

    Returns
    -------
    Chemin

    Examples
    --------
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
    """Both optimal strategies, from one linear programme.

    Start from a Player who always stands, and Banker's best reply. Player maximises the gain from
    drawing, less a regret for each decision in which Banker would then do better to switch. The
    price of a regret's limit is how often Banker does switch.
    """
    hands = list(game.draw)
    always_stands = dict.fromkeys(hands, Fraction(0))
    banker = _best_reply(game, always_stands, tableau)

    # The first variables are Player's chances, each at most 1.
    gains = list(game.player_gaps(banker).values())
    rows: list[Row] = [{variable: Fraction(1)} for variable in range(len(hands))]
    limits = [Fraction(1)] * len(hands)

    # Then comes a regret for each decision that Player's drawing could overturn.
    contested = []
    for seen, draws in banker.items():
        lead = abs(game.reply[seen])  # of Banker's choice over the other, while Player stands
        slopes = _gains_from_switching(game, seen, bool(draws))
        if sum(slope for slope in slopes.values() if slope > 0) > lead:
            regret = len(gains)
            gains.append(Fraction(-1))
            rows.append(slopes | {regret: Fraction(-1)})
            limits.append(Fraction(lead))
            contested.append(seen)

    optimum = maximise(gains, rows, limits)
    player = dict(zip(hands, optimum.values[: len(hands)], strict=True))
    for seen, switches in zip(contested, optimum.prices[len(hands) :], strict=True):
        banker[seen] = abs(banker[seen] - switches)
    return player, banker


def _gains_from_switching(game: Game, seen: Decision, banker_draws: bool) -> Row:
    """How much each of Player's chances of drawing adds to Banker's gain from the other choice."""
    sign = 1 if banker_draws else -1
    crossed = game.cross[seen]
    return {variable: Fraction(sign * crossed[hand]) for variable, hand in enumerate(game.draw)}


def _certify(game: Game, player: PlayerStrategy, banker: BankerStrategy) -> None:
    """Two strategies are optimal if each holds the other side's best reply to the same value."""
    all_chances = all(0 <= chance <= 1 for chance in [*player.values(), *banker.values()])
    same_value = game.against_best_banker(player) == game.against_best_player(banker)
    if not (all_chances and same_value):
        raise ArithmeticError("The solution failed its certificate. Please report this shoe.")
