from datetime import datetime
from typing import Any, TypedDict

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.core.api import checked, documented
from annotator.core.revisions import revision_field, revision_of
from annotator.jobs.api import JobJson, job_json
from annotator.jobs.models import JobState
from annotator.learning.llm import control
from annotator.learning.llm.choosing import MOST_TAUGHT, is_worth_asking
from annotator.learning.llm.config import configured_endpoint, destination_of
from annotator.learning.llm.control import LlmChoices
from annotator.learning.llm.work import MEASURED, ready
from annotator.learning.models import LlmUse
from annotator.projects.access import ProjectView

MOST_TOKENS = 10**12


class LlmJson(TypedDict):
    offered: str  # the installation's model and host, or "" if it has no LLM
    choices: LlmChoices
    revision: str
    tokens_spent: int
    answered: int
    dropped: dict[str, int]  # by the reason
    job: JobJson | None  # the latest, unless it is done
    waits_until: datetime | None
    waits_because: str
    outranked: bool  # the templates did better on dev, so it is not asked
    most_measured: int
    most_taught: int


class LlmForm(serializers.Serializer[Any]):
    destination = serializers.CharField(
        allow_blank=True,
        help_text="`offered`, to agree that the project's text is sent there. Empty turns it off.",
    )
    token_cap = serializers.IntegerField(min_value=0, max_value=MOST_TOKENS)
    teaches = serializers.BooleanField(default=False)
    revision = revision_field()


class LlmView(ProjectView):
    @documented({200: LlmJson})
    def get(self, request: Request, slug: str) -> Response:
        """The project's use of the installation's LLM."""
        return Response(self.state())

    @documented({200: LlmJson}, body=LlmForm)
    def put(self, request: Request, slug: str) -> Response:
        """Turn the LLM on or off, cap its tokens, and say whether it teaches the model."""
        form = checked(LlmForm, request)
        choices = LlmChoices(
            destination=form["destination"], token_cap=form["token_cap"], teaches=form["teaches"]
        )
        control.set_choices(self.project, choices, revision=form.get("revision"), by=self.user)
        return Response(self.state())

    def state(self) -> LlmJson:
        use, job = control.use_of(self.project), control.latest_job(self.project)
        waiting = bool(use.destination) and not LlmUse.objects.filter(ready(), pk=use.pk).exists()
        return {
            "offered": destination_of(configured_endpoint()),
            "choices": control.choices_of(use),
            "revision": revision_of(control.choices_of(use)),
            "tokens_spent": use.tokens_spent,
            "answered": use.answered,
            "dropped": use.dropped,
            "job": job_json(job) if job and job.state != JobState.DONE else None,
            "waits_until": use.waits_until if waiting else None,
            "waits_because": use.waits_because if waiting else "",
            "outranked": not is_worth_asking(self.project),
            "most_measured": MEASURED,
            "most_taught": MOST_TAUGHT,
        }


class ResumeLlm(ProjectView):
    @documented({202: JobJson})
    def post(self, request: Request, slug: str) -> Response:
        """Resume the LLM's work after a failure or a cancel."""
        return Response(job_json(control.resume(self.project, by=self.user)), 202)


class MeasureLlm(ProjectView):
    @documented({202: JobJson})
    def post(self, request: Request, slug: str) -> Response:
        """Send labelled dev sentences to the LLM, to score it beside the other sources."""
        return Response(job_json(control.start_measuring(self.project, by=self.user)), 202)
