"""What a cell of a table file asks for, and computing it."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import cache, cached_property, partial
from math import comb
from typing import Any

import exact
from exact.bets.bet import Bet, as_bet
from exact.bets.choice import at_pays
from exact.bets.outcomes import outcomes
from exact.bets.pays import Line, parse_pay
from exact.common.errors import InputError, quote, suggest
from exact.common.numbers import Estimate, Root, rational, whole
from exact.game.cards import counted_cards
from exact.game.coup import MOST_CARDS
from exact.game.shoe import Shoe, is_infinite, shoe_from_options
from exact.game.tableau import Tableau, as_tableau
from exact.language.expression import parse_expression
from exact.pricing.known import Known
from exact.pricing.price import LineOdds, Price, line_names, payout_name
from exact.published.results import Value

TOTAL = "Total"
MAX_STREAK = 200
MAX_COUPS = 5000

_SHOE = ("decks", "shoe", "counts", "order", "remove", "add", "replace")
_COUP = ("player", "banker", "given")
_BET = ("bet", "when", "pays", "commission", "tie_pays", "set")
_SIMULATION = ("shoes", "seed", "burn", "cut", "extra_coups")
KEYS = (
    *("show", "scale", "places", *_SHOE, "tableau", *_COUP, *_BET, "line", "counted_as"),
    *("streak", "streak_pays", "coups", "wins", "chips_on", "positions", "groups"),
    *("tags", "trigger", *_SIMULATION),
)
_DEFAULTS = {"scale": 1, "shoes": 20000, "seed": 0, "burn": "value", "cut": 14, "extra_coups": 1}

# By key: text, or a tuple of texts. `set` has the name and value of each parameter, and `where`
# each expression with the value that it has in the cell's coups.
Settings = dict[str, Any]
Lengths = tuple[int, int | None]  # runs of the first length or more, and less than the second


class Request:
    """A cell's settings. Those of one table share what is `kept`, so each thing is done once."""

    def __init__(self, settings: Settings, kept: Callable[..., Any] | None = None) -> None:
        self.settings = settings
        self.get = settings.get
        self.kept = kept or cache(lambda function, *given, **named: function(*given, **named))

    def changed(self, changes: Settings) -> "Request":
        """These settings, and then later ones. Parameters and conditions add up."""
        parameters = dict([*self.get("set", ()), *changes.get("set", ())])
        where = self.get("where", ()) + changes.get("where", ())
        added_up = {"set": tuple(parameters.items()), "where": where}
        return Request(self.settings | changes | added_up, self.kept)

    def __getitem__(self, key: str) -> Any:
        """A setting that the cell's figure cannot do without."""
        value = self.get(key, _DEFAULTS.get(key))
        if value is None:
            raise InputError(f"the figure {quote(self.get('show'))} needs {key}. Add: {key} = ...")
        return value

    @cached_property
    def shoe(self) -> Shoe:
        given = {key: self.settings[key] for key in _SHOE if self.get(key) is not None}
        if is_infinite(self.get("decks")):
            given.pop("add", None)  # a few more cards leave its proportions as they are
        shoe: Shoe = self.kept(shoe_from_options, **given)
        return shoe

    @cached_property
    def tableau(self) -> Tableau:
        tableau: Tableau = self.kept(as_tableau, self.get("tableau"))
        return tableau

    @cached_property
    def bet(self) -> Bet:
        """The bet named, or a one-line bet on the condition `when`."""
        name, when, *others = map(self.get, _BET)
        if (name is None) == (when is None):
            raise InputError("a cell needs either a bet or a condition. Set one of bet and when.")
        bet: Bet = self.kept(_chosen_bet, name and self.kept(as_bet, name), when, *others)
        return bet

    @cached_property
    def known(self) -> Known:
        shoe, start = self.shoe, self.bet.player_starts_with
        if start and self.get("player") and not self.tableau.player_starts_with:
            # A file may add 7 Up's printed card to the shoe, to deal it. It is not from the shoe.
            added = counted_cards(self.get("add", "")) if not is_infinite(self.get("decks")) else []
            if any(card.value == start.value and count for card, count in added):
                shoe = shoe.without([start])
        known: Known = self.kept(Known.of, shoe, self.tableau, *map(self.get, _COUP))
        return known

    def price(self, with_pays: bool = True) -> Price | None:
        """The bet, over the coups that the cell is about. None if it is offered in none."""
        if with_pays and self.get("when"):  # a bet has its own pays, but a condition has none
            self["pays"]
        where = self.get("where", ())
        prices = self.kept(_prices_by, tuple(name for name, _ in where), self.bet, self.known)
        price: Price | None = prices.get(tuple(value for _, value in where))
        return price

    def row_names(self) -> list[str]:
        """The bet's lines, each set of them that is paid together, the other coups, the total."""
        *lines, anything_else = line_names(self.bet)
        if self.bet.paid == "all":
            ends = outcomes(self.bet, self.tableau).each
            payouts = {paid for each in ends for paid in each.weights if len(paid.lines) > 1}
            in_order = sorted(payouts, key=lambda paid: (len(paid.lines), paid.lines))
            lines += [payout_name(self.bet, paid) for paid in in_order]
        return list(dict.fromkeys([*lines, anything_else, TOTAL]))

    def lines(self, price: Price, or_winning: bool = False) -> list[LineOdds]:
        """The rows of the return table that the cell names; with no name, all or the winning ones.

        A line with `wins` has one for each amount, and none if this shoe cannot pay it.
        """
        if or_winning and not self.get("line"):
            return [line for line in price.lines if line.pays > 0]
        name = self.get("line") or TOTAL
        lines = [line for line in price.lines if name in (line.name, TOTAL)]
        if not lines and name not in (names := self.row_names()):
            raise InputError(f"{price.bet.name} has no line {quote(name)}. {suggest(name, names)}")
        return lines

    def before_the_deal(self) -> Shoe:
        """The shoe, for a figure that cannot be had for a coup under way."""
        if any(map(self.get, (*_COUP, "where"))):
            raise InputError(
                f"the figure {quote(self['show'])} is for coups not yet dealt. "
                "Leave out player, banker and any condition given."
            )
        if self.get("when"):
            self["pays"]
        return self.shoe


