"""Whether the bets of a log were paid right, and what they won."""

from fractions import Fraction

import pytest

import exact
from tests import reference
from tests.helpers import fraction, refused, run
from tests.logs.audit.made import fair_shoes, log_of, summary
from tests.logs.helpers import opened
from tests.made_logs import as_csv

BANKER, PLAYER, TIE = ("K 2", "4 5"), ("9 K", "2 3"), ("8 K", "5 3")
COLUMNS = {"bet": "on", "stake": "amount", "net": "paid"}
RETURNED = {"bet": "on", "stake": "amount", "returned": "paid"}


def bets_log(*rows):
    """Each row is a coup, then the bet, the stake and the pay. Each has a shoe to itself."""
    cells = [[shoe, *coup, *wager] for shoe, (coup, *wager) in enumerate(rows, 1)]
    return as_csv([["shoe", "player", "banker", "on", "amount", "paid"], *cells])


def audited(text, columns=COLUMNS, card_order=None, **options):
    log = exact.read_log(opened(text), columns=columns, card_order=card_order)
    return exact.track(log, **options).summary


def wrong(*rows, **options):
    return [problem.coup for problem in audited(bets_log(*rows), **options).problems]


def reference_net(bet, player, banker):
    words = reference.words(player, banker)
    lines = exact.Bet.load(bet).lines
    return next((line.pays for line in lines if reference.evaluate(line.when, words)), -1)


@pytest.mark.parametrize("bet", ["banker", "tie", "dragon-bonus-banker", "perfect-pair"])
def test_just_the_wrong_pays_are_listed(bet):
    coups = [coup for shoe in fair_shoes(3) for coup in shoe]
    nets = [20 * reference_net(bet, *coup) + (at % 50 == 7) for at, coup in enumerate(coups)]
    paid = iter(nets)
    text = log_of(fair_shoes(3), COLUMNS.values(), lambda *_: [bet, 20, next(paid)])
    found = summary(text, status=1, **COLUMNS)
    assert [problem["coup"] for problem in found["problems"]] == list(range(8, len(coups), 50))
    assert fraction(found["winnings"][bet]["actual"]) == sum(nets)
    assert fraction(found["winnings"][bet]["staked"]) == 20 * len(coups)


def test_the_message_gives_both_amounts():
    (problem,) = audited(bets_log((BANKER, "Banker", "$100", "100"))).problems
    assert problem.message == "Banker was paid wrongly (100 on Banker netted 100, but 95 is due)."
    (problem,) = audited(bets_log((TIE, "B", 10, "")), RETURNED).problems
    assert problem.message.endswith("(10 on Banker returned 0, but 10 is due).")


def test_amounts_returned():
    rows = [(BANKER, "B", 100, 195), (PLAYER, "B", 100, 0), (PLAYER, "B", 9, ""), (TIE, "庄", 5, 5)]
    assert wrong(*rows, (BANKER, "banker bet", 100, 95), columns=RETURNED) == [5]


def test_commission_rounded_to_a_chip():
    rows = [(BANKER, "banker", 13, paid) for paid in (12.35, 12.25, 12.5, 12, 12.75, 12.3, 13)]
    assert wrong(*rows, chip="0.25") == [4, 5, 6, 7]
    assert wrong(*rows) == [2, 3, 4, 5, 6, 7]
    assert "chip=0.25" in audited(bets_log(*rows)).warnings[0]
    assert wrong((PLAYER, "player", 7, 5), (PLAYER, "banker", 7, -5), chip=5) == [1, 2]
    assert wrong((BANKER, "banker", 100, 96), (BANKER, "banker", 100, 94), chip=1) == [1, 2]
    assert wrong((BANKER, "banker", 12.5, 11.5), (BANKER, "banker", 12.5, 12), chip=1) == []


def test_the_decimal_mark_is_that_of_the_whole_log():
    rows = [(BANKER, "banker", "1.250", "1.187,50"), (BANKER, "banker", "12,5", "11,875")]
    assert wrong(*rows) == []
    assert wrong((BANKER, "banker", "1,250", "1,187.50"), (BANKER, "banker", 12.5, 11.875)) == []


def test_a_misnamed_column_of_pays_is_pointed_out():
    text = bets_log((BANKER, "B", 100, 195), (PLAYER, "B", 100, 0), (TIE, "B", 5, 5))
    assert "'returned'" in audited(text).warnings[0]
    assert audited(text, RETURNED).warnings == ()


