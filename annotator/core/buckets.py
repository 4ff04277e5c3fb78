"""Stored files in S3. The address, region and keys come from the usual AWS_* variables."""

from typing import Any

from botocore.config import Config
from django.conf import settings
from storages.backends.s3 import S3Storage


class Bucket(S3Storage):  # type: ignore[misc]
    def __init__(self, **options: Any) -> None:
        name, _, prefix = settings.S3_BUCKET.removeprefix("s3://").partition("/")
        super().__init__(
            bucket_name=name,
            location=prefix.strip("/"),
            file_overwrite=False,  # as in a folder, where a second file gets another name
            max_memory_size=8 * 2**20,  # by default, a whole model would be read into memory
            client_config=Config(connect_timeout=5, retries={"mode": "standard"}),
            **options,
        )
