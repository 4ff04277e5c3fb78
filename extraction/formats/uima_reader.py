"""Read UIMA CAS files as INCEpTION exports them: one by one, or in a whole project's folder."""

import io
import json
import warnings
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from extraction.errors import InputError
from extraction.events import Json
from extraction.formats.archives import files_in, unpack
from extraction.formats.assembling import checksum, read_index
from extraction.formats.documents import Document
from extraction.formats.entries import Context, Entry
from extraction.formats.records import read_limited
from extraction.formats.report import Report
from extraction.formats.sources import Source, is_type_system
from extraction.formats.uima_layers import document_in
from extraction.schema import Schema

UNLABELLED = "INITIAL_CAS"  # a project's copy of a document before anyone annotated it


class UimaReader:
    def __init__(self, schema: Schema | None, report: Report) -> None:
        self.schema, self.report = schema, report
        self.folder: Path | None = None
        self.index: dict[str, Json] = {}

    def read(self, source: Source) -> Iterator[tuple[str, Entry]]:
        path, lose = source.path, self.report.loser(source.name)
        with self.report.checking(source.name):
            if path.is_dir():
                document, settled = self._chosen(path, source.name)
                document.name = path.stem
            else:
                document, settled = self._document(path, source.name, self.report), True
                self._restore_rows(document, path, source.name)
            for entry in document.entries({"document": document.name}, lose, settled=settled):
                yield source.name, entry

    def _restore_rows(self, document: Document, path: Path, where: str) -> None:
        if path.parent != self.folder:
            self.folder, self.index = path.parent, read_index(path.parent)
        listed = self.index.get(path.stem, {})
        if listed.get("crc32") == checksum(document.text):
            document.restore_rows(listed)
        if not document.whole:
            document.drop_implied_entities(self.schema)

    def _chosen(self, folder: Path, where: str) -> tuple[Document, bool]:
        """One answer from a folder that has each annotator's, and whether it is final."""
        with TemporaryDirectory() as scratch:
            files = []
            for number, file in enumerate(files_in(folder)):
                is_zip = file.suffix.lower() == ".zip"
                into = Path(scratch, str(number))
                files += files_in(unpack(file, into, file.name)) if is_zip else [file]
            files = [file for file in files if file.suffix.lower() in (".xmi", ".json")]
            if not files:
                raise InputError("There is no UIMA CAS here. Export as UIMA CAS XMI or JSON.")
            answers = [file for file in files if file.stem != UNLABELLED] or files
            read = [(self._document(file, where, Report()), file) for file in answers]
            # Opening a document in INCEpTION is enough to leave an empty answer.
            marked = [pair for pair in read if pair[0].events or pair[0].entities]
            differ = len({frozenset(document.events) for document, _ in marked}) > 1
            if differ:
                kept = "only the last is kept, as a suggestion"
                self.report.lose(f"uncurated document whose annotators differ; {kept}", where)
            settled = folder.parent.name == "curation" or (bool(marked) and not differ)
            return self._document((marked or read)[-1][1], where, self.report), settled

    def _document(self, path: Path, where: str, report: Report) -> Document:
        return document_in(_load(path), Context(self.schema, report.loser(where), path.stem, 1))


def _load(path: Path) -> Any:
    import cassis

    data = read_limited(path)
    is_json = data.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").startswith(b"{")
    types = None if is_json else _type_system_file(path.parent)
    try:
        with warnings.catch_warnings(action="ignore"):
            if types is None:
                return cassis.load_cas_from_json(_with_empty_arrays(data))
            return cassis.load_cas_from_xmi(io.BytesIO(data), _type_system(read_limited(types)))
    except Exception as error:  # cassis raises whatever a damaged file happens to cause
        cause = f"{type(error).__name__}: {str(error)[:200]}"
        raise InputError(f"This cannot be read as a UIMA CAS ({cause}).") from None


def _with_empty_arrays(data: bytes) -> str:
    """An event with no argument may have an array without elements, on which cassis fails."""
    cas = json.loads(data)
    for item in cas["%FEATURE_STRUCTURES"]:
        if item["%TYPE"] == "uima.cas.FSArray":
            item.setdefault("%ELEMENTS", [])
    return json.dumps(cas)


def _type_system_file(folder: Path) -> Path:
    for place in (folder, folder.parent):
        if (usual := place / "TypeSystem.xml").is_file():
            return usual
        if other := next(filter(is_type_system, sorted(place.iterdir())), None):
            return other
    raise InputError("An XMI file needs its TypeSystem.xml beside it.")


@lru_cache(maxsize=2)
def _type_system(data: bytes) -> Any:
    """A project repeats its type system, which is slow to load, in each document's zip."""
    import cassis

    return cassis.load_typesystem(io.BytesIO(data))
