"""Bring sentences in line with today's templates, moving only those that nobody has touched."""

from collections import defaultdict
from collections.abc import Sequence

from annotator.core.rows import set_each
from annotator.corpus.initial_stage import lane_for, screening_outcome
from annotator.corpus.models import Origin, Sentence, Stage
from annotator.importing.screening.scanning import Matches, Row
from annotator.labelling import stages
from annotator.projects.models import Project


def rescreen(project: Project, rows: Sequence[Row], found: Sequence[Matches | None]) -> int:
    """Store each row's new matches. Returns how many sentences changed their place."""
    changed, moves, has_templates = [], defaultdict(list), project.templates.exists()
    by_template, unmatched = Origin.TEMPLATE.value, Stage.UNMATCHED.value
    for row, matches in zip(rows, found, strict=True):
        if matches != row.matches:
            changed.append((row.id, matches))
        if matches and row.origin == by_template and row.stage != unmatched:
            continue
        if row.stage in stages.WAITING and row.origin in stages.BY_SCREENING:
            stage, origin = screening_outcome(
                project, row.digest, matched=bool(matches), has_templates=has_templates
            )
            if origin != row.origin or (stage == unmatched) != (row.stage == unmatched):
                moves[stage, origin, lane_for(row.split, origin, row.digest)].append(row.id)
    set_each(Sentence, "matches", changed)
    return sum(stages.rescreen(ids, *place) for place, ids in moves.items())
