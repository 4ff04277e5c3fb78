"""Bring labelled files into a project: all of them, or nothing."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from annotator.accounts.models import User
from annotator.core.errors import ConflictError
from annotator.core.rows import chunks
from annotator.corpus.models import Film, Script, Split, Visibility
from annotator.corpus.splits import HELD_OUT
from annotator.corpus.visibility import note_corpus_change, set_visibility
from annotator.importing.films import Details, can_move, move_film, new_films
from annotator.importing.label_matching import CHUNK, Effect, RowPlan, plan_rows
from annotator.importing.label_report import LabelOutcome, OutcomeBuilder
from annotator.importing.label_storing import LabelWriter
from annotator.importing.lock import import_lock
from annotator.projects.log import record
from annotator.projects.models import Project
from extraction.errors import InputError
from extraction.formats.reading import read_rows
from extraction.formats.report import Report
from extraction.formats.sources import Source, find_sources, unzipped
from extraction.progress import Progress, silently

FILES_CHANGED = "The files changed while they were being read."


def preview_labels(
    project: Project,
    paths: Sequence[Path],
    *,
    accept: bool,
    format: str | None = None,
    progress: Progress = silently,
) -> LabelOutcome:
    """What `import_labels` would do, problems included. It changes nothing."""
    with unzipped(paths) as found:
        return _Import(project, find_sources(found), accept, format, progress).check()


def import_labels(
    project: Project,
    paths: Sequence[Path],
    *,
    accept: bool,
    format: str | None = None,
    by: User | None = None,
    progress: Progress = silently,
) -> LabelOutcome:
    """Take the labels as accepted, or else as suggestions. Safe to repeat."""
    with import_lock(project), unzipped(paths) as found:
        work = _Import(project, find_sources(found), accept, format, progress)
        outcome = work.check()
        outcome.report.raise_problems()
        name = ", ".join(path.absolute().name for path in paths)[:300]
        outcome = work.write(outcome.effects.total(), name, by)
    counts = {effect.value: count for effect, count in outcome.effects.items()}
    record(project, "imported labels", by=by, files=name, **counts)
    note_corpus_change(project.pk)
    return outcome


class _Import:
    """Reads the files twice: `check` finds their problems and their films, and `write` stores."""

    def __init__(
        self,
        project: Project,
        sources: Sequence[Source],
        accept: bool,
        format: str | None,
        progress: Progress,
    ) -> None:
        self.project, self.sources, self.progress = project, sources, progress
        self.accept, self.format = accept, format
        self.schema, self.writer = project.schema, LabelWriter(project)

    def check(self) -> LabelOutcome:
        builder = OutcomeBuilder(report := Report())
        for chunk in self._plans(report):
            for plan in chunk:
                builder.add(plan)
            self.progress(0, f"Checked {builder.outcome.effects.total():,} sentences")
        if not builder.outcome.effects and not report.problem_count:
            report.problem("", "There is no sentence in these files.")
        self.films = {film.document: film for film in self.project.films.all()}
        missing = {
            document: Details(split=next(filter(None, splits), ""))
            for document, splits in builder.named.items()
            if document not in self.films
        }
        self.films |= new_films(self.project, missing, self.project.films.all())
        self.new_films = len(missing)
        return self._finish(builder)

    def write(self, total: int, name: str, by: User | None) -> LabelOutcome:
        """If this stops early, releasing the import lock removes what it has hidden."""
        script = Script.objects.create(project=self.project, name=name, user=by)
        builder, done, later = OutcomeBuilder(report := Report()), 0, list[RowPlan]()
        for chunk in self._plans(report):
            if new := [plan for plan in chunk if plan.target is None]:
                self.writer.add(script, self._saved_films(new), new)
            for plan in chunk:
                (later.append if _changes_live_sentences(plan) else builder.add)(plan)
            done += len(chunk)
            self.progress(min(done / total, 1), f"Stored {done:,} sentences")
        if report.problem_count or done != total:
            raise InputError(FILES_CHANGED)
        try:
            self._publish(script, later)
        except BaseException:  # too late to cancel: part of it is live
            self._publish(script, later)
            raise
        for plan in later:
            builder.add(plan)
        outcome = self._finish(builder)
        for document, split in self.moves.items():
            with suppress(ConflictError):  # someone has just answered on it
                move_film(self.films[document], split, by=by)
        return outcome

    def _publish(self, script: Script, later: list[RowPlan]) -> None:
        set_visibility(script, Visibility.LIVE)
        for plans in chunks(later, CHUNK):
            self.writer.change(script, plans)
        if not script.sentences.exists():
            Script.objects.filter(pk=script.pk).delete()

    def _finish(self, builder: OutcomeBuilder) -> LabelOutcome:
        """A training film with no labels of its own follows a dataset that holds it out."""
        self.moves = {}
        for document, (split, *others) in builder.accepted.items():
            film = self.films[document]
            held_out = split in HELD_OUT and not others
            if held_out and film.split == Split.TRAIN and film.pk and can_move(film, split):
                self.moves[document] = split
        builder.outcome.new_films = self.new_films
        return builder.finish({name: film.split for name, film in self.films.items()}, self.moves)

    def _plans(self, report: Report) -> Iterator[list[RowPlan]]:
        rows = read_rows(self.sources, report, self.schema, self.format)
        return plan_rows(self.project, rows, accept=self.accept)

    def _saved_films(self, new: Sequence[RowPlan]) -> dict[str, Film]:
        documents = dict.fromkeys(plan.row.sentence.document for plan in new)
        if not documents.keys() <= self.films.keys():
            raise InputError(FILES_CHANGED)
        Film.objects.bulk_create(self.films[d] for d in documents if self.films[d].pk is None)
        return self.films


def _changes_live_sentences(plan: RowPlan) -> bool:
    if plan.target is None:
        return plan.accepts and bool(plan.twins)
    return plan.has_links or plan.effect not in (Effect.UNCHANGED, Effect.REFUSED)
