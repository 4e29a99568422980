"""The odds before each coup of a hand log, its audit, and a picture of its edges."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import nan
from typing import Any

from exact.common.errors import InputError
from exact.display.json_format import JsonRows
from exact.display.pictures import Picture, stacked_panels
from exact.display.report import Listing, Part, Prose, Report
from exact.game.coup import WINNERS
from exact.logs.findings_view import ending, findings_data, opening
from exact.logs.logged_coup import LoggedCoup
from exact.logs.track import Track, replay_of
from exact.logs.track_rows import TrackRows
from exact.pricing.shoes.row_figures import NOTE

MAX_SHOES = 20
MAX_BETS = 12


def _rows_by_shoe(coups: Sequence[LoggedCoup]) -> list[list[int]]:
    """The places of each shoe's coups, as far as the first shoe that is one too many."""
    shoes: list[list[int]] = []
    at_table: dict[str, list[int]] = {}
    for row, coup in enumerate(coups):
        if coup.starts_shoe:
            if len(shoes) == MAX_SHOES:
                break
            shoes.append([])
            at_table[coup.table] = shoes[-1]
        at_table[coup.table].append(row)
    return shoes


def _edges(track: Track) -> list[list[float]]:
    """For each bet, its edge in percent before each of the first coups. NaN where it has none."""
    by_bet = replay_of(track).first_chunk().priced.ratios()[len(WINNERS) :]
    return [[100 * n / d if d else nan for n, d in zip(*each, strict=True)] for each in by_bet]


def _shade_favourable(panel: Any) -> None:
    low, high = panel.get_ylim()
    if low < 0:
        panel.axhspan(low, 0, color="tab:green", alpha=0.12, label="favours the bettor")
        panel.set_ylim(low, high)
        panel.legend(loc="lower left", frameon=False)


def draw_track(track: Track) -> Picture:
    replay = replay_of(track)
    bets = replay.game.bets
    if not 0 < len(bets) <= MAX_BETS:
        raise InputError(f"A plot shows 1 to {MAX_BETS} bets, not {len(bets)}. Choose that many.")
    coups = track.summary.coups
    shoes = _rows_by_shoe(replay.first_chunk().coups)
    drawn = sum(map(len, shoes))
    title = "House edge before each coup"
    if drawn < coups:
        title += f" (the first {drawn:,} coups)"
    figure, panels = stacked_panels(title, [f"{bet.name}, %" for bet in bets], "Coup of the shoe")
    style = {"marker": ".", "linewidth": 1.5} if len(shoes) == 1 else {"linewidth": 0.8}
    next_prices = track.next.bets if track.next else {}
    for panel, bet, edges in zip(panels, bets, _edges(track), strict=True):
        for rows in shoes:
            line = [edges[row] for row in rows]
            if rows[-1] == coups - 1 and bet.key in next_prices:
                line.append(100 * float(next_prices[bet.key].house_edge))
            panel.plot(range(1, len(line) + 1), line, **style)
        _shade_favourable(panel)
    return figure


def track_report(track: Track) -> Report:
    replay = replay_of(track)
    head = opening("Odds before each coup", replay.setting)
    lines: list[str] = []
    problems: list[dict[str, Any]] = []

    def chunks() -> Iterator[TrackRows]:
        for chunk in replay.chunks():
            rows = TrackRows(replay, chunk)
            lines.extend(rows.problem_lines())
            problems.extend(rows.problem_objects())
            yield rows

    def parts() -> Iterator[Part]:
        yield Listing("Coups", chunks(), NOTE)
        if lines:
            yield Prose("Problems, in the coups marked !:", lines, sheet="Problems")
        yield from ending(track.summary)

    def data() -> Iterator[tuple[str, Any]]:
        yield from head.data.items()
        yield "coups", JsonRows(lambda digits: (rows.json_objects(digits) for rows in chunks()))
        yield from findings_data(track.summary).items()
        yield "problems", problems

    return replace(head, parts=parts(), data=data())
