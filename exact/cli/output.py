"""What a command writes: its result, never over a file that it reads, and its messages."""

import os
import shutil
import stat
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from time import monotonic
from typing import IO, Any, TextIO, cast

import click

from exact.cli.process import DIFFERENCES as DIFFERENCES
from exact.cli.process import abandon
from exact.common.errors import InputError, InputWarning, quote, warn
from exact.common.progress import Progress, forecast_text, listener
from exact.display.cells import one_line, without_escapes
from exact.display.files import checked_digits, format_for, require_writable, write_whole
from exact.display.report import Report
from exact.display.shown import Shown, pieces, plot
from exact.display.writer import Terminal, printable

Options = dict[str, Any]

_NARROWEST_SCREEN = 40
_QUICK = 0.5  # seconds, for which a job needs no bar


def say(message: str) -> None:
    """Write a message, with nothing in it that could steer a terminal."""
    try:
        click.echo(without_escapes(message).replace("\r", " "), err=True)
    except OSError:  # nobody is listening, which is no reason to stop
        abandon(sys.stderr)


class _Messages:
    """A command's warnings, its forecasts and its bar. A quick job never loads rich."""

    def __init__(self) -> None:
        self._is_told: dict[str, bool] = {}  # for each warning
        self._drawn_from = monotonic() + _QUICK if sys.stderr.isatty() else None
        self._bar: Any = None

    def hold(self, message: object, *_: object, **__: object) -> None:
        self._is_told.setdefault(str(message), False)

    def tell(self, in_report: Sequence[str] = ()) -> None:
        """Say each warning once, unless the report shows it."""
        for warning, is_told in self._is_told.items():
            if not is_told and warning not in in_report:
                say(f"Warning: {one_line(warning)}")
            self._is_told[warning] = True

    def __call__(self, progress: Progress) -> None:
        if progress.seconds is not None:
            self.tell()  # before the wait, and not after it
            say(forecast_text(progress))
        if self._drawn_from is None or monotonic() < self._drawn_from:
            return
        if self._bar is None:
            from rich.console import Console
            from rich.progress import Progress as Bar

            self._bar = Bar(console=Console(stderr=True), transient=True, redirect_stdout=False)
            self._bar.add_task("")
            self._bar.start()
        (task,), unit = self._bar.task_ids, progress.unit.capitalize()
        self._bar.update(task, description=unit, completed=progress.done, total=progress.total)

    def clear_bar(self) -> None:
        """For good. Forecasts are still printed."""
        self._drawn_from = None
        if self._bar is not None:
            self._bar.stop()


def _messages() -> _Messages:
    return cast(_Messages, listener.get())


@contextmanager
def shown_messages() -> Iterator[None]:
    token = listener.set(messages := _Messages())
    try:
        with warnings.catch_warnings(action="always", category=InputWarning):
            warnings.showwarning = messages.hold
            yield
    finally:
        messages.clear_bar()
        messages.tell()
        listener.reset(token)


def _identity(name: str, stream: IO[Any] | None) -> tuple[int, int] | None:
    """What a file is under any name, if it is one that can be harmed. "-" is the stream."""
    try:
        status = os.stat(stream.fileno() if name == "-" and stream else name)
    except (OSError, ValueError):
        return None
    is_ordinary = stat.S_ISREG(status.st_mode) and status.st_ino
    return (status.st_dev, status.st_ino) if is_ordinary else None


def _names_given() -> Iterator[str]:
    """Every value on the command line that could name a file to read."""
    context = click.get_current_context()
    for parameter in context.command.params:
        may_be_file = isinstance(parameter, click.Argument) or parameter.metavar in ("FILE", "BET")
        given = context.params.get(parameter.name or "")
        if may_be_file and given and parameter.name not in ("out", "plot"):
            for value in map(str, given if isinstance(given, tuple) else [given]):
                yield from (value, value.rpartition("=")[0])  # the bet of BET=STAKE


def _require_harmless(path: str) -> None:
    """Refuse a file that this command reads, or that cannot be written. "-" is standard output."""
    identity = _identity(path, sys.stdout)
    if identity and identity in (_identity(name, sys.stdin) for name in _names_given()):
        name = "Standard output" if path == "-" else quote(path, 200)
        raise InputError(f"{name} is a file being read. Write to another.")
    if path != "-":
        require_writable(path)
    elif sys.stdout is None:
        raise InputError("Standard output is closed. Open it, or give --out FILE.")


def _screen(path: str) -> TextIO | None:
    return sys.stdout if path == "-" and sys.stdout.isatty() else None


def _path_of(out: str | None) -> str:
    return "-" if out is None else out


def format_of(options: Options) -> str:
    return format_for(options["out"], options["format"])


def check(options: Options) -> None:
    """Refuse bad output options before any long work starts."""
    path, picture = _path_of(options["out"]), options.get("plot")
    if picture is not None:
        from exact.display.pictures import picture_format

        # Some disks take a.png and A.png for one file, even before it exists.
        names = {
            _identity(x, sys.stdout) or os.path.realpath(x).casefold() for x in (path, picture)
        }
        if len(names) == 1:
            name = quote(picture, 200)
            raise InputError(f"{name} would hold both the report and --plot. Give them two names.")
        _require_harmless(picture)
        picture_format(picture)
    checked_digits(options["digits"])
    format = format_of(options)
    _require_harmless(path)
    if format == "xlsx" and _screen("-" if path == "/dev/stdout" else path):
        raise InputError("A workbook cannot be shown on a terminal. Give --out FILE.xlsx.")


def _send(blocks: Iterable[bytes], path: str) -> None:
    """A pipe gets the bytes as they are. Windows would change their code page and line ends."""
    if path != "-":
        write_whole(path, blocks)
        return
    screen = _screen(path)
    for block in blocks:
        if screen:
            _messages().clear_bar()  # a bar would break up the rows
            screen.write(printable(block.decode(), screen.encoding))
        else:
            sys.stdout.buffer.write(block)
    sys.stdout.flush()


def write(texts: Iterable[str], out: str | None) -> None:
    """Write text that is not a report, such as a bet's file, to `--out` or standard output."""
    _require_harmless(_path_of(out))
    _send((text.encode(errors="replace") for text in texts), _path_of(out))


def draw(result: Shown, options: Options) -> None:
    if options.get("plot") is not None:
        plot(result, options["plot"], title=options["title"])


class _Screen(Terminal):
    """A report on the terminal, where its warnings need not be said a second time."""

    def write(self, report: Report, digits: int | None, most: int = sys.maxsize) -> Iterator[str]:
        _messages().tell(in_report=report.warnings)
        return super().write(report, digits, most)


def show(result: Shown, options: Options) -> None:
    """Give a result as the output options ask, with its picture if there is a `--plot`."""
    draw(result, options)  # first, so that a picture that is refused leaves nothing printed
    path, format = _path_of(options["out"]), format_of(options)
    width = max(_NARROWEST_SCREEN, shutil.get_terminal_size().columns)
    if format == "table" and _screen(path):
        plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb" or os.name == "nt"
        terminal: Terminal = _Screen(width, color=not plain)
    else:
        _messages().tell()
        terminal = Terminal(width) if path == "-" else Terminal()
    digits = checked_digits(options["digits"])
    _send(pieces(result, format, digits, options["title"], terminal), path)
    if path != "-" or format in ("json", "csv", "xlsx"):  # nobody sees them there
        warn(*getattr(result, "warnings", ()))
