"""Show precedents: those that a person searches for, and those that the editor offers.

Whoever is shown one has seen that text's answer. An offer is also a suggestion for the sentence in
hand, so it goes only to a slot that may have one.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from django.db import transaction
from django.db.models import F, Q

from annotator.core.paging import on_page
from annotator.corpus.models import Split
from annotator.corpus.splits import held_out_texts
from annotator.labelling.blindness import note_texts_suggested, reveal
from annotator.labelling.guidance.models import ShownPrecedent
from annotator.labelling.guidance.precedents import MOST_PRECEDENTS, Case, cases_in_force
from annotator.labelling.leases import leases_of
from annotator.labelling.models import Assignment, Queue, Seen, Sighting, State, SuggestionSource
from annotator.labelling.sightings import Knowledge
from annotator.labelling.slots import holders, lock_member, lock_sentence
from annotator.projects.models import Member
from annotator.projects.versions import hold_schema
from extraction.events import Span
from extraction.quality.concordance import MOST_WORDS, Phrase, Token, phrase_of, tokens_of

PAGE = 20
MOST_OFFERED = 3


def search(member: Member, words: str, event_type: str, page: int) -> tuple[list[Case], int]:
    """A page of the precedents whose sentence or note has every word, and how many there are."""
    project = member.project
    phrases = [phrase for word in words.split()[:MOST_WORDS] if (phrase := phrase_of(word))]
    rows = project.precedents.order_by("-at", "pk").values_list("pk", "sentence__text", "note")
    ids = [pk for pk, text, note in rows if all(_has(text, p) or _has(note, p) for p in phrases)]
    cases = [
        case
        for case in cases_in_force(project, ids)
        if not event_type or any(event.type == event_type for event in case.events)
    ]
    if not cases:
        return [], 0
    with transaction.atomic():
        lock_member(member)
        cases = _not_in_hand(member, cases)
        shown = cases[on_page(page, PAGE)]
        reveal(member, [case.sentence for case in shown])
    return shown, len(cases)


def offer(member: Member, assignment: Assignment, trigger: Span) -> list[Case]:
    """The precedents about these words of the assignment's sentence, in any inflection."""
    project, text = member.project, assignment.sentence.text
    phrase = phrase_of(text[trigger.start : trigger.end])
    if (
        phrase is None
        or assignment.queue == Queue.FILTER
        or assignment.sentence.split != Split.TRAIN
    ):
        return []
    rows = project.precedents.order_by("-at", "pk").values_list("pk", "sentence__text")
    cases = cases_in_force(project, [pk for pk, theirs in rows if _has(theirs, phrase)])
    # A note that names the word is the surest sign. "No event" settles every word of its sentence.
    named = [case for case in cases if _has(case.note, phrase)]
    others = [c for c in cases if c not in named and (not c.events or _is_trigger(c, phrase))]
    if not (named or others) or held_out_texts(project, [text]):
        return []
    with transaction.atomic():
        hold_schema(project)
        lock_member(member)
        cases = _not_in_hand(member, named + others)[:MOST_OFFERED]
        if not cases or not _assist(member, assignment):
            return []
        ShownPrecedent.objects.bulk_create(
            (ShownPrecedent(assignment=assignment, precedent=case.sentence) for case in cases),
            ignore_conflicts=True,
        )
        reveal(member, [case.sentence for case in cases])
    return cases


def _not_in_hand(member: Member, cases: Sequence[Case]) -> list[Case]:
    """Leave out the texts that the person holds, or has left a draft on."""
    own = Assignment.objects.filter(user=member.user_id, project=member.project_id)
    waiting = Q(state=State.EXPIRED, round=F("sentence__round"), queue=F("sentence__stage"))
    drafts = own.filter(waiting, draft__isnull=False)
    digests = {
        digest
        for rows in (leases_of(member), drafts)
        for digest in rows.values_list("sentence__digest", flat=True)
    }
    return [case for case in cases if case.digest not in digests]


def _assist(member: Member, assignment: Assignment) -> bool:
    """Whether a suggestion may be shown in this slot. If so, it counts as assisted from now on."""
    sentence = lock_sentence(assignment.sentence_id)
    held = holders(sentence)
    own = next((a for a in held if a.pk == assignment.pk and a.state == State.LEASED), None)
    if own is None or sentence.split != Split.TRAIN:
        return False
    if own.queue != Queue.ANNOTATE:
        return True
    if not own.assisted:
        unassisted = leases_of(member).filter(queue=Queue.ANNOTATE, assisted=False)
        if unassisted.filter(sentence__digest=sentence.digest).exclude(pk=own.pk).exists():
            return False
        # Someone else who saw a suggestion for the text has the assisted slot, or may come back.
        saw = Sighting.objects.filter(
            member__project=member.project_id, seen=Seen.SUGGESTION, subject=sentence.digest
        )
        needs_blind = not (Knowledge.of(member).alone or member.project.both_see_suggestions)
        if needs_blind and (any(a.assisted for a in held) or saw.exists()):
            return False
    if not (own.assisted and own.suggestion_source):
        own.assisted, own.suggestion_source = True, SuggestionSource.PRECEDENT
        own.save(update_fields=["assisted", "suggestion_source"])
        note_texts_suggested(member, [sentence.digest])
    return True


def _is_trigger(case: Case, phrase: Phrase) -> bool:
    return any(e.trigger.overlaps(at) for at in _places(case.text, phrase) for e in case.events)


def _has(text: str, phrase: Phrase) -> bool:
    return next(_places(text, phrase), None) is not None


def _places(text: str, phrase: Phrase) -> Iterator[Span]:
    words, length = _words(text), len(phrase.spellings)
    for start in range(len(words) - length + 1):
        if words[start].word in phrase.spellings[0]:
            run = zip(words[start : start + length], phrase.spellings, strict=True)
            if all(not forms or token.word in forms for token, forms in run):
                yield Span(words[start].span.start, words[start + length - 1].span.end)


@lru_cache(maxsize=2 * MOST_PRECEDENTS)
def _words(text: str) -> tuple[Token, ...]:
    return tuple(token for token in tokens_of(text) if not token.is_particle)
