"""One file for each format.

A format has a function `parts(content, request)`. It gives the `Part`s of the file, each of which
yields rows of cells. To add a format, write that file and name it in `parts_of` here.
"""

from importlib import import_module

from exact.common.errors import InputError
from exact.reading.content import BLOCK, Content
from exact.reading.formats import delimited, json_lists
from exact.reading.parts import Part, Request

# A binary format is known by its first bytes. Its library is loaded only then.
_SIGNATURES = {
    b"PK\x03\x04": "workbook",
    b"SQLite format 3\x00": "database",
    b"PAR1\x15": "parquet",
}
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # holds an old workbook, or a new one that is encrypted
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


def _compound_file_error(content: Content) -> InputError:
    if any(_ENCRYPTED in block for block in content.blocks()):
        return InputError(f"{content.name} is a workbook with a password. Save it without one.")
    return InputError(f"{content.name} is an old xls workbook. Save it as xlsx or CSV.")


def parts_of(content: Content, request: Request) -> list[Part]:
    """The parts of a file, whose format is told from its bytes and never from its name."""
    start = content.read(0, BLOCK)
    if start.startswith(_COMPOUND_FILE):
        raise _compound_file_error(content)
    for signature, module in _SIGNATURES.items():
        if start.startswith(signature):
            return list(import_module(f"{__name__}.{module}").parts(content, request))
    if json_lists.is_json(content, request):
        return json_lists.parts(content, request)
    return delimited.parts(content, request)
