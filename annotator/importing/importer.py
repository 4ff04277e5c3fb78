"""Import a batch of files. Each goes live whole or not at all, and each gets a report."""

import hashlib
import logging
from collections import Counter
from collections.abc import Callable, Container, Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from django.db.models import QuerySet

from annotator.accounts.models import User
from annotator.core.errors import ConflictError
from annotator.core.failures import is_disk_full, is_outage
from annotator.corpus.initial_stage import project_screen, templates_of
from annotator.corpus.models import Film, Script, Visibility
from annotator.corpus.splits import scripted_films
from annotator.corpus.visibility import set_visibility
from annotator.importing import rereading, storing
from annotator.importing.batches import InputFile, list_files, title_key
from annotator.importing.drafts import document_for, same_story
from annotator.importing.duplicates import resolve_duplicates
from annotator.importing.films import Details, describe_film, move_film, new_films
from annotator.importing.lock import import_lock, remove_abandoned
from annotator.importing.models import Outcome, Report
from annotator.importing.preparing import Preparer, Wanted
from annotator.importing.storing import StoredCounts
from annotator.projects.log import record
from annotator.projects.models import Project
from extraction.errors import InputError
from extraction.events import Sentence
from extraction.formats.sources import split_named
from extraction.messages import counted, storable
from extraction.progress import Progress, silently
from extraction.sources import sentences_in

logger = logging.getLogger(__name__)


