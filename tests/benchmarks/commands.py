"""Whole commands, as multiples of a whole `exact odds` run; and bets that read suits."""

import tempfile
from functools import partial
from pathlib import Path

import exact
from tests.benchmarks.measure import (
    beside_odds,
    command,
    fastest,
    fastest_runs,
    peak_megabytes,
    python,
    show,
)

FLUSHES_WITH_A_PAIR = (
    "same(player.cards.suits) and same(banker.cards.suits) and pattern(cards.ranks) == '2'"
)

_FIRST_EVALUATION = """
import time, exact
shoe = exact.Shoe.decks(8).without("Kh 9s 9s 2d")
exact.house_edge
start = time.process_time()
exact.house_edge({!r}, shoe)
print(time.process_time() - start)
"""


def whole_runs():
    jobs = partial(command, "odds"), partial(python, "-c", "import numpy")
    odds, numpy = fastest_runs(*jobs, rounds=15)
    show("exact odds", odds.seconds, ("import numpy", numpy.seconds), 2, odds.megabytes)
    check = exact.check_tables()
    figures = check.agree + check.known_differences + check.unexplained
    targets = {"chemin": None, "sheet dragon-bonus-player": None, "bets": 4}
    targets["tables --check"] = round(10 * figures / 1000, 1)
    for line, target in targets.items():
        beside_odds(f"exact {line}", partial(command, *line.split()), target)


def _first_evaluation(bet):
    run = python("-c", _FIRST_EVALUATION.format(bet))
    return run._replace(seconds=float(run.output))


def first_evaluations():
    for bet, reads in (
        ("dragon-bonus-player", "values"),
        ("tiger-pair", "four ranks"),
        ("lucky-match", "six ranks"),
        ("lucky-8-player", "six suits"),
        ("contrast-bonus", "six colours"),
    ):
        beside_odds(f"{bet} ({reads})", partial(_first_evaluation, bet))


def sheets_on_suits():
    beside_odds("exact sheet lucky-8-player", partial(command, "sheet", "lucky-8-player"), 3)
    with tempfile.TemporaryDirectory() as folder:
        bet = Path(folder, "flushes.toml")
        bet.write_text(f'[[line]]\nwhen = "{FLUSHES_WITH_A_PAIR}"\npays = "100"\n', "utf-8")
        beside_odds("exact sheet, two flushes with a pair", partial(command, "sheet", bet), 6)


def sheets_with_draws_and_meters():
    for bet, target in (("dragon-dragon", 3), ("multiplier-player", 6), ("multiplier-tie", 6)):
        beside_odds(f"exact sheet {bet}", partial(command, "sheet", bet), target)


def given_a_pattern():
    condition = "pattern(cards) == '2'"
    run = partial(command, "odds", "--given", condition)
    beside_odds(f'exact odds --given "{condition}"', run, 10, rounds=3)


def _pricing(bet, decks):
    """A job that prices the bet in another shoe each time, so that no result can be remembered."""
    shoes = (exact.Shoe.decks(decks).without(f"{rank}h 9s") for rank in "A23456789TJQK")
    return lambda: exact.house_edge(bet, next(shoes))


def suits_in_large_shoes(bet="lucky-8-player"):
    """Pricing alone: the first round compiles the bet, and does not count."""
    usual = _pricing(bet, 8)
    for decks in (28, 1000):
        large, small = fastest(_pricing(bet, decks), usual, rounds=5)
        megabytes = peak_megabytes(f"exact.house_edge({bet!r}, exact.Shoe.decks({decks}))")
        show(f"{bet} at {decks:,} decks", large, ("8 decks", small), 2, megabytes)
