"""Cards, and the ways people write them."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from numbers import Integral
from typing import Literal

from exact.common.errors import InputError, quote
from exact.common.numbers import whole

Detail = Literal["value", "rank", "card"]
DETAILS: tuple[Detail, ...] = ("value", "rank", "card")  # coarsest first

RANKS = tuple("A23456789TJQK")
SUITS = tuple("shdc")
COLORS = ("black", "red", "red", "black")  # by suit
RANK_VALUES = (1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 0, 0, 0)

MAX_COUNT = 10**15
MAX_TEXT = 100_000


@dataclass(frozen=True)
class Card:
    """A card, as far as it is known. `rank` is None for a ten-valued card of unknown rank."""

    value: int
    rank: str | None = None
    suit: str | None = None

    @property
    def detail(self) -> Detail:
        return "card" if self.suit else "rank" if self.rank else "value"

    def blurred(self, detail: Detail) -> "Card":
        """This card with no more than the given detail."""
        if detail == "card":
            return self
        return Card(self.value, self.rank if self.value or detail == "rank" else None)

    @cached_property
    def _text(self) -> str:
        return (self.rank or "0") + (self.suit or "")

    def __str__(self) -> str:
        return self._text


Cards = str | Iterable[str | int | Card]

_BY_RANK = tuple(Card(value, rank) for value, rank in zip(RANK_VALUES, RANKS, strict=True))

# The kinds of card that a shoe counts, in the order of its counts.
KINDS: dict[Detail, tuple[Card, ...]] = {
    "value": (Card(0), *_BY_RANK[:9]),
    "rank": _BY_RANK,
    "card": tuple(Card(card.value, card.rank, suit) for card in _BY_RANK for suit in SUITS),
}

_SUIT_SIGNS = dict(zip("shdc♠♥♦♣♤♡♢♧", SUITS * 3, strict=True))
_RANK_SIGNS = {str(card).lower(): card for card in _BY_RANK} | {"1": _BY_RANK[0], "10": _BY_RANK[9]}
_NAMES = "ace two three four five six seven eight nine ten jack queen king"
_WORDS = dict(zip(_NAMES.split(), _BY_RANK, strict=True))


def _suited(ranks: dict[str, Card], signs: Iterable[str]) -> dict[str, Card]:
    return {
        spelling: Card(card.value, card.rank, _SUIT_SIGNS[sign])
        for rank, card in ranks.items()
        for sign in signs
        for spelling in (rank + sign, sign + rank)
    }


# Short spellings may be run together. Words may not, and a final s on one is a plural.
SHORT = {"0": Card(0)} | _RANK_SIGNS | _suited(_RANK_SIGNS, _SUIT_SIGNS)
_PLURALS = {word + ("es" if word == "six" else "s"): card for word, card in _WORDS.items()}
_SPELLINGS = SHORT | _WORDS | _suited(_WORDS, "♠♥♦♣♤♡♢♧") | _PLURALS
_SUIT_WORDS = {"spades": "♠", "hearts": "♥", "diamonds": "♦", "clubs": "♣"}
_OF_SUIT = re.compile(rf"(?<=\w) of ({'|'.join(_SUIT_WORDS)})\b")

_HOW = "Write ranks as A 2-9 T J Q K (0 for any ten-valued card), with suits s h d c if known."


def _normalised(text: str) -> str:
    # U+FE0E and U+FE0F follow a suit sign that was typed as an emoji.
    text = unicodedata.normalize("NFKC", text).replace("\ufe0f", "").replace("\ufe0e", "")
    return _OF_SUIT.sub(lambda match: _SUIT_WORDS[match[1]], " ".join(text.lower().split()))


def find_card(text: str) -> Card | None:
    """The one card that the text names, if it names one."""
    return _SPELLINGS.get(_normalised(text))


def parse_card(card: object) -> Card:
    """
    >>> str(parse_card("♥10")), str(parse_card("Queen"))
    ('Th', 'Q')
    """
    found = None
    if isinstance(card, Card):
        found = card if SHORT.get(str(card).lower()) == card else None
    elif isinstance(card, str | Integral):
        found = find_card(card if isinstance(card, str) else quote(card))
    if found is None:
        raise InputError(f"{quote(card)} is not a card. {_HOW}")
    return found


@lru_cache(maxsize=4096)
def _run_together(token: str) -> tuple[Card, ...]:
    if token in _PLURALS:  # "two kings" must not become a 2 and a king
        raise InputError(f"Say how many {token} with an equals sign, as in {_PLURALS[token]}=2.")
    if token in _SPELLINGS:
        return (_SPELLINGS[token],)
    if token in ("11", "12", "13"):
        raise InputError(
            f"{quote(token)} could be a picture card or two cards. Write J, Q or K, or use a space."
        )
    # readings[i] is the number of ways to read token[i:], counted as far as two.
    readings = [0] * len(token) + [1, 0, 0]
    step = [0] * len(token)
    for start in reversed(range(len(token))):
        for length in (1, 2, 3):
            if readings[start + length] and token[start : start + length] in SHORT:
                readings[start] = min(2, readings[start] + readings[start + length])
                step[start] = length
    if readings[0] == 0:
        raise InputError(f"{quote(token.upper())} is not a card or a run of cards. {_HOW}")
    if readings[0] > 1:
        raise InputError(
            f"{quote(token.upper())} can be read as cards in more than one way. "
            "Put spaces between the cards."
        )
    cards, start = [], 0
    while start < len(token):
        cards.append(SHORT[token[start : start + step[start]]])
        start += step[start]
    return tuple(cards)


def tokens(text: str) -> list[str]:
    """Split at spaces and commas, keeping `K = 3` together."""
    if len(text) > MAX_TEXT:
        raise InputError(
            f"The list of cards is over {MAX_TEXT:,} characters long. Use counts, such as K=32."
        )
    text = re.sub(r" ?= ?", "=", _normalised(text))
    if grouped := re.search(r"=[0-9]{1,3},[0-9]{3}\b", text):
        raise InputError(
            f"In {quote(grouped[0])}, the comma could mark thousands or part two cards. "
            "Leave it out, or use a space."
        )
    return text.replace(",", " ").split()


def counted_cards(cards: Cards) -> list[tuple[Card, int]]:
    """Each card of a list with its count, in order. `K=3` is one entry."""
    if not isinstance(cards, str):
        # A mapping or a pandas Series could hold its cards as labels or as values.
        if not isinstance(cards, Iterable) or isinstance(cards, bytes) or hasattr(cards, "items"):
            raise InputError(f"{quote(cards)} is not a list of cards. Use a list, or 'K=2 5'.")
        return [(parse_card(card), 1) for card in cards]
    entries = []
    for token in tokens(cards):
        name, equals, count = token.partition("=")
        if equals:
            card = parse_card(name.upper())
            entries.append((card, whole(count, f"The count of {card}", 0, MAX_COUNT)))
        else:
            entries += [(card, 1) for card in _run_together(token)]
    return entries


def parse_cards(cards: Cards, most: int, what: str) -> tuple[Card, ...]:
    """A short list of cards, in order.

    >>> [str(card) for card in parse_cards("AsKh 5=2", 6, "A coup")]
    ['As', 'Kh', '5', '5']
    """
    entries = counted_cards(cards)
    if (size := sum(count for _, count in entries)) > most:
        raise InputError(f"{what} has at most {most} cards, not {size:,}. Leave the others out.")
    return tuple(card for card, count in entries for _ in range(count))


def cards_text(cards: Iterable[Card]) -> str:
    return " ".join([card._text for card in cards])


def coarsest(details: Iterable[Detail]) -> Detail:
    return min(details, key=DETAILS.index, default="card")


def labelled_detail(cards: Iterable[Card]) -> Detail:
    """The detail of counts under these labels. With no J, Q, K or suit, T means every ten."""
    cards = list(cards)
    if not any(card.suit or card.rank in ("J", "Q", "K") for card in cards):
        return "value"
    return coarsest(card.detail for card in cards)


ORDERS: dict[str, tuple[Card, ...]] = {
    "0-9": KINDS["value"],
    "A-T": (*KINDS["value"][1:], Card(0)),
    "A-K": KINDS["rank"],
}


def ordered(order: str) -> tuple[Card, ...]:
    if str(order).upper() not in ORDERS:
        raise InputError(f"The order {quote(order)} is unknown. Use 0-9, A-T or A-K.")
    return ORDERS[order.upper()]


def bare_labels(size: int, order: str | None, what: str = "counts") -> tuple[Card, ...]:
    """The cards that a list of unlabelled numbers stands for."""
    if order is None:
        if size == len(RANKS):
            return ORDERS["A-K"]
        if size == 10:
            raise InputError(
                f"Ten bare {what} can be in either of two orders. "
                "Add --order 0-9 if tens come first, or --order A-T if they come last."
            )
        raise InputError(f"Found {size} bare {what}. Give 10 (by value) or 13 (by rank, A to K).")
    if size != len(labels := ordered(order)):
        raise InputError(f"The order {order} needs {len(labels)} {what}, but there are {size}.")
    return labels
