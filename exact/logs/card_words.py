"""The cards of a hand log, as people and programs write them."""

import re
import unicodedata
from functools import lru_cache

from exact.common.errors import InputError
from exact.game.cards import SHORT, Card, counted_cards, find_card
from exact.logs.log_words import NO_CARD, is_blank, read_side
from exact.logs.logged_coup import Held
from exact.pricing.shoes.count_words import NUMBERED_PICTURES
from exact.reading.columns import label, plain

MAX_CELL = 200_000  # characters: enough for a shoe whose every card is spelled out

_SUIT_WORDS = {
    "♠": "spades?|黑桃|[♠♤]",
    "♥": "hearts?|[红紅][桃心]|[♥♡]",
    "♦": "diamonds?|方[块塊片]|[♦♢]",
    "♣": "clubs?|梅花|草花|[♣♧]",
}
_SIGNS = dict(zip("shdc", _SUIT_WORDS, strict=True))

_RANK = "ace|two|three|four|five|six|seven|eight|nine|ten|jack|queen|king|1[0-3]|0?[1-9]|[atjqk]"
_SUIT = "|".join(_SUIT_WORDS.values())
_JOINED = r"[\s_]+of[\s_]+|[-_.:\s]*"
# A rank and its suit, written apart. A suit's letter needs a mark, lest it be another card's.
_RANK_AND_SUIT = re.compile(
    rf"(?<![a-z0-9])(?:({_RANK})(?:(?:{_JOINED})({_SUIT})|[-_.:]?([shdc]))"
    rf"|(?:({_SUIT})(?:{_JOINED})|([shdc])[-_.:]?)({_RANK}))(?![a-z0-9])"
)
# Cards that are run together, each with its suit on the same side of its rank.
_SUITED = [
    re.compile(pattern.format(rank="1[0-3]|0?[1-9]|[atjqk]", suit=f"{_SUIT}|[shdc]"))
    for pattern in ("(?P<suit>{suit})(?P<rank>{rank})", "(?P<rank>{rank})(?P<suit>{suit})")
]
_BETWEEN = re.compile(r"(?:[\s,;|/+，、；\[\]]|(?<=\S)-|-\s|\bvs\b\.?)+")
_BETWEEN_HANDS = re.compile(r"[|/;]|\s-\s|\bvs\b\.?|\],?\s*\[")
_SIDE_LABEL = re.compile(
    r"\b(player|banker|[pb])[123]?\s*[:=]|([闲閒庄莊])家?\s*[:：]", re.IGNORECASE
)
_OBJECT = re.compile(r"\{[^{}:]*:[^{}]*\}")
_PRINTED_OBJECT = re.compile(r"\b\w{1,30}\((\w+=[^()]*)\)")  # as Card(rank='K', suit='s')
_PAIR = re.compile(r"""[\[(]["']?(\w+)["']?, ?["']?([^\s,"'()\[\]]+)["']?[\])]""")
_FIELD = re.compile(r"""\b(\w+)["']?\s*:\s*["']?([^,"'{}]*)""")
_RANK_FIELDS = ("rank", "r", "face", "card", "code", "name", "number", "value", "val", "v", "point")
_SUIT_FIELDS = ("suit", "s")
_PLAIN = {form: card for text, card in SHORT.items() for form in (text, text.upper(), text.title())}
_PLAIN_LIST = re.compile(r'\[(?:"\w+"|\d+)(?:, ?(?:"\w+"|\d+))*\]')


@lru_cache(maxsize=256)
def suit_sign(cell: str) -> str | None:
    name = re.sub(r"^suit\.|[\ufe0e\ufe0f]", "", plain(cell))  # an enum prints as Suit.CLUBS
    signs = (sign for sign, words in _SUIT_WORDS.items() if re.fullmatch(words, name))
    return _SIGNS.get(name) or next(signs, None)


