"""The files of a release, its checksums and its format version."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from extraction.errors import InputError
from extraction.events import Json
from extraction.formats.archives import files_in
from extraction.formats.records import write_lines
from extraction.formats.sources import unzipped
from extraction.releases.croissant import write_croissant
from extraction.releases.rows import file_digest

FORMAT_VERSION = 1
MANIFEST = "release.json"
CHECKSUMS = "SHA256SUMS"
CARD = "README.md"
ANSWERS = "answers.jsonl"
FILMS = "films.jsonl"
GUIDELINES = "GUIDELINES.md"
PARQUET = "parquet"


def seal(folder: Path, manifest: Json) -> None:
    """Write the metadata, and then every file's checksum in the form that `sha256sum -c` reads."""
    write_croissant(folder, manifest)
    manifest = {**manifest, "format_version": FORMAT_VERSION}
    write_lines(folder / MANIFEST, [json.dumps(manifest, ensure_ascii=False, indent=2), "\n"])
    lines = [
        f"{file_digest(path)}  {path.relative_to(folder).as_posix()}\n"
        for path in files_in(folder)
        if path.name != CHECKSUMS
    ]
    write_lines(folder / CHECKSUMS, lines)


@contextmanager
def opened(path: Path) -> Iterator[tuple[Path, Json]]:
    """The folder and manifest of a release, zipped or not, once its checksums hold."""
    with unzipped([path]) as (folder,):
        try:
            manifest = json.loads((folder / MANIFEST).read_bytes())
            version = manifest["format_version"]
            sums = (folder / CHECKSUMS).read_text("utf-8")
        except (OSError, ValueError, KeyError, TypeError):
            raise InputError(
                f"{path.name} is not a release: it has no readable {MANIFEST} and {CHECKSUMS}."
            ) from None
        if version != FORMAT_VERSION:
            raise InputError(
                f"{path.name} is a release of format {version!r}, and this Scenemark reads format "
                f"{FORMAT_VERSION}. Upgrade Scenemark."
            )
        present = {file.relative_to(folder).as_posix(): file for file in files_in(folder)}
        for digest, name in re.findall(r"(?m)^(\w+)  (.+)$", sums):
            if name not in present or file_digest(present[name]) != digest:
                raise InputError(f"{name} in {path.name} is missing or has changed.")
        yield folder, manifest
