"""The odds of each shoe in a file."""

from collections.abc import Iterator
from dataclasses import replace

from exact.display.json_format import JsonRows
from exact.display.report import Listing, Report
from exact.game import inputs
from exact.pricing.shoes.batch import Batch
from exact.pricing.shoes.row_figures import NOTE, ChunkRows, pays_facts
from exact.pricing.shoes.streams import FileJob, job_of


def _opening(job: FileJob) -> Report:
    facts = {"File": job.name, "Read as": job.layout} | inputs.facts(None, job.game.rules)
    if job.game.replacement:
        facts["Dealing"] = "with replacement"
    data = {"layout": job.layout} | inputs.data(None, job.game.rules)
    return Report("Odds of each shoe", facts | pays_facts(job.game), [], data=data)


def batch_report(batch: Batch) -> Report:
    job = job_of(batch)
    head = _opening(job)
    rows = JsonRows(lambda digits: (ChunkRows(job, x).json_objects(digits) for x in job.chunks()))

    def parts() -> Iterator[Listing]:
        yield Listing("Shoes", (ChunkRows(job, chunk) for chunk in job.chunks()), NOTE)

    return replace(head, parts=parts(), data=head.data | {"shoes": rows})
