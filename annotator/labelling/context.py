"""The lines around a sentence in its script."""

from typing import Any, NamedTuple

from django.db.models import QuerySet

from annotator.core.prepared import Prepared
from annotator.corpus.models import Paragraph, Sentence

REACH = 2  # paragraphs on each side


class Context(NamedTuple):
    film: str
    heading: str
    before: list[str]
    after: list[str]


def context_of(sentence: Sentence) -> Context:
    [(film, heading, at)] = _place(sentence.pk)
    before: list[str] = []
    after: list[str] = []
    if at is not None:
        for position, scene, kind, text in _paragraphs(sentence.script_id, at - REACH, at + REACH):
            if position == at:
                before.append(text[: sentence.start].strip())
                after.append(text[sentence.start + len(sentence.text) :].strip())
            elif kind == "cue" and position == at + REACH:
                break  # its speech is out of reach
            elif scene == sentence.scene_id and kind not in ("heading", "other"):
                (before if position < at else after).append(text)
    return Context(film, heading or "", [*filter(None, before)], [*filter(None, after)])


@Prepared
def _place(sentence: int) -> QuerySet[Sentence, Any]:
    columns = ("film__title", "scene__heading", "paragraph__position")
    return Sentence.objects.filter(pk=sentence).values_list(*columns)


@Prepared
def _paragraphs(script: int, first: int, last: int) -> QuerySet[Paragraph, Any]:
    near = Paragraph.objects.filter(script=script, position__gte=first, position__lte=last)
    return near.order_by("position").values_list("position", "scene", "kind", "text")
