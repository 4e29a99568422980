"""The odds in each row of a file, and their text, CSV fields and JSON, made a column at a time."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import gcd
from typing import Any, NamedTuple

import numpy as np

from exact.bets.bet import Bet, bet_names, pays_text
from exact.bets.outcomes import one_game
from exact.common.errors import InputError, located
from exact.common.numbers import integer_text, ratio_text
from exact.common.sequences import unique
from exact.display.cells import one_line
from exact.display.json_format import NULL, Members, fractions, json_text, objects, roots
from exact.display.report import Column, Field
from exact.engine.arithmetic import Array, all_deals
from exact.engine.winners import require_playable
from exact.game.cards import KINDS
from exact.game.coup import MOST_CARDS, WINNERS
from exact.game.shoe import Shoe
from exact.game.tableau import PUNTO_BANCO, Tableau
from exact.pricing.many import ManyOdds, ManyPrices, Ratios, Start
from exact.pricing.odds import Odds

NOTE = "All figures are exact; decimals are rounded once. * marks a bet that favours the bettor."
ODDS_KEYS = ("shoe", "probability", "without_ties", "combinations", "bets")


@dataclass(frozen=True)
class Game:
    """What all the rows of a file share. Bets of different games are refused."""

    bets: tuple[Bet, ...]
    replacement: bool
    tableau: Tableau

    def __post_init__(self) -> None:
        one_game(self.bets, self.tableau)

    @cached_property
    def rules(self) -> Tableau:
        """Those by which the coups are dealt. The bets may bring Player's first card."""
        return one_game(self.bets, self.tableau)

    @property
    def figures(self) -> list[str]:
        return [*WINNERS, *(f"{bet.key}_house_edge" for bet in self.bets)]

    @property
    def names(self) -> list[str]:
        return list(bet_names({bet.key: bet for bet in self.bets}).values())

    def pays_facts(self) -> dict[str, str]:
        named = zip(self.names, self.bets, strict=True)
        return {"Pays": "; ".join(f"{name} ({pays_text(bet)})" for name, bet in named)}


class Shoes(NamedTuple):
    """The shoes of some `rows`, in rising order. `start` is as for `ManyPrices`."""

    rows: Array
    counts: Array
    start: Start = None


class Group(NamedTuple):
    rows: Array
    odds: ManyOdds


