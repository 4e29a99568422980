"""The families of the catalogue's bets, and finding bets by a word."""

import re
import unicodedata
from functools import cache
from pathlib import Path

from exact.bets.bet import catalogue_entry, refuse_a_table
from exact.common.errors import InputError, quote, suggest
from exact.common.toml_file import read_toml

Families = dict[str, tuple[str, ...]]  # the catalogue names in each family

_INDEX = Path(__file__).with_name("families.toml")


@cache
def _index() -> Families:
    return {family: tuple(names) for family, names in read_toml(_INDEX).data.items()}


def families(matching: str | None = None) -> Families:
    """All the families, or only the bets that a word fits and the families that hold them."""
    if matching is None:
        return dict(_index())
    if not isinstance(matching, str) or not _plain(matching).strip():
        raise InputError(f"{quote(matching)} is not a word to look for. Give one, such as 'pair'.")
    found = {}
    for family, names in _index().items():
        fitting = tuple(name for name in names if _fits(matching, name, family))
        if fitting:
            found[family] = fitting
    if not found:
        refuse_a_table(matching)
        every_name = [name for names in _index().values() for name in names]
        hint = suggest(matching, every_name) or "'exact bets' lists them all."
        raise InputError(f"No bet of the catalogue matches {quote(matching)}. {hint}")
    return found


def _fits(word: str, name: str, family: str) -> bool:
    """Whether a word of the bet's names, family or rule starts this way."""
    entry = catalogue_entry(name)
    texts = [name, entry["name"], *entry.get("also_called", []), family, entry["rule"]]
    return any(_plain(word) in _plain(text) for text in texts)


def _plain(text: str) -> str:
    """The words of a text, each after a space, with no capitals, accents or punctuation.

    >>> _plain("Egalité: tie-0")
    ' egalite tie 0'
    """
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    letters = "".join(each for each in decomposed if not unicodedata.combining(each))
    return "".join(f" {word}" for word in re.findall(r"[^\W_]+", letters))
