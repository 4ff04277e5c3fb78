"""The accepted labels as exports and releases hold them: no text in two splits, no id twice."""

from array import array
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter

from django.db.models import CharField, Count, Value
from django.db.models.functions import Cast, Coalesce, Concat, Left, NullIf

from annotator.corpus.models import Sentence, Visibility
from annotator.corpus.splits import crossing_labels
from annotator.labelling.accepted import LONGEST_STEM, Accepted, ids_of
from annotator.labelling.linking.files import ExportedLinks
from annotator.labelling.models import Label
from annotator.projects.models import Project
from extraction import events
from extraction.progress import Progress, silently

# `public_id`, in SQL.
_PUBLIC_ID = Coalesce(
    NullIf("key", Value("")),
    Concat(Left("film__document", LONGEST_STEM), Value("-"), Cast("pk", CharField())),
    output_field=CharField(),
)


class Publishable(Accepted):
    """It adds confirmed links. `left_out` lists the labels whose text is in another split."""

    def __init__(
        self, project: Project, *, by_film: bool = False, progress: Progress = silently
    ) -> None:
        super().__init__(project, by_film=by_film, progress=progress)
        self.links = ExportedLinks(self)
        # Both checks follow the listing, so that a label accepted meanwhile cannot escape them.
        self.second_ids = _with_taken_ids(project)
        crossing = set(crossing_labels(Label.objects.live(project)))
        self.left_out = [pk for ids in self.ids.values() for pk in ids if pk in crossing]
        for split, ids in self.ids.items():
            self.ids[split] = array("q", (pk for pk in ids if pk not in crossing))

    def chunks(self, split: str) -> Iterator[dict[int, events.Sentence]]:
        return map(self.links.add_to, super().chunks(split))


def _with_taken_ids(project: Project) -> set[int]:
    """The sentences whose public id belongs to an earlier sentence of the project.

    Unlabelled and archived sentences hold their ids too, so that an id is the same in every
    release. Only a later version of the same row, in the same film, inherits from a hidden one.
    """
    sentences = Sentence.objects.by_id(project.pk)
    keyed = sentences.exclude(key="")
    if not keyed.exists():
        return set()
    rows = sentences.annotate(public=_PUBLIC_ID)
    repeated = rows.values("public").annotate(n=Count("pk")).filter(n__gt=1).values("public")
    sharing = rows.filter(public__in=repeated).order_by("public", "pk")
    columns = sharing.values_list(
        "public", "pk", "film", "script", "split", "visibility", named=True
    )
    taken: dict[int, str] = {}
    for public, group in groupby(columns, attrgetter("public")):
        twins = list(group)
        newest = {row.film: row for row in twins}
        first, *later = (
            row for row in twins if row.visibility == Visibility.LIVE or row is newest[row.film]
        )
        splits = {first.split}
        for row in later:
            if row.script == first.script and row.split not in splits:
                splits.add(row.split)  # a dataset that numbers each split from 1 keeps its ids
            else:
                taken[row.pk] = public
    # A row of an earlier export may have come back as a new sentence, under such a second id.
    second_ids = {ids_of(public, "", pk)[1] for pk, public in taken.items()}
    for pk, key in keyed.filter(key__contains="~").order_by("pk").values_list("pk", "key"):
        if key in second_ids:
            taken[pk] = key
            second_ids.add(ids_of(key, "", pk)[1])
    return set(taken)