def _chosen_bet(bet: Bet | None, when: str, *settings: Any) -> Bet:
    pays, commission, tie_pays, parameters = settings
    bet = bet or Bet("The condition", (Line("Win", when, parse_pay(1)),))
    if parameters:
        bet = bet.with_parameters(dict(parameters))
    # These two may be set for a whole table of bets, of which they change only one.
    commission = commission if bet.key == "banker" else None
    return at_pays(bet, commission, tie_pays if bet.key == "tie" else None, pays)[0]


def _prices_by(names: tuple[str, ...], bet: Bet, known: Known) -> dict[tuple[str, ...], Price]:
    """One count serves all the cells that differ only in the values of their expressions."""
    prices = known.prices_by(tuple(map(parse_expression, names)), bet)
    return {tuple(map(str, values)): price for values, price in prices.items()}


def _pays(request: Request, price: Price) -> Fraction | None:
    """None unless the lines all pay the same."""
    amounts = {line.pays for line in request.lines(price, or_winning=True)}
    return amounts.pop() if len(amounts) == 1 else None


def _summed(field: str, request: Request, price: Price, or_winning: bool = False) -> Fraction:
    return sum((getattr(line, field) for line in request.lines(price, or_winning)), Fraction(0))


_probability = partial(_summed, "probability", or_winning=True)
_return = partial(_summed, "expected_return")


def _combinations(request: Request, price: Price) -> Fraction | None:
    """The number of deals: ordered ones, unless `counted_as` puts the cards in unordered groups.

    Either way a deal counts once for each case of the bet's draws, if the bet is offered in it.
    """
    if request.get("counted_as") is None:
        return _summed("combinations", request, price, or_winning=True)
    if request.get("given") or request.get("where"):
        raise InputError("counted_as counts all deals, so it takes no condition. Use when.")
    known = request.known.for_bets([price.bet])
    deals, cards = 1, known.shoe.size - len(known.from_shoe)
    for size in [whole(text, "counted_as", 1, MOST_CARDS) for text in request["counted_as"]]:
        deals *= comb(max(cards, 0), size)
        cards -= size
    if known.shoe.replacement:
        return None
    return _probability(request, price) * price.offered * price.cases * deals


def _of_whole_bet(request: Request, price: Price) -> Value:
    """A figure that a single line does not have."""
    if len(request.lines(price)) < len(price.lines):
        return None
    if request["show"] == "standard_deviation":
        return Root(price.variance)
    value: Value = getattr(price, request["show"])
    return value


def _effect_of_removal(request: Request, price: Price) -> Value:
    request["remove"]
    before = request.changed({"remove": None}).price()
    return _return(request, price) - _return(request, before) if before else None


def _length(text: str) -> int:
    return whole(text, "The streak", 0, MAX_STREAK)


def _lengths(text: str) -> Lengths:
    """From "3", "3+" or "0-3"."""
    if text.endswith("+"):
        return _length(text.removesuffix("+")), None
    first, dash, last = text.partition("-")
    least, most = map(_length, (first, last) if first and dash else (text, text))
    if least > most:
        raise InputError(f"The streak is {quote(text)}. Put the shorter run first.")
    return least, most + 1


def _run_chance(win: Fraction, *lengths: Lengths) -> Fraction:
    """That a run which starts with the next coup has a length that is among each of these."""
    least = max(start for start, _ in lengths)
    stop = min((stop for _, stop in lengths if stop is not None), default=None)
    return max(win**least - (0 if stop is None else win**stop), Fraction(0))


def _streak(request: Request, price: Price) -> Fraction:
    return _run_chance(_probability(request, price), _lengths(request["streak"]))


def _streak_odds(request: Request, price: Price) -> Fraction | None:
    chance = _streak(request, price)
    return 1 / chance - 1 if chance else None


