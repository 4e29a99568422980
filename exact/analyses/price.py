"""What a bet is worth, from the number of deals that end in each of its lines."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from exact.bets.bet import Bet, BetLike, as_bet, catalogue_names, line_counts, payoffs
from exact.bets.choice import MAIN_BETS
from exact.common.errors import InputError
from exact.common.numbers import Root
from exact.common.shown import Shown
from exact.engine.winners import require_playable
from exact.game.shoe import Shoe, as_shoe
from exact.game.tableau import Tableau, TableauLike, as_tableau
from exact.language.situation import BEFORE_THE_DEAL, Situation


def line_names(bet: Bet) -> list[str]:
    """A name for each of the bet's `payoffs`."""
    return [*(line.name for line in bet.lines), "Anything else"]


@dataclass(frozen=True)
class LineOdds:
    """One line of a return table."""

    name: str
    pays: Fraction
    combinations: int
    probability: Fraction

    @property
    def expected_return(self) -> Fraction:
        """This line's share of the bet's expected return."""
        return self.pays * self.probability

    @property
    def true_odds(self) -> Fraction | None:
        """The odds against this line, to one. None if it cannot happen."""
        return 1 / self.probability - 1 if self.probability else None


@dataclass(frozen=True)
class Price(Shown):
    """A bet's exact figures. `lines` ends with the coups in which no line holds."""

    bet: Bet
    combinations: tuple[int, ...]

    @cached_property
    def lines(self) -> tuple[LineOdds, ...]:
        names, total = line_names(self.bet), sum(self.combinations)
        return tuple(
            LineOdds(name, pays, count, Fraction(count, total))
            for name, pays, count in zip(names, payoffs(self.bet), self.combinations, strict=True)
        )

    @cached_property
    def house_edge(self) -> Fraction:
        """The expected loss for each unit bet, pushes included. Negative favours the bettor."""
        return -sum((line.expected_return for line in self.lines), Fraction(0))

    @property
    def house_edge_resolved(self) -> Fraction | None:
        """The edge with pushes left out. None if the bet always pushes."""
        resolved = sum(line.probability for line in self.lines if line.pays)
        return self.house_edge / resolved if resolved else None

    @property
    def return_to_player(self) -> Fraction:
        return 1 - self.house_edge

    @property
    def hit_frequency(self) -> Fraction:
        """The chance of winning something. A push is no hit."""
        return sum((line.probability for line in self.lines if line.pays > 0), Fraction(0))

    @cached_property
    def variance(self) -> Fraction:
        return sum(line.pays * line.expected_return for line in self.lines) - self.house_edge**2

    @property
    def standard_deviation(self) -> float:
        return float(Root(self.variance))

    @property
    def favours_bettor(self) -> bool:
        return self.house_edge < 0


def price(bet: Bet, shoe: Shoe, tableau: Tableau, situation: Situation = BEFORE_THE_DEAL) -> Price:
    return Price(bet, line_counts(bet, shoe, tableau, situation))


@dataclass(frozen=True)
class Catalogue(Shown):
    """Every bet of the catalogue. `prices` lacks those that need more than is known of the shoe."""

    shoe: Shoe
    tableau: Tableau
    bets: dict[str, Bet]
    prices: dict[str, Price]


def catalogue(shoe: Shoe | None = None, *, tableau: TableauLike = None) -> Catalogue:
    """The catalogue of bets, each priced for the shoe (eight decks by default)."""
    shoe, rules = as_shoe(shoe), as_tableau(tableau)
    require_playable(shoe.counts_by("value"), shoe.replacement, rules)
    names: list[BetLike] = list(dict.fromkeys([*MAIN_BETS, *catalogue_names()]))
    bets = {bet.key: bet for bet in map(as_bet, names)}
    prices = {}
    for key, bet in bets.items():
        try:
            prices[key] = price(bet, shoe, rules)
        except InputError:  # the shoe can be dealt, so only its detail can be lacking
            continue
    return Catalogue(shoe, rules, bets, prices)
