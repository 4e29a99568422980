"""What a new user types: amounts with commas, shares with no % sign, and bets out of place."""

import json
import shlex

import pytest
from click.testing import CliRunner

from exact.cli.group import cli

METER = """
[parameters]
meter = 10
[[line]]
when = "tie and player.total == 0"
wins = "meter / 100"
"""


@pytest.fixture(autouse=True)
def _progressive_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "meter.toml").write_text(METER)


def output(line):
    result = CliRunner().invoke(cli, [*shlex.split(line), "--format", "json"])
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def refusal(line):
    result = CliRunner().invoke(cli, shlex.split(line))
    assert result.exit_code == 2
    return result.stderr


@pytest.mark.parametrize(
    "line",
    [
        "layout banker=50,000 tie=1,250.50",
        "risk player=1,000 --coups 1,000 --bankroll 10,000 --goal 5,000 --result -2,000",
        "sheet meter.toml --set meter=500,000 --reseed 1,000 --contribution 20%",
    ],
)
def test_grouped_thousands_mean_the_same(line):
    assert output(line) == output(line.replace(",", ""))


@pytest.mark.parametrize(
    "amount", ["1,5", "1,50", "0,500", "1,0000", "1000,000", "1.000,5", ",500"]
)
def test_other_commas_are_not_guessed_at(amount):
    assert amount in refusal(f"layout banker={amount}")
    assert amount in refusal(f"risk banker --coups 5 --bankroll {amount}")
    assert amount in refusal(f"sheet meter.toml --set meter={amount}")


@pytest.mark.parametrize(
    "line",
    [
        "risk banker --coups 5 --rolling",
        "risk banker --coups 5 --rebate",
        "sheet meter.toml --reseed 100 --contribution",
    ],
)
def test_a_large_bare_share_needs_its_sign(line):
    assert "Write 0.9% or 90%" in refusal(f"{line} 0.9")
    assert output(f"{line} 90%") == output(f"{line} 9/10")
    assert output(f"{line} 0.009") == output(f"{line} 0.9%")


def test_a_long_run_return_above_the_stakes_is_warned_of():
    line = "sheet meter.toml --reseed 10000 --contribution"
    assert output(f"{line} 20%")["warnings"] == []
    [warning] = output(f"{line} 60%")["warnings"]
    assert warning.startswith("The long-run return is 118.")


@pytest.mark.parametrize("slip", ["--bet tie", "--bet=tie", ""])
@pytest.mark.parametrize(
    "command", ["protect", "sheet", "risk", "layout", "count", "simulate", "formula"]
)
def test_a_slip_is_answered_with_the_commands_examples(command, slip):
    assert f"Examples:\n  exact {command} " in refusal(f"{command} {slip}")


def test_a_stray_argument_is_named_and_the_right_way_shown():
    said = refusal("odds banker")
    assert "extra argument (banker)" in said and "--bet dragon-7" in said
