"""What an annotator is shown with a sentence: its stored suggestion, or the templates' hints."""

import json
from functools import lru_cache
from typing import Any, NamedTuple

from django.db.models import Case, Exists, F, Func, OuterRef, Q, QuerySet, Subquery, TextField, When
from django.db.models.functions import JSONArray

from annotator.core.prepared import Prepared
from annotator.corpus import models as corpus
from annotator.corpus.models import Sentence, Split
from annotator.labelling.models import Assignment, Queue, Seen, Sighting, State, SuggestionSource
from annotator.labelling.sightings import Knowledge, record_sightings
from annotator.labelling.suggestions import is_below_hints
from annotator.projects.models import Member
from extraction.events import EventJson, events_to_stored
from extraction.prediction.hints import template_hints
from extraction.screening.screen import Screen, Template


class _Facts(NamedTuple):
    """All that the choice depends on, which one query reads."""

    seen: bool  # the person has seen a suggestion for this text
    held_unassisted: bool  # they hold a repeat of it, without one
    others_saw: bool
    order: list[str] | None  # the project's `Precedence`
    templates: str | None  # a JSON list, wherever hints might be shown
    # The stored suggestion, if there is one.
    events: list[EventJson] | None
    near_misses: list[EventJson] | None
    source: str
    schema_version: int
    model_version: int | None
    reason: str | None


def suggest(
    member: Member, assignment: Assignment, others: list[Assignment], knowledge: Knowledge
) -> str | None:
    """Copy into a new lease what it shows. Returns the model's reason for the sentence's rank.

    Only one of the two is shown anything: both accepting the same mistake would hide it. Where
    there is no suggestion, or the templates are better on dev, their hints take its place.
    """
    sentence, both_see = assignment.sentence, member.project.both_see_suggestions
    may_show = (
        assignment.suggestion is None
        and sentence.split == Split.TRAIN
        and (both_see or not any(other.assisted for other in others))
    )
    [row] = _facts(sentence.pk, member.user_id, knowledge=knowledge, may_show=may_show)
    facts = _Facts(**row)
    assignment.assisted |= facts.seen  # the rules offer such a person only an assisted slot
    if not may_show or facts.held_unassisted:
        return facts.reason
    if facts.events is not None and not is_below_hints(facts.source, facts.order):
        assignment.suggestion, assignment.near_misses = facts.events, facts.near_misses
        assignment.suggestion_source, assignment.model_version = facts.source, facts.model_version
        assignment.schema_version = facts.schema_version
    # Someone who saw it may come back to this text, and a hint is not worth their slot.
    elif (not facts.others_saw or facts.seen or knowledge.alone or both_see) and (
        hints := template_hints(sentence.text, _screen(facts.templates).matches(sentence.text))
    ):
        assignment.suggestion = events_to_stored(hints)
        assignment.suggestion_source = SuggestionSource.TEMPLATE
        assignment.schema_version = member.project.schema_version
    if assignment.suggestion is not None:
        assignment.assisted = True
        if not facts.seen:
            record_sightings(member, Seen.SUGGESTION, [sentence.digest])
    return facts.reason


@lru_cache(maxsize=32)
def _screen(templates: str | None) -> Screen:
    rows = sorted(json.loads(templates or "[]"))
    return Screen(Template(name, pattern, pk) for pk, name, pattern in rows)


class _JsonList(Func):
    """Aggregates rows into the text of one JSON list."""

    function = "JSON_GROUP_ARRAY"
    output_field = TextField()

    def as_postgresql(self, compiler: Any, connection: Any, **more: Any) -> Any:
        return self.as_sql(compiler, connection, template="JSON_AGG(%(expressions)s)::text", **more)


@Prepared
def _facts(
    sentence: int, user: int, *, knowledge: Knowledge, may_show: bool
) -> QuerySet[Sentence, Any]:
    project = knowledge.project
    leases = Assignment.objects.filter(user=user, project=project, state=State.LEASED)
    # Adding 0 keeps the database on the person's few leases, and off the text's many repeats.
    repeats = leases.alias(digest=F("sentence__digest") + 0).filter(digest=OuterRef("digest"))
    sightings = Sighting.objects.filter(member__project=project, seen=Seen.SUGGESTION)
    templates = corpus.Template.objects.filter(project=project)
    listed = Subquery(templates.values(listed=_JsonList(JSONArray("id", "type", "pattern"))))
    may_hint = Q(suggestion=None) | Q(project__precedence__isnull=False)
    stored = ("events", "near_misses", "source", "schema_version", "model_version", "reason")
    return Sentence.objects.filter(pk=sentence).values(
        seen=knowledge.saw_suggestion(),
        held_unassisted=Exists(repeats.filter(queue=Queue.ANNOTATE, assisted=False)),
        others_saw=Exists(sightings.filter(subject=OuterRef("digest"))),
        order=F("project__precedence__sources"),
        templates=Case(When(may_hint if may_show else Q(pk__in=()), then=listed)),
        **{name: F(f"suggestion__{name}") for name in stored},
    )