@lru_cache(maxsize=1024)
def with_suit(rank: str, suit: str) -> str:
    """The text of one card, from its two cells. A suit that cannot be read is left out."""
    sign, cards = suit_sign(suit), read_cards(rank)
    if sign and cards and len(cards) == 1 and cards[0].rank and not cards[0].suit:
        return f"{cards[0]}{sign}"
    return rank


def _fields(text: str) -> dict[str, str]:
    return {key.lower(): value.strip() for key, value in _FIELD.findall(text)}


@lru_cache(maxsize=8192)
def _object_as_text(text: str) -> str:
    """A card with fields, such as {"rank": "K", "suit": "hearts"}."""
    fields = _fields(text)
    ranks = [fields[key] for key in _RANK_FIELDS if key in fields]
    suits = [fields[key] for key in _SUIT_FIELDS if key in fields]
    if not ranks:
        return "?"
    return with_suit(ranks[0], suits[0]) if suits else ranks[0]


def _pair_as_text(pair: re.Match[str]) -> str:
    """A card as its rank and suit, in either order, such as ("K", "hearts")."""
    first, second = pair.groups()
    if suit_sign(second):
        return with_suit(first, second)
    if suit_sign(first):
        return with_suit(second, first)
    return pair[0]


def _with_objects_as_text(cell: str) -> str:
    """
    >>> _with_objects_as_text("Card(rank='K', suit='s') ('9', 'hearts')")
    'K♠ 9♥'
    """
    cell = _PRINTED_OBJECT.sub(lambda match: "{" + match[1].replace("=", ":") + "}", cell)
    cell = _OBJECT.sub(lambda match: _object_as_text(match[0]), cell)
    return _PAIR.sub(_pair_as_text, cell)


def _joined(match: re.Match[str]) -> str:
    rank = match[1] or match[6]
    suit = match[2] or match[3] or match[4] or match[5]
    return f" {rank.lstrip('0')}{suit_sign(suit)} "


def _respelled(cell: str) -> str:
    """
    >>> _respelled("H.11, A-spades, \N{PLAYING CARD KING OF CLUBS}").replace(",", " ").split()
    ['11♥', 'a♠', 'king♣']
    """
    cell = re.sub("[\U0001f0a1-\U0001f0de]", _card_name, cell)
    cell = re.sub(r"[\ufe0e\ufe0f]", "", plain(cell))
    cell = re.sub(r"(?<![a-z0-9])0(?=[shdc](?![a-z0-9]))", "10", cell)  # 0H is a ten with a suit
    cell = re.sub(rf"(?<=\w)\(([shdc]|{_SUIT})\)", r"\1", cell)
    return _RANK_AND_SUIT.sub(_joined, cell)


def _card_name(match: re.Match[str]) -> str:
    return f" {unicodedata.name(match[0], '?').removeprefix('PLAYING CARD ')} "


def _suited_run(name: str) -> str | None:
    """With spaces between its cards, if every one has a suit. None of them is then in doubt.

    >>> _suited_run("♠q♠10♣q"), _suited_run("♠q♠10q")
    ('q♠ 10♠ q♣', None)
    """
    name = re.sub(r"[\ufe0e\ufe0f]", "", name)
    for pattern in _SUITED:
        cards = list(pattern.finditer(name))
        if cards and sum(len(card[0]) for card in cards) == len(name):
            return " ".join(f"{x['rank'].lstrip('0')}{suit_sign(x['suit'])}" for x in cards)
    return None


@lru_cache(maxsize=8192)
def _token_cards(token: str, no_card: str | None) -> Held | None:
    name = label(token.strip("'\"‘’“”"))
    if name in NO_CARD or name == no_card:
        return ()
    name = re.sub(r"(?<![0-9])1[123](?![0-9])", lambda match: NUMBERED_PICTURES[match[0]], name)
    if card := find_card(name):
        return (card,)
    if "." in name and _RANK_AND_SUIT.fullmatch(name):
        return _token_cards(_respelled(name).strip(), no_card)
    if run := _suited_run(name):
        return _listed_cards(run, no_card)
    if "=" in name:
        return None
    try:
        return tuple(card for card, _ in counted_cards(name))
    except InputError:
        return None


