"""Which split a film or a row belongs to, and the checks that keep a text out of two splits."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from django.db.models import Count, F, Max, Min, Q, QuerySet

from annotator.core.rows import among, chunks
from annotator.corpus.initial_stage import text_digest
from annotator.corpus.models import Film, Sentence, Split
from annotator.projects.models import Project

SHARES = {Split.TRAIN: 0.8, Split.DEV: 0.1, Split.TEST: 0.1}
HELD_OUT = (Split.DEV, Split.TEST)


def scripted_films(project: Project) -> QuerySet[Film]:
    return project.films.filter(pk__in=project.scripts.exclude(film=None).values("film"))


def split_counts(films: QuerySet[Film]) -> Counter[str]:
    return Counter(dict(films.values_list("split").annotate(Count("pk"))))


def next_split(counts: Counter[str]) -> str:
    """The split that is furthest below its share of films. The first film is train."""
    if not counts[Split.TRAIN]:
        return Split.TRAIN
    return max(SHARES, key=lambda split: SHARES[split] * (counts.total() + 1) - counts[split])


def most_held_out(splits: Iterable[str]) -> str:
    """Test before dev, and dev before train."""
    return max(splits, key=Split.values.index)


def row_split(
    film: str,
    *,
    stated: str | None = None,
    guessed: str | None = None,
    existing: str | None = None,
    in_script: str | None = None,
) -> str:
    """The split of an imported row. A row that is still to be labelled passes only `film`.

    `stated` is what its dataset says, and `guessed` a word in its file's name. `existing` is the
    split of the sentence that it labels, if the project has that. `in_script` is the split in
    which its film's script lies.
    """
    if existing in HELD_OUT:
        return existing
    if not stated and in_script in HELD_OUT:
        return in_script
    return stated or guessed or existing or film


def held_out_texts(
    project: Project, texts: Iterable[str], splits: Collection[str] = HELD_OUT
) -> set[str]:
    """Those of `texts` that nothing may train on, because dev or test has them.

    A sentence counts whether it is labelled or not, a duplicate, or archived. `splits` may name
    only one of the two.
    """
    by_digest = {text_digest(text): text for text in texts}
    films = scripted_films(project).filter(split__in=splits)
    rows = Sentence.objects.by_id(project.pk).alias(owner_film=F("film") + 0)
    rows = rows.filter(Q(split__in=splits) | Q(owner_film__in=films.values("pk")))
    digests = rows.values_list("digest", flat=True)
    return {
        by_digest[d] for ids in chunks(by_digest) for d in digests.filter(digest__in=among(ids))
    }


def crossing_labels(labels: QuerySet[Any]) -> list[int]:
    """The ids of the accepted labels to leave out, so that no text lies in two splits.

    A labelled dataset keeps its own rows and splits. Among labels that people made in the project,
    the one in test stays, or else the one in dev, since training leaves that text out as well.
    """
    by_text = labels.order_by().values("sentence__digest")
    crossing = by_text.alias(first=Min("sentence__split"), last=Max("sentence__split"))
    crossing = crossing.annotate(n=Count("pk")).exclude(first=F("last"))
    groups: dict[int, dict[int, str]] = defaultdict(dict)
    imported = set()
    for chunk in chunks(list(crossing.values_list("sentence__digest", flat=True))):
        twins = labels.filter(pk__in=Sentence.objects.filter(digest__in=among(chunk)))
        for pk, digest, split, *sources in twins.values_list(
            "pk", "sentence__digest", "sentence__split", "source", "sentence__past_labels__source"
        ):
            groups[digest][pk] = split
            if "imported" in sources:  # an audit's correction leaves it the dataset's row
                imported.add(pk)
    left_out = []
    for group in groups.values():
        home = {group[pk] for pk in group.keys() & imported} or {most_held_out(group.values())}
        left_out += [pk for pk, split in group.items() if pk not in imported and home != {split}]
    return sorted(left_out)
