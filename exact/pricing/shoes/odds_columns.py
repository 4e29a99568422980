"""What `odds_data` gives for one shoe, as columns of JSON for the shoes of a file."""

import json
from fractions import Fraction
from math import gcd

import numpy as np

from exact.display.json_format import NULL, Members, Pairs, fractions, json_text, objects, roots
from exact.engine.arithmetic import all_deals
from exact.game import inputs
from exact.game.cards import KINDS
from exact.game.counts import DETAIL_BY_LENGTH
from exact.game.coup import WINNERS
from exact.game.tableau import PUNTO_BANCO
from exact.pricing.many_odds import ManyOdds, ManyPrices, Quotients
from exact.pricing.shoes.figure_columns import in_lowest_terms
from exact.pricing.shoes.priced import Priced

ODDS_KEYS = ("shoe", "probability", "without_ties", "combinations", "bets")


def odds_members(priced: Priced, digits: int | None) -> Members:
    """The members of each row's odds, which are null where it has none."""
    keys = list(ODDS_KEYS)
    if priced.game.rules != PUNTO_BANCO:
        keys.insert(1, "tableau")
    columns = {key: np.full(len(priced.shoes), NULL, object) for key in keys}
    for rows, many in priced.groups:
        for key, texts in _columns(many, digits).items():
            if key in columns:
                columns[key][rows] = texts
    return {key: column.tolist() for key, column in columns.items()}


def _columns(many: ManyOdds, digits: int | None) -> dict[str, list[str]]:
    rows = len(many.counts)
    chances: dict[str, list[str]] = {}
    for side, deals in zip(WINNERS, many.winners.deals, strict=True):
        chances[side] = _numbers(Quotients(deals, many.winners.total), digits)
    return {
        "shoe": objects(_shoe(many), rows),
        "tableau": [json_text(inputs.tableau_data(many.tableau), digits)] * rows,
        "probability": objects(chances, rows),
        "without_ties": _without_ties(many, digits),
        "combinations": objects(_combinations(many), rows),
        "bets": _bets(many, digits),
    }


def _numbers(quotients: Quotients, digits: int | None) -> list[str]:
    return fractions(in_lowest_terms(quotients), digits)


def _shoe(many: ManyOdds) -> Members:
    detail = DETAIL_BY_LENGTH[many.counts.shape[1]]
    names = map(str, KINDS[detail])
    return {
        "size": many.counts.sum(axis=1).tolist(),
        "known_by": json.dumps(detail),
        "replacement": json.dumps(many.replacement),
        "counts": dict(zip(names, many.counts.T.tolist(), strict=True)),
    }


def _without_ties(many: ManyOdds, digits: int | None) -> list[str]:
    banker, player, _ = many.winners.deals
    decided = banker + player
    members = {
        "banker": _numbers(Quotients(banker, decided), digits),
        "player": _numbers(Quotients(player, decided), digits),
    }
    texts = objects(members, len(decided))
    for row in np.flatnonzero(decided == 0).tolist():
        texts[row] = "{}"
    return texts


def _combinations(many: ManyOdds) -> Members:
    """A batch counts only the cards that it reads, so each deal is filled out to six."""
    sizes = many.counts.sum(axis=1).tolist()
    totals = np.array([all_deals(size, many.replacement) for size in sizes], object)
    fillings = totals // many.winners.total
    counts = dict(zip(WINNERS, many.winners.deals * fillings, strict=True))
    return {name: [f'"{n}"' for n in row] for name, row in {**counts, "total": totals}.items()}


def _bets(many: ManyOdds, digits: int | None) -> list[str]:
    """A bet is left out of the rows in which it cannot be offered."""
    by_bet = [_keyed_prices(prices, digits) for prices in many.prices]
    if not by_bet:
        return ["{}"] * len(many.counts)
    return ["{" + ", ".join(filter(None, row)) + "}" for row in zip(*by_bet, strict=True)]


def _keyed_prices(prices: ManyPrices, digits: int | None) -> list[str]:
    """For each row, the bet's key and its figures, or empty text."""
    bet = prices.compiled.bet
    lost, staked, dealt = prices.edges()
    edges = in_lowest_terms(Quotients(lost, staked))
    variances = _variances(edges, in_lowest_terms(prices.mean_squares()))
    members: Members = {
        "name": json.dumps(bet.name),
        "house_edge": fractions(edges, digits),
        "house_edge_resolved": _numbers(prices.edges_resolved(), digits),
        "hit_frequency": _numbers(prices.hit_frequencies(), digits),
        "variance": fractions(variances, digits),
        "standard_deviation": roots(variances, digits),
        "favours_bettor": np.where(lost < 0, "true", "false").tolist(),
        "pay_table": json.dumps(bet.pay_table),
        "offered": _offered(prices, Quotients(staked, dealt), digits),
    }
    key = json.dumps(bet.key)
    texts = [f"{key}: {text}" for text in objects(members, len(edges))]
    for row in np.flatnonzero(staked == 0).tolist():
        texts[row] = ""
    return texts


def _offered(prices: ManyPrices, chances: Quotients, digits: int | None) -> list[str] | str:
    if prices.compiled.always_offered:
        return json_text(Fraction(1), digits)
    return _numbers(chances, digits)


def _variances(edges: Pairs, mean_squares: Pairs) -> Pairs:
    """The mean square less the square of the mean, in lowest terms."""
    variances = []
    for (lost, staked), (squares, bets) in zip(edges, mean_squares, strict=True):
        top = squares * staked * staked - lost * lost * bets
        bottom = bets * staked * staked
        common = gcd(top, bottom) or 1
        variances.append((top // common, bottom // common))
    return variances
