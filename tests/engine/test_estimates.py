"""Whatever is slow says so first, or is refused. Each bet is priced in a process with caps.

`python -m tests.engine.test_estimates SEED...` prints the estimates beside the CPU time.
"""

import json
import random
import subprocess
import sys
import time
import warnings
from dataclasses import replace
from pathlib import Path

import pytest

import exact
from exact import Bet, InputError
from exact.bets.bet import as_bet
from exact.bets.outcomes import outcomes
from exact.common import patience
from tests.language.direct import SCOPE_TEXT
from tests.language.random_text import random_amount, random_condition

SILENT_SECONDS = 60  # of CPU time: twelve times what is worth a warning
MOST_BYTES = 4_000_000_000

LUCKY = "[lucky_cards]\nhow_many = 5\nmultiplier = { 2 = 1, 3 = 1, 4 = 1, 5 = 1, 8 = 1 }\n"


def random_bet(seed):
    rng = random.Random(seed)
    if seed % 3 == 0:
        amount = f"min(abs({random_amount(rng, 2).replace('third', 'first')}), 1000)"
        return f'{SCOPE_TEXT}\n[[line]]\nwhen = "count(lows) > 0"\nwins = "{amount}"'
    conditions = [random_condition(rng, 3) for _ in range(2)]
    return "".join(f'[[line]]\nwhen = "{when}"\npays = 1\n' for when in conditions)


class Warned(Exception):
    """The user has been told that it will be slow, so the test need not wait."""


def attempt(seed, waits):
    """How pricing a random bet ends, the seconds of all the estimates, and those it took."""
    estimates = []

    def note(message, *_):
        if "will take" in str(message) and not waits:
            raise Warned

    def expect(seconds, *arguments, **keywords):
        estimates.append(seconds)
        patience.expect(seconds, *arguments, **keywords)

    warnings.simplefilter("always")
    warnings.showwarning = note
    for module in ("language.labelling", "language.tally", "engine.suit_blocks"):
        sys.modules[f"exact.{module}"].expect = expect
    start = time.process_time()
    try:
        exact.house_edge(Bet.parse(random_bet(seed)))
        end = "priced"
    except Warned:
        end = "warned"
    except InputError as error:
        end = str(error)
    return {"end": end, "estimate": sum(estimates), "seconds": time.process_time() - start}


def set_caps():
    import resource

    resource.setrlimit(resource.RLIMIT_CPU, (SILENT_SECONDS, SILENT_SECONDS))
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
@pytest.mark.parametrize("seed", range(60))
def test_a_random_bet_is_priced_or_announced_or_refused_within_the_caps(seed):
    command = [sys.executable, "-m", __name__, "--capped", str(seed)]
    done = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2])
    assert done.returncode == 0, (random_bet(seed), done.stderr)
    end = json.loads(done.stdout)["end"]
    assert end in ("priced", "warned") or "too costly" in end or "too many" in end


def test_too_many_cases_of_chance_are_refused_before_the_work(monkeypatch):
    amount = "sum(lucky([c]) * c.value for c in cards)"
    monkeypatch.delattr("exact.language.chance.RandomNodes.chances")
    with pytest.raises(InputError, match="apply lucky to whole lists"):
        exact.house_edge(Bet.parse(f'{LUCKY}[[line]]\nwhen = "tie"\nwins = "{amount}"'))


@pytest.mark.filterwarnings("error::exact.common.errors.InputWarning")
def test_many_cases_of_chance_are_announced_before_the_work(monkeypatch):
    monkeypatch.delattr("exact.language.chance.RandomNodes.chances")
    amount = "lucky(c for c in cards if c.value > 4)"
    with pytest.raises(UserWarning, match="lucky cards will take about"):
        exact.house_edge(Bet.parse(f'{LUCKY}[[line]]\nwhen = "tie"\nwins = "{amount}"'))


@pytest.mark.filterwarnings("error::exact.common.errors.InputWarning")
def test_very_many_amounts_are_announced_before_the_work(monkeypatch):
    monkeypatch.delattr("exact.language.chance.RandomNodes.chances")
    amount = (
        "player.first.value + 10 * player.second.value + 100 * player.total + "
        "1000 * banker.first.value + 10000 * banker.second.value + 100000 * banker.total"
    )
    with pytest.raises(UserWarning, match="different results will take about"):
        exact.house_edge(Bet.parse(f'[[line]]\nwhen = "size > 4"\nwins = "{amount}"'))


@pytest.mark.filterwarnings("error::exact.common.errors.InputWarning")
def test_arranging_coups_by_their_suits_is_announced_before_the_work(monkeypatch):
    monkeypatch.setattr("exact.engine.suit_blocks._SECONDS_A_LABEL", 1)
    monkeypatch.delattr("exact.engine.suit_blocks._suit_classes")
    when = "tie and same(cards.colors) and player.first.value == 3"
    with pytest.raises(UserWarning, match="Arranging the coups by their suits will take about"):
        exact.house_edge(Bet.parse(f'[[line]]\nwhen = "{when}"\npays = 1'))


@pytest.mark.filterwarnings("error::exact.common.errors.InputWarning")
def test_shoes_that_need_python_integers_are_announced():
    assert len(exact.batch_edges("lucky-8-player", [[8] * 52] * 20)) == 20
    with pytest.raises(UserWarning, match="20 shoes will take about"):
        exact.batch_edges("lucky-8-player", [[10**6] * 52] * 20)


@pytest.mark.filterwarnings("error::exact.common.errors.InputWarning")
def test_draws_with_many_different_results_are_announced_before_the_work(monkeypatch):
    monkeypatch.delattr("exact.language.chance.RandomNodes.chances")
    draw = "[random.ticket]\n" + "".join(f"{value} = 1\n" for value in range(300))
    amount = "1000 * ticket + 100 * player.first.value + 10 * player.total + banker.total"
    with pytest.raises(UserWarning, match="lucky cards will take about"):
        exact.house_edge(Bet.parse(f'{draw}[[line]]\nwhen = "True"\nwins = "{amount}"'))


def test_suits_add_to_an_estimate_and_python_integers_multiply_it():
    suited = outcomes(as_bet("perfect-pair"), exact.Tableau()).polynomial
    plain = replace(suited, suited=())
    assert 0 < plain.seconds_for([416]) < suited.seconds_for([416])
    cells = sum(part.cells for part in suited.suited)
    assert 0 < plain.effort < suited.effort - 10 * cells
    of_suits = suited.seconds_for([416]) - plain.seconds_for([416])
    assert 10 < suited.seconds_for([10**15]) / of_suits < 1000


if __name__ == "__main__":
    exact.odds()  # so that start-up is not timed
    capped = "--capped" in sys.argv
    if capped:
        set_caps()
    for argument in sys.argv[1 + capped :]:
        print(json.dumps(attempt(int(argument), waits=not capped)), flush=True)
