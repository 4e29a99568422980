"""Finding the bet that a name or a path stands for: in the catalogue, or in a user's file."""

import os
import tomllib
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from exact.bets.bet import Bet
from exact.bets.bet_file import read_bet
from exact.common.errors import InputError, quote
from exact.common.toml_file import FilePath, name_key, named_file, names_in, read_text

BetLike = Bet | FilePath

_CATALOGUE = Path(__file__).with_name("catalogue")


def as_bet(bet: BetLike) -> Bet:
    """The bet that a public function was given: itself, a catalogue name or a file."""
    if isinstance(bet, Bet):
        return bet
    if not isinstance(bet, str | os.PathLike):
        raise InputError(f"{quote(bet)} is not a bet. Give a catalogue name, a file or a Bet.")
    if isinstance(bet, str) and (name := _catalogue_name(bet)):
        return _from_catalogue(name)
    return read_bet(read_text(bet), place=str(bet), default_name=Path(bet).stem)


def catalogue_names() -> list[str]:
    return list(names_in(_CATALOGUE))


@cache
def catalogue_entry(name: str) -> dict[str, Any]:
    """The keys of a catalogue file, which are much quicker to read than its bet is to build."""
    return tomllib.loads(_catalogue_text(name))


def catalogue_bet(name: str) -> Bet | None:
    """The bet of the catalogue that has this name, if any. No file of the user's is looked at."""
    key = name_key(name)
    if key in names_in(_CATALOGUE):
        return _from_catalogue(key)
    if key in _other_names():
        return _from_catalogue(_other_names()[key])
    return None


def _catalogue_name(text: str) -> str | None:
    """None for a file. A user's file comes before a bet's other names, but not before its own."""
    if text in names_in(_CATALOGUE):  # the usual case, which a loop over shoes may repeat
        return text
    try:
        path = named_file(text, _CATALOGUE, "a catalogue bet", "'exact bets' lists the catalogue.")
    except InputError:
        if name_key(text) not in _other_names():
            raise
        return _other_names()[name_key(text)]
    return path.stem if path else None


@cache
def _other_names() -> dict[str, str]:
    """The catalogue name that goes with each `also_called`, and with each bet's full name."""
    found = {}
    for name in catalogue_names():
        data = catalogue_entry(name)
        for other in [data["name"], *data.get("also_called", [])]:
            found[name_key(other)] = name
    return found


def _catalogue_text(name: str) -> str:
    return read_text(_CATALOGUE / f"{name}.toml")


@cache
def _from_catalogue(name: str) -> Bet:
    bet = read_bet(_catalogue_text(name), place=name, default_name=name)
    return replace(bet, key=name, _in_catalogue=True)
