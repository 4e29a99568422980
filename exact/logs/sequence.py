"""The order of a log's rows: which way they run, and whether shoes are mixed."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby, pairwise, product
from statistics import median

import numpy as np

from exact.common.errors import quote
from exact.engine.arithmetic import Array
from exact.logs import cells as parse
from exact.logs.cells import Memo
from exact.logs.columns import LABELS, Layout
from exact.logs.rows import Reading, starts_again
from exact.reading.part import label
from exact.reading.tables import column_advice


def _steps(values: Sequence[float | None], shoes: Sequence[object]) -> Array:
    """`[2, step]`: each value that differs from the one before it in its shoe, after that one."""
    by_shoe = defaultdict(list)
    for value, shoe in zip(values, shoes, strict=True):
        if value is not None and value >= 0:
            by_shoe[shoe].append(value)
    steps = [step for each in by_shoe.values() for step in pairwise(each) if step[0] != step[1]]
    return np.array(steps).reshape(-1, 2).T


def _mixes_shoes(shoes: list[tuple[str, str]], numbers: list[int]) -> bool:
    """A label that comes back soon, or goes on counting, is the same shoe. Any other is reused."""
    stints = defaultdict(list)
    rows = sorted((x for x in zip(shoes, numbers, strict=True) if x[0][1]), key=lambda x: x[0][0])
    for shoe, stint in groupby(rows, lambda row: row[0]):
        stints[shoe].append([number for _, number in stint])
    returns = [pair for each in stints.values() for pair in pairwise(each)]
    goes_on = all(before[-1] >= 0 and abs(after[0] - before[-1]) == 1 for before, after in returns)
    return bool(returns) and (goes_on or median(len(before) for before, _ in returns) < 40)


def _times(layout: Layout, shoes: list[tuple[str, str]]) -> tuple[int, float]:
    """How often the time changes, and the share of those changes in which it falls.

    Dates are read in the way that explains the most, and leaves the least out of order.
    """
    ranked = []
    for column, month_first in product(layout.columns("time")[:3], (False, True)):
        memo = Memo(partial(parse.read_time, month_first=month_first))
        before, after = steps = _steps(memo.column(layout.sample.columns[column]), shoes)
        if len(after):
            disorder = min(falls := float((after < before).mean()), 1 - falls)
            ranked.append((disorder > 0.25, -len(after), disorder, np.ptp(steps), falls))
    _, changes, _, _, falls = min(ranked, default=(False, 0, 0, 0, 0))
    return -changes, falls


def _require_known_direction(layout: Layout, shoe_labels: list[str], is_told: bool) -> None:
    """The newest shoe may come first with its coups in either order."""
    before, after = _steps([*map(parse.read_count, shoe_labels)], [""] * len(shoe_labels))
    if not is_told and len(after) > 1 and (after == before - 1).all():
        raise layout.refusal(
            " lists its shoes newest first, and does not say which way their coups run. Sort it "
            "oldest first, or add a column that numbers the coups."
        )


def in_sequence(reading: Reading) -> Reading:
    """Settle which way the rows run, whether shoes are mixed, and whether numbers count coups."""
    layout, size = reading.layout, len(reading.layout.sample.lines)
    tables, shoe_labels, labels = (
        Memo(label).column(layout.sample.columns[at[0]]) if at else [""] * size
        for at in map(layout.columns, LABELS)
    )
    shoes, numbers = [*zip(tables, shoe_labels, strict=True)], [*map(parse.read_count, labels)]
    is_numbered = layout.shape != "run" and 2 * sum(x >= 0 for x in numbers) > sum(
        map(bool, labels)
    )
    before, after = _steps(numbers if is_numbered else [None] * size, shoes)
    steps = len(after)
    falls = 2 * (after < before).sum() > steps and (steps > 1 or after[0] == before[0] - 1)
    if falls:
        before, after = after, before
    counts = is_numbered and ((after < before) & ~starts_again(before, after)).sum() <= steps / 20

    changes, dropped = _times(layout, shoes)
    is_muddled, is_telling = 0.25 < dropped < 0.75, counts and steps
    by_time = changes and not is_muddled and (not is_telling or changes > max(1, steps / 4))
    is_dense = steps and (np.ptp(after) < 2 * steps or after.max() < 100)  # and so no mere id
    role = "time" if is_muddled and changes > 3 and not is_telling else ""
    if role := role or ("coup" if is_dense and not (counts or by_time) else ""):
        name = quote(layout.names[layout.columns(role)[0]])
        raise layout.refusal(
            f": the rows are in no order of {name}, and the odds before a coup depend on which "
            f"came first. Sort them, or give {column_advice(**{role: ''})} if they are as dealt."
        )
    _require_known_direction(layout, shoe_labels, is_told=bool(is_telling or by_time))
    backwards = bool(dropped > 0.5 if by_time else falls and counts)
    if backwards and any(0 < 2 * sum(map(bool, each)) < size for each in (tables, shoe_labels)):
        raise layout.refusal(" runs backwards, and labels only some rows. Sort it, oldest first.")
    counts, mixes = counts and (backwards == falls or not steps), _mixes_shoes(shoes, numbers)
    return replace(reading, backwards=backwards, numbers_count=bool(counts), mixes_shoes=mixes)
