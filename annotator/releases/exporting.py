"""Write a project's accepted labels. It only reads the database, so nobody waits for it."""

from pathlib import Path

from django.db import connection

from annotator.labelling.accepted import Accepted
from annotator.projects.models import Project
from extraction.formats.writing import WRITERS, Written, write_dataset
from extraction.progress import Progress, silently


def export_labels(
    project: Project, format: str, folder: Path, progress: Progress = silently
) -> Written:
    if connection.vendor == "sqlite":  # each page is read once, so a large cache would only grow
        connection.cursor().execute("PRAGMA cache_size = -2000")
    accepted = Accepted(project, by_film=WRITERS[format].by_film, progress=progress)
    return write_dataset(folder, format, accepted.sentences, project.schema)
