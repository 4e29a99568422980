"""What one cell of a log says: cards, a result, a total, a time or a remark."""

import re
import unicodedata
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

import numpy as np

from exact.common.errors import InputError, argument, quote
from exact.engine.arithmetic import Array
from exact.game.cards import KINDS, RANKS, Card, find_card
from exact.game.coup import WINNERS
from exact.reading.part import cell_text, label, plain, squashed, unpacked

Parsed = TypeVar("Parsed")

MAX_CELL = 200_000  # characters: enough for a shoe whose every card is spelled out
_MOST_REMEMBERED = 150_000  # there are 143,312 hands with suits

BLANK, ILLEGIBLE = -1, -2  # in place of a total, a result or a number
_BLANKS = {"", "x", "-", "--", "–", "—", "-1", "n/a", "#n/a", "<na>", "无", "無", "[]"}
_BLANKS |= {"na", "nan", "nil", "none", "null"}
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\ufe0e\ufe0f]")


class Memo(dict[Any, Parsed]):
    """Parses each different cell once. It starts afresh when it holds the `most` that it may."""

    def __init__(self, parse: Callable[[Any], Parsed], most: int = _MOST_REMEMBERED) -> None:
        self._parse, self._most = parse, most

    def __missing__(self, cell: Any) -> Parsed:
        parsed = self._parse(cell)
        if len(self) > self._most:
            self.clear()
        if type(cell) is not str or len(cell) < 100:
            self[cell] = parsed
        return parsed

    def column(self, cells: Collection[Any]) -> list[Parsed]:
        try:
            return list(map(self.__getitem__, cells))
        except TypeError:  # a list has no hash
            return list(map(self._parse, cells))

    def array(self, cells: Array) -> Array:
        return np.fromiter(self.column(cells.tolist()), np.int64, len(cells))


def texts_of(cells: Array) -> Array:
    is_text = set(map(type, cells.tolist())) <= {str}
    return cells if is_text else np.array(list(map(cell_text, cells)), object)


def as_json(cell: Any) -> Any:
    """JSON in which an object has a key twice stays text, and so cannot be read."""
    with suppress(InputError):
        return unpacked(cell)
    return cell


def is_blank(cell: Any) -> bool:
    return _INVISIBLE.sub("", plain(cell)) in _BLANKS


def mostly(test: Callable[[Any], object], cells: Sequence[Any]) -> bool:
    """Whether over half of the cells that are not blank pass a test."""
    filled = [cell for cell in cells if not is_blank(cell)]
    return 2 * sum(bool(test(cell)) for cell in filled) > len(filled)


