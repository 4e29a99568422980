"""The shoe that a command's flags, or a table file's keys, describe."""

from exact.common.errors import InputError, argument, listed
from exact.game.shoe import Shoe, as_shoe, is_infinite


def shoe_from_options(
    *,
    decks: int | str | None = None,
    shoe: str | None = None,
    counts: str | None = None,
    order: str | None = None,
    remove: str | None = None,
    add: str | None = None,
    replace: bool = False,
) -> Shoe:
    """Start from decks, cards or counts, then remove cards, then add some."""
    built = _starting_shoe(decks, shoe, counts, order)
    if remove is not None:
        built = built.without(remove)
    if add is not None:
        if is_infinite(decks):
            raise InputError(
                f"Cards added to an infinite shoe change nothing. Leave out {argument('add')}, "
                "or give a number of decks."
            )
        built = built.with_cards(add)
    if replace:
        built = built.with_replacement()
    return built


def _starting_shoe(
    decks: int | str | None, shoe: str | None, counts: str | None, order: str | None
) -> Shoe:
    starts = {"decks": decks, "shoe": shoe, "counts": counts}
    given = [argument(name) for name, value in starts.items() if value is not None]
    if len(given) > 1:
        raise InputError(f"{listed(given)} each give the whole shoe. Use only one of them.")
    if counts is not None:
        separator = "," if "," in counts else None
        return Shoe.from_counts(counts.split(separator), order=order)
    if order is not None:
        raise InputError(
            f"{argument('order')} is the order of bare counts. "
            f"Add {argument('counts')}, or leave it out."
        )
    if shoe is not None:
        return Shoe.parse(shoe)
    if decks is not None:
        return Shoe.decks(decks)
    return as_shoe(None)
