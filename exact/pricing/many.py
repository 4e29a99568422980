"""The one way to price bets for an array of shoes, `counts[shoe, kind]`.

`ManyPrices` has one bet's figures. `ManyOdds` counts the winners and several bets together, and
`Priced` sets those out as the rows of a file, a column at a time.
"""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from math import gcd, lcm
from typing import Any, NamedTuple

import numpy as np

from exact.bets.bet import Bet, bet_names, pays_facts
from exact.bets.outcomes import Outcomes, one_game, outcomes
from exact.bets.settling import Outcome
from exact.common.cache import cached
from exact.common.errors import InputError, located
from exact.common.numbers import integer_text, ratio_text
from exact.common.progress import OnProgress, Pace
from exact.common.sequences import unique
from exact.display.cells import one_line
from exact.display.json_format import NULL, Members, fractions, json_text, objects, roots
from exact.display.report import Column, Field
from exact.engine.arithmetic import FLOAT_LIMIT, Array, all_deals, weighted_sum
from exact.engine.polynomial import Counted, Polynomial, stacked
from exact.engine.winners import require_playable, winners
from exact.game.cards import KINDS, Detail
from exact.game.counts import DETAIL_BY_LENGTH, detail_of
from exact.game.coup import MOST_CARDS, WINNERS
from exact.game.shoe import Shoe
from exact.game.tableau import PUNTO_BANCO, Tableau
from exact.pricing.known import Known
from exact.pricing.odds import Combinations, Odds
from exact.pricing.price import price_if_offered

NOTE = "All figures are exact; decimals are rounded once. * marks a bet that favours the bettor."
ODDS_KEYS = ("shoe", "probability", "without_ties", "combinations", "bets")
_EFFORT_AT_ONCE = 3_000_000_000  # progress is reported after so much work on suits

Amount = Callable[[Outcome], Fraction]


