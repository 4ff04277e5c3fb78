"""A release's dataset card. It tells what happened to its labels, and reads no setting."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from annotator.corpus.models import Origin
from annotator.importing.screening.figures import measure
from annotator.labelling.linking.agreement import LinkAgreement, share_agreed
from annotator.labelling.linking.files import linked_repeats
from annotator.labelling.models import Source, SuggestionSource
from annotator.learning.models import ModelVersion
from annotator.projects.models import Project
from annotator.quality.agreement import project_agreement
from annotator.releases.models import Release
from annotator.releases.provenance import FILTERED, IMPORTED, Provenance
from annotator.releases.publishable import Publishable
from extraction.events import SPLITS, Json
from extraction.formats.records import json_line, write_lines
from extraction.messages import counted
from extraction.quality.intervals import Estimate
from extraction.releases.card import Section, card, count_sections, files_section, source_sections
from extraction.releases.layout import CARD, FILMS
from extraction.releases.tally import Tally

K = TypeVar("K")

CHOSEN: dict[str, str] = {
    FILTERED: "A template matched it, and a person kept it in the filter",
    Origin.TEMPLATE: "A template matched it, and it went straight to annotation",
    Origin.SAMPLE: "Drawn at random from the sentences that no template matched",
    Origin.MODEL: "A suggestion found an event in it",
    Origin.DIRECT: "Sent to annotation by an admin, without screening",
    Origin.NONE: "Not screened: the project had no templates",
    IMPORTED: "Imported with its label",
}
SOURCES: dict[str, str] = {
    Source.AGREED: "Two people, blind to each other, gave the same answer",
    Source.ADJUDICATED: "Two people differed, and a third decided",
    Source.AUDITED: "Corrected in an audit",
    Source.CORRECTED: "Changed by one admin after it was accepted",
    Source.PILOT: "People labelled it in a pilot, blind to each other, and an admin decided",
    Source.SINGLE: "One person alone: one annotation per sentence, with no second opinion",
    Source.IMPORTED: "Imported as accepted: made elsewhere, by people or by a model",
}
ASSISTED = {
    (0, 2): "Neither annotator",
    (1, 2): "One of the two annotators",
    (2, 2): "Both annotators",
    (0, 1): "Not the only annotator",
    (1, 1): "The only annotator",
}
SUGGESTED_BY: dict[str, str] = {
    SuggestionSource.MODEL: "a model trained in the project",
    SuggestionSource.STARTER: "the starter model",
    SuggestionSource.LLM: "a large language model",
    SuggestionSource.TEMPLATE: "a template",
    SuggestionSource.PRECEDENT: "a similar labelled sentence",
    SuggestionSource.IMPORT: "an imported file",
    "": "a page outside the editor",
}
DEMO_NOTE = (
    " It comes from the demo, whose labels are model-labelled. So are the answers and links of the "
    "demo's two annotators, whom this card counts as people."
)
WITH_IMPORTED = "the project's models, some of them imported with unknown training data"
TAUGHT_BY = {
    "starter": "the starter's original sentences",
    "teacher": "sentences of training films that a larger model labelled",
    "llm": "sentences of training films that a large language model labelled",
}
MEASURES = {
    "trigger_id": "Trigger span",
    "trigger_cls": "Trigger span and type",
    "argument_id": "Argument span",
    "argument_cls": "Argument span and role",
    "argument_attached": "Argument span, role and trigger",
}


def write_card(
    folder: Path, release: Release, tally: Tally, made: Provenance, accepted: Publishable
) -> None:
    project, films = release.project, _films(release.project, tally)
    write_lines(folder / FILMS, map(json_line, films))
    intro = (
        f"{counted(made.sources.total(), 'sentence')}, each labelled with its events, if it has "
        f"any, and their triggers and arguments. Frozen on {timezone.localdate()} with Scenemark."
    )
    if left_out := len(accepted.left_out):
        intro += f" Sentences left out because their text is in another split: {left_out:,}."
    if settings.DEMO:
        intro += DEMO_NOTE
    sections = [
        files_section(folder, text=release.text),
        *count_sections(tally, project.schema),
        Section("Selection", table=_by_split("How a sentence was chosen", CHOSEN, made.chosen)),
        _protocol(made),
        _suggestions(made),
        _agreement(project),
    ]
    if any(way in (FILTERED, Origin.TEMPLATE, Origin.SAMPLE) for _, way in made.chosen):
        sections.append(_recall(project))
    if accepted.links.sentences:
        sections.append(_links(project, accepted.links.sentences, text=release.text))
    title = f"{project.name} {release.name}"
    text = card(title, project.language, intro, [*sections, *source_sections(films)], tally)
    write_lines(folder / CARD, [text])


def _films(project: Project, tally: Tally) -> list[Json]:
    films = []
    for film in project.films.order_by("document").values("document", "title", "genre"):
        sizes = {split: size for split in SPLITS if (size := tally.films[split][film["document"]])}
        if sizes:
            films.append({**film, "split": ", ".join(sizes), "sentences": sum(sizes.values())})
    return films


def _by_split(
    heading: str, words: Mapping[K, str], counts: Counter[tuple[str, K]]
) -> list[list[object]]:
    """A table with a row only for what happened."""
    rows = {name: [counts[split, key] for split in SPLITS] for key, name in words.items()}
    return [[heading, *SPLITS], *([name, *row] for name, row in rows.items() if any(row))]


def _protocol(made: Provenance) -> Section:
    prose = (
        f"People who labelled: {len(made.people):,}."
        if made.people
        else "Every label was imported."
    )
    if checked := made.audits.total():
        prose += (
            f" Agreed labels audited at random: {checked:,}, of which the auditor changed "
            f"{made.audits[True]:,}."
        )
    if changed := sum(made.sources[split, Source.CORRECTED] for split in SPLITS):
        prose += f" Labels that one person changed after they were accepted: {changed:,}."
    return Section("Protocol", prose, _by_split("How a label was made", SOURCES, made.sources))


def _suggestions(made: Provenance) -> Section:
    if not (annotated := made.assisted.total()):
        return Section("Suggestions", "Not known: the labels were made elsewhere.")
    assisted = sum(count for (_, (saw, _)), count in made.assisted.items() if saw)
    if not assisted:
        return Section("Suggestions", "No annotator of these sentences saw a suggestion.")
    sources = made.suggestion_sources.most_common()
    names = SUGGESTED_BY
    if _models_shown(made).exclude(imported_from="").exists():
        names = names | {SuggestionSource.MODEL: WITH_IMPORTED}
    listed = ", ".join(f"{names[source]} ({count:,})" for source, count in sources)
    prose = (
        f"An annotator saw a suggestion for {assisted:,} of the "
        f"{counted(annotated, 'sentence')} annotated in this project. "
        f"The suggestions came from {listed}.{_machine_labels(made)}"
    )
    table = _by_split("Who saw a suggestion", ASSISTED, made.assisted)
    return Section("Suggestions", prose, table)


def _models_shown(made: Provenance) -> QuerySet[ModelVersion]:
    return made.accepted.project.models.filter(version__in=filter(None, made.versions))


def _machine_labels(made: Provenance) -> str:
    """What machines' labels had taught the models whose suggestions annotators saw."""
    most = Counter[str]()
    for taught in _models_shown(made).values_list("report__taught_by", flat=True):
        most |= Counter(taught)
    said = ""
    if made.suggestion_sources[SuggestionSource.STARTER]:
        said += " The starter model learnt only from original, model-labelled sentences."
    if most:
        listed = ", ".join(f"{TAUGHT_BY.get(s, s)} (up to {n:,})" for s, n in most.most_common())
        said += f" The project's models had also learnt from machine labels: {listed}."
    return said and f"{said} Those labels only taught models, and are not in this release."


