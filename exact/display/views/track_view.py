"""The odds before each coup of a hand log, its audit, and a picture of its edges."""

from collections.abc import Sequence

from exact.common.errors import InputError
from exact.display.drawing import Picture, stacked_panels
from exact.display.long_report import Ending, LongReport
from exact.display.registry import view
from exact.display.report import Report
from exact.display.views import inputs
from exact.display.views.rows import NOTE, file_facts, optional_odds_data, pays_facts
from exact.display.views.track_rows import TrackRows
from exact.files.logs.audit import NO_CARDS
from exact.files.logs.logged_coup import LoggedCoup
from exact.files.logs.replay import Replay
from exact.files.logs.track import Track, replay_of
from exact.game.coup import WINNERS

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


def draw_track(track: Track) -> Picture:
    replay = replay_of(track)
    summary, bets = replay.summary(), replay.game.bets
    if not 0 < len(bets) <= MAX_BETS:
        raise InputError(f"A plot shows 1 to {MAX_BETS} bets, not {len(bets)}. Choose that many.")
    shoes = _rows_by_shoe(summary.first.coups)
    drawn = sum(map(len, shoes))
    title = "House edge before each coup"
    if drawn < summary.coups:
        title += f" (the first {drawn:,} coups)"
    figure, panels = stacked_panels(title, [f"{bet.name}, %" for bet in bets], "Coup of the shoe")
    style = {"marker": ".", "linewidth": 1.5} if len(shoes) == 1 else {"linewidth": 0.8}
    edge_ratios = summary.first.priced.ratios()[len(WINNERS) :]
    for panel, bet, ratios in zip(panels, bets, edge_ratios, strict=True):
        edges = [100 * n / d if d else float("nan") for n, d in zip(*ratios, strict=True)]
        for rows in shoes:
            line = [edges[row] for row in rows]
            if rows[-1] == summary.coups - 1 and track.next:
                line.append(100 * float(track.next.bets[bet.key].house_edge))
            panel.plot(range(1, len(line) + 1), line, **style)
        low, high = panel.get_ylim()
        if low < 0:
            panel.axhspan(low, 0, color="tab:green", alpha=0.12, label="favours the bettor")
            panel.set_ylim(low, high)
            panel.legend(loc="lower left", frameon=False)
    return figure


def _coups(count: int) -> str:
    return "1 coup" if count == 1 else f"{count:,} coups"


def summary_lines(track: Track) -> list[str]:
    """A verdict, then the causes, with the coups that have no cards last."""
    summary = replay_of(track).summary()
    if not summary.faulty:
        return [f"No problems in {_coups(summary.coups)}."]
    lines = [f"Problems in {summary.faulty:,} of {_coups(summary.coups)}, by cause:"]
    for cause, count in summary.causes.items():
        if cause != NO_CARDS:
            lines.append(f"{cause}: {_coups(count)}")
    if count := summary.causes.get(NO_CARDS, 0):
        lines.append(f"{NO_CARDS}: {_coups(count)}, whose cards stay in the shoe, unseen")
    return lines


def _opening(replay: Replay) -> Report:
    tableau = replay.game.tableau
    facts = {"Warning": replay.log.misread} if replay.log.misread else {}
    facts |= file_facts(replay) | inputs.facts(replay.shoe, tableau)
    if replay.later_shoes != replay.shoe:
        facts["Later shoes"] = str(replay.later_shoes)
    data = {"layout": replay.layout} | inputs.data(replay.shoe, tableau)
    return Report("Odds before each coup", facts | pays_facts(replay), [], data)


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
    replay = replay_of(track)
    return LongReport(
        opening=_opening(replay),
        key="coups",
        rows=lambda: (TrackRows(replay, chunk) for chunk in replay.chunks()),
        note=NOTE,
        problems_heading="Problems, in the coups marked !",
        ending=lambda: _ending(track),
    )
