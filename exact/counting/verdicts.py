"""What a simulation found out about each bet of a layout, in figures and in words."""

from __future__ import annotations

from dataclasses import dataclass

from exact.bets.bet import Bet
from exact.common.errors import argument, listed
from exact.common.numbers import Estimate
from exact.counting.exposure import (
    MATTERS,
    WANTED_ERROR,
    Exposure,
    Judging,
    shoes_needed,
    spread,
)
from exact.counting.scoring import rare_pay_warnings
from exact.counting.strategies import ByCount
from exact.counting.totals import Totals, advantage
from exact.counting.trial import Candidate

SERIOUS = 0.25  # a count that wins so many units in 100 coups is worth a professional's time


@dataclass(frozen=True)
class Finding:
    """One bet's rows and the totals behind them, from the deepest cut on."""

    candidate: Candidate
    rows: list[Exposure]
    totals: list[Totals]

    @property
    def bet(self) -> Bet:
        return self.candidate.scorer.returns.bet

    @property
    def favours_bettor(self) -> bool:
        return self.candidate.effects.house_edge < 0

    @property
    def needs_protection(self) -> bool:
        counted = self.rows[0].gain_per_100_coups
        return self.favours_bettor or (counted.value >= SERIOUS and not _too_noisy(counted))

    def rank(self) -> tuple[bool, float, float]:
        """The verdict, then what the count wins at the deepest cut, then what perfect play does."""
        deepest = self.rows[0]
        counted = max(0.0, deepest.gain_per_100_coups.value)
        return self.needs_protection, counted, float(deepest.perfect_gain_per_100_coups or 0)

    def advice(self) -> str:
        name = self.bet.name
        if self.favours_bettor:
            return (
                f"{name} needs protection: it favours the bettor before any card is seen, so no "
                "cut card can help. Lower its pays."
            )
        counted = self.rows[0].gain_per_100_coups
        perfect = self.rows[0].perfect_gain_per_100_coups
        where = f"in 100 coups with the cut card at {self.rows[0].cut}"
        count_wins = f"a count wins {_units(counted)} {where}"
        if _too_noisy(counted):
            return f"{name} cannot be judged from so few shoes: {count_wins}."
        if counted.value >= SERIOUS:
            return f"{name} needs protection: {count_wins}. {self._remedy()}"
        if counted.value >= MATTERS:
            return f"{name} is worth watching: {count_wins}."
        if perfect is None:
            return f"{name} resists the counts that were tried. Perfect play was not worked out."
        if perfect.value >= MATTERS:
            return (
                f"{name} resists the counts that were tried, but is worth watching: perfect play, "
                f"as with a computer, wins {_units(perfect)} {where}."
            )
        return f"{name} needs no protection: even perfect play wins under {MATTERS} units {where}."

    def _remedy(self) -> str:
        for row in self.rows:
            if row.gain_per_100_coups.value < SERIOUS:
                gain = _units(row.gain_per_100_coups)
                return f"A cut card at {row.cut} brings that down to {gain}."
        other_means = "Cut off more, or lower its limit or its pays."
        if len(self.rows) == 1:
            return other_means
        last = self.rows[-1]
        return f"At {last.cut} it still wins {_units(last.gain_per_100_coups)}. {other_means}"

    def warnings(self) -> list[str]:
        scorer = self.candidate.scorer
        warnings = list(scorer.returns.warnings)
        if self.candidate.scores_results:
            warnings.append(
                f"The exact return of {self.bet.name} costs too much to work out for every coup. "
                "Its count is chosen by its effects of removal and scored by its results, and "
                "perfect play is left out."
            )
        warnings += rare_pay_warnings(scorer, self.candidate.effects.shoe, self.totals[0]["bets"])
        return warnings


def _too_noisy(gain: Estimate) -> bool:
    """Whether a gain is so uncertain that it could be on either side of serious."""
    return gain.error > MATTERS and abs(gain.value - SERIOUS) < 2 * gain.error


def _units(gain: Estimate) -> str:
    if gain.error > MATTERS:
        return f"{gain.value:.2f} ± {gain.error:.2f} units"
    return f"about {max(0.0, gain.value):.2f} units"


def ranked_findings(judging: Judging, totals: list[Totals]) -> list[Finding]:
    """A finding for each bet, from the one that is most at risk."""
    findings = []
    bets = zip(judging.pit.candidates, judging.plans, judging.by_bet(totals), strict=True)
    for candidate, plans, by_cut in bets:
        cuts = zip(judging.pit.cuts, plans, by_cut, strict=True)
        rows = [_row(candidate, cut, plan, its_totals) for cut, plan, its_totals in cuts]
        findings.append(Finding(candidate, rows, by_cut))
    return sorted(findings, key=Finding.rank, reverse=True)


def _row(candidate: Candidate, cut: int, plan: ByCount | None, totals: Totals) -> Exposure:
    standard_deviation, desirability = spread(totals)
    perfect = None
    if not candidate.scores_results:
        perfect = totals.ratio("perfect", "coups", 100)
    return Exposure(
        bet=candidate.scorer.returns.bet.key,
        cut=cut,
        perfect_gain_per_100_coups=perfect,
        gain_per_100_coups=totals.ratio("gain", "coups", 100),
        gain_per_shoe=totals.ratio("gain", "shoes"),
        system=candidate.effects.rate(plan.tags) if plan else None,
        trigger=plan.trigger if plan else None,
        bet_frequency=totals.ratio("bets", "coups"),
        advantage=advantage(totals),
        standard_deviation=standard_deviation,
        desirability=desirability,
    )


def _rounded_up(shoes: int) -> int:
    """To two digits, since the need is itself an estimate.

    >>> _rounded_up(41_433), _rounded_up(500), _rounded_up(7)
    (42000, 500, 7)
    """
    step: int = 10 ** max(len(str(shoes)) - 2, 0)
    return shoes + -shoes % step


def sample_warnings(findings: list[Finding], shoes: int) -> tuple[str, ...]:
    warnings = [warning for found in findings for warning in found.warnings()]
    needed = {found.bet.name: max(map(shoes_needed, found.totals)) for found in findings}
    unsure = [name for name in needed if needed[name] > shoes]
    if unsure:
        advised = _rounded_up(max(needed.values()))
        warnings.append(
            f"Some gains on {listed(unsure)} have a standard error of over {WANTED_ERROR:.0%}. "
            f"To bring it down to that, use {argument('shoes', advised)}."
        )
    return tuple(warnings)
