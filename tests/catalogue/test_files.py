"""What holds for every file of the catalogue."""

import re
import warnings

import pytest

import exact
from exact.bets.bet import catalogue_names
from exact.common.toml_file import name_key

pytestmark = pytest.mark.xdist_group("catalogue")

ABOUT_PAYS = re.compile(
    r"\b(pays?|paid|paying|push\w*|evens?|money|commission|half|double|odds)\b"
    r"|%|\d ?(:|to|for) ?1\b",
    re.IGNORECASE,
)
NAMES_AS_SOLD = {"No-commission Banker", "Banker Even", "Player Even"}


@pytest.mark.parametrize(
    "text", ["less 5% commission", "three cards pay more", "even money", "A tie pushes", "8 to 1"]
)
def test_words_about_pays_are_recognised(text):
    assert ABOUT_PAYS.search(text)


@pytest.mark.parametrize("name", catalogue_names())
def test_no_text_speaks_of_pays(name):
    """These texts stay when the pays are changed, so they could contradict them."""
    bet = exact.Bet.load(name)
    texts = {bet.name, bet.rule, *(line.name for line in bet.lines)} - NAMES_AS_SOLD
    assert bet.rule
    assert [text for text in texts if ABOUT_PAYS.search(text)] == []


@pytest.mark.slow
@pytest.mark.parametrize("name", catalogue_names())
def test_a_copy_draws_no_warning(name, tmp_path):
    copy = tmp_path / "mine.toml"
    copy.write_text(exact.Bet.load(name).source, "utf-8")
    with warnings.catch_warnings(action="error"):
        sheet = exact.sheet(copy)
        assert sheet.warnings == ()
    assert sheet.house_edge == exact.house_edge(name)


def test_every_name_finds_its_own_bet():
    for name in catalogue_names():
        bet = exact.Bet.load(name)
        for other in (bet.name, *bet.also_called):
            assert exact.Bet.load(other).key == name
        assert name not in map(name_key, bet.also_called)


def test_no_name_belongs_to_two_bets():
    owners = {}
    for name in catalogue_names():
        bet = exact.Bet.load(name)
        for other in (name, bet.name, *bet.also_called):
            assert owners.setdefault(re.sub(r"\W", "", other.lower()), name) == name


@pytest.mark.parametrize(
    ("other", "name"),
    [
        *((other, "dragon-7") for other in ("Fortune 7", "Sun 7", "Monkey 7", "Tiger 7")),
        ("Moon 8", "panda-8"),
        ("tiger", "lucky-6"),
        ("Bank 6", "lucky-6"),
        ("Super 6", "super-6"),
        ("Punto 2000", "no-commission-banker"),
        ("Fabulous 4 Banker", "fabulous-4-banker"),
        ("Insurance on Banker", "insurance-player"),
    ],
)
def test_other_names(other, name):
    assert exact.Bet.load(other).key == name
