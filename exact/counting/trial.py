"""Choosing a bet's count and its triggers, on shoes that are then thrown away."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from exact.counting.dealing import Dealt
from exact.counting.procedure import Procedure
from exact.counting.returns import Returns
from exact.counting.scoring import ResultScorer, Scorer
from exact.counting.shoe_runs import Piece, ShoeSupply
from exact.counting.strategies import DECK, ByCount
from exact.counting.systems import Effects, suggested_tags
from exact.counting.tags import Tags
from exact.engine.arithmetic import Array

TRIGGERS = range(-100, 201)  # the whole true counts that are tried
NEARLY_AS_GOOD = 0.9  # a simpler count is preferred if it wins this share of what the best does
_FEWEST_BETS = 50  # a trigger that is reached less often in the trial is not chosen

Plans = tuple[ByCount | None, ...]  # for each cut: how to bet, or None if no count wins


class Candidate(NamedTuple):
    """A bet, its effects of removal, and the tags that might count it, simplest first."""

    scorer: Scorer
    effects: Effects
    tags: tuple[Tags, ...]

    @property
    def scores_results(self) -> bool:
        return isinstance(self.scorer, ResultScorer)


class Game(NamedTuple):
    """The coups that a bet is made on, with a uniform random number for each, or more."""

    dealt: Dealt
    luck: Array


@dataclass(frozen=True)
class Pit:
    """Several bets that are dealt from the same shoes. The procedure has the deepest cut."""

    candidates: tuple[Candidate, ...]
    procedure: Procedure
    cuts: tuple[int, ...]

    def games(self, piece: Piece) -> list[Game]:
        """For each bet, the piece's shoes as its drawing rules deal them."""
        shuffled, random = piece.shuffle()
        luck = random.random(shuffled.most_coups)
        tableaux = [candidate.scorer.returns.tableau for candidate in self.candidates]
        dealt = {tableau: Dealt(shuffled, self.procedure, tableau) for tableau in set(tableaux)}
        return [Game(dealt[tableau], luck) for tableau in tableaux]


def tags_to_try(returns: Returns, effects: Effects) -> tuple[Tags, ...]:
    """The suggested tags. With none, a bet that favours the bettor is made on every coup."""
    suggested = tuple(suggested_tags(returns, effects))
    if not suggested and effects.house_edge < 0:
        return (Tags.parse({}),)
    return suggested


def true_counts(dealt: Dealt, tags: Tags) -> Array:
    """The true count before each coup. Floats put it on the right side of any whole trigger."""
    counts: Array = dealt.running_counts(tags) * float(DECK * tags.unit) / dealt.cards_unseen
    return counts


def chosen_plans(pit: Pit, supply: ShoeSupply, shoes: int) -> tuple[Plans, ...]:
    """For each bet: one set of tags, and at each cut the trigger that won most in these shoes."""
    pieces = supply.results(_Trial(pit), shoes)
    tables = next(pieces)
    for more in pieces:
        tables = [table + other for table, other in zip(tables, more, strict=True)]
    return tuple(map(_best_plans, pit.candidates, tables))


@dataclass(frozen=True)
class _Trial:
    """For each bet, [tags, cut, 2, trigger]: the bets and the gain at each whole true count."""

    pit: Pit

    def __call__(self, piece: Piece) -> list[Array]:
        return list(map(self._table, self.pit.candidates, self.pit.games(piece)))

    def _table(self, candidate: Candidate, game: Game) -> Array:
        table = np.zeros((len(candidate.tags), len(self.pit.cuts), 2, len(TRIGGERS)))
        if not candidate.tags:
            return table
        dealt = game.dealt
        returns = _trial_returns(candidate, game)
        within_cuts = [dealt.before_cut(cut) for cut in self.pit.cuts]
        for by_cut, tags in zip(table, candidate.tags, strict=True):
            counts = np.floor(true_counts(dealt, tags))
            places = counts.clip(TRIGGERS[0], TRIGGERS[-1]).astype(np.intp) - TRIGGERS[0]
            for (bets, gains), within in zip(by_cut, within_cuts, strict=True):
                bets += np.bincount(places, within, len(TRIGGERS))
                gains += np.bincount(places, within * returns, len(TRIGGERS))
        return table


def _trial_returns(candidate: Candidate, game: Game) -> Array:
    """Each coup's return. Results are too noisy to choose by, so effects stand in for them."""
    dealt = game.dealt
    if not candidate.scores_results:
        return candidate.scorer.scores(dealt, np.arange(len(dealt)), game.luck).betting().gains
    effects = candidate.effects
    by_kind = np.array(effects.by_kind, np.float64)[:, None]
    # The effects of all the cards add up to zero, so those seen undo those unseen.
    of_seen_cards = -(by_kind * dealt.unseen.T).sum(axis=0)
    returns: Array = of_seen_cards * (dealt.cards - 1) / dealt.cards_unseen
    return returns - float(effects.house_edge)


def _best_plans(candidate: Candidate, table: Array) -> Plans:
    cuts = int(table.shape[1])
    from_each_trigger_up = np.cumsum(table[..., ::-1], axis=-1)[..., ::-1]
    bets = from_each_trigger_up[:, :, 0]
    gains = np.where(bets >= _FEWEST_BETS, from_each_trigger_up[:, :, 1], 0)
    worths = gains.max(axis=2).clip(min=0).sum(axis=1)
    if not worths.any():
        return (None,) * cuts
    simplest = int(np.argmax(worths >= NEARLY_AS_GOOD * worths.max()))
    return tuple(_plan(candidate.tags[simplest], by_trigger) for by_trigger in gains[simplest])


def _plan(tags: Tags, gains: Array) -> ByCount | None:
    """Of triggers that won the same, the highest: the true count never fell between them."""
    if gains.max() <= 0:
        return None
    best = np.flatnonzero(gains == gains.max())[-1]
    return ByCount(tags, Fraction(TRIGGERS[best]))
