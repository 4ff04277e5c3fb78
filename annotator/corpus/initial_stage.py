"""Where a new sentence starts: its stage, its lane and its rank."""

import hashlib
import random
from collections.abc import Sequence

from annotator.corpus.models import Lane, Origin, Sentence, Split, Stage
from annotator.projects.models import Project
from extraction.screening.screen import Match, Screen, Template
from extraction.selection.shares import CONTROL_SHARE


def text_digest(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)


def templates_of(project: Project) -> tuple[Template, ...]:
    rows = project.templates.order_by("id").values_list("type", "pattern", "id")
    return tuple(map(Template._make, rows))


def project_screen(project: Project) -> Screen:
    return Screen(templates_of(project))


def screening_outcome(
    project: Project, digest: int, *, matched: bool, has_templates: bool = True
) -> tuple[Stage, Origin]:
    """A project with no templates has nothing to choose by, so it labels every sentence."""
    if matched:
        return Stage.FILTER if project.filter_hits else Stage.ANNOTATE, Origin.TEMPLATE
    # Drawn by its text, so that screening again draws the same sample.
    if digest % 10_000 < project.sample_share * 10_000:
        return Stage.ANNOTATE, Origin.SAMPLE
    return Stage.UNMATCHED if has_templates else Stage.ANNOTATE, Origin.NONE


def lane_for(split: str, origin: str, digest: int) -> Lane:
    if split != Split.TRAIN:
        return Lane.HELD_OUT
    if origin == Origin.MODEL:
        return Lane.CHOSEN
    # The sample measures the templates' recall, which a model's order would bias.
    if origin == Origin.SAMPLE or (digest >> 32) % 1000 < CONTROL_SHARE * 1000:
        return Lane.CONTROL
    return Lane.CHOSEN


def stored_matches(matches: Sequence[Match]) -> list[tuple[str, int, int, int | None]] | None:
    return [(m.type, m.start, m.end, m.template.id) for m in matches] or None


def place(sentence: Sentence, project: Project, screen: Screen | None) -> None:
    """Fill in a new sentence that has its text and split. No screen: straight to labelling."""
    sentence.digest = text_digest(sentence.text)
    if screen is None:
        sentence.stage, sentence.origin = Stage.ANNOTATE, Origin.DIRECT
    else:
        matches = screen.matches(sentence.text)
        sentence.matches = stored_matches(matches)
        sentence.stage, sentence.origin = screening_outcome(
            project, sentence.digest, matched=bool(matches), has_templates=bool(screen.templates)
        )
    sentence.lane = lane_for(sentence.split, sentence.origin, sentence.digest)
    sentence.rank = random.random()


def place_as_accepted(sentence: Sentence, project: Project) -> None:
    place(sentence, project, None)
    sentence.stage = Stage.ACCEPTED


def place_as_duplicate(sentence: Sentence, *, screened: bool) -> None:
    """It remembers only whether it came past the templates, in case its turn comes."""
    sentence.digest, sentence.rank = text_digest(sentence.text), 0
    sentence.stage, sentence.origin = Stage.DUPLICATE, Origin.NONE if screened else Origin.DIRECT
    sentence.lane = lane_for(sentence.split, sentence.origin, sentence.digest)
