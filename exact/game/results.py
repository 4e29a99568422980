"""Reading a run of results, such as `BBP` or "banker tie"."""

import re
from collections.abc import Iterable

from exact.common.errors import InputError, quote
from exact.game.coup import WINNERS, Winner

Results = str | Iterable[str]

MOST_RESULTS = 1000  # far more coups than any shoe at a table deals

_BY_LETTER = {winner[0]: winner for winner in WINNERS}
_BY_NAME: dict[str, Winner] = {winner: winner for winner in WINNERS}
_SEPARATORS = re.compile(r"[\s,;-]+")
_ADVICE = "Use B, P and T, or banker, player and tie, such as BBP or 'banker tie'."


def parse_results(results: Results) -> tuple[Winner, ...]:
    """The winners of a run of coups, in the order given. There must be at least one.

    >>> parse_results("BP"), parse_results("banker tie"), parse_results(["T", "player"])
    (('banker', 'player'), ('banker', 'tie'), ('tie', 'player'))
    """
    if isinstance(results, str) or not isinstance(results, Iterable):
        results = [results]
    winners: list[Winner] = []
    for text in results:
        winners += _read_text(text)
        if len(winners) > MOST_RESULTS:
            raise InputError(f"There are more than {MOST_RESULTS:,} results. Give fewer.")
    if not winners:
        raise InputError(f"No result is given. {_ADVICE}")
    return tuple(winners)


def results_text(winners: Iterable[str]) -> str:
    """
    >>> results_text(["banker", "tie"])
    'Banker, Tie'
    """
    return ", ".join(winner.capitalize() for winner in winners)


def _read_text(text: object) -> list[Winner]:
    if not isinstance(text, str) or not text.strip():
        raise InputError(f"{quote(text)} is not a result. {_ADVICE}")
    return [winner for word in _SEPARATORS.split(text) for winner in _read_word(word)]


def _read_word(word: str) -> list[Winner]:
    """One winner by name, or several by their first letters."""
    letters = word.lower()
    if letters in _BY_NAME:
        return [_BY_NAME[letters]]
    if not set(letters) <= set(_BY_LETTER):
        raise InputError(f"{quote(word)} is not a result. {_ADVICE}")
    return [_BY_LETTER[letter] for letter in letters]
