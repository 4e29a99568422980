"""The odds before each coup of a hand log, its audit, and a picture of its edges."""

from itertools import groupby, islice

from exact.common.errors import InputError
from exact.display.drawing import Picture, stacked_panels
from exact.display.long_report import Ending, LongReport
from exact.display.registry import view
from exact.display.views.rows import NOTE, opening, optional_odds_data, rows_of
from exact.files.logs.track import Track
from exact.game.coup import WINNERS

MAX_SHOES = 20
MAX_BETS = 12


def draw_track(track: Track) -> Picture:
    first, bets = track._summary.first, track._game.bets
    if not 0 < len(bets) <= MAX_BETS:
        raise InputError(f"A plot shows 1 to {MAX_BETS} bets, not {len(bets)}. Choose that many.")
    by_shoe = groupby(range(len(first)), lambda row: first.coups[row].shoe)
    shoes = [list(rows) for _, rows in islice(by_shoe, MAX_SHOES)]
    drawn = shoes[-1][-1] + 1
    whole = drawn == track._summary.coups
    title = "House edge before each coup" + f" (the first {drawn:,} coups)" * (not whole)
    figure, panels = stacked_panels(title, [f"{bet.name}, %" for bet in bets], "Coup of the shoe")
    for panel, bet, ratios in zip(panels, bets, first.priced.ratios()[len(WINNERS) :], strict=True):
        edges = [100 * n / d if d else float("nan") for n, d in zip(*ratios, strict=True)]
        for rows in shoes:
            line = [edges[row] for row in rows]
            if whole and rows is shoes[-1] and track.next:
                line.append(100 * float(track.next.bets[bet.key].house_edge))
            style = {"marker": ".", "linewidth": 1.5} if len(shoes) == 1 else {"linewidth": 0.8}
            panel.plot(range(1, len(line) + 1), line, **style)
        low, high = panel.get_ylim()
        if low < 0:
            panel.axhspan(low, 0, color="tab:green", alpha=0.12, label="favours the bettor")
            panel.set_ylim(low, high)
            panel.legend(loc="lower left", frameon=False)
    return figure


def _coups(count: int) -> str:
    return f"{count:,} coup{'s' * (count != 1)}"


def summary_lines(track: Track) -> list[str]:
    """A verdict, then the causes."""
    summary = track._summary
    if not summary.faulty:
        return [f"No problems in {_coups(summary.coups)}."]
    causes = (f"{cause}: {_coups(count)}" for cause, count in summary.causes.items())
    return [f"Problems in {summary.faulty:,} of {_coups(summary.coups)}, by cause:", *causes]


def _ending(track: Track) -> Ending:
    verdict, *causes = summary_lines(track)
    data = {
        "next": optional_odds_data(track.next),
        "warnings": track.warnings,
        "causes": track.causes,
    }
    return Ending(verdict, causes, warnings=track.warnings, data=data)


@view(Track, plot=draw_track)
def track_report(track: Track) -> LongReport:
    return LongReport(
        opening=opening(track),
        key="coups",
        rows=lambda: rows_of(track),
        note=NOTE,
        problems_heading="Problems, in the coups marked !",
        ending=lambda: _ending(track),
    )
