from datetime import timedelta
from typing import TypedDict

from django.db import transaction
from django.utils import timezone

from annotator.accounts.models import User
from annotator.jobs.kinds import Run, job_kind, starts_due_work
from annotator.jobs.models import Job, JobQueue, JobState
from annotator.projects.models import Project
from annotator.quality import word_index
from annotator.quality.sending_back import send_work_back, work_of
from extraction.events import Json

UNREAD_FOR_A_JOB = 500  # a page that needs fewer labels reads them itself
PAUSE = timedelta(hours=1)  # after a job that failed or was cancelled


class SentBackJson(TypedDict):
    sent: int


@job_kind("send work back", JobQueue.LIGHT)
def send_back_job(run: Run) -> Json:
    given, project = run.arguments, run.project
    person = User.objects.get(pk=given["person"])
    # A repeat of the job leaves alone what the person has answered since.
    work = work_of(project, person.pk, given["scope"]).filter(pk__lte=given["latest"])
    return {"sent": send_work_back(project, work, person, by=run.job.user, progress=run.progress)}


@job_kind("index words", JobQueue.LIGHT)
def index_words_job(run: Run) -> Json:
    return {"labels": word_index.catch_up(run.project, run.progress)}


@starts_due_work
def index_words_when_due() -> None:
    for project in Project.objects.filter(archived_at=None):
        if word_index.unread(project)[UNREAD_FOR_A_JOB:].exists():
            _start_indexing(project)


@transaction.atomic
def _start_indexing(project: Project) -> None:
    Project.objects.select_for_update(no_key=True).get(pk=project.pk)
    last = project.jobs.filter(kind=index_words_job.name).order_by("pk").last()
    if last is None or last.state == JobState.DONE or _ended_long_ago(last):
        index_words_job.start(project, by=None)


def _ended_long_ago(job: Job) -> bool:
    return job.finished_at is not None and abs(timezone.now() - job.finished_at) > PAUSE
