"""The figures of a table that are about several coups, each from the same shoe."""

from fractions import Fraction
from math import comb
from typing import NamedTuple

from exact.bets.pays import parse_pay
from exact.common.errors import InputError, quote
from exact.common.numbers import whole
from exact.game.shoe import Shoe
from exact.game.tableau import Tableau
from exact.pricing.layout import layout
from exact.published.request import Request

MAX_STREAK = 200
MAX_COUPS = 5000


class Lengths(NamedTuple):
    """Runs of `least` wins or more, but fewer than `stop` if that is given."""

    least: int
    stop: int | None

    def chance(self, win: Fraction) -> Fraction:
        """That a run which starts with the next coup has one of these lengths."""
        if self.stop is None:
            return win**self.least
        return max(win**self.least - win**self.stop, Fraction(0))

    def shared_with(self, other: "Lengths") -> "Lengths":
        stops = [stop for stop in (self.stop, other.stop) if stop is not None]
        return Lengths(max(self.least, other.least), min(stops, default=None))


def _length(text: str) -> int:
    return whole(text, "The streak", 0, MAX_STREAK)


def _lengths(text: str) -> Lengths:
    """From "3", "3+" or "0-3"."""
    if text.endswith("+"):
        return Lengths(_length(text.removesuffix("+")), None)
    first, dash, last = text.partition("-")
    if not (first and dash):
        return Lengths(_length(text), _length(text) + 1)
    if _length(first) > _length(last):
        raise InputError(f"The streak is {quote(text)}. Put the shorter run first.")
    return Lengths(_length(first), _length(last) + 1)


def streak(request: Request, win: Fraction) -> Fraction:
    return _lengths(request.needs("streak")).chance(win)


def streak_odds(request: Request, win: Fraction) -> Fraction | None:
    """The odds against the run, to one. None if it cannot happen."""
    chance = streak(request, win)
    if not chance:
        return None
    return 1 / chance - 1


def _streak_pays(request: Request) -> dict[Lengths, Fraction]:
    """A run is paid by the longest length that it reaches, and loses if it reaches none."""
    pays = {}
    for entry in request.needs("streak_pays"):
        length, equals, pay = entry.partition("=")
        if not equals or _length(length) in pays:
            raise InputError(
                f'streak_pays holds {quote(entry)}. Give each length once, as in "4=10".'
            )
        pays[_length(length)] = parse_pay(pay)
    pays.setdefault(0, Fraction(-1))
    starts = sorted(pays)
    stops = [*starts[1:], None]
    return {Lengths(start, stop): pays[start] for start, stop in zip(starts, stops, strict=True)}


def streak_return(request: Request, win: Fraction) -> Fraction:
    """The return of a bet on the length of a run: from the cell's runs, or else from all."""
    asked = _lengths(request.streak or "0+")
    paid = _streak_pays(request).items()
    returns = (pay * lengths.shared_with(asked).chance(win) for lengths, pay in paid)
    return sum(returns, Fraction(0))


def wins(request: Request, win: Fraction) -> Fraction:
    """The chance of just so many wins in so many coups."""
    coups = whole(request.needs("coups"), "coups", 1, MAX_COUPS)
    won = whole(request.needs("wins"), "wins", 0, coups)
    return comb(coups, won) * win**won * (1 - win) ** (coups - won)


def dead_chip_life(request: Request, shoe: Shoe, tableau: Tableau) -> Fraction | None:
    """The mean coups until a chip is lost, with chips shared equally among the bets `chips_on`."""
    bets = [request.files.bet(name) for name in request.chips_on or ()] or [request.chosen_bet()]
    losses = [layout([bet], shoe, tableau=tableau).expected_stakes_lost for bet in bets]
    if not all(losses):
        return None
    return sum((1 / loss for loss in losses), Fraction(0)) / len(losses)
