"""The odds of each shoe in a file."""

from exact.display.long_report import LongReport
from exact.display.registry import view
from exact.display.views import rows
from exact.files.shoes.batch import Batch


@view(Batch)
def batch_report(batch: Batch) -> LongReport:
    return LongReport(
        opening=rows.opening(batch),
        key="shoes",
        rows=lambda: rows.rows_of(batch),
        note=rows.NOTE,
    )
