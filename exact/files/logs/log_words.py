"""The words of a hand log: its headings, its cards and its results."""

import re
from functools import lru_cache

from exact.common.errors import InputError
from exact.files.cells.columns import label, plain, squashed
from exact.files.shoes.count_words import NUMBERED_PICTURES
from exact.game.cards import SHORT, Card, counted_cards, find_card
from exact.game.coup import Winner

_SIDES = {
    "player": "players?|punto|[闲閒閑]家?|玩家|p",
    "banker": "bankers?|bank|banco|dealer|[庄莊]家?|b",
}
_ORDINALS = (
    "0",
    "1|first|1st|one|一",
    "2|second|2nd|two|二",
    "3|third|3rd|three|三|draw|drawn|hit|[补補]",
)

# What may stand before or after a side's name. "hand" is cards or a total, as its cells decide.
_OF_A_SIDE = {
    "hand": "(final)?(hands?)?|手牌?",
    "cards": "(final|hand)?(cards?|ranks)|牌面?",
    "total": "(final|hand)?(total|score|points?|pts|value|sum|count)|[点點][数數]?|分数?",
} | {
    str(place): f"(card|c|rank|牌|第)?({ordinal})(card|[张張]?牌?)?(rank|value)?"
    for place, ordinal in enumerate(_ORDINALS)
}
_OTHERS = {
    "result": "(coup|game|hand|round)?(results?|winner|outcome|(who)?(won|wins?))"
    "|winning(side|hand)|[结結]果|[赢贏]家|[胜勝]方",
    "shoe": "(shoe|boot|sabot|shuffle)(number|num|no|nr|id|index|idx|[gu]uid|seq|key|name)?"
    "|deckid|牌?靴[号號数數次]?",
    "cards": "(all|coup)?cards(dealt)?|dealt(cards)?|deal(order)?|sequence|牌",
    "number": "(coup|round|hand|game)(number|num|no|nr|id)?|局[号號数數]?",
} | {f"card {place}": f"c(ard)?{place}" for place in range(1, 7)}

_WON = "(wins?|won|[赢贏胜勝])?"
_RESULTS: dict[Winner, str] = {
    "player": f"({_SIDES['player']}){_WON}",
    "banker": f"({_SIDES['banker']}){_WON}",
    "tie": f"(t|tie|tied|draw|push|[eé]galit[eé]|standoff|和局?|平局?){_WON}",
}

NO_CARD = frozenset(["", "x", "-", "--", "–", "—", "-1", "n/a", "#n/a", "<na>", "无", "無"]) | {
    "na",
    "nan",
    "nil",
    "none",
    "null",
}


@lru_cache(maxsize=4096)
def heading_role(cell: str) -> str | None:
    """
    >>> [heading_role(name) for name in ("pcard1", "B total", "Shoe #", "stake")]
    ['player 1', 'banker total', 'shoe', None]
    """
    name = squashed(cell[:100])
    for role, pattern in _OTHERS.items():
        if re.fullmatch(pattern, name):
            return role
    for side, words in _SIDES.items():
        for part, pattern in _OF_A_SIDE.items():
            if re.fullmatch(f"({words})({pattern})|({pattern})(of)?({words})", name):
                return f"{side} {part}"
    return None


@lru_cache(maxsize=1024)
def read_winner(cell: str) -> Winner | None:
    name = squashed(re.sub(r"^\w+\.(?=\w+$)", "", cell[:100]))  # an enum prints as Winner.BANKER
    return next((side for side, words in _RESULTS.items() if re.fullmatch(words, name)), None)


@lru_cache(maxsize=1024)
def read_total(cell: str) -> int | None:
    match = re.fullmatch(r"([0-9]{1,2})(?:[.,]0+|[点點])?", label(cell))
    return int(match[1]) if match else None


@lru_cache(maxsize=1024)
def is_blank(cell: str) -> bool:
    return plain(cell) in NO_CARD


@lru_cache(maxsize=8192)
def _token_cards(token: str, no_card: str | None) -> tuple[Card, ...] | None:
    name = label(token.strip("'\"‘’“”"))
    if name in NO_CARD or name == no_card:
        return ()
    name = re.sub(r"(?<![0-9])1[123](?![0-9])", lambda match: NUMBERED_PICTURES[match[0]], name)
    if card := find_card(name):
        return (card,)
    try:
        return None if "=" in name else tuple(card for card, _ in counted_cards(name))
    except InputError:
        return None


_BETWEEN = re.compile(r"(?:[\s,;|/+，、；]|(?<=\S)-|-\s)+")
_OF_SUIT = re.compile(r"\s+of\s+(spade|heart|diamond|club)s?", re.IGNORECASE)
_PLAIN = {form: card for text, card in SHORT.items() for form in (text, text.upper(), text.title())}
_SIGNS = {"s": "♠", "h": "♥", "d": "♦", "c": "♣"}


@lru_cache(maxsize=8192)
def read_cards(cell: str, no_card: str | None = None) -> tuple[Card, ...] | None:
    """The cards in a cell, or None if it cannot be read. 11, 12 and 13 are J, Q and K.

    >>> [str(card) for card in read_cards('["K", "10", "3h"]')]
    ['K', 'T', '3h']
    """
    try:
        if no_card is None:  # the commonest case, at a third of the cost
            return tuple([_PLAIN[token] for token in cell.replace(",", " ").split()])
    except KeyError:
        pass
    if len(cell) <= 4 and is_blank(cell):
        return ()
    if "." in cell or "+" in cell:  # a float, perhaps
        cell = label(cell)
    if cell[:1] + cell[-1:] in ("[]", "()", "{}"):
        cell = cell[1:-1]
    if len(cell) > 12:
        cell = _OF_SUIT.sub(lambda match: _SIGNS[match[1][0].lower()], cell)
    cards: tuple[Card, ...] = ()
    for token in _BETWEEN.split(cell):
        if (found := _token_cards(token, no_card)) is None:
            return None
        cards += found
    return cards