def _agreement(project: Project) -> Section:
    if (agreement := project_agreement(project)) is None:
        return Section("Agreement", "Not measured: no shared sentences.")
    rows = [
        [words, *_figure(agreement["measures"][name]["f1"])] for name, words in MEASURES.items()
    ]
    rows.append(["Any event at all (Krippendorff's alpha)", *_figure(agreement["has_event"])])
    prose = (
        f"Two people answered {agreement['pairs']:,} of the project's sentences blind, and "
        f"{agreement['same']:,} got the same answer. F1 is between the two, before adjudication. "
        "A sentence that was labelled again counts once, by its latest two answers."
    )
    return Section("Agreement", prose, [["Measure", "F1", "95% interval"], *rows])


def _links(project: Project, linked: int, *, text: bool) -> Section:
    sentences = counted(linked, "sentence")
    if not text:
        prose = f"Links to characters are names, so those of {sentences} are left out."
        return Section("Characters", prose)
    prose = (
        f"Sentences with confirmed links from arguments to characters: {linked:,}. One person "
        "confirmed or changed a program's proposals, unless the links were imported."
    )
    if repeats := linked_repeats(project).count():
        prose += f" Repeats of a sentence, left out with their own links: {repeats:,}."
    agreement = LinkAgreement(project)
    if not agreement.scenes:
        return Section("Characters", f"{prose} No scene was linked twice.")
    prose += f" Two people linked {counted(agreement.scenes, 'scene')} apart from each other."
    parts = {"Arguments": agreement.arguments, "Implied participants": agreement.implied}
    rows = [[name, len(each), *_figure(share_agreed(each))] for name, each in parts.items()]
    return Section("Characters", prose, [["Links", "Compared", "Same", "95% interval"], *rows])


def _figure(figure: Estimate | None) -> list[str]:
    if figure is None:
        return ["Not defined", ""]
    return [f"{figure['value']:.3f}", f"{figure['low']:.3f} to {figure['high']:.3f}"]


def _recall(project: Project) -> Section:
    figures = measure(project)
    recall = figures["recall"]
    if recall["estimate"] is None:
        prose = "Not measured: too few screened sentences have been labelled."
    else:
        prose = (
            f"The templates, as they stood on the day of the release, match "
            f"{figures['matched']:,} of the project's {figures['sentences']:,} sentences. Among "
            f"those that were screened, they catch an estimated {recall['estimate']:.0%} of the "
            f"sentences that hold an event (95% interval {recall['low']:.0%} to "
            f"{recall['high']:.0%}). The estimate comes from a random sample of the sentences "
            "that no template matched."
        )
    return Section("Template recall", prose)
