from pathlib import Path
from tempfile import TemporaryDirectory

from annotator.datasets.exporting import export_labels
from annotator.datasets.files import fetched, keep, zipped
from annotator.datasets.importing import import_labels, preview_labels
from annotator.jobs.kinds import Run, job_kind
from annotator.jobs.models import JobQueue
from extraction.events import Json


@job_kind("preview labels", JobQueue.LIGHT)
def preview_job(run: Run) -> Json:
    with fetched(run.arguments["files"]) as paths:
        outcome = preview_labels(run.project, paths, **_options(run))
    return {**outcome.to_json(), "samples": outcome.samples}


@job_kind("import labels", JobQueue.LIGHT)
def import_job(run: Run) -> Json:
    with fetched(run.arguments["files"]) as paths:
        return import_labels(run.project, paths, by=run.job.user, **_options(run)).to_json()


@job_kind("export", JobQueue.LIGHT)
def export_job(run: Run) -> Json:
    with TemporaryDirectory() as scratch:
        written = export_labels(run.project, run.arguments["format"], Path(scratch), run.progress)
        top = f"{run.project.slug}-{run.arguments['format']}"
        return {**written.to_json(), **offer(Path(scratch), top)}


def offer(folder: Path, top: str) -> Json:
    """The part of a job's result that the download call needs."""
    with zipped(folder, top) as file:
        return {"download": {"name": f"{top}.zip", "stored": keep(file)}}


def _options(run: Run) -> Json:
    given = run.arguments
    return {"accept": given["accept"], "format": given["format"], "progress": run.progress}