@pytest.mark.parametrize(
    "rows",
    [
        [(BANKER, "B", 100, 195)],
        [(BANKER, "B", 3, 3 * 1.95)],
        [(BANKER, "B", 20, 39), *[(PLAYER, "B", 20, -20)] * 3],  # the stake is in wins alone
        [(("2d 3c", "9s Kh"), "multiplier-player", 10, 0)],  # and a fee was paid
    ],
)
def test_pays_that_are_all_out_by_the_stake(rows):
    (warning,) = audited(bets_log(*rows)).warnings
    assert warning.startswith("Most wrong pays") and "{'returned': 'paid'}" in warning


def test_other_wrong_pays_get_no_such_hint():
    assert audited(bets_log((BANKER, "B", 100, 195), (BANKER, "B", 100, 100))).warnings == ()
    (warning,) = audited(bets_log((BANKER, "B", 100, 95)), RETURNED).warnings
    assert "{'net': 'paid'}" in warning


def test_a_programs_floats_are_not_wrong_pays():
    assert wrong((BANKER, "banker", 3, 3 * 0.95), (BANKER, "banker", 3, 2.849999)) == [2]


def test_the_chosen_pays_and_variants_apply():
    assert wrong((BANKER, "Banker", 100, 96), (TIE, "tie", 1, 9), commission="4%", tie_pays=9) == []
    findings = audited(bets_log((BANKER, "Banker", 100, 100)), bets=["ez-banker", "dragon-7"])
    assert (findings.causes, list(findings.winnings)) == ({}, ["ez-banker"])


@pytest.mark.parametrize("name", ["Banker 9", "Banker natural", "Tie 8", "Player total"])
def test_a_side_bet_that_names_a_side_is_not_its_main_bet(name):
    findings = audited(bets_log((BANKER, name, 10, 70)))
    assert not findings.winnings.keys() & {"banker", "player", "tie"}


def test_several_rows_for_one_coup():
    rows = [[1, *BANKER, "banker", 20, 19], [1, *BANKER, "tie", 5, 1], [1, "", "", "P", 1, -1]]
    rows = [["coup", "player", "banker", "on", "amount", "paid"], *rows, [2, *TIE, "T", 1, 8]]
    findings = audited(as_csv(rows))
    assert [(problem.coup, problem.line) for problem in findings.problems] == [(1, 3)]
    assert (findings.coups, list(findings.winnings)) == (2, ["banker", "tie", "player"])
    assert findings.warnings == ()
    unnumbered = audited(as_csv(row[1:] for row in rows))
    assert (unnumbered.coups, unnumbered.winnings) == (2, findings.winnings)


def test_a_column_of_stakes_for_each_bet():
    header = ["player", "banker", "bet_banker", "Tie stake", "x", "y", "all"]
    rows = [[*BANKER, 20, 5, 19, -5, 14], [*TIE, "", 5, "", 40, 40], [*PLAYER, 20, 5, -20, 5, -15]]
    text = as_csv([header, *rows, [*PLAYER, 0, "", 0, "", 0]])
    for net in ("x,y", "all"):
        findings = audited(text, {"stake": "bet_banker,Tie stake", "net": net})
        assert [problem.coup for problem in findings.problems] == [3]
        assert sum(each.actual for each in findings.winnings.values()) == 39


def test_a_stake_column_alone_needs_one_bet():
    text = bets_log((BANKER, "", 20, ""))
    assert audited(text, {"stake": "amount"}, bets="banker").winnings["banker"].actual == 19
    assert "--column bet=" in refused("track", "-", "--column", "stake=amount", stdin=text)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--column bet=on --column stake=amount,paid", "as many of each"),
        ("--chip 1 --column stake=", "--chip is for checking pays"),
        ("--chip 0 --column bet=on --column stake=amount", "above 0"),
    ],
)
def test_refusals(options, words):
    assert words in refused("track", "-", *options.split(), stdin=bets_log((TIE, "tie", 1, 8)))


