"""Bet files that are wrong, or that may not mean what they seem to."""

from dataclasses import replace

import pytest

import exact
from exact import Bet, InputError
from exact.bets.bet import catalogue_names
from tests.helpers import refused, run

TIE = '[[line]]\nwhen = "tie"\npays = 1\n'
THIRDS = "player.third.value, banker.third.value"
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


def test_an_empty_name_is_as_none():
    assert Bet.parse(f'name = ""\n{TIE}name = ""') == Bet.parse(TIE)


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
        ('[define]\na = "b"\nb = "a"\n' + TIE, "line 2.*circle, write one out"),
        (wins("1 / 0"), "line 3.*column 5.*by zero. Divide by another"),
        ("[parameters]\nm = 0\n" + wins("1 / m"), "line 5.*by zero. Divide by another"),
        ("[random]\n" + "".join(f"d{n} = {DIE}\n" for n in range(8)) + TIE, "line 8.*Use fewer"),
        ('offered_when = "size == 4 and player.size == 3"\n' + TIE, "never offered.*Check"),
        (wins("player.third.value"), "line 1.*not always drawn.*Add a test"),
        (wins("player.total * 1e9"), "line 1.*can be [2-9]000000000. Keep it within"),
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


@pytest.mark.parametrize(
    "condition", ["tie", "margin > 1", "not player.wins", "player.total == 5 < banker.total"]
)
def test_an_offer_that_reads_the_result_opens_but_is_not_priced(condition):
    bet = Bet.parse(f'offered_when = "{condition}"\n{TIE}')
    assert condition in str(bet)
    with pytest.raises(InputError, match=r"coup's result.*\.initial.*push"):
        exact.house_edge(bet)


def bet_of(lines, head=""):
    keys = {when: "wins" if isinstance(pay, str) else "pays" for when, pay in lines.items()}
    texts = (f'[[line]]\nwhen = "{when}"\n{keys[when]} = "{lines[when]}"\n' for when in lines)
    return Bet.parse(f"{head}\n[parameters]\nmeter = 5000\n[random]\ndie = {DIE}\n{''.join(texts)}")


@pytest.mark.parametrize(
    ("lines", "warned"),
    [
        ({"tie": 8, "tie and size == 6": 20}, True),
        ({"player.natural": 2, "tie": 8}, True),
        ({"tie and size == 6": 20, "tie": 8}, False),
        ({"player.wins": 1, "tie": 8}, False),
        ({"banker.wins and banker.total == 7": 0, "banker.wins": 1}, False),
        ({"tie": 8, "tie and size == 6": "meter"}, True),
        ({"tie": "8", "tie and size == 6": 20}, True),
        ({"tie": "size", "tie and player.total == 9": "die"}, True),
        ({"tie": "size", "tie and size == 6": "die"}, False),
        ({"player.size == 2": 5, "True": "player.third.value"}, False),
        ({"size < 6": 1, f"max({THIRDS}) == 9": 2, "player.third.value == 9": 3}, True),
        ({"player.wins": "margin", "banker.wins": "2 * margin"}, False),
    ],
)
def test_a_line_that_takes_coups_from_a_better_one(lines, warned):
    assert any("takes coups" in warning for warning in bet_of(lines).warnings) is warned
    assert bet_of(lines, 'paid = "highest"').warnings == ()


def test_other_pays_can_shadow_a_line():
    bet = bet_of({"tie": 8, "tie and size == 6": "meter"})
    assert bet.with_parameters({"meter": 8}).warnings == ()
    with pytest.warns(exact.InputWarning, match="takes coups") as caught:
        exact.house_edge(Bet.load("any-bad-beat").with_pays("2, 2, 2, 2, 3"))
    assert len(caught) == 4


@pytest.mark.parametrize(
    "command",
    [
        "odds --bet {}",
        "odds --bet {} --player 5",
        "odds --bet {} --after B",
        "deal 9 9 T T --bet {}",
        "grid --rows size --bet {}",
        "sheet {}",
        "layout {}",
        "risk {} --coups 2",
        "formula {}",
        "count {} --tags 9=1 --trigger 1 --left 20",
    ],
)
def test_every_command_warns_of_a_shadowed_line_once(tmp_path, command):
    source = bet_of({"tie": 8, "tie and size == 6": "meter"}).source
    (file := tmp_path / "mine.toml").write_text(source)
    result = run(*(file if word == "{}" else word for word in command.split()))
    said = result.stdout if command.startswith("sheet") else result.stderr
    assert " ".join(said.split()).count("takes coups") == 1


def test_the_catalogue_passes_the_checks_that_loading_it_skips():
    for name in catalogue_names():
        bet = Bet.load(name)
        checked = Bet.parse(bet.source)
        assert (replace(checked, key=name), checked.warnings) == (bet, ())


@pytest.mark.parametrize("command", [["sheet"], ["odds", "--bet"], ["bets"]])
def test_a_table_is_not_a_bet(command):
    assert "exact tables banker-streak" in refused(*command, "banker-streak")
