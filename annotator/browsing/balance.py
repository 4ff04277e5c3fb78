"""What the accepted labels hold, by type, role and genre."""

from collections import Counter
from typing import TypedDict

from django.db.models import Count

from annotator.corpus.models import Sentence, has_live_sentence
from annotator.labelling.blindness import sealed_again
from annotator.labelling.models import Label, LabelIndex
from annotator.projects.models import Member


class CountJson(TypedDict):
    name: str
    count: int


class BalanceJson(TypedDict):
    types: list[CountJson]  # events, commonest first
    roles: list[CountJson]  # arguments
    genres: list[CountJson]  # labels; "" where a film has no genre
    sealed: int  # labels left out of the types and roles


def balance(member: Member) -> BalanceJson:
    project, schema = member.project, member.project.schema
    sealed = sealed_again(member)
    index_rows = LabelIndex.objects.filter(has_live_sentence(project), project=project)
    rows = index_rows.exclude(sentence__in=sealed).values_list("role", "type").annotate(Count("pk"))
    types, roles = (
        Counter(dict.fromkeys(names, 0)) for names in (schema.event_types, schema.roles)
    )
    for role, name, count in rows.order_by():
        (roles if role else types)[role or name] += count
    labels = Label.objects.filter(project=project).values("pk")
    # From this side, the sentences are read in the order in which they are stored.
    labelled = Sentence.objects.live_by_id(project.pk).filter(pk__in=labels)
    genres = labelled.values_list("film__genre").annotate(n=Count("*")).order_by()
    return {
        "types": _ranked(types),
        "roles": _ranked(roles),
        "genres": _ranked(Counter(dict(genres))),
        "sealed": Label.objects.to_count(project).filter(sentence__in=sealed).count(),
    }


def _ranked(counts: Counter[str]) -> list[CountJson]:
    return [{"name": name, "count": count} for name, count in counts.most_common()]
