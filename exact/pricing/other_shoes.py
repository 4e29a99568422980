"""How a bet's edge moves with the shoe: by number of decks, and as each card leaves."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from exact.bets.edges import edges
from exact.bets.outcomes import Outcomes
from exact.common.errors import located
from exact.common.progress import OnProgress, Progress, expect
from exact.game.cards import KINDS, Detail
from exact.game.coup import MOST_CARDS
from exact.game.shoe import Shoe

USUAL_DECKS = ("1", "2", "4", "6", "8", "inf")
SECONDS_A_BATCH = 1  # progress is reported between batches


class OtherShoes(NamedTuple):
    """A shoe from which the bet is never offered is left out.

    An effect of removal is the change in the bettor's expected return as one card leaves.
    """

    house_edge_by_decks: dict[str, Fraction]
    effects_of_removal: dict[str, Fraction]


def other_shoes(
    compiled: Outcomes,
    shoe: Shoe,
    edge: Fraction,
    detail: Detail,
    *,
    decks: tuple[str, ...] = (),
    progress: OnProgress = None,
) -> OtherShoes:
    """`edge` is that of the shoe itself. Cards leave it in this detail."""
    fresh = {number: Shoe.decks(number) for number in decks}
    with located(compiled.bet.name):
        smaller = _less_one_card(shoe, detail)
    found = _house_edges(compiled, [*fresh.values(), *smaller.values()], progress)
    by_decks = {number: found[each] for number, each in fresh.items() if each in found}
    effects = {card: edge - found[each] for card, each in smaller.items() if each in found}
    return OtherShoes(by_decks, effects)


def _less_one_card(shoe: Shoe, detail: Detail) -> dict[str, Shoe]:
    """The shoe without one card of each kind that it holds.

    There are none where cards go back, or a coup may need them all.
    """
    if shoe.replacement or shoe.size <= MOST_CARDS:
        return {}
    whole = Shoe(shoe.counts_by(detail))
    held = [card for card, count in zip(KINDS[detail], whole.counts, strict=True) if count]
    return {str(card): whole.without([card]) for card in held}


def _house_edges(
    compiled: Outcomes, shoes: list[Shoe], progress: OnProgress
) -> dict[Shoe, Fraction]:
    seconds = compiled.polynomial.seconds_for(shoe.size for shoe in shoes)
    expect(seconds, f"Pricing {len(shoes)} shoes")
    if not progress or not shoes:
        return dict(_in_one_batch(compiled, shoes))

    batch_size = max(1, int(len(shoes) * SECONDS_A_BATCH / seconds))
    found: dict[Shoe, Fraction] = {}
    for start in range(0, len(shoes), batch_size):
        batch = shoes[start : start + batch_size]
        found.update(_in_one_batch(compiled, batch))
        for done in range(start + 1, start + len(batch) + 1):
            progress(Progress(done, len(shoes), "shoes"))
    return found


def _in_one_batch(compiled: Outcomes, shoes: list[Shoe]) -> Iterator[tuple[Shoe, Fraction]]:
    """Each shoe from which the bet can be offered, with its edge."""
    for replacement in {shoe.replacement for shoe in shoes}:
        alike = [shoe for shoe in shoes if shoe.replacement == replacement]
        counts = np.array([shoe.counts_by(compiled.needs) for shoe in alike], np.int64)
        lost, staked, _ = edges(compiled, counts, replacement)
        for shoe, top, bottom in zip(alike, lost.tolist(), staked.tolist(), strict=True):
            if bottom:
                yield shoe, Fraction(top, bottom)
