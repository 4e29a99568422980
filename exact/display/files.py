"""Output files: the format that a name asks for, and writing one so that it is whole or absent."""

import os
import re
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from exact.common.errors import InputError, argument, listed, quote, suggest
from exact.common.numbers import MAX_DIGITS, whole
from exact.common.toml_file import FilePath

FORMATS = {
    "table": ".txt",
    "json": ".json",
    "csv": ".csv",
    "markdown": ".md",
    "html": ".html",
    "latex": ".tex",
    "xlsx": ".xlsx",
}

_BY_SUFFIX = {suffix: format for format, suffix in FORMATS.items()}
_BY_SUFFIX |= {".htm": "html", ".markdown": "markdown"}

# Names that promise what none of our formats is. Any other name, such as report.log, may hold text.
_PICTURES = ".bmp .eps .gif .jpeg .jpg .pdf .png .ps .svg .tif .tiff .webp"
_DOCUMENTS = ".doc .docm .docx .epub .key .odp .odt .pages .ppt .pptx .rtf"
_SPREADSHEETS = ".numbers .ods .tsv .xls .xlsb .xlsm .xltx"
_DATA = ".arrow .db .dta .feather .h5 .mat .npy .npz .parquet .pickle .pkl .rds .sav .sqlite"
_ARCHIVES = ".7z .bz2 .gz .rar .tar .tgz .xz .zip .zst"
_FOREIGN = f"{_PICTURES} {_DOCUMENTS} {_SPREADSHEETS} {_DATA} {_ARCHIVES}".split()

# Other kinds of text, which someone who names a format may have a reason to use.
_OTHER_TEXT = (".ipynb", ".jsonl", ".ndjson", ".rst", ".sql", ".xml", ".yaml", ".yml")


def checked_digits(digits: int | None) -> int | None:
    return None if digits is None else whole(digits, "The number of digits", 0, MAX_DIGITS)


def checked_format(format: str) -> str:
    if format not in FORMATS:
        raise InputError(f"The format {quote(format)} is unknown. {suggest(str(format), FORMATS)}")
    return format


def format_for(path: FilePath | None, format: str | None) -> str:
    """The format to write: the one asked for, or else that of the file's extension.

    A name that would mislead the program that opens the file is refused.
    """
    suffix = Path(path or "").suffix.lower()
    name = quote(str(path), 200)
    if suffix in _FOREIGN or (suffix in _OTHER_TEXT and format is None):
        ours = listed(FORMATS.values(), "or")
        raise InputError(f"Cannot write {name} as {suffix}. End its name in {ours}.")
    named = _BY_SUFFIX.get(suffix)
    if format is None:
        return named or "table"
    if named not in (None, format) and "xlsx" in (named, format):
        raise InputError(
            f"{name} would not open with {argument('format', format)}. "
            f"End its name in {FORMATS[checked_format(format)]}, or leave the format out."
        )
    return format


_DESCRIPTOR = re.compile(r"(?:/dev|/proc/[0-9]+(?:/task/[0-9]+)?)/fd/([0-9]+)")
_MOST_LINKS = 40
_ANYONE_WRITES = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def _refusal(path: FilePath, reason: str, fix: str = "Choose another path.") -> InputError:
    return InputError(f"Cannot write {quote(str(path), 200)}: {reason}. {fix}")


def _descriptor(path: FilePath) -> int | None:
    """The number of the open stream that a path such as /dev/stdout stands for, if it does."""
    step = os.fspath(path)
    for _ in range(_MOST_LINKS):
        folder = os.path.realpath(os.path.dirname(step))
        step = os.path.join(folder, os.path.basename(step))
        if match := _DESCRIPTOR.fullmatch(step):
            return int(match[1])
        if not os.path.islink(step):
            break
        step = os.path.join(folder, os.readlink(step))
    return None


def require_writable(path: FilePath) -> None:
    """Refuse a path that cannot be written, or that its owner has protected."""
    name = os.fspath(path)
    if os.path.isdir(name) or not os.path.basename(name):
        raise _refusal(path, "it is not the name of a file", "Give a file's name.")
    if _descriptor(name) is not None:
        return
    if not os.path.isdir(os.path.dirname(name) or os.curdir):
        raise _refusal(path, "its folder does not exist", "Make it.")
    if os.path.isfile(name):
        # Renaming a draft over the file would get round its permissions.
        writable = os.access(name, os.W_OK) and os.stat(name).st_mode & _ANYONE_WRITES
        if not writable:
            raise _refusal(path, "it is read-only", "Make it writable, or choose another path.")


def _replace(target: Path, pieces: Iterable[bytes]) -> None:
    draft = target.parent / f".{os.urandom(6).hex()}.part"
    try:
        with draft.open("xb") as file:
            with suppress(OSError, AttributeError):  # it may be new, and Windows has no chown
                status = target.stat()
                draft.chmod(stat.S_IMODE(status.st_mode))
                os.chown(draft, status.st_uid, status.st_gid)
            file.writelines(pieces)
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()


def write_whole(path: FilePath, pieces: Iterable[bytes]) -> None:
    """Write beside the target, then rename. After any failure the target is as it was.

    A device, a pipe or an open stream cannot be renamed, so it is written directly.
    """
    try:
        require_writable(path)
        number = _descriptor(path)  # to open its stream anew would empty the file that it adds to
        if number is None and (os.path.isfile(path) or not os.path.exists(path)):
            return _replace(Path(os.path.realpath(path)), pieces)
        with open(path if number is None else number, "wb", closefd=number is None) as stream:
            stream.writelines(pieces)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise _refusal(path, error.strerror or str(error)) from None
