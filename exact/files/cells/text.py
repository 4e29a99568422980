"""From bytes to lines of text, whatever the encoding and the line ends."""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import chain

from exact.common.errors import InputError, quote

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
_BACCARAT_WORDS = re.compile("[庄莊闲閒閑和局靴牌点點果]")


def _decoded(sample: bytes, encoding: str) -> str:
    try:
        return codecs.getincrementaldecoder(encoding)().decode(sample)
    except UnicodeError:
        return ""


def _wide_or_marked(start: bytes) -> str | None:
    for mark, encoding in _MARKS.items():
        if start.startswith(mark):
            return encoding
    zeros = start[0::2].count(0), start[1::2].count(0)
    if max(zeros) > len(start) // 4 and min(zeros) <= max(zeros) // 10:
        return "utf-16-be" if zeros[0] > zeros[1] else "utf-16-le"
    return None


def _narrow(sample: bytes) -> str:
    """The encoding of bytes that are not all ASCII."""
    if not _decoded(sample, "utf-8").isascii():
        return "utf-8"
    words = {e: len(_BACCARAT_WORDS.findall(_decoded(sample, e))) for e in ("gb18030", "cp950")}
    if any(words.values()):
        return max(words, key=words.__getitem__)
    if re.search(rb"\x81[0-9][\x81-\xfe][0-9]", sample):  # a suit sign, for one
        return "gb18030"
    # Accented letters mostly stand alone, while Chinese words make long runs of high bytes.
    if re.search(rb"([\xa1-\xfe][\x40-\xfe]){2}", sample) and re.search(rb"[\xa1-\xfe]{3}", sample):
        for test, encoding in (("gb2312", "gb18030"), ("cp950", "cp950")):
            if _decoded(sample, test):
                return encoding
    return "cp1252"


class Lines:
    """The lines of a stream of blocks. `encoding` is settled by the first bytes that can tell."""

    def __init__(self, blocks: Iterator[bytes], name: str, encoding: str | None) -> None:
        self._blocks, self._name, self.encoding = blocks, name, encoding
        self._count = 0
        try:
            b"a".decode(encoding or "ascii", "ignore")
        except (LookupError, TypeError, ValueError):
            raise InputError(
                f"The encoding {quote(encoding)} is unknown. Use one such as utf-8, gbk or big5."
            ) from None

    def _texts(self) -> Iterator[str]:
        block = next(self._blocks, b"")
        self.encoding = self.encoding or _wide_or_marked(block)
        while self.encoding is None and block.isascii():
            yield block.decode()
            if not (block := next(self._blocks, b"")):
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
            line = self._count + before.count(b"\n") + 1
            raise InputError(
                f"{self._name}, line {line}: this is not {self.encoding} text. "
                "Save the file as UTF-8, or give its --encoding."
            ) from None

    def _require_text(self, text: str) -> None:
        if _NOT_TEXT.search(text):
            raise InputError(
                f"{self._name} holds binary data, not text. Give a CSV, TSV, text or xlsx file; "
                "unpack a compressed one first."
            )

    def __iter__(self) -> Iterator[str]:
        rest = ""
        for text in self._texts():
            self._require_text(text)
            # Marks of byte order also turn up inside files that were joined together.
            text = rest + text.replace("\ufeff", "").replace("\x1a", "")
            text = _COLOUR.sub("", text) if "\x1b" in text else text
            lines = io.StringIO(text, newline="").readlines() or [""]
            if len(longest := max(lines, key=len)) > MAX_LINE:
                raise InputError(
                    f"{self._name}, line {self._count + lines.index(longest) + 1}: over "
                    f"{MAX_LINE:,} characters long. Put each shoe or coup on its own line."
                )
            rest = lines.pop()
            self._count += len(lines)
            yield from lines
        if rest:
            yield rest
