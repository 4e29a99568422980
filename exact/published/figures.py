"""Computing the figure that a cell asks for."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from math import comb
from operator import attrgetter

from exact.analyses.counting.simulate import simulate
from exact.analyses.counting.systems import rated
from exact.analyses.counting.tags import Tags, require_countable
from exact.analyses.foresight import foresight
from exact.analyses.price import LineOdds, Price
from exact.bets.bet import line_term, payoffs
from exact.bets.choice import choose_bets
from exact.common.errors import InputError, located, quote, suggest
from exact.common.numbers import Estimate, Root, rational, whole
from exact.game.coup import MOST_CARDS
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau
from exact.language.expression import parse_expression
from exact.language.situation import Situation
from exact.language.tally import Term
from exact.published.request import Request

Value = Fraction | Root | Estimate | None  # None where there is no such figure

TOTAL = "Total"
MAX_STREAK = 200


@lru_cache(maxsize=64)
def _by_values(
    terms: tuple[Term, ...], situation: Situation, shoe: Shoe, tableau: Tableau
) -> dict[tuple[str, ...], Counter[int]]:
    """One count serves all the cells that differ only in the values of their expressions."""
    found: dict[tuple[str, ...], Counter[int]] = defaultdict(Counter)
    for (*values, line), count in situation.count(terms, shoe, tableau).items():
        found[tuple(map(str, values))][line] = count
    return dict(found)


def _price(request: Request, tableau: Tableau) -> Price | None:
    bet = request.chosen_bet()
    terms = (*(parse_expression(expression) for expression, _ in request.where), line_term(bet))
    situation = Situation.of(request.player, request.banker, request.given)
    with located(bet.name):
        found = _by_values(terms, situation, request.chosen_shoe(), tableau)
    counts = found.get(tuple(value for _, value in request.where))
    return Price(bet, tuple(counts[line] for line in range(len(payoffs(bet))))) if counts else None


def _lines(request: Request, price: Price, otherwise: str = "") -> list[LineOdds]:
    """The lines that the request names: by default, those that win."""
    name = request.line or otherwise
    if not name:
        return [line for line in price.lines if line.pays > 0]
    names = [*(line.name for line in price.lines), TOTAL]
    if name not in names:
        raise InputError(f"{price.bet.name} has no line {quote(name)}. {suggest(name, names)}")
    return [line for line in price.lines if name in (line.name, TOTAL)]


def _probability(request: Request, price: Price) -> Fraction:
    return sum((line.probability for line in _lines(request, price)), Fraction(0))


def _combinations(request: Request, price: Price) -> Fraction | None:
    if request.counted_as is None:
        return Fraction(sum(line.combinations for line in _lines(request, price)))
    if request.given or request.where:
        raise InputError("counted_as counts all deals, so it takes no condition. Use when.")
    shoe, table = request.chosen_shoe(), Situation.of(request.player, request.banker, None)
    cards, ways = shoe.size - len(table.player + table.banker), 1
    for size in (whole(each, "counted_as", 1, MOST_CARDS) for each in request.counted_as):
        cards, ways = cards - size, ways * comb(max(cards, 0), size)
    return None if shoe.replacement else _probability(request, price) * ways


def _streak(request: Request, price: Price) -> Fraction:
    """Exactly so many wins and then a loss, or with "+" at least so many, in independent coups."""
    text, chance = request.needs("streak"), _probability(request, price)
    run = chance ** whole(text.removesuffix("+"), "The streak", 0, MAX_STREAK)
    return run if text.endswith("+") else run * (1 - chance)


def _pays(request: Request, price: Price) -> Fraction | None:
    pays = {line.pays for line in _lines(request, price)}
    return pays.pop() if len(pays) == 1 else None


def _return(request: Request, price: Price) -> Fraction:
    return sum((line.expected_return for line in _lines(request, price, TOTAL)), Fraction(0))


Figure = Callable[[Request, Tableau], Value]


def _priced(read: Callable[[Request, Price], Value], with_pays: bool = True) -> Figure:
    def figure(request: Request, tableau: Tableau) -> Value:
        if with_pays and request.when is not None:
            request.needs("pays")
        price = _price(request, tableau)
        return None if price is None else read(request, price)

    return figure


def _of_whole_bet(read: Callable[[Price], Value], with_pays: bool = True) -> Figure:
    """A single line has no such figure."""

    def whole_bet(request: Request, price: Price) -> Value:
        return read(price) if len(_lines(request, price, TOTAL)) == len(price.lines) else None

    return _priced(whole_bet, with_pays)


def _effect_of_removal(request: Request, tableau: Tableau) -> Value:
    request.needs("remove")
    after, before = (_priced(_return)(r, tableau) for r in (request, replace(request, remove=None)))
    return after - before if isinstance(after, Fraction) and isinstance(before, Fraction) else None


def _before_the_deal(request: Request) -> Shoe:
    if request.player or request.banker or request.given or request.where:
        raise InputError(
            f"the figure {quote(request.show)} is for coups not yet dealt. "
            "Leave out player, banker and any condition given."
        )
    if request.when is not None:
        request.needs("pays")
    return request.chosen_shoe()


def _foresight_gain(request: Request, tableau: Tableau) -> Value:
    if request.bet is None and request.when is None:
        bets = choose_bets(None, request.commission, request.tie_pays, request.pays)
    else:
        bets = (request.chosen_bet(),)
    positions, shoe = request.needs("positions"), _before_the_deal(request)
    return foresight(positions, shoe, groups=request.groups, bets=bets, tableau=tableau).gain


def _betting_correlation(request: Request, tableau: Tableau) -> Value:
    require_countable(shoe := _before_the_deal(request))
    tags = Tags.parse(request.needs("tags"))
    return rated(tags, request.chosen_bet(), shoe, tableau)._correlation


_simulate = lru_cache(maxsize=8)(simulate)  # one run serves all its figures


def _simulated(request: Request, tableau: Tableau) -> Value:
    options = ("tags", "trigger", "shoes", "seed", "burn", "cut", "extra_coups")
    shoe, how = _before_the_deal(request), {name: request.needs(name) for name in options}
    value: Value = getattr(
        _simulate(request.chosen_bet(), shoe, tableau=tableau, **how), request.needs("show")
    )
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
    "streak": _priced(_streak, with_pays=False),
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
    if request.show is None:
        raise InputError('nothing says which figure to show. Add one, as in show = "house_edge".')
    value, scale = FIGURES[request.show](request, tableau), rational(request.scale, "The scale")
    if isinstance(value, Root):
        return Root(value.square * scale * abs(scale))
    if isinstance(value, Estimate):
        return replace(value, value=value.value * scale, error=value.error * abs(scale))
    return None if value is None else value * scale
