"""A table's layout for another number of decks."""

from dataclasses import replace

from exact.game.shoe import Shoe
from exact.published.table_file import Axis, Layout, PartLayout


def _axis(axis: Axis, decks: str) -> Axis:
    return Axis("decks", {decks: {"decks": decks}}) if axis.name == "decks" else axis


def _part(part: PartLayout, decks: str) -> PartLayout:
    rows, columns = _axis(part.rows, decks), _axis(part.columns, decks)
    changed = replace(part, shared=replace(part.shared, decks=decks), rows=rows, columns=columns)
    before, after = part.requests(), changed.requests()
    # A printed figure is compared only where its shoe is still the same.
    kept = [
        p for p in part.printed if p in after and after[p].chosen_shoe() == before[p].chosen_shoe()
    ]
    return replace(changed, printed={place: part.printed[place] for place in kept})


def for_decks(layout: Layout, decks: int | str) -> Layout:
    """Parts that differed only in their decks become one. A row or column that sets them stays."""
    shoe = Shoe.decks(decks)
    distinct: dict[object, PartLayout] = {}
    for part in layout.parts:
        part = _part(part, "inf" if shoe.replacement else str(shoe.counts[0]))
        if (cells := tuple(part.requests().items())) not in distinct or part.printed:
            distinct[cells] = part
    return replace(layout, parts=tuple(distinct.values()))
