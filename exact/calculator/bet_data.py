"""Bets and their polynomials, as the data that `web/data.js` describes."""

from collections.abc import Sequence

import numpy as np

from exact.analyses.price import line_names
from exact.bets.bet import Bet, compiled, payoffs
from exact.calculator.game_data import Data
from exact.common.errors import InputError
from exact.engine.polynomial import Polynomial
from exact.engine.winners import winners
from exact.game.coup import WINNERS
from exact.game.tableau import VALUES, Tableau


def bets_data(bets: Sequence[Bet], tableau: Tableau) -> Data:
    polynomials: list[Data] = []

    def place(polynomial: Polynomial, labels: list[int]) -> int:
        parts = []
        for part in polynomial.parts:
            chosen = np.isin(part.label, labels)
            if chosen.any():
                gaps = np.diff(part.multiset[chosen], prepend=0)
                parts.append(
                    {
                        "degree": part.degree,
                        "gaps": gaps.tolist(),
                        "orderings": part.orderings[chosen].tolist(),
                    }
                )
        data = {"faces": "value" if polynomial.kinds == len(VALUES) else "rank", "parts": parts}
        if data not in polynomials:
            polynomials.append(data)
        return polynomials.index(data)

    wins = {name: place(winners(tableau), [label]) for label, name in enumerate(WINNERS)}
    described = []
    for bet in bets:
        tally = compiled(bet, tableau)
        if tally.needs == "card":
            raise InputError(
                f"{bet.name} reads suits, and the page counts only values and ranks. Leave it out."
            )
        labels = {int(x) for part in tally.polynomial.parts for x in np.unique(part.label)} - {0}
        rows, outcomes = [], []
        for row, (name, pays) in enumerate(zip(line_names(bet), payoffs(bet), strict=True)):
            rows.append({"name": name, "pays": str(pays), "editable": row < len(bet.lines)})
            polynomial = place(tally.polynomial, [x for x in labels if tally.key(x) == (row,)])
            outcomes.append(
                {
                    "polynomial": polynomial,
                    "payouts": [{"row": row, "pays": str(pays), "chance": "1"}],
                }
            )
        described.append(
            {
                "key": bet.key,
                "name": bet.name,
                "rule": bet.rule,
                "fee": "0",
                "takesCommission": bet.key == "banker",
                "rows": rows,
                "outcomes": outcomes,
            }
        )
    return {"polynomials": polynomials, "winners": wins, "bets": described}