def test_random_pays_are_held_to_what_is_possible():
    coup = ("9s Kh", "2d 3c")
    rows = [(coup, "multiplier-player", 10, paid) for paid in (8, 18, 238, 68, 10)]
    findings = audited(bets_log(*rows))
    assert [problem.coup for problem in findings.problems] == [4, 5]  # 7 is no product of two
    assert "amounts from 8 to 638" in findings.problems[0].message
    lost = (("2d 3c", "9s Kh"), "multiplier-player", 10)
    assert wrong((*lost, 0), (coup, "multiplier-player", 10, 20), (*lost, 5), columns=RETURNED) == [
        3
    ]


def test_whether_the_fee_is_returned_is_settled_once():
    """A push with its fee charged twice looks like a push in a log that nets the fee."""
    push, won = (("8s Kh", "5d 3c"), "multiplier-player", 10), (("9s Kh", "2d 3c"), "P", 10, 20)
    lost = (("2d 3c", "9s Kh"), "multiplier-player", 10)
    assert wrong((*lost, 0), (*push, 10), won, (*push, 8), (*lost, 0), columns=RETURNED) == [4]
    assert wrong((*lost, -2), (*push, 10), won, (*push, 8), (*lost, -2), columns=RETURNED) == [2]


def test_in_seven_up_the_main_bets_are_that_games_own():
    on_7, tie_on_7, on_9 = ("7 9", "K 7"), ("7 K", "Q 7"), ("7 K", "Q 9")
    rows = [(on_7, "Banker", 5, 9), (tie_on_7, "Tie", 1, 9), (("7 A", "Q 8"), "Tie", 1, 7)]
    rows += [(on_9, "Banker", 20, 20), (on_9, "Banker", 20, 19), (("7 A", "Q 8"), "Tie", 1, 8)]
    for game in ({"bets": "seven-up-player"}, {"tableau": exact.Tableau(player_starts_with="7")}):
        assert wrong(*rows, **game) == [5, 6]


@pytest.mark.parametrize("pays", [12, 15])
def test_super_6_is_the_side_bet_at_the_pays_that_the_log_shows(pays):
    six = ("K 4 K", "3 3")
    rows = [(PLAYER, "Super 6", 5, -5), *[(six, "Super Six", 5, 5 * pays)] * 2]
    findings = audited(bets_log(*rows, (six, "Super 6", 5, 5 * (27 - pays))))
    assert [problem.coup for problem in findings.problems] == [4]
    assert findings.notes == (f"Super 6 is judged at {pays} to 1.",)
    assert wrong(*rows, bets="super-6") == ([] if pays == 12 else [2, 3])


def test_a_bet_that_can_lose_more_than_its_stake():
    bet = exact.Bet("Heavy", [exact.Line("Won", "banker.wins", 2), exact.Line("Lost", "tie", -5)])
    rows = [(TIE, "heavy", 10, -50), (PLAYER, "heavy", 10, -10), (TIE, "heavy", 10, -10)]
    assert wrong(*rows, bets=bet) == [3]
    assert wrong((TIE, "heavy", 10, -40), (TIE, "heavy", 10, 0), bets=bet, columns=RETURNED) == [2]
    total = audited(bets_log(*rows[:2]), bets=bet).total_winnings
    assert (total.actual, total.chance_at_least) == (-60, 1 - exact.odds().tie ** 2)


def test_a_bet_that_is_not_offered_is_handed_back():
    rows = [(PLAYER, "insurance-player", 10, 0), (PLAYER, "insurance-player", 10, 20)]
    findings = audited(bets_log(*rows, (("2 K 6", "7 K"), "insurance-player", 10, 40)))
    (problem,) = findings.problems
    assert problem.coup == 2 and "not offered in this coup" in problem.message
    assert findings.winnings["insurance-player"].bets == 1


