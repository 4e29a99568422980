"""Bet files that are wrong, or that may not mean what they seem to."""

import warnings

import pytest

import exact
from exact import Bet, InputError
from exact.common import cache
from tests.helpers import refused

TIE = '[[line]]\nwhen = "tie"\npays = 1\n'
DIE = "{ 1 = 1, 2 = 1, 3 = 1, 4 = 1, 5 = 1, 6 = 1 }"


def wins(amount):
    return f'[[line]]\nwhen = "tie"\nwins = "{amount}"\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('name = "x"', r"\[\[line\]\]"),
        ('[line]\nwhen = "tie"\npays = 1', r"line 1.*\[\[line\]\]"),
        ('nme = "x"', "line 1.*Did you mean 'name'"),
        ('[[line]]\nwhen = "tie"\npays = 1\n[[line]]\nwhen = "tie"\npay = 1', "line 6.*'pays'"),
        ('[[line]]\nwhen = "tie"', "'pays' is missing"),
        ("[[line]]\nwhen = 7\npays = 1", "in quotes"),
        ('[[line]]\nwhen = "tie"\npays = "lots"', "line 3.*not a pay"),
        ('[[line]]\nwhen = "tie"\npays = 8:1', "not valid TOML.*line 3"),
        ('[[line]]\nwhen = "tie"\npays = 1e999999', "not a pay"),
        ('\n\n[[line]]\npays = 1\nwhen = "ty"', "line 5.*column 1"),
        ('[[line]]\nwhen = "tie"\npays = 1\n[pay_tables]\na = [1, 2]', "line 5.*takes 1 pay"),
        ('[[line]]\nwhen = "tie"\npays = 1\n' * 201, "200 lines"),
    ],
    ids=lambda each: each[:20],
)
def test_broken_bet_files(tmp_path, text, message):
    (file := tmp_path / "mine.toml").write_text(text)
    with pytest.raises(InputError, match=f"mine.toml.*{message}"):
        Bet.load(file)


def test_a_bet_file_saved_on_windows_reads_the_same(tmp_path):
    original = Bet.load("lucky-8-player")
    (file := tmp_path / "x.toml").write_bytes(
        original.source.replace("\n", "\r\n").encode("utf-8-sig")
    )
    assert (Bet.load(file).lines, Bet.load(file).rule) == (original.lines, original.rule)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[random]\ndie = { 1 = -1, 2 = 1 }\n" + TIE, "line 2: die.*is -1. Use 0 or more"),
        ("[random]\ndie = { 1 = 0, 2 = 0 }\n" + TIE, "line 2: die.*above 0. Write value = weight"),
        ("[lucky_cards]\nhow_many = 1\nmultiplier = { 2 = -1 }\n" + TIE, "line 3.*Use 0 or more"),
        ('[parameters]\na = 1\n[define]\na = "2"\n' + TIE, "line 4.*twice.*line 2.*Rename"),
        ('[define]\na = "1"\na = "2"\n' + TIE, "line 3.*twice. Remove or rename"),
        ('[define]\na = "b"\nb = "a"\n' + TIE, "line 2.*a -> b -> a. Write"),
        (wins("1 / 0"), "line 3.*column 5.*by zero. Divide by another"),
        ("[parameters]\nm = 0\n" + wins("1 / m"), "line 5.*by zero. Divide by another"),
        ("[random]\n" + "".join(f"d{n} = {DIE}\n" for n in range(8)) + TIE, "line 8.*Use fewer"),
        ('offered_when = "size == 4 and player.size == 3"\n' + TIE, "never offered.*Check"),
        (wins("player.third.value"), "line 1.*not always drawn.*Add a test"),
        (wins("player.total - 2"), "line 1.*can be -2. Keep it from -1"),
        (wins("lucky(cards)"), r"line 3.*\[lucky_cards\]"),
        ('paid = "most"\n' + TIE, "line 1.*Use 'first', 'highest' or 'all'"),
        ('paid = "all"\n' + TIE + TIE.replace("1", '"2 for 1"'), "mixed.*Write all the pays one"),
        ("fee = 20\n" + TIE, "line 1.*20%"),
        ('player_starts_with = "7"\n' + TIE.replace("tie", "same(cards.suits)"), "outside.*Leave"),
    ],
    ids=lambda each: each[:20],
)
def test_a_fault_is_named_with_its_place_and_its_fix(tmp_path, text, message):
    (file := tmp_path / "mine.toml").write_text(text)
    with pytest.raises(InputError, match=f"mine.*{message}"):
        exact.house_edge(file)


def test_setting_a_parameter_that_is_unknown_or_divides_by_zero(tmp_path):
    (file := tmp_path / "mine.toml").write_text("[parameters]\nmeter = 5\n" + wins("1 / meter"))
    assert "Did you mean 'meter'" in refused("sheet", file, "--set", "metre=1")
    assert "divides by zero" in refused("sheet", file, "--set", "meter=0")


def warnings_of(text):
    cache.clear()
    with warnings.catch_warnings(record=True, action="always") as caught:
        exact.house_edge(Bet.parse(text))
    return " ".join(str(each.message) for each in caught)


@pytest.mark.parametrize(
    ("condition", "warned"),
    [
        ("tie", True),
        ("margin > 1", True),
        ("not player.wins", True),
        ("player.initial == 5", False),
    ],
)
def test_an_offer_that_reads_the_result(condition, warned):
    assert ("coup's result" in warnings_of(f'offered_when = "{condition}"\n{TIE}')) is warned


@pytest.mark.parametrize(
    ("paid", "lines", "warned"),
    [
        ("first", {"tie": 8, "tie and size == 6": 20}, True),
        ("first", {"player.natural": 2, "tie": 8}, True),
        ("first", {"tie and size == 6": 20, "tie": 8}, False),
        ("first", {"player.wins": 1, "tie": 8}, False),
        ("first", {"banker.wins and banker.total == 7": 0, "banker.wins": 1}, False),
        ("highest", {"tie": 8, "tie and size == 6": 20}, False),
    ],
)
def test_a_line_that_takes_coups_from_a_better_one(paid, lines, warned):
    text = "".join(f'[[line]]\nwhen = "{when}"\npays = {pay}\n' for when, pay in lines.items())
    assert ("takes coups" in warnings_of(f'paid = "{paid}"\n{text}')) is warned
