"""The program as a process: its exit statuses, its signals and its standard streams."""

import errno
import gc
import io
import os
import signal
import sys

# Exit statuses.
DIFFERENCES = 1
BAD_INPUT = 2
FAULT = 70
INTERRUPTED = 130
CLOSED_PIPE = 141

_ON_WINDOWS = os.name == "nt"
_SHOW_TRACEBACK = "EXACT_TRACEBACK"


def prepare() -> None:
    """Set the process up, before numpy or click is loaded."""
    for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):  # each system has some of these
        number = getattr(signal, name, None)
        if number is not None and signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, signal.default_int_handler)  # so that drafts of files are removed
    # Our own threads use the cores. BLAS's would take time to start, and spin while idle.
    for name in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(name, "1")
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115
    gc.set_threshold(200_000)  # imports and the rows of a file make many objects, and few cycles


def is_interrupt(error: BaseException | None) -> bool:
    """Libraries may turn an interrupt into another error, as when it stops an import."""
    while error is not None and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    return error is not None


def is_closed_pipe(error: OSError) -> bool:
    """Windows reports a write to a closed pipe as an invalid argument."""
    is_invalid = _ON_WINDOWS and error.errno == errno.EINVAL and not error.filename
    return is_invalid or isinstance(error, BrokenPipeError)


def abandon(stream: object) -> None:
    """Drop what a failed stream still holds, or Python would complain again on the way out."""
    if not isinstance(stream, io.TextIOWrapper):
        return
    try:
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _fault_text(error: BaseException) -> str:
    if os.environ.get(_SHOW_TRACEBACK):
        import traceback

        return "".join(traceback.format_exception(error)).rstrip()
    if isinstance(error, MemoryError):
        return "Error: exact ran out of memory. Try a smaller job, or fewer --workers."
    cause = "".join(each if each.isprintable() else " " for each in str(error)[:300])
    return (
        f"Error: exact failed in a way that it should not ({type(error).__name__}: {cause}). "
        "Any output is incomplete. Please report this, with what the same command prints "
        f"when the environment has {_SHOW_TRACEBACK}=1."
    )


def report_fault(error: BaseException) -> None:
    """Say briefly that the program failed in a way that nobody foresaw."""
    try:
        print(_fault_text(error), file=sys.stderr)
    except OSError:
        abandon(sys.stderr)
