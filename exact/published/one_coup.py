"""The figures of a table that are read from a bet's return table."""

from fractions import Fraction
from math import comb

from exact.bets.bet import Bet
from exact.bets.outcomes import outcomes, rules_under_way
from exact.common.cache import cached
from exact.common.errors import InputError, quote, suggest
from exact.common.numbers import whole
from exact.game.coup import MOST_CARDS
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau
from exact.language.expression import parse_expression
from exact.language.questions import Term
from exact.language.situation import Situation
from exact.pricing.price import LineOdds, Price, line_names, payout_name, prices_by
from exact.published.request import Request

TOTAL = "Total"


@cached
def _by_values(
    terms: tuple[Term, ...], bet: Bet, shoe: Shoe, tableau: Tableau, situation: Situation
) -> dict[tuple[str, ...], Price]:
    """One count serves all the cells that differ only in the values of their expressions."""
    prices = prices_by(terms, bet, shoe, tableau, situation)
    return {tuple(map(str, values)): price for values, price in prices.items()}


def cell_price(request: Request, tableau: Tableau) -> Price | None:
    """The cell's bet, over the coups that the cell is about. None if it is offered in none."""
    terms = tuple(parse_expression(known.expression) for known in request.where)
    situation = Situation.of(request.player, request.banker, request.given)
    found = _by_values(terms, request.chosen_bet(), request.chosen_shoe(), tableau, situation)
    return found.get(tuple(known.value for known in request.where))


def row_names(request: Request) -> list[str]:
    """The bet's lines, each set of them that is paid together, the other coups, and the total."""
    bet = request.chosen_bet()
    *lines, anything_else = line_names(bet)
    together = []
    if bet.paid == "all":
        compiled = outcomes(bet, request.chosen_tableau())
        payouts = {paid for each in compiled.each for paid in each.weights if len(paid.lines) > 1}
        in_order = sorted(payouts, key=lambda paid: (len(paid.lines), paid.lines))
        together = [payout_name(bet, paid) for paid in in_order]
    return list(dict.fromkeys([*lines, *together, anything_else, TOTAL]))


def named_lines(request: Request, price: Price) -> list[LineOdds]:
    """The rows of the return table that the cell names: by default, all.

    A line with `wins` has one for each amount, and none if this shoe cannot pay it.
    """
    name = request.line or TOTAL
    lines = [line for line in price.lines if name in (line.name, TOTAL)]
    if not lines and name not in (names := row_names(request)):
        raise InputError(f"{price.bet.name} has no line {quote(name)}. {suggest(name, names)}")
    return lines


def _named_or_winning(request: Request, price: Price) -> list[LineOdds]:
    if request.line:
        return named_lines(request, price)
    return [line for line in price.lines if line.pays > 0]


def pays(request: Request, price: Price) -> Fraction | None:
    """None unless the lines all pay the same."""
    amounts = {line.pays for line in _named_or_winning(request, price)}
    if len(amounts) != 1:
        return None
    return amounts.pop()


def probability(request: Request, price: Price) -> Fraction:
    return sum((line.probability for line in _named_or_winning(request, price)), Fraction(0))


def expected_return(request: Request, price: Price) -> Fraction:
    return sum((line.expected_return for line in named_lines(request, price)), Fraction(0))


def payback(request: Request, price: Price) -> Fraction:
    """The return with the outlay counted in, as tables of pays "for one" give it."""
    lines = named_lines(request, price)
    return sum((line.expected_return + line.probability for line in lines), Fraction(0))


def combinations(request: Request, price: Price, tableau: Tableau) -> Fraction | None:
    """The number of deals: ordered ones, unless `counted_as` puts the cards in unordered groups.

    Either way a deal counts once for each case of the bet's draws, if the bet is offered in it.
    """
    if request.counted_as is None:
        return Fraction(sum(line.combinations for line in _named_or_winning(request, price)))
    if request.given or request.where:
        raise InputError("counted_as counts all deals, so it takes no condition. Use when.")
    shoe = request.chosen_shoe()
    undealt = shoe.size - _dealt_from(shoe, request, price.bet, tableau)
    all_deals = _ways_to_deal(request.counted_as, undealt)
    if shoe.replacement:
        return None
    return probability(request, price) * price.offered * price.cases * all_deals


def _dealt_from(shoe: Shoe, request: Request, bet: Bet, tableau: Tableau) -> int:
    """How many of the cards on the table came from the shoe."""
    on_table = Situation.of(request.player, request.banker, None)
    player_cards = on_table.player
    if rules_under_way(bet, tableau, shoe, on_table).player_starts_with:
        player_cards = player_cards[1:]
    return len(player_cards) + len(on_table.banker)


def _ways_to_deal(group_sizes: tuple[str, ...], cards: int) -> int:
    """The ways to deal unordered groups, one after another, from so many cards."""
    ways = 1
    for text in group_sizes:
        size = whole(text, "counted_as", 1, MOST_CARDS)
        ways *= comb(max(cards, 0), size)
        cards -= size
    return ways
