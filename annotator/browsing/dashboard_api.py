from typing import TypedDict

from rest_framework.request import Request
from rest_framework.response import Response

from annotator.browsing.agreement_trend import PeriodJson, agreement_by_day, period, periods
from annotator.browsing.balance import BalanceJson, balance
from annotator.browsing.blockers import BlockerJson, blockers
from annotator.browsing.progress import DaysJson, StepJson, funnel, labels_by_day
from annotator.core.api import documented
from annotator.corpus.models import Sentence, Stage
from annotator.jobs.lifecycle import live_workers
from annotator.jobs.models import Job, JobState
from annotator.labelling.models import Label
from annotator.projects.access import ProjectView, active_members


class WorkerJson(TypedDict):
    name: str
    queue: str
    device: str
    device_fault: str  # why a GPU of its machine is not used, or ""
    busy: bool


class OverviewJson(TypedDict):
    accepted: int  # labels, which stand while their sentences are audited or labelled again
    stages: dict[str, int]
    funnel: list[StepJson]
    days: DaysJson
    agreement: PeriodJson | None  # null: no shared sentences
    periods: list[PeriodJson]
    people: int
    blockers: list[BlockerJson]
    workers: list[WorkerJson]


class Overview(ProjectView):
    @documented({200: OverviewJson})
    def get(self, request: Request, slug: str) -> Response:
        """The count at each stage, labels per day, agreement, blockers and the workers."""
        stages = Sentence.objects.live(self.project).by_stage()
        accepted = Label.objects.to_count(self.project).count()
        days = agreement_by_day(self.project)
        workers = list(live_workers().order_by("queue", "name"))
        busy = set(Job.objects.filter(state=JobState.RUNNING).values_list("worker", flat=True))
        overview: OverviewJson = {
            "accepted": accepted,
            "stages": {stage: stages[stage] for stage in Stage.values},
            "funnel": funnel(self.project, stages, accepted),
            "days": labels_by_day(self.project, stages),
            "agreement": period(days) if days else None,
            "periods": periods(days),
            "people": active_members().filter(project=self.project).count(),
            "blockers": blockers(self.project, stages, workers),
            "workers": [
                {
                    "name": w.name,
                    "queue": w.queue,
                    "device": w.device,
                    "device_fault": w.device_fault,
                    "busy": w.name in busy,
                }
                for w in workers
            ],
        }
        return Response(overview)


class Balance(ProjectView):
    @documented({200: BalanceJson})
    def get(self, request: Request, slug: str) -> Response:
        """What the accepted labels hold, by type, role and genre."""
        return Response(balance(self.member))