def words_of(name: str) -> list[str]:
    """
    >>> words_of("finalScore.P_1")
    ['final', 'score', 'p', '1']
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z0-9])", " ", name[:200])
    return re.findall(r"[^\W_]+", spaced.lower())


# Results, sides and totals

SIDE_WORDS = {
    "player": "players?|punto|[闲閒閑]家?|玩家|p"
    "|jugador|jogador|joueur|giocatore|spieler|и(грок)?|플레이어|プレイヤー|プレーヤー",
    "banker": "bankers?|bank|banco|dealer|[庄莊]家?|b"
    "|banca|banque|banquier|banquero|б(анкир)?|뱅커|バンカー",
}
_TIE = (
    "t|tie|tied|draw|push|[eé]galit[eé]|standoff|和局?|平局?"
    "|empate|pareggio|unentschieden|н(ичья)?|타이|무승부|タイ|引き?分け?"
)
_RESULTS = [f"({(SIDE_WORDS | {'tie': _TIE})[side]})(wins?|won|[赢贏胜勝승])?" for side in WINNERS]
# In a sentence: phrases that name a side in passing, what ends the first clause, and idle words.
_ASIDES = re.compile(
    r"\b(?:(?:player|banker|no)[ _]pairs?|[pb]p|(?:you )?bet on (?:the )?(?:player|banker|tie)"
    r"|(?:player|banker) and (?:player|banker)(?= tie))\b|[闲閒庄莊][对對]子?|^\w+\.(?=\w+$)"
)
_BEATS = re.compile(r"\b(?:beats?|defeats?|wins over|wins against)\b|(?<=wins)\s*[(,;:]")
_PADDING = re.compile(
    r"it|s|its|is|was|a|an|the|this|that|we|have|has|game|hand|round|coup|result|outcome|winner"
    r"|wins?|won|victory|ends?|ended|in|with|by|on|at|to|of|vs|over|goes|points?|natural|both"
    r"|all|each|score|total|[0-9]{1,2}"
)


def read_winner(word: str) -> int:
    """An index in WINNERS, for just its name."""
    found = (at for at, words in enumerate(_RESULTS) if re.fullmatch(words, squashed(word)))
    return next(found, ILLEGIBLE)


def read_result(cell: Any) -> int:
    """The same, for any cell. A sentence with a word that is not understood gives none.

    >>> [read_result(cell) for cell in ("B", "It's a tie!", "Player wins 8-5", "Player loses")]
    [0, 2, 1, -2]
    """
    if is_blank(cell):
        return BLANK
    text = _ASIDES.sub(" ", plain(cell)[:100])
    said = [word for word in words_of(_BEATS.split(text)[0]) if not _PADDING.fullmatch(word)]
    is_one_word = len(said) == 1 and len(said[0]) > 2  # a lone letter could be a card
    return max(read_winner(text), read_winner(said[0] if is_one_word else ""))


def results_in(cell: Any) -> list[Any]:
    """The results of a cell that lists several, as "BPPT" does, or else the cell itself."""
    letters = re.sub(r"""[\s,;|/\[\]"'-]""", "", plain(cell))
    if re.fullmatch("[bpt]{2,}|[庄莊闲閒和]{2,}", letters):
        return list(letters)
    words = re.findall(r"\w+", plain(cell))
    return words if len(words) > 3 and all(read_result(x) >= 0 for x in words) else [cell]


def is_results(cell: Any) -> bool:
    """Whether it is a result, or several."""
    return read_result(results_in(cell)[0]) >= 0


def lists_results(cell: Any) -> bool:
    return len(results_in(cell)) > 1


def read_number(cell: Any) -> int:
    """A whole number, or else BLANK or ILLEGIBLE."""
    text = cell_text(cell)
    if text.isdecimal() and len(text) < 19:
        return int(text)
    if match := re.fullmatch(r"#?([0-9]{1,18})(?:[.,]0*|[点點:)])?", label(text)):
        return int(match[1])
    return BLANK if is_blank(text) else ILLEGIBLE


def read_total(cell: Any) -> int:
    """The same, where it may be the sum of a hand's cards."""
    number = read_number(cell)
    return number % 10 if 9 < number < 31 else number


def read_count(cell: Any) -> int:
    """The number that a label ends with, as in 17, "R017" and "3-17"."""
    text = cell_text(cell)
    if text.isdecimal() or not (found := re.fullmatch(r"(?:\D+|.*[-_/ ])([0-9]+)", text[:100])):
        return read_number(text)
    return read_number(found[1])


# Cards. A cell becomes a token for each card, which is its index here, and for each of the marks.
CARDS = (Card(0), *KINDS["rank"], *KINDS["card"])
NO_CARD, UNREADABLE, UNSEEN = range(len(CARDS), len(CARDS) + 3)
# These say whose the cards after them are. The last three leave that to the order of the cards.
PLAYERS, BANKERS, BURNED, LISTED, FIRST_HAND, SECOND_HAND = range(UNSEEN + 1, UNSEEN + 7)

Words = tuple[str | int, ...]  # marks, and the texts of single cards, such as "k♥" and "47"

