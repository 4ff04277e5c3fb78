"""Read a multipart request's files into one zip, which `files.keep_upload` stores."""

from collections.abc import Mapping
from contextlib import suppress
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZipFile

from django.conf import settings
from django.core.exceptions import TooManyFilesSent
from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler
from django.http import multipartparser
from rest_framework.parsers import BaseParser, DataAndFiles

from extraction.errors import InputError

MAX_NAME_BYTES = 255


class _ZipUploadHandler(FileUploadHandler):
    """Writes all files into one zip. Django's handler keeps each open, and runs out of handles.

    Each uploaded file that this one gives has the whole zip as its `file`.
    """

    def __init__(self) -> None:
        super().__init__()
        self.bundle = TemporaryFile()  # noqa: SIM115 (the request closes it)
        self.archive = ZipFile(self.bundle, "w")
        self.member: IO[bytes] | None = None

    def new_file(self, field_name: str, file_name: str, *args: Any, **kwargs: Any) -> None:
        super().new_file(field_name, file_name, *args, **kwargs)
        if len(file_name.encode()) > MAX_NAME_BYTES:
            raise InputError(f"The name {file_name[:60]}… is too long.")
        self.member = self.archive.open(f"{len(self.archive.filelist):05}/{file_name}", "w")

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        assert self.member is not None
        self.member.write(raw_data)

    def file_complete(self, file_size: int) -> "UploadedFile[bytes]":
        assert self.member is not None
        self.member.close()
        return UploadedFile(self.bundle, self.file_name, size=file_size)

    def finish(self) -> None:
        # After an error, Django has closed the files that were complete, and so the zip's.
        with suppress(ValueError), self.archive:
            if self.member:
                self.member.close()


class UploadParser(BaseParser):
    media_type = "multipart/form-data"

    def parse(
        self,
        stream: Any,
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        meta = (parser_context or {})["request"].META
        handler = _ZipUploadHandler()
        try:
            return DataAndFiles(*multipartparser.MultiPartParser(meta, stream, [handler]).parse())
        except TooManyFilesSent:
            limit = settings.DATA_UPLOAD_MAX_NUMBER_FILES
            raise InputError(f"One upload takes {limit:,} files. Zip them to send more.") from None
        except multipartparser.MultiPartParserError as error:
            raise InputError(f"The upload is not well formed: {error}") from None
        finally:
            handler.finish()
