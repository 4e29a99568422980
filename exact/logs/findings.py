"""What the audit of a whole log found."""

from __future__ import annotations

from dataclasses import dataclass

from exact.display.report import Report
from exact.display.shown import Shown
from exact.game.shoe import Shoe
from exact.logs.checks.coverage import TableauCell
from exact.logs.checks.fairness import Fairness
from exact.logs.checks.winnings import Winnings
from exact.logs.problems import Problem
from exact.pricing.odds import Odds
from exact.pricing.shoes.priced import PricingOptions

MOST_PROBLEMS = 10_000  # that are kept, and as many again for coups with no cards


@dataclass(frozen=True)
class Setting:
    """The log, how it was read, and the game that it is held to."""

    name: str
    unit: str
    layout: str
    misread: str
    shoe: Shoe
    later_shoes: Shoe
    game: PricingOptions


@dataclass(frozen=True, repr=False)
class Findings(Shown):
    """The audit of a whole log, without its rows. It is a `Track`'s `summary`.

    Attributes
    ----------
    coups, faulty : int
        The number of coups, and of those with any problem.
    causes : dict
        The number of coups with each kind of problem, commonest first.
    problems : tuple of Problem
        The first 10,000. Coups with no cards have as many places again.
    problems_not_listed : int
        The number of others.
    fairness : Fairness
        Whether the shoes look fair.
    winnings : dict of str to Winnings
        For each bet that the log has stakes on, by key.
    cells_not_reached : tuple of TableauCell
        The cells of the tableau that no coup put to the test.
    warnings : tuple of str
        Signs that the log may not mean what it was taken to mean, and what went unchecked.
    next : Odds or None
        The odds of the coup after the last one logged, at its table.
    """

    coups: int
    faulty: int
    causes: dict[str, int]
    problems: tuple[Problem, ...]
    problems_not_listed: int
    fairness: Fairness
    winnings: dict[str, Winnings]
    cells_not_reached: tuple[TableauCell, ...]
    warnings: tuple[str, ...]
    next: Odds | None
    _setting: Setting

    def __repr__(self) -> str:
        return (
            f"Findings(coups={self.coups}, faulty={self.faulty}, suspect={self.fairness.suspect})"
        )

    def _report(self) -> Report:
        from exact.logs.findings_view import findings_report

        return findings_report(self)


def setting_of(findings: Findings) -> Setting:
    return findings._setting