_SUITS = {
    "♠": "spades?|黑桃|[♠♤s]",
    "♥": "hearts?|[红紅][桃心]|[♥♡h]",
    "♦": "diamonds?|方[块塊片]|[♦♢d]",
    "♣": "clubs?|梅花|草花|[♣♧c]",
}
_SUIT = "|".join(_SUITS.values())
_SHORT_RANK = "1[0-4]|0?[1-9]|[0atjqk]"
_RANK = f"ace|two|three|four|five|six|seven|eight|nine|ten|jack|queen|king|{_SHORT_RANK}"
_CARD = re.compile(f"(?:{_RANK})[♠♥♦♣]?|[0-9]{{1,3}}")
_JOINED = r"[\s_]+of[\s_]+|\s*,\s*|[-_.:\s]*"
_RANK_AND_SUIT = re.compile(
    rf"(?<![a-z0-9])(?:({_RANK})(?:{_JOINED})({_SUIT})|({_SUIT})(?:{_JOINED})({_RANK}))(?![a-z0-9])"
)
# Cards that are run together have their suits all after their ranks, all before, or none.
_RUNS = [
    re.compile(f"(?P<rank>{_RANK})(?P<suit>{_SUIT})"),
    re.compile(f"(?P<suit>{_SUIT})(?P<rank>{_RANK})"),
    re.compile("(?P<rank>10|[0-9atjqk])(?P<suit>)"),
]
_WRAPPING = str.maketrans(dict.fromkeys("[](){}\"'‘’“”", " "))
_BETWEEN = re.compile(r"(?:[\s,;|/+、]|(?<=[^\s,;|])-|-\s|\bvs\b\.?)+")
_BETWEEN_HANDS = re.compile(r"[|/;]|\s-\s|\bvs\b\.?|\],?\s*\[")
_SIDE_LABEL = re.compile(r"[\s,;|]*(\b(?:player|banker|[pb])[123]?|[闲閒庄莊]家?)\s*[:=]")
_PRINTED_OBJECT = re.compile(r"[{(]([^{}()]*[:=][^{}()]*)[})]")  # as Card(rank='K', suit='s')
_FIELD = re.compile(r"""\b(\w+)["']?\s*[:=]\s*["']?([^,"']*)""")
ENDS_IN_BRACKETS = re.compile(r"(\w.*)[(\[]([0-9])[)\]]")
_RANK_FIELDS = ("rank", "r", "face", "card", "code", "name", "number", "value", "val", "v", "point")
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    rf"\d{{4}}([-/.]\d\d?){{2}}([ t].*)?|(\d\d?[-/.]){{2}}\d{{4}}( .*)?|\d\d?[- .]+{_MONTH}.*"
    rf"|{_MONTH}[- ]\d+|.*\d[月월].*|4\d{{4}}"  # the last is a spreadsheet's count of days
)


def is_date(cell: Any) -> bool:
    return bool(_DATE.fullmatch(label(cell)[:40]))


def read_suit(cell: Any) -> str:
    name = _INVISIBLE.sub("", plain(cell)).removeprefix("suit.")  # an enum prints as Suit.CLUBS
    return next((sign for sign, words in _SUITS.items() if re.fullmatch(words, name)), "")


def read_side(cell: Any) -> int | None:
    """The mark for whoever was dealt a card."""
    name = squashed(cell_text(cell)[:100])
    sides = zip((PLAYERS, BANKERS), SIDE_WORDS.values(), strict=True)
    for mark, words in (*sides, (BURNED, "burn(ed|t)?|discard|[烧燒销銷]牌")):
        if re.fullmatch(f"({words})(hand|cards?)?[123]?", name):
            return mark
    return None


@lru_cache(maxsize=4096)
def _run_words(text: str) -> Words:
    """For text with no spaces."""
    text = label(text)
    if text in _BLANKS:
        return (NO_CARD,)
    if unseen := re.fullmatch(r"\?(?:=([0-9]{1,2}))?", text):
        return (UNSEEN,) * int(unseen[1] or 1)
    for pattern in () if text.isdecimal() else _RUNS:
        cards = list(pattern.finditer(text))
        if sum(len(card[0]) for card in cards) == len(text):
            return tuple(card["rank"] + read_suit(card["suit"]) for card in cards)
    return (text,)


def _joined(card: re.Match[str]) -> str:
    return f" {card[1] or card[4]}{read_suit(card[2] or card[3])} "


