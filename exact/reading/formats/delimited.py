"""CSV, TSV and plain text."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from exact.reading import separators
from exact.reading.content import Content
from exact.reading.decoding import Decoded
from exact.reading.parts import HEAD, Part, Request, Row

_TOLD = re.compile(r'"?sep=([,;|\t])"?\s*', re.IGNORECASE)  # a first line that Excel heeds


class DelimitedText(Part):
    def __init__(self, content: Content, request: Request) -> None:
        self._content, self._encoding = content, request.encoding
        text = Decoded(content, request.encoding)
        head = list(islice(text.lines(), HEAD))
        self._detected = text.encoding
        told = _TOLD.fullmatch(head[0]) if head else None
        self._is_told = bool(told)
        self.separator = told[1] if told else separators.chosen(head, request.is_heading)

    @property
    def format(self) -> str:
        kind = f"{self._detected} text" if self._detected else "text"
        return f"{kind}, split at {separators.NAMES[self.separator]}"

    def rows(self) -> Iterator[Row]:
        lines = Decoded(self._content, self._encoding).lines()
        if self._is_told:
            lines = chain([""], islice(lines, 1, None))
        return separators.split(lines, self.separator, self._content.name)


def parts(content: Content, request: Request) -> list[Part]:
    return [DelimitedText(content, request)]
