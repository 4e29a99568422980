"""Grouping the 52 cards that a bet cannot tell apart.

A bet on one lucky card, such as `'Kh' in cards`, reads the rank and suit of all six cards, yet sees
only 11 kinds of card. It is then a plain polynomial in 11 counts, which is far quicker to count
than ranks and suits apart.
"""

from collections.abc import Sequence

import numpy as np

from exact.engine.classes import equal_rows
from exact.engine.deals import card_parts
from exact.engine.grouping import Grouping
from exact.game.cards import KINDS
from exact.language.circuit import Node, needed, run

MAX_GROUPS = 15


def _seats_read(node: Node) -> int:
    return len(node.faces | node.suits)


def lookalikes(roots: Sequence[Node], plays_the_coup: bool) -> Grouping | None:
    """The coarsest grouping that answers these nodes. None if it has too many groups."""
    nodes = needed(*roots)
    of_one_card = [node for node in nodes if _seats_read(node) <= 1]
    of_several = [node for node in nodes if _seats_read(node) > 1]
    parts = card_parts(KINDS["card"])
    values = run(of_one_card, {}, lambda leaf: parts[leaf.operation])

    # All that the bet learns of a card passes through these.
    passed_on = {*roots, *(each for node in of_several for each in node.inputs)}
    seen = [values[node] for node in of_one_card if node in passed_on and _seats_read(node)]
    if plays_the_coup or any(node.operation == "total" for node in of_several):
        seen.append(parts["total"])

    groups, examples = equal_rows(np.array(seen).T)
    if len(examples) > MAX_GROUPS:
        return None
    faces = tuple(KINDS["card"][each] for each in examples)
    return Grouping(faces, tuple(groups.tolist()), "card")
