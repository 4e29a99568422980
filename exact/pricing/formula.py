"""Closed forms: figures as functions of the number of decks, or of the shoe's counts."""

from __future__ import annotations

import os
import re
import textwrap
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, cached_property
from itertools import pairwise
from typing import Any

import sympy

from exact.bets.bet import Bet, BetLike, catalogue_bet
from exact.bets.choice import choose_bets
from exact.bets.outcomes import never_offered
from exact.bets.pays import Line, parse_pay, pay_text
from exact.bets.settling import LinesThatHold, Outcome, Payout, whole_scale
from exact.common.errors import InputError, quote, worded
from exact.common.numbers import Number, yes_or_no
from exact.common.progress import paced
from exact.common.sequences import one_or_many
from exact.display.cells import fraction, one_line, percent
from exact.display.latex import latex_text
from exact.display.report import Report, Table
from exact.display.shown import Shown
from exact.game.cards import KINDS, Cards
from exact.game.coup import MOST_CARDS, Results
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau, TableauLike
from exact.language.expression import Expression, parse_condition
from exact.pricing.known import Known
from exact.pricing.price import payout_name

Expr = Any  # a sympy expression

d = sympy.Symbol("d")

_LINE = 50  # digits and signs of mathematics that fit across a page
# The renderers of notebooks disagree on how to escape these in text, so their wide forms stand in.
_WIDE_FORMS = {ord(sign): ord(sign) + 0xFEE0 for sign in "\\{}$%&#^_~"}


@dataclass(frozen=True)
class LineFormula:
    """One row of the return table."""

    name: str
    pays: Fraction
    combinations: Expr
    probability: Expr

    _json = ("name", "pays", "*_texts")

    @property
    def _texts(self) -> dict[str, str]:
        return {"combinations": str(self.combinations), **_texts("probability", self.probability)}


