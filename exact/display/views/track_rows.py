"""The rows of a hand log, and the problems in them."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from exact.display.long_report import Column
from exact.display.report import one_line
from exact.display.views.rows import ChunkRows
from exact.files.logs.audit import NO_CARDS, Problem
from exact.files.logs.replay import Replay, TrackChunk
from exact.game.cards import cards_text


def _place(problem: Problem, unit: str) -> str:
    """Where a problem is, in the log's own terms. Our own count follows if it differs."""
    labels = {"table": problem.table, "shoe": problem.shoe}
    parts = [f"{name} {label}" for name, label in labels.items() if label]
    if problem.number in ("", str(problem.coup)):
        parts.append(f"coup {problem.coup}")
    else:
        parts.append(f"coup {problem.number} (! {problem.coup})")
    text = ", ".join([*parts, f"{unit} {problem.line}"])
    return text[0].upper() + text[1:]


@dataclass(frozen=True)
class TrackRows(ChunkRows):
    job: Replay
    chunk: TrackChunk

    def _listed_problems(self) -> list[Problem]:
        """Coups with no cards are only counted, so that they do not bury real faults."""
        return [problem for problem in self.chunk.problems if problem.cause != NO_CARDS]

    def label_columns(self) -> list[Column]:
        coups, found = self.chunk.coups, []
        for role in ("table", "shoe"):
            if self.job.log.has(role):
                labels = [one_line(getattr(coup, role)) for coup in coups]
                found.append(Column(("", role.title()), False, labels or [""]))
        faulty = {problem.coup for problem in self.chunk.problems}
        numbers = [f"! {n}" if n in faulty else str(n) for n in self.chunk.labels["coup"]]
        found.append(Column(("", "Coup"), True, numbers if coups else ["next"]))
        return found

    def label_data(self, row: int) -> dict[str, Any]:
        coup = self.chunk.coups[row]
        return super().label_data(row) | {
            "player_cards": list(map(str, coup.player)),
            "banker_cards": list(map(str, coup.banker)),
        }

    def objects(self) -> Iterator[dict[str, Any]]:
        return super().objects() if self.chunk.coups else iter(())

    def problem_lines(self) -> Iterator[str]:
        for problem in self._listed_problems():
            coup = self.chunk.coups[problem.coup - self.chunk.labels["coup"][0]]
            place = _place(problem, self.job.unit)
            if coup.player or coup.banker:
                player, banker = cards_text(coup.player), cards_text(coup.banker)
                place += f", Player {player or '-'}, Banker {banker or '-'}"
            yield one_line(f"{place}: {problem.message}")

    def problem_objects(self) -> Iterator[dict[str, Any]]:
        return map(asdict, self.chunk.problems)
