"""Freeze a project's accepted labels as a release."""

import hashlib
import re
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.files.storage import default_storage
from django.db import IntegrityError, transaction
from django.utils import timezone

from annotator.accounts.models import User
from annotator.core.errors import ConflictError
from annotator.core.files import zipped
from annotator.jobs.kinds import Stopped
from annotator.labelling.models import Label
from annotator.projects.log import record
from annotator.projects.models import Project
from annotator.releases.card import write_card
from annotator.releases.models import Release
from annotator.releases.provenance import Provenance
from annotator.releases.publishable import Publishable
from extraction.errors import InputError
from extraction.events import Sentence
from extraction.formats.records import json_line, write_lines
from extraction.progress import Progress, silently
from extraction.releases.layout import ANSWERS, GUIDELINES, seal
from extraction.releases.writing import write_rows

_NAME = re.compile(r"[A-Za-z0-9](?:[A-Za-z0-9._-]{0,48}[A-Za-z0-9])?")


def check_release(project: Project, name: str) -> None:
    if not _NAME.fullmatch(name):
        raise InputError(
            "A release's name has up to 50 letters and digits, with dots, hyphens or underscores "
            "between them, as in v1.0."
        )
    if project.releases.filter(name__iexact=name).exists():
        raise ConflictError(_taken(name))
    if not Label.objects.live(project).exists():
        raise ConflictError("There is no accepted label to release yet.")


def freeze(
    project: Project,
    name: str,
    *,
    by: User | None,
    text: bool = True,
    answers: bool = False,
    progress: Progress = silently,
    on_saved: Callable[[], object] = lambda: None,
) -> Release:
    """Write and store a release. `on_saved` runs last in the transaction that saves it."""
    check_release(project, name)
    release = Release(project=project, name=name, text=text, answers=answers, user=by)
    release.schema_version = project.schema_version
    with TemporaryDirectory() as scratch:
        write_release(Path(scratch), release, progress)
        with zipped(Path(scratch), release.title) as file:
            file.seek(0)
            digest = hashlib.file_digest(file, "sha256")
            release.sha256, release.size = digest.hexdigest(), file.size
            # Some storages overwrite, so even two that race for one name never share a file.
            release.file = default_storage.save(f"releases/{uuid.uuid4().hex}.zip", file)
    try:
        with transaction.atomic():
            release.save()
            record(project, "froze a release", by=by, name=name, sha256=release.sha256)
            on_saved()
    except IntegrityError:
        default_storage.delete(release.file)
        raise ConflictError(_taken(name)) from None
    except Stopped:
        default_storage.delete(release.file)
        raise
    return release


def write_release(folder: Path, release: Release, progress: Progress = silently) -> None:
    """Fill an empty folder with the release's files, and set its counts."""
    project = release.project
    accepted = Publishable(project, progress=progress)
    made = Provenance(accepted)

    def sentences(split: str) -> Iterator[Sentence]:
        for chunk in accepted.chunks(split):
            behind = made.add(split, chunk)
            if release.answers:
                rows = made.answer_rows(split, chunk, behind, text=release.text)
                with (folder / ANSWERS).open("a", encoding="utf-8", newline="") as file:
                    file.writelines(map(json_line, rows))
            yield from chunk.values()

    tally = write_rows(folder, sentences, project.schema, text=release.text)
    release.counts = tally.to_json()
    write_lines(folder / GUIDELINES, [project.guidelines or "This project has no guidelines.\n"])
    write_card(folder, release, tally, made, accepted)
    options = {"text": release.text, "answers": release.answers}
    about = {"project": project.slug, "name": release.name, "date": str(timezone.localdate())}
    seal(folder, {**about, **options, "counts": release.counts})


def _taken(name: str) -> str:
    return f"There is a release named {name} already, and a release never changes."
