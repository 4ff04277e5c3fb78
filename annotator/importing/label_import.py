"""Bring labelled files into a project: all of them, or nothing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from annotator.accounts.models import User
from annotator.corpus.models import Film, Script, Visibility
from annotator.corpus.visibility import note_corpus_change, sentences_arrived, set_visibility
from annotator.importing.films import next_split, split_counts, title_from
from annotator.importing.label_matching import CHUNK, Effect, Step, steps
from annotator.importing.label_report import Outcome, Survey
from annotator.importing.label_storing import Store
from annotator.importing.turns import import_turn
from annotator.projects.log import record
from annotator.projects.models import Project
from extraction.errors import InputError
from extraction.formats.reading import read_rows
from extraction.formats.report import Report
from extraction.formats.sources import Source, find_sources, unzipped
from extraction.progress import Progress, silently


def preview_labels(
    project: Project,
    paths: Sequence[Path],
    *,
    accept: bool,
    format: str | None = None,
    progress: Progress = silently,
) -> Outcome:
    """What `import_labels` would do, problems included. It changes nothing."""
    with unzipped(paths) as found:
        return _Import(project, find_sources(found), accept, format, progress).survey()


def import_labels(
    project: Project,
    paths: Sequence[Path],
    *,
    accept: bool,
    format: str | None = None,
    by: User | None = None,
    progress: Progress = silently,
) -> Outcome:
    """Take the labels as accepted, or else as suggestions. Safe to repeat."""
    with import_turn(project), unzipped(paths) as found:
        work = _Import(project, find_sources(found), accept, format, progress)
        outcome = work.survey()
        outcome.report.raise_problems()
        name = ", ".join(path.absolute().name for path in paths)[:300]
        work.write(outcome, name, by)
    counts = {effect.value: count for effect, count in outcome.effects.items()}
    record(project, "imported labels", by=by, files=name, **counts)
    note_corpus_change(project.pk)
    sentences_arrived.send(sender=Script, project=project)
    return outcome


class _Import:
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
        self.schema, self.store = project.schema, Store(project)

    def survey(self) -> Outcome:
        survey = Survey(outcome := Outcome())
        for chunk in self._steps(outcome.report):
            for step in chunk:
                survey.add(step)
            self.progress(0, f"Checked {outcome.effects.total():,} sentences")
        if not outcome.effects and not outcome.report.problem_count:
            outcome.report.problem("", "There is no sentence in these files.")
        known = dict(self.project.films.values_list("document", "split"))
        new = [document for document in survey.documents if document not in known]
        outcome.new_films = _new_film_splits(self.project, new, survey.named)
        survey.finish(known | outcome.new_films)
        return outcome

    def write(self, outcome: Outcome, name: str, by: User | None) -> None:
        """If this stops early, the end of the import's turn removes what it has hidden."""
        script = Script.objects.create(project=self.project, name=name, user=by)
        report, done, changes = Report(), 0, list[Step]()
        for chunk in self._steps(report):
            if new := [step for step in chunk if step.target is None]:
                self.store.add(script, self._films(new, outcome), new)
            changes += filter(_touches_the_project, chunk)
            done += len(chunk)
            self.progress(min(done / outcome.effects.total(), 1), f"Stored {done:,} sentences")
        if report.problem_count or done != outcome.effects.total():
            raise InputError("The files changed while they were being read.")
        try:
            self._show(script, changes)
        except BaseException:  # too late to cancel: part of it is on show
            self._show(script, changes)
            raise

    def _show(self, script: Script, changes: list[Step]) -> None:
        if script.sentences.exists():
            set_visibility(script, Visibility.LIVE)
        else:
            Script.objects.filter(pk=script.pk).delete()
        while changes:
            self.store.change(changes[-CHUNK:])
            del changes[-CHUNK:]

    def _steps(self, report: Report) -> Iterator[list[Step]]:
        rows = read_rows(self.sources, report, self.schema, self.format)
        return steps(self.project, rows, accept=self.accept)

    def _films(self, new: Sequence[Step], outcome: Outcome) -> dict[str, Film]:
        documents = dict.fromkeys(step.row.sentence.document for step in new)
        made = (
            Film(
                project=self.project,
                document=name,
                title=title_from(name),
                split=outcome.new_films[name],
            )
            for name in documents
            if name in outcome.new_films
        )
        Film.objects.bulk_create(made, ignore_conflicts=True)
        return {film.document: film for film in self.project.films.filter(document__in=documents)}


def _touches_the_project(step: Step) -> bool:
    if step.target is None:
        return step.effect is Effect.ACCEPTED and bool(step.twins)
    return step.effect not in (Effect.UNCHANGED, Effect.REFUSED)


def _new_film_splits(
    project: Project, documents: list[str], named: dict[str, str]
) -> dict[str, str]:
    splits = {document: named[document] for document in documents if document in named}
    counts = split_counts(project) + Counter(splits.values())
    for document in documents:
        if document not in splits:
            splits[document] = next_split(counts)
            counts[splits[document]] += 1
    return splits