class Priced:
    """The odds in each of `size` rows. `place` names a row in errors.

    A shoe from which a coup may not finish is refused, or if `lenient` is in none of the `groups`.
    """

    def __init__(
        self,
        game: Game,
        size: int,
        groups: Iterable[Shoes],
        place: Callable[[int], str],
        lenient: bool = False,
    ) -> None:
        self.game, self.cards = game, np.zeros(size, np.int64)
        self.groups: list[Group] = []
        for rows, counts, start in groups:
            self.cards[rows] = sizes = counts.sum(axis=1)
            playable = np.ones(len(rows), bool)
            for index in np.flatnonzero(sizes < MOST_CARDS).tolist():
                try:
                    shoe = Shoe(tuple(counts[index].tolist()), game.replacement)
                    require_playable(shoe, game.rules)
                except InputError as error:
                    if not lenient:
                        raise InputError(f"{place(rows[index])}: {error}") from None
                    playable[index] = False
            if not playable.all():
                rows, counts = rows[playable], counts[playable]
            if len(rows):
                with located(place(rows[0])):
                    odds = ManyOdds(game.bets, counts, game.rules, game.replacement, start)
                self.groups.append(Group(rows, odds))

    def __len__(self) -> int:
        return len(self.cards)

    def odds(self, row: int) -> Odds | None:
        for rows, many in self.groups:
            index = int(rows.searchsorted(row))
            if index < len(rows) and rows[index] == row:
                return many.odds(index)
        return None

    def _by_row(self, parts: Sequence[Any], empty: Any) -> Any:
        """One column, from a part for each group."""
        if len(parts) == 1 and len(parts[0]) == len(self):
            return parts[0]
        is_int64 = empty == 0 and all(part.dtype != object for part in parts)
        column = np.full(len(self), empty, np.int64 if is_int64 else object)
        for group, part in zip(self.groups, parts, strict=True):
            column[group.rows] = part
        return column

    @cached_property
    def figures(self) -> list[Ratios]:
        """The chance of each of the WINNERS, then the edge of each bet."""
        by_group = [
            [*_chances(many), *(prices.house_edge for prices in many.prices)]
            for _, many in self.groups
        ]
        return [
            Ratios(*(self._by_row([each[figure][half] for each in by_group], 0) for half in (0, 1)))
            for figure in range(len(self.game.figures))
        ]

    def columns(self, digits: int | None) -> list[Column]:
        headings = [(side.title(), "chance") for side in WINNERS]
        headings += [(one_line(name), "edge") for name in self.game.names]
        found = [Column(("Cards", "left"), True, list(map(str, self.cards.tolist())))]
        for heading, ratios in zip(headings, self.figures, strict=True):
            found.append(Column(heading, True, percents(ratios, digits, "* ")))
        return found

    def fields(self, digits: int | None) -> list[Field]:
        named = dict(zip(self.game.figures, self.figures, strict=True))
        shares, exact = share_fields(named, digits, "_exact")
        favourable = [""] * len(self)
        for bet, edge in zip(self.game.bets, self.figures[len(WINNERS) :], strict=True):
            for row in np.flatnonzero(edge.numerator < 0).tolist():
                favourable[row] += f"; {bet.key}" if favourable[row] else bet.key
        cards = Field("cards_left", "number", self.cards.tolist())
        return [cards, *shares, Field("favourable_bets", "text", favourable), *exact]

    def json_members(self, digits: int | None) -> Members:
        """What JSON gives for `Odds`. Each member is null in a row that has none."""
        keys = list(ODDS_KEYS)
        if self.game.rules != PUNTO_BANCO:
            keys.insert(1, "tableau")
        by_group = [_odds_columns(many, digits) for _, many in self.groups]
        return {key: list(self._by_row([each[key] for each in by_group], NULL)) for key in keys}


def carried_columns(carried: dict[str, list[str]]) -> list[Column]:
    """The user's own columns, for reading."""
    named = carried.items()
    return [Column(("", one_line(name)), False, list(map(one_line, x))) for name, x in named]


def carried_fields(carried: dict[str, list[str]], taken: Iterable[str]) -> list[Field]:
    """The same, for programs. One gives way to a column of ours that has `taken` its name."""
    named = zip(unique(carried, taken), carried.values(), strict=True)
    return [Field(name, "text", cells) for name, cells in named]


def _chances(many: ManyOdds) -> list[Ratios]:
    return [Ratios(deals, many.winners.total) for deals in many.winners.deals]


def percents(ratios: Ratios, digits: int | None, if_negative: str = "") -> list[str]:
    """A float gives the digits, unless it lies so near a half, or 0, that they could be wrong.

    It is within 2^-50 of the scaled figure, relatively, so 2^-45 leaves room.
    """
    shares, places = ratios.floats() * 100, 4 if digits is None else digits
    scaled = abs(shares) * 10.0 ** min(places, 20)
    is_sure = (abs(scaled % 1 - 0.5) > scaled * 2.0**-45) & (scaled > 1) & (places < 20)
    texts = list(map(f"%.{places}f%%".__mod__, shares.tolist()))
    for row in np.flatnonzero(~is_sure).tolist():
        numerator, denominator = int(ratios.numerator[row]), int(ratios.denominator[row])
        texts[row] = f"{ratio_text(100 * numerator, denominator, places)}%" if denominator else "-"
    for row in np.flatnonzero(ratios.numerator < 0).tolist():
        texts[row] = if_negative + texts[row]
    return texts


def share_fields(
    figures: dict[str, Ratios], digits: int | None, suffix: str
) -> tuple[list[Field], list[Field]]:
    """Each figure as a decimal, and as a fraction under its name with the suffix."""
    shares, exact = [], []
    for name, ratios in zip(figures, map(Ratios.reduced, figures.values()), strict=True):
        values: list[Any] = ratios.nearest_floats()
        if digits is not None:
            values = [ratio_text(n, d, digits) if d else None for n, d in ratios.pairs()]
        shares.append(Field(name, "share", values))
        exact.append(Field(name + suffix, "fraction", _fraction_texts(ratios)))
    return shares, exact