def _listed_words(text: str) -> Words:
    text = re.sub(r"(?:^|(?<=[,;|]))\s*(?=[,;|])", "x", text.translate(_WRAPPING))
    text = re.sub(r",(?=\s*$)", "", text)
    words: Words = ()
    for spelled in (text, _RANK_AND_SUIT.sub(_joined, text)):
        runs = filter(None, _BETWEEN.split(re.sub(r"(?<=[♠♥♦♣]) (?=,)", "", spelled)))
        words = tuple(word for run in runs for word in _run_words(run))
        if all(isinstance(word, int) or _CARD.fullmatch(word) for word in words):
            break
    return words or (NO_CARD,)


def _divided(halves: list[Words]) -> Words | None:
    """Two hands, if that is what these are."""
    if len(halves) == 2 and all(sum(isinstance(x, str) for x in half) > 1 for half in halves):
        return (FIRST_HAND, *halves[0], SECOND_HAND, *halves[1])
    return None


@lru_cache(maxsize=2048)
def _text_words(text: str) -> Words:
    text = re.sub(  # a playing card of Unicode has its rank and suit in its name
        "[\U0001f0a1-\U0001f0de]", lambda card: f" {unicodedata.name(card[0], '')[13:]} ", text
    )
    text = label(_INVISIBLE.sub("", text))
    if text in _BLANKS:
        return (NO_CARD,)
    if is_date(text):
        return (UNREADABLE,)
    if objects := _PRINTED_OBJECT.findall(text):
        return card_words([dict(_FIELD.findall(fields)) for fields in objects])
    before, *labelled = _SIDE_LABEL.split(text)
    if labelled and not before:
        hands = zip(map(read_side, labelled[::2]), map(_listed_words, labelled[1::2]), strict=True)
        return tuple(word for side, hand in hands for word in (side or UNREADABLE, *hand))
    halves = _BETWEEN_HANDS.split(text)
    return (len(halves) == 2 and _divided(list(map(_listed_words, halves)))) or _listed_words(text)


def _object_words(card: dict[Any, Any], depth: int) -> Words:
    fields = {str(key).lower(): value for key, value in card.items()}
    rank = next((fields[key] for key in _RANK_FIELDS if key in fields), "?!")
    suit = read_suit(fields.get("suit") or fields.get("s"))
    sides = [read_side(value) for key, value in fields.items() if key not in _RANK_FIELDS]
    return (*filter(None, sides), *card_words([rank, suit] if suit else rank, depth))


def card_words(cell: Any, depth: int = 0) -> Words:
    """A cell taken apart, before it is known what its numbers stand for.

    >>> card_words("H.11, A-spades 47"), card_words('[{"rank": "K", "suit": "hearts"}]')
    (('11♥', 'a♠', '47'), ('k♥',))
    """
    cell = as_json(cell)
    if depth > 4 or (isinstance(cell, str | list) and len(cell) > MAX_CELL):
        return (UNREADABLE,)
    if isinstance(cell, dict):
        return _object_words(cell, depth + 1)
    if not isinstance(cell, list | tuple):
        return _text_words(cell_text(cell))
    items = [card_words(item, depth + 1) for item in cell]
    if len(cell) == 2:
        for rank, suit in ((items[0], cell[1]), (items[1], cell[0])):
            if isinstance(suit, str) and (sign := read_suit(suit)) and len(rank) == 1:
                return (rank[0].rstrip(sign) + sign,) if isinstance(rank[0], str) else rank
    return _divided(items) or tuple(word for item in items for word in item) or (NO_CARD,)


def count_cards(cell: Any) -> int:
    """Any number could be a card. It is 0 for a cell with anything in it that could not."""
    words = [word for word in card_words(cell) if isinstance(word, str)]
    return len(words) if all(map(_CARD.fullmatch, words)) else 0


