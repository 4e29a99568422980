"""JSON as people and programs write it, made strict enough for the parser."""

import re
from collections.abc import Iterator

from exact.reading.content import Content
from exact.reading.decoding import Decoded

# Python and pandas write NaN and Infinity, though JSON has no such numbers.
_STRING_OR_NO_NUMBER = re.compile(r'("(?:[^"\\]++|\\.)*+"?)|NaN|-?Infinity')
_ASIDE = re.compile(r"^[ \t]*(?://|```).*", re.MULTILINE)


def without_asides(text: str) -> str:
    """JSON without the comment lines, or the Markdown fence, that it was copied with."""
    if "//" in text or "```" in text:
        return _ASIDE.sub("", text)
    return text


def _without_escapes(text: str) -> str:
    """So that each quote that is left opens or closes a string."""
    return text.replace("\\\\", "").replace('\\"', "")


def _place_to_cut(text: str) -> int:
    """Before a comma, so that no word is split. Failing that, anywhere but in an escape."""
    comma = text.rfind(",")
    if comma > 0:
        return comma
    backslashes = len(text) - len(text.rstrip("\\"))
    return len(text) - backslashes % 2


def _with_nulls(text: str) -> str:
    """For text that starts outside any string. Strings stay as they are."""
    if "NaN" in text or "Infinity" in text:
        return _STRING_OR_NO_NUMBER.sub(lambda match: match[1] or "null", text)
    return text


def strict_pieces(content: Content, encoding: str | None) -> Iterator[bytes]:
    """The text as strict JSON, in UTF-8."""
    rest = ""
    reopened = ""  # a quote, if the last piece ended within a string
    for block in Decoded(content, encoding).texts():
        text = without_asides(reopened + rest + block)
        cut = _place_to_cut(text)
        piece, rest = text[:cut], text[cut:]
        yield _with_nulls(piece).removeprefix(reopened).encode()
        reopened = '"' * (_without_escapes(piece).count('"') % 2)
    yield _with_nulls(reopened + rest).removeprefix(reopened).encode()
