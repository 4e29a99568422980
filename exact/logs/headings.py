"""The roles that a log's columns can have: for each, a pattern of headings and a test of cells."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from exact.logs import cells as parse
from exact.logs.cells import count_cards, is_blank, mostly, read_number, read_result
from exact.reading.part import cell_text, squashed

Cells = Sequence[Any]


def holds_cards(fewest: int, most: int) -> Callable[[Cells], bool]:
    return lambda cells: mostly(lambda cell: fewest <= count_cards(cell) <= most, cells)


def _holds_hands(cells: Cells) -> bool:
    """Under a side's bare name there may as well be totals or stakes."""
    texts = list(map(cell_text, cells))
    if not any(map(str.isalpha, "".join(texts))) and mostly(re.compile(r"\d{2,3}$").match, texts):
        is_no_sum = mostly(lambda text: text[0] != "1" or len(text) > 2, texts)
        return is_no_sum and any(text[-1] not in "05" for text in texts)  # a digit a card
    is_like_one = re.compile(r"\d\W+\w|^\d{2,4}$").search
    return mostly(lambda x: count_cards(x) > 1 or parse.is_date(x) or is_like_one(x), texts)


def _is_no_size(cells: Cells) -> bool:
    """Whether a column is not just the number of cards."""
    numbers = set(map(read_number, cells))
    return not (len(cells) > 5 and (numbers == {2, 3} or numbers <= {4, 5, 6}))


def _holds_totals(cells: Cells) -> bool:
    numbers = set(map(read_number, cells))
    is_flag = numbers <= {-2, -1, 0, 1} and (len(cells) > 5 or min(numbers, default=0) < 0)
    return not is_flag and mostly(lambda cell: 0 <= read_number(cell) < 28, cells)


def _holds_results(cells: Cells) -> bool:
    """A bettor's results are win, lose and push, of which one reads as a tie."""
    names_a_side = any(read_result(each) in (0, 1) for x in cells for each in parse.results_in(x))
    return names_a_side or mostly(lambda cell: read_result(cell) == 2, cells)


class Role(NamedTuple):
    """A column takes the first role whose pattern fits its heading, and whose test its cells."""

    key: str
    pattern: str
    fits: Callable[[Cells], object] = lambda cells: True


