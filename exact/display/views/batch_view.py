"""The odds of each shoe in a file."""

from exact.display.long_report import LongReport
from exact.display.registry import view
from exact.display.report import Report
from exact.display.views import inputs
from exact.display.views.row_figures import NOTE, ChunkRows, pays_facts
from exact.files.shoes.batch import Batch
from exact.files.streams import FileJob, job_of


def _opening(job: FileJob) -> Report:
    facts = {"File": job.name, "Read as": job.layout} | inputs.facts(None, job.game.rules)
    if job.game.replacement:
        facts["Dealing"] = "with replacement"
    data = {"layout": job.layout} | inputs.data(None, job.game.rules)
    return Report("Odds of each shoe", facts | pays_facts(job.game), [], data)


@view(Batch)
def batch_report(batch: Batch) -> LongReport:
    job = job_of(batch)
    return LongReport(
        opening=_opening(job),
        key="shoes",
        rows=lambda: (ChunkRows(job, chunk) for chunk in job.chunks()),
        note=NOTE,
    )
