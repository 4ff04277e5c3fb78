"""Hand a pilot's sentences to whoever is still blind to them, and record their answers."""

from django.db import transaction
from django.db.models import QuerySet

from annotator.core.errors import ConflictError
from annotator.core.rows import among
from annotator.corpus.models import Sentence
from annotator.corpus.priorities import film_access
from annotator.labelling.answers import parse_marks
from annotator.labelling.sightings import Knowledge
from annotator.labelling.slots import lock_member
from annotator.projects.models import Member
from annotator.projects.versions import Translator
from annotator.quality.pilots.models import PilotAnswer, PilotSentence
from annotator.quality.pilots.setup import usable
from extraction.events import events_to_stored, same_events


def to_answer(member: Member) -> list[PilotSentence]:
    """In the same order for everyone, so that people who stop early still overlap."""
    project = member.project
    if member.must_practise:
        return []
    waiting = PilotSentence.objects.filter(
        pilot__project=project, pilot__is_open=True, settlement=None
    ).exclude(answers__user=member.user_id)
    reserved = film_access(project, member.user_id).barred
    items = usable(project, waiting.exclude(sentence__film__in=reserved))
    blind = _blind_to(member, waiting) if items else set()
    return [item for item in items if item.sentence_id in blind]


@transaction.atomic
def answer(
    item_id: int, raw: object, *, by: Member, schema_version: int | None = None, seconds: float = 0
) -> PilotAnswer:
    """An answer that was on its way is kept, even if the pilot has closed. A retry is harmless."""
    project = by.project
    lock_member(by)
    items = PilotSentence.objects.filter(pilot__project=project, pk=item_id)
    item = items.get()
    events, version = parse_marks(raw, schema_version, item.text, project)
    if earlier := item.answers.filter(user=by.user_id).first():
        names = Translator(project)
        said = names.events(earlier.events, earlier.schema_version)
        if not same_events(said, names.translate(events, version)):
            raise ConflictError("You have answered this sentence already, and that answer stands.")
        return earlier
    return item.answers.create(
        user_id=by.user_id,
        events=events_to_stored(events),
        schema_version=version,
        seconds=seconds,
        blind=bool(_blind_to(by, items)),
    )


def _blind_to(member: Member, items: QuerySet[PilotSentence]) -> set[int]:
    """The sentences of these for which they have seen no answer, label or suggestion."""
    knowledge = Knowledge.of(member)
    if not knowledge.annotates:
        return set()
    ids = [pk for pk in items.values_list("sentence", flat=True) if pk]
    sentences = Sentence.objects.filter(pk__in=among(ids))
    unseen = sentences.exclude(knowledge.saw_answers() | knowledge.saw_suggestion())
    return set(unseen.values_list("pk", flat=True))
