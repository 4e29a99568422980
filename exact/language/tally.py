"""The joint distribution of some terms over every coup: where the language meets the engine.

A tally pays only for what its terms read: values unless a rank is read, suits only where one is
read, and no tableau at all if nothing depends on the third cards.
"""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from exact.common.cache import cached
from exact.common.progress import expect
from exact.engine.classes import equal_rows
from exact.engine.deals import BANKER, SPARE, Deals, any_cards, coups
from exact.engine.grouping import BY_RANK, BY_VALUE, Grouping
from exact.engine.polynomial import Polynomial
from exact.engine.suits import SuitedTerms
from exact.engine.terms import Terms
from exact.engine.winners import require_playable
from exact.game.cards import Detail
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau
from exact.language.circuit import Node, needed
from exact.language.labelling import Labelled, Labelling, label_all
from exact.language.lookalikes import lookalikes
from exact.language.questions import (
    Key,
    Term,
    compile_terms,
    differ_by_shape,
    require_readable,
    roots_of,
    seats_read,
)

__all__ = ["Key", "LabelledCoups", "Tally", "Term", "labelled_coups", "tally", "tally_of"]


@dataclass(frozen=True, eq=False)
class Tally:
    """The polynomial has an output for each key: a set of values that the terms can take."""

    tableau: Tableau
    keys: tuple[Key, ...]
    polynomial: Polynomial

    @property
    def needs(self) -> Detail:
        """The detail in which a shoe must be known."""
        return self.polynomial.needs

    def deals(self, shoe: Shoe) -> list[int]:
        """The number of ordered deals for each key."""
        require_playable(shoe, self.tableau)
        expect(self.polynomial.seconds_for([shoe.size]), "Counting the deals")
        return self.polynomial.at(shoe)

    def count(self, shoe: Shoe) -> Counter[Key]:
        """The same, for the keys that this shoe can give."""
        pairs = zip(self.keys, self.deals(shoe), strict=True)
        return Counter({key: deals for key, deals in pairs if deals})


class LabelledCoups(NamedTuple):
    """Every deal, labelled with 1 + the place of its key."""

    tableau: Tableau
    grouping: Grouping
    keys: tuple[Key, ...]
    parts: tuple[Labelled, ...]


def tally(
    terms: tuple[Term, ...], tableau: Tableau, given: tuple[Term, ...] = (), by_rank: bool = False
) -> Tally:
    """Compile the terms, over the coups in which all the given conditions hold.

    `by_rank` asks for a polynomial in the 13 ranks even where values would do.
    """
    return _tally(terms, tableau, given, by_rank)


@cached
def _tally(
    terms: tuple[Term, ...], tableau: Tableau, given: tuple[Term, ...], by_rank: bool
) -> Tally:
    return tally_of(labelled_coups(terms, tableau, given, by_rank))


def labelled_coups(
    terms: tuple[Term, ...], tableau: Tableau, given: tuple[Term, ...] = (), by_rank: bool = False
) -> LabelledCoups:
    by_shape = compile_terms(terms, given)
    roots = roots_of(by_shape)
    require_readable(roots, tableau.player_starts_with)
    plays_the_coup = differ_by_shape(by_shape)
    grouping = _grouping(roots, plays_the_coup, by_rank)

    if plays_the_coup:
        every_coup = coups(tableau, grouping.faces).values()
        labellings = [
            Labelling(questions, _with_spare_cards(deals, questions.roots))
            for questions, deals in zip(by_shape, every_coup, strict=True)
        ]
    else:
        deals = any_cards(grouping.faces, tuple(seats_read(roots)), tableau.player_starts_with)
        if not deals.seats:  # a polynomial needs some card to count
            deals = deals.dealing(BANKER[0])
        labellings = [Labelling(by_shape[0], deals)]
    return LabelledCoups(tableau, grouping, *label_all(labellings))


def _with_spare_cards(deals: Deals, roots: list[Node]) -> Deals:
    return deals.dealing(*(seat for seat in seats_read(roots) if seat in SPARE))


def _grouping(roots: list[Node], plays_the_coup: bool, by_rank: bool) -> Grouping:
    if any(root.suits for root in roots) and (alike := lookalikes(roots, plays_the_coup)):
        return alike
    reads_ranks = any(node.operation == "rank" for node in needed(*roots))
    return BY_RANK if by_rank or reads_ranks else BY_VALUE


def tally_of(labelled: LabelledCoups) -> Tally:
    """Count apart the deals whose label depends on their suits, since they cost far more."""
    outputs = len(labelled.keys)
    plain, suited = [], []
    for part in labelled.parts:
        on_suits = (part.labels != part.labels[:, :1]).any(axis=1)
        plain_labels = np.where(on_suits, 0, part.labels[:, 0])
        plain.append(Terms.counting(part.deals, part.face_class, plain_labels))
        if on_suits.any():
            chosen = np.flatnonzero(on_suits[part.face_class])
            merged, examples = equal_rows(part.labels)
            face_class = merged[part.face_class[chosen]]
            suited.append(
                SuitedTerms.counting(
                    part.deals[chosen], face_class, part.suit_class, part.labels[examples], outputs
                )
            )
    polynomial = Polynomial(labelled.grouping, outputs, tuple(plain), tuple(suited))
    return Tally(labelled.tableau, labelled.keys, polynomial)
