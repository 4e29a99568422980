"""What the name of a log's column suggests that it holds."""

import re
from functools import lru_cache

from exact.reading.columns import squashed

SIDE_WORDS = {
    "player": "players?|punto|[闲閒閑]家?|玩家|p"
    "|jugador|jogador|joueur|giocatore|spieler|игрок|플레이어|プレイヤー",
    "banker": "bankers?|bank|banco|dealer|[庄莊]家?|b"
    "|banca|banque|banquier|banquero|банкир|뱅커|バンカー",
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
    "cards": "(final|hand)?(cards?|ranks)|牌面?|cart(as|es|e)|karten|карты|카드|カード",
    "first cards": "(initial|starting|opening|first(two|2))(cards|hand)?",
    "total": "(final|hand)?(total|score|points?|pts|value|sum|count)|[点點][数數]?|分数?",
} | {
    str(place): f"(card|c|rank|牌|第)?({ordinal})(card|[张張]?牌?)?(rank|value)?"
    for place, ordinal in enumerate(_ORDINALS)
}
_OTHERS = {
    "result": "(coup|game|hand|round)?(results?|winner|outcome|(who)?(won|wins?))"
    "|winning(side|hand)|[结結]果|[赢贏]家|[胜勝][方者]"
    "|r[eé]sultat|resultado|risultato|ergebnis|результат|결과"
    "|ganador|vencedor|gagnant|vincitore|gewinner|победитель|승자",
    "shoe": "(shoe|boot|sabot|shuffle)(number|num|no|nr|id|index|idx|[gu]uid|seq|key|name)?"
    "|deckid|牌?靴[号號数數次]?|[zs]apato|schlitten|шуз|슈|シュー",
    "cards": "(all|coup)?cards(dealt)?|dealt(cards)?|deal(order)?|sequence|牌",
    "coup": "(coup|round|hand|game)(number|num|no|nr|id)?|局[号號数數]?",
} | {f"card {place}": f"c(ard)?{place}" for place in range(1, 7)}

# These never stand in the way of a name above.
_LESSER = {
    "table": "(table|tbl)(number|num|no|nr|id|name|code|key)?|[桌台臺][号號]?"
    "|(desk|room)(number|num|no|id|name)?|mesa|tavolo|tisch|стол|테이블|テーブル",
    "coup": "(coup|round|hand|game|deal)(index|idx|seq|[gu]uid|key|code)|dealid|dealno"
    "|mano|ronda|rodada|runde|раунд|회차|ゲーム",
    "id": "id|no|nr|num|number|序[号號]",
    "card": "card(rank|value|code|name|face)?|rank|value|face|[点點][数數]",
    "suit": "(card)?suit|花色",
    "side": "side|(dealt|given)?to|recipient|receiver|owner|target|seat|role|who|party|holder"
    "|(hand|card)(side|type|owner)",
    "position": "(card|deal|draw)?(position|pos|order|seq|index|idx|slot)|card(number|num|no)",
    "event": "(event|row|record|entry|message|msg)?(type|kind)|event(name)?|action",
    "result": "(result|winner|outcome)(side|type)",
    "burn": "burnedbefore",
}

# Words that add nothing to a name, and words that make it the name of something else.
_IDLE = {"current", "actual", "final", "true", "real", "logged", "dealt", "raw", "the"}
_IDLE |= {"str", "string", "text", "json", "list", "array", "name", "code", "label", "sequence"}
_PLURALS = {"scores", "totals", "shoes", "tables", "rounds", "coups", "games"}
_ELSEWHERE = re.compile(
    r"on$|bet|wager|stake|pay(?!load)|odds|prob|predict|forecast|guess|pick|expect|prev|last|next"
    r"|histor|count|stats|streak|road|burn|remain|下注|投注|[预預][测測]"
)


def words_of(name: str) -> list[str]:
    """
    >>> words_of("finalScore.P_1")
    ['final', 'score', 'p', '1']
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:200])
    return re.findall(r"[^\W_]+", spaced.lower())


def is_of_something_else(name: str) -> bool:
    """Whether a name speaks of bets, forecasts or other coups."""
    return any(_ELSEWHERE.match(word) for word in words_of(name))


def _role_among(patterns: dict[str, str], name: str) -> str | None:
    return next((role for role, pattern in patterns.items() if re.fullmatch(pattern, name)), None)


@lru_cache(maxsize=4096)
def usual_role(cell: str) -> str | None:
    """The role of a name that leaves no doubt."""
    name = squashed(cell[:100])
    if role := _role_among(_OTHERS, name):
        return role
    for side, words in SIDE_WORDS.items():
        for part, pattern in _OF_A_SIDE.items():
            if re.fullmatch(f"({words})({pattern})|({pattern})(of)?({words})", name):
                return f"{side} {part}"
    return None


def _loose_role(cell: str) -> str | None:
    """The role of a name without its idle words, and without the fields that it is nested in."""
    if is_of_something_else(cell):
        return None
    segments = cell.split(".")[-6:]
    for start in range(len(segments)):
        words = words_of(" ".join(segments[start:]))
        if len(words) > 1:  # "shoes.id" is a label, but "shoes" could be a count
            words = [word[:-1] if word in _PLURALS else word for word in words]
        for name in ("".join(words), "".join(word for word in words if word not in _IDLE)):
            role = usual_role(name) or _role_among(_LESSER, name)
            if role and role != "id":
                return role.replace(" hand", " cards")  # too loose a name to be taken for a total
    return None


@lru_cache(maxsize=4096)
def heading_role(cell: str) -> str | None:
    """
    >>> [heading_role(name) for name in ("pcard1", "B total", "Shoe #", "stake")]
    ['player 1', 'banker total', 'shoe', None]
    >>> [heading_role(name) for name in ("scores.Player", "current_winner", "bets.player")]
    ['player total', 'result', None]
    """
    return usual_role(cell) or _role_among(_LESSER, squashed(cell[:100])) or _loose_role(cell[:200])
