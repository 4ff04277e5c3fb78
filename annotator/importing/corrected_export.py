"""Read an export that someone has corrected elsewhere, as a plan to change the project's labels."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TypedDict

from django.db.models import Exists, OuterRef

from annotator.core.errors import ConflictError
from annotator.core.rows import among, chunks
from annotator.corpus.models import Split
from annotator.importing.label_matching import plan_rows
from annotator.labelling.corrections import Events, Plan, standing_labels
from annotator.labelling.models import CorrectedLabel, PastLabel
from annotator.projects.models import Project
from annotator.projects.versions import Translator
from extraction.events import (
    Event,
    EventJson,
    events_from_json,
    events_to_stored,
    same_events,
    without_confidence,
)
from extraction.formats.reading import read_rows
from extraction.formats.report import Report
from extraction.formats.sources import find_sources, unzipped
from extraction.progress import Progress, silently


class CorrectedExport(TypedDict):
    name: str
    schema_version: int
    labels: list[tuple[int, list[EventJson]]]  # by sentence
    by_model: bool  # an event has a confidence, as only a model's do
    left_alone: dict[str, int]


def read_export(
    project: Project, paths: Sequence[Path], format: str | None, progress: Progress = silently
) -> CorrectedExport:
    """Find the sentence of each row. Any problem in the files refuses them all."""
    report, left_alone, by_model = Report(), Counter[str](), False
    labels: dict[int, Events] = {}
    with unzipped(paths) as found:
        rows = read_rows(find_sources(found), report, project.schema, format)
        for chunk in plan_rows(project, rows, accept=True):
            progress(0, f"Read {len(labels):,} labels")
            for plan in chunk:
                row, events = plan.row, plan.row.sentence.events
                by_model = by_model or any(map(_has_confidence, events))
                if not row.settled:
                    left_alone["The row holds no final label"] += 1
                elif plan.target is None or plan.target.label__source is None:
                    left_alone["The project has no accepted label for the row"] += 1
                elif not same_events(labels.setdefault(plan.target.pk, events), events):
                    report.problem(row.where, "An earlier row gives this sentence another label.")
    if not labels and not left_alone and not report.problem_count:
        report.problem("", "There is no sentence in these files.")
    report.raise_problems()
    return {
        "name": ", ".join(path.absolute().name for path in paths)[:300],
        "schema_version": project.schema_version,
        "labels": [(pk, events_to_stored(events)) for pk, events in labels.items()],
        "by_model": by_model,
        "left_alone": dict(left_alone),
    }


def plan_import(project: Project, export: CorrectedExport) -> Plan:
    if export["schema_version"] != project.schema_version:
        raise ConflictError("The schema has changed since the files were read. Send them again.")
    plan = Plan(f"Imported corrections from {export['name']}", project.schema_version)
    plan.left_alone.update(export["left_alone"])
    wanted = {pk: events_from_json(events) for pk, events in export["labels"]}
    earlier = _earlier_labels(project, wanted)
    for label in standing_labels(project, wanted):
        after = wanted[label.sentence]
        differs = not label.obstacle and not same_events(after, label.events)
        if export["by_model"] and label.split != Split.TRAIN:
            plan.left_alone["It is in dev or test, and a model made these files"] += 1
        elif differs and any(same_events(after, old) for old in earlier[label.sentence]):
            plan.left_alone["The row repeats a label that has been replaced since"] += 1
        else:
            plan.add(label, without_confidence(after))
    return plan


def _earlier_labels(project: Project, sentence_ids: Collection[int]) -> dict[int, list[Events]]:
    """What an old export may hold. One that an undo replaced can be imported again."""
    undone = CorrectedLabel.objects.filter(
        sentence=OuterRef("sentence"), replaced=OuterRef("pk"), correction__undoes__isnull=False
    )
    found, translator = defaultdict(list), Translator(project)
    for ids in chunks(sentence_ids):
        past = PastLabel.objects.filter(~Exists(undone), sentence__in=among(ids))
        for pk, events, version in past.values_list("sentence", "events", "schema_version"):
            found[pk].append(translator.events(events, version))
    return found


def _has_confidence(event: Event) -> bool:
    return event.confidence is not None or any(a.confidence is not None for a in event.arguments)
