from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.files.base import ContentFile

from annotator.core.files import keep, zipped
from annotator.jobs.kinds import Run, job_kind
from annotator.jobs.models import JobQueue
from annotator.releases.exporting import export_labels
from annotator.releases.freezing import freeze
from annotator.releases.reading import compare_releases, export_release, release_named
from extraction.events import Json
from extraction.formats.records import json_line


@job_kind("release", JobQueue.LIGHT)
def release_job(run: Run) -> Json:
    name = run.arguments["name"]
    # An earlier attempt may have died just after it saved the release.
    if run.job.attempt < 2 or not run.project.releases.filter(name=name).exists():
        freeze(run.project, by=run.job.user, progress=run.progress, **run.arguments)
    return {"name": name}


@job_kind("export release", JobQueue.LIGHT)
def convert_job(run: Run) -> Json:
    release, format = release_named(run.project, run.arguments["name"]), run.arguments["format"]
    with TemporaryDirectory() as scratch:
        written = export_release(release, format, Path(scratch))
        return {**written.to_json(), **offer(Path(scratch), f"{release.title}-{format}")}


@job_kind("compare releases", JobQueue.LIGHT)
def compare_job(run: Run) -> Json:
    """The examples show labels, so they are a download: that is where blindness is kept."""
    before, after = (release_named(run.project, run.arguments[k]) for k in ("before", "after"))
    comparison = compare_releases(before, after)
    stored = keep(ContentFile(json_line(comparison).encode()))
    name = f"{before.title}-to-{after.name}.json"
    return {"sentences": comparison["sentences"], "download": {"name": name, "stored": stored}}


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
