"""A Dask cluster that dies in mid-job. Each test starts its own, on loopback."""

import json
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

import exact
from exact.common.workers import runner
from tests.helpers import DRAGON_TAGS

pytestmark = pytest.mark.slow

LONG_JOB = {"tags": DRAGON_TAGS, "trigger": 4, "shoes": 5_000_000}
LOOPBACK = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]


class Cluster(ExitStack):
    """A scheduler and its workers, each a process that a test can kill."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder

    def start(self):
        file = self.folder / "scheduler.json"
        self.scheduler = self._process("scheduler", "--port", "0", "--scheduler-file", file)
        deadline = time.monotonic() + 60
        while not (file.exists() and file.read_text().endswith("}")):
            assert time.monotonic() < deadline, "the scheduler did not start"
            time.sleep(0.1)
        self.address = json.loads(file.read_text())["address"]
        self.add_worker()

    def add_worker(self):
        self.worker = self._process("worker", self.address, "--no-nanny", "--nthreads", "1")

    def _process(self, role, *arguments):
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *LOOPBACK, *arguments]
        process = self.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
        self.callback(process.kill)
        return process


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    monkeypatch.setattr("exact.common.workers.PATIENCE", 10)  # a busy machine starts workers slowly
    with Cluster(tmp_path) as started:
        started.start()
        yield started


def test_the_last_worker_dies(cluster, monkeypatch):
    monkeypatch.setattr("exact.common.workers.GRACE", 3)
    with pytest.raises(exact.InputError, match=r"lost its last worker.*dask worker"):
        exact.simulate(
            "dragon-7",
            **LONG_JOB,
            scheduler=cluster.address,
            progress=lambda _: cluster.worker.kill(),
        )


def test_a_worker_that_is_replaced_in_time_changes_nothing(cluster):
    with runner(scheduler=cluster.address) as running:
        cluster.worker.kill()
        cluster.worker.wait()
        cluster.add_worker()
        assert list(running.results(abs, [-1, -2])) == [1, 2]


def test_the_scheduler_dies(cluster, capfd, caplog):
    with pytest.raises(exact.InputError, match=r"stopped answering.*dask scheduler"):
        exact.simulate(
            "dragon-7",
            **LONG_JOB,
            scheduler=cluster.address,
            progress=lambda _: cluster.scheduler.kill(),
        )
    assert capfd.readouterr().err == caplog.text == ""


def test_an_error_of_the_callers_own_is_not_blamed_on_the_cluster(cluster):
    def broken(progress):
        raise BrokenPipeError

    with pytest.raises(BrokenPipeError):
        exact.simulate("dragon-7", **LONG_JOB, scheduler=cluster.address, progress=broken)
