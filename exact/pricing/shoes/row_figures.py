"""What is shown for the rows of any file: their figures, in the forms that the writers ask for."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from exact.bets.bet import bet_names, pays_text
from exact.common.numbers import ratio_text
from exact.display.cells import one_line
from exact.display.json_format import Members, members, objects, strings
from exact.display.report import Column, Field
from exact.game.coup import WINNERS
from exact.pricing.odds import Odds
from exact.pricing.shoes.odds_columns import ODDS_KEYS, odds_members
from exact.pricing.shoes.priced import PricingOptions
from exact.pricing.shoes.streams import Chunk, FileJob

NOTE = "All figures are exact; decimals are rounded once. * marks a bet that favours the bettor."


def _names(game: PricingOptions) -> dict[str, str]:
    return bet_names({bet.key: bet for bet in game.bets})


def pays_facts(game: PricingOptions) -> dict[str, str]:
    names = _names(game)
    return {"Pays": "; ".join(f"{names[bet.key]} ({pays_text(bet)})" for bet in game.bets)}


def optional_odds_data(odds: Odds | None) -> dict[str, Any]:
    if odds is None:
        return dict.fromkeys(ODDS_KEYS)
    return dict(members(odds))


def _percent(numerator: int, denominator: int, places: int) -> str:
    if not denominator:
        return "-"
    text = f"{ratio_text(100 * numerator, denominator, places)}%"
    if numerator < 0:
        return f"* {text}"
    return text


@dataclass(frozen=True)
class ChunkRows:
    """One chunk of a file. A log's view adds to this."""

    job: FileJob
    chunk: Chunk

    def __len__(self) -> int:
        return len(self.chunk)

    def label_columns(self) -> list[Column]:
        """The columns that say which row is which."""
        lines = list(map(str, self.chunk.labels["line"]))
        found = [Column(("", self.job.unit.title()), True, lines)]
        for name, cells in self.chunk.carried.items():
            found.append(Column(("", one_line(name)), False, list(map(one_line, cells))))
        return found

    def columns(self, digits: int | None) -> list[Column]:
        priced = self.chunk.priced
        headings = [(side.title(), "chance") for side in WINNERS]
        headings += [(one_line(name), "edge") for name in _names(self.job.game).values()]
        places = 4 if digits is None else digits
        found = self.label_columns()
        found.append(Column(("Cards", "left"), True, list(map(str, priced.cards))))
        for heading, ratios in zip(headings, priced.ratios(), strict=True):
            cells = [_percent(n, d, places) for n, d in zip(*ratios, strict=True)]
            found.append(Column(heading, True, cells))
        return found

    def fields(self, digits: int | None) -> list[Field]:
        values = self.chunk.columns()
        figures = self.job.game.figures
        fractions = [f"{name}_exact" for name in figures]
        if digits is not None:
            for name, ratios in zip(figures, self.chunk.priced.ratios(), strict=True):
                pairs = zip(*ratios, strict=True)
                values[name] = [ratio_text(n, d, digits) if d else None for n, d in pairs]
        found = []
        for name, cells in values.items():
            if name in figures:
                found.append(Field(name, "share", cells))
            elif name in fractions:
                found.append(Field(name, "fraction", cells))
            elif name in self.chunk.notes or isinstance(cells[0], str):
                found.append(Field(name, "text", cells))
            else:
                found.append(Field(name, "number", cells))
        return found

    def label_members(self) -> Members:
        """What says, in JSON, which row is which."""
        return {name: list(map(str, cells)) for name, cells in self.chunk.labels.items()}

    def json_objects(self, digits: int | None) -> list[str]:
        carried: Members = {name: strings(cells) for name, cells in self.chunk.carried.items()}
        odds = odds_members(self.chunk.priced, digits)
        return objects({**self.label_members(), "carried": carried, **odds}, len(self))

    def problem_lines(self) -> Iterator[str]:
        return iter(())

    def problem_objects(self) -> Iterator[dict[str, Any]]:
        return iter(())
