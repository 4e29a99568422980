"""Questions about many coups, as multiples of a whole `exact odds` run."""

from functools import partial

from tests.benchmarks.measure import beside_odds, command

EVERYTHING = "--result 1000 --rebate 10% --rolling 1.25%"
LAYOUT = "banker=100 tie=10 dragon-7=5 player-pair=5"


def _row(label, line, target=None):
    beside_odds(label, partial(command, *line.split()), target, rounds=3)


def flat_betting():
    _row("exact risk, 100,000 Banker coups", f"risk banker --coups 100000 {EVERYTHING}", 10)
    _row("exact risk, a million Banker coups", f"risk banker --coups 1000000 {EVERYTHING}", 100)
    _row("exact risk, four bets, 1,000 coups", f"risk {LAYOUT} --coups 1000 {EVERYTHING}", 20)
    _row("exact risk, bankroll 1,000 and goal 1,000", "risk banker --bankroll 1000 --goal 1000")
    _row("exact risk, bankroll 1,000, 100,000 coups", "risk banker --bankroll 1000 --coups 100000")


def pay_search():
    _row("exact pays, a bet of seven lines", "pays dragon-bonus-player --edge 2%-8%", 3)


def earlier_results():
    _row("exact odds --after B", "odds --after B")
    _row("exact odds --after BP", "odds --after BP", 20)
