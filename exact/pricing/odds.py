"""The odds of one coup."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from exact.bets.bet import Bet, BetLike, as_bet, bet_names, pays_text
from exact.bets.choice import BetsLike, choose_bets
from exact.bets.outcomes import shared_rules, shared_rules_under_way
from exact.common.errors import InputError, argument, located
from exact.common.numbers import Number, Root
from exact.display.cells import Cell, Figure, combinations, decimal, fraction, percent
from exact.display.report import Report, Table
from exact.display.shown import Shown
from exact.engine.winners import winner_counts
from exact.game import inputs
from exact.game.cards import Cards
from exact.game.coup import MOST_CARDS, WINNERS, Results, Winner, parse_results, results_text
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import Tableau, TableauLike, as_tableau
from exact.language.expression import parse_condition
from exact.language.situation import BEFORE_THE_DEAL, Situation
from exact.pricing.price import Price, deals_note, offered_note, price, price_data
from exact.pricing.roads import Road


class Combinations(NamedTuple):
    """Counts of ordered six-card deals (of the whole shoe, if it has fewer cards).

    After earlier results, deals have six cards for each of those coups too.
    """

    banker: int
    player: int
    tie: int
    total: int


@dataclass(frozen=True)
class Odds(Shown):
    """Who wins the coup, and what each bet is worth. `after` holds any earlier results."""

    shoe: Shoe
    tableau: Tableau
    combinations: Combinations
    _situation: Situation = field(default=BEFORE_THE_DEAL, repr=False)
    _prices: tuple[Price, ...] | None = field(default=None, repr=False)
    after: tuple[Winner, ...] = field(default=(), kw_only=True)
    _off_the_top: Odds | None = field(default=None, kw_only=True, repr=False)

    @property
    def banker(self) -> Fraction:
        return Fraction(self.combinations.banker, self.combinations.total)

    @property
    def player(self) -> Fraction:
        return Fraction(self.combinations.player, self.combinations.total)

    @property
    def tie(self) -> Fraction:
        return Fraction(self.combinations.tie, self.combinations.total)

    @property
    def without_ties(self) -> dict[str, Fraction]:
        """Banker's and Player's chances with ties left out. Empty if a tie is certain."""
        banker, player, _, _ = self.combinations
        decided = banker + player
        if not decided:
            return {}
        return {"banker": Fraction(banker, decided), "player": Fraction(player, decided)}

    @property
    def given(self) -> str:
        """What is known of the coup, in words. Empty before the deal."""
        return str(self._situation)

    @cached_property
    def bets(self) -> dict[str, Price]:
        """The bets chosen, by key: "banker", "player" and "tie" by default."""
        prices = self._prices
        if prices is None:  # left until now, so that callers who want only chances do not pay
            prices = _prices(choose_bets(), self.shoe, self.tableau, self._situation)
        return {each.bet.key: each for each in prices}

    def _report(self) -> Report:
        return odds_report(self)


def off_the_top(result: Odds) -> Odds | None:
    """For odds after earlier results, those of the same bets on the shoe's first coup."""
    return result._off_the_top


