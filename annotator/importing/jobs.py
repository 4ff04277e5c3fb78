from collections import Counter

from django.core.files.storage import default_storage

from annotator.core.files import fetched
from annotator.importing import uploads
from annotator.importing.corrections import follow_dialogue_setting
from annotator.importing.films import Details
from annotator.importing.importer import Importer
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

    upload, reports = run.arguments["upload"], Report.objects.filter(job=run.job)
    importer = Importer(
        run.project,
        by=run.job.user,
        details=Details(**run.arguments["details"]),
        skip_screening=run.arguments["skip_screening"],
        progress=run.progress,
    )
    done = set(reports.values_list("position", flat=True))
    result: Json | None = run.job.result  # there already, if its worker died just after
    with run.at_the_end(lambda: default_storage.delete(upload)):
        if result is None:
            with uploads.fetched(upload) as paths:
                importer.run(paths, tell, done)
            result = dict(Counter(reports.values_list("outcome", flat=True)))
            run.save(result=result)
    return result


@job_kind("dialogue", JobQueue.LIGHT)
def follow_dialogue(run: Run) -> Json:
    """Start it when a project's `include_dialogue` changes."""
    follow_dialogue_setting(run.project, run.progress)
    return {}


@job_kind("preview labels", JobQueue.LIGHT)
def preview_job(run: Run) -> Json:
    with fetched(run.arguments["files"]) as paths:
        outcome = preview_labels(run.project, paths, **_options(run))
    return {**outcome.to_json(), "samples": outcome.samples}


@job_kind("import labels", JobQueue.LIGHT)
def import_job(run: Run) -> Json:
    with fetched(run.arguments["files"]) as paths:
        return import_labels(run.project, paths, by=run.job.user, **_options(run)).to_json()


def _options(run: Run) -> Json:
    given = run.arguments
    return {"accept": given["accept"], "format": given["format"], "progress": run.progress}
