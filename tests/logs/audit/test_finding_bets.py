"""Bets in a list within each coup are checked, and bets that are not checked are warned of."""

import json
import pickle
import sqlite3
from contextlib import closing

import pytest

import exact
from exact import InputError
from tests.helpers import fraction, run
from tests.logs.audit.made import fair_shoes, summary
from tests.logs.audit.test_pays import BANKER, PLAYER, TIE, audited, bets_log, reference_net
from tests.logs.helpers import opened
from tests.made_logs import as_csv

NAMED = {"bet": "bets.bet", "stake": "bets.stake", "net": "bets.net"}


def round_of(coup, **more):
    return {"player": coup[0].split(), "banker": coup[1].split(), **more}


def nested(*rounds):
    return json.dumps({"rounds": rounds})


def bet(name, stake, net):
    return {"bet": name, "stake": stake, "net": net}


ROUNDS = [
    round_of(BANKER, bets=[bet("Banker", 20, 19), bet("Tie", 5, -5)]),
    round_of(PLAYER, bets=[]),
    round_of(TIE, bets=[bet("Player", 10, 0), bet("Tie", 2.5, 22)]),
    round_of(PLAYER),
]


@pytest.mark.parametrize("columns", [{}, NAMED, {"net": "Bets.Net"}, {"stake": "stake"}])
def test_just_the_wrong_pays_in_lists_are_found(columns):
    rounds, won = [], 0
    for at, (player, banker) in enumerate(fair_shoes(1)[0]):
        names = ["banker", "tie", "player-pair"][: at % 4]
        bets = [bet(name, 20, float(20 * reference_net(name, player, banker))) for name in names]
        if at in (7, 50):
            bets[1]["net"] += 1
        won += sum(each["net"] for each in bets)
        rounds.append({"player": player, "banker": banker, "bets": bets})
    found = summary(nested(*rounds), status=1, **columns)
    assert [(x["coup"], x["cause"]) for x in found["problems"]] == [
        (8, "Tie was paid wrongly"),
        (51, "Tie was paid wrongly"),
    ]
    assert sum(fraction(each["actual"]) for each in found["winnings"].values()) == won
    assert found["warnings"] == [] and "the stake in bets.stake" in found["layout"]


@pytest.mark.parametrize(
    "source",
    [
        ROUNDS,
        "\n".join(map(json.dumps, ROUNDS)),
        json.dumps({"shoes": [{"id": 1, "rounds": ROUNDS}]}),
        as_csv(
            [["player", "banker", "bets"]]
            + [[*(json.dumps(x.get(key)) for key in ("player", "banker", "bets"))] for x in ROUNDS]
        ),
    ],
    ids=["python", "lines", "shoes", "csv"],
)
def test_lists_of_bets_in_any_format(source):
    findings = pickle.loads(pickle.dumps(exact.track(opened(source)))).summary
    (problem,) = findings.problems
    assert problem.message.endswith("(2.5 on Tie netted 22, but 20 is due).")
    assert (problem.coup, findings.warnings) == (3, ())


@pytest.mark.slow
def test_lists_of_bets_in_frames():
    frame = pytest.importorskip("pandas").DataFrame(ROUNDS)
    test_lists_of_bets_in_any_format(frame)
    test_lists_of_bets_in_any_format(frame.to_parquet())


def database(path, **tables):
    with closing(sqlite3.connect(path)) as connection, connection:
        for name, row in tables.items():
            connection.execute(f"CREATE TABLE {name} ({', '.join(row)})")
            connection.execute(f"INSERT INTO {name} VALUES (:{', :'.join(row)})", row)
    return path


