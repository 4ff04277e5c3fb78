"""The sources of suggestions side by side, and the starter's state."""

from typing import TypedDict

from rest_framework.request import Request
from rest_framework.response import Response

from annotator.core.api import documented
from annotator.jobs.api import JobJson, job_json
from annotator.jobs.models import JobState
from annotator.learning import starter
from annotator.learning.models import LearningState
from annotator.learning.scoreboard import SourcesJson, scoreboard
from annotator.projects.access import ProjectView


class StarterJson(TypedDict):
    stage: str | None  # of the starter that the project has: "quick", and later "full"
    building: str | None  # the stage that `job` is for
    job: JobJson | None  # the installation's latest build, unless it is done
    own_job: bool  # it belongs to this project, whose admins alone may follow or cancel it


def starter_json(state: LearningState) -> StarterJson | None:
    if not starter.is_offered(state.project):
        return None
    job = starter.latest_job() if state.use_starter else None
    if job and job.state == JobState.DONE:
        job = None
    return {
        "stage": state.starter.stage if state.starter else None,
        "building": job.arguments["stage"] if job else None,
        "job": job_json(job) if job else None,
        "own_job": job is not None and job.project_id == state.pk,
    }


class BuildStarter(ProjectView):
    @documented({202: JobJson})
    def post(self, request: Request, slug: str) -> Response:
        """Build the starter after a failure or a cancel. If it is being built, that is the job."""
        return Response(job_json(starter.build_again(self.project, by=self.user)), 202)


class Sources(ProjectView):
    @documented({200: SourcesJson})
    def get(self, request: Request, slug: str) -> Response:
        """Each source of suggestions: its scores on dev, and how often people accept it."""
        return Response(scoreboard(self.project))
