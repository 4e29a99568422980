"""Logs dealt by the reference, fair or not, and the command's findings on them."""

import random

from tests import reference
from tests.helpers import DECK, run_json
from tests.made_logs import as_csv


def shuffled(seed, cards=DECK * 8):
    cards = list(cards)
    random.Random(seed).shuffle(cards)
    return cards


def played(cards, cut=14, first=None):
    """The coups of a shoe. `first` is a first card of Player's from outside it."""
    coups, outside = [], [first] if first else []
    while len(cards) > cut:
        player, banker = reference.play(outside + cards[:6])
        coups.append((player, banker))
        cards = cards[len(player) + len(banker) - len(outside) :]
    return coups


def fair_shoes(count, seed=0):
    return [played(shuffled(f"{seed} {shoe}")) for shoe in range(count)]


def log_of(shoes, headings=(), more=lambda player, banker: ()):
    """`more` gives a coup's cells under the further headings."""
    rows = [["shoe", "coup", "player cards", "banker cards", *headings]]
    for shoe, coups in enumerate(shoes, 1):
        for number, (player, banker) in enumerate(coups, 1):
            rows.append([shoe, number, " ".join(player), " ".join(banker), *more(player, banker)])
    return as_csv(rows)


def summary(text, *options, status=0, **columns):
    named = [part for role, name in columns.items() for part in ("--column", f"{role}={name}")]
    return run_json("track", "-", "--summary", *options, *named, stdin=text, status=status)
