"""How open each bet of a layout is to counting."""

from typing import Any

from exact.bets.bet import pays_text
from exact.common.errors import listed
from exact.common.numbers import Estimate
from exact.counting.exposure import Exposure
from exact.counting.protect import Protection
from exact.counting.strategy import dealing_text, system_data, tags_text
from exact.counting.verdicts import SERIOUS
from exact.display.cells import Cell, decimal, one_line, percent
from exact.display.pictures import Picture, new_picture
from exact.display.report import Report, Table
from exact.game import inputs

_MOST_DRAWN = 10  # bets; more would repeat the colours

_BY_COUNT = "Units per 100 coups"
_PERFECT = "Perfect play"

_LEGEND = "Perfect play is in units per 100 coups dealt."
_COUNT_LEGEND = (
    "The other figures are the count's, and are blank where none was found to win. It bets one "
    "unit at a true count of the trigger or more. The standard deviation is of its result for each "
    "coup dealt, and desirability is 1,000 x mean / standard deviation."
)


def draw_protection(shown: Protection) -> Picture:
    keys = list(shown.bets)[:_MOST_DRAWN]
    title = "What the cut card does to counting"
    if len(keys) < len(shown.bets):
        title += f": the {len(keys)} bets most at risk"
    figure = new_picture(title, height=4.5)
    counted, perfect = figure.subplots(1, 2, sharey=True)
    lines = []
    for number, key in enumerate(keys):
        rows = _rows_of(shown, key)
        by_count = {row.cut: row.gain_per_100_coups for row in rows}
        by_perfect_play = {
            row.cut: gain for row in rows if (gain := row.perfect_gain_per_100_coups) is not None
        }
        lines.append(_draw_gains(counted, by_count, f"C{number}"))
        _draw_gains(perfect, by_perfect_play, f"C{number}")
    for panel, name in ((counted, "The best practical count"), (perfect, "Perfect play")):
        panel.set_title(name, loc="left", fontsize="medium")
        panel.set_xlabel("Cards behind the cut card")
        panel.set_xticks(sorted({row.cut for row in shown.rows}))
        panel.grid(alpha=0.3)
        panel.spines[["top", "right"]].set_visible(False)
    counted.axhline(SERIOUS, color="0.4", linestyle=":", linewidth=1)
    counted.set_ylabel("Units won in 100 coups dealt")
    names = [one_line(shown.bets[key].name) for key in keys]
    legend = figure.legend(lines, names, loc="outside lower center", ncols=4, frameon=False)
    for text in legend.get_texts():
        text.set_parse_math(False)
    return figure


def _draw_gains(panel: Any, by_cut: dict[int, Estimate], colour: str) -> Any:
    values = [gain.value for gain in by_cut.values()]
    errors = [gain.error for gain in by_cut.values()]
    return panel.errorbar(list(by_cut), values, errors, color=colour, marker="o", markersize=4)


def protection_report(shown: Protection) -> Report:
    facts = inputs.facts(shown.shoe, shown.tableau)
    facts["Dealing"] = dealing_text(shown.burn, "the cut's cards", shown.extra_coups)
    facts["Sample"] = (
        f"{shown.shoes:,} shoes, seed {shown.seed}; the counts were chosen on "
        f"{shown.trial_shoes:,} others"
    )
    facts["Verdict"] = _verdict(shown)
    counted = [key for key in shown.bets if any(row.system for row in _rows_of(shown, key))]
    others = [key for key in shown.bets if key not in counted]
    tables = [
        *_gains_table(shown, counted, _BY_COUNT, "Units that a count wins in 100 coups dealt"),
        *(_bet_table(shown, key, rank) for rank, key in enumerate(counted, 1)),
        *_gains_table(shown, others, _PERFECT, "Perfect play, where no count was found to win"),
    ]
    legend = [_LEGEND, _COUNT_LEGEND] if counted else [_LEGEND]
    return Report(
        "Protecting a layout from counting",
        facts,
        tables,
        [*(shown.advice[key] for key in others), " ".join(legend)],
        shown.warnings,
        flat=_flat_table(shown),
        data=_data(shown),
    )


def _rows_of(shown: Protection, key: str) -> list[Exposure]:
    return [row for row in shown.rows if row.bet == key]


def _cut_columns(shown: Protection) -> list[str]:
    return [f"Cut at {cut}" for cut in dict.fromkeys(row.cut for row in shown.rows)]


def _verdict(shown: Protection) -> str:
    names = [shown.bets[key].name for key in shown.needs_protection]
    return f"protect {listed(names)}" if names else "no bet was found to need protection"


def _gains_table(shown: Protection, keys: list[str], figure: str, title: str) -> list[Table]:
    """One figure at each cut, if any of these bets has it."""
    rows = []
    for key in keys:
        gains = [_cells(row)[figure] for row in _rows_of(shown, key)]
        if any(gains):
            rows.append([shown.bets[key].name, *gains])
    return [Table(title, ["Bet", *_cut_columns(shown)], rows)] if rows else []


def _bet_table(shown: Protection, key: str, rank: int) -> Table:
    bet = shown.bets[key]
    exposures = _rows_of(shown, key)
    by_cut = list(map(_cells, exposures))
    rows = [[figure, *(cells[figure] for cells in by_cut)] for figure in by_cut[0]]
    rows = [row for row in rows if any(cell is not None for cell in row[1:])]
    note = shown.advice[key]
    if system := next((row.system for row in exposures if row.system), None):
        note += f" The tags are {tags_text(system)}."
    title = f"{rank}. {bet.name}, paying {pays_text(bet)}"
    return Table(title, ["Figure", *_cut_columns(shown)], rows, note)


def _cells(row: Exposure) -> dict[str, Cell]:
    """A row's figures by name. Those of the count are blank where none was found to win."""
    of_count = {
        _BY_COUNT: decimal(row.gain_per_100_coups),
        "Units per shoe": decimal(row.gain_per_shoe),
        "Trigger": int(row.trigger or 0),
        "Bet frequency": percent(row.bet_frequency),
        "Advantage": percent(row.advantage),
        "Standard deviation": decimal(row.standard_deviation),
        "Desirability": decimal(row.desirability),
    }
    if row.system is None:
        of_count = dict.fromkeys(of_count)
    return {_PERFECT: decimal(row.perfect_gain_per_100_coups)} | of_count


def _flat_table(shown: Protection) -> Table:
    rows = []
    for row in shown.rows:
        tags = tags_text(row.system) if row.system else None
        rows.append([row.bet, row.cut, *_cells(row).values(), tags])
    return Table("", ["Bet", "Cut", *_cells(shown.rows[0]), "Tags"], rows)


def _data(shown: Protection) -> dict[str, Any]:
    bets = {
        key: {
            "name": bet.name,
            "needs_protection": key in shown.needs_protection,
            "advice": shown.advice[key],
        }
        for key, bet in shown.bets.items()
    }
    return inputs.data(shown.shoe, shown.tableau) | {
        "shoes": shown.shoes,
        "trial_shoes": shown.trial_shoes,
        "seed": shown.seed,
        "burn": shown.burn,
        "extra_coups": shown.extra_coups,
        "bets": bets,
        "rows": list(map(_row_data, shown.rows)),
        "warnings": shown.warnings,
    }


def _row_data(row: Exposure) -> dict[str, Any]:
    data = {name: value for name, value in vars(row).items() if name != "system"}
    if row.system is None:
        return data | {"tags": None, "betting_correlation": None, "turning_count": None}
    return data | system_data(row.system)
