"""The lines around a sentence in its script, or the rows around an imported one."""

from typing import Any, NamedTuple

from django.db.models import QuerySet

from annotator.core.prepared import Prepared
from annotator.corpus.models import Paragraph, Sentence
from extraction.events import Json
from extraction.formats import standoff

REACH = 2  # paragraphs or rows on each side


class Context(NamedTuple):
    film: str
    heading: str
    before: list[str]
    after: list[str]


def context_of(sentence: Sentence) -> Context:
    if sentence.paragraph_id is None:
        return _among_rows(sentence)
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


def _among_rows(sentence: Sentence) -> Context:
    """Rows are stored in their file's order. Only their text is shown, never their labels."""
    near = {pk: row for pk, *row in _rows(sentence.pk - REACH, sentence.pk + REACH)}
    _, film, *place, extra = near[sentence.pk]

    def side(step: int) -> list[str]:
        texts = []
        for pk in range(sentence.pk + step, sentence.pk + step * (REACH + 1), step):
            if (
                pk not in near
                or near[pk][2:-1] != place
                or _passage(near[pk][-1]) != _passage(extra)
            ):
                break
            texts.append(near[pk][0])
        return texts

    return Context(film, "", side(-1)[::-1], side(1))


def _passage(extra: Json | None) -> tuple[object, object]:
    """The scene and the document that a row says it is from."""
    cut_from = (extra or {}).get(standoff.KEY)
    # A row that was never cut from a longer text has its own id as the document's name.
    is_part = isinstance(cut_from, dict) and (cut_from.get("start") or "after" not in cut_from)
    return (extra or {}).get("scene"), cut_from.get("name") if is_part and cut_from else None


@Prepared
def _rows(first: int, last: int) -> QuerySet[Sentence, Any]:
    columns = ("pk", "text", "film__title", "script", "film", "split", "extra")
    return Sentence.objects.filter(pk__gte=first, pk__lte=last).values_list(*columns)


@Prepared
def _place(sentence: int) -> QuerySet[Sentence, Any]:
    columns = ("film__title", "scene__heading", "paragraph__position")
    return Sentence.objects.filter(pk=sentence).values_list(*columns)


@Prepared
def _paragraphs(script: int, first: int, last: int) -> QuerySet[Paragraph, Any]:
    near = Paragraph.objects.filter(script=script, position__gte=first, position__lte=last)
    return near.order_by("position").values_list("position", "scene", "kind", "text")
