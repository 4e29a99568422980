"""What goes to standard error: errors, warnings and progress."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from time import monotonic
from typing import Any

import click

from exact.cli import process
from exact.common.errors import InputWarning
from exact.common.progress import Progress, forecast_text, listener
from exact.display.cells import one_line, without_escapes

_QUICK = 0.5  # seconds, for which a job needs no bar


def say(message: str) -> None:
    """Write a message, with nothing in it that could steer a terminal."""
    try:
        click.echo(without_escapes(message).replace("\r", " "), err=True)
    except OSError:  # nobody is listening, which is no reason to stop
        process.abandon(sys.stderr)


class _Bar:
    """A bar on a terminal. A quick job never loads rich, which draws it."""

    def __init__(self) -> None:
        self._drawn_from = monotonic() + _QUICK if sys.stderr.isatty() else None
        self._bar: Any = None

    def __call__(self, progress: Progress) -> None:
        if progress.seconds is not None:
            say(forecast_text(progress))
        if self._drawn_from is None or monotonic() < self._drawn_from:
            return
        if self._bar is None:
            import rich.console
            import rich.progress

            console = rich.console.Console(stderr=True)
            self._bar = rich.progress.Progress(
                console=console, transient=True, redirect_stdout=False
            )
            self._bar.add_task("")
            self._bar.start()
        (task,) = self._bar.task_ids
        unit = progress.unit.capitalize()
        self._bar.update(task, description=unit, completed=progress.done, total=progress.total)

    def clear(self) -> None:
        self._drawn_from = None
        if self._bar is not None:
            self._bar.stop()


def clear_progress() -> None:
    """Take any bar off the screen for good. Forecasts are still printed."""
    if isinstance(bar := listener.get(), _Bar):
        bar.clear()


@contextmanager
def shown_messages() -> Iterator[None]:
    """Show each job's progress and forecast, and each warning once, without a line of source."""
    say_once, token = cache(say), listener.set(_Bar())
    try:
        with warnings.catch_warnings(action="always", category=InputWarning):
            warnings.showwarning = lambda text, *_, **__: say_once(one_line(f"Warning: {text}"))
            yield
    finally:
        clear_progress()
        listener.reset(token)
