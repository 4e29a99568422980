"""Which bet a log means by a name. A name is never taken for the path of a file."""

import re

from exact.bets.bet import Bet, catalogue_bet
from exact.common.toml_file import name_key
from exact.logs.headings import words_of
from exact.logs.log_words import read_winner

_LONGEST = 200
_OF_BETTING = re.compile(r"bets?|wagers?|wagered|stakes?|staked|amount|amt|size|on|side|units?")


def _spellings(name: str) -> list[str]:
    """The name as it stands, and then without words such as "bet"."""
    words = [word for word in words_of(name) if not _OF_BETTING.fullmatch(word)]
    return [name, " ".join(words)]


def _is_variant(bet: Bet, side: str) -> bool:
    """Whether it is a main bet on this side at other terms, as EZ Banker is."""
    pushes_on_tie = any(line.when == "tie" and line.pays == 0 for line in bet.lines)
    return pushes_on_tie and side in words_of(bet.name)


def named_bet(name: str, chosen: tuple[Bet, ...]) -> Bet | None:
    """One of the chosen bets, at the pays chosen for it, or else one from the catalogue."""
    for spelling in _spellings(name[:_LONGEST]):
        if found := _chosen_bet(spelling, chosen):
            return found
        if found := catalogue_bet(read_winner(spelling) or spelling):
            return _chosen_bet(found.key, chosen) or _only_variant(found.key, chosen) or found
    return None


def _chosen_bet(name: str, chosen: tuple[Bet, ...]) -> Bet | None:
    by_name = {name_key(other): bet for bet in chosen for other in (bet.name, *bet.also_called)}
    by_name |= {name_key(bet.key): bet for bet in chosen}
    return by_name.get(name_key(name))


def _only_variant(key: str, chosen: tuple[Bet, ...]) -> Bet | None:
    """At a table with no commission, a log still says "Banker"."""
    variants = [bet for bet in chosen if _is_variant(bet, key)]
    if key in ("banker", "player") and len(variants) == 1:
        return variants[0]
    return None