def odds(
    shoe: Shoe | None = None,
    *,
    bets: BetsLike = None,
    commission: Number | None = None,
    tie_pays: Number | None = None,
    player: Cards | None = None,
    banker: Cards | None = None,
    given: str | None = None,
    after: Results | None = None,
    tableau: TableauLike = None,
) -> Odds:
    """The exact odds of the next coup from a shoe, or of a coup under way.

    Parameters
    ----------
    shoe : Shoe, optional
        Eight fresh decks by default.
    bets : bet or iterable of bets, optional
        Catalogue names, files or `Bet` objects. Banker, Player and Tie by default.
    commission : number or str, optional
        On the bet "banker", as in "4%".
    tie_pays : number or str, optional
        The pay of the bet "tie", as in 9.
    player, banker : str or iterable of cards, optional
        The cards on the table. They are drawn from the shoe as given.
    given : str, optional
        Any condition of the bet language that is known to hold.
    after : str or iterable of str, optional
        Who won the earlier coups from this shoe, whose cards are not known: "BP", "banker tie".
        One or two results can be given for any shoe, and more for a small one.
    tableau : Tableau or path, optional
        Other drawing rules than those of punto banco.

    Returns
    -------
    Odds

    Examples
    --------
    >>> odds(Shoe.parse("TTT444")).banker
    Fraction(3, 10)
    >>> round(float(odds(after="B").banker), 12)
    0.45859625069
    """
    shoe, rules = as_shoe(shoe), as_tableau(tableau)
    situation = BEFORE_THE_DEAL
    if player is not None or banker is not None or given is not None:
        situation = Situation.of(player, banker, given)
    if after is not None:
        road = _road(after, shoe, situation)
        return _odds_after(road, choose_bets(bets, commission, tie_pays), rules)
    if bets is None and commission is None and tie_pays is None:
        return Odds(shoe, rules, _combinations(shoe, rules, situation), situation)

    chosen = choose_bets(bets, commission, tie_pays)
    game = shared_rules_under_way(chosen, rules, shoe, situation)
    combinations = _combinations(shoe, game, situation)
    return Odds(shoe, game, combinations, situation, _prices(chosen, shoe, rules, situation))


def _road(after: Results, shoe: Shoe, situation: Situation) -> Road:
    if situation is not BEFORE_THE_DEAL:
        raise InputError(
            f"{argument('after')} is for a coup not yet dealt. Leave it out, or leave out "
            f"{argument('player')}, {argument('banker')} and {argument('given')}."
        )
    with located(argument("after")):
        return Road(parse_results(after), shoe)


def _odds_after(road: Road, bets: tuple[Bet, ...], tableau: Tableau) -> Odds:
    game = shared_rules(bets, tableau)
    prices = tuple(road.price(bet, tableau) for bet in bets)
    combinations = Combinations(*road.winner_counts(game))
    first = odds(road.shoe, bets=bets, tableau=tableau)
    return Odds(
        road.shoe, game, combinations, _prices=prices, after=road.results, _off_the_top=first
    )


def _combinations(shoe: Shoe, tableau: Tableau, situation: Situation) -> Combinations:
    if situation is BEFORE_THE_DEAL:
        return Combinations(*winner_counts(shoe, tableau))
    wins = (parse_condition("banker.wins"), parse_condition("player.wins"))
    deals = situation.count(wins, shoe, tableau)
    return Combinations(
        banker=deals[True, False],
        player=deals[False, True],
        tie=deals[False, False],
        total=deals.total(),
    )


def _prices(
    bets: tuple[Bet, ...], shoe: Shoe, tableau: Tableau, situation: Situation
) -> tuple[Price, ...]:
    return tuple(price(bet, shoe, tableau, situation) for bet in bets)


def house_edge(
    bet: BetLike,
    shoe: Shoe | None = None,
    *,
    commission: Number | None = None,
    tie_pays: Number | None = None,
    player: Cards | None = None,
    banker: Cards | None = None,
    given: str | None = None,
    tableau: TableauLike = None,
) -> Fraction:
    """A bet's expected loss for each unit staked, pushes included.

    Parameters
    ----------
    bet : str, path or Bet
        A catalogue name, a file or a `Bet`.
    shoe : Shoe, optional
        Eight fresh decks by default.
    commission : number or str, optional
        On the bet "banker", as in "4%".
    tie_pays : number or str, optional
        The pay of the bet "tie", as in 9.
    player, banker : str or iterable of cards, optional
        The cards on the table. They are drawn from the shoe as given.
    given : str, optional
        Any condition of the bet language that is known to hold.
    tableau : Tableau or path, optional
        Other drawing rules than those of punto banco.

    Returns
    -------
    Fraction
        Negative if the bet favours the bettor.

    Examples
    --------
    >>> house_edge("player-pair", Shoe.decks(8))
    Fraction(43, 415)
    """
    (chosen,) = choose_bets(as_bet(bet), commission, tie_pays)
    situation = Situation.of(player, banker, given)
    return price(chosen, as_shoe(shoe), as_tableau(tableau), situation).house_edge


