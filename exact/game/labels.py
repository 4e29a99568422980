"""Guarding labelled counts that have to be read by position."""

import re
import warnings
from collections.abc import Sequence

from exact.common.errors import InputError, InputWarning, quote
from exact.game.cards import Card, find_card

_LOST_LABEL = re.compile(r"_[0-9]+")  # what a named tuple makes of a label such as "2"


def some_are_lost(labels: Sequence[str]) -> bool:
    """Whether these are a named tuple's fields, some of which only give their own place."""
    return any(map(_LOST_LABEL.fullmatch, labels))


def check_positions(labels: Sequence[str], kinds: Sequence[Card]) -> None:
    """Before a labelled row is read by position, make sure that no label says otherwise."""
    advice = "Give the counts as a dict keyed by card, such as a data frame's to_dict() makes."
    for label, kind in zip(labels, kinds, strict=True):
        card = find_card(label)
        if card is not None and card.blurred(kind.detail) != kind:
            raise InputError(
                f"The count labelled {quote(label)} is in the place of the card {kind}. {advice}"
            )
    if some_are_lost(labels):
        order = " ".join(map(str, kinds))
        message = f"A named tuple has lost its labels, so it is read in the order {order}. {advice}"
        warnings.warn(message, InputWarning, stacklevel=2)
