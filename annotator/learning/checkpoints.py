"""Copy the trainer's checkpoint to storage, since another worker may resume the job."""

import time
from contextlib import suppress
from pathlib import Path

from annotator.core.files import fetch_folder, remove_folder, store_folder
from annotator.core.storage import listing
from extraction.errors import InputError

UPLOAD_SHARE = 0.03  # of a run's time, at most, goes to storing checkpoints


class CheckpointMirror:
    """Keeps a copy of a local checkpoint folder in storage, and restores it when made."""

    def __init__(self, local: Path, folder: str) -> None:
        self.local, self.folder = local, folder
        self.copies = sorted(map(int, listing(folder)[0]))
        if self.copies:  # a copy is removed only once the next is whole, so trust the oldest
            with suppress(InputError):
                fetch_folder(f"{folder}/{self.copies[0]}", local)
        self.stamp, self.due = self._stamp(), 0.0

    def update(self) -> None:
        # The trainer removes its checkpoint at the end, while the job may yet need the copy.
        if (started := time.monotonic()) < self.due or self._stamp() in (self.stamp, []):
            return
        newest = max(self.copies, default=0) + 1
        store_folder(self.local, f"{self.folder}/{newest}")
        for number in reversed(self.copies):
            remove_folder(f"{self.folder}/{number}")
        self.copies, self.stamp = [newest], self._stamp()
        self.due = started + (time.monotonic() - started) / UPLOAD_SHARE

    def _stamp(self) -> list[int]:
        return [path.stat().st_mtime_ns for path in self.local.glob("*")]
