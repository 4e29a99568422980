"""Cards, and the ways people write them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Literal

from exact.common.errors import InputError, quote
from exact.common.numbers import whole
from exact.common.sequences import labels_of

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
    """A card, as far as it is known. Wherever one is taken, text such as "Kh" will do.

    `value` is 0 to 9. `rank` is one of A 2-9 T J Q K, or None for a ten-valued card of unknown
    rank. `suit` is one of s h d c, or None.

    >>> print(Card(0, "K", "h"), Card(0))
    Kh 0
    """

    value: int
    rank: str | None = None
    suit: str | None = None

    @property
    def detail(self) -> Detail:
        """How well the card is known: by "card", "rank" or "value"."""
        return "card" if self.suit else "rank" if self.rank else "value"

    def blurred(self, detail: Detail) -> Card:
        """This card with no more than the given detail."""
        if detail == "card":
            return self
        if detail == "rank" or self.value:  # any value but 0 tells the rank
            return Card(self.value, self.rank)
        return Card(0)

    def __str__(self) -> str:
        return (self.rank or "0") + (self.suit or "")


Cards = str | Iterable[str | int | Card]

_BY_RANK = tuple(Card(value, rank) for value, rank in zip(RANK_VALUES, RANKS, strict=True))
UNSEEN = Card(-1, "?")  # a card that was burned, and that nobody saw

# The kinds of card that a shoe counts, in the order of its counts.
KINDS: dict[Detail, tuple[Card, ...]] = {
    "value": (Card(0), *_BY_RANK[:9]),
    "rank": _BY_RANK,
    "card": tuple(Card(card.value, card.rank, suit) for card in _BY_RANK for suit in SUITS),
}

SUIT_SIGNS = dict(zip("shdc♠♥♦♣♤♡♢♧", SUITS * 3, strict=True))
_RANK_SIGNS = {str(card).lower(): card for card in _BY_RANK} | {"1": _BY_RANK[0], "10": _BY_RANK[9]}
_NAMES = "ace two three four five six seven eight nine ten jack queen king"
_WORDS = dict(zip(_NAMES.split(), _BY_RANK, strict=True))


def _suited(ranks: dict[str, Card], signs: Iterable[str]) -> dict[str, Card]:
    """Each spelling of a rank with each suit sign, before it or after it."""
    spellings = {}
    for rank, card in ranks.items():
        for sign in signs:
            suited = Card(card.value, card.rank, SUIT_SIGNS[sign])
            spellings[rank + sign] = spellings[sign + rank] = suited
    return spellings


# Short spellings may be run together. Words may not, and a final s on one is a plural.
SHORT = {"0": Card(0)} | _RANK_SIGNS | _suited(_RANK_SIGNS, SUIT_SIGNS)
_IN_A_RUN = SHORT | {"?": UNSEEN}
_LONGEST_SHORT = max(map(len, SHORT))
_PLURAL_NAMES = "aces twos threes fours fives sixes sevens eights nines tens jacks queens kings"
PLURALS = dict(zip(_PLURAL_NAMES.split(), _BY_RANK, strict=True))
SPELLINGS = SHORT | _WORDS | _suited(_WORDS, "♠♥♦♣♤♡♢♧") | PLURALS
SUIT_WORDS = {"spades": "♠", "hearts": "♥", "diamonds": "♦", "clubs": "♣"}
_OF_SUIT = re.compile(rf"(?<=\w) of ({'|'.join(SUIT_WORDS)})\b")

_PICTURE_NUMBERS = ("11", "12", "13")
_HOW = "Write ranks as A 2-9 T J Q K (0 for any ten-valued card), with suits s h d c if known."
_SEVERAL = "For several alike, write K=3."


def _normalised(text: str) -> str:
    """In lower case and ordinary characters, with single spaces, and "of clubs" as a sign."""
    text = unicodedata.normalize("NFKC", text)
    text = text.replace("\ufe0f", "").replace("\ufe0e", "")  # these follow a suit typed as an emoji
    text = " ".join(text.lower().split())
    return _OF_SUIT.sub(lambda match: SUIT_WORDS[match[1]], text)


def find_card(text: str) -> Card | None:
    """The one card that the text names, if it names one."""
    return SPELLINGS.get(_normalised(text))


def parse_card(card: object) -> Card:
    """Read one card from its name, its value or a `Card`.

    >>> str(parse_card("♥10")), str(parse_card("Queen"))
    ('Th', 'Q')
    """
    found = None
    if isinstance(card, str):
        found = find_card(card)
    elif isinstance(card, Integral):
        found = find_card(quote(card))  # str() fails on a huge number
    elif isinstance(card, Card) and SHORT.get(str(card).lower()) == card:
        found = card
    if found is None:
        raise InputError(f"{quote(card)} is not a card. {_HOW}")
    return found


def checked_count(card: Card, count: object) -> int:
    """Read how many there are of a card."""
    return whole(count, f"The count of {card}", 0, MAX_COUNT)


def _entries_of(word: str) -> list[tuple[Card, int]]:
    """The cards in text with no spaces: one by any spelling, its count, or several run together."""
    name, equals, count = word.partition("=")
    if equals:
        card = _card_or_unseen(name.upper())
        return [(card, checked_count(card, count))]
    if word in PLURALS:  # "two kings" must not become a 2 and a king
        raise InputError(f"Say how many {word} with an equals sign, as in {PLURALS[word]}=2.")
    return [(card, 1) for card in ([SPELLINGS[word]] if word in SPELLINGS else _run_together(word))]


def _run_together(token: str) -> Iterator[Card]:
    """Split text into short spellings, if there is just one way to do that."""
    # From each index: the number of ways to read the rest, as far as two, and its first spelling.
    readings = [0] * len(token) + [1]
    first_spelling = [""] * len(token)
    for start in reversed(range(len(token))):
        last_end = min(start + _LONGEST_SHORT, len(token))
        for end in range(start + 1, last_end + 1):
            if readings[end] and token[start:end] in _IN_A_RUN:
                readings[start] = min(2, readings[start] + readings[end])
                first_spelling[start] = token[start:end]
    if readings[0] == 0:
        raise InputError(
            f"{quote(token.upper())} is not a card or a run of cards. {_HOW} {_SEVERAL}"
        )
    if readings[0] > 1:
        raise InputError(
            f"{quote(token.upper())} can be read as cards in more than one way. "
            "Put spaces between the cards."
        )
    start = 0
    while start < len(token):
        yield _IN_A_RUN[first_spelling[start]]
        start += len(first_spelling[start])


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


def counted_cards(cards: Cards, unseen: bool = False) -> list[tuple[Card, int]]:
    """Each card of a list with its count, in order. `K=3` is one entry.

    `?` is read as UNSEEN, if `unseen` allows it.
    """
    if isinstance(cards, str):
        words = tokens(cards)
        _refuse_slips(words)
        entries = [entry for word in words for entry in _entries_of(word)]
    elif _is_list_of_cards(cards):
        entries = [(_card_or_unseen(card), 1) for card in cards]
    else:
        raise InputError(f"{quote(cards)} is not a list of cards. Use a list, or 'K=2 5'.")
    if not unseen and any(card is UNSEEN for card, _ in entries):
        raise InputError(
            "'?' is a card burned unseen, so it can only be among the cards removed. "
            f"Name this card. {_HOW}"
        )
    return entries


def _card_or_unseen(card: object) -> Card:
    return UNSEEN if isinstance(card, str) and card.strip() == "?" else parse_card(card)


def _refuse_slips(words: list[str]) -> None:
    """Among cards that are otherwise written one by one, 14 is no ace and four. Nor is 12, ever."""
    runs = [word for word in words if word not in SPELLINGS and word != "?" and "=" not in word]
    one_by_one = len(runs) < len(words) and all(re.fullmatch("[0-9]{2}", run) for run in runs)
    for run in runs:
        if one_by_one or run in _PICTURE_NUMBERS:
            picture = " Write a picture card as J, Q or K." if run in _PICTURE_NUMBERS else ""
            raise InputError(
                f"{quote(run)} is not a card.{picture} If it is two, write {quote(' '.join(run))}."
            )


def _is_list_of_cards(cards: object) -> bool:
    """A mapping or a pandas row could hold its cards as labels or as values, so it is not one."""
    if not isinstance(cards, Iterable) or isinstance(cards, bytes) or hasattr(cards, "items"):
        return False
    return not all_name_cards(labels_of(cards))


def all_name_cards(labels: Sequence[str] | None) -> bool:
    """Whether there are labels, and each is the name of a card."""
    return bool(labels and all(map(find_card, labels)))


def parse_cards(cards: Cards, most: int, what: str) -> tuple[Card, ...]:
    """A short list of cards, in order.

    >>> [str(card) for card in parse_cards("AsKh 5=2", 6, "A coup")]
    ['As', 'Kh', '5', '5']
    """
    entries = counted_cards(cards)
    size = sum(count for _, count in entries)
    if size > most:
        raise InputError(f"{what} has at most {most} cards, not {size:,}. Leave the others out.")
    return tuple(card for card, count in entries for _ in range(count))


def cards_text(cards: Iterable[Card]) -> str:
    return " ".join(map(str, cards))


def coarsest(details: Iterable[Detail]) -> Detail:
    """The least of some details."""
    return min(details, key=DETAILS.index, default="card")


def finest(details: Iterable[Detail]) -> Detail:
    return max(details, key=DETAILS.index)


def is_finer(detail: Detail, other: Detail) -> bool:
    return len(KINDS[detail]) > len(KINDS[other])