def _listed_cards(text: str, no_card: str | None) -> Held | None:
    cards: list[Card] = []
    for token in _BETWEEN.split(text):
        found = _token_cards(token, no_card)
        if found is None:
            return None
        cards += found
    return tuple(cards)


def _unbracketed(cell: str) -> str:
    return cell[1:-1] if cell[:1] + cell[-1:] in ("[]", "()", "{}") else cell


def _plain_cards(cell: str) -> Held | None:
    """The commonest spellings, at a third of the cost."""
    if cell[:1] == "[" and _PLAIN_LIST.fullmatch(cell):
        cell = cell[1:-1].replace('"', "")
    try:
        return tuple([_PLAIN[token] for token in cell.replace(",", " ").split()])
    except KeyError:
        return None


@lru_cache(maxsize=8192)
def read_cards(cell: str, no_card: str | None = None) -> Held | None:
    """The cards in a cell, or None if it cannot be read. 11, 12 and 13 are J, Q and K.

    >>> [str(card) for card in read_cards('["K", "10", "3h"]') + read_cards("H.11 A-spades")]
    ['K', 'T', '3h', 'Jh', 'As']
    """
    if len(cell) > MAX_CELL:
        return None
    if no_card is None and (cards := _plain_cards(cell)) is not None:
        return cards
    if len(cell) <= 4 and is_blank(cell):
        return ()
    if "{" in cell or "(" in cell or "[[" in cell:
        cell = _with_objects_as_text(cell)
    elif len(cell) < 40 and ("." in cell or "+" in cell):  # a float, perhaps
        cell = label(cell)
    cell = _unbracketed(cell)
    cards = _listed_cards(cell, no_card)
    if cards is None:
        return _listed_cards(_respelled(cell), no_card)
    return cards


def count_cards(cell: str) -> int:
    cards = read_cards(cell)
    if cards is None and (by_side := cards_by_side(cell)):
        cards = read_cards(f"{by_side['player']} {by_side['banker']}")
    return len(cards or ())


@lru_cache(maxsize=8192)
def _side_of_object(text: str) -> str | None:
    values = [value for key, value in _fields(text).items() if key not in _RANK_FIELDS]
    return next(filter(None, map(read_side, values)), None)


def cards_by_side(cell: str) -> dict[str, str] | None:
    """The text of each side's cards, in a cell that says whose they are.

    >>> cards_by_side("B:K 9 P:4 3")
    {'player': '4 3', 'banker': 'K 9', 'burn': ''}
    """
    if ":" not in cell and "=" not in cell and "：" not in cell:
        return None
    if "{" in cell:
        pieces = [(_side_of_object(text), _object_as_text(text)) for text in _OBJECT.findall(cell)]
    else:
        labels = list(_SIDE_LABEL.finditer(cell))
        if not labels or labels[0].start():
            return None
        ends = [mark.start() for mark in labels[1:]] + [len(cell)]
        pieces = [
            (read_side(mark[1] or mark[2]), cell[mark.end() : end])
            for mark, end in zip(labels, ends, strict=True)
        ]
    if not pieces or not all(side for side, _ in pieces):
        return None
    return {
        side: " ".join(text.strip() for owner, text in pieces if owner == side)
        for side in ("player", "banker", "burn")
    }


def size_of_first_hand(cell: str) -> int | None:
    """How many cards stand before a mark that divides a cell in two, as in "K 9 | 4 3 2"."""
    halves = _BETWEEN_HANDS.split(cell)
    return count_cards(halves[0]) if len(halves) == 2 else None


def seats_in(cell: str) -> list[str]:
    """A list of cards split so that an empty place in it is kept."""
    seats = re.split(r"[,;|]", _unbracketed(cell))
    return seats if len(seats) > 1 else cell.split()
