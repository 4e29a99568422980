"""Naming an argument in a message: as a keyword in Python, and as a flag on the command line."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_on_command_line = ContextVar("on_command_line", default=False)

# The keywords whose flags are spelled otherwise.
_FLAGS = {"bets": "bet", "columns": "column", "groups": "group", "replacement": "replace"}


@contextmanager
def command_line() -> Iterator[None]:
    """Word the messages that are made inside for someone who typed a command."""
    token = _on_command_line.set(True)
    try:
        yield
    finally:
        _on_command_line.reset(token)


def worded(*, python: str, command: str) -> str:
    """Whichever of two wordings suits the caller, for advice that is more than one argument."""
    if _on_command_line.get():
        return command
    return python


def argument(keyword: str, value: object = None) -> str:
    """An argument, with a value if one is advised, as the caller would write it.

    >>> argument("tie_pays"), argument("order", "0-9"), argument("perfect", True)
    ('tie_pays=', "order='0-9'", 'perfect=True')
    >>> with command_line():
    ...     argument("tie_pays"), argument("order", "0-9"), argument("perfect", True)
    ('--tie-pays', '--order 0-9', '--perfect')
    """
    flag = "--" + _FLAGS.get(keyword, keyword).replace("_", "-")
    if value is None:
        return worded(python=f"{keyword}=", command=flag)
    if value is True:
        return worded(python=f"{keyword}=True", command=flag)
    return worded(python=f"{keyword}={value!r}", command=f"{flag} {value}")
