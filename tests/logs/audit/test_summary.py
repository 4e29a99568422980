"""The findings without the rows, and the winner in them."""

import pickle

import pytest

import exact
from tests import reference
from tests.helpers import run, run_json
from tests.logs.audit.made import fair_shoes, log_of, summary
from tests.logs.helpers import tracked

LOG = "player,banker,result\nK 9,4 3,P\n10 6,10 5,P\n,,B\n9 3 6,J 7,B\n,,\nQ 8,9 9,T\nA 8,J J,P\n"


def test_it_is_the_report_without_the_rows():
    whole = run_json("track", "-", stdin=LOG, status=1)
    assert len(whole.pop("coups")) == whole["coups_read"]
    assert summary(LOG, status=1) == whole | {"problems_not_listed": 0}


@pytest.mark.parametrize("format", ["table", "csv", "markdown", "html"])
def test_every_format(format):
    text = run("track", "-", "--summary", "--format", format, stdin=LOG, status=1).stdout
    assert "Banker stood on 5" in text and "45.8597" not in text
    assert ("Cards worth 9" in text) == (format == "csv")  # for reading, passes are one line


@pytest.mark.slow
def test_a_workbook_and_a_plot(tmp_path):
    files = [tmp_path / "audit.xlsx", tmp_path / "edges.svg"]
    run("track", "-", "--summary", "--out", files[0], "--plot", files[1], stdin=LOG, status=1)
    assert all(file.stat().st_size for file in files)


def test_the_total_and_the_findings_come_first():
    text = "player,banker,bet,stake,net\nK 9,4 3,P,5,5\n10 6,10 5,P,5,5\n"
    said = run("track", "-", "--summary", stdin=text, status=1).stdout
    parts = ["Total winnings", "Problems in 1 of 2", "Coup 2, line 3", "Nothing is suspect"]
    assert sorted(parts, key=said.index) == parts


def test_only_the_first_problems_are_kept_and_no_cards_bury_none(monkeypatch):
    monkeypatch.setattr("exact.logs.track.MOST_PROBLEMS", 1)
    findings = tracked(LOG).summary
    assert [problem.coup for problem in findings.problems] == [2, 3]
    assert findings.problems_not_listed == sum(findings.causes.values()) - 2 > 0
    assert len(tracked(LOG).problems) == sum(findings.causes.values())
    assert run_json("track", "-", stdin=LOG, status=1)["problems"][-1]["coup"] == 4
    assert "Coup 4, line 5, Player 9 3 6" in run("track", "-", stdin=LOG, status=1).stdout


def test_findings_can_be_pickled():
    findings = tracked(LOG).summary
    assert pickle.loads(pickle.dumps(findings)).fairness == findings.fairness


def test_the_winner_is_by_the_cards_or_else_as_logged():
    (shoe,) = fair_shoes(1)
    winners = [reference.winner(*coup) for coup in shoe]
    assert tracked(log_of([shoe])).to_dict()["winner"] == [*winners, ""]
    rows = run_json("track", "-", stdin=LOG, status=1)["coups"]
    assert [row["winner"] for row in rows[:4]] == ["player", "player", "banker", "player"]
    assert [coup.winner for coup in tracked(LOG)] == [row["winner"] for row in rows]


def test_cells_not_reached():
    missed = exact.track([("A 2 8", "K 3"), ("K 6", "2 2 5"), ("K 9", "2 3")]).summary
    assert len(missed.cells_not_reached) == 86
    assert exact.TableauCell(3, 8) not in missed.cells_not_reached
    assert exact.TableauCell(4, None) not in missed.cells_not_reached
