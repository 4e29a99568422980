"""The prices of bets, their sheets, and coups under way."""

from collections import Counter
from fractions import Fraction

import pytest

import exact
from exact import Bet, InputError, Shoe
from tests import reference
from tests.helpers import bet_on, chances, run

DOUBTFUL = "tie or size > 6"
CARDS = ["Kh", "Kh", "Qs", "5h", "5s", "3h", "9d", "6c"]


@pytest.mark.parametrize(
    ("name", "edge"), [("tiger-tie", "0.30735"), ("tiger-pair", "0.16122"), ("lucky-7", "0.18296")]
)
def test_known_edges(name, edge):
    assert round(exact.house_edge(name), 5) == Fraction(edge)


def test_other_pays():
    lucky = Bet.load("Lucky 6")
    assert (
        lucky.with_pays("liberal") == lucky.with_pays("12,23") == lucky.with_pays([12, "24 for 1"])
    )
    assert [line.pays for line in Bet.load("banker").with_pays(1).lines] == [1, 0]
    assert list(exact.odds(bets=[lucky, lucky, lucky.with_pays("liberal")]).bets) == [
        "lucky-6",
        "lucky-6 (2)",
    ]
    with pytest.raises(InputError, match="Did you mean 'liberal'"):
        lucky.with_pays("libral")
    with pytest.raises(InputError, match="takes 2 pays"):
        lucky.with_pays("12")
    with pytest.raises(InputError, match="not chosen"):
        exact.house_edge("player", commission="4%")


@pytest.mark.parametrize("name", ["lucky-6", "either-pair", "majestic-match-player"])
def test_a_sheet_against_the_enumerator(name):
    bet, cards = Bet.load(name), Counter(CARDS)
    sheet, edge = exact.sheet(bet, Shoe.parse(CARDS)), reference.house_edge(bet, CARDS)
    assert (sheet.house_edge, sheet.return_to_player) == (edge, 1 - edge)
    for card in cards:
        effect = next(
            v
            for k, v in sheet.effects_of_removal.items()
            if k in (card, card[0], "0" * (card[0] in "KQ"))
        )
        assert effect == edge - reference.house_edge(bet, cards - Counter([card]))
    pays = [sheet.break_even_pays[0] or -1, *(line.pays for line in bet.lines[1:])]
    assert sheet.break_even_pays[0] is None or reference.house_edge(bet.with_pays(pays), CARDS) == 0


def test_a_sheet_of_a_pair():
    sheet = exact.sheet("player-pair")
    assert sheet.lines[0].true_odds == sheet.break_even_pays[0] == Fraction(384, 31)
    assert sheet.house_edge_by_decks["1"] == 1 - 12 * Fraction(3, 51)
    assert sheet.house_edge_by_decks["inf"] == Fraction(1, 13)
    assert sheet.warnings == ()


def test_effects_of_removal_tell_suits_apart():
    effects = exact.sheet(bet_on("'9d' in first_four", pays=10)).effects_of_removal
    assert effects["9d"] < 0 < effects["9h"] == effects["Ks"]


def test_a_sheet_warns():
    never, favours = exact.sheet(bet_on("tie", "tie and size == 4", pays=10)).warnings
    assert "tie and size == 4" in never
    assert "favours the bettor" in favours


@pytest.mark.parametrize(
    ("player", "banker", "given"),
    [
        ("Kh 5", "", None),
        ("0", "5s", None),
        ("K 0 3", "5 Kh", None),
        ("", "", "player.initial == 5"),
        ("5", "Kh 3h", "player.second.color == 'red'"),
        ("K 6", "5 0 3", None),
    ],
)
@pytest.mark.parametrize("replacement", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_a_coup_under_way_against_the_enumerator(player, banker, given, replacement):
    def fits(shown, hand):
        same = (
            reference.value(c) == 0 if s == "0" else c.startswith(s)
            for s, c in zip(shown, hand, strict=False)
        )
        return len(hand) >= len(shown) and all(same)

    dealt = {
        hands: chance
        for hands, chance in reference.coups(CARDS, replacement).items()
        if fits(player.split(), hands[0]) and fits(banker.split(), hands[1])
        if given is None or reference.evaluate(given, reference.words(*hands))
    }
    shoe, fitting = Shoe(Shoe.parse(CARDS).counts, replacement), sum(dealt.values())
    bets = ["banker", "either-pair", "majestic-match-banker"]
    odds = exact.odds(shoe, bets=bets, player=player, banker=banker, given=given)
    wins = reference.line_chances(["banker.wins", "player.wins"], dealt)
    assert list(chances(odds)) == [chance / fitting for chance in wins]
    assert odds.combinations.total == fitting * exact.odds(shoe).combinations.total
    for price in odds.bets.values():
        expected = reference.line_chances([line.when for line in price.bet.lines], dealt)
        assert [line.probability * fitting for line in price.lines] == expected


@pytest.mark.parametrize(
    ("known", "message"),
    [
        ({"player": "K 7 2"}, "Player stands on 7"),
        ({"player": "K 9 2"}, "natural"),
        ({"player": "K 2 2", "banker": "4 4"}, "natural"),
        ({"player": "K 2 8", "banker": "K 3 4"}, "Banker stands on 3"),
        ({"player": "K 2", "banker": "K 3 4"}, "Player draws on 2 first"),
        ({"banker": "K 7 4"}, "cannot happen"),
        ({"player": "2 2 2 2"}, "at most 3"),
        ({"player": "Kh Kh"}, "holds 1"),
        ({"player": "K K", "banker": "K K Kh"}, "Player draws|holds 4"),
        ({"given": "player.natural and player.size == 3"}, "cannot happen"),
        ({"player": "K 5", "given": "player.initial == 6"}, "cannot happen"),
    ],
)
def test_coups_that_cannot_be_under_way(known, message):
    with pytest.raises(InputError, match=message):
        exact.odds(Shoe.decks(1), **known)


@pytest.mark.parametrize(
    "command",
    [
        ["odds", "--given", DOUBTFUL],
        ["odds", "--of", DOUBTFUL],
        ["formula", DOUBTFUL],
        ["grid", "--rows", DOUBTFUL],
        ["grid", "--rows", "size", "--of", DOUBTFUL],
        ["odds", "--bet", "mine.toml"],
        ["sheet", "mine.toml"],
        ["formula", "mine.toml"],
    ],
    ids=lambda command: command[0],
)
def test_every_command_warns_once_of_a_doubtful_condition(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.toml").write_text(f'[[line]]\nwhen = "{DOUBTFUL}"\npays = 1')
    said = run(*command, "--format", "json").stderr
    assert said.startswith("Warning: ") and said.count("can never hold") == 1


@pytest.mark.parametrize(
    "ask",
    [
        lambda: exact.house_edge(bet_on(DOUBTFUL)),
        lambda: exact.formula(bet_on(DOUBTFUL)),
        lambda: exact.probability(DOUBTFUL),
        lambda: exact.grid("size", of=DOUBTFUL),
        lambda: exact.odds(given=DOUBTFUL),
    ],
)
def test_every_function_warns_once(ask):
    with pytest.warns(exact.InputWarning, match="can never hold") as raised:
        ask()
    assert len(raised) == 1


def test_a_sheet_reports_its_progress_to_the_end():
    reports = []
    exact.sheet("player-pair", progress=reports.append)
    assert reports[-1].done == reports[-1].total > 0