_COMPARED = ["Off the top", "Change"]


def _bet_data(price: Price) -> dict[str, Any]:
    return price_data(price) | {"pay_table": price.bet.pay_table, "offered": price.offered}


def _pay_tables(result: Odds) -> dict[str, str]:
    """The fact that names the pay tables in use, if there are any."""
    bets = [price.bet for price in result.bets.values()]
    named = [f"{bet.pay_table}, for {bet.name}" for bet in bets if bet.pay_table]
    return {"Pay table": "; ".join(named)} if named else {}


def odds_data(result: Odds) -> dict[str, Any]:
    data = inputs.data(result.shoe, result.tableau, result.given)
    if result.after:
        data["after"] = list(result.after)
    return data | {
        "probability": {side: getattr(result, side) for side in WINNERS},
        "without_ties": result.without_ties,
        "combinations": {side: str(count) for side, count in result.combinations._asdict().items()},
        "bets": {key: _bet_data(price) for key, price in result.bets.items()},
    }


def _compared(figure: Fraction, first: Fraction, places: int) -> list[Cell]:
    """The cells under `_COMPARED`, for a figure that is `first` on the shoe's first coup."""
    change = Figure(figure - first, "percent", places, mark="+" if figure > first else "")
    return [percent(first, places), change]


def _chances(result: Odds) -> Table:
    """Earlier results move a chance by about a millionth, which takes more places to show."""
    first = off_the_top(result)
    places = 10 if first else 4
    rows = []
    for side, count in result.combinations._asdict().items():
        chance = Fraction(count, result.combinations.total)
        row = [side.title(), percent(chance, places)]
        if first:
            row += _compared(chance, getattr(first, side), places) if side in WINNERS else ["", ""]
        row += [
            percent(result.without_ties.get(side), places),
            combinations(count),
            fraction(chance),
        ]
        rows.append(row)
    compared = _COMPARED if first else []
    columns = ["Result", "Probability", *compared, "Without ties", "Combinations", "Fraction"]
    return Table("", columns, rows)


def _favours(price: Price) -> str:
    if price.favours_bettor:
        return "** BETTOR **"
    if price.house_edge:
        return "house"
    return "neither"


def _bets(result: Odds) -> Table:
    first = off_the_top(result)
    places = 6 if first else 4
    rows = []
    names = bet_names({key: price.bet for key, price in result.bets.items()})
    for key, price in result.bets.items():
        row = [names[key], pays_text(price.bet), percent(price.house_edge, places)]
        if first:
            row += _compared(price.house_edge, first.bets[key].house_edge, places)
        resolved = percent(price.house_edge_resolved, places)
        rows.append([*row, resolved, decimal(Root(price.variance), 4), _favours(price)])
    compared = _COMPARED if first else []
    columns = ["Bet", "Pays", "House edge", *compared, "Per resolved bet", "Std dev", "Favours"]
    return Table("", columns, rows)


def _notes(result: Odds) -> list[str]:
    if not result.after:
        return [deals_note(result.shoe)]
    if result.shoe.replacement:
        return ["Cards go back, so earlier results tell nothing.", deals_note(result.shoe)]
    cards = min(MOST_CARDS * (len(result.after) + 1), result.shoe.size)
    return [
        "The shoe is as it was before the earlier coups. Their order makes no difference.",
        "Off the top is the shoe's first coup, and a change is in percentage points.",
        f"Combinations are ordered {cards}-card deals that start with those coups.",
    ]


def odds_report(result: Odds) -> Report:
    facts = inputs.facts(result.shoe, result.tableau, result.given) | _pay_tables(result)
    if result.after:
        facts["After"] = results_text(result.after)
    return Report(
        "Odds of the coup under way" if result.given else "Odds of the next coup",
        facts,
        [_chances(result), _bets(result)],
        [*_notes(result), *filter(None, map(offered_note, result.bets.values()))],
        data=odds_data(result),
    )
