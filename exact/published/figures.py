"""Computing the figure that a cell asks for."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from math import comb
from operator import attrgetter

from exact.analyses.counting.simulate import simulate
from exact.analyses.counting.strategies import require_countable
from exact.analyses.counting.systems import correlation, rated
from exact.analyses.counting.tags import Tags
from exact.analyses.foresight import foresight
from exact.analyses.price import LineOdds, Price, prices_by
from exact.bets.bet import Bet
from exact.bets.choice import choose_bets
from exact.common.cache import cached
from exact.common.errors import InputError, quote, suggest
from exact.common.numbers import Estimate, Root, rational, whole
from exact.game.coup import MOST_CARDS
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau
from exact.language.expression import parse_expression
from exact.language.situation import Situation
from exact.language.tally import Term
from exact.published import many_coups
from exact.published.request import Request

Value = Fraction | Root | Estimate | None  # None where there is no such figure

TOTAL = "Total"

Figure = Callable[[Request, Tableau], Value]
FromPrice = Callable[[Request, Price], Value]

_SIMULATION_KEYS = ("tags", "trigger", "shoes", "seed", "burn", "cut", "extra_coups")


@cached
def _by_values(
    terms: tuple[Term, ...], bet: Bet, shoe: Shoe, tableau: Tableau, situation: Situation
) -> dict[tuple[str, ...], Price]:
    """One count serves all the cells that differ only in the values of their expressions."""
    prices = prices_by(terms, bet, shoe, tableau, situation)
    return {tuple(map(str, values)): price for values, price in prices.items()}


def _price(request: Request, tableau: Tableau) -> Price | None:
    """The cell's bet, priced over the coups that the cell is about. None if there are none."""
    terms = tuple(parse_expression(known.expression) for known in request.where)
    situation = Situation.of(request.player, request.banker, request.given)
    found = _by_values(terms, request.chosen_bet(), request.chosen_shoe(), tableau, situation)
    return found.get(tuple(known.value for known in request.where))


def _named_lines(price: Price, name: str) -> list[LineOdds]:
    names = [*(line.name for line in price.lines), TOTAL]
    if name not in names:
        raise InputError(f"{price.bet.name} has no line {quote(name)}. {suggest(name, names)}")
    return [line for line in price.lines if name in (line.name, TOTAL)]


def _lines(request: Request, price: Price) -> list[LineOdds]:
    """The lines that the request names: by default, those that win."""
    if request.line:
        return _named_lines(price, request.line)
    return [line for line in price.lines if line.pays > 0]


def _probability(request: Request, price: Price) -> Fraction:
    return sum((line.probability for line in _lines(request, price)), Fraction(0))


def _combinations(request: Request, price: Price) -> Fraction | None:
    """The number of deals: ordered ones, unless `counted_as` puts the cards in unordered groups."""
    if request.counted_as is None:
        return Fraction(sum(line.combinations for line in _lines(request, price)))
    if request.given or request.where:
        raise InputError("counted_as counts all deals, so it takes no condition. Use when.")
    shoe = request.chosen_shoe()
    on_table = Situation.of(request.player, request.banker, None)
    undealt = shoe.size - len(on_table.player) - len(on_table.banker)
    all_deals = _ways_to_deal(request.counted_as, undealt)
    if shoe.replacement:
        return None
    return _probability(request, price) * all_deals


def _ways_to_deal(group_sizes: tuple[str, ...], cards: int) -> int:
    """The ways to deal unordered groups, one after another, from so many cards."""
    ways = 1
    for text in group_sizes:
        size = whole(text, "counted_as", 1, MOST_CARDS)
        ways *= comb(max(cards, 0), size)
        cards -= size
    return ways


def _pays(request: Request, price: Price) -> Fraction | None:
    """None unless the lines all pay the same."""
    pays = {line.pays for line in _lines(request, price)}
    if len(pays) != 1:
        return None
    return pays.pop()


def _return(request: Request, price: Price) -> Fraction:
    lines = _named_lines(price, request.line or TOTAL)
    return sum((line.expected_return for line in lines), Fraction(0))


def _require_pays(request: Request) -> None:
    """A bet has its own pays, but a condition must be given one."""
    if request.when is not None:
        request.needs("pays")


def _priced(read: FromPrice, with_pays: bool = True) -> Figure:
    """The figure that is read from a cell's price. `with_pays` says if it depends on the pays."""

    def figure(request: Request, tableau: Tableau) -> Value:
        if with_pays:
            _require_pays(request)
        price = _price(request, tableau)
        if price is None:
            return None
        return read(request, price)

    return figure