_THIRD = "3|third|3rd|three|三|drawn?|hit|[补補]"
_ORDINALS = ("0", "1|first|1st|one|一", "2|second|2nd|two|二", _THIRD, "4|fourth")
_CARD = "card|c|rank|牌|卡片?|carta|carte|karte|карта|카드|カード"
_CARDS_ABROAD = "牌面?|cart(as|es|e)|karten|карты|카드|カード"
_LABEL = "(number|num|no|nr|id|index|idx|seq|[gu]uid|key|code|name)?"
_OF_A_SIDE = [
    Role("hand", "(final)?(hands?)?|手牌?", _holds_hands),
    Role("maybe", "(final)?(hands?)?|(final|hand)?(value|sum|count)", _holds_totals),
    Role("cards", f"(final|hand)?(cards?|ranks)|{_CARDS_ABROAD}", _is_no_size),
    Role("first", "(initial|starting|opening|first(two|2))(cards|hand)?"),
    Role(
        "total", "(final|hand)?(total|score|points?|pts)|[点點][数數]?|分数?|점수|очки", _is_no_size
    ),
    *(
        Role(str(seat), f"({_CARD}|第)?({ordinal})(card|[张張]?牌?)?(rank|value)?")
        for seat, ordinal in enumerate(_ORDINALS)
    ),
]
ROLES = [
    Role(
        "result",
        "(coup|game|hand|round)?(results?|winner|outcome|(who)?(won|wins?))(side|type)?"
        "|winning(side|hand)|[结結]果|[赢贏]家|[胜勝][方者负負敗]|r[eé]sultat|resultado|risultato"
        "|ergebnis|результат|결과|ganador|vencedor|gagnant|vincitore|gewinner|победитель|승자",
        _holds_results,
    ),
    Role("cards", "shoe|deck", holds_cards(41, 10**6)),  # a long id is at times also a run of cards
    Role(
        "shoe",
        f"(shoe|boot|sabot|shuffle){_LABEL}|deckid|牌?靴[号號数數次]?|[zs]apato|schlitten|шуз"
        "|슈|シュー",
    ),
    Role(
        "cards",
        "(all|coup)?cards(dealt)?|dealt(cards)?|deal(order)?|sequence|牌",
        lambda cells: all(map(is_blank, cells)) or any(count_cards(cell) > 1 for cell in cells),
    ),
    Role(
        "card", "cards?(code|name)?|(cards?)?(rank|value|face)|[点點][数數]|牌", holds_cards(1, 1)
    ),
    *(Role(f"card {place}", f"({_CARD}){place}") for place in range(1, 9)),
    Role("suit", "(card)?suit|花色|rank", lambda cells: mostly(parse.read_suit, cells)),
    Role(
        "side",
        "side|(dealt|given)?to|recipient|receiver|owner|target|seat|role|who|party|holder|hand"
        "|(hand|card)?(side|type|owner)|position|slot",
        lambda cells: mostly(parse.read_side, cells),
    ),
    Role(
        "coup",
        f"(coup|round|hand|game|deal){_LABEL}|局[号號数數]?|mano|ronda|rodada|runde|раунд|회차|ゲーム",
    ),
    Role("position", "(card|deal|draw)?(pos(ition)?|order|seq|index|idx|slot)|card(num(ber)?|no)"),
    Role("id", "id|no|nr|num|number|序[号號]"),
    Role(
        "table",
        f"(table|tbl|desk|room){_LABEL}|[桌台臺][号號]?|mesa|tavolo|tisch|стол|테이블|テーブル",
    ),
    Role("event", "(event|row|record|entry|message|msg)?(type|kind)|event(name)?|action"),
    Role("new shoe", "(is)?(newshoe|shoestart|startofshoe)"),
    Role("burn", "burnedbefore"),
    Role(
        "time",
        r"\w*(time(stamp)?|date|edat)|ts|created|[时時][间間刻]|日[期時付]"
        "|fecha|hora|data|datum|zeit|heure|дата|время|날짜|시간|일시",
        lambda cells: not holds_cards(4, 20)(cells),
    ),
    *(
        Role(f"{side} {key}", f"({words})({pattern})|({pattern})(of)?({words})", fits)
        for side, words in parse.SIDE_WORDS.items()
        for key, pattern, fits in _OF_A_SIDE
    ),
]
# Words that add nothing to a name, and words that make it the name of something else.
_IDLE = re.compile(
    "current|actual|final|true|real|logged|dealt|raw|the|str|string|text|json|list|array|name|code"
    "|label|sequence"
)
_ELSEWHERE = re.compile(
    r"on$|bet|wager|stake|pay(?!load)|odds|prob|predict|forecast|guess|pick|expect|prev|last|next"
    r"|histor|count|stats|streak|road|burn|remain|left|lucky|lightning|下注|投注|[预預][测測]"
)


def is_of_something_else(name: str) -> bool:
    return any(map(_ELSEWHERE.match, parse.words_of(name)))


@lru_cache(maxsize=4096)
def heading_roles(heading: str) -> tuple[tuple[Role, bool], ...]:
    """The roles that a heading suggests, each with whether that takes dropping some of its words.

    >>> [heading_roles(x)[0][0].key for x in ("pcard1", "B total", "Round #", "scores.Player")]
    ['player 1', 'banker total', 'coup', 'player total']
    """
    names = [squashed(heading[:100])]
    segments = [] if is_of_something_else(heading) else heading[:200].split(".")[-6:]
    for start in range(len(segments)):
        words = parse.words_of(" ".join(segments[start:]))
        if len(words) > 1:  # "shoes.id" is a label, but "shoes" could be a count
            words = [re.sub("^(score|total|shoe|table|round|coup|game)s$", r"\1", x) for x in words]
        names += ["".join(words), "".join(word for word in words if not _IDLE.fullmatch(word))]
    for name in filter(None, dict.fromkeys(names)):
        if roles := [role for role in ROLES if re.fullmatch(role.pattern, name)]:
            is_loose = name != names[0]
            return tuple((role, is_loose) for role in roles if not (is_loose and role.key == "id"))
    return ()


def is_heading(cell: Any) -> bool:
    return isinstance(cell, str) and bool(heading_roles(cell))
