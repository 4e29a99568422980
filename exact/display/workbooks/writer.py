"""Making a workbook in a scratch folder, and then copying it to where it belongs."""

from __future__ import annotations

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from exact.common.errors import InputError
from exact.common.version import VERSION
from exact.display.long_report import LongReport
from exact.display.report import Report
from exact.display.workbooks.pen import Pen
from exact.display.workbooks.report_sheet import write_report_sheet
from exact.display.workbooks.row_sheets import write_row_sheets


def _fill_and_close(workbook: Any, report: Report | LongReport, digits: int | None) -> None:
    pen = Pen(workbook, digits)
    try:
        if isinstance(report, LongReport):
            write_row_sheets(pen, report)
        elif report.workbook:
            write_report_sheet(pen, "Report", report.workbook())
        else:
            write_report_sheet(pen, "Report", report)
        workbook.close()
    except FileCreateError as error:  # XlsxWriter wraps what the system said
        raise error.args[0] from None
    finally:
        for sheet in workbook.worksheets():  # Windows cannot remove a file that is open
            sheet.row_data_fh.close()


def write_workbook(report: Report | LongReport, file: BinaryIO, digits: int | None) -> None:
    """Rows go to disk as they are made, so memory does not grow with a long report."""
    if file.isatty():
        raise InputError("A workbook cannot be shown on a terminal. Write it to a file, NAME.xlsx.")
    with TemporaryDirectory(prefix="exact-", ignore_cleanup_errors=True) as scratch:
        path = Path(scratch, "workbook.xlsx")
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        workbook = xlsxwriter.Workbook(str(path), options)
        workbook.set_properties({"comments": f"Made by exact {VERSION}"})
        _fill_and_close(workbook, report, digits)
        with path.open("rb") as made:
            shutil.copyfileobj(made, file)
