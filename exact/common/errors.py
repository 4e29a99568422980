"""The errors that a user can cause, and help with wording them for Python, a command or a file."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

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
    if isinstance(value, str):
        return repr(_shortened(value, limit))
    return _shortened(" ".join(str(value).split()), limit)


def _shortened(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    return text[:limit] + "..."


def listed(words: Iterable[object], last: str = "and") -> str:
    """One or more words as a list in a sentence.

    >>> listed(["a", "b", "c"], "or")
    'a, b or c'
    """
    *rest, final = map(str, words)
    if not rest:
        return final
    return f"{', '.join(rest)} {last} {final}"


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
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {noun}s"


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choices, or all of them when none is near."""
    choices = list(choices)
    if near := _nearest(word, choices):
        return f"Did you mean {listed(map(quote, near), 'or')}?"
    if 0 < len(choices) <= _MOST_LISTED:
        return f"Use {listed(choices, 'or')}."
    return ""


def _nearest(word: str, choices: list[str]) -> list[str]:
    """A few choices that are spelled like the word, or else that contain it."""
    from difflib import get_close_matches

    by_lower_case = {choice.lower(): choice for choice in choices}
    word = word.lower()[:80]
    near = get_close_matches(word, by_lower_case, n=_MOST_SUGGESTED)
    if not near and len(word) > 2:
        near = [choice for choice in by_lower_case if word in choice]
    return [by_lower_case[choice] for choice in near[:_MOST_SUGGESTED]]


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
            f"This needs {library}, from the '{extra}' extra. Run: pip install {library}. "
            f"Under pipx: pipx inject exact-baccarat {library}. With uv: uv pip install {library}, "
            f"or repeat uv tool install with --with {library}."
        ) from error


_on_command_line = ContextVar("on_command_line", default=False)
_in_file = ContextVar("in_file", default=False)

# The keywords whose flags are spelled otherwise.
_FLAGS = {
    "bets": "bet",
    "columns": "column",
    "from_": "from",
    "groups": "group",
    "replacement": "replace",
}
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
