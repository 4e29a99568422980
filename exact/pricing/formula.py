"""Closed forms: a bet's figures as functions of the number of decks, or of the shoe's counts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from typing import Any

import sympy

from exact.bets.bet import Bet, BetLike, as_bet, places_for
from exact.bets.outcomes import outcomes, rules_for
from exact.bets.pays import parse_pay, pay_text
from exact.bets.settling import Payout
from exact.common.errors import InputError, quote, worded
from exact.common.numbers import yes_or_no
from exact.common.sequences import one_or_many
from exact.display.cells import fraction, one_line, percent
from exact.display.report import Report, Table
from exact.display.shown import Shown
from exact.engine.polynomial import Polynomial
from exact.game import inputs
from exact.game.cards import KINDS
from exact.game.coup import MOST_CARDS
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau, TableauLike, as_tableau
from exact.pricing.price import Price, payout_counts, payout_name, payouts_of, price

Expr = Any  # a sympy expression

d = sympy.Symbol("d")

# A count of six-card deals is a polynomial of degree 6 in d, so seven numbers of decks fix it.
_SAMPLES = range(1, MOST_CARDS + 2)


def _falling(n: Expr, k: int) -> Expr:
    return sympy.Mul(*(n - gone for gone in range(k)))


def _fraction(number: Expr) -> Fraction:
    return Fraction(int(number.p), int(number.q))


@dataclass(frozen=True)
class LineFormula:
    """One row of the return table."""

    name: str
    pays: Fraction
    combinations: Expr
    probability: Expr


@dataclass(frozen=True)
class Formula(Shown):
    """A bet's figures as sympy expressions in `Symbol("d")`, the number of decks."""

    bet: Bet
    tableau: Tableau
    lines: tuple[LineFormula, ...]
    _payouts: tuple[Payout, ...] = field(repr=False)
    _total: Expr = field(repr=False)  # of the combinations

    @property
    def house_edge(self) -> Expr:
        return self._edge([line.pays for line in self.lines])

    @property
    def limit(self) -> Fraction:
        """The house edge as d grows, which is that of the infinite shoe."""
        return _fraction(self._in_reciprocal().subs(d, 0))

    @property
    def first_order(self) -> Fraction:
        """The coefficient of 1/d: for large d the house edge is near limit + first_order / d."""
        return _fraction(self._in_reciprocal().diff(d).subs(d, 0))

    def house_edge_at(self, pays: Iterable[Expr]) -> Expr:
        """The house edge at other pays.

        Parameters
        ----------
        pays : iterable
            A pay for each winning line, or for every line. They may hold sympy symbols.

        Returns
        -------
        sympy.Expr

        Examples
        --------
        >>> formula("player-pair").house_edge_at([12])
        12/(52*d - 1)
        """
        if self.bet.paid != "first":
            raise InputError(
                f"With paid = '{self.bet.paid}', what {self.bet.name} pays is not one sum over its "
                "lines. Use formula(bet.with_pays(...)) for other numbers."
            )
        amounts = [_symbolic(pay) for pay in one_or_many(pays)]
        places = [(place,) for place in places_for(self.bet, len(amounts))]
        changed: dict[tuple[int, ...], Expr] = dict(zip(places, amounts, strict=True))
        return self._edge([changed.get(payout.lines, payout.pays) for payout in self._payouts])

    def break_even(self, pays: Iterable[Expr]) -> Expr:
        """The value of one symbol at which the bet is fair.

        Parameters
        ----------
        pays : iterable
            As for `house_edge_at`, with one symbol among them.

        Returns
        -------
        sympy.Expr
            In terms of d.

        Examples
        --------
        >>> formula("player-pair").break_even([sympy.Symbol("x")])
        48*d/(4*d - 1)
        """
        edge = self.house_edge_at(pays)
        unknowns = edge.free_symbols - {d}
        numerator, _ = edge.as_numer_denom()
        roots = sympy.solve(numerator, *unknowns) if len(unknowns) == 1 else []
        if len(roots) != 1:
            raise InputError(
                "No single value makes the bet fair. Put one symbol in the pay of a line that can "
                "be paid, as in [1 - c]."
            )
        return sympy.factor(roots[0])

    def _edge(self, pays: list[Expr]) -> Expr:
        fee = sympy.S(self.bet.fee)
        pairs = zip(pays, self.lines, strict=True)
        lost = sum((fee - _as_sympy(pay)) * line.combinations for pay, line in pairs)
        return sympy.factor(sympy.expand(lost) / (self._total * (1 + fee)))

    def _in_reciprocal(self) -> Expr:
        return sympy.cancel(self.house_edge.subs(d, 1 / d))

    def _report(self) -> Report:
        return formula_report(self)

    def _mathematics(self) -> str:
        return latex(self)


def _as_sympy(pay: Expr) -> Expr:
    if isinstance(pay, Fraction):
        return sympy.Rational(pay.numerator, pay.denominator)
    return pay


def _symbolic(pay: Expr) -> Expr:
    if not isinstance(pay, sympy.Expr):
        return parse_pay(pay)
    if pay.has(sympy.Float):
        raise InputError(f"The pay {quote(pay)} holds a float. Use sympy.Rational for it.")
    return pay


