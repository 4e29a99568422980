"""Naming an argument in a message: as a keyword in Python, a flag in a command, a key in a file."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

_on_command_line = ContextVar("on_command_line", default=False)
_in_file = ContextVar("in_file", default=False)

# The keywords whose flags are spelled otherwise.
_FLAGS = {"bets": "bet", "columns": "column", "groups": "group", "replacement": "replace"}
# Those whose keys in a file are.
_KEYS = {"bets": "bet", "replacement": "replace"}


@contextmanager
def _switched_on(switch: ContextVar[bool]) -> Iterator[None]:
    token = switch.set(True)
    try:
        yield
    finally:
        switch.reset(token)


def command_line() -> AbstractContextManager[None]:
    """Word the messages that are made inside for someone who typed a command."""
    return _switched_on(_on_command_line)


def file_keys() -> AbstractContextManager[None]:
    """Word the messages that are made inside for arguments that stand in a TOML file."""
    return _switched_on(_in_file)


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
    >>> with file_keys():
    ...     argument("tie_pays"), argument("order", "0-9"), argument("replacement", True)
    ('tie_pays', 'order = "0-9"', 'replace = true')
    """
    if _in_file.get():
        return _as_key(keyword, value)
    flag = "--" + _FLAGS.get(keyword, keyword).replace("_", "-")
    if value is None:
        return worded(python=f"{keyword}=", command=flag)
    if value is True:
        return worded(python=f"{keyword}=True", command=flag)
    return worded(python=f"{keyword}={value!r}", command=f"{flag} {value}")


def _as_key(keyword: str, value: object) -> str:
    key = _KEYS.get(keyword, keyword)
    if value is None:
        return key
    if value is True:
        return f"{key} = true"
    return f'{key} = "{value}"'
