"""What a pilot found: each sentence's readings, as far as this admin may see them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from annotator.core.rows import among
from annotator.corpus.models import Sentence
from annotator.labelling.blindness import reveal
from annotator.labelling.sightings import Knowledge
from annotator.projects.log import record
from annotator.projects.models import Member
from annotator.projects.versions import Translator
from annotator.quality.pilots.models import Pilot, PilotAnswer, PilotSentence
from annotator.quality.pilots.setup import usable
from extraction.quality.panels import Reading, readings_of


class Results(NamedTuple):
    shown: list[tuple[PilotSentence, list[Reading]]]
    sealed: int
    withdrawn: int  # archived, removed, or now dev or test text


def results(pilot: Pilot, member: Member) -> Results:
    """A sentence stays sealed until they give up labelling it, here and in the queues."""
    items, knowledge = usable(member.project, pilot.sentences.all()), Knowledge.of(member)
    sentences = Sentence.objects.filter(pk__in=among(item.sentence_id or 0 for item in items))
    if knowledge.annotates:
        sentences = sentences.filter(knowledge.saw_answers())
    seen = set(sentences.values_list("pk", flat=True))
    reveal(member, seen)
    shown = [item for item in items if item.sentence_id in seen]
    readings = _readings(shown, Translator(member.project))
    return Results(
        list(zip(shown, readings, strict=True)),
        len(items) - len(shown),
        pilot.sentences.count() - len(items),
    )


def reveal_pilot(pilot: Pilot, *, by: Member) -> None:
    reveal(by, [item.sentence_id or 0 for item in usable(by.project, pilot.sentences.all())])
    record(by.project, "revealed a pilot's answers", by=by.user, name=pilot.name)


def _readings(items: Sequence[PilotSentence], names: Translator) -> list[list[Reading]]:
    answers = PilotAnswer.objects.filter(item__in=items, blind=True).order_by("pk")
    given = defaultdict(list)
    for item, person, events, version in answers.values_list(
        "item", "user__username", "events", "schema_version"
    ):
        given[item].append((person, names.events(events, version)))
    return [readings_of(given[item.pk]) for item in items]
