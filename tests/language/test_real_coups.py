"""From cards to keys, and from keys back to cards."""

from collections import Counter

import numpy as np
import pytest

from exact import Shoe, Tableau
from exact.game.cards import KINDS
from exact.language.expression import parse_condition, parse_expression
from exact.language.tally import (
    UNDRAWN,
    cards_that_give,
    detail_needed,
    keys_of_coups,
    labelled_coups,
    tally_of,
)
from tests import reference


def values_in(texts, player, banker):
    words = reference.words(player, banker)
    return tuple(reference.evaluate(text, words) for text in texts)


@pytest.mark.parametrize(
    ("text", "detail"), [("tie", "value"), ("player.pair", "rank"), ("same(cards.suits)", "card")]
)
def test_the_detail_that_a_term_needs(text, detail):
    terms = (parse_condition(text),)
    assert detail_needed(terms) == detail
    if detail != "card":
        assert labelled_coups(terms, Tableau()).grouping.needs == detail


def test_the_keys_of_real_coups():
    texts = ["size", "player.total", "banker.total"]
    coups = list(reference.coups("TTAAA4469"))
    seats = np.full((len(coups), 6), UNDRAWN)
    for row, hands in zip(seats, coups, strict=True):
        for first_seat, hand in enumerate(hands):
            row[first_seat::2][: len(hand)] = list(map(reference.value, hand))
    keys, of_coup = keys_of_coups(tuple(map(parse_expression, texts)), seats, "value")
    assert [keys[place] for place in of_coup] == [values_in(texts, *hands) for hands in coups]


@pytest.mark.parametrize(
    "texts",
    [
        ["size", "tie"],
        ["count(cards, 'Kh')", "size"],
        ["same(player.cards.suits)", "count(first_four.suits, 'd')", "size"],
    ],
)
def test_each_key_has_a_coup_that_the_shoe_can_deal(texts):
    held = ["Kh", "Kh", "Kd", "Qc", "4d", "4s", "9c"]
    shoe = Shoe.parse(held)
    terms = tuple(map(parse_expression, texts))
    labelled = labelled_coups(terms, Tableau())
    keys = set(tally_of(labelled).count(shoe))
    assert keys == {values_in(texts, *hands) for hands in reference.coups(held)}

    detail = detail_needed(terms)
    in_shoe = Counter(dict(zip(KINDS[detail], shoe.counts_by(detail), strict=True)))
    for key in keys:
        cards = cards_that_give(labelled, key, shoe)
        assert Counter(cards) <= in_shoe
        assert values_in(texts, *reference.play(map(str, cards))) == key
