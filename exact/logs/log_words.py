"""The results and totals of a hand log, as people and programs write them."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from exact.game.coup import Winner
from exact.logs.headings import SIDE_WORDS, words_of
from exact.reading.columns import label, plain, squashed

NO_CARD = frozenset(["", "x", "-", "--", "–", "—", "-1", "n/a", "#n/a", "<na>", "无", "無"]) | {
    "na",
    "nan",
    "nil",
    "none",
    "null",
    "[]",
}

_WON = "(wins?|won|[赢贏胜勝])?"
_TIE = "t|tie|tied|draw|push|[eé]galit[eé]|standoff|和局?|平局?"
_TIE += "|empate|pareggio|unentschieden|ничья|타이|タイ"
_RESULTS: dict[Winner, str] = {
    "player": f"({SIDE_WORDS['player']}){_WON}",
    "banker": f"({SIDE_WORDS['banker']}){_WON}",
    "tie": f"({_TIE}){_WON}",
}

# Words that may stand round a result in a sentence, and say nothing of who won.
_PADDING = re.compile(
    r"it|s|its|is|was|a|an|the|this|that|we|have|has|game|hand|round|coup|result|outcome|winner"
    r"|wins?|won|victory|ends?|ended|in|with|by|on|at|to|of|vs|over|goes|points?|natural|both"
    r"|all|each|score|total|[0-9]{1,2}"
)
_BEATS = re.compile(r"\b(?:beats?|defeats?|wins over|wins against)\b|(?<=wins)\s*[(,;:]")

# Phrases that name a side without saying that it won.
_ASIDES = re.compile(
    r"\b(?:(?:player|banker|no)[ _]pairs?|[pb]p|(?:you )?bet on (?:the )?(?:player|banker|tie)"
    r"|(?:player|banker) and (?:player|banker)(?= tie))\b|[闲閒庄莊][对對]子?"
)


def _named_result(name: str) -> Winner | None:
    return next((side for side, words in _RESULTS.items() if re.fullmatch(words, name)), None)


def _result_in_sentence(cell: str) -> Winner | None:
    """A sentence with any word that is not understood, such as "loses", gives no result."""
    first_clause = _BEATS.split(cell.lower())[0]
    words = [word for word in words_of(first_clause) if not _PADDING.fullmatch(word)]
    if len(words) != 1 or len(words[0]) < 3:  # a lone letter could be a card
        return None
    return _named_result(words[0])


@lru_cache(maxsize=1024)
def read_winner(cell: str) -> Winner | None:
    """
    >>> [read_winner(cell) for cell in ("B", "It's a tie!", "Player wins 8-5", "Player loses")]
    ['banker', 'tie', 'player', None]
    """
    cell = cell[:100]
    name = squashed(re.sub(r"^\w+\.(?=\w+$)", "", cell))  # an enum prints as Winner.BANKER
    if winner := _named_result(name):
        return winner
    rest = _ASIDES.sub(" ", cell.lower())
    return _named_result(squashed(rest)) or _result_in_sentence(rest)


@lru_cache(maxsize=1024)
def read_side(cell: str) -> str | None:
    """Who was dealt a card: "player", "banker", or "burn" for no one."""
    name = squashed(cell[:100])
    if re.fullmatch(r"burn(ed|t)?(card)?|discard|[烧燒销銷]牌", name):
        return "burn"
    for side, words in SIDE_WORDS.items():
        if re.fullmatch(f"({words})(hand|card)?[123]?", name):
            return side
    return None


@lru_cache(maxsize=1024)
def read_total(cell: str) -> int | None:
    match = re.fullmatch(r"([0-9]{1,2})(?:[.,]0+|[点點])?", label(cell))
    return int(match[1]) if match else None


@lru_cache(maxsize=1024)
def is_blank(cell: str) -> bool:
    return plain(cell) in NO_CARD


def mostly(test: Callable[[str], object], cells: Sequence[str]) -> bool:
    """Whether over half of the cells that are not blank pass a test."""
    filled = [cell for cell in cells if not is_blank(cell)]
    return 2 * sum(bool(test(cell)) for cell in filled) > len(filled)
