from functools import partial
from pathlib import Path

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
    result = {"name": run.arguments["name"]}
    finish = partial(run.finish, result)
    freeze(run.project, by=run.job.user, progress=run.progress, on_saved=finish, **run.arguments)
    return result


@job_kind("export release", JobQueue.LIGHT)
def convert_job(run: Run) -> Json:
    release, format = release_named(run.project, run.arguments["name"]), run.arguments["format"]
    with run.scratch() as scratch:
        written = export_release(release, format, scratch)
        return {**written.to_json(), **_download(scratch, f"{release.title}-{format}")}


@job_kind("compare releases", JobQueue.LIGHT)
def compare_job(run: Run) -> Json:
    """The comparison quotes labels, so it is a download, which records who has seen them."""
    before, after = (release_named(run.project, run.arguments[k]) for k in ("before", "after"))
    comparison = compare_releases(before, after)
    stored = keep(ContentFile(json_line(dict(comparison)).encode()))
    name = f"{before.title}-to-{after.name}.json"
    return {"sentences": comparison["sentences"], "download": {"name": name, "stored": stored}}


@job_kind("export", JobQueue.LIGHT)
def export_job(run: Run) -> Json:
    with run.scratch() as scratch:
        written = export_labels(run.project, run.arguments["format"], scratch, run.progress)
        top = f"{run.project.slug}-{run.arguments['format']}"
        return {**written.to_json(), **_download(scratch, top)}


def _download(folder: Path, top: str) -> Json:
    """Zip and store a folder, and return the part of a job's result that names it."""
    with zipped(folder, top) as file:
        return {"download": {"name": f"{top}.zip", "stored": keep(file)}}
