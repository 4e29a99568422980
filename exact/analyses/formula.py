"""Closed forms: a bet's figures as functions of the number of decks, or of the ten counts."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

import sympy

from exact.analyses.batch_pricing import face_tally
from exact.analyses.price import line_names
from exact.bets.bet import Bet, BetLike, as_bet, line_counts, payoffs, places_for
from exact.bets.pays import parse_pay
from exact.common.errors import InputError, quote
from exact.common.lists import one_or_many
from exact.common.numbers import yes_or_no
from exact.common.shown import Shown
from exact.engine import multisets
from exact.game.cards import KINDS
from exact.game.coup import MOST_CARDS
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau, TableauLike, as_tableau

Expr = Any  # a sympy expression

d = sympy.Symbol("d")


def _falling(n: Expr, k: int) -> Expr:
    return sympy.Mul(*(n - gone for gone in range(k)))


def _fraction(number: Expr) -> Fraction:
    return Fraction(int(number.p), int(number.q))


@dataclass(frozen=True)
class LineFormula:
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

    @property
    def house_edge(self) -> Expr:
        return self._edge(payoffs(self.bet))

    @property
    def limit(self) -> Fraction:
        """The house edge as d grows, which is that of the infinite shoe."""
        return _fraction(self._in_reciprocal().subs(d, 0))

    @property
    def first_order(self) -> Fraction:
        """The coefficient of 1/d: for large d the house edge is near limit + first_order / d."""
        return _fraction(self._in_reciprocal().diff(d).subs(d, 0))

    def house_edge_at(self, pays: Iterable[Expr]) -> Expr:
        """The house edge at other pays, one for each (winning) line. They may hold symbols."""
        amounts = [self._symbolic(pay) for pay in one_or_many(pays)]
        changed: list[Expr] = list(payoffs(self.bet))
        for place, amount in zip(places_for(self.bet, len(amounts)), amounts, strict=True):
            changed[place] = amount
        return self._edge(changed)

    def break_even(self, pays: Iterable[Expr]) -> Expr:
        """The value, in terms of d, of the one symbol in `pays` at which the bet is fair.

        >>> formula("player-pair").break_even([sympy.Symbol("x")])
        48*d/(4*d - 1)
        """
        edge = self.house_edge_at(pays)
        unknowns = edge.free_symbols - {d}
        roots = sympy.solve(edge.as_numer_denom()[0], *unknowns) if len(unknowns) == 1 else []
        if len(roots) != 1:
            raise InputError(
                "No single value makes the bet fair. Put one symbol in the pay of a line that can "
                "be paid, as in [1 - c]."
            )
        return sympy.factor(roots[0])

    @staticmethod
    def _symbolic(pay: Expr) -> Expr:
        if not isinstance(pay, sympy.Expr):
            return parse_pay(pay)
        if pay.has(sympy.Float):
            raise InputError(f"The pay {quote(pay)} holds a float. Use sympy.Rational for it.")
        return pay

    def _edge(self, pays: list[Expr]) -> Expr:
        lost = -sum(sympy.S(pay) * x.combinations for pay, x in zip(pays, self.lines, strict=True))
        return sympy.factor(sympy.expand(lost) / _falling(52 * d, MOST_CARDS))

    def _in_reciprocal(self) -> Expr:
        return sympy.cancel(self.house_edge.subs(d, 1 / d))


def formula(bet: BetLike, *, tableau: TableauLike = None) -> Formula:
    """A bet's closed forms in the number of decks.

    >>> formula("player-pair").house_edge
    (4*d + 11)/(52*d - 1)
    """
    bet, rules = as_bet(bet), as_tableau(tableau)
    # A count of six-card deals is a polynomial of degree 6 in d, so seven points fix it.
    samples = [line_counts(bet, Shoe.decks(decks), rules) for decks in range(1, MOST_CARDS + 2)]
    names, lines = line_names(bet), []
    for name, pays, counts in zip(names, payoffs(bet), zip(*samples, strict=True), strict=True):
        count = sympy.factor(sympy.interpolate(list(counts), d))
        lines.append(LineFormula(name, pays, count, sympy.factor(count / _falling(52 * d, 6))))
    return Formula(bet, rules, tuple(lines))


def polynomial(bet: BetLike, *, replacement: bool = False, tableau: TableauLike = None) -> Expr:
    """A bet's house edge as a sympy expression in the counts of a shoe of six cards or more.

    The symbols are n0 to n9, or nA to nK for a bet on ranks. The expression is a ratio: the
    polynomial that counts the units lost, over the number of deals.

    >>> edge = polynomial("player-pair")
    >>> edge.subs({symbol: 32 for symbol in edge.free_symbols})
    43/415
    """
    bet, replacement = as_bet(bet), yes_or_no(replacement, "replacement")
    lines = face_tally(bet, as_tableau(tableau))
    by_value = lines.faces == "value"
    counts = [sympy.Symbol(f"n{card.value if by_value else card}") for card in KINDS[lines.faces]]
    kinds, degree = lines.polynomial.kinds, lines.polynomial.degree

    @cache
    def ways(cards: Expr, dealt: int) -> Expr:
        return cards**dealt if replacement else _falling(cards, dealt)

    lost = sum(
        lines.coefficients({(place,): 1}).astype(object) * -pay
        for place, pay in enumerate(payoffs(bet))
    )
    powers = multisets.exponents(kinds, degree).T.tolist()
    terms = (
        sympy.Mul(sympy.S(coefficient), *map(ways, counts, power))
        for coefficient, power in zip(list(lost), powers, strict=True)  # type: ignore[arg-type]
        if coefficient
    )
    return sympy.Add(*terms) / ways(sum(counts), degree)
