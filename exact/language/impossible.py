"""Proving that a test in a circuit never holds, without dealing any cards.

Some nodes are set free to take any of their values, whatever the others take. That covers every
real coup and more, so a test that fails in all those cases fails in every coup.
"""

from collections.abc import Callable, Iterable
from math import prod

import numpy as np

from exact.engine.arithmetic import Array
from exact.language.circuit import Node, needed, run
from exact.language.scope import Draw

# Beyond these, a proof is not tried.
_MOST_TESTS = 40
_MOST_NODES = 200
_MOST_CASES = 3_000

_LOGICAL = ("==", "<", "not", "and", "or")


def never_holds(tests: Iterable[Node]) -> bool:
    """True if it is proved that none of the tests holds in any coup."""
    undecided = [test for test in tests if test.high]
    if len(undecided) > _MOST_TESTS or any(test.constant for test in undecided):
        return False
    return all(map(_refuted, undecided))


def _refuted(test: Node) -> bool:
    def is_inner_test(node: Node) -> bool:
        return node is not test and node.operation in _LOGICAL

    # Freeing only the leaves proves more. Freeing the tests inside too often leaves fewer cases.
    return _fails_in_every_case(test, None) or _fails_in_every_case(test, is_inner_test)


def _fails_in_every_case(test: Node, also_free: Callable[[Node], bool] | None) -> bool:
    nodes = needed(test, stop=also_free)
    free = []
    computed = []
    for node in nodes:
        is_leaf = not node.inputs and not node.constant
        if is_leaf or (also_free and also_free(node)):
            free.append(node)
        else:
            computed.append(node)
    if len(nodes) > _MOST_NODES or prod(map(_case_count, free)) > _MOST_CASES:
        return False
    axes = np.meshgrid(*map(_cases, free), sparse=True, copy=False)
    known = dict(zip(free, axes, strict=True))
    return not run(computed, known, known.__getitem__)[test].any()


def _case_count(node: Node) -> int:
    if isinstance(node.source, Draw):
        return len(node.source.values)
    return node.high - node.low + 1


def _cases(node: Node) -> Array:
    if isinstance(node.source, Draw):
        return np.array(node.source.numerators, node.dtype)
    return np.array(range(node.low, node.high + 1), node.dtype)
