"""The variables of a polynomial: the faces that the 52 cards are counted as."""

from dataclasses import dataclass

import numpy as np

from exact.common.errors import InputError
from exact.engine.arithmetic import Array
from exact.game.cards import KINDS, RANK_VALUES, RANKS, SUITS, Card, Detail
from exact.game.shoe import Shoe

Faces = tuple[Card, ...]  # a card to stand for each face


@dataclass(frozen=True)
class Grouping:
    """Cards that nothing tells apart, but perhaps for their suits, count as one face."""

    faces: Faces
    face_of_card: tuple[int, ...]  # for each of the 52
    needs: Detail  # how well a shoe must be known for its faces to be counted

    def of_shoe(self, shoe: Shoe) -> tuple[int, ...]:
        """The number of cards with each face."""
        counts = shoe.counts_by(self.needs)
        if self.needs != "card":
            return counts
        by_face = [0] * len(self.faces)
        for face, count in zip(self.face_of_card, counts, strict=True):
            by_face[face] += count
        return tuple(by_face)

    def of_shoe_with_suits(self, shoe: Shoe) -> Array:
        """`[face, suit]`"""
        table: Array = self.with_suits(np.array([shoe.counts_by("card")]))[0]
        return table

    def of_shoes(self, counts: Array) -> Array:
        """`[shoe, face]`, from counts by value, rank or card."""
        counts = counts_by(counts, self.needs)
        if self.needs != "card":
            return counts
        by_face: Array = self.with_suits(counts).sum(axis=2)
        return by_face

    def with_suits(self, counts: Array) -> Array:
        """`[shoe, face, suit]`, from counts by card."""
        table = np.zeros((len(self.faces), len(SUITS), len(counts)), np.int64)
        for card, held in enumerate(counts_by(counts, "card").T):
            table[self.face_of_card[card], card % len(SUITS)] += held
        return table.transpose(2, 0, 1)


BY_VALUE = Grouping(KINDS["value"], tuple(value for value in RANK_VALUES for _ in SUITS), "value")
BY_RANK = Grouping(KINDS["rank"], tuple(rank for rank in range(len(RANKS)) for _ in SUITS), "rank")


def counts_by(counts: Array, detail: Detail) -> Array:
    """Rows of counts in the detail that is needed, by the rule of `Shoe.counts_by`."""
    width = counts.shape[1]
    if width == len(KINDS[detail]):
        return counts
    if width == len(KINDS["card"]):
        by_suit = counts.reshape(len(counts), len(RANKS), len(SUITS))
        by_rank = np.einsum("srk->sr", by_suit)  # as in `shoe_sizes`
        return counts_by(by_rank, detail)
    if detail == "value":
        tens = counts[:, 9:].sum(axis=1)
        return np.column_stack([tens, counts[:, :9]])
    if detail == "rank" and not counts[:, 0].any():  # there are no tens to tell apart
        return np.pad(counts[:, 1:], ((0, 0), (0, 4)))
    raise InputError(
        f"This needs counts by {detail}, and these are less detailed. "
        f"Give {len(KINDS[detail])} counts for each shoe, or choose another bet."
    )


def shoe_sizes(counts: Array) -> Array:
    sizes: Array = np.einsum("sk->s", counts)  # several times faster than sum on short rows
    return sizes
