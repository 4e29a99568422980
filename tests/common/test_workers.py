"""Where work runs, and that the place never changes a result."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import exact
from exact.common.workers import runner, worker_count
from tests.helpers import DRAGON_TAGS, refused

MANY_SHOES = np.random.default_rng(1).integers(4, 30, (20_000, 10))

JOBS = {
    "batch": lambda **place: exact.batch_edges("tie", MANY_SHOES, **place).value.tolist(),
    "perfect": lambda **place: exact.count("tie", perfect=True, left=8, **place),
    "tags": lambda **place: exact.count("dragon-7", tags=DRAGON_TAGS, trigger=4, left=20, **place),
    "simulate": lambda **place: exact.simulate("tie", perfect=True, shoes=200, **place),
}


@pytest.fixture
def four_cores(monkeypatch):
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(4), raising=False)
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)


def forbid_threads(monkeypatch, error):
    def start(thread):
        raise error

    monkeypatch.setattr(threading.Thread, "start", start)


@pytest.mark.parametrize("name", JOBS)
def test_one_worker_needs_no_thread(name, four_cores, monkeypatch):
    on_threads = JOBS[name](workers=3)
    forbid_threads(monkeypatch, AssertionError("a thread was started"))
    assert JOBS[name](workers=1) == on_threads


@pytest.mark.parametrize("name", JOBS)
def test_work_runs_inline_where_threads_cannot_start(name, four_cores, monkeypatch):
    on_threads = JOBS[name]()
    forbid_threads(monkeypatch, RuntimeError("can't start new thread"))
    assert JOBS[name]() == on_threads


@pytest.mark.parametrize("workers", [1, 3])
def test_results_keep_the_order_of_the_pieces(workers, four_cores):
    with runner(workers) as running:
        assert running.workers == workers
        assert list(running.results(abs, range(0, -1000, -1))) == list(range(1000))


@pytest.mark.parametrize("workers", [1, 3])
def test_an_error_in_a_piece_reaches_the_caller(workers, four_cores):
    with runner(workers) as running, pytest.raises(ZeroDivisionError):
        list(running.results(lambda piece: 1 / piece, [2, 1, 0, 3]))


def test_there_is_never_more_than_a_thread_for_each_core(four_cores):
    with runner(1024) as running:
        threads = set(running.results(lambda _: threading.get_ident(), range(2000)))
    assert running.workers == 4
    assert len(threads) <= 4
    assert threading.get_ident() not in threads


@pytest.mark.parametrize(("limit", "threads"), [("2", 2), ("64", 4), ("0", 1), ("4,2", 4)])
def test_the_default_follows_omp_num_threads(limit, threads, four_cores, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", limit)
    assert worker_count(None) == threads
    assert worker_count(3) == 3


def test_a_callers_executor_is_left_open():
    with ThreadPoolExecutor(1) as executor:
        with runner(executor=executor) as running:
            assert list(running.results(abs, [-1])) == [1]
        assert executor.submit(abs, -2).result() == 2


def test_errors_name_the_argument_or_the_flag():
    with pytest.raises(exact.InputError, match="workers= and executor= each say"):
        runner(2, ThreadPoolExecutor(1))
    with pytest.raises(exact.InputError, match=r"executor= is 4\."):
        runner(executor=4)
    assert "--workers" in refused("simulate", "tie", "--perfect", "--workers", 0)
