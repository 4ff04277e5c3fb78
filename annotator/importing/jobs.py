from collections import Counter

from django.core.files.storage import default_storage

from annotator.importing import uploads
from annotator.importing.corrections import follow_dialogue_setting
from annotator.importing.films import Details
from annotator.importing.importer import Importer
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
