"""A table's layout for another number of decks."""

from dataclasses import replace

from exact.game.shoe import Shoe
from exact.published.table_parts import Axis, Layout, PartLayout


def for_decks(layout: Layout, decks: int | str) -> Layout:
    """Parts that differed only in their decks become one. A row or column that sets them stays."""
    label = _decks_label(decks)
    distinct: dict[object, PartLayout] = {}
    for part in layout.parts:
        changed = _part(part, label)
        cells = tuple(changed.requests().items())
        if cells not in distinct or changed.printed:  # of two alike, keep the one that was printed
            distinct[cells] = changed
    return replace(layout, parts=tuple(distinct.values()))


def _decks_label(decks: int | str) -> str:
    """A checked number of decks, as a table file would write it."""
    shoe = Shoe.decks(decks)
    if shoe.replacement:
        return "inf"
    return str(shoe.counts[0])


def _part(part: PartLayout, decks: str) -> PartLayout:
    """A printed figure is kept for comparison only where its shoe is still the same."""
    changed = replace(
        part,
        shared=replace(part.shared, decks=decks),
        rows=_axis(part.rows, decks),
        columns=_axis(part.columns, decks),
    )
    before = part.requests()
    after = changed.requests()
    kept = {}
    for place, figure in part.printed.items():
        if place in after and after[place].chosen_shoe() == before[place].chosen_shoe():
            kept[place] = figure
    return replace(changed, printed=kept)


def _axis(axis: Axis, decks: str) -> Axis:
    if axis.name != "decks":
        return axis
    return Axis("decks", {decks: {"decks": decks}})
