"""Uploaded files wait in a folder of their own until their job has read them."""

import shutil
import time
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any
from uuid import uuid4

from django.conf import settings
from django.core.exceptions import TooManyFilesSent
from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler
from django.http import multipartparser
from rest_framework.parsers import BaseParser, DataAndFiles

from annotator.jobs.models import UNFINISHED, Job
from extraction.errors import InputError

ABANDONED_AFTER_SECONDS = 3600


def upload_folder(name: str = "") -> Path:
    return Path(settings.MEDIA_ROOT) / "uploads" / name


def uploaded_paths(name: str) -> list[Path]:
    return sorted(upload_folder(name).glob("*/*"))


class Arrival(UploadedFile):  # type: ignore[type-arg]
    path: Path
    folder: TemporaryDirectory[str]  # removes itself with the request, unless `keep` empties it


class _ToFolder(FileUploadHandler):
    """Django's own handler holds every file open, and a few hundred would exhaust the process."""

    def __init__(self) -> None:
        super().__init__()
        upload_folder().mkdir(parents=True, exist_ok=True)
        self.folder = TemporaryDirectory(dir=upload_folder())
        self.count = 0

    def new_file(self, field_name: str, file_name: str, *args: Any, **kwargs: Any) -> None:
        super().new_file(field_name, file_name, *args, **kwargs)
        self.count += 1
        self.path = Path(self.folder.name, f"{self.count:05}", file_name)
        self.path.parent.mkdir()
        try:
            self.file = self.path.open("wb")
        except OSError as error:
            raise InputError(f"{file_name[:80]} cannot be stored: {error.strerror}.") from None

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        self.file.write(raw_data)

    def file_complete(self, file_size: int) -> Arrival:
        self.file.close()
        arrival = Arrival(self.file, self.path.name, size=file_size)
        arrival.path, arrival.folder = self.path, self.folder
        return arrival


class UploadParser(BaseParser):
    media_type = "multipart/form-data"

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        meta = (parser_context or {})["request"].META
        try:
            return DataAndFiles(
                *multipartparser.MultiPartParser(meta, stream, [_ToFolder()]).parse()
            )
        except TooManyFilesSent:
            limit = settings.DATA_UPLOAD_MAX_NUMBER_FILES
            raise InputError(f"One upload takes {limit:,} files. Zip them to send more.") from None
        except multipartparser.MultiPartParserError as error:
            raise InputError(f"The upload is not well formed: {error}") from None


def keep(arrivals: list[Arrival]) -> str:
    """Move a request's files out of its temporary folder, and name their new one."""
    _remove_abandoned()
    name = uuid4().hex
    upload_folder(name).mkdir()
    for arrival in arrivals:
        arrival.path.parent.rename(upload_folder(name) / arrival.path.parent.name)
    arrivals[0].folder.cleanup()
    return name


def remove(name: str) -> None:
    shutil.rmtree(upload_folder(name), ignore_errors=True)


def _remove_abandoned() -> None:
    """A job that was cancelled before it ran, or was killed, could not remove its own files."""
    jobs = Job.objects.filter(state__in=UNFINISHED).values_list("arguments", flat=True)
    wanted = {arguments.get("upload") for arguments in jobs}
    for folder in upload_folder().iterdir():
        idle = time.time() - folder.stat().st_mtime
        if folder.name not in wanted and idle > ABANDONED_AFTER_SECONDS:
            remove(folder.name)
