"""Store suggestions by one set of rules, whoever made them. Nothing else writes their events."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction

from annotator.core.rows import among, chunks
from annotator.corpus.models import Origin, Sentence, Stage
from annotator.corpus.splits import held_out_texts
from annotator.labelling import stages
from annotator.labelling.models import Assignment, Label, Precedence, Suggestion, SuggestionSource
from annotator.projects.models import Project
from annotator.projects.versions import Translator
from extraction.events import Event, events_to_stored, same_events

# Best first, until a project's dev labels say otherwise. An import outranks them all, since an
# admin chose it, and any other source outranks only the templates.
USUAL_ORDER = (
    SuggestionSource.MODEL,
    SuggestionSource.LLM,
    SuggestionSource.STARTER,
    SuggestionSource.TEMPLATE,
)
MIN_CONFIDENCE = 0.6  # from which a predicted event brings an unmatched sentence into the queue


@dataclass(frozen=True)
class NewSuggestion:
    sentence: Sentence  # as it was when the events were found
    events: Sequence[Event]
    near_misses: Sequence[Event] = ()
    reason: str = ""  # why the sentence has its place in the queue


def order_of_sources(project: Project) -> list[SuggestionSource]:
    stored = Precedence.objects.filter(project=project).values_list("sources", flat=True).first()
    return list(map(SuggestionSource, stored or USUAL_ORDER))


def set_order(project: Project, order: Sequence[SuggestionSource]) -> bool:
    """Store an order of the sources in `USUAL_ORDER`, and return whether it is a change."""
    if list(order) == order_of_sources(project):
        return False
    Precedence.objects.filter(project=project).delete()
    if tuple(order) != USUAL_ORDER:
        Precedence.objects.create(project=project, sources=list(order))
    return True


def outranking(
    project: Project, source: SuggestionSource, *, replace_imported: bool = False
) -> list[SuggestionSource]:
    """The sources whose suggestions this one does not replace."""
    if source == SuggestionSource.IMPORT:
        return []
    order = order_of_sources(project)
    above = order[: order.index(source)] if source in order else []
    if source == SuggestionSource.TEMPLATE:
        above += [
            each for each in SuggestionSource if each not in (*order, SuggestionSource.IMPORT)
        ]
    return above if replace_imported else [SuggestionSource.IMPORT, *above]


def is_below_hints(source: str, order: Sequence[str] | None) -> bool:
    """Whether the templates beat this source on dev. `order` is a project's `Precedence`."""
    return bool(order and source in order[order.index(SuggestionSource.TEMPLATE) + 1 :])


def is_as_suggested(
    events: Sequence[Event], assignment: Assignment, names: Translator
) -> bool | None:
    """Whether an answer equals what was on show, if anything was. Hints have only triggers."""
    if assignment.suggestion is None:
        return None
    if assignment.suggestion_source == SuggestionSource.TEMPLATE:
        events = [event.with_arguments(()) for event in events]
    return same_events(events, names.events(assignment.suggestion, assignment.schema_version))


def withdraw_suggestions(project: Project, source: SuggestionSource) -> None:
    """Delete the suggestions of a source that is turned off. Assignments keep their copies."""
    own = Suggestion.objects.filter(sentence__project=project, source=source)
    for ids in chunks(list(own.values_list("pk", flat=True))):
        Suggestion.objects.filter(pk__in=among(ids), source=source).delete()


def is_confident(events: Sequence[Event], source: SuggestionSource) -> bool:
    """Whether these events justify labelling a sentence that no template matched."""
    if source == SuggestionSource.IMPORT:  # an admin chose these rows
        return bool(events)
    return any(e.confidence is None or e.confidence >= MIN_CONFIDENCE for e in events)


@transaction.atomic
def store_suggestions(
    project: Project,
    suggestions: Sequence[NewSuggestion],
    source: SuggestionSource,
    *,
    schema_version: int,
    model_version: int | None = None,
    replace_imported: bool = False,
    bring_in: bool = True,
) -> set[int]:
    """Store suggestions in the names of `schema_version`. Return the ids of the sentences stored.

    A sentence is passed over if its text has changed, if it has an accepted label (sent back, it
    would be shown that label as learnt), or if its suggestion is from a better source. An unmatched
    training sentence with a confident event joins the queue, and one that only an earlier
    suggestion brought in leaves it again. `leases` decides who is shown a suggestion.
    """
    if not suggestions:
        return set()
    by_id = {each.sentence.pk: each for each in suggestions}
    ids = among(by_id)
    locked = Sentence.objects.filter(pk__in=ids).select_for_update(no_key=True).order_by("pk")
    rows = {row.pk: row for row in locked.only("digest", "stage", "origin")}
    protected = outranking(project, source, replace_imported=replace_imported)
    kept = Suggestion.objects.filter(pk__in=ids, source__in=protected).values_list("pk", flat=True)
    passed_over = {*kept, *Label.objects.filter(pk__in=ids).values_list("pk", flat=True)}
    stored = {
        pk: by_id[pk]
        for pk, row in rows.items()
        if pk not in passed_over and row.digest == by_id[pk].sentence.digest
    }
    Suggestion.objects.bulk_create(
        [
            Suggestion(
                sentence_id=pk,
                events=events_to_stored(each.events),
                near_misses=events_to_stored(each.near_misses) or None,
                reason=each.reason,
                source=source,
                schema_version=schema_version,
                model_version=model_version,
            )
            for pk, each in stored.items()
        ],
        update_conflicts=True,
        unique_fields=["sentence"],
        update_fields=[f.name for f in Suggestion._meta.fields if not f.primary_key],
    )

    unmatched = [pk for pk in stored if rows[pk].stage == Stage.UNMATCHED and bring_in]
    brought_in = [pk for pk in stored if rows[pk].origin == Origin.MODEL]
    wanted = _worth_labelling(project, [stored[pk] for pk in unmatched + brought_in], source)
    if joining := wanted.intersection(unmatched):
        stages.bring_in(project, joining, skip_filter=source == SuggestionSource.IMPORT)
    if leaving := set(brought_in) - wanted:
        stages.withdraw(leaving)
    return set(stored)


def _worth_labelling(
    project: Project, suggestions: Sequence[NewSuggestion], source: SuggestionSource
) -> set[int]:
    """The sentences with a confident event, but for text that no model may learn from."""
    confident = [each.sentence for each in suggestions if is_confident(each.events, source)]
    held_out = held_out_texts(project, (sentence.text for sentence in confident))
    return {sentence.pk for sentence in confident if sentence.text not in held_out}