def _fraction_texts(ratios: Ratios) -> list[str | None]:
    import orjson

    pairs = np.stack(ratios, axis=1)
    if pairs.dtype == object or not (len(pairs) and ratios.denominator.all()):
        return [f"{integer_text(n)}/{integer_text(d)}" if d else None for n, d in ratios.pairs()]
    nested = orjson.dumps(pairs, option=orjson.OPT_SERIALIZE_NUMPY).decode()  # [[1,2],[3,4]]
    return list(nested[2:-2].replace(",", "/").split("]/["))


def _numbers(ratios: Ratios, digits: int | None) -> list[str]:
    return fractions(ratios.reduced().pairs(), digits)


def _odds_columns(many: ManyOdds, digits: int | None) -> dict[str, list[str]]:
    rows, (deals, total) = len(many.counts), many.winners
    detail = next(detail for detail in KINDS if len(KINDS[detail]) == many.counts.shape[1])
    sizes = many.counts.sum(axis=1).tolist()
    shoe: Members = {
        "size": sizes,
        "known_by": json.dumps(detail),
        "replacement": json.dumps(many.replacement),
        "counts": dict(zip(map(str, KINDS[detail]), many.counts.T.tolist(), strict=True)),
    }
    chances: Members = {
        side: _numbers(x, digits) for side, x in zip(WINNERS, _chances(many), strict=True)
    }
    decided = deals[0] + deals[1]
    sides: Members = {
        WINNERS[side]: _numbers(Ratios(deals[side], decided), digits) for side in (0, 1)
    }
    # A batch counts only the cards that it reads, so each deal is filled out to six.
    totals = {size: all_deals(size, many.replacement) for size in set(sizes)}
    filled = np.vstack([deals, total]) * (np.array([totals[x] for x in sizes], object) // total)
    named = zip((*WINNERS, "total"), filled, strict=True)
    bets = zip([""] * rows, *(_keyed_prices(each, digits) for each in many.prices), strict=True)
    return {
        "shoe": objects(shoe, rows),
        "tableau": [json_text(many.rules, digits)] * rows,
        "probability": objects(chances, rows),
        "without_ties": [
            x if n else "{}" for x, n in zip(objects(sides, rows), decided, strict=True)
        ],
        "combinations": objects({name: [f'"{n}"' for n in row] for name, row in named}, rows),
        "bets": ["{" + ", ".join(filter(None, row)) + "}" for row in bets],
    }


def _keyed_prices(prices: ManyPrices, digits: int | None) -> list[str]:
    """For each row, the bet's key and its figures; or nothing, if it cannot be offered."""
    bet, edges = prices.bet, prices.house_edge.reduced().pairs()
    squares = prices.ratio(lambda outcome: outcome.mean_square).reduced().pairs()
    variances = []
    for (lost, staked), (square, bets) in zip(edges, squares, strict=True):
        numerator, denominator = square * staked**2 - lost**2 * bets, bets * staked**2
        common = gcd(numerator, denominator) or 1
        variances.append((numerator // common, denominator // common))
    is_certain = prices.compiled.always_offered
    members: Members = {
        "name": json.dumps(bet.name),
        "house_edge": fractions(edges, digits),
        "house_edge_resolved": _numbers(prices.house_edge_resolved, digits),
        "hit_frequency": _numbers(prices.hit_frequency, digits),
        "variance": fractions(variances, digits),
        "standard_deviation": roots(variances, digits),
        "favours_bettor": ["true" if lost < 0 else "false" for lost, _ in edges],
        "pay_table": json.dumps(bet.pay_table),
        "offered": fractions([(1, 1)], digits)[0]
        if is_certain
        else _numbers(prices.offered, digits),
    }
    key, texts = json.dumps(bet.key), objects(members, len(edges))
    return [f"{key}: {x}" if staked else "" for x, (_, staked) in zip(texts, edges, strict=True)]