@dataclass(frozen=True)
class Formula(Shown):
    """The figures of a bet or a condition, as sympy expressions in `Symbol("d")`, the decks.

    `combinations` counts the deals in which the condition holds, or the bet wins. For a condition,
    `bet` is None and there are no `lines`.
    """

    name: str
    bet: Bet | None
    combinations: Expr
    lines: tuple[LineFormula, ...]
    warnings: tuple[str, ...]
    _known: Known = field(repr=False)
    _payouts: tuple[Payout, ...] = field(repr=False)
    _total: Expr = field(repr=False)  # of all the combinations

    _json = ("*_known", "name", "*_texts", "limit", "first_order", "lines?")

    @property
    def tableau(self) -> Tableau:
        return self._known.tableau

    @cached_property
    def probability(self) -> Expr:
        """The chance that the condition holds, or that the bet wins."""
        return sympy.factor(self.combinations / self._total)

    @cached_property
    def house_edge(self) -> Expr:
        return self._edge([line.pays for line in self.lines])

    @property
    def limit(self) -> Fraction:
        """The house edge, or a condition's chance, as d grows: that of the infinite shoe."""
        return Fraction(self._in_reciprocal.subs(d, 0))

    @property
    def first_order(self) -> Fraction:
        """The coefficient of 1/d: for large d the figure is near limit + first_order / d."""
        return Fraction(self._in_reciprocal.diff(d).subs(d, 0))

    def house_edge_at(self, pays: Iterable[Expr]) -> Expr:
        """The edge with a pay for each winning line, or for every line. They may hold symbols.

        >>> formula("player-pair").house_edge_at([12])
        12/(52*d - 1)
        """
        bet = self._bet()
        if bet.paid != "first":
            raise InputError(
                f"With paid = '{bet.paid}', what {bet.name} pays is not one sum over its "
                "lines. Use formula(bet.with_pays(...)) for other numbers."
            )
        amounts = [_symbolic(pay) for pay in one_or_many(pays)]
        lines = [(index,) for index in bet.lines_for(len(amounts))]
        changed: dict[tuple[int, ...], Expr] = dict(zip(lines, amounts, strict=True))
        return self._edge([changed.get(payout.lines, payout.pays) for payout in self._payouts])

    def break_even(self, pays: Iterable[Expr]) -> Expr:
        """The value, in terms of d, of the one symbol in these pays at which the bet is fair.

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

    def _bet(self) -> Bet:
        if self.bet is None:
            raise InputError(f"{quote(self.name)} is a condition, with no pays. Use .probability.")
        return self.bet

    def _edge(self, pays: list[Expr]) -> Expr:
        fee = sympy.S(self._bet().fee)
        pairs = zip(pays, self.lines, strict=True)
        lost = sum((fee - sympy.S(pay)) * line.combinations for pay, line in pairs)
        return sympy.factor(sympy.expand(lost) / (self._total * (1 + fee)))

    @property
    def _headline(self) -> tuple[str, Expr]:
        return ("House edge", self.house_edge) if self.bet else ("Probability", self.probability)

    @cached_property
    def _in_reciprocal(self) -> Expr:
        return sympy.cancel(self._headline[1].subs(d, 1 / d))

    @property
    def _texts(self) -> dict[str, str]:
        if self.bet:
            return _texts("house_edge", self.house_edge)
        return {"combinations": str(self.combinations), **_texts("probability", self.probability)}

    def _report(self) -> Report:
        measure, figure = self._headline
        lines = [[line.name, pay_text(line.pays), str(line.probability)] for line in self.lines]
        series = {"limit": self.limit, "term": self.first_order}
        tables = [
            Table("", ["Line", "Pays", "Probability"], lines),
            Table("", ["Bet" if self.bet else "Condition", measure], [[self.name, str(figure)]]),
            Table(
                f"As d grows, the {measure.lower()} nears limit + term / d",
                ["Part", "Fraction", "Value"],
                [[name, fraction(part), percent(part)] for name, part in series.items()],
            ),
        ]
        title = f"{self.name}, for d fresh decks"
        parts = [table for table in tables if table.rows]
        return Report(title, self._known.facts(), parts, warnings=self.warnings)

    def _equations(self) -> list[tuple[str, list[str]]]:
        """Captions, each with the rows of its aligned equations."""
        found: list[tuple[str, list[str]]] = [
            (f"{label}: {fact}", []) for label, fact in self._known.facts().items()
        ]
        for number, line in enumerate(self.lines, 1):
            caption = f"{line.name} ({pay_text(line.pays)}) has the probability"
            found.append((caption, _equation(f"P_{{{number}}}", line.probability)))
        measure, figure = self._headline
        rows = _equation("E" if self.bet else "P", figure)
        series = [sympy.S(self.limit), sympy.S(self.first_order) / d]
        terms = [sympy.latex(term) for term in series if term] + ["O(d^{-2})"]
        rows += _broken("E" if self.bet else "P", " + ".join(terms).replace("+ -", "-"))
        return [*found, (f"{measure} of {self.name}, for d fresh decks", rows)]

    def _mathematics(self) -> str:
        text = "% This needs \\usepackage{amsmath}.\n"
        for caption, rows in self._equations():
            body = " \\\\\n".join(rows)
            display = f"\\begin{{align*}}\n{body}\n\\end{{align*}}\n" if rows else ""
            words = latex_text(one_line(caption))
            text += f"{{\\raggedright\\allowdisplaybreaks {words}\n{display}\\par}}\n"
        return text

    def _repr_latex_(self) -> str:
        rows = []
        for caption, equations in self._equations():
            rows += [rf"& \text{{{one_line(caption).translate(_WIDE_FORMS)}}}", *equations]
        return "$\\displaystyle \\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}$"

    def _repr_html_(self) -> None:
        """Jupyter would prefer tables to mathematics."""


def _texts(key: str, figure: Expr) -> dict[str, str]:
    return {key: str(figure), f"{key}_latex": sympy.latex(figure)}


def _width(latex: str) -> int:
    """About how many digits would take as much room. A fraction is as wide as its longer part."""
    bare = re.sub(r"\\left|\\right|\^\{\d+\}| ", "", latex)
    return len(
        re.sub(r"\\frac\{(.*?)\}\{(.*?)\}", lambda parts: max(parts.groups(), key=len), bare)
    )


def _equation(symbol: str, figure: Expr) -> list[str]:
    """A fraction that is too wide for the page has its numerator and denominator set apart."""
    if _width(sympy.latex(figure)) <= _LINE:
        return [f"{symbol} &= {sympy.latex(figure)}"]
    numerator, denominator = (sympy.latex(part.expand()) for part in figure.as_numer_denom())
    return [rf"{symbol} &= \frac{{N}}{{D}}", *_broken("N", numerator), *_broken("D", denominator)]


def _broken(symbol: str, latex: str) -> list[str]:
    """A sum over as many rows as it needs. Even one number can be longer than a row."""
    if _width(latex) <= _LINE:
        return [f"{symbol} &= {latex}"]
    terms = re.sub(r" (?![+-] )", "", re.sub(r"\\frac\{(.*?)\}\{(.*?)\}", r"\1/(\2)", latex))
    terms = terms.replace("/", "/ ")
    breakable = re.sub(rf"\d{{{_LINE - 10}}}(?=\d)", r"\g<0> ", terms)
    first, *rest = textwrap.wrap(breakable, _LINE, break_long_words=False, break_on_hyphens=False)
    return [f"{symbol} &= {first}", *(rf"&\quad {{}}{row}" for row in rest)]


def _symbolic(pay: Expr) -> Expr:
    if not isinstance(pay, sympy.Expr):
        return parse_pay(pay)
    if pay.has(sympy.Float):
        raise InputError(f"The pay {quote(pay)} holds a float. Use sympy.Rational for it.")
    return pay


def bet_or_condition(subject: BetLike) -> Bet | Expression:
    """Only "tie" could be either. It is the bet, whose chance of winning is the condition's."""
    if not isinstance(subject, str) or subject.strip().isidentifier() or os.path.isfile(subject):
        return Bet.load(subject)
    with suppress(InputError):
        return parse_condition(subject)
    is_code = re.search(r"[=<>]|^(?!.*\.toml$)[^/]*(\w[.(]\D|\b(and|or|not|in)\b)", subject)
    if is_code and ("=" in subject or not catalogue_bet(subject)):
        parse_condition(subject)  # to say what is wrong with it
    return Bet.load(subject)


