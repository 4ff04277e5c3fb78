"""The job that screens a project again and counts how its templates do."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import F

from annotator.accounts.models import User
from annotator.corpus.initial_stage import templates_of
from annotator.corpus.models import Sentence, Stage
from annotator.corpus.visibility import note_corpus_change
from annotator.importing.screening.figures import SCREENING, ScreeningCounts
from annotator.importing.screening.models import Report
from annotator.importing.screening.proposals import propose
from annotator.importing.screening.rescreening import rescreen
from annotator.importing.screening.scanning import Matcher, chunks
from annotator.jobs.kinds import Run, job_kind
from annotator.jobs.models import Job, JobQueue, JobState
from annotator.projects.models import Project
from extraction.events import Json
from extraction.screening.screen import Template


def start_screening(project: Project, *, by: User | None) -> Job:
    """Call it once the change is committed. A job that still waits will see that change too."""
    waiting = project.jobs.filter(kind=screen_project.name, state=JobState.QUEUED).first()
    return waiting or screen_project.start(project, by=by)


@contextmanager
def following_templates(project: Project) -> Iterator[None]:
    """Around work that adds sentences, which the job for a change made meanwhile would miss."""
    before = set(templates_of(project))
    try:
        yield
    finally:
        if (now := set(templates_of(project))) != before:
            changed = project.templates.filter(pk__in=[t.id for t in now - before if t.id])
            changed.update(unapplied=F("unapplied") + 1)
            start_screening(project, by=None)


@job_kind(SCREENING, JobQueue.LIGHT)
def screen_project(run: Run) -> Json:
    project = run.project
    matcher, counts = Matcher(project), ScreeningCounts(project)
    total = Sentence.objects.filter(project=project).count()
    done = moved = 0
    # A duplicate is screened when its turn comes.
    for rows in chunks(Sentence.objects.by_id(project.pk).exclude(stage=Stage.DUPLICATE)):
        found = matcher.matches_in(rows)
        if templates_of(project) != matcher.templates:
            return {"moved": moved, "superseded": True}  # the edit has queued another job
        moved += rescreen(project, rows, found)
        counts.add(rows, found)
        done += len(rows)
        run.progress(0.9 * min(done / max(total, 1), 1), f"{done:,} of {total:,} sentences")
    for pk, changes in matcher.unapplied.items():
        project.templates.filter(pk=pk, unapplied=changes).update(unapplied=0)
    report = {
        "fingerprint": fingerprint(project, matcher.templates),
        "figures": {
            "totals": counts.totals(),
            "templates": [[*t, counts.of_template(t)] for t in matcher.templates],
        },
        "proposals": propose(project),
    }
    Report.objects.update_or_create(project=project, defaults=report)
    if moved or run.job.attempt > 1:
        note_corpus_change(project.pk)
    return {"moved": moved, "superseded": False}


def fingerprint(project: Project, templates: tuple[Template, ...]) -> str:
    """Changes when the figures may have, and takes only a walk along one index."""
    stages = Sentence.objects.live(project).by_stage().items()
    state = (templates, project.schema_version, project.sample_share, sorted(stages))
    return hashlib.sha256(repr(state).encode()).hexdigest()
