"""Write a project's accepted labels. It only reads the database, so nobody waits for it."""

from pathlib import Path

from django.db import connection

from annotator.core.rows import chunks
from annotator.corpus.models import Sentence
from annotator.labelling.accepted import public_id
from annotator.labelling.linking.files import linked_repeats
from annotator.projects.models import Project
from annotator.releases.publishable import Publishable
from extraction.formats.report import Report
from extraction.formats.writing import WRITERS, Written, write_dataset
from extraction.progress import Progress, silently


def export_labels(
    project: Project, format: str, folder: Path, progress: Progress = silently
) -> Written:
    if connection.vendor == "sqlite":  # each page is read once, so a large cache would only grow
        connection.cursor().execute("PRAGMA cache_size = -2000")
    accepted = Publishable(project, by_film=WRITERS[format].by_film, progress=progress)
    report, names = Report(), Sentence.objects.values_list("key", "film__document", "pk")
    for ids in chunks(accepted.left_out):
        for row in names.filter(pk__in=ids):
            report.lose("sentence left out, because its text is in another split", public_id(*row))
    for row in linked_repeats(project).values_list("key", "film__document", "pk"):
        report.lose("repeated sentence's own links left out, with the repeat", public_id(*row))
    return write_dataset(folder, format, accepted.sentences, project.schema, report)
