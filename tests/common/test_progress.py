"""A job's length is forecast from its first pieces, by a clock that the tests move."""

import pytest

import exact
from exact.common import progress


@pytest.fixture
def job(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(progress, "monotonic", lambda: now[0])

    def run(seconds, listener=None):
        for each in progress.paced(seconds, len(seconds), "shoes", listener):
            now[0] += each

    return run


def test_a_slow_job_is_forecast_once_and_early(job):
    reports = []
    job([0.25] * 100, reports.append)
    assert [report.done for report in reports] == list(range(1, 101))
    assert [(x.done, x.seconds) for x in reports if x.seconds] == [(3, 25)]


def test_a_slow_start_does_not_make_a_quick_job_look_slow(job):
    reports = []
    job([3] + [0.01] * 100, reports.append)
    assert not any(report.seconds for report in reports)


def test_with_no_listener_the_forecast_is_a_warning(job):
    with pytest.warns(exact.InputWarning, match="30 shoes will take about 5 minutes") as said:
        job([10] * 30)
    assert len(said) == 1