@pytest.mark.parametrize(
    ("fields", "pays"),
    [
        ("type amount profit", (19, -20, 20)),
        ("betType betAmount payout", (19, -20, 20)),  # no amount returned is negative
        ("side bet returned", (39, 0, 40)),
    ],
)
def test_other_names_of_fields(fields, pays):
    bets = zip(["banker", "player", "banker"], [20] * 3, pays, strict=True)
    records = [dict(zip(fields.split(), each, strict=True)) | {"bet_id": 7} for each in bets]
    findings = audited(nested(round_of(BANKER, wagers=records)), None)
    assert (findings.causes, findings.warnings) == ({"Banker was paid wrongly": 1}, ())


def test_a_pay_that_may_have_the_stake_in_it_is_not_guessed_at():
    text = nested(round_of(BANKER, bets=[{"bet": "banker", "stake": 20, "payout": 40}]))
    (warning,) = audited(text, None).warnings
    assert "not checked" in warning and "'bets.payout'" in warning and "returned" in warning
    assert audited(text, {"returned": "bets.payout"}).causes == {"Banker was paid wrongly": 1}


def test_one_pay_for_a_list_of_stakes():
    stakes = [{"bet": "banker", "stake": 20}, {"bet": "tie", "stake": 5}]
    rounds = [round_of(BANKER, bets=stakes, net=net) for net in (14, 19)]
    text = nested(*rounds, round_of(TIE, bets=[], net=3))
    for columns in (None, {"stake": "bets.stake", "net": "net"}):
        assert [problem.coup for problem in audited(text, columns).problems] == [2, 3]


def test_several_lists():
    text = nested(round_of(BANKER, bets=[bet("B", 20, 19)], side_bets=[bet("Lucky 6", 1, 12)]))
    assert audited(text, None).causes == {"Lucky 6 was paid wrongly": 1}
    (warning,) = audited(text, NAMED).warnings
    assert "'side_bets.stake'" in warning


@pytest.mark.parametrize("bets", ["lots", [3], [{"on": "tie", "amount": 1, "won": 9}]])
def test_a_list_that_cannot_be_read_is_a_problem(bets):
    text = nested(*[round_of(BANKER, bets=[bet("B", 20, 19)])] * 2, round_of(TIE, bets=bets))
    assert audited(text, NAMED).causes == {"A cell cannot be read": 1}


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ({"stake": "bets.stak"}, "no column or field 'bets.stak'. Did you mean 'bets.stake'"),
        ({"stake": "total", "net": "bets.net"}, "in the same list"),
        ({"stake": "total.stake"}, "no column or field 'total.stake'"),
    ],
)
def test_refusals(columns, words):
    with pytest.raises(InputError, match=words):
        audited(nested(*(each | {"total": 1} for each in ROUNDS)), columns)


@pytest.mark.parametrize("flags", [[], ["--summary"]])
def test_no_all_clear_is_given_while_pays_go_unchecked(flags):
    paid = {"Banker": 40, "Tie": 0}
    bets = [{"type": name, "amount": 20, "payout": pay} for name, pay in paid.items()]
    text = nested(round_of(BANKER, bets=bets))
    said = " ".join(run("track", "-", *flags, stdin=text).stdout.split())
    assert "No problems in 1 coup, but not all could be checked: see the warning." in said
    assert "Give --column net=bets.payout or --column returned=bets.payout" in said
    assert audited(text, {"returned": "bets.payout"}).causes == {"Banker was paid wrongly": 1}


@pytest.mark.slow
def test_bets_that_first_come_late():
    quiet = [round_of(PLAYER, shoe=shoe) for shoe in range(1100)]
    late = round_of(BANKER, shoe="last", bets=[bet("B", 20, 20)])
    with pytest.raises(InputError, match="the field 'bets' is in none of the first records"):
        audited(nested(*quiet, late), None)
    text = nested(*(each | {"bets": []} for each in quiet), late)
    assert "Pays were not checked" in audited(text, None).warnings[0]
    assert audited(text, NAMED).causes == {"Banker was paid wrongly": 1}


