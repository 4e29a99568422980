from collections import namedtuple

import pytest

from exact import InputError
from exact.counting.strategies import Tags, tags_text
from tests.helpers import DECK, DRAGON_TAGS


@pytest.mark.parametrize(
    "written",
    [
        "(0, 0, 0, -1, -1, -1, -1, 2, 2, 0)",
        " [0,0,0,\u22121,\u22121,\u20131,\u20131,+2,+2,0] ",
        "\uff080 0 0 -1 -1 -1 -1 2 2 0\uff09",
    ],
)
def test_tags_as_articles_print_them(written):
    assert Tags.parse(written, "A-T") == Tags.parse(f"({DRAGON_TAGS})") == Tags.parse(DRAGON_TAGS)


@pytest.mark.parametrize(
    ("written", "tagged", "shown"),
    [
        ("red=1", lambda card: card[1] in "hd", "red"),
        ({"Hearts": 1, "d": 1}, lambda card: card[1] in "hd", "red"),
        ("♠=1", lambda card: card[1] == "s", "spades"),
        ("7=1 Kh=1", lambda card: card[0] == "7" or card == "Kh", "7 Kh"),
        ("T=1 7h=1", lambda card: card[0] in "TJQK" or card == "7h", "7h T J Q K"),
        ("Th=1", lambda card: card == "Th", "Th"),
    ],
)
def test_tags_on_colours_suits_and_cards(written, tagged, shown):
    tags = Tags.parse(written).labelled()
    assert tags == {card: int(tagged(card)) for card in DECK}
    assert tags_text(tags).replace("=1", "") == shown


def test_labels_are_read_wherever_tags_have_them():
    assert Tags.parse(namedtuple("Row", "K A")(1, 2)) == Tags.parse("A=2 K=1")


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("red=1 7h=2", "7h has two tags"),
        ("0=1 Th=2", "mix 0"),
        ("green=1", "not a card"),
        ("4=1 5=0.00001", "too fine"),
    ],
)
def test_bad_tags(written, message):
    with pytest.raises(InputError, match=message):
        Tags.parse(written)


def test_tags_in_a_list():
    assert Tags.parse([0, 0, 0, -1, -1, -1, -1, 2, 2, 0], "A-T") == Tags.parse(DRAGON_TAGS)
    assert Tags.parse([0] * 12 + [1], "A-K") == Tags.parse("K=1")
    with pytest.raises(InputError, match="5 holds no tags"):
        Tags.parse(5)


def test_one_tag_without_a_label_is_named():
    with pytest.raises(InputError, match="The tag '5' has no label"):
        Tags.parse("4=1 5")
