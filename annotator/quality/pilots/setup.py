"""Start, close and reopen a pilot, and decide which of its sentences may be used."""

import random
from collections.abc import Collection

from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from annotator.accounts.models import User
from annotator.core.errors import ConflictError
from annotator.corpus.lookup import live_sentences
from annotator.corpus.models import COMMON_POOL, Lane, Sentence, Split, Stage, Visibility
from annotator.corpus.priorities import Order, priorities_of
from annotator.corpus.splits import held_out_texts
from annotator.projects.log import record
from annotator.projects.models import Project
from annotator.quality.pilots.models import Pilot, PilotSentence
from extraction.errors import InputError
from extraction.messages import counted

MOST_SENTENCES = 100
MOST_OPEN = 10


def usable(project: Project, items: QuerySet[PilotSentence]) -> list[PilotSentence]:
    """Those that are live and not dev or test text. Both can change after a pilot has begun."""
    live = items.filter(sentence__visibility=Visibility.LIVE, sentence__split=Split.TRAIN)
    rows = list(live.select_related("sentence", "pilot").order_by("pk"))
    held_out = held_out_texts(project, (item.text for item in rows))
    return [item for item in rows if item.text not in held_out]


def start_pilot(
    project: Project, name: str, *, by: User, size: int = 0, sentences: Collection[int] = ()
) -> Pilot:
    """Use the given sentences, or else draw `size` at random from those that wait."""
    chosen = _checked(project, sentences) if sentences else _draw(project, size)
    try:
        with transaction.atomic():
            pilot = project.pilots.create(name=name)
            _check_open(project)
            PilotSentence.objects.bulk_create(
                PilotSentence(pilot=pilot, sentence=each, text=each.text) for each in chosen
            )
            record(project, "started a pilot", by=by, name=name, sentences=len(chosen))
    except IntegrityError:
        raise ConflictError(f"There is a pilot “{name}” already. Choose another name.") from None
    return pilot


@transaction.atomic
def set_open(pilot: Pilot, *, is_open: bool, by: User) -> None:
    if Pilot.objects.filter(pk=pilot.pk).exclude(is_open=is_open).update(is_open=is_open):
        _check_open(pilot.project)
        action = "reopened a pilot" if is_open else "closed a pilot"
        record(pilot.project, action, by=by, name=pilot.name)


def _check_open(project: Project) -> None:
    if project.pilots.filter(is_open=True).count() > MOST_OPEN:
        raise ConflictError(f"At most {MOST_OPEN} pilots can be open. Close one first.")


def _checked(project: Project, ids: Collection[int]) -> list[Sentence]:
    sentences = live_sentences(project, ids)
    held_out = held_out_texts(project, (each.text for each in sentences))
    for each in sentences:
        if each.text in held_out:
            raise InputError(f"A pilot never uses dev or test text, such as “{each.text[:80]}”.")
        if each.stage == Stage.DUPLICATE:
            raise InputError(f"“{each.text[:80]}” is labelled in another place. Choose that one.")
    return list({each.digest: each for each in sentences}.values())


def _draw(project: Project, size: int) -> list[Sentence]:
    """From films that are open to everyone, and not from an earlier pilot."""
    films = [p.film for p in priorities_of(project) if p.order != Order.PAUSED and not p.people]
    waiting = Sentence.objects.live(project).filter(
        stage__in=(Stage.FILTER, Stage.ANNOTATE),
        taken=0,
        pool__in=(COMMON_POOL, *films),
        lane__in=(Lane.CHOSEN, Lane.CONTROL),
    )
    used = PilotSentence.objects.filter(pilot__project=project).values_list("sentence", flat=True)
    ids = sorted(set(waiting.values_list("pk", flat=True)) - set(used))
    drawn = Sentence.objects.in_bulk(order := random.sample(ids, min(len(ids), 5 * size)))
    held_out = held_out_texts(project, (each.text for each in drawn.values()))
    fresh = (drawn[pk] for pk in order if drawn[pk].round == 1)
    chosen = list({each.digest: each for each in fresh if each.text not in held_out}.values())
    if len(chosen) < size:
        raise ConflictError(
            f"Only {counted(len(chosen), 'training sentence')} could be drawn from the queues. "
            "Ask for fewer, or select some on the Sentences page."
        )
    return chosen[:size]
