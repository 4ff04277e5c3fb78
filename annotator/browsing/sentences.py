"""What the browsing pages load about sentences: their rows, and which are sealed."""

from collections.abc import Collection
from typing import TypedDict

from django.db.models import Exists, OuterRef

from annotator.corpus.models import Sentence
from annotator.labelling.blindness import sealed
from annotator.projects.models import Member


class SentenceRowJson(TypedDict):
    id: int
    text: str
    film: str
    film_id: int
    scene: int | None
    stage: str


def is_sealed(member: Member) -> Exists:
    """A condition on a query of sentences."""
    return Exists(sealed(member, Sentence.objects.filter(pk=OuterRef("pk"))))


def rows_json(sentence_ids: Collection[int]) -> dict[int, SentenceRowJson]:
    """Each sentence's text, film and stage, which reveal no answer."""
    rows = Sentence.objects.filter(pk__in=sentence_ids).values_list(
        "pk", "text", "film__title", "film", "scene__number", "stage"
    )
    return {
        pk: SentenceRowJson(id=pk, text=text, film=title, film_id=film, scene=scene, stage=stage)
        for pk, text, title, film, scene, stage in rows
    }
