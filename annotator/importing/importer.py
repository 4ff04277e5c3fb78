"""Import a batch of files. Each goes live whole or not at all, and each gets a report."""

import hashlib
import logging
from collections import Counter
from collections.abc import Callable, Container, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from annotator.accounts.models import User
from annotator.core.errors import ConflictError
from annotator.core.failures import is_disk_full, is_outage
from annotator.corpus.models import Film, Script, Visibility
from annotator.corpus.placing import project_screen, templates_of
from annotator.corpus.visibility import sentences_arrived, set_visibility
from annotator.importing import storing
from annotator.importing.batches import SENTENCE_SUFFIXES, Entry, entries_in, title_key
from annotator.importing.films import Details, describe_film, move_film, new_film, split_counts
from annotator.importing.models import Outcome, Report
from annotator.importing.repeats import Original, originals, settle
from annotator.importing.storing import Tally
from annotator.importing.turns import import_turn, tidy
from annotator.projects.log import record
from annotator.projects.models import Project
from extraction.errors import InputError
from extraction.messages import counted, storable
from extraction.progress import Progress, silently
from extraction.screenplay.reading import read_script
from extraction.sources import sentences_in

TELLING_LENGTH = 40  # characters; a shorter sentence may be in two films by chance
FEWEST_TELLING = 10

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
        with TemporaryDirectory() as folder, import_turn(self.project):
            # Sheets of titles come last, to count the films that they name.
            entries = sorted(entries_in(paths, Path(folder)), key=lambda e: bool(e.titles))
            self.titles = {key: film for entry in entries for key, film in entry.titles.items()}
            if self.details.title and sum(not (e.verdict or e.titles) for e in entries) > 1:
                raise InputError("One title cannot serve several files. Add a sheet of titles.")
            latest = self.project.scripts.order_by("pk").values_list("pk", flat=True).last() or 0
            try:
                for position, entry in enumerate(entries):
                    if position not in done:
                        self.share = position / len(entries)
                        self.progress(self.share, f"Reading {entry.name}")
                        self._follow_templates()
                        report = self._report_on(entry)
                        report.position, report.name = position, entry.name
                        tell(report)
            finally:
                tidy(self.project)
                if done or self.project.scripts.filter(pk__gt=latest).exists():
                    sentences_arrived.send(Script, project=self.project)

    def _follow_templates(self) -> None:
        """A long import must not go on screening with templates that an admin has since changed."""
        self.project.refresh_from_db()
        if self.screen and self.screen.templates != templates_of(self.project):
            self.screen = project_screen(self.project)

    def _report_on(self, entry: Entry) -> Report:
        if entry.verdict:
            return Report(outcome=entry.verdict[0], message=entry.verdict[1])
        try:
            if entry.titles:
                return self._apply_titles(entry.titles)
            if entry.path.suffix.lower() in SENTENCE_SUFFIXES:
                return self._import_rows(entry)
            return self._import_script(entry)
        except Exception as error:  # the rest of the batch goes on, whatever one file does
            if is_outage(error) or is_disk_full(error):  # the next file would fail too
                raise
            message = str(error)
            if not isinstance(error, InputError | OSError):
                logger.exception("Importing %s failed.", entry.name)
                message = f"It could not be imported ({type(error).__name__})."
        tidy(self.project)
        return Report(outcome=Outcome.REFUSED, message=storable(message))

    def _import_script(self, entry: Entry) -> Report:
        paragraphs = read_script(entry.path)
        cuts = storing.cut_script(self.project, paragraphs)
        if not cuts:
            raise InputError(f"{entry.path.name} has no action in it.")
        digest = storing.script_digest(paragraphs)
        if report := self._repeated(digest):
            return report
        texts = [text for *_, text in cuts]
        known = originals(self.project, texts)
        twin = self._other_version(texts, known)
        joins = self.project.films.filter(document=entry.document).exists()
        script = self._new_script(entry, digest)
        split = twin.film.split if twin and twin.film else ""
        # A dataset has a few sentences of each film. One whole script would swamp its dev or test.
        films = self._films([entry.document], Details(split=split), scripts_only=True)
        film = script.film = films[entry.document]
        script.save(update_fields=["film"])
        tally = storing.store_script(script, film, paragraphs, cuts, known, self.screen)
        refusals = self._amend(film, self._details(film.document)) if joins else []
        notes = [
            f"{counted(paragraphs[-1].scene, 'scene')}, {tally.summary()}.",
            f"{'It joins' if joins else 'Film:'} {film.title} ({film.split}).",
            *refusals,
        ]
        if twin:
            notes.append(f"Most of it is in {twin.name} already.")
        return self._publish(script, tally, notes)

    def _import_rows(self, entry: Entry) -> Report:
        with entry.path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        if report := self._repeated(digest):
            return report
        script = self._new_script(entry, digest)
        tally = storing.store_rows(
            script,
            sentences_in(entry.path),
            partial(self._films, default=Details(split=entry.split)),
            self.screen,
            lambda rows: self.progress(self.share, f"Reading {entry.name}: {rows:,} sentences"),
        )
        if not tally.stages:
            raise InputError(f"{entry.path.name} has no sentences in it.")
        notes = [f"{tally.summary()}."]
        if tally.with_events:
            notes.append("Its events were left out: import it as labels to keep them.")
        return self._publish(script, tally, notes)

    def _repeated(self, digest: str) -> Report | None:
        if not (same := self.project.scripts.filter(digest=digest).first()):
            return None
        state = ", which is archived" if same.visibility == Visibility.ARCHIVED else ""
        message = f"The project has it already, as {same.name}{state}."
        return Report(outcome=Outcome.REPEATED, message=message, script=same.pk)

    def _other_version(self, texts: list[str], known: dict[str, Original]) -> Script | None:
        """Another draft or format of the same script. The two must not fall in different splits."""
        telling = [text for text in texts if len(text) >= TELLING_LENGTH]
        shared = Counter(known[text].script for text in telling if text in known)
        for script, count in shared.most_common(1):
            if count >= max(FEWEST_TELLING, len(telling) / 2):
                return Script.objects.get(pk=script)
        return None

    def _new_script(self, entry: Entry, digest: str) -> Script:
        name = entry.name.rpartition("/")[2][-300:]
        return self.project.scripts.create(name=name, digest=digest, user=self.by)

    def _films(
        self, documents: list[str], default: Details, *, scripts_only: bool = False
    ) -> dict[str, Film]:
        films = {f.document: f for f in self.project.films.filter(document__in=set(documents))}
        if missing := [document for document in dict.fromkeys(documents) if document not in films]:
            counts = split_counts(self.project, scripts_only=scripts_only)
            for document in missing:
                details = self._details(document).over(default)
                films[document] = new_film(self.project, document, details, counts)
            Film.objects.bulk_create(films[document] for document in missing)
        return films

    def _publish(self, script: Script, tally: Tally, notes: list[str]) -> Report:
        set_visibility(script, Visibility.LIVE)
        if tally.displaced:
            settle(self.project, tally.displaced, project_screen(self.project))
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
