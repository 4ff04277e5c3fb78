"""Films: their titles, genres and splits."""

import re
import string
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Random

from annotator.accounts.models import User
from annotator.core.errors import ConflictError
from annotator.core.revisions import check_revision
from annotator.core.rows import chunks
from annotator.corpus.initial_stage import lane_for
from annotator.corpus.models import Film, Sentence, Split
from annotator.corpus.splits import next_split, split_counts
from annotator.corpus.visibility import note_corpus_change
from annotator.importing.lock import import_lock
from annotator.labelling import stages
from annotator.labelling.models import Suggestion, SuggestionSource
from annotator.projects.log import record
from annotator.projects.models import Project


@dataclass(frozen=True)
class Details:
    """What an admin says of a film. What is empty is left to the default."""

    title: str = ""
    genre: str = ""
    split: str = ""

    def over(self, other: "Details") -> "Details":
        return Details(
            self.title or other.title, self.genre or other.genre, self.split or other.split
        )


def title_from(document: str) -> str:
    words = re.sub(r"[-_\s]+", " ", document).strip() or document
    return string.capwords(words) if words.islower() else words


def new_films(
    project: Project, described: Mapping[str, Details], beside: QuerySet[Film]
) -> dict[str, Film]:
    """Unsaved films by document. Those given no split fill 80/10/10 with the films `beside`."""
    counts = split_counts(beside) + Counter(d.split for d in described.values() if d.split)
    films = {}
    for document, details in described.items():
        split = details.split or next_split(counts)
        counts[split] += not details.split
        title = details.title or title_from(document)
        films[document] = Film(
            project=project, document=document, title=title, genre=details.genre, split=split
        )
    return films


def can_move(film: Film, split: str) -> bool:
    """A film keeps its split once it has labels, unless they all lie in the new one."""
    return not film.sentences.exclude(split=split).filter(stages.labelled()).exists()


def film_content(film: Film) -> dict[str, str]:
    return {"title": film.title, "genre": film.genre, "split": film.split}


def edit_film(film: Film, changes: dict[str, str], *, revision: str | None, by: User) -> None:
    """Change any of the title, genre and split, unless the film has changed since `revision`."""
    moves = changes.get("split", film.split) != film.split
    with import_lock(film.project, wait=False) if moves else transaction.atomic():
        # A move takes many transactions, so the import lock stands in for the row's.
        films = Film.objects.all() if moves else Film.objects.select_for_update(no_key=True)
        film.refresh_from_db(from_queryset=films)
        wanted = film_content(film) | changes
        check_revision(revision, film_content(film), wanted, "the film")
        if moves:
            move_film(film, wanted["split"], by=by)
        describe_film(film, wanted["title"], wanted["genre"], by=by)


@transaction.atomic
def describe_film(film: Film, title: str, genre: str, *, by: User | None) -> None:
    if (title, genre) != (film.title, film.genre):
        film.title, film.genre = title, genre
        film.save(update_fields=["title", "genre"])
        record(
            film.project, "described a film", by=by, film=film.document, title=title, genre=genre
        )


def move_film(film: Film, split: str, *, by: User | None) -> None:
    """Give a film another split. The caller holds the import lock."""
    if split == film.split:
        return
    if not can_move(film, split):
        raise ConflictError(f"{film.title} has labels, so it stays in {film.split}.")
    for chunk in chunks(list(film.sentences.values_list("pk", "origin", "digest"))):
        _move_sentences(chunk, split)
    with transaction.atomic():
        film.split = split
        film.save(update_fields=["split"])
        record(film.project, "moved a film", by=by, film=film.document, split=split)
        note_corpus_change(film.project_id)


@transaction.atomic
def _move_sentences(chunk: list[tuple[int, str, int]], split: str) -> None:
    lanes = defaultdict(list)
    for pk, origin, digest in chunk:
        lanes[lane_for(split, origin, digest)].append(pk)
    for lane, ids in lanes.items():
        Sentence.objects.filter(pk__in=ids).update(split=split, lane=lane, rank=Random())
    if split == Split.TRAIN:
        return
    # No model may choose a held-out sentence, or show its annotators anything.
    ids = [pk for pk, *_ in chunk]
    stages.hold_out(ids)
    Suggestion.objects.filter(sentence__in=ids).exclude(source=SuggestionSource.IMPORT).delete()