def formula(bet: BetLike, *, tableau: TableauLike = None) -> Formula:
    """A bet's closed forms in the number of decks.

    Parameters
    ----------
    bet : str, path or Bet
        A catalogue name, a file or a `Bet`.
    tableau : Tableau or path, optional
        Other drawing rules than those of punto banco.

    Returns
    -------
    Formula

    Examples
    --------
    >>> formula("player-pair").house_edge
    (4*d + 11)/(52*d - 1)
    """
    bet, rules = as_bet(bet), as_tableau(tableau)
    largest = price(bet, Shoe.decks(_SAMPLES[-1]), rules)  # it has every row that can occur
    samples = [_row_counts(bet, decks, rules, largest) for decks in _SAMPLES]
    total = _through([sample.total() for sample in samples])
    lines = []
    for payout in payouts_of(largest):
        count = _through([sample[payout] for sample in samples])
        probability = sympy.factor(count / total)
        lines.append(LineFormula(payout_name(bet, payout), payout.pays, count, probability))
    return Formula(bet, rules_for(bet, rules), tuple(lines), payouts_of(largest), total)


def _row_counts(bet: Bet, decks: int, tableau: Tableau, like: Price) -> Counter[Payout]:
    compiled = outcomes(bet, tableau)
    deals = zip(compiled.each, compiled.deals(Shoe.decks(decks)), strict=True)
    return payout_counts(deals, like.cases)


def _through(counts: list[int]) -> Expr:
    """The polynomial in d that has these values at the samples."""
    weighted = (basis * count for basis, count in zip(_basis(), counts, strict=True))
    return sympy.factor(sum(weighted, sympy.Poly(0, d)).as_expr())


@cache
def _basis() -> list[Expr]:
    """For each sample, the polynomial that is 1 there and 0 at the others."""
    ones = ([int(other == sample) for other in _SAMPLES] for sample in _SAMPLES)
    return [sympy.Poly(sympy.interpolate(values, d), d) for values in ones]


def polynomial(bet: BetLike, *, replacement: bool = False, tableau: TableauLike = None) -> Expr:
    """A bet's house edge in the counts of any shoe of six cards or more.

    Parameters
    ----------
    bet : str, path or Bet
        One that reads no suits.
    replacement : bool
        Whether each card goes back as soon as it is dealt.
    tableau : Tableau or path, optional
        Other drawing rules than those of punto banco.

    Returns
    -------
    sympy.Expr
        In the symbols n0 to n9, or nA to nK for a bet on ranks. It is a ratio: the polynomial that
        counts the units lost, over the number of deals in which the bet is made.

    Examples
    --------
    >>> edge = polynomial("player-pair")
    >>> edge.subs({symbol: 32 for symbol in edge.free_symbols})
    43/415
    """
    compiled = outcomes(as_bet(bet), as_tableau(tableau))
    replacement = yes_or_no(replacement, "replacement")
    if compiled.needs == "card":
        raise InputError(
            f"{compiled.bet.name} reads suits, and this works on values and ranks only. For its "
            f"edge by the number of decks, use {worded(python='formula', command='exact formula')}."
        )
    by_value = compiled.needs == "value"
    counts = [
        sympy.Symbol(f"n{card.value if by_value else card}") for card in KINDS[compiled.needs]
    ]
    won, offered, scale = compiled.mean_return

    @cache
    def ways(cards: Expr, dealt: int) -> Expr:
        return cards**dealt if replacement else _falling(cards, dealt)

    def written_out(weighted: Polynomial, factor: Expr) -> Expr:
        terms = weighted.symbolic(counts, ways)
        return sympy.Add(*(sympy.Mul(factor * number, *factors) for number, factors in terms))

    lost = written_out(won, sympy.Rational(-1, scale))
    if compiled.always_offered:
        return lost / ways(sum(counts), won.degree)
    return lost / written_out(offered, sympy.Rational(1, scale))


def latex(shown: Formula) -> str:
    """An amsmath `align*` block. Line names go in comments, where they need no escaping."""
    rows = [
        rf"P_{{{number}}} &= {sympy.latex(line.probability)} \\ % {one_line(line.name)}"
        for number, line in enumerate(shown.lines, 1)
    ]
    series = sympy.S(shown.limit), sympy.S(shown.first_order) / sympy.Symbol("d")
    rows.append(rf"\text{{house edge}} &= {sympy.latex(shown.house_edge)} \\")
    rows.append(rf"&= {sympy.latex(sympy.Add(*series))} + O(d^{{-2}})")
    return "\n".join([r"\begin{align*}", *rows, r"\end{align*}", ""])


def formula_report(shown: Formula) -> Report:
    edge, limit, first_order = shown.house_edge, shown.limit, shown.first_order
    lines = [[x.name, pay_text(x.pays), str(x.probability)] for x in shown.lines]
    tables = [
        Table("", ["Line", "Pays", "Probability"], lines),
        Table("", ["Bet", "House edge"], [[shown.bet.name, str(edge)]]),
        Table(
            "As d grows, the house edge nears limit + term / d",
            ["Part", "Fraction", "Value"],
            [
                [name, fraction(x), percent(x)]
                for name, x in (("limit", limit), ("term", first_order))
            ],
        ),
    ]
    data = inputs.data(None, shown.tableau) | {
        "name": shown.bet.name,
        "house_edge": str(edge),
        "house_edge_latex": sympy.latex(edge),
        "limit": limit,
        "first_order": first_order,
        "lines": [
            {
                "name": line.name,
                "pays": line.pays,
                "combinations": str(line.combinations),
                "probability": str(line.probability),
                "probability_latex": sympy.latex(line.probability),
            }
            for line in shown.lines
        ],
    }
    title = f"{shown.bet.name}, for d fresh decks"
    return Report(title, inputs.facts(None, shown.tableau), tables, data=data)
