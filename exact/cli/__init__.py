"""The command line. Each command is a thin call of a public function.

This file imports little, so that Ctrl-C is heard from the first moment.
"""

import gc
import os
import sys

from exact.cli import process


def main() -> None:
    """Run the command in `sys.argv`, and exit with its status."""
    try:
        process.prepare()
        from exact.cli.group import cli

        # click would expand "log[1].csv" on Windows, and so could write over log1.csv.
        cli(prog_name="exact", windows_expand_args=False)
    except BaseException as error:
        if process.is_interrupt(error):
            os._exit(process.INTERRUPTED)  # drafts are gone; Python would wait for busy threads
        if isinstance(error, SystemExit):
            raise
        process.report_fault(error)
        sys.exit(process.FAULT)
    finally:
        gc.freeze()  # or Python would search every object for cycles as it exits