@pytest.mark.parametrize(
    "more",
    [
        {"on": "banker", "amount": "$20", "won": 20},
        {"payout": 40},
        {"stake": "20 chips"},
        {"bet": {"type": "banker", "amount": 20, "win": 20}},
        {"bets": [["banker", 20, 20]]},
        {"bets": "banker:20:20"},
        {"bets": [{"b": "banker", "s": 20, "n": 20}]},
        {"seats": [{"seat": 1, "bets": [bet("banker", 20, 20)]}]},
    ],
    ids=str,
)
def test_unchecked_bets_draw_a_warning(more):
    (warning,) = audited(nested(round_of(BANKER, **more)), None).warnings
    assert warning.startswith("Pays were not checked") and next(iter(more)) in warning


@pytest.mark.parametrize(
    ("more", "won"),
    [
        ({"Banker bet": 20}, 19),
        ({"下注": "庄", "金额": 20}, 19),
        ({"bets": {"banker": 20, "tie": 5}}, 14),
        ({"bet": "banker", "stake": 20, "net": 19}, 19),
        ({"on": "banker", "amount": "$20", "won": 39}, 19),
        ({"bet": {"type": "banker", "amount": 20, "win": 19}}, 19),
        ({"banker_bet": 20, "banker_net": 19, "tie_bet": 5, "tie_net": -5}, 14),
    ],
    ids=str,
)
def test_bets_under_plain_headings_need_no_option(more, won):
    findings = audited(nested(round_of(BANKER, **more)), None)
    assert (findings.total_winnings.actual, findings.causes, findings.warnings) == (won, {}, ())


def test_plain_columns_that_are_empty_at_first():
    rows = [[shoe, *PLAYER, "", "", ""] for shoe in range(1100)] + [["z", *BANKER, "B", 20, 20]]
    text = as_csv([["shoe", "player", "banker", "bet", "stake", "net"], *rows])
    assert audited(text, None).causes == {"Banker was paid wrongly": 1}


@pytest.mark.parametrize(
    "more", [{"min_bet": 5}, {"banker_win": 1}, {"type": "tie game"}, {"balance": 900}], ids=str
)
def test_other_columns_do_not(more):
    warnings = audited(nested(round_of(BANKER, **more)), None).warnings
    assert [warning for warning in warnings if "Pays" in warning] == []


def test_bets_can_be_left_unread():
    text = bets_log((BANKER, "banker", 20, 20), (BANKER, "tie", 5, -5))
    assert summary(text, status=1)["causes"] == {"Banker was paid wrongly": 1}
    assert summary(text, stake="").items() >= {"warnings": [], "winnings": {}}.items()
    assert fraction(summary(text, net="")["total_winnings"]["actual"]) == 14


def test_bets_apart_from_their_coups(tmp_path):
    bets = [{"round": 1, **bet("banker", 20, 20)}]
    text = json.dumps({"rounds": [round_of(BANKER, id=1)], "ledger": bets})
    assert "not checked in the list 'ledger'" in audited(text, None).warnings[0]
    path = database(tmp_path / "log.db", rounds={"player": "K 2", "banker": "4 5"}, ledger=bets[0])
    assert "not checked in the table 'ledger'" in exact.track(path).warnings[0]


def test_coups_that_were_read_before_keep_their_bets():
    findings = exact.track(list(exact.read_log(ROUNDS))).summary
    assert (findings.causes, findings.warnings) == ({"Tie was paid wrongly": 1}, ())


def test_a_key_twice_in_a_cell_is_never_taken_at_its_last_value(tmp_path):
    twice = '{"bet": "B", "stake": 20, "net": 99, "net": 19}'
    rows = [[*BANKER, json.dumps([bet("B", 20, 19)])], [*TIE, f"[{twice}]"]]
    text = as_csv([["player", "banker", "bets"], *rows])
    assert audited(text, None).causes == {"A cell cannot be read": 1}
    path = database(tmp_path / "log.db", rounds={"player": "8 K", "banker": "5 3", "play": twice})
    with pytest.raises(InputError, match="the key 'net' twice"):
        exact.track(path)
