from typing import TypedDict

from rest_framework.request import Request
from rest_framework.response import Response

from annotator.browsing.balance import BalanceJson, balance
from annotator.browsing.holdups import HoldupJson, holdups
from annotator.browsing.progress import DaysJson, StepJson, funnel, labels_by_day
from annotator.browsing.trend import PeriodJson, agreement_by_day, period, periods
from annotator.core.api import documented
from annotator.corpus.models import Sentence, Stage
from annotator.jobs.lifecycle import live_workers
from annotator.jobs.models import Job, JobState
from annotator.projects.access import ProjectView, active_members


class WorkerJson(TypedDict):
    name: str
    queue: str
    device: str
    busy: bool


class OverviewJson(TypedDict):
    stages: dict[str, int]
    funnel: list[StepJson]
    days: DaysJson
    agreement: PeriodJson | None  # null: no shared sentences
    periods: list[PeriodJson]
    people: int
    holdups: list[HoldupJson]
    workers: list[WorkerJson]


class Overview(ProjectView):
    @documented({200: OverviewJson})
    def get(self, request: Request, slug: str) -> Response:
        """The count at each stage, labels per day, agreement, holdups and the workers."""
        stages = Sentence.objects.live(self.project).by_stage()
        days = agreement_by_day(self.project)
        workers = list(live_workers().order_by("queue", "name"))
        busy = set(Job.objects.filter(state=JobState.RUNNING).values_list("worker", flat=True))
        overview: OverviewJson = {
            "stages": {stage: stages[stage] for stage in Stage.values},
            "funnel": funnel(stages),
            "days": labels_by_day(self.project, stages),
            "agreement": period(days) if days else None,
            "periods": periods(days),
            "people": active_members().filter(project=self.project).count(),
            "holdups": holdups(self.project, stages, workers),
            "workers": [
                {"name": w.name, "queue": w.queue, "device": w.device, "busy": w.name in busy}
                for w in workers
            ],
        }
        return Response(overview)


class Balance(ProjectView):
    @documented({200: BalanceJson})
    def get(self, request: Request, slug: str) -> Response:
        """What the accepted labels hold, by type, role and genre."""
        return Response(balance(self.member))
