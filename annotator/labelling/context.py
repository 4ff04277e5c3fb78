"""The lines around a sentence in its script."""

from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from django.db.models import Q

from annotator.corpus.models import Paragraph, Sentence

REACH = 2  # paragraphs on each side


class Context(NamedTuple):
    film: str
    heading: str
    before: list[str]
    after: list[str]


def contexts(sentences: Sequence[Sentence]) -> dict[int, Context]:
    """Two queries, however many sentences."""
    rows = Sentence.objects.filter(pk__in=[sentence.pk for sentence in sentences]).values_list(
        "pk", "film__title", "scene__heading", "paragraph__position"
    )
    facts = {pk: (film, heading or "", position) for pk, film, heading, position in rows}
    near = [
        Q(script=s.script_id, position__range=(at - REACH, at + REACH))
        for s in sentences
        if (at := facts[s.pk][2]) is not None
    ]
    found = Paragraph.objects.filter(reduce(or_, near)) if near else []
    paragraphs = {(p.script_id, p.position): p for p in found}
    result = {}
    for sentence in sentences:
        film, heading, at = facts[sentence.pk]
        before: list[str] = []
        after: list[str] = []
        for step in range(-REACH, REACH + 1) if at is not None else ():
            paragraph = paragraphs.get((sentence.script_id, at + step))
            if not paragraph or paragraph.scene_id != sentence.scene_id:
                continue
            if step == 0:
                before.append(paragraph.text[: sentence.start].strip())
                after.append(paragraph.text[sentence.start + len(sentence.text) :].strip())
            elif paragraph.kind not in ("heading", "other"):
                (before if step < 0 else after).append(paragraph.text)
        result[sentence.pk] = Context(
            film, heading, [*filter(None, before)], [*filter(None, after)]
        )
    return result
