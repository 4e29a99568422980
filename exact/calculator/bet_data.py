"""Bets and their polynomials, as the data that `web/data.js` describes."""

from collections.abc import Sequence
from math import lcm

import numpy as np

from exact.bets.bet import Bet, in_catalogue
from exact.bets.outcomes import Outcomes, never_offered, outcomes
from exact.bets.pays import scope_of
from exact.bets.settling import Payout
from exact.calculator.game_data import Data
from exact.common.errors import InputError
from exact.engine.polynomial import Polynomial
from exact.engine.winners import winners
from exact.game.coup import WINNERS
from exact.game.tableau import Tableau
from exact.pricing.price import payout_name, table_rows

MAX_ROWS = 1000  # in one return table
MAX_TERMS = 3_000_000  # in the whole page, at about five bytes each


class _Polynomials:
    """The page's polynomials. Bets that ask about the same event share one."""

    def __init__(self) -> None:
        self.data: list[Data] = []
        self.terms = 0

    def add(self, polynomial: Polynomial, output: int) -> int:
        """Gives the place of one output of a polynomial."""
        data = _polynomial_data(polynomial, output)
        if data in self.data:
            return self.data.index(data)
        self.terms += sum(len(part["gaps"]) for part in data["parts"])
        if self.terms > MAX_TERMS:
            raise InputError(
                f"These bets have over {MAX_TERMS:,} terms, which is too many for a page. "
                "Choose fewer bets, or ones that read values in place of ranks."
            )
        self.data.append(data)
        return len(self.data) - 1


def _polynomial_data(polynomial: Polynomial, output: int) -> Data:
    parts = []
    for terms in polynomial.plain:
        chosen = terms.output == output
        if chosen.any():
            # The gaps between the numbers of multisets have fewer digits than the numbers.
            gaps = np.diff(terms.multiset[chosen], prepend=0).tolist()
            orderings = terms.coefficient[chosen].tolist()
            parts.append({"degree": terms.degree, "gaps": gaps, "orderings": orderings})
    return {"faces": polynomial.needs, "parts": parts}


def bets_data(bets: Sequence[Bet], tableau: Tableau) -> Data:
    """The bets, the three winners, and the polynomials that both refer to by place."""
    polynomials = _Polynomials()
    winner_places = {}
    for output, winner in enumerate(WINNERS):
        winner_places[winner] = polynomials.add(winners(tableau), output)
    described = [_bet_data(bet, _compiled(bet, tableau), polynomials) for bet in bets]
    return {"winners": winner_places, "bets": described, "polynomials": polynomials.data}


def _compiled(bet: Bet, tableau: Tableau) -> Outcomes:
    """A bet's outcomes, if they are polynomials in 10 or 13 counts."""
    compiled = outcomes(bet, tableau)
    if compiled.needs != "card":
        return compiled
    reason = "reads suits"
    if scope_of(bet).lucky_cards:
        reason = "has lucky cards, which need suits"
    raise InputError(
        f"{bet.name} {reason}, and the page counts only values and ranks. Leave it out."
    )


def _bet_data(bet: Bet, compiled: Outcomes, polynomials: _Polynomials) -> Data:
    rows = _rows(bet, compiled)
    row_of = {payout: row for row, payout in enumerate(rows)}
    cases = lcm(*(outcome.cases for outcome in compiled.each))
    outcomes_data = []
    for output, outcome in enumerate(compiled.each):
        payouts = []
        for payout, weight in outcome.weights.items():
            payouts.append({"row": row_of[payout], "cases": str(weight * cases // outcome.cases)})
        place = polynomials.add(compiled.polynomial, output)
        outcomes_data.append({"polynomial": place, "payouts": payouts})
    return {
        "key": bet.key,
        "name": bet.name,
        "rule": bet.rule or _conditions(bet),
        "fee": str(bet.fee),
        "takesCommission": bet.key == "banker" and in_catalogue(bet),
        "neverOffered": str(never_offered(bet)),
        "rows": [_row_data(bet, payout) for payout in rows],
        "cases": str(cases),
        "outcomes": outcomes_data,
    }


def _conditions(bet: Bet) -> str:
    """In place of a rule, for a bet whose file gives none."""
    return " ".join(f"Line {number}: {line.when}." for number, line in enumerate(bet.lines, 1))


def _rows(bet: Bet, compiled: Outcomes) -> tuple[Payout, ...]:
    """The rows that the bet's return table can have, in any shoe."""
    rows = table_rows(bet, (payout for outcome in compiled.each for payout in outcome.weights))
    if len(rows) > MAX_ROWS:
        raise InputError(
            f"{bet.name} can pay in {len(rows):,} ways, and a page shows up to {MAX_ROWS:,}. "
            "Leave it out."
        )
    return rows


def _row_data(bet: Bet, payout: Payout) -> Data:
    return {
        "name": payout_name(bet, payout),
        "pays": str(payout.pays),
        "editable": _is_editable(bet, payout),
    }


def _is_editable(bet: Bet, payout: Payout) -> bool:
    """Whether the row has a fixed pay that touches no other row.

    Where the highest line is paid, or all of them, a pay also decides other rows.
    """
    if bet.paid != "first" or not payout.lines:
        return False
    (place,) = payout.lines
    return bet.lines[place].pays is not None
