"""The errors that a user can cause, and help with wording them for Python, a command or a file."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal

_MOST_SUGGESTED = 3
_MOST_LISTED = 30


class InputError(ValueError):
    """Input that has no right answer. The message names the value, the cause and the fix."""


class InputWarning(UserWarning):
    """Input that has a right answer, but probably not to the question that was meant."""


class MissingExtraError(ImportError):
    """An optional library is needed. The message gives the command that installs it."""


def warn(*messages: str) -> None:
    """Tell a caller of doubts about their input. Only the function that took the input does so."""
    for message in messages:
        warnings.warn(message, InputWarning, stacklevel=1)


def quote(value: object, limit: int = 60) -> str:
    """A user's value as it goes into a message: quoted, on one line and short."""
    if isinstance(value, int) and value.bit_length() > 4 * limit:
        return "a huge number"
    text = value if isinstance(value, str) else " ".join(str(value).split())
    if len(text) > limit:
        text = text[:limit] + "..."
    return repr(text) if isinstance(value, str) else text


def listed(words: Iterable[object], last: str = "and") -> str:
    """One or more words as a list in a sentence.

    >>> listed(["a", "b", "c"], "or")
    'a, b or c'
    """
    *rest, final = map(str, words)
    return f"{', '.join(rest)} {last} {final}" if rest else final


def some_of(words: Sequence[object], most: int) -> str:
    """The first few words as a list in a sentence, and a count of the rest.

    >>> some_of(["a", "b", "c", "d"], most=2)
    'a, b and 2 more'
    """
    if len(words) > most:
        return listed([*words[:most], f"{len(words) - most:,} more"])
    return listed(words)


def how_many(number: int, noun: str) -> str:
    """A number with its noun, whose plural ends in s.

    >>> how_many(1, "deck"), how_many(5200, "card")
    ('1 deck', '5,200 cards')
    """
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the choices spelled like a word, or that contain it, or else all."""
    from difflib import get_close_matches

    word, spelled = word.lower()[:80], {choice.lower(): choice for choice in choices}
    near = get_close_matches(word, spelled, n=_MOST_SUGGESTED)
    if not near and len(word) > 2:
        near = [choice for choice in spelled if word in choice][:_MOST_SUGGESTED]
    if near:
        return f"Did you mean {listed((quote(spelled[choice]) for choice in near), 'or')}?"
    return f"Use {listed(spelled.values(), 'or')}." if 0 < len(spelled) <= _MOST_LISTED else ""


@contextmanager
def located(place: str) -> Iterator[None]:
    """Prefix any input error raised inside with the place it came from."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


@contextmanager
def needs_extra(extra: str, library: str) -> Iterator[None]:
    """Wrap the import of an optional library."""
    try:
        yield
    except ImportError as error:
        raise MissingExtraError(
            f"This needs {library}, from the '{extra}' extra. Add it as you installed exact:\n"
            f"  pip install {library}\n"
            f"  pipx inject exact-baccarat {library}\n"
            f"  uv pip install {library}, or repeat 'uv tool install' with --with {library}"
        ) from error


_wording = ContextVar("wording", default="python")

# The keywords that are spelled otherwise as flags, and as the keys of a file.
_RESPELLED = {
    "bets": "bet",
    "columns": "column",
    "from_": "from",
    "groups": "group",
    "replacement": "replace",
}


@contextmanager
def worded_for(place: Literal["command", "file"]) -> Iterator[None]:
    """Word the messages made inside for arguments that stand in a command, or in a TOML file."""
    token = _wording.set(place)
    try:
        yield
    finally:
        _wording.reset(token)


def worded(*, python: str, command: str) -> str:
    """Whichever of two wordings suits the caller, for advice that is more than one argument."""
    return python if _wording.get() == "python" else command


def argument(keyword: str, value: object = None) -> str:
    """An argument, with a value if one is advised, as the caller would write it.

    >>> argument("tie_pays"), argument("order", "0-9"), argument("perfect", True)
    ('tie_pays=', "order='0-9'", 'perfect=True')
    >>> with worded_for("command"):
    ...     argument("tie_pays"), argument("order", "0-9"), argument("perfect", True)
    ('--tie-pays', '--order 0-9', '--perfect')
    >>> with worded_for("file"):
    ...     argument("tie_pays"), argument("order", "0-9"), argument("replacement", True)
    ('tie_pays', 'order = "0-9"', 'replace = true')
    """
    key = _RESPELLED.get(keyword, keyword)
    flag = "--" + key.replace("_", "-")
    if value is None:
        forms = {"python": f"{keyword}=", "command": flag, "file": key}
    else:
        forms = {
            "python": f"{keyword}={value!r}",
            "command": flag if value is True else f"{flag} {value}",
            "file": f"{key} = true" if value is True else f'{key} = "{value}"',
        }
    return forms[_wording.get()]
