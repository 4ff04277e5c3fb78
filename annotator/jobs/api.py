from collections.abc import Iterable
from datetime import datetime
from typing import Any, TypedDict

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.accounts.access import View
from annotator.core.api import checked, documented
from annotator.jobs.lifecycle import cancel, live_workers
from annotator.jobs.models import UNFINISHED, Job, JobState
from annotator.projects.access import ProjectView, find_member
from annotator.projects.models import Role


class JobJson(TypedDict):
    id: int
    kind: str
    state: JobState
    progress: float
    message: str
    error: str
    result: dict[str, Any] | None
    no_worker: bool
    created_at: datetime
    finished_at: datetime | None


def jobs_json(jobs: Iterable[Job]) -> list[JobJson]:
    served = set(live_workers().values_list("queue", flat=True))
    return [
        {
            "id": job.pk,
            "kind": job.kind,
            "state": JobState(job.state),
            "progress": job.progress,
            "message": job.message,
            "error": job.error,
            "result": job.result,
            "no_worker": job.state in UNFINISHED and job.queue not in served,
            "created_at": job.created_at,
            "finished_at": job.finished_at,
        }
        for job in jobs
    ]


def job_json(job: Job) -> JobJson:
    return jobs_json([job])[0]


class JobView(View):
    def job(self, id: int) -> Job:
        job = Job.objects.get(pk=id)
        find_member(self.user, Role.ADMIN, project=job.project_id)
        return job


class OneJob(JobView):
    @documented({200: JobJson})
    def get(self, request: Request, id: int) -> Response:
        """A job's state and progress."""
        return Response(job_json(self.job(id)))


class CancelJob(JobView):
    @documented({202: JobJson})
    def post(self, request: Request, id: int) -> Response:
        """Stop a job. One that has ended stays as it is."""
        job = self.job(id)
        cancel(job, by=self.user)
        job.refresh_from_db()
        return Response(job_json(job), 202)


class JobsQuery(serializers.Serializer[Any]):
    kind = serializers.CharField(required=False)


class Jobs(ProjectView):
    @documented({200: list[JobJson]}, query=JobsQuery)
    def get(self, request: Request, slug: str) -> Response:
        """The project's 20 latest jobs, newest first."""
        jobs = self.project.jobs.filter(**checked(JobsQuery, request))
        return Response(jobs_json(jobs.order_by("-id")[:20]))
