"""The one way in which browsing gets at labels, answers and comments."""

from collections.abc import Collection
from typing import TypedDict

from django.db.models import Exists, OuterRef

from annotator.core.rows import among, chunks
from annotator.corpus.models import Sentence, Stage, Visibility
from annotator.corpus.placing import text_digest
from annotator.labelling.blindness import reveal, sealed
from annotator.labelling.models import Bar, Label, Queue
from annotator.projects.models import Member, Project
from annotator.projects.versions import Translator
from extraction.events import Event, EventJson, events_to_json


class RowJson(TypedDict):
    id: int
    text: str
    film: str
    film_id: int
    scene: int | None
    stage: str


def is_sealed(member: Member) -> Exists:
    """A condition on a query of sentences."""
    return Exists(sealed(member, Sentence.objects.filter(pk=OuterRef("pk"))))


def open_up(member: Member, sentence_ids: Collection[int]) -> set[int]:
    """Those whose answers may be shown. The person will not get them blind in a later round."""
    noted = Bar.objects.filter(
        sentence=OuterRef("pk"), user=member.user_id, queue=Queue.ANNOTATE, saw_answers=True
    )
    opened: dict[int, bool] = {}
    for chunk in chunks(sentence_ids):
        unsealed = Sentence.objects.filter(~is_sealed(member), pk__in=chunk)
        opened.update(unsealed.values_list("pk", Exists(noted)))
    for chunk in chunks(pk for pk, known in opened.items() if not known):
        reveal(member, chunk)
    return set(opened)


def stored_labels(
    sentence_ids: Collection[int], translator: Translator
) -> dict[int, tuple[Event, ...]]:
    """Whatever is stored, sealed or not."""
    rows = Label.objects.values_list("pk", "events", "schema_version")
    return {
        pk: translator.events(events, version)
        for chunk in chunks(sentence_ids)
        for pk, events, version in rows.filter(pk__in=among(chunk))
    }


def standing_for(project: Project, texts: Collection[str]) -> dict[str, int]:
    """For each repeated text, the sentence in which it is labelled."""
    rows = (
        Sentence.objects.by_id(project.pk)
        .filter(visibility=Visibility.LIVE)
        .exclude(stage=Stage.DUPLICATE)
    )
    return {
        text: pk
        for chunk in chunks(set(map(text_digest, texts)))
        for text, pk in rows.filter(digest__in=chunk).values_list("text", "pk")
    }


def rows_json(sentence_ids: Collection[int]) -> dict[int, RowJson]:
    """What anyone may know of each sentence."""
    rows = Sentence.objects.filter(pk__in=sentence_ids).values_list(
        "pk", "text", "film__title", "film", "scene__number", "stage"
    )
    return {
        pk: RowJson(id=pk, text=text, film=title, film_id=film, scene=scene, stage=stage)
        for pk, text, title, film, scene, stage in rows
    }


def shown(events: Collection[Event], text: str) -> list[EventJson]:
    return events_to_json(events, text)
