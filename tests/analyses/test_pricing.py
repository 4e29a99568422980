import random
from collections import Counter
from fractions import Fraction
from functools import partial
from itertools import permutations

import pytest
import sympy

import exact
from exact import Bet, InputError, Shoe
from tests import reference
from tests.helpers import bet_on, chances, run

TEN_AS_A_VALUE = "player.first.value in [9, 10]"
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
@pytest.mark.parametrize("replacement", [False, True])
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


def test_grids_against_the_enumerator():
    shoe, dealt = Shoe.parse(CARDS), reference.coups(CARDS)
    cells, wins = Counter(), Counter()
    for (player, banker), chance in dealt.items():
        cell = reference.total(player) - 3, banker[2][1] if banker[2:] else None
        cells[cell] += chance
        wins[cell] += chance * (reference.winner(player, banker) == "tie")
    grid = partial(exact.grid, "player.total - 3", "banker.third.suit", shoe=shoe)
    assert grid().cells == cells
    assert grid().column_values == ("s", "h", "d", "c", None)
    assert grid(of="tie", joint=True).cells == dict(wins)
    assert grid(of="tie").cells == {c: wins[c] / cells[c] for c in cells}
    assert grid(bet="tie").cells == {c: 1 - 9 * wins[c] / cells[c] for c in cells}


def test_a_grid_by_decks():
    grid = exact.grid("decks=1-2,inf", of="player.pair")
    assert grid.cells == {
        (1, None): Fraction(3, 51),
        (2, None): Fraction(7, 103),
        ("inf", None): Fraction(1, 13),
    }
    assert exact.grid("player.pair", "decks=2").cells[True, 2] == Fraction(7, 103)


@pytest.mark.parametrize(
    "arguments",
    [
        {"rows": "decks", "shoe": Shoe.decks(1)},
        {"rows": "decks=0"},
        {"rows": "decks=1-999999"},
        {"rows": "player"},
        {"rows": "size", "of": "tie", "bet": "tie"},
        {"rows": "player.total * 10000000"},
    ],
)
def test_bad_grids(arguments):
    with pytest.raises(InputError):
        exact.grid(**arguments)


def test_the_closed_form_of_player():
    d, formula = sympy.Symbol("d"), exact.formula("player")
    count = 128 * d**2 * (68910848 * d**4 - 19750576 * d**3 + 2098716 * d**2 - 99294 * d + 1825)
    assert sympy.expand(formula.lines[0].combinations - count) == 0
    assert formula.limit == Fraction(2212744 - 2153464, 4826809)
    far = 10**9
    term = (exact.house_edge("player", Shoe.decks(far)) - formula.limit) * far
    assert abs(term - formula.first_order) < Fraction(1, far)


@pytest.mark.parametrize("name", ["ez-banker", "monkey-6", "lucky-nines"])
def test_closed_forms_hold_far_from_their_samples(name):
    assert exact.formula(name).house_edge.subs("d", 20) == exact.house_edge(name, Shoe.decks(20))


def test_a_symbolic_commission():
    c, formula, odds = sympy.Symbol("c"), exact.formula("banker"), exact.odds()
    assert formula.house_edge_at([1 - c]).subs({"d": 8, c: sympy.S(1) / 20}) == exact.house_edge(
        "banker"
    )
    assert formula.break_even([1 - c]).subs("d", 8) == 1 - odds.player / odds.banker
    for pays in ([1], [0.95 * c]):
        with pytest.raises(InputError):
            formula.break_even(pays)


@pytest.mark.parametrize("replacement", [False, True])
def test_the_polynomial_in_ten_counts(replacement):
    cards = random.Random(2).choices(reference.VALUES, k=9)
    counts = {
        sympy.Symbol(f"n{v}"): sympy.S(cards.count(x)) for v, x in enumerate(reference.VALUES)
    }
    edge = exact.polynomial("ez-banker", replacement=replacement).xreplace(counts)
    assert edge == reference.house_edge(Bet.load("ez-banker"), cards, replacement)


@pytest.mark.parametrize(
    ("positions", "groups"), [([1], None), ([5], None), ([2, 6], ["9 6", "3"])]
)
def test_foresight_against_every_ordering(positions, groups):
    cards = ["T", "T", "5", "9", "6", "3", "2"]
    group_of = {"9": 0, "6": 0, "3": 1}.get if groups else str
    won, orders = {}, list(permutations(cards))
    for order in orders:
        result = reference.winner(*reference.play(order))
        pays = {"banker": (Fraction(19, 20), -1, -1), "player": (-1, 1, -1), "tie": (0, 0, 8)}[
            result
        ]
        seen = tuple(group_of(order[place - 1]) for place in positions)
        won[seen] = [a + b for a, b in zip(won.get(seen, (0, 0, 0)), pays, strict=True)]
    found = exact.foresight(positions, Shoe.parse(cards), groups=groups)
    assert found.gain == Fraction(sum(max(0, *each) for each in won.values()), len(orders))
    assert (len(found.cases), sum(case.probability for case in found.cases)) == (len(won), 1)


@pytest.mark.parametrize(
    ("positions", "groups"),
    [(7, None), ([], None), (1, ["6 7", "7"]), (1, ["K"]), (1, ["9h"]), (range(1, 6), None)],
)
def test_bad_foresight(positions, groups):
    with pytest.raises(InputError):
        exact.foresight(positions, groups=groups)


@pytest.mark.parametrize(
    ("condition", "warned"),
    [
        ("player.first.value in [9, 10]", True),
        ("tie and count(cards.values, 10) == 0", True),
        ("sum(player.cards.values) == 10", False),
        ("player.first.value + player.second.value == 10", False),
    ],
)
def test_ten_as_a_value_draws_a_warning(condition, warned, recwarn):
    assert any("worth 0" in text for text in exact.sheet(bet_on(condition)).warnings) is warned
    assert any("worth 0" in str(each.message) for each in recwarn) is warned


@pytest.mark.parametrize(
    "command",
    [
        ["odds", "--given", TEN_AS_A_VALUE],
        ["grid", "--rows", TEN_AS_A_VALUE],
        ["grid", "--rows", "size", "--of", TEN_AS_A_VALUE],
        ["odds", "--bet", "mine.toml"],
        ["sheet", "mine.toml"],
        ["formula", "mine.toml"],
        ["simulate", "mine.toml", "--perfect", "--shoes", 10],
    ],
    ids=lambda command: command[0],
)
def test_every_command_warns_of_it_once(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.toml").write_text(f'[[line]]\nwhen = "{TEN_AS_A_VALUE}"\npays = 1')
    said = run(*command, "--format", "json").stderr
    assert said.startswith(f"Warning: '{TEN_AS_A_VALUE}' compares") and said.count("worth 0") == 1


def test_a_sheet_reports_each_shoe_that_it_prices():
    reports = []
    sheet = exact.sheet("player-pair", progress=reports.append)
    shoes = len(sheet.house_edge_by_decks) + len(sheet.effects_of_removal)
    assert [(x.done, x.total) for x in reports] == [(n + 1, shoes) for n in range(shoes)]
