"""The job that screens a project again and counts how its templates do."""

import hashlib

from annotator.accounts.models import User
from annotator.corpus.initial_stage import project_screen, templates_of
from annotator.corpus.models import Sentence
from annotator.corpus.visibility import note_corpus_change
from annotator.importing.screening.figures import SCREENING, ScreeningCounts
from annotator.importing.screening.models import Report
from annotator.importing.screening.proposals import propose
from annotator.importing.screening.rescreening import rescreen
from annotator.importing.screening.scanning import Row, chunks
from annotator.jobs.kinds import Run, job_kind
from annotator.jobs.models import Job, JobQueue, JobState
from annotator.projects.models import Project
from extraction.events import Json
from extraction.screening.screen import Match, Screen, Template


def start_screening(project: Project, *, by: User | None) -> Job:
    """Call it once the change is committed. A job that still waits will see that change too."""
    waiting = project.jobs.filter(kind=screen_project.name, state=JobState.QUEUED).first()
    return waiting or screen_project.start(project, by=by)


@job_kind(SCREENING, JobQueue.LIGHT)
def screen_project(run: Run) -> Json:
    project = run.project
    screen, counts = project_screen(project), ScreeningCounts(project)
    total = Sentence.objects.filter(project=project).count()
    done = moved = 0
    for rows in chunks(Sentence.objects.by_id(project.pk)):
        found = matches_in(rows, screen)
        if templates_of(project) != screen.templates:
            return {"moved": moved, "superseded": True}  # the edit has queued another job
        moved += rescreen(project, rows, found)
        counts.add(rows, found)
        done += len(rows)
        run.progress(0.9 * min(done / max(total, 1), 1), f"{done:,} of {total:,} sentences")
    report = {
        "fingerprint": fingerprint(project, screen.templates),
        "figures": {
            "totals": counts.totals(),
            "templates": [[*t, counts.of_template(t)] for t in screen.templates],
        },
        "proposals": propose(project, screen),
    }
    Report.objects.update_or_create(project=project, defaults=report)
    if moved or run.job.attempt > 1:
        note_corpus_change(project.pk)
    return {"moved": moved, "superseded": False}


def matches_in(rows: list[Row], screen: Screen) -> list[list[Match]]:
    return [screen.matches(row.text) for row in rows]


def fingerprint(project: Project, templates: tuple[Template, ...]) -> str:
    """Changes when the figures may have, and takes only a walk along one index."""
    stages = Sentence.objects.live(project).by_stage().items()
    state = (templates, project.schema_version, project.sample_share, sorted(stages))
    return hashlib.sha256(repr(state).encode()).hexdigest()