def _as_a_bet(
    written: BetLike, commission: Number | None, tie_pays: Number | None
) -> tuple[Bet, Expression | None]:
    """A condition is counted as a bet that wins when it holds, and is given too."""
    subject = bet_or_condition(written)
    if isinstance(subject, Bet):
        return choose_bets(subject, commission, tie_pays)[0], None
    bet = Bet("The condition", (Line("Holds", subject.text, Fraction(1)),))
    return choose_bets(bet, commission, tie_pays)[0], subject


def formula(
    bet: BetLike,
    *,
    commission: Number | None = None,
    tie_pays: Number | None = None,
    player: Cards | None = None,
    banker: Cards | None = None,
    given: str | None = None,
    after: Results | None = None,
    tableau: TableauLike = None,
) -> Formula:
    """The figures of a bet, or the chance of a condition, in terms of the number of decks.

    >>> formula("player-pair").house_edge, formula("player.pair").probability
    ((4*d + 11)/(52*d - 1), (4*d - 1)/(52*d - 1))
    """
    bet, condition = _as_a_bet(bet, commission, tie_pays)
    known = replace(Known.of(None, tableau, player, banker, given, after), any_decks=True)
    known, warnings = known.for_bets([bet]), (*known.warnings, *bet.warnings)
    # A count of deals of n cards is a polynomial of degree n in d, so n + 1 shoes fix it.
    # Six decks can deal any coup, so whatever can be given at all can happen in each of these.
    fewest = MOST_CARDS if known.given else 1
    decks = range(fewest, fewest + MOST_CARDS * (len(known.after) + 1) + 1)
    # The largest comes first, since it is the one that a limit on work may refuse.
    shoes = (replace(known, shoe=Shoe.decks(n)) for n in paced(decks[::-1], len(decks), "shoes"))

    def through(counts: Iterable[int]) -> Expr:
        """The polynomial that has these values at those shoes, by Newton's differences."""
        differences, found, basis = list(counts), sympy.Poly(0, d), sympy.Poly(1, d, domain="QQ")
        for step, number in enumerate(reversed(decks), 1):
            found += basis * differences[0]
            basis *= sympy.Poly((d - number) / step, d)
            differences = [high - low for high, low in pairwise(differences)]
        return sympy.factor(found.as_expr())

    prices = [each.prices_by((), bet).get(()) for each in shoes]
    if (largest := prices[0]) is None:  # it has every row that can occur
        raise never_offered(bet)
    samples = [
        {row: n * largest.cases // x.cases for row, n in x._paid.items()} if x else {}
        for x in prices
    ]
    counts = {row: through(sample.get(row, 0) for sample in samples) for row in largest._paid}
    total = through(sum(sample.values()) for sample in samples)
    wins = through(sum(n for row, n in sample.items() if row.pays > 0) for sample in samples)
    if condition:
        return Formula(condition.text, None, wins, (), warnings, known, (), total)
    lines = tuple(
        LineFormula(payout_name(bet, row), row.pays, count, sympy.factor(count / total))
        for row, count in counts.items()
    )
    return Formula(bet.name, bet, wins, lines, warnings, known, tuple(counts), total)


def polynomial(
    bet: BetLike,
    *,
    replacement: bool = False,
    commission: Number | None = None,
    tie_pays: Number | None = None,
    player: Cards | None = None,
    banker: Cards | None = None,
    given: str | None = None,
    tableau: TableauLike = None,
) -> Expr:
    """A bet's house edge, or a condition's chance, in the counts of any shoe of six cards or more.

    It is a sympy expression in n0 to n9, or in nA to nK if ranks are read; suits are refused. With
    `replacement`, each card goes back as soon as it is dealt.

    >>> edge = polynomial("player-pair")
    >>> edge.subs({symbol: 32 for symbol in edge.free_symbols})
    43/415
    """
    bet, condition = _as_a_bet(bet, commission, tie_pays)
    known = Known.of(None, tableau, player, banker, given)
    replacement = yes_or_no(replacement, "replacement")
    compiled = known.for_bets([bet]).tally((LinesThatHold.of(bet),))
    each = [Outcome.of(bet, chances) for (chances,) in compiled.keys]
    scale = whole_scale(each)
    above = [int(x.mean > 0 if condition else -x.mean * scale) for x in each]
    below = [int(x.offered * scale) for x in each]
    if compiled.needs == "card":
        raise InputError(
            "This reads suits, and a polynomial is in values or ranks only. For its figure by the "
            f"number of decks, use {worded(python='formula', command='exact formula')}."
        )
    if not any(below):
        raise InputError("No coup fits what is given and offers the bet. Check the conditions.")
    by_value = compiled.needs == "value"
    counts = [
        sympy.Symbol(f"n{card.value if by_value else card}") for card in KINDS[compiled.needs]
    ]

    @cache
    def ways(cards: Expr, dealt: int) -> Expr:
        return cards**dealt if replacement else sympy.Mul(*(cards - gone for gone in range(dealt)))

    def written_out(weights: list[int]) -> Expr:
        terms = compiled.polynomial.combined([weights]).symbolic(counts, ways)
        return sympy.Add(*(sympy.Mul(sympy.Rational(n, scale), *factors) for n, factors in terms))

    if known.off_the_top and set(below) == {scale}:
        return written_out(above) / ways(sum(counts), compiled.polynomial.degree)
    return written_out(above) / written_out(below)
