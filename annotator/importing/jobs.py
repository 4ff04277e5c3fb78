from collections import Counter
from pathlib import Path

from annotator.core.files import fetched_upload
from annotator.importing.corrections import follow_dialogue_setting
from annotator.importing.films import Details
from annotator.importing.importer import Importer
from annotator.importing.label_attributes import missing_attributes
from annotator.importing.label_import import import_labels, preview_labels
from annotator.importing.models import Report
from annotator.jobs.kinds import Run, job_kind
from annotator.jobs.models import JobQueue
from extraction.events import Json


@job_kind("import", JobQueue.LIGHT)
def import_upload(run: Run) -> Json:
    def tell(report: Report) -> None:
        report.job = run.job
        report.save()

    reports = Report.objects.filter(job=run.job)
    importer = Importer(
        run.project,
        by=run.job.user,
        details=Details(**run.arguments["details"]),
        skip_screening=run.arguments["skip_screening"],
        progress=run.progress,
    )
    done = set(reports.values_list("position", flat=True))
    with fetched_upload(run.arguments["upload"]) as paths:
        importer.run(paths, tell, done)
    return dict(Counter(reports.values_list("outcome", flat=True)))


@job_kind("dialogue", JobQueue.LIGHT)
def follow_dialogue(run: Run) -> Json:
    """Start it when a project's `include_dialogue` changes."""
    follow_dialogue_setting(run.project, run.progress)
    return {}


@job_kind("preview labels", JobQueue.LIGHT)
def preview_job(run: Run) -> Json:
    with fetched_upload(run.arguments["files"]) as paths:
        outcome = preview_labels(run.project, **_arguments(run, paths))
    missing = missing_attributes(outcome.report, run.project.schema)
    return {**outcome.to_json(), "samples": outcome.samples, "missing_attributes": missing}


@job_kind("import labels", JobQueue.LIGHT)
def import_job(run: Run) -> Json:
    with fetched_upload(run.arguments["files"]) as paths:
        return {**import_labels(run.project, by=run.job.user, **_arguments(run, paths)).to_json()}


def _arguments(run: Run, paths: list[Path]) -> Json:
    return {
        "paths": paths,
        "accept": run.arguments["accept"],
        "format": run.arguments["format"],
        "progress": run.progress,
    }
