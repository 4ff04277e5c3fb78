from collections.abc import Iterator
from typing import TypedDict

from annotator.administration.second_look import finished_without, screen_for
from annotator.importing.screening.scanning import chunks
from annotator.jobs.kinds import Run, job_kind
from annotator.jobs.models import JobQueue
from annotator.labelling.rounds import send_back


class SecondLookJson(TypedDict):
    sent_back: int


@job_kind("second-look", JobQueue.LIGHT)
def second_look(run: Run) -> SecondLookJson:
    """Send back finished sentences that match a new type's templates.

    No model chooses them, so dev and test sentences may be among them.
    """
    project, event_type = run.project, run.arguments["type"]
    sentences, screen = finished_without(project, event_type), screen_for(project, event_type)
    total = sentences.count()

    def likely() -> Iterator[int]:
        rows = (row for chunk in chunks(sentences) for row in chunk)
        for done, row in enumerate(rows):
            run.progress(done / max(total, done + 1), f"{done:,} of {total:,} sentences")
            if screen.matches(row.text):
                yield row.id

    reason = f"Another look for the new type {event_type}."
    return {"sent_back": send_back(project, likely(), by=run.job.user, reason=reason)}
