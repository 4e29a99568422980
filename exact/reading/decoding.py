"""From bytes to lines of text, whatever the encoding and the line ends."""

import codecs
import io
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from exact.common.errors import InputError, argument, quote
from exact.reading.content import Content

MAX_LINE = 50_000

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1e]")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")  # in what a program printed to a terminal
_LONE_SIGNS = "€£¥°º§«»‘’“”–—…·×½éÉàÀ\xa0"
_BACCARAT_WORDS = re.compile("[庄莊闲閒閑和局靴牌点點果]")


def _decoded(sample: bytes, encoding: str) -> str:
    """The text of a sample, or none if it is not in this encoding."""
    try:
        return codecs.getincrementaldecoder(encoding)().decode(sample)
    except UnicodeError:
        return ""


def _wide_or_marked(start: bytes) -> str | None:
    """The encoding that a mark of byte order shows, or that every other byte being zero does."""
    for mark, encoding in _MARKS.items():
        if start.startswith(mark):
            return encoding
    zeros = start[0::2].count(0), start[1::2].count(0)
    if max(zeros) > len(start) // 4 and min(zeros) <= max(zeros) // 10:
        return "utf-16-be" if zeros[0] > zeros[1] else "utf-16-le"
    return None


def _rarity(text: str) -> int:
    """How unlike Chinese a text is. Read in the wrong encoding, it is full of rare characters."""
    rarity = 0
    for character in text:
        if not (character.isascii() or _is_common(character)):
            rarity += 1 if "\u4e00" <= character <= "\u9fff" else 3
    return rarity


@lru_cache(maxsize=20_000)
def _is_common(character: str) -> bool:
    """Whether it is punctuation, or in the first level of GB2312 or of Big5."""
    simplified = character.encode("gb2312", "ignore")
    traditional = character.encode("big5", "ignore")
    if simplified[:1] in (b"\xa1", b"\xa3") or b"\xb0" <= simplified < b"\xd8":
        return True
    return b"\xa4\x40" <= traditional <= b"\xc6\x7e"


def _is_western(sample: bytes) -> bool:
    """Whether every byte above ASCII is an accent in a Latin word, or a sign that stands alone."""
    text = _decoded(sample, "cp1252")
    if not text:
        return False
    for match in re.finditer(r"([A-Za-z]*)([^\x00-\x7f]+)(?=([A-Za-z]*))", text):
        before, high, after = match.groups()
        letters = len(before) + len(after)
        if len(high) > 2 and not (letters and len(high) < 5 and high.isalpha()):
            return False
        if len(high) == 2 and not (letters > 1 or set(high) <= set(_LONE_SIGNS)):
            return False
        if len(high) == 1 and len(after) == 1 and not before and high not in _LONE_SIGNS:
            return False
    return True


def _narrow(sample: bytes) -> str:
    """The encoding of bytes that are not all ASCII."""
    if not _decoded(sample, "utf-8").isascii():
        return "utf-8"
    readings = {encoding: _decoded(sample, encoding) for encoding in ("gb18030", "cp950")}
    words = {encoding: len(_BACCARAT_WORDS.findall(text)) for encoding, text in readings.items()}
    if any(words.values()):
        return max(words, key=words.__getitem__)
    if re.search(rb"\x81[0-9][\x81-\xfe][0-9]", sample):  # a suit sign, for one
        return "gb18030"
    chinese = [encoding for encoding, text in readings.items() if not text.isascii()]
    if not chinese or _is_western(sample):
        return "cp1252"
    return min(chinese, key=lambda encoding: _rarity(readings[encoding]))


class Decoded:
    """One pass over a file as text. `encoding` is settled by the first bytes that can tell."""

    def __init__(self, content: Content, encoding: str | None) -> None:
        self._blocks, self._name = content.blocks(), content.name
        self.encoding = "utf-8" if content.is_decoded else encoding
        self._line_ends = 0
        try:
            b"a".decode(encoding or "ascii", "ignore")
        except (LookupError, TypeError, ValueError):
            raise InputError(
                f"The encoding {quote(encoding)} is unknown. Use one such as utf-8, gbk or big5."
            ) from None

    def _raw_texts(self) -> Iterator[str]:
        block = next(self._blocks, b"")
        self.encoding = self.encoding or _wide_or_marked(block)
        while self.encoding is None and block.isascii():
            yield block.decode()
            block = next(self._blocks, b"")
            if not block:
                return
        if self.encoding is None:
            block += next(self._blocks, b"")
            self.encoding = _narrow(block)
        decoder = codecs.getincrementaldecoder(self.encoding)()
        try:
            for each in chain([block], self._blocks, [b""]):
                yield decoder.decode(each, final=not each)
        except UnicodeError as error:
            before = each[: getattr(error, "start", 0)]
            self._require_text(before.decode(self.encoding, "ignore"))
            line = self._line_ends + before.count(b"\n") + 1
            raise InputError(
                f"{self._name}, line {line}: this is not {self.encoding} text. "
                f"Save the file as UTF-8, or give its {argument('encoding')}."
            ) from None

    def _require_text(self, text: str) -> None:
        if _NOT_TEXT.search(text):
            raise InputError(
                f"{self._name} holds binary data, not text. Give CSV, text, JSON, xlsx, SQLite or "
                "Parquet; unpack a compressed file first."
            )

    def texts(self) -> Iterator[str]:
        """The text, a block at a time."""
        for text in self._raw_texts():
            self._require_text(text)
            self._line_ends += text.count("\n")
            # Marks of byte order also turn up inside files that were joined together.
            yield text.replace("\ufeff", "").replace("\x1a", "")

    def lines(self) -> Iterator[str]:
        rest, count = "", 0
        for text in self.texts():
            text = rest + text
            if "\x1b" in text:
                text = _COLOUR.sub("", text)
            lines = io.StringIO(text, newline="").readlines() or [""]
            longest = max(lines, key=len)
            if len(longest) > MAX_LINE:
                raise InputError(
                    f"{self._name}, line {count + lines.index(longest) + 1}: over "
                    f"{MAX_LINE:,} characters long. Put each shoe or coup on its own line."
                )
            rest = lines.pop()
            count += len(lines)
            yield from lines
        if rest:
            yield rest
