"""Made-up hand logs, dealt by the reference, and the layouts that people keep them in."""

import csv
import io
import json
import random

from tests import reference
from tests.helpers import DECK


def dealt(coups, seed=0, rules=reference.PUNTO_BANCO, decks=8):
    cards = DECK * decks
    random.Random(seed).shuffle(cards)
    shoe = iter(cards)
    return [reference.play(shoe, rules) for _ in range(coups)]


def as_csv(rows, separator=","):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, lineterminator="\n").writerows(rows)
    return out.getvalue()


def ranks(hand):
    return [card[0].replace("T", "10") for card in hand]


def seats(hand, none, face=reference.value):
    return [*map(face, hand), none][:3]


def in_deal_order(player, banker):
    return [player[0], banker[0], player[1], banker[1], *player[2:], *banker[2:]]


def signs(hand):
    return " ".join("♠♥♦♣"["shdc".index(c[1])] + r for c, r in zip(hand, ranks(hand), strict=True))


def numbered(card):
    return reference.RANKS.index(card[0]) + 1


total, winner = reference.total, reference.winner
SUIT_NAMES = {"s": "spades", "h": "hearts", "d": "diamonds", "c": "clubs"}
CHINESE = {"player": "閒", "banker": "莊", "tie": "和"}
SIMPLIFIED = {"player": "闲赢", "banker": "庄赢", "tie": "和局"}

# Each layout: its separator, its header, and the row for a coup number and two hands.
LAYOUTS = {
    "cards in one cell": (
        ",",
        ["player", "player_\ncards", "banker", "banker_\ncards", "result"],
        lambda n, p, b: [
            total(p),
            ",".join(ranks(p)),
            total(b),
            ",".join(ranks(b)),
            CHINESE[winner(p, b)],
        ],
    ),
    "a column for each card": (
        ",",
        ["b total", "pcard1", "pcard2", "pcard3", "bcard1", "bcard2", "bcard3", "outcome", "round"],
        lambda n, p, b: [total(b), *seats(p, ""), *seats(b, ""), f"{winner(p, b)} win", n],
    ),
    "x for no card": (
        "\t",
        ["Winner", "B1", "B2", "B3", "P1", "P2", "P3"],
        lambda n, p, b: [winner(p, b)[0].upper(), *seats(b, "x"), *seats(p, "x")],
    ),
    "floats from 1 to 13": (
        ",",
        [f"{side}Card{n}" for side in ("Player", "Banker") for n in (1, 2, 3)],
        lambda n, p, b: [float(x) for hand in (p, b) for x in seats(hand, "nan", numbered)],
    ),
    "JSON lists": (
        ",",
        ["hand", "bet", "player_cards", "banker_cards", "winner"],
        lambda n, p, b: [n, "Banker", json.dumps(ranks(p)), json.dumps(ranks(b)), winner(p, b)],
    ),
    "suit signs": (
        ";",
        ["Coup", "Banker", "Player", "Result"],
        lambda n, p, b: [n, signs(b), signs(p), winner(p, b)[0]],
    ),
    "run together": (
        "|",
        ["Player hand", "Player draw", "Banker hand", "Banker draw"],
        lambda n, p, b: ["".join(p[:2]), "".join(p[2:]) or "-", "".join(b[:2]), "".join(b[2:])],
    ),
    "Chinese": (
        ",",
        ["局号", "闲家牌", "庄家牌", "闲家点数", "结果"],
        lambda n, p, b: [
            n,
            "-".join(ranks(p)),
            "-".join(ranks(b)),
            total(p),
            SIMPLIFIED[winner(p, b)],
        ],
    ),
    "deal order": (" ", [], lambda n, p, b: in_deal_order(p, b)),
    "deal order, numbered": (",", [], lambda n, p, b: [n, *in_deal_order(p, b)]),
    "deal order in one cell": (
        ",",
        ["cards", "result"],
        lambda n, p, b: [" ".join(in_deal_order(p, b)), winner(p, b)],
    ),
    "six seats": (
        ",",
        [f"card {n}" for n in range(1, 7)],
        lambda n, p, b: [*in_deal_order(p[:2], b[:2]), "".join(p[2:]), "".join(b[2:])],
    ),
}


def log_rows(layout, coups):
    _, header, row = LAYOUTS[layout]
    return [header] * bool(header) + [row(n, *hands) for n, hands in enumerate(coups, 1)]


def log_text(layout, coups):
    return as_csv(log_rows(layout, coups), LAYOUTS[layout][0])
