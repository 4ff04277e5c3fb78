"""Identical text is labelled once. The other sentences that have it wait at the duplicate stage."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from annotator.core.rows import among, chunks
from annotator.corpus.initial_stage import place, place_as_duplicate, text_digest
from annotator.corpus.models import Origin, Sentence, Stage, Visibility
from annotator.labelling import stages
from annotator.projects.models import Project
from extraction.screening.screen import Screen

_DISCARDED = (Stage.NO_EVENT, Stage.UNUSABLE)


def known_stages(project: Project, texts: Iterable[str]) -> dict[str, str]:
    """For each text that the project has already, the stage of the sentence that stands for it."""
    rows = Sentence.objects.by_id(project.pk).exclude(stage=Stage.DUPLICATE)
    rows = rows.filter(visibility__in=(Visibility.LIVE, Visibility.IMPORTING))
    return {
        text: stage
        for chunk in chunks({text_digest(text) for text in texts})
        for text, stage in rows.filter(digest__in=among(chunk)).values_list("text", "stage")
    }


def place_new(sentences: Sequence[Sentence], project: Project, screen: Screen | None) -> list[int]:
    """Give unsaved sentences their first stage.

    Returns the digests to pass to `resolve_duplicates` once the sentences are live.
    """
    known, displaced = known_stages(project, (sentence.text for sentence in sentences)), []
    for sentence in sentences:
        stage = known.get(sentence.text)
        # A sentence sent straight to annotation must not hide behind one that nobody will see.
        displaces = not screen and stage == Stage.UNMATCHED
        # Rows sent straight to annotation were picked by someone, who expects each id back.
        own_row = not screen and sentence.paragraph_id is None
        if stage is None or displaces or own_row:
            place(sentence, project, screen)
            known[sentence.text] = sentence.stage
        else:
            place_as_duplicate(sentence, screened=bool(screen))
        if displaces:
            displaced.append(sentence.digest)
    return displaced


def resolve_duplicates(project: Project, digests: Iterable[int], screen: Screen) -> None:
    """After sentences came or went, leave one live sentence to stand for each of these texts."""
    live = Sentence.objects.live_by_id(project.pk)
    for chunk in chunks(set(digests)):
        twins, spare, redrafted = defaultdict(list), [], []
        found = live.filter(digest__in=among(chunk)).annotate(
            touched=stages.touched(), answered=stages.answered(), labelled=stages.labelled()
        )
        for sentence in found:
            twins[sentence.text].append(sentence)
        for group in twins.values():
            first, *others = sorted(group, key=_claim)
            if first.stage == Stage.DUPLICATE:
                if first.digest != (digest := text_digest(first.text)):
                    # It waited under the digest of an earlier reading: see `rereading`.
                    Sentence.objects.filter(pk__in=[s.pk for s in group]).update(digest=digest)
                stages.promote_duplicate(first, project, screen, was_kept=first.answered)
            for other in others:
                own_row = other.paragraph_id is None and other.origin == Origin.DIRECT
                if not own_row and other.stage != Stage.DUPLICATE:
                    spare.append(other.pk)
                    if (
                        other.touched
                        and other.film_id == first.film_id
                        and first.stage not in _DISCARDED
                    ):
                        redrafted.append(other.pk)
        if spare:
            stages.mark_duplicates(spare)
        if redrafted:  # or else the film would have the text labelled, and counted, twice
            stages.give_way(redrafted)


def _claim(sentence: Any) -> tuple[int, ...]:
    """The twin with the lowest stands for the text."""
    is_repeat = sentence.stage == Stage.DUPLICATE
    return (
        not sentence.labelled,
        not sentence.touched,
        is_repeat,
        not sentence.origin,
        sentence.pk,
    )