class Numbering(NamedTuple):
    """The `lowest` card has the number `first`. The next suit, or rank, is a `step` further on.

    The numbers may run on through several `decks`, 52 to each.
    """

    lowest: str
    first: int
    by: str = ""
    step: int = 13
    decks: int = 1

    @classmethod
    def parse(cls, text: str) -> "Numbering":
        form = r"(ace|deuce)=([0-9]{1,3})(?:,(suit|rank)=([0-9]{1,3})(?:,decks=([1-9][0-9]?))?)?"
        match = re.fullmatch(form, "".join(str(text).lower().split()))
        if not match or int(match[4] or 13) < (4 if match[3] == "rank" else 13):
            raise InputError(
                f"{argument('numbering')} is {quote(text)}. Give the lowest card's number and any "
                "step to the next suit (13 or more) or rank (4 or more), as in ace=1, "
                "ace=1,suit=13 or deuce=0,rank=4."
            )
        return cls(match[1], int(match[2]), match[3] or "", int(match[4] or 13), int(match[5] or 1))

    def rank(self, number: int) -> str | None:
        deck, card = divmod(number - self.first, len(KINDS["card"]))
        suit, index = divmod(card if 0 < deck < self.decks else number - self.first, self.step)
        if self.by == "rank":
            index, suit = suit, index
        if not (0 <= index < len(RANKS) and 0 <= suit < (4 if self.by else 1)):
            return None
        return RANKS[(index + (self.lowest == "deuce")) % len(RANKS)]

    def __str__(self) -> str:
        step, decks = f",{self.by}={self.step}", f",decks={self.decks}"
        return f"{self.lowest}={self.first}{step * bool(self.by)}{decks * (self.decks > 1)}"


@dataclass(frozen=True)
class Spelling:
    """A log's way with cards. With `digits`, each digit is one. With `any_ten`, 10 is no rank.

    With `totals`, a last digit in brackets is the total of the cards before it.
    """

    numbering: Numbering | None = None
    digits: bool = False
    no_card: str | None = None
    any_ten: bool = False
    totals: bool = False

    def _ranks(self, rank: str, suit: str) -> Sequence[str | None]:
        if not rank.isdecimal() or len(rank) > 6:
            return [rank]
        number = int(rank)
        if self.numbering:
            return [self.numbering.rank(number)]
        if self.digits:
            return list(rank)
        if suit or number in (11, 12, 13):
            return [RANKS[(number - 1) % len(RANKS)] if number else "T"]
        return re.findall("10|.", rank)

    def _tokens(self, word: str | int) -> list[int]:
        if isinstance(word, int):
            return [word]
        is_spare_zero = word == "0" and self.numbering and not self.numbering.rank(0)
        if word == self.no_card or is_spare_zero:
            return [NO_CARD]
        rank = word.rstrip("♠♥♦♣")
        suit = word[len(rank) :]
        cards = [each and find_card(each + suit) for each in self._ranks(rank, suit)]
        if self.any_ten:
            cards = [card and card.blurred("card" if card.value else "value") for card in cards]
        return [CARDS.index(card) if card else UNREADABLE for card in cards]

    def memo(self) -> Memo[bytes]:
        """The tokens of cells. No card is taken from a cell that cannot all be read."""
        of_word = Memo(lambda word: bytes(self._tokens(word)))

        def in_full(cell: Any) -> bytes:
            tokens = b"".join(of_word.column(card_words(cell)))
            return bytes([UNREADABLE]) if UNREADABLE in tokens else tokens

        of_piece = Memo(in_full)

        def tokens_of(cell: Any) -> bytes:
            """Most cells are plain lists, whose pieces are single cards that were met before."""
            pieces = cell
            if type(cell) is str and cell.count("[") < 2 and ",," not in cell.replace(" ", ""):
                pieces = cell.replace(",", " ").split()
            if type(pieces) is list and pieces:
                tokens = b"".join(of_piece.column(pieces))
                if len(tokens) == len(pieces) and max(tokens) < NO_CARD:
                    return tokens
            return in_full(cell)

        def before_total(cell: Any) -> bytes:
            if not (found := ENDS_IN_BRACKETS.fullmatch(plain(cell))):
                return tokens_of(cell)
            tokens = tokens_of(found[1])
            total = sum(CARDS[token].value for token in tokens if token < NO_CARD) % 10
            return tokens if total == int(found[2]) else bytes([UNREADABLE])

        return Memo(before_total if self.totals else tokens_of)


