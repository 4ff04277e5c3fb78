"""New templates, drawn from accepted triggers that no template matched."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import TypedDict

from annotator.corpus.models import SETTLED, Sentence, Split, Visibility
from annotator.importing.screening.scanning import Row, chunks
from annotator.labelling.models import Label
from annotator.projects.models import Project
from annotator.projects.versions import Translator
from extraction.errors import InputError
from extraction.events import Span
from extraction.screening.pattern import parse, pattern_for
from extraction.screening.screen import Screen, Template

CANDIDATES = 500
PER_TYPE = 8
LEAST_PRECISION = 0.1


class Proposal(TypedDict):
    type: str
    pattern: str
    triggers: int  # that it would have caught
    hits: int  # among the labelled sentences


def propose(project: Project, screen: Screen) -> list[Proposal]:
    """The best first. Only training films count, so that dev and test shape no template."""
    missed = Counter(_missed_triggers(project, screen))
    candidates = Screen(template for template, _ in missed.most_common(CANDIDATES))
    hits: Counter[Template] = Counter()
    for rows in _labelled(project) if missed else ():
        for row in rows:
            hits.update({match.template for match in candidates.matches(row.text)})
    useful = [t for t in hits if missed[t] >= LEAST_PRECISION * hits[t]]
    useful.sort(key=lambda t: (-(missed[t] ** 2) / hits[t], t.pattern))
    proposals: list[Proposal] = []
    taken: Counter[str] = Counter()
    for t in useful:
        taken[t.type] += 1
        if taken[t.type] <= PER_TYPE:
            proposals.append(
                Proposal(type=t.type, pattern=t.pattern, triggers=missed[t], hits=hits[t])
            )
    return proposals


def _labelled(project: Project) -> Iterator[list[Row]]:
    sentences = Sentence.objects.by_id(project.pk)
    return chunks(
        sentences.filter(visibility=Visibility.LIVE, split=Split.TRAIN, stage__in=SETTLED)
    )


def _missed_triggers(project: Project, screen: Screen) -> Iterator[Template]:
    translator = Translator(project)
    for rows in _labelled(project):
        texts = {row.id: row.text for row in rows}
        labels = Label.objects.filter(pk__in=texts).values_list("pk", "events", "schema_version")
        for pk, stored, version in labels:
            matches = screen.matches(texts[pk]) if stored else []
            for event in translator.events(stored, version):
                if any(event.trigger.overlaps(Span(m.start, m.end)) for m in matches):
                    continue
                pattern = pattern_for(texts[pk][slice(*event.trigger)])
                with suppress(InputError):  # too long for a pattern, or only signs
                    parse(pattern)
                    yield Template(event.type, pattern)