def _one_in(request: Request, price: Price) -> Fraction | None:
    chance = (_streak if request.get("streak") else _probability)(request, price)
    return 1 / chance if chance else None


def _streak_return(request: Request, price: Price) -> Fraction:
    """A run is paid by the longest length that it reaches, and loses if it reaches none."""
    pays = {}
    for entry in request["streak_pays"]:
        length, equals, pay = entry.partition("=")
        if not equals or _length(length) in pays:
            raise InputError(
                f'streak_pays holds {quote(entry)}. Give each length once, as in "4=10".'
            )
        pays[_length(length)] = parse_pay(pay)
    pays.setdefault(0, Fraction(-1))
    starts, win, asked = sorted(pays), _probability(request, price), request.get("streak") or "0+"
    runs = zip(starts, [*starts[1:], None], strict=True)
    return sum((pays[run[0]] * _run_chance(win, run, _lengths(asked)) for run in runs), Fraction(0))


def _wins(request: Request, price: Price) -> Fraction:
    """The chance of just so many wins in so many coups."""
    coups, win = whole(request["coups"], "coups", 1, MAX_COUPS), _probability(request, price)
    won = whole(request["wins"], "wins", 0, coups)
    return comb(coups, won) * win**won * (1 - win) ** (coups - won)


def _dead_chip_life(request: Request) -> Value:
    """The mean coups until a chip is lost, with chips shared equally among the bets `chips_on`."""
    shoe, bets = request.before_the_deal(), request.get("chips_on") or [request.bet]
    losses = [
        exact.layout([bet], shoe, tableau=request.tableau).expected_stakes_lost for bet in bets
    ]
    return sum((1 / loss for loss in losses), Fraction(0)) / len(losses) if all(losses) else None


def _foresight_gain(request: Request) -> Value:
    get, shoe = request.get, request.before_the_deal()
    if get("bet") or get("when"):
        bets: tuple[Bet, ...] = (request.bet,)
    else:
        bets = at_pays(None, get("commission"), get("tie_pays"), get("pays"))
    return exact.foresight(
        request["positions"], shoe, groups=get("groups"), bets=bets, tableau=request.tableau
    ).gain


def _betting_correlation(request: Request) -> Value:
    from exact.counting.systems import betting_correlation  # counting is slow to load

    shoe = request.before_the_deal()
    return betting_correlation(request.bet, shoe, request["tags"], request.tableau)


def _simulated(request: Request) -> Value:
    shoe = request.before_the_deal()
    options = {key: request[key] for key in ("tags", "trigger", *_SIMULATION)}
    run = request.kept(exact.simulate, request.bet, shoe, tableau=request.tableau, **options)
    value: Value = getattr(run, request["show"])
    return value


_OF_THE_PAYS: dict[str, Callable[[Request, Price], Value]] = {
    "pays": _pays,
    "return": _return,
    "payback": partial(_summed, "return_to_player"),
    "effect_of_removal": _effect_of_removal,
    **dict.fromkeys(["house_edge", "house_edge_resolved", "return_to_player"], _of_whole_bet),
    **dict.fromkeys(["variance", "standard_deviation"], _of_whole_bet),
}
_OF_THE_CHANCES: dict[str, Callable[[Request, Price], Value]] = {
    "combinations": _combinations,
    "probability": _probability,
    "one_in": _one_in,
    **dict.fromkeys(["offered", "hit_frequency"], _of_whole_bet),
    "streak": _streak,
    "streak_odds": _streak_odds,
    "streak_return": _streak_return,
    "wins": _wins,
}
_OF_MANY_COUPS: dict[str, Callable[[Request], Value]] = {
    "dead_chip_life": _dead_chip_life,
    "foresight_gain": _foresight_gain,
    "betting_correlation": _betting_correlation,
    **dict.fromkeys(["coups_per_shoe", "bet_frequency", "advantage"], _simulated),
    **dict.fromkeys(["gain_per_shoe", "gain_per_100_coups"], _simulated),
}
FIGURES = (*_OF_THE_PAYS, *_OF_THE_CHANCES, *_OF_MANY_COUPS)


def computed(request: Request) -> Value:
    """The figure that a cell shows, times its scale."""
    name = request.get("show")
    if name is None:
        raise InputError('nothing says which figure to show. Add one, as in show = "house_edge".')
    if name in _OF_MANY_COUPS:
        value = _OF_MANY_COUPS[name](request)
    else:
        price = request.price(with_pays=name in _OF_THE_PAYS)
        value = (_OF_THE_PAYS.get(name) or _OF_THE_CHANCES[name])(request, price) if price else None
    scale = rational(request["scale"], "The scale")
    if isinstance(value, Root):
        return Root(value.square * scale * abs(scale))
    if isinstance(value, Estimate):
        return replace(value, value=value.value * scale, error=value.error * abs(scale))
    # Left alone, a pay stays as it was written: to one, or for one.
    return value * scale if isinstance(value, Fraction) and scale != 1 else value
