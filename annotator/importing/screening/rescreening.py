"""Bring sentences in line with today's templates, moving only those that nobody has touched."""

from collections import defaultdict
from collections.abc import Sequence

from annotator.core.rows import set_each
from annotator.corpus.initial_stage import lane_for, screening_outcome, stored_matches
from annotator.corpus.models import Sentence, Stage
from annotator.importing.screening.scanning import Row
from annotator.labelling import stages
from annotator.projects.models import Project
from extraction.screening.screen import Match


def rescreen(project: Project, rows: Sequence[Row], found: Sequence[list[Match]]) -> int:
    """Store each row's new matches. Returns how many sentences changed their place."""
    changed, moves, has_templates = [], defaultdict(list), project.templates.exists()
    for row, matches in zip(rows, found, strict=True):
        if (stored := stored_matches(matches)) != row.matches:
            changed.append((row.id, stored))
        if row.stage in stages.WAITING and row.origin in stages.BY_SCREENING:
            stage, origin = screening_outcome(
                project, row.digest, matched=bool(matches), has_templates=has_templates
            )
            if origin != row.origin or (stage == Stage.UNMATCHED) != (row.stage == Stage.UNMATCHED):
                moves[stage, origin, lane_for(row.split, origin, row.digest)].append(row.id)
    set_each(Sentence, "matches", changed)
    return sum(stages.rescreen(ids, *place) for place, ids in moves.items())
