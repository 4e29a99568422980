"""Results go to stdout or a file; progress and messages go to stderr."""

import os
import shutil
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import click

from exact.cli.options import Options
from exact.common.errors import InputError, InputWarning, quote
from exact.common.progress import OnProgress, Progress
from exact.display.render import FORMATS, checked_digits, pieces
from exact.display.report import one_line

DIFFERENCES, BAD_INPUT, INTERRUPTED, CLOSED_PIPE = 1, 2, 130, 141  # exit statuses


def format_of(options: Options) -> str:
    suffix = Path(options["out"] or "").suffix.lower()
    by_suffix = {suffix: format for format, suffix in FORMATS.items()} | {".htm": "html"}
    if suffix in (".xlsx", ".xls", ".pdf", ".png", ".tsv"):
        raise InputError(f"Cannot write {quote(options['out'])} as {suffix}. Use .csv or .html.")
    return options["format"] or by_suffix.get(suffix, "table")


def _require_not_read(path: str) -> None:
    """Refuse to write over a bet, a tableau or any other file that this command was given."""
    given = click.get_current_context().params
    for value in (
        given[name] for name in ("bet", "bets", "name", "tableau", "file", "log") if name in given
    ):
        for other in value if isinstance(value, tuple) else [value or ""]:
            if os.path.isfile(other) and os.path.isfile(path) and os.path.samefile(other, path):
                raise InputError(f"{quote(path, 200)} is a file being read. Write to another.")


def check(options: Options) -> None:
    """Refuse bad output options before any long work starts."""
    format_of(options)
    checked_digits(options["digits"])
    for path in filter(None, [options["out"], options.get("plot")]):
        _require_not_read(path)
        if not Path(path).parent.is_dir():
            raise InputError(
                f"Cannot write {quote(path, 200)}: its folder does not exist. Make it."
            )
    if options.get("plot"):
        from exact.display.plots import picture_format

        picture_format(options["plot"])


def write(texts: Iterable[str], out: str | None) -> None:
    if out is None or out == "-":
        sys.stdout.writelines(texts)
        sys.stdout.flush()
        return
    from exact.display.atomic_write import atomic_write

    _require_not_read(out)
    with atomic_write(out) as file:
        file.writelines(text.encode(errors="replace") for text in texts)


def screen(options: Options) -> tuple[int, bool]:
    """The width to fill, and whether to use colour."""
    if options["out"]:
        return 80, False
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb" or os.name == "nt"
    return max(40, shutil.get_terminal_size().columns), sys.stdout.isatty() and not plain


@contextmanager
def plain_warnings() -> Iterator[None]:
    """Show each warning once on stderr, without a line of source code."""
    said = set()

    def say(message: object, *_: object, **__: object) -> None:
        if (text := one_line(str(message))) not in said:
            said.add(text)
            click.echo(f"Warning: {text}", err=True)

    with warnings.catch_warnings(action="always", category=InputWarning):
        warnings.showwarning = say
        yield


def show(result: object, options: Options) -> None:
    if options.get("plot"):
        from exact.display.plots import plot

        plot(result, options["plot"])
    write(pieces(result, format_of(options), options["digits"], *screen(options)), options["out"])
    if options["out"] or format_of(options) in ("json", "csv"):  # where nobody would see them
        for warning in getattr(result, "warnings", ()):
            warnings.warn(warning, InputWarning, stacklevel=1)


def _duration(seconds: float) -> str:
    for unit, length in (("days", 86_400), ("hours", 3_600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{max(2, seconds):.0f} seconds"


@contextmanager
def progress_bar(wanted: bool = True) -> Iterator[OnProgress]:
    """A bar on a terminal, from the first report on. A forecast is printed anywhere."""
    with ExitStack() as stack:
        bars: list[tuple[Any, Any]] = []

        def report(progress: Progress) -> None:
            if progress.seconds is not None:
                about = _duration(progress.seconds)
                click.echo(f"{progress.total:,} {progress.unit}: about {about}.", err=True)
            if not (wanted and sys.stderr.isatty()):
                return
            if not bars:
                import rich.console
                import rich.progress

                console = rich.console.Console(stderr=True)
                bar = rich.progress.Progress(console=console, transient=True, redirect_stdout=False)
                bars.append((stack.enter_context(bar), bar.add_task(progress.unit.capitalize())))
            bar, task = bars[0]
            bar.update(task, completed=progress.done, total=progress.total)

        yield report
