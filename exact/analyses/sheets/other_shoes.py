"""How a bet's edge moves with the shoe: by number of decks, and as each card leaves."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from exact.bets.outcomes import Outcomes, less_one_card
from exact.common.patience import expect
from exact.common.progress import OnProgress, Progress
from exact.game.shoe import Shoe

USUAL_DECKS = ("1", "2", "4", "6", "8", "inf")
SECONDS_A_BATCH = 1  # progress is reported between batches


class OtherShoes(NamedTuple):
    """A shoe from which the bet is never offered is left out."""

    house_edge_by_decks: dict[str, Fraction]
    effects_of_removal: dict[str, Fraction]


def other_shoes(compiled: Outcomes, shoe: Shoe, edge: Fraction, progress: OnProgress) -> OtherShoes:
    """`edge` is that of the shoe itself."""
    usual = {decks: Shoe.decks(decks) for decks in USUAL_DECKS}
    smaller = less_one_card(shoe, compiled.needs)
    edges = _house_edges(compiled, [*usual.values(), *smaller.values()], progress)
    by_decks = {decks: edges[each] for decks, each in usual.items() if each in edges}
    effects = {card: edge - edges[each] for card, each in smaller.items() if each in edges}
    return OtherShoes(by_decks, effects)


def _house_edges(
    compiled: Outcomes, shoes: list[Shoe], progress: OnProgress
) -> dict[Shoe, Fraction]:
    seconds = compiled.seconds_a_shoe * len(shoes)
    expect(seconds, f"Pricing {len(shoes)} shoes")
    batch_size = len(shoes)
    if seconds > SECONDS_A_BATCH:
        batch_size = max(1, int(SECONDS_A_BATCH / compiled.seconds_a_shoe))

    edges = {}
    for start in range(0, len(shoes), batch_size):
        batch = shoes[start : start + batch_size]
        priced = zip(batch, compiled.house_edges(batch), strict=True)
        for done, (shoe, edge) in enumerate(priced, start + 1):
            if edge is not None:
                edges[shoe] = edge
            if progress:
                progress(Progress(done, len(shoes), "shoes"))
    return edges
