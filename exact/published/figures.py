"""Computing the figure that a cell asks for."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from operator import attrgetter

from exact.bets.choice import choose_bets
from exact.common.cache import cached
from exact.common.errors import InputError, quote
from exact.common.numbers import Estimate, Root, rational
from exact.counting.foresight import foresight
from exact.counting.simulate import simulate
from exact.counting.strategies import require_countable
from exact.counting.systems import correlation, rated
from exact.counting.tags import Tags
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau
from exact.pricing.price import Price
from exact.published import many_coups, one_coup
from exact.published.request import Request

Value = Fraction | Root | Estimate | None  # None where there is no such figure

Figure = Callable[[Request, Tableau], Value]
FromPrice = Callable[[Request, Price], Value]

_SIMULATION_KEYS = ("tags", "trigger", "shoes", "seed", "burn", "cut", "extra_coups")


def _require_pays(request: Request) -> None:
    """A bet has its own pays, but a condition must be given one."""
    if request.when is not None:
        request.needs("pays")


def _priced(read: FromPrice, with_pays: bool = True) -> Figure:
    """The figure that is read from a cell's price. `with_pays` says if it depends on the pays."""

    def figure(request: Request, tableau: Tableau) -> Value:
        if with_pays:
            _require_pays(request)
        price = one_coup.cell_price(request, tableau)
        if price is None:
            return None
        return read(request, price)

    return figure


def _of_whole_bet(read: Callable[[Price], Value], with_pays: bool = True) -> Figure:
    """A figure of the whole bet, which a single line does not have."""

    def whole_bet(request: Request, price: Price) -> Value:
        lines = one_coup.named_lines(request, price)
        if len(lines) < len(price.lines):
            return None
        return read(price)

    return _priced(whole_bet, with_pays)


def _of_many_coups(read: Callable[[Request, Fraction], Value]) -> Figure:
    """A figure that follows from the chance of a win in one coup."""

    def from_chance(request: Request, price: Price) -> Value:
        return read(request, one_coup.probability(request, price))

    return _priced(from_chance, with_pays=False)


def _combinations(request: Request, tableau: Tableau) -> Value:
    read = partial(one_coup.combinations, tableau=tableau)
    return _priced(read, with_pays=False)(request, tableau)


def _effect_of_removal(request: Request, tableau: Tableau) -> Value:
    request.needs("remove")
    expected_return = _priced(one_coup.expected_return)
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
    "pays": _priced(one_coup.pays),
    "combinations": _combinations,
    "probability": _priced(one_coup.probability, with_pays=False),
    "return": _priced(one_coup.expected_return),
    "payback": _priced(one_coup.payback),
    "offered": _of_whole_bet(attrgetter("offered"), with_pays=False),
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
    if value is None or scale == 1:  # a pay then stays as it was written: to one, or for one
        return value
    if isinstance(value, Root):
        return Root(value.square * scale * abs(scale))
    if isinstance(value, Estimate):
        return replace(value, value=value.value * scale, error=value.error * abs(scale))
    return value * scale
