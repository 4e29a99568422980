"""The errors that a user can cause, and help with wording them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Input that has no right answer. The message names the value, the cause and the fix."""


class InputWarning(UserWarning):
    """Input that has a right answer, but probably not to the question that was meant."""


class MissingExtraError(ImportError):
    """An optional library is needed. The message gives the command that installs it."""


def quote(value: object, limit: int = 60) -> str:
    """A user's value as it goes into a message: quoted, on one line and short."""
    if isinstance(value, int) and value.bit_length() > 4 * limit:
        return "a huge number"
    if isinstance(value, str):
        return repr(value if len(value) <= limit else value[:limit] + "...")
    text = " ".join(str(value).split())
    return text if len(text) <= limit else text[:limit] + "..."


def listed(words: Iterable[object], last: str = "and") -> str:
    """
    >>> listed(["a", "b", "c"], "or")
    'a, b or c'
    """
    *rest, final = map(str, words)
    return f"{', '.join(rest)} {last} {final}" if rest else final


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choices, or all of them when none is near."""
    from difflib import get_close_matches

    choices = list(choices)
    by_lower_case = {choice.lower(): choice for choice in choices}
    word = word.lower()[:80]
    near = get_close_matches(word, by_lower_case, n=3)
    near = near or [choice for choice in by_lower_case if len(word) > 2 and word in choice][:3]
    if near:
        return f"Did you mean {listed((quote(by_lower_case[each]) for each in near), 'or')}?"
    return f"Use {listed(choices, 'or')}." if 0 < len(choices) <= 30 else ""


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
            f"This needs {library}, from the '{extra}' extra. Run: pip install {library} "
            f'(or, in a clone of the project: pip install ".[{extra}]")'
        ) from error
