"""What goes to standard error: errors, warnings and progress."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import click

from exact.cli import process
from exact.common.errors import InputWarning
from exact.common.patience import duration
from exact.common.progress import OnProgress, Progress
from exact.display.safe_text import one_line, without_escapes


def say(message: str) -> None:
    """Write a message, with nothing in it that could steer a terminal."""
    try:
        click.echo(without_escapes(message).replace("\r", " "), err=True)
    except OSError:  # nobody is listening, which is no reason to stop
        process.abandon(sys.stderr)


@contextmanager
def plain_warnings() -> Iterator[None]:
    """Show each warning once, without a line of source code."""
    said = set()

    def show_warning(message: object, *_: object, **__: object) -> None:
        text = one_line(str(message))
        if text not in said:
            said.add(text)
            say(f"Warning: {text}")

    with warnings.catch_warnings(action="always", category=InputWarning):
        warnings.showwarning = show_warning
        yield


class _Bar:
    """A bar that appears with the first report, so that a quick job never loads rich's."""

    def __init__(self, stack: ExitStack, drawn: bool) -> None:
        self._stack = stack
        self._drawn = drawn
        self._bar: Any = None
        self._task: Any = None

    def _start(self, unit: str) -> None:
        import rich.console
        import rich.progress

        console = rich.console.Console(stderr=True)
        bar = rich.progress.Progress(console=console, transient=True, redirect_stdout=False)
        self._bar = self._stack.enter_context(bar)
        self._task = bar.add_task(unit.capitalize())

    def report(self, progress: Progress) -> None:
        if progress.seconds is not None:
            say(f"{progress.total:,} {progress.unit}: about {duration(progress.seconds)}.")
        if not self._drawn:
            return
        if self._bar is None:
            self._start(progress.unit)
        self._bar.update(self._task, completed=progress.done, total=progress.total)


@contextmanager
def progress_bar(wanted: bool = True) -> Iterator[OnProgress]:
    """A bar on a terminal, from the first report on. A forecast is printed anywhere."""
    with ExitStack() as stack:
        yield _Bar(stack, drawn=wanted and sys.stderr.isatty()).report