# Times

_CLOCK = re.compile(  # after a year, some countries write 9.21
    r"(\d\d?)(?::|(?<=\d{4} \d)\.|(?<=\d{4} \d\d)\.)(\d\d)(?:[:.](\d\d(?:[.,]\d+)?))?"
)
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"


def has_clock(cell: Any) -> bool:
    return bool(_CLOCK.search(cell_text(cell)[:60]))


def read_time(cell: Any, month_first: bool) -> float | None:
    """A number that rises with the time, in about seconds. None if there is none.

    >>> read_time("3/15/2024 1:21 PM", True) - read_time("2024年3月15日 下午12:21", True)
    3600.0
    """
    text = plain(cell)[:60]
    if re.fullmatch(r"[0-9]{5,19}(\.[0-9]+)?", text):  # since 1970, or a spreadsheet's days
        return float(text)
    seconds, date = 0.0, text
    if clock := _CLOCK.search(text):
        hour, date = int(clock[1]), text[: clock.start()] or text[clock.end() :]
        if half := re.search(r"(?<![a-z])([ap])\.? ?m\b|[上下]午|午[前後]|오[전후]", text):
            hour = hour % 12 + 12 * (half[1] == "p" or half[0] in ("下午", "午後", "오후"))
        seconds = 3600 * hour + 60 * int(clock[2]) + float((clock[3] or "0").replace(",", "."))
    parts = [int(part) for part in re.findall("[0-9]+", date)]
    if (named := re.search(_MONTH, date)) and parts:
        parts.insert(1, _MONTHS.split().index(named[1]) + 1)
    elif month_first and len(parts) > 1 and parts[0] < 100:
        parts[:2] = parts[1::-1]
    if len(parts) < 2:
        return seconds if clock else None
    day, month, year = [*parts, 0][:3]
    if day > 99:
        day, year = year, day
    return ((12 * year + month) * 31 + day) * 86_400 + seconds if 0 < month < 13 else None


# Remarks, in rows that are not coups

_NEW_SHOE = re.compile(
    r"\b(re ?)?shuffl\w*|\b(new|next|fresh|(start|end|change)( of)?) shoe\b"
    r"|\bshoe( \w+){0,2} (start|begin|end|change|over|complete|finish|open|close)\w*|洗牌"
    "|[换換新]靴"
)
_TITLE = re.compile(r"(?:shoe|(table))(?: no| number)? ((?:[a-z] ?)?[0-9]\w*|[a-z])\b")
_OTHER_REMARK = re.compile(
    r"\b(start|started|begin|end|ended|cut card|burn\w*|break|pause|dealer change|new dealer)\b"
    r"|^(cut|(grand |sub ?)?totals?|sum|summary|[合总總][计計]|(shoe )?results)\b"
)
_TALLY = re.compile(rf"({'|'.join(SIDE_WORDS.values())}|{_TIE})\s*[:=]\s*[0-9]+(\s+\(.*\))?")


class Remark(NamedTuple):
    """What a row that is no coup says of the shoe."""

    starts_shoe: bool = False
    shoe: str = ""


@lru_cache(maxsize=1024)
def read_remark(text: str) -> Remark | None:
    words = " ".join(words_of(text))
    if title := _TITLE.match(words):
        return Remark(True, f"Table {title[2]}" if title[1] else title[2])
    if _NEW_SHOE.search(words):
        return Remark(True)
    return Remark() if _OTHER_REMARK.search(words) or _TALLY.fullmatch(plain(text)) else None


def is_remark(cells: Sequence[Any]) -> bool:
    """For a row of text that has too few cells, or too many."""
    return bool(read_remark(" ".join(map(cell_text, cells)))) and sum(map(count_cards, cells)) < 4
