"""Users' text, made safe to print."""

import re

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_ESCAPES = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def one_line(text: str) -> str:
    """A user's text, with nothing in it that could steer a terminal or break a row."""
    return _CONTROL.sub(" ", text)


def without_escapes(text: str) -> str:
    """A user's text, with its tabs and line breaks but nothing that could steer a terminal."""
    return _ESCAPES.sub(" ", text)
