"""Against a real Dask cluster on loopback."""

import os
import signal
import socket

import pytest

import exact
from tests.helpers import DRAGON_TAGS, refused, run_json

pytestmark = pytest.mark.slow
distributed = pytest.importorskip("distributed")
Client, LocalCluster = distributed.Client, distributed.LocalCluster

LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}


def test_a_worker_killed_in_mid_run_changes_nothing():
    job = {"tags": DRAGON_TAGS, "trigger": 4, "shoes": 40_000}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as cluster,
        Client(cluster) as client,
    ):
        victims, killed_at = list(client.run(os.getpid).values())[:1], []

        def kill_one(progress):
            if victims:
                os.kill(victims.pop(), getattr(signal, "SIGKILL", signal.SIGTERM))
                killed_at.append(progress.done)

        address = cluster.scheduler_address
        assert exact.simulate(
            "dragon-7", **job, scheduler=address, progress=kill_one
        ) == exact.simulate("dragon-7", **job)
        assert killed_at[0] < job["shoes"]
        layout = ("protect", "natural-9", "player-pair", "--shoes", 4000)
        assert run_json(*layout, "--scheduler", address) == run_json(*layout)
        command = ("count", "tie", "--perfect", "--left", 18)
        assert run_json(*command, "--scheduler", address) == run_json(*command)


def test_a_client_is_taken_as_an_executor_and_left_open():
    job = {"tags": DRAGON_TAGS, "trigger": 4, "shoes": 2000}
    with LocalCluster(n_workers=1, **LOOPBACK) as cluster, Client(cluster) as client:
        for _ in range(2):
            assert exact.simulate("dragon-7", **job, executor=client) == exact.simulate(
                "dragon-7", **job
            )
    with pytest.raises(exact.InputError, match="client is closed"):
        exact.simulate("dragon-7", **job, executor=client)


def test_a_scheduler_that_does_not_answer(monkeypatch):
    monkeypatch.setattr("exact.common.workers.PATIENCE", 1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        assert "No Dask scheduler" in refused(
            "simulate", "tie", "--perfect", "--scheduler", address
        )


def test_a_scheduler_with_no_workers(monkeypatch):
    monkeypatch.setattr("exact.common.workers.PATIENCE", 1)
    with (
        LocalCluster(n_workers=0, **LOOPBACK) as cluster,
        pytest.raises(ValueError, match="no workers"),
    ):
        exact.simulate("tie", perfect=True, scheduler=cluster.scheduler_address)
