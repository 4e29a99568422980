"""Writing a file so that it is either whole or absent."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from exact.common.errors import InputError, quote
from exact.common.toml_file import FilePath


@contextmanager
def atomic_write(path: FilePath) -> Iterator[BinaryIO]:
    """Write beside the target, then rename. After any failure the target is as it was."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{secrets.token_hex(6)}.part"
    try:
        if Path(path).exists() and not Path(path).is_file():  # a device or pipe cannot be renamed
            with open(path, "wb") as file:
                yield file
            return
        file = draft.open("xb")
        try:
            with file:
                yield file
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(
            f"Cannot write {quote(str(path), 200)}: {error.strerror}. Choose another path."
        ) from None
