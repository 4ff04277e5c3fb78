"""Folders in Django's storage, since workers and the web server need share no disk."""

import shutil
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage

from annotator.core.storage import listing, names_in
from annotator.jobs.kinds import Run
from annotator.jobs.models import Job, JobState
from extraction.errors import InputError
from extraction.formats.archives import files_in

UPLOAD_SHARE = 0.03  # of a run's time, at most, goes to storing checkpoints


def store(local: Path, folder: str) -> None:
    for path in files_in(local):
        with path.open("rb") as file:
            default_storage.save(f"{folder}/{path.relative_to(local).as_posix()}", File(file))


def fetch(folder: str, local: Path) -> Path:
    for name in _needed(folder):
        (local / name).parent.mkdir(parents=True, exist_ok=True)
        with default_storage.open(f"{folder}/{name}") as source, (local / name).open("wb") as copy:
            shutil.copyfileobj(source, copy)
    return local


def remove(folder: str) -> None:
    folders, files = listing(folder)
    for name in folders:
        remove(f"{folder}/{name}")
    for name in files:
        default_storage.delete(f"{folder}/{name}")
    default_storage.delete(folder)


def zipped(folder: str, top: str) -> IO[bytes]:
    """Not compressed: that gains little on weights, and would keep the person waiting."""
    file = TemporaryFile()  # noqa: SIM115 (the response closes it)
    with zipfile.ZipFile(file, "w") as archive:
        for name in _needed(folder):
            entry = zipfile.ZipInfo(f"{top}/{name}")
            entry.external_attr = 0o100644 << 16
            with (
                default_storage.open(f"{folder}/{name}") as source,
                archive.open(entry, "w", force_zip64=True) as target,
            ):
                shutil.copyfileobj(source, target)
    file.seek(0)
    return file


def _needed(folder: str) -> list[str]:
    if names := names_in(folder):
        return names
    raise InputError(f"The files of {folder} are missing from the installation's storage.")


@contextmanager
def scratch(run: Run) -> Iterator[Path]:
    """A local folder for one attempt. Those that killed workers left behind are removed first."""
    root = Path(settings.HOME) / "scratch" / "learning"
    there = list(root.glob("*"))
    running = Job.objects.filter(state=JobState.RUNNING).values_list("pk", "attempt")
    in_use = {f"{pk}-{attempt}" for pk, attempt in running}
    for left in there:
        if left.name not in in_use:
            shutil.rmtree(left, ignore_errors=True)
    folder = root / f"{run.job.pk}-{run.job.attempt}"
    folder.mkdir(parents=True, exist_ok=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


class CheckpointMirror:
    """Keeps a copy of the trainer's checkpoint in storage, for whichever worker goes on."""

    def __init__(self, local: Path, folder: str) -> None:
        self.local, self.folder = local, folder
        self.copies = sorted(map(int, listing(folder)[0]))
        if self.copies:  # a copy is removed only once the next is whole, so trust the oldest
            with suppress(InputError):
                fetch(f"{folder}/{self.copies[0]}", local)
        self.stamp, self.due = self._stamp(), 0.0

    def update(self) -> None:
        # The trainer removes its checkpoint at the end, while the job may yet need the copy.
        if (started := time.monotonic()) < self.due or self._stamp() in (self.stamp, []):
            return
        newest = max(self.copies, default=0) + 1
        store(self.local, f"{self.folder}/{newest}")
        for number in reversed(self.copies):
            remove(f"{self.folder}/{number}")
        self.copies, self.stamp = [newest], self._stamp()
        self.due = started + (time.monotonic() - started) / UPLOAD_SHARE

    def _stamp(self) -> list[int]:
        return [path.stat().st_mtime_ns for path in self.local.glob("*")]