def test_what_cannot_be_checked_is_said(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.toml").write_text('[[line]]\nwhen = "tie"\npays = 1')
    rows = [(TIE, "mine.toml", 1, 5), (TIE, "perfect-pair", 1, 5), (TIE, "tie", 1, "")]
    findings = audited(bets_log(*rows, (TIE, "", 1, 5)))
    unknown, unnamed, unsettled, blank = findings.warnings
    assert findings.causes == {}
    assert "'mine.toml'" in unknown and "suits" in unsettled and "blank" in blank
    assert "does not say what the stake is on" in unnamed


def test_amounts_that_cannot_be_read_are_problems():
    rows = [(TIE, "tie", "lots", 8), (TIE, "tie", -1, 8), (TIE, "tie", 1, "won"), (TIE, "", "", 8)]
    assert wrong(*rows, (TIE, "no bet", "", "")) == [1, 2, 3, 4]


def test_with_the_order_lost_only_what_it_cannot_change_is_checked():
    """Player's pair is 2 2 with an ace drawn, or there is none: both orders are legal."""
    coup = ("A 2 2", "7 K")
    rows = [(coup, "player-pair", 1, 11), (coup, "player-pair", 1, -1), (coup, "big", 1, -1)]
    findings = audited(bets_log(*rows), card_order="lost")
    assert [problem.coup for problem in findings.problems] == [3]
    assert findings.warnings[0].startswith("2 bets went unchecked")


def test_main_bets_are_settled_by_a_result_alone():
    rows = [[*TIE, "T", "tie", 1, 8], ["", "", "B", "banker", 20, 19], ["", "", "P", "tie", 1, 8]]
    findings = audited(as_csv([["player", "banker", "result", "on", "amount", "paid"], *rows]))
    assert findings.causes == {"No cards are logged": 2, "Tie was paid wrongly": 1}


def test_expected_win_is_from_each_coups_exact_edge():
    bet = "multiplier-player"
    text = log_of([fair_shoes(1)[0][:6]], COLUMNS.values(), lambda *_: [bet, 10, -12])
    winnings = audited(text).winnings[bet]
    prices = [coup.odds.bets[bet] for coup in exact.track(opened(text), bets=bet)]
    expected = -12 * sum(price.house_edge for price in prices)
    assert abs(Fraction(winnings.expected.value) - expected) <= winnings.expected.error < 1e-9
    variance = 144 * sum(price.variance for price in prices)
    assert winnings.standard_deviation.value == pytest.approx(float(variance) ** 0.5, rel=1e-12)


def staked(shoes, bet, stake_after):
    """`stake_after` gives the stake from the earlier coups of the shoe."""
    stakes = iter([stake_after(shoe[:at]) for shoe in shoes for at in range(len(shoe))])
    return log_of(shoes, ["on", "amount"], lambda *_: [bet, next(stakes)])


def counter(coups):
    cards = [card[0] for player, banker in coups for card in player + banker]
    count = 2 * sum(rank in "89" for rank in cards) - sum(rank in "4567" for rank in cards)
    return 100 if 52 * count / (416 - len(cards)) >= 4 else 0


def doubler(coups):
    losses = 0
    for coup in coups:
        losses = 0 if reference.winner(*coup) == "banker" else losses + 1
    return 2 ** min(losses, 8)


def test_a_counter_shows():
    text = staked(fair_shoes(40), "dragon-7", counter)
    winnings = audited(text, {"bet": "on", "stake": "amount"}).winnings["dragon-7"]
    assert winnings.follows_edge
    assert winnings.edge_as_staked.value < 0 < winnings.edge_of_coups.value
    said = run("track", "-", "--summary", "--column=bet=on", "--column=stake=amount", stdin=text)
    assert "Stakes on Dragon 7 rose with the edge" in said.stdout
    assert "Stakes that follow the edge" in said.stdout


@pytest.mark.slow
@pytest.mark.parametrize("bet", ["banker", "dragon-7", "player-pair"])
@pytest.mark.parametrize("system", [doubler, lambda coups: 1 + len(coups), lambda coups: 5])
def test_other_ways_to_stake_do_not(bet, system):
    findings = audited(staked(fair_shoes(60), bet, system), {"bet": "on", "stake": "amount"})
    assert not findings.winnings[bet].follows_edge
    assert "Edge as staked" not in exact.render(findings)


@pytest.mark.parametrize(
    ("cell", "amount"),
    {
        "1,234.50": "1234.5",
        "1.234,50": "1234.5",
        "1 000": "1000",
        "0,950": "0.95",
        "−5": "-5",
        "$-5": "-5",
        "+ 5 USD": "5",
        "5-": "-5",
        "1e+06": "1000000",
        "19/20": "0.95",
        "1,23,4": None,
        "1e999": None,
        "1/0": None,
        "5%": None,
        "--5": None,
    }.items(),
)
def test_money(cell, amount):
    findings = audited(bets_log((BANKER, "P", 1, cell)))
    assert ("A cell cannot be read" in findings.causes) == (amount is None)
    assert amount is None or findings.total_winnings.actual == Fraction(amount)
