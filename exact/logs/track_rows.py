"""The rows of a hand log, and the problems in them."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from exact.display.cells import one_line
from exact.display.json_format import NULL, Members
from exact.display.report import Column
from exact.game.cards import cards_text
from exact.logs.findings_view import problem_place
from exact.logs.problems import NO_CARDS, Problem
from exact.logs.replay import Replay, TrackChunk
from exact.pricing.shoes.row_figures import ChunkRows


def _cards_array(cards: str) -> str:
    """JSON for the text of a hand, in which nothing needs escaping."""
    if not cards:
        return "[]"
    return '["' + cards.replace(" ", '", "') + '"]'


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

    def columns(self, digits: int | None) -> list[Column]:
        initials = [winner[:1].upper() or "-" for winner in self.chunk.notes["winner"]]
        return [*super().columns(digits), Column(("Won", "by"), True, initials)]

    def label_members(self) -> Members:
        notes = self.chunk.notes
        return {
            **super().label_members(),
            "player_cards": list(map(_cards_array, notes["player_cards"])),
            "banker_cards": list(map(_cards_array, notes["banker_cards"])),
            "winner": [f'"{winner}"' if winner else NULL for winner in notes["winner"]],
        }

    def json_objects(self, digits: int | None) -> list[str]:
        """JSON has the next coup in its ending."""
        if not self.chunk.coups:
            return []
        return super().json_objects(digits)

    def problem_lines(self) -> Iterator[str]:
        for problem in self._listed_problems():
            coup = self.chunk.coups[problem.coup - self.chunk.labels["coup"][0]]
            place = problem_place(problem, self.job.unit)
            if coup.player or coup.banker:
                player, banker = cards_text(coup.player), cards_text(coup.banker)
                place += f", Player {player or '-'}, Banker {banker or '-'}"
            yield one_line(f"{place}: {problem.message}")

    def problem_objects(self) -> Iterator[dict[str, Any]]:
        return map(asdict, self.chunk.problems)