class Ratios(NamedTuple):
    """An exact fraction for each shoe, not in lowest terms. It is 0/0 where there is no figure."""

    numerator: Array
    denominator: Array

    def floats(self) -> Array:
        """Each within 2 units in the last place, and with the right sign. NaN for no figure."""
        is_absent = self.denominator == 0
        values = np.asarray(self.numerator / np.where(is_absent, 1, self.denominator), np.float64)
        values[is_absent] = np.nan
        return values

    def reduced(self) -> Ratios:
        common = np.maximum(np.gcd(self.numerator, self.denominator), 1)
        return Ratios(self.numerator // common, self.denominator // common)

    def pairs(self) -> list[tuple[int, int]]:
        return list(zip(self.numerator.tolist(), self.denominator.tolist(), strict=True))

    def fractions(self) -> list[Fraction | None]:
        return [Fraction(*pair) if pair[1] else None for pair in self.pairs()]

    def json(self, digits: int | None) -> list[str]:
        return fractions(self.reduced().pairs(), digits)

    def percents(self, digits: int | None, if_negative: str = "") -> list[str]:
        """A float gives the digits, unless it lies so near a half, or 0, that they could be wrong.

        It is within 2^-50 of the scaled figure, relatively, so 2^-45 leaves room.
        """
        shares, places = self.floats() * 100, 4 if digits is None else digits
        scaled = abs(shares) * 10.0 ** min(places, 20)
        is_sure = (abs(scaled % 1 - 0.5) > scaled * 2.0**-45) & (scaled > 1) & (places < 20)
        texts = list(map(f"%.{places}f%%".__mod__, shares.tolist()))
        for row in np.flatnonzero(~is_sure).tolist():
            numerator, denominator = int(self.numerator[row]), int(self.denominator[row])
            texts[row] = (
                f"{ratio_text(100 * numerator, denominator, places)}%" if denominator else "-"
            )
        for row in np.flatnonzero(self.numerator < 0).tolist():
            texts[row] = if_negative + texts[row]
        return texts

    def fields(self, name: str, suffix: str, digits: int | None) -> tuple[Field, Field]:
        """As decimals that are rounded once, and as fractions under the name with the suffix."""
        import orjson

        ratios = self.reduced()
        pairs = np.stack(ratios, axis=1)
        values: list[Any] = ratios.floats().tolist()  # right wherever floats hold both parts
        if digits is not None:
            values = [ratio_text(n, d, digits) if d else None for n, d in ratios.pairs()]
        else:
            rest = np.flatnonzero((np.maximum(*abs(pairs.T)) >= FLOAT_LIMIT) | (pairs[:, 1] == 0))
            for row, (n, d) in zip(rest.tolist(), pairs[rest].tolist(), strict=True):
                values[row] = n / d if d else None
        texts: Sequence[str | None]
        if pairs.dtype != object and len(pairs) and ratios.denominator.all():
            nested = orjson.dumps(
                pairs, option=orjson.OPT_SERIALIZE_NUMPY
            ).decode()  # [[1,2],[3,4]]
            texts = nested[2:-2].replace(",", "/").split("]/[")
        else:
            texts = [
                f"{integer_text(n)}/{integer_text(d)}" if d else None for n, d in ratios.pairs()
            ]
        return Field(name, "share", values), Field(name + suffix, "fraction", list(texts))


class ManyPrices:
    """One bet's figures in shoes that can all finish their coup. Each is found when asked for.

    A bet that reads more than the counts say is averaged from `finer`, which is as in `Shoe`, with
    a row for each shoe or one for them all. A unit is one laid out, stake and fee together.
    """

    def __init__(
        self,
        bet: Bet,
        counts: Array,
        tableau: Tableau,
        replacement: bool = False,
        finer: Sequence[Array] = (),
        workers: int = 1,
        progress: OnProgress = None,
    ) -> None:
        self.bet, self.counts, self.replacement = bet, np.asarray(counts, np.int64), replacement
        self._finer, self._workers, self._progress = finer, workers, progress
        self.compiled = outcomes(bet, tableau)
        self.polynomial = self.compiled.polynomial  # with an output for each outcome
        with located(bet.name):
            self.polynomial.require_known([*finer, self.counts][0])
        self.is_averaged = bool(finer) and self.counts.shape[1] < len(KINDS[self.polynomial.needs])

    def _count(self, polynomial: Polynomial) -> Counted:
        shoes, pace = len(self.counts), Pace(len(self.counts), "shoes", self._progress)
        is_slow = polynomial.suited and not (self.is_averaged and len(self._finer[0]) == 1)
        size = max(1, _EFFORT_AT_ONCE // polynomial.effort if is_slow else shoes)
        found = []
        for first in range(0, shoes or 1, size):
            piece = self.counts[first : first + size]
            finer = [x if len(x) == 1 else x[first : first + size] for x in self._finer]
            found.append(polynomial.at_many(piece, self.replacement, self._workers, finer=finer))
            if size < shoes or self._progress:
                pace.advance(len(piece))
        return found[0] if len(found) == 1 else Counted(*map(np.hstack, zip(*found, strict=True)))

    @cached_property
    def counted(self) -> Counted:
        """The deals that end in each of the outcomes, `compiled.each`."""
        return self._count(self.polynomial)

    def ratio(self, above: Amount, below: Amount = lambda outcome: outcome.offered) -> Ratios:
        """The mean of one amount over that of another. By default, the mean for each bet made."""
        amounts = [list(map(amount, self.compiled.each)) for amount in (above, below)]
        scale = lcm(*(amount.denominator for row in amounts for amount in row))
        # Every deal has the least amount, so the outcomes that have no more need not be counted.
        whole = [[int(amount * scale) for amount in row] for row in amounts]
        least = list(map(min, whole))
        more = tuple(tuple(x - low for x in row) for row, low in zip(whole, least, strict=True))
        if "counted" in vars(self):
            deals, total = self.counted
        else:
            polynomial, more = _with_few_outputs(self.polynomial, more, scale)
            deals, total = self._count(polynomial)
        sums = []
        for base, row in zip(least, more, strict=True):
            used = [output for output, weight in enumerate(row) if weight]
            weights = [base, *(row[output] for output in used)]
            sums.append(weighted_sum(weights, [total, *(deals[output] for output in used)]))
        return Ratios(*sums)

    @property
    def house_edge(self) -> Ratios:
        won, staked = self.ratio(lambda outcome: outcome.mean)
        return Ratios(-won, staked)

    @property
    def mean(self) -> Ratios:
        """The net for each coup dealt, which is 0 in those where the bet is not offered."""
        return self.ratio(lambda outcome: outcome.mean, _every_coup)

    @property
    def mean_square(self) -> Ratios:
        """The same, for the square of the net."""
        return self.ratio(lambda outcome: outcome.mean_square, _every_coup)


def _every_coup(_: Outcome) -> Fraction:
    return Fraction(1)


def _chance(counts: Callable[[Fraction], bool]) -> Amount:
    """That the bet is made, and has a pay that counts."""
    return lambda x: Fraction(sum(n for row, n in x.weights.items() if counts(row.pays)), x.cases)


@cached
def _with_few_outputs(
    polynomial: Polynomial, sums: tuple[tuple[int, ...], ...], scale: int
) -> tuple[Polynomial, tuple[tuple[int, ...], ...]]:
    """The same weighted sums of outputs, from fewer. Weights that the scale divides share one.

    The others are scaled afterwards, since scaling first would push the sums past what floats hold.
    """
    merged: dict[tuple[int, int], list[int]] = defaultdict(lambda: [0] * polynomial.outputs)
    for index, row in enumerate(sums):
        for output, weight in enumerate(row):
            if factor := weight and (weight if weight % scale else scale):
                merged[index, factor][output] = weight // factor
    factors = tuple(
        tuple(x if of == index else 0 for of, x in merged) for index in range(len(sums))
    )
    return polynomial.combined([*merged.values()] or [sums[0]]), factors  # it needs some output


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
        return pays_facts({bet.key: bet for bet in self.bets})


class ManyOdds:
    """`winners` has the deals that each of the WINNERS takes, and `prices` go with the bets."""

    def __init__(self, game: Game, counts: Array, finer: Sequence[Array]) -> None:
        self.game, self.counts, self._finer = game, counts, finer
        self.prices = [
            ManyPrices(x, counts, game.rules, game.replacement, finer) for x in game.bets
        ]
        plain = [x.polynomial for x in self.prices if not (x.polynomial.suited or x.is_averaged)]
        found: dict[Polynomial, Counted] = {}
        for together, members in _stacks((winners(game.rules), *plain)):
            deals, total = together.at_many(counts, game.replacement)
            for member, commonest in members:
                own, deals = np.split(deals, [member.outputs - 1])
                rest = weighted_sum([1, *[-1] * len(own)], [total, *own])
                found[member] = Counted(np.vstack([own[:commonest], rest, own[commonest:]]), total)
        self.winners = found[winners(game.rules)]
        self.chances = [Ratios(deals, self.winners.total) for deals in self.winners.deals]
        for prices in self.prices:
            prices.counted = found.get(prices.polynomial) or prices.counted

    def odds(self, row: int) -> Odds:
        """Those of one shoe. A bet that cannot be offered from it is left out."""
        *finer, counts = (tuple(x[row % len(x)].tolist()) for x in (*self._finer, self.counts))
        if finer and (detail_of(finer[-1]), detail_of(counts)) == ("card", "value"):
            finer.append(Shoe(finer[-1]).counts_by("rank"))  # as `Shoe.without` leaves them
        shoe = Shoe(counts, self.game.replacement, finer=tuple(finer))

        def deals(counted: Counted, polynomial: Polynomial) -> list[int]:
            """As one shoe counts them. A batch counts only the cards that it reads."""
            total, of_batch = polynomial.all_deals(shoe), int(counted.total[row])
            return [count * total // of_batch for count in counted.deals[:, row].tolist()]

        prices = []
        for each in self.prices:
            by_outcome = zip(each.compiled.keys, deals(each.counted, each.polynomial), strict=True)
            prices.append(price_if_offered(each.bet, by_outcome, each.polynomial.cases(shoe)))
        banker, player, tie = deals(self.winners, winners(self.game.rules))
        combinations = Combinations(banker, player, tie, banker + player + tie)
        return Odds(Known(shoe, self.game.rules), combinations, tuple(filter(None, prices)))

    def json_columns(self, digits: int | None) -> dict[str, list[str]]:
        """What JSON gives for the `odds` of each shoe, but many times as fast."""
        rows, (deals, total), replacement = len(self.counts), self.winners, self.game.replacement
        detail, sizes = DETAIL_BY_LENGTH[self.counts.shape[1]], self.counts.sum(axis=1).tolist()
        shoe: Members = {
            "size": sizes,
            "known_by": json.dumps(detail),
            "replacement": json.dumps(replacement),
            "counts": dict(zip(map(str, KINDS[detail]), self.counts.T.tolist(), strict=True)),
        }
        chances = {str(side): x.json(digits) for side, x in zip(WINNERS, self.chances, strict=True)}
        decided = deals[0] + deals[1]
        sides = objects({WINNERS[x]: Ratios(deals[x], decided).json(digits) for x in (0, 1)}, rows)
        # A batch counts only the cards that it reads, so each deal is filled out to six.
        totals = {size: all_deals(size, replacement) for size in set(sizes)}
        filled = np.vstack([deals, total]) * (np.array([totals[x] for x in sizes], object) // total)
        named = zip((*WINNERS, "total"), filled, strict=True)
        bets = zip([""] * rows, *(_keyed_prices(each, digits) for each in self.prices), strict=True)
        return {
            "shoe": objects(shoe, rows),
            "tableau": [json_text(self.game.rules, digits)] * rows,
            "probability": objects(chances, rows),
            "without_ties": [text if n else "{}" for text, n in zip(sides, decided, strict=True)],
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
    offered: str | list[str] = json_text(Fraction(1), digits)
    if not prices.compiled.always_offered:
        offered = prices.ratio(lambda outcome: outcome.offered, _every_coup).json(digits)
    members: Members = {
        "name": json.dumps(bet.name),
        "house_edge": fractions(edges, digits),
        "house_edge_resolved": prices.ratio(lambda x: -x.mean, _chance(bool)).json(digits),
        "hit_frequency": prices.ratio(_chance(lambda pays: pays > 0)).json(digits),
        "variance": fractions(variances, digits),
        "standard_deviation": roots(variances, digits),
        "favours_bettor": ["true" if lost < 0 else "false" for lost, _ in edges],
        "pay_table": json.dumps(bet.pay_table),
        "offered": offered,
    }
    key, texts = json.dumps(bet.key), objects(members, len(edges))
    return [f"{key}: {x}" if staked else "" for x, (_, staked) in zip(texts, edges, strict=True)]


@cached
def _stacks(
    polynomials: tuple[Polynomial, ...],
) -> list[tuple[Polynomial, list[tuple[Polynomial, int]]]]:
    """Polynomials in the same monomials are evaluated as one, and equal outputs then only once.

    Each one's commonest output is left out, since it has the deals that its others leave.
    """
    alike = defaultdict(list)
    for polynomial in (each for each in dict.fromkeys(polynomials) if each.outputs > 1):
        commonest = int(polynomial.coefficients().astype(float).sum(axis=1).argmax())
        alike[polynomial.grouping, polynomial.degree].append((polynomial, commonest))

    def others(polynomial: Polynomial, output: int) -> Polynomial:
        return polynomial.combined(
            np.delete(np.eye(polynomial.outputs, dtype=int), output, 0).tolist()
        )

    return [(stacked([others(*each) for each in members]), members) for members in alike.values()]


class Shoes(NamedTuple):
    """The shoes of some `rows`, in rising order. `finer` is as for `ManyPrices`."""

    rows: Array
    counts: Array
    finer: Sequence[Array] = ()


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
        self.groups: list[tuple[Array, ManyOdds]] = []
        for rows, counts, finer in groups:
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
                    self.groups.append((rows, ManyOdds(game, counts, finer)))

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
        for (rows, _), part in zip(self.groups, parts, strict=True):
            column[rows] = part
        return column

    @cached_property
    def figures(self) -> list[Ratios]:
        """The chance of each of the WINNERS, then the edge of each bet."""
        by_group = [[*x.chances, *(each.house_edge for each in x.prices)] for _, x in self.groups]
        return [
            Ratios(*(self._by_row([each[figure][half] for each in by_group], 0) for half in (0, 1)))
            for figure in range(len(self.game.figures))
        ]

    def columns(self, digits: int | None) -> list[Column]:
        headings = [(side.title(), "chance") for side in WINNERS]
        headings += [(one_line(name), "edge") for name in self.game.names]
        found = [Column(("Cards", "left"), True, list(map(str, self.cards.tolist())))]
        for heading, ratios in zip(headings, self.figures, strict=True):
            found.append(Column(heading, True, ratios.percents(digits, "* ")))
        return found

    def fields(self, digits: int | None) -> list[Field]:
        named = zip(self.game.figures, self.figures, strict=True)
        shares, exact = zip(*(x.fields(name, "_exact", digits) for name, x in named), strict=True)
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
        by_group = [many.json_columns(digits) for _, many in self.groups]
        return {key: list(self._by_row([each[key] for each in by_group], NULL)) for key in keys}


def carried_fields(carried: dict[str, list[str]], taken: Iterable[str]) -> list[Field]:
    """The user's own columns. One gives way to a column of ours that has `taken` its name."""
    named = zip(unique(carried, taken), carried.values(), strict=True)
    return [Field(name, "text", cells) for name, cells in named]


def edges_in(
    compiled: Outcomes, shoes: dict[str, Shoe], progress: OnProgress = None
) -> dict[str, Fraction]:
    """A bet's edge in shoes that are known alike. One in which it is never offered is left out."""
    edges: dict[str, Fraction | None] = {}
    for replacement, run in groupby(shoes, lambda label: shoes[label].replacement):
        labels = list(run)
        *finer, counts = map(np.array, zip(*(shoes[x].levels for x in labels), strict=True))
        prices = ManyPrices(compiled.bet, counts, compiled.tableau, replacement, finer, 1, progress)
        edges |= zip(labels, prices.house_edge.fractions(), strict=True)
    return {label: edge for label, edge in edges.items() if edge is not None}


def effects_of_removal(
    compiled: Outcomes, shoe: Shoe, edge: Fraction, detail: Detail, progress: OnProgress = None
) -> dict[str, Fraction]:
    """The change in the bettor's return, from the shoe's own `edge`, as one such card leaves."""
    if shoe.replacement or shoe.size <= MOST_CARDS:  # a coup may need every card
        return {}
    with located(compiled.bet.name):
        *finer, counts = shoe.require(detail)
    whole, smaller = Shoe(counts, finer=tuple(finer)), {}
    for card in KINDS[detail]:
        with suppress(InputError):  # the shoe has no such card
            smaller[str(card)] = whole.without([card])
    return {card: edge - after for card, after in edges_in(compiled, smaller, progress).items()}
