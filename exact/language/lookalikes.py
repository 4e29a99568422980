"""Grouping the 52 cards that a bet cannot tell apart.

A bet on one lucky card, such as `'Kh' in cards`, reads the rank and suit of all six cards, yet sees
only 11 kinds of card. It is then a plain polynomial in 11 counts, which is far quicker to count
than ranks and suits apart.
"""

from collections.abc import Iterable

import numpy as np

from exact.engine.deals import Faces, card_parts
from exact.game.cards import KINDS
from exact.language.circuit import Node, needed, run

MAX_GROUPS = 15


def _seats(node: Node) -> int:
    return len(node.faces | node.suits)


def lookalikes(roots: Iterable[Node]) -> tuple[Faces, tuple[int, ...]] | None:
    """One card from each group, and the group of each card. None if there are too many groups."""
    parts = card_parts(KINDS["card"])
    seen = [parts["total"]]
    for root in roots:
        nodes = needed(root)
        of_one_card = (node for node in nodes if _seats(node) <= 1)
        values = run(of_one_card, {}, lambda leaf: parts[leaf.operation])
        # All that the bet learns of a card passes through these.
        passed_on = {each for node in nodes if _seats(node) > 1 for each in node.inputs} | {root}
        seen += [values[node] for node in nodes if node in passed_on and _seats(node) == 1]
    _, examples, groups = np.unique(seen, axis=1, return_index=True, return_inverse=True)
    if len(examples) > MAX_GROUPS:
        return None
    return tuple(KINDS["card"][each] for each in examples), tuple(groups.ravel().tolist())
