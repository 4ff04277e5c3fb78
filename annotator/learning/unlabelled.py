"""The project's unlabelled text, for a teacher or a model that trains its own encoder."""

from collections.abc import Collection, Iterator, Sequence

from annotator.core.rows import chunks
from annotator.corpus.models import Sentence as Row
from annotator.corpus.models import Split, Visibility
from annotator.corpus.splits import held_out_texts
from annotator.learning.held_out import scenes_in
from annotator.projects.models import Project
from extraction.events import Sentence

MOST_FILMS = 500  # far more text than an encoder is trained on


def unlabelled_text(
    project: Project, dev: Sequence[Sentence], *, without: Collection[str] = ()
) -> Iterator[str]:
    """Yield training films' text, except what dev or test has and the scenes that act as dev.

    Sentences at the stages `without` are left out too.
    """
    scenes = scenes_in(dev)
    films = project.films.filter(split=Split.TRAIN).order_by("pk").values_list("pk", flat=True)
    for film in films[:MOST_FILMS]:
        rows = (
            Row.objects.by_id(project.pk)
            .filter(film=film, split=Split.TRAIN, visibility=Visibility.LIVE)
            .exclude(stage__in=without)
        )
        columns = rows.order_by("pk").values_list("text", "film__document", "scene__number")
        for chunk in chunks(list(columns)):
            held_out = held_out_texts(project, (text for text, _, _ in chunk))
            yield from (
                text for text, *scene in chunk if text not in held_out and (*scene,) not in scenes
            )
