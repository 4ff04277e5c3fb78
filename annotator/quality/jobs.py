from django.db import transaction

from annotator.accounts.models import User
from annotator.corpus.models import Split
from annotator.jobs.kinds import Run, job_kind
from annotator.jobs.models import UNFINISHED, Job, JobQueue
from annotator.labelling.models import Label
from annotator.projects.models import Project
from annotator.quality.redoing import send_work_back, work_of
from annotator.quality.suspects import check_enough, find_suspects
from extraction.events import Json

suspects_job = job_kind("find suspects", JobQueue.MODEL)(find_suspects)


@transaction.atomic
def start_search(project: Project, count: int, *, by: User) -> Job:
    Project.objects.select_for_update(no_key=True).get(pk=project.pk)
    check_enough(Label.objects.live(project).filter(sentence__split=Split.TRAIN).count())
    running = project.jobs.filter(kind=suspects_job.name, state__in=UNFINISHED).first()
    return running or suspects_job.start(project, by=by, count=count)


@job_kind("send work back", JobQueue.LIGHT)
def send_back_job(run: Run) -> Json:
    given, project = run.arguments, run.project
    person = User.objects.get(pk=given["person"])
    # A repeat of the job leaves alone what the person has answered since.
    work = work_of(project, person.pk, given["scope"]).filter(pk__lte=given["latest"])
    return {"sent": send_work_back(project, work, person, by=run.job.user, progress=run.progress)}
