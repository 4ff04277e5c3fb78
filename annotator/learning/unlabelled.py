"""The project's text that word2vec may read, beside the labelled sentences."""

from collections.abc import Iterator, Sequence

from annotator.core.rows import chunks
from annotator.corpus.models import Sentence as Row
from annotator.corpus.models import Split, Visibility
from annotator.learning.held_out import held_out_texts
from annotator.projects.models import Project
from extraction.events import Sentence

MOST_FILMS = 500  # far more text than word2vec reads


def films_to_read(project: Project) -> list[int]:
    films = project.films.filter(split=Split.TRAIN).order_by("pk")
    return list(films.values_list("pk", flat=True)[:MOST_FILMS])


def unlabelled_text(project: Project, films: list[int], dev: Sequence[Sentence]) -> Iterator[str]:
    """Never text that a dev or test film has, nor a scene that stands in for dev."""
    scenes = {(s.document, s.extra["scene"]) for s in dev if type(s.extra.get("scene")) is int}
    for film in films:
        rows = Row.objects.by_id(project.pk).filter(
            film=film, split=Split.TRAIN, visibility=Visibility.LIVE
        )
        columns = rows.order_by("pk").values_list("text", "film__document", "scene__number")
        for chunk in chunks(list(columns)):
            barred = held_out_texts(project, (text for text, _, _ in chunk))
            yield from (
                text for text, *scene in chunk if text not in barred and (*scene,) not in scenes
            )