class Importer:
    def __init__(
        self,
        project: Project,
        *,
        by: User | None,
        details: Details,
        skip_screening: bool = False,
        progress: Progress = silently,
    ) -> None:
        self.project, self.by, self.details, self.progress = project, by, details, progress
        self.screen = None if skip_screening else project_screen(project)
        self.titles: dict[str, Details] = {}
        self.share = 0.0

    def run(
        self, paths: Sequence[Path], tell: Callable[[Report], None], done: Container[int] = ()
    ) -> None:
        """`done` holds the positions of the files that an earlier attempt reported on."""
        with TemporaryDirectory() as folder, import_lock(self.project):
            # Sheets of titles come last, to count the films that they name.
            files = sorted(list_files(paths, Path(folder)), key=lambda e: bool(e.titles))
            self.titles = {key: film for file in files for key, film in file.titles.items()}
            if self.details.title and sum(not (e.skipped or e.titles) for e in files) > 1:
                raise InputError("One title cannot serve several files. Add a sheet of titles.")
            left = [(position, file) for position, file in enumerate(files) if position not in done]
            scripts = (f.path for _, f in left if not (f.skipped or f.titles or f.has_rows))
            with closing(Preparer(scripts)) as self.preparer:
                for position, file in left:
                    self.share = position / len(files)
                    self.progress(self.share, f"Reading {file.name}")
                    self._follow_templates()
                    report = self._report_on(file)
                    report.position, report.name = position, file.name
                    tell(report)

    def _follow_templates(self) -> None:
        """A long import must not go on screening with templates that an admin has since changed."""
        self.project.refresh_from_db()
        if self.screen and self.screen.templates != templates_of(self.project):
            self.screen = project_screen(self.project)

    def _report_on(self, file: InputFile) -> Report:
        if file.skipped:
            return Report(outcome=file.skipped[0], message=file.skipped[1])
        try:
            if file.titles:
                return self._apply_titles(file.titles)
            if file.has_rows:
                return self._import_rows(file)
            return self._import_script(file)
        except Exception as error:  # the rest of the batch goes on, whatever one file does
            if is_outage(error) or is_disk_full(error):  # the next file would fail too
                raise
            message = str(error)
            if not isinstance(error, InputError | OSError):
                logger.exception("Importing %s failed.", file.name)
                message = f"It could not be imported ({type(error).__name__})."
        remove_abandoned(self.project)
        return Report(outcome=Outcome.REFUSED, message=storable(message))

    def _import_script(self, file: InputFile) -> Report:
        templates = self.screen.templates if self.screen else ()
        wanted = Wanted(storing.labelled_kinds(self.project), templates)
        paragraphs, cuts, matches, doubts = self.preparer.prepared(file.path, wanted)
        if self.screen:
            self.screen.known = matches
        if not cuts:
            raise InputError(f"{file.path.name} has no action in it.")
        digest = storing.script_digest(paragraphs)
        if report := self._repeated(digest):
            return report
        texts = [text for *_, text in cuts]
        document, twin = document_for(self.project, file, texts), same_story(self.project, texts)
        earlier = rereading.read_earlier(self.project, document, twin)
        if same := rereading.with_same_words(earlier, paragraphs):
            return _already_here(same)
        joins = self.project.films.filter(document=document).exists()
        script = self._new_script(file, digest)
        # A dataset has a few sentences of each film. One whole script would swamp its dev or test.
        films = self._films({document: twin.split if twin else ""}, scripted_films(self.project))
        film = script.film = films[document]
        script.save(update_fields=["film"])
        reread = rereading.other_readings(film, earlier, texts)
        counts = storing.store_script(script, film, paragraphs, cuts, self.screen, reread)
        refusals = self._amend(film, self._details(film.document)) if joins else []
        notes = [
            *filter(None, [doubts]),
            f"{counted(paragraphs[-1].scene, 'scene')}, {counts.summary()}.",
            f"{'It joins' if joins else 'Film:'} {film.title} ({film.split}).",
            *refusals,
        ]
        if twin and twin.pk != film.pk:
            notes.append(f"Much of it is in {twin.title} ({twin.split}) already.")
        return self._publish(script, counts, notes)

    def _import_rows(self, file: InputFile) -> Report:
        with file.path.open("rb") as content:
            digest = hashlib.file_digest(content, "sha256").hexdigest()
        if report := self._repeated(digest):
            return report
        script, elsewhere = self._new_script(file, digest), Counter[str]()

        def films_for(rows: list[Sentence]) -> dict[str, Film]:
            stated = [split_named(row.extra.get("split")) or file.split for row in rows]
            splits: dict[str, str] = {}
            for row, split in zip(rows, stated, strict=True):
                splits[row.document] = splits.get(row.document) or split
            films = self._films(splits, self.project.films.all())
            for row, split in zip(rows, stated, strict=True):
                if split not in ("", films[row.document].split):
                    elsewhere[split] += 1
            return films

        counts = storing.store_rows(
            script,
            sentences_in(file.path),
            films_for,
            self.screen,
            lambda rows: self.progress(self.share, f"Reading {file.name}: {rows:,} sentences"),
        )
        if not counts.stages:
            raise InputError(f"{file.path.name} has no sentences in it.")
        notes = [f"{counts.summary()}."]
        for split, rows in elsewhere.items():
            notes.append(f"{counted(rows, 'row')} marked {split} took their film's split instead.")
        if counts.with_events:
            notes.append("Its events were left out: import it as labels to keep them.")
        return self._publish(script, counts, notes)

    def _repeated(self, digest: str) -> Report | None:
        # Whichever reader read it, the rest of the digest is the same for the same text.
        ending = digest[len(rereading.READER) :]
        same = self.project.scripts.filter(digest__endswith=ending).first()
        return _already_here(same) if same else None

    def _new_script(self, file: InputFile, digest: str) -> Script:
        name = file.name.rpartition("/")[2][-300:]
        return self.project.scripts.create(name=name, digest=digest, user=self.by)

    def _films(self, splits: dict[str, str], beside: QuerySet[Film]) -> dict[str, Film]:
        """Find or create films. `splits` has each document, with the split that its file gives."""
        films = {film.document: film for film in self.project.films.filter(document__in=splits)}
        if missing := {
            document: self._details(document).over(Details(split=split))
            for document, split in splits.items()
            if document not in films
        }:
            films |= new_films(self.project, missing, beside)
            Film.objects.bulk_create(films[document] for document in missing)
        return films

    def _publish(self, script: Script, counts: StoredCounts, notes: list[str]) -> Report:
        set_visibility(script, Visibility.LIVE)
        if counts.displaced:
            resolve_duplicates(self.project, counts.displaced, project_screen(self.project))
        record(self.project, "imported a file", by=self.by, name=script.name, script=script.pk)
        return Report(outcome=Outcome.IMPORTED, message=" ".join(notes), script=script.pk)

    def _details(self, document: str) -> Details:
        return self.titles.get(title_key(document), Details()).over(self.details)

    def _apply_titles(self, titles: dict[str, Details]) -> Report:
        notes, unmatched = [], dict.fromkeys(titles)
        for film in self.project.films.all():
            if (key := title_key(film.document)) in titles:
                notes += self._amend(film, titles[key])
                unmatched.pop(key, None)
        notes.insert(0, f"It describes {counted(len(titles) - len(unmatched), 'film')}.")
        if unmatched:
            names = ", ".join(list(unmatched)[:5]) + (" and others" if len(unmatched) > 5 else "")
            notes.append(f"No script matches {counted(len(unmatched), 'row')}: {names}.")
        return Report(outcome=Outcome.TITLES, message=" ".join(notes))

    def _amend(self, film: Film, details: Details) -> list[str]:
        """Give a film that was here before what this import says of it, as far as the rules let."""
        describe_film(film, details.title or film.title, details.genre or film.genre, by=self.by)
        try:
            move_film(film, details.split or film.split, by=self.by)
        except ConflictError as error:
            return [str(error)]
        return []


def _already_here(same: Script) -> Report:
    state = ", which is archived" if same.visibility == Visibility.ARCHIVED else ""
    message = f"The project has it already, as {same.name}{state}."
    return Report(outcome=Outcome.REPEATED, message=message, script=same.pk)
