"""Identical text is labelled once. Its other sentences wait at the duplicate stage."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from annotator.core.rows import among, chunks
from annotator.corpus.models import Origin, Sentence, Stage, Visibility
from annotator.corpus.placing import lane_for, place, text_digest
from annotator.importing.work import touched
from annotator.projects.models import Project
from extraction.screening.screen import Screen

_PLACE = ["stage", "origin", "matches", "lane", "rank"]


class Original(NamedTuple):
    script: int
    stage: str


def originals(project: Project, texts: Iterable[str]) -> dict[str, Original]:
    """For each text that the project has already, the sentence that stands for it."""
    found = {}
    for chunk in chunks({text_digest(text) for text in texts}):
        rows = Sentence.objects.filter(digest__in=among(chunk)).exclude(stage=Stage.DUPLICATE)
        # With the project in the query, SQLite would walk all its sentences by the queue's index.
        for text, owner, visibility, script, stage in rows.values_list(
            "text", "project", "visibility", "script", "stage"
        ):
            if owner == project.pk and visibility != Visibility.ARCHIVED:
                found[text] = Original(script, stage)
    return found


def place_once(
    sentences: Sequence[Sentence],
    known: dict[str, Original],
    project: Project,
    screen: Screen | None,
) -> list[int]:
    """Place unsaved sentences. Returns the digests to `settle` once they are live."""
    displaced = []
    for sentence in sentences:
        original = known.get(sentence.text)
        # A sentence sent straight to annotation must not hide behind one that nobody will see.
        displaces = original is not None and not screen and original.stage == Stage.UNMATCHED
        # Rows sent straight to annotation were picked by someone, who expects each id back.
        own_row = not screen and sentence.paragraph_id is None
        if original is None or displaces or own_row:
            place(sentence, project, screen)
            known[sentence.text] = Original(sentence.script_id, sentence.stage)
        else:
            sentence.digest, sentence.rank = text_digest(sentence.text), 0
            sentence.origin = Origin.NONE if screen else Origin.DIRECT
            _set_aside(sentence)
        if displaces:
            displaced.append(sentence.digest)
    return displaced


def settle(project: Project, digests: Iterable[int], screen: Screen) -> None:
    """After sentences came or went, leave one live sentence to stand for each of these texts."""
    for chunk in chunks(set(digests)):
        twins = defaultdict(list)
        for sentence in Sentence.objects.filter(digest__in=chunk).annotate(touched=touched()):
            if sentence.project_id == project.pk and sentence.visibility == Visibility.LIVE:
                twins[sentence.text].append(sentence)
        changed: list[tuple[Sentence, str]] = []
        for group in twins.values():
            first, *others = sorted(
                group,
                key=lambda s: (not s.touched, s.stage == Stage.DUPLICATE, not s.origin, s.pk),
            )
            if first.stage == Stage.DUPLICATE:
                changed.append((first, first.stage))
                place(first, project, None if first.origin == Origin.DIRECT else screen)
            for other in others:
                own_row = other.paragraph_id is None and other.origin == Origin.DIRECT
                if not (other.touched or own_row) and other.stage != Stage.DUPLICATE:
                    changed.append((other, other.stage))
                    _set_aside(other)
        for moved, stage in changed:
            unclaimed = Sentence.objects.filter(pk=moved.pk, stage=stage, taken=0)
            unclaimed.update(**{name: getattr(moved, name) for name in _PLACE})


def _set_aside(sentence: Sentence) -> None:
    """It remembers only whether it came past the templates, in case its turn comes."""
    sentence.stage, sentence.matches = Stage.DUPLICATE, None
    sentence.origin = Origin.DIRECT if sentence.origin == Origin.DIRECT else Origin.NONE
    sentence.lane = lane_for(sentence.split, sentence.origin, sentence.digest)
