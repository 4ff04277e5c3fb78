"""The card's facts, from the project's own records."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from django.db.models import Count
from django.utils import timezone

from annotator.importing.screening.figures import measure
from annotator.labelling.accepted import CHUNK, Accepted
from annotator.labelling.answers import answers_in
from annotator.labelling.models import Audit, Label, Queue, Source
from annotator.projects.models import Project
from annotator.quality.agreement import project_agreement
from annotator.releases.models import Release
from extraction.events import SPLITS, Json
from extraction.formats.records import json_line, write_lines
from extraction.releases.card import Section, card, count_sections, files_section, source_sections
from extraction.releases.layout import CARD, FILMS
from extraction.releases.tally import Tally

SOURCES: dict[str, str] = {
    Source.AGREED: "Two people, blind to each other, gave the same answer",
    Source.ADJUDICATED: "Two people differed, and a third decided",
    Source.AUDITED: "Corrected in an audit",
    Source.SINGLE: "One person alone",
    Source.IMPORTED: "Imported as accepted: made elsewhere, by people or by a model",
}
MEASURES = {
    "trigger_id": "Trigger span",
    "trigger_cls": "Trigger span and type",
    "argument_id": "Argument span",
    "argument_cls": "Argument span and role",
    "argument_attached": "Argument span, role and trigger",
}


def write_card(
    folder: Path, release: Release, accepted: Accepted, tally: Tally, left_out: int
) -> None:
    project, films = release.project, _films(release.project, tally)
    write_lines(folder / FILMS, map(json_line, films))
    made = _how_made(accepted)
    intro = (
        f"{accepted.total:,} sentences labelled with events, their triggers and their arguments. "
        f"Frozen on {timezone.localdate()} with Scenemark."
    )
    if left_out:
        intro += f" Sentences left out because their text is in another split: {left_out:,}."
    sections = [
        files_section(folder, text=release.text),
        *count_sections(tally, project.schema),
        _protocol(project, made),
        _suggestions(project, made),
        _agreement(project),
        _recall(project),
        *source_sections(films),
    ]
    title = f"{project.name} {release.name}"
    write_lines(folder / CARD, [card(title, project.language, intro, sections, tally)])


def _films(project: Project, tally: Tally) -> list[Json]:
    films = []
    for film in project.films.order_by("document").values("document", "title", "genre"):
        sizes = {split: size for split in SPLITS if (size := tally.films[split][film["document"]])}
        if sizes:
            films.append({**film, "split": ", ".join(sizes), "sentences": sum(sizes.values())})
    return films


def _how_made(accepted: Accepted) -> Counter[tuple[str, str, bool]]:
    """The release's labels by split, source and whether a suggestion was seen."""
    made = Counter[tuple[str, str, bool]]()
    for split, ids in accepted.ids.items():
        for start in range(0, len(ids), CHUNK):
            labels = Label.objects.filter(pk__in=ids[start : start + CHUNK].tolist())
            for source, assisted, n in labels.values_list("source", "assisted").annotate(
                Count("pk")
            ):
                made[split, source, assisted] += n
    return made


def _protocol(project: Project, made: Counter[tuple[str, str, bool]]) -> Section:
    answered = answers_in(project)
    people = answered.exclude(queue=Queue.FILTER).values("user").distinct().count()
    rows = [
        [words, *(made[split, source, True] + made[split, source, False] for split in SPLITS)]
        for source, words in SOURCES.items()
    ]
    if not people:
        prose = "Nobody labelled in this project: every label was imported."
    else:
        screening = (
            "Templates proposed sentences, and a person kept or discarded each."
            if project.filter_hits
            else "Templates proposed sentences, with no filter after them."
        )
        annotation = (
            "Two people label each sentence blind, and a third settles their differences."
            if project.annotations_per_sentence > 1
            else "The project is set to one annotation per sentence, with no second opinion."
        )
        prose = f"{screening} {annotation} People who labelled: {people:,}."
    audits = Audit.objects.filter(project=project, random=True).exclude(changed=None)
    if checked := audits.count():
        changed = audits.filter(changed=True).count()
        prose += f" Of {checked:,} agreed labels audited at random, {changed:,} were changed."
    return Section("Protocol", prose, [["How a label was made", *SPLITS], *rows])


def _suggestions(project: Project, made: Counter[tuple[str, str, bool]]) -> Section:
    assisted = sum(count for (_, _, seen), count in made.items() if seen)
    who = "Both annotators" if project.both_see_suggestions else "At most one annotator"
    return Section(
        "Suggestions",
        f"{assisted:,} of the {made.total():,} labels began as a suggestion. {who} of a train "
        "sentence may see one; none is shown for dev or test.",
    )


def _agreement(project: Project) -> Section:
    if (agreement := project_agreement(project)) is None:
        return Section("Agreement", "Not measured: no shared sentences.")
    rows = [
        [words, *_figure(agreement["measures"][name]["f1"])] for name, words in MEASURES.items()
    ]
    rows.append(["Any event at all (Krippendorff's alpha)", *_figure(agreement["has_event"])])
    prose = (
        f"Two people answered {agreement['pairs']:,} of the project's sentences blind, and "
        f"{agreement['same']:,} got the same answer. F1 is between the two, before adjudication."
    )
    return Section("Agreement", prose, [["Measure", "F1", "95% interval"], *rows])


def _figure(figure: Mapping[str, Any] | None) -> list[str]:
    if figure is None:
        return ["Not defined", ""]
    known = figure["low"] is not None
    return [
        f"{figure['value']:.3f}",
        f"{figure['low']:.3f} to {figure['high']:.3f}" if known else "",
    ]


def _recall(project: Project) -> Section:
    figures = measure(project)
    recall = figures["recall"]
    if recall["estimate"] is None:
        prose = "Not measured: too few screened sentences have been labelled."
    else:
        prose = (
            f"The templates match {figures['matched']:,} of {figures['sentences']:,} sentences, "
            f"and catch an estimated {recall['estimate']:.0%} of those that hold an event "
            f"(95% interval {recall['low']:.0%} to {recall['high']:.0%}). The estimate comes "
            "from a random sample of the sentences that no template matched."
        )
    return Section("Template recall", prose)
