"""Tying a sheet to the file that its bet was read from."""

from dataclasses import replace

from exact.bets.bet import Bet
from exact.bets.pays import fixed_pays, pay_text, scope_of
from exact.sheets.cautions import quietly


def file_hash(bet: Bet) -> str | None:
    """The SHA-256 of the file's text in UTF-8. None for a bet that was built in Python."""
    from hashlib import sha256

    if not bet.source:
        return None
    return sha256(bet.source.encode(errors="replace")).hexdigest()


def changes_from_file(bet: Bet) -> tuple[str, ...]:
    """Those of "pays", "parameters" and "rules" that are not as the file has them."""
    if not bet.source:
        return ()
    with quietly():
        filed = Bet.parse(bet.source)
    aspects = {"pays": _written_pays, "parameters": _parameters, "rules": _rules}
    return tuple(name for name, aspect in aspects.items() if aspect(bet) != aspect(filed))


def _written_pays(bet: Bet) -> object:
    return list(map(pay_text, fixed_pays(bet)))


def _parameters(bet: Bet) -> object:
    return bet.parameters


def _rules(bet: Bet) -> object:
    lines = [(line.when, line.wins) for line in bet.lines]
    names = replace(scope_of(bet), parameters=())
    return lines, names, bet.paid, bet.fee, bet.offered_when, bet.player_starts_with
