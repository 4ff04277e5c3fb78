"""Films: their titles, genres and splits."""

import re
import string
from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count
from django.db.models.functions import Random

from annotator.accounts.models import User
from annotator.core.errors import ConflictError
from annotator.core.rows import chunks
from annotator.corpus.models import Film, Origin, Sentence, Split, Stage
from annotator.corpus.placing import lane_for
from annotator.importing.work import labelled
from annotator.labelling.models import Suggestion
from annotator.labelling.slots import end_leases, move
from annotator.projects.log import record
from annotator.projects.models import Project

SHARES = {Split.TRAIN: 0.8, Split.DEV: 0.1, Split.TEST: 0.1}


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


def split_counts(project: Project, *, scripts_only: bool = False) -> Counter[str]:
    films = project.films.all()
    if scripts_only:
        films = films.filter(pk__in=project.scripts.exclude(film=None).values("film"))
    return Counter(dict(films.values_list("split").annotate(Count("pk"))))


def next_split(counts: Counter[str]) -> str:
    """The split that is furthest below its share. The first film is train."""
    if not counts[Split.TRAIN]:
        return Split.TRAIN
    return max(SHARES, key=lambda split: SHARES[split] * (counts.total() + 1) - counts[split])


def title_from(document: str) -> str:
    words = re.sub(r"[-_\s]+", " ", document).strip() or document
    return string.capwords(words) if words.islower() else words


def new_film(project: Project, document: str, details: Details, counts: Counter[str]) -> Film:
    """An unsaved film, which `counts` then includes."""
    split = details.split or next_split(counts)
    counts[split] += 1
    title = details.title or title_from(document)
    return Film(project=project, document=document, title=title, genre=details.genre, split=split)


@transaction.atomic
def describe_film(film: Film, title: str, genre: str, *, by: User | None) -> None:
    if (title, genre) != (film.title, film.genre):
        film.title, film.genre = title, genre
        film.save(update_fields=["title", "genre"])
        record(
            film.project, "described a film", by=by, film=film.document, title=title, genre=genre
        )


def move_film(film: Film, split: str, *, by: User | None) -> None:
    """Give a film another split. The caller holds the import turn."""
    if split == film.split:
        return
    if film.sentences.filter(labelled()).exists():
        raise ConflictError(f"{film.title} has labels, so it stays in {film.split}.")
    for chunk in chunks(list(film.sentences.values_list("pk", "origin", "digest"))):
        _move_sentences(chunk, split)
    with transaction.atomic():
        film.split = split
        film.save(update_fields=["split"])
        record(film.project, "moved a film", by=by, film=film.document, split=split)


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
    sentences = Sentence.objects.filter(pk__in=[pk for pk, *_ in chunk])
    for sentence in sentences.filter(taken__gt=0).exclude(labelled()):
        end_leases(sentence)
        move(sentence, Stage(sentence.stage))
    chosen = sentences.filter(origin=Origin.MODEL, taken=0)
    chosen.update(stage=Stage.UNMATCHED, origin=Origin.NONE)
    Suggestion.objects.filter(sentence__in=sentences, model_version__isnull=False).delete()
