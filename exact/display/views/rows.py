"""What is shown for the rows of a file, and before and after them."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from exact.analyses.odds import Odds
from exact.bets.choice import MAIN_BETS
from exact.common.numbers import ratio_text
from exact.display.long_report import Column, Field
from exact.display.report import Report, one_line
from exact.display.views import inputs
from exact.display.views.bet_view import pays_text
from exact.display.views.odds_view import odds_data
from exact.files.logs.track import Track, TrackChunk
from exact.files.streams import Chunk, Stream
from exact.game.coup import WINNERS

NOTE = "All figures are exact; decimals are rounded once. * marks a bet that favours the bettor."


def opening(stream: Stream) -> Report:
    game = stream._game
    facts = {"File": stream._name, "Read as": stream.layout}
    if isinstance(stream, Track):
        facts |= inputs.facts(stream.shoe, game.tableau)
        facts |= {"Later shoes": str(stream._fresh)} if stream._fresh != stream.shoe else {}
        title, shoe = "Odds before each coup", stream.shoe
    else:
        facts |= inputs.facts(None, game.tableau)
        facts |= {"Dealing": "with replacement"} if game.replacement else {}
        title, shoe = "Odds of each shoe", None
    facts["Pays"] = "; ".join(f"{bet.key} {pays_text(bet)}" for bet in game.bets)
    return Report(title, facts, [], {"layout": stream.layout} | inputs.data(shoe, game.tableau))


def columns(stream: Stream, chunk: Chunk, digits: int | None) -> list[Column]:
    found: list[Column] = []
    if isinstance(chunk, TrackChunk):
        faulty = {problem.coup for problem in chunk.problems}
        numbers = [f"{'! ' * (n in faulty)}{n}" for n in chunk.labels["coup"]]
        if isinstance(stream, Track) and stream._log._roles.get("shoe"):
            found.append(
                Column(("", "Shoe"), False, [one_line(x.shoe) for x in chunk.coups] or [""])
            )
        found.append(Column(("", "Coup"), True, numbers if chunk.coups else ["next"]))
    else:
        found.append(Column(("", "Line"), True, list(map(str, chunk.labels["line"]))))
        for name, cells in chunk.carried.items():
            found.append(Column(("", one_line(name)), False, list(map(one_line, cells))))
    found.append(Column(("Cards", "left"), True, list(map(str, chunk.priced.cards))))
    headings = [(side.title(), "chance") for side in WINNERS]
    for bet in stream._game.bets:
        headings.append((bet.name if bet.key in MAIN_BETS else one_line(bet.key), "edge"))
    places = 4 if digits is None else digits
    for heading, ratios in zip(headings, chunk.priced.ratios(), strict=True):
        cells = [
            f"{'* ' * (n < 0)}{ratio_text(100 * n, d, places)}%" if d else "-"
            for n, d in zip(*ratios, strict=True)
        ]
        found.append(Column(heading, True, cells))
    return found


def problem_lines(chunk: Chunk) -> Iterator[str]:
    for problem in chunk.problems:
        row = problem.coup - chunk.labels["coup"][0]
        hands = [chunk.notes[f"{side}_cards"][row] for side in ("player", "banker")]
        cards = f", Player {hands[0] or '-'}, Banker {hands[1] or '-'}" * any(hands)
        shoe = chunk.coups[row].shoe if isinstance(chunk, TrackChunk) else ""
        place = f"Coup {problem.coup}, line {problem.line}" + f", shoe {shoe}" * bool(shoe)
        yield one_line(f"{place}{cards}: {problem.message}")


def optional_odds_data(odds: Odds | None) -> dict[str, Any]:
    nothing = ("shoe", "probability", "without_ties", "combinations", "bets")
    return dict.fromkeys(nothing) if odds is None else odds_data(odds)


def rows_data(chunk: Chunk) -> Iterator[dict[str, Any]]:
    if isinstance(chunk, TrackChunk) and not chunk.coups:
        return
    hands = {name: cells for name, cells in chunk.notes.items() if name.endswith("_cards")}
    for row in range(len(chunk)):
        yield (
            {name: cells[row] for name, cells in chunk.labels.items()}
            | {name: cells[row].split() for name, cells in hands.items()}
            | {"carried": chunk.carried_by(row)}
            | optional_odds_data(chunk.priced.odds(row))
        )


def fields(chunk: Chunk, digits: int | None) -> list[Field]:
    values = chunk.columns()
    figures = chunk.priced.game.figures
    fractions = [f"{name}_exact" for name in figures]
    if digits is not None:
        for name, ratios in zip(figures, chunk.priced.ratios(), strict=True):
            pairs = zip(*ratios, strict=True)
            values[name] = [ratio_text(n, d, digits) if d else None for n, d in pairs]
    found = []
    for name, cells in values.items():
        if name in figures:
            found.append(Field(name, "share", cells))
        elif name in fractions:
            found.append(Field(name, "fraction", cells))
        elif isinstance(cells[0], str):
            found.append(Field(name, "text", cells))
        else:
            found.append(Field(name, "number", cells))
    return found


@dataclass(frozen=True)
class ChunkRows:
    """One chunk of a file, in the forms that the writers ask for."""

    stream: Stream
    chunk: Chunk

    def __len__(self) -> int:
        return len(self.chunk)

    def columns(self, digits: int | None) -> list[Column]:
        return columns(self.stream, self.chunk, digits)

    def fields(self, digits: int | None) -> list[Field]:
        return fields(self.chunk, digits)

    def objects(self) -> Iterator[dict[str, Any]]:
        return rows_data(self.chunk)

    def problem_lines(self) -> Iterator[str]:
        return problem_lines(self.chunk)

    def problem_objects(self) -> Iterator[dict[str, Any]]:
        return map(asdict, self.chunk.problems)


def rows_of(stream: Stream) -> Iterator[ChunkRows]:
    for chunk in stream._chunks():
        yield ChunkRows(stream, chunk)
