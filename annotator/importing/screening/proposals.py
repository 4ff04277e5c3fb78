"""New templates, drawn from accepted triggers that no template matched."""

from collections import Counter
from contextlib import suppress
from typing import TypedDict

from django.db.models import QuerySet
from msgspec.json import decode

from annotator.core.rows import json_text, streamed
from annotator.corpus.models import SETTLED, Sentence, Split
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


def propose(project: Project) -> list[Proposal]:
    """The best first. Only training films count, so that dev and test shape no template.

    The stored matches must be up to date.
    """
    missed = _missed_triggers(project)
    candidates = Screen(template for template, _ in missed.most_common(CANDIDATES))
    hits: Counter[Template] = Counter()
    for text in streamed(_labelled(project).values_list("text", flat=True)) if missed else ():
        hits.update({match.template for match in candidates.matches(text)})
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


def _labelled(project: Project) -> QuerySet[Sentence]:
    live = Sentence.objects.live_by_id(project.pk).filter(split=Split.TRAIN, stage__in=SETTLED)
    return live.filter(pk__in=Label.objects.filter(project=project).values("pk")).order_by("pk")


def _missed_triggers(project: Project) -> Counter[Template]:
    translator, triggers = Translator(project), Counter[tuple[str, str]]()
    stored = map(json_text, ("matches", "label__events"))
    rows = _labelled(project).values_list("text", *stored, "label__schema_version")
    for text, matches, events, version in streamed(rows):
        spans = [Span(start, end) for _, start, end, _ in decode(matches or "[]")]
        events = decode(events)
        if all(any(map(Span.from_json(e["trigger"]).overlaps, spans)) for e in events):
            continue
        for event in translator.events(events, version):
            if not any(map(event.trigger.overlaps, spans)):
                triggers[event.type, text[slice(*event.trigger)]] += 1
    missed = Counter[Template]()
    for (name, words), count in triggers.items():
        with suppress(InputError):  # too long for a pattern, or only signs
            parse(pattern := pattern_for(words))
            missed[Template(name, pattern)] += count
    return missed