def _of_whole_bet(read: Callable[[Price], Value], with_pays: bool = True) -> Figure:
    """A figure of the whole bet, which a single line does not have."""

    def whole_bet(request: Request, price: Price) -> Value:
        lines = _named_lines(price, request.line or TOTAL)
        if len(lines) < len(price.lines):
            return None
        return read(price)

    return _priced(whole_bet, with_pays)


def _of_many_coups(read: Callable[[Request, Fraction], Value]) -> Figure:
    """A figure that follows from the chance of a win in one coup."""

    def from_chance(request: Request, price: Price) -> Value:
        return read(request, _probability(request, price))

    return _priced(from_chance, with_pays=False)


def _effect_of_removal(request: Request, tableau: Tableau) -> Value:
    request.needs("remove")
    expected_return = _priced(_return)
    after = expected_return(request, tableau)
    before = expected_return(replace(request, remove=None), tableau)
    if isinstance(after, Fraction) and isinstance(before, Fraction):
        return after - before
    return None


def _shoe_before_the_deal(request: Request) -> Shoe:
    """The shoe, for a figure that cannot be had for a coup under way."""
    if request.player or request.banker or request.given or request.where:
        raise InputError(
            f"the figure {quote(request.show)} is for coups not yet dealt. "
            "Leave out player, banker and any condition given."
        )
    _require_pays(request)
    return request.chosen_shoe()


def _dead_chip_life(request: Request, tableau: Tableau) -> Value:
    return many_coups.dead_chip_life(request, _shoe_before_the_deal(request), tableau)


def _foresight_gain(request: Request, tableau: Tableau) -> Value:
    if request.bet is None and request.when is None:
        bets = choose_bets(None, request.commission, request.tie_pays, request.pays)
    else:
        bets = (request.chosen_bet(),)
    positions = request.needs("positions")
    shoe = _shoe_before_the_deal(request)
    return foresight(positions, shoe, groups=request.groups, bets=bets, tableau=tableau).gain


def _betting_correlation(request: Request, tableau: Tableau) -> Value:
    shoe = _shoe_before_the_deal(request)
    require_countable(shoe)
    tags = Tags.parse(request.needs("tags"))
    return correlation(rated(tags, request.chosen_bet(), shoe, tableau))


_simulate = cached(simulate)  # one run serves all its figures


def _simulated(request: Request, tableau: Tableau) -> Value:
    shoe = _shoe_before_the_deal(request)
    options = {key: request.needs(key) for key in _SIMULATION_KEYS}
    simulation = _simulate(request.chosen_bet(), shoe, tableau=tableau, **options)
    value: Value = getattr(simulation, request.needs("show"))
    return value


FIGURES: dict[str, Figure] = {
    "pays": _priced(_pays),
    "combinations": _priced(_combinations, with_pays=False),
    "probability": _priced(_probability, with_pays=False),
    "return": _priced(_return),
    "house_edge": _of_whole_bet(attrgetter("house_edge")),
    "house_edge_resolved": _of_whole_bet(attrgetter("house_edge_resolved")),
    "return_to_player": _of_whole_bet(attrgetter("return_to_player")),
    "hit_frequency": _of_whole_bet(attrgetter("hit_frequency"), with_pays=False),
    "variance": _of_whole_bet(attrgetter("variance")),
    "standard_deviation": _of_whole_bet(lambda price: Root(price.variance)),
    "effect_of_removal": _effect_of_removal,
    "streak": _of_many_coups(many_coups.streak),
    "streak_odds": _of_many_coups(many_coups.streak_odds),
    "streak_return": _of_many_coups(many_coups.streak_return),
    "wins": _of_many_coups(many_coups.wins),
    "dead_chip_life": _dead_chip_life,
    "foresight_gain": _foresight_gain,
    "betting_correlation": _betting_correlation,
    "coups_per_shoe": _simulated,
    "bet_frequency": _simulated,
    "advantage": _simulated,
    "gain_per_shoe": _simulated,
    "gain_per_100_coups": _simulated,
}

# Figures that show as percentages unless the table prints them otherwise.
SHARES = (
    "house_edge",
    "house_edge_resolved",
    "return_to_player",
    "hit_frequency",
    "foresight_gain",
    "bet_frequency",
    "advantage",
)


def computed(request: Request, tableau: Tableau) -> Value:
    """The figure that a cell shows, times its scale."""
    if request.show is None:
        raise InputError('nothing says which figure to show. Add one, as in show = "house_edge".')
    value = FIGURES[request.show](request, tableau)
    scale = rational(request.scale, "The scale")
    if value is None:
        return None
    if isinstance(value, Root):
        return Root(value.square * scale * abs(scale))
    if isinstance(value, Estimate):
        return replace(value, value=value.value * scale, error=value.error * abs(scale))
    return value * scale
