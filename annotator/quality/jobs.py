from typing import TypedDict

from annotator.accounts.models import User
from annotator.jobs.kinds import Run, job_kind
from annotator.jobs.models import JobQueue
from annotator.quality.sending_back import send_work_back, work_of
from extraction.events import Json


class SentBackJson(TypedDict):
    sent: int


@job_kind("send work back", JobQueue.LIGHT)
def send_back_job(run: Run) -> Json:
    given, project = run.arguments, run.project
    person = User.objects.get(pk=given["person"])
    # A repeat of the job leaves alone what the person has answered since.
    work = work_of(project, person.pk, given["scope"]).filter(pk__lte=given["latest"])
    return {"sent": send_work_back(project, work, person, by=run.job.user, progress=run.progress)}
