"""Finding a line that takes coups from a later one that pays more."""

from dataclasses import dataclass
from fractions import Fraction

from exact.bets.bet import Bet, fixed_pays
from exact.bets.holding import LinesThatHold, first_of
from exact.bets.line import pays_by_place
from exact.bets.pays import pay_text
from exact.common.errors import InputError
from exact.game.tableau import Tableau
from exact.language.questions import Reading
from exact.language.tally import tally
from exact.language.vocabulary import Vocabulary


@dataclass(frozen=True)
class _FirstAndBest:
    """The places of the first line that holds and of the best, if there is one."""

    lines: LinesThatHold
    best_first: tuple[int, ...]

    def compile(self, words: Vocabulary) -> Reading:
        circuit = words.circuit
        holds = self.lines.holding(words)
        first = first_of(circuit, holds)
        best = first_of(circuit, [holds[place] for place in self.best_first])
        return Reading((first, best), self._places)

    def _places(self, values: tuple[int, ...]) -> tuple[int, int] | None:
        first, best = values
        return (first, self.best_first[best]) if best < len(self.best_first) else None


def shadowed_lines(bet: Bet, tableau: Tableau) -> list[str]:
    """A warning for each line with a fixed pay that does so."""
    if bet.paid != "first" or list(fixed_pays(bet)) == sorted(fixed_pays(bet), reverse=True):
        return []
    pays = pays_by_place(bet.lines)
    best_first = tuple(sorted(pays, key=pays.__getitem__, reverse=True))
    try:
        keys = tally((_FirstAndBest(LinesThatHold.of(bet), best_first),), tableau).keys
    except InputError:  # too costly, though the bet itself is not
        return []
    pairs = {pair for (chances,) in keys for pair, _ in chances if pair and pair[0] in pays}

    taken_from: dict[int, int] = {}
    for first, best in sorted(pairs):
        if pays[best] > pays[first] and not _is_exception(first, best, pays[first], pairs):
            taken_from.setdefault(first, best)
    return [
        f"{bet.name}: the line '{bet.lines[first].name}' ({pay_text(pays[first])}) takes coups "
        f"from the later line '{bet.lines[best].name}', which pays more ({pay_text(pays[best])}). "
        "Only the first line that holds is paid: move the better line up, or set "
        'paid = "highest". If this is meant, leave those coups out of the later line.'
        for first, best in taken_from.items()
    ]


def _is_exception(first: int, best: int, pay: Fraction, pairs: set[tuple[int, int]]) -> bool:
    """Whether a line cuts a case that pays under evens out of a wider win, as in EZ Banker."""
    wholly_inside = (first, first) not in pairs
    wider_line_is_paid = any(paid == best for paid, _ in pairs)
    return pay < 1 and wholly_inside and wider_line_is_paid
