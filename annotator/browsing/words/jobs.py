import json
from typing import TypedDict

from django.core.files.base import ContentFile

from annotator.core.files import fetched_upload, keep
from annotator.importing.corrected_export import read_export
from annotator.jobs.kinds import Run, job_kind
from annotator.jobs.models import JobQueue
from extraction.events import Json


class ReadExportJson(TypedDict):
    stored: str  # its labels are in a file, since every admin can read a job's result


@job_kind("read corrected export", JobQueue.LIGHT)
def read_export_job(run: Run) -> Json:
    with fetched_upload(run.arguments["upload"]) as paths:
        export = read_export(run.project, paths, run.arguments["format"], run.progress)
    return {"stored": keep(ContentFile(json.dumps(export).encode()))}
