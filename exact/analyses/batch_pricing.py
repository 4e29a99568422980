"""Many shoes at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from math import lcm

import numpy as np
from numpy.typing import ArrayLike

from exact.analyses.count_arrays import checked_counts
from exact.bets.bet import Bet, BetLike, as_bet, compiled, line_counts, payoffs
from exact.common.errors import InputError, located
from exact.common.numbers import yes_or_no
from exact.common.shown import PREVIEW, Shown
from exact.engine.arithmetic import FLOAT_LIMIT, Array
from exact.engine.bilinear import Forms
from exact.engine.many_shoes import all_ways, evaluate, weighted_sum
from exact.engine.winners import winner_counts, winner_forms
from exact.game.cards import KINDS, Detail
from exact.game.coup import MOST_CARDS
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau, TableauLike, as_tableau
from exact.language.tally import Tally
from exact.work.threads import worker_count


@dataclass(frozen=True, eq=False)
class BatchOdds(Shown):
    """Exact counts of ordered six-card deals, one entry a shoe.

    The arrays are int64, or hold Python ints when some total is too large for that.
    """

    banker: Array
    player: Array
    tie: Array
    total: Array

    def __len__(self) -> int:
        return len(self.total)

    def _preview(self) -> tuple["BatchOdds", int]:
        columns = (self.banker, self.player, self.tie, self.total)
        return BatchOdds(*(column[:PREVIEW] for column in columns)), max(0, len(self) - PREVIEW)


@dataclass(frozen=True, eq=False)
class BatchEdges(Shown):
    """Exact house edges, one entry a shoe, as integer arrays that are not in lowest terms."""

    numerator: Array
    denominator: Array

    def __len__(self) -> int:
        return len(self.numerator)

    def _preview(self) -> tuple["BatchEdges", int]:
        first = BatchEdges(self.numerator[:PREVIEW], self.denominator[:PREVIEW])
        return first, max(0, len(self) - PREVIEW)

    @property
    def value(self) -> Array:
        """The edges as floats, each within 2 units in the last place and with the right sign."""
        return np.asarray(self.numerator / self.denominator, np.float64)


def _short_shoes(counts: Array, cards: Array, replacement: bool) -> Iterator[tuple[int, Shoe]]:
    """The shoes that have no six-card deals. They are answered, or refused, one at a time."""
    for row in np.flatnonzero(cards < (1 if replacement else MOST_CARDS)).tolist():
        with located(f"counts[{row}]"):
            shoe = Shoe(tuple(counts[row].tolist()), replacement)
        yield row, shoe


def _sizes(counts: Array) -> Array:
    sizes: Array = np.einsum("sk->s", counts)  # several times faster than sum on short rows
    return sizes


def batch_odds(
    counts: ArrayLike,
    *,
    replacement: bool = False,
    tableau: TableauLike = None,
    workers: int | None = None,
) -> BatchOdds:
    """Exact odds for each row of an (n, 10) array of counts by value, 0 to 9.

    Large batches use `workers` threads, one for each core by default. A row of four or five cards
    counts the orderings of the whole shoe.

    >>> many = batch_odds([[3, 0, 0, 0, 3, 0, 0, 0, 0, 0]])
    >>> many.banker.tolist(), many.total.tolist()
    ([216], [720])
    """
    array, rules = checked_counts(counts, ("value",)), as_tableau(tableau)
    cards, replacement = _sizes(array), yes_or_no(replacement, "replacement")
    total = all_ways(cards, MOST_CARDS, replacement)
    wins = evaluate(winner_forms(rules), array, replacement, worker_count(workers))
    banker, player = wins.astype(total.dtype, copy=False)
    for row, shoe in _short_shoes(array, cards, replacement):
        with located(f"counts[{row}]"):
            banker[row], player[row], _, total[row] = winner_counts(shoe.counts, False, rules)
    return BatchOdds(banker, player, total - banker - player, total)


def counts_by(counts: Array, detail: Detail, bet: Bet | None = None) -> Array:
    """Rows of counts in the detail that is needed, by the rule of `Shoe.counts_by`."""
    if counts.shape[1] == len(KINDS[detail]):
        return counts
    if counts.shape[1] == len(KINDS["card"]):
        return counts_by(counts.reshape(len(counts), len(KINDS["rank"]), -1).sum(axis=2), detail)
    if detail == "value":
        return np.column_stack([counts[:, 9:].sum(axis=1), counts[:, :9]])
    if detail == "rank" and not counts[:, 0].any():
        return np.pad(counts[:, 1:], ((0, 0), (0, 4)))
    raise InputError(
        f"{bet.name if bet else 'This'} needs counts by {detail}, and these are less detailed. "
        f"Give {len(KINDS[detail])} counts for each shoe, or choose another bet."
    )


def face_tally(bet: Bet, tableau: Tableau, by_rank: bool = False) -> Tally:
    """A bet that reads no suits, compiled. Only those are polynomials in 10 or 13 counts."""
    lines = compiled(bet, tableau, by_rank)
    if lines.needs == "card":
        raise InputError(
            f"{bet.name} reads suits, and this method works on values and ranks only. Use "
            "'exact sheet' for its effects of removal, or 'exact odds --remove' for any one shoe."
        )
    return lines


def scale_of(bet: Bet) -> int:
    """The smallest stake on which every pay is a whole number."""
    return lcm(*(pay.denominator for pay in payoffs(bet)))


def paid_back(bet: Bet) -> dict[tuple[int], int]:
    """What each line hands back, stake included, on a stake of `scale_of(bet)`. Never negative."""
    scale = scale_of(bet)
    return {(place,): int((pay + 1) * scale) for place, pay in enumerate(payoffs(bet))}


@lru_cache(maxsize=32)
def _return_forms(bet: Bet, tableau: Tableau) -> tuple[Forms, list[int]]:
    """Polynomials, and weights on them, that add up to `paid_back`.

    Lines with whole pays share one polynomial. Others are scaled afterwards, since scaling first
    would push the result past what floats hold.
    """
    lines, scale = face_tally(bet, tableau), scale_of(bet)
    groups: dict[int, dict[tuple[int], int]] = {}
    for key, amount in paid_back(bet).items():
        if amount:
            weight = amount if amount % scale else scale
            groups.setdefault(weight, {})[key] = amount // weight
    groups = groups or {0: {}}
    coefficients = np.array([lines.coefficients(group) for group in groups.values()])
    return Forms(lines.polynomial.kinds, lines.polynomial.degree, coefficients), list(groups)


@lru_cache(maxsize=8)
def _line_forms(
    bets: tuple[Bet, ...], tableau: Tableau
) -> list[tuple[Forms, dict[int, list[int]]]]:
    """Bets whose polynomials have one shape share one `Forms`, and equal lines one output of it.

    With each come the outputs that are the lines of each of its bets.
    """
    shapes: dict[tuple[int, int], tuple[dict[bytes, int], dict[int, list[int]]]] = {}
    for place, bet in enumerate(bets):
        lines = face_tally(bet, tableau)
        shape = lines.polynomial.kinds, lines.polynomial.degree
        outputs, of_bet = shapes.setdefault(shape, ({}, {}))
        rows = (lines.coefficients({(at,): 1}).tobytes() for at in range(len(bet.lines)))
        of_bet[place] = [outputs.setdefault(row, len(outputs)) for row in rows]
    return [
        (Forms(*shape, np.array([np.frombuffer(row, np.int64) for row in outputs])), of_bet)
        for shape, (outputs, of_bet) in shapes.items()
    ]


def batch_lines(
    bets: tuple[Bet, ...], counts: Array, replacement: bool, tableau: Tableau
) -> list[Array]:
    """For each bet, [payoff, shoe]: the deals of the cards it reads, from six cards or more."""
    found, cards = {}, _sizes(counts)
    for forms, of_bet in _line_forms(bets, tableau):
        total = all_ways(cards, forms.degree, replacement)
        array = counts_by(counts, "value" if forms.kinds == len(KINDS["value"]) else "rank")
        outputs = evaluate(forms, array, replacement).astype(total.dtype)
        for place, rows in of_bet.items():
            found[place] = np.vstack([outputs[rows], total - outputs[rows].sum(axis=0)])
    return [found[place] for place in range(len(bets))]


def batch_edges(
    bet: BetLike,
    counts: ArrayLike,
    *,
    replacement: bool = False,
    tableau: TableauLike = None,
    workers: int | None = None,
) -> BatchEdges:
    """A bet's exact house edge for each row of counts by value (0 to 9) or by rank (A to K).

    >>> batch_edges("dragon-7", [[128] + [32] * 9]).value.round(6).tolist()
    [0.076113]
    """
    bet, rules = as_bet(bet), as_tableau(tableau)
    forms, weights = _return_forms(bet, rules)
    array = counts_by(checked_counts(counts, ("value", "rank")), face_tally(bet, rules).faces, bet)
    cards, replacement = _sizes(array), yes_or_no(replacement, "replacement")
    total = all_ways(cards, forms.degree, replacement)
    returned = evaluate(forms, array, replacement, worker_count(workers))
    numerator = weighted_sum([scale_of(bet), *(-w for w in weights)], [total, *returned])
    denominator = weighted_sum([scale_of(bet)], [total])
    if short := list(_short_shoes(array, cards, replacement)):
        if max(paid_back(bet).values()) * scale_of(bet) > FLOAT_LIMIT:
            numerator, denominator = numerator.astype(object), denominator.astype(object)
        for row, shoe in short:
            with located(f"counts[{row}]"):
                lines = line_counts(bet, shoe, rules)
            denominator[row] = staked = sum(lines) * scale_of(bet)
            numerator[row] = staked - sum(map(int.__mul__, lines, paid_back(bet).values()))
    return BatchEdges(numerator, denominator)
