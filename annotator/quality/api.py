from itertools import groupby
from operator import itemgetter
from typing import Any, TypedDict

from django.db import transaction
from django.db.models import Count, Max
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.core.api import checked, documented
from annotator.jobs.api import JobJson, job_json
from annotator.labelling.answers import answers_in
from annotator.projects.access import ProjectView
from annotator.quality.agreement import Agreement, agreement_of, latest_pairs, sum_pairs
from annotator.quality.agreement_parts import PartsJson, agreement_by_part
from annotator.quality.audits import AuditsJson, audit_figures
from annotator.quality.jobs import SentBackJson, send_back_job
from annotator.quality.people import PersonQualityJson, people_figures
from annotator.quality.sending_back import SCOPES, work_of


class PairJson(TypedDict):
    people: list[str]
    agreement: Agreement


class AgreementJson(TypedDict):
    overall: Agreement | None  # null: no shared sentences
    assisted: list[Agreement | None]  # where neither, one and both saw a suggestion
    pairs: list[PairJson]


class AgreementFigures(ProjectView):
    @documented({200: AgreementJson})
    def get(self, request: Request, slug: str) -> Response:
        """Pairwise F1 with 95% intervals: overall, by who saw a suggestion, and by pair."""
        people = ["first_user", "second_user"]
        groups = sum_pairs(latest_pairs(self.project), [*people, "assisted"])
        names = dict(self.project.members.values_list("user", "user__username"))
        pair_of = itemgetter(*people)
        return Response(
            {
                "overall": agreement_of(groups),
                "assisted": [
                    agreement_of(sums for sums in groups if sums["assisted"] == saw)
                    for saw in range(3)
                ],
                "pairs": [
                    {"people": [names[user] for user in pair], "agreement": agreement_of(sums)}
                    for pair, sums in groupby(sorted(groups, key=pair_of), pair_of)
                ],
            }
        )


class AgreementParts(ProjectView):
    @documented({200: PartsJson})
    def get(self, request: Request, slug: str) -> Response:
        """Pairwise F1 with 95% intervals for each type and each role."""
        return Response(agreement_by_part(self.member))


class Audits(ProjectView):
    @documented({200: AuditsJson})
    def get(self, request: Request, slug: str) -> Response:
        """What audits have found, and an estimate of the wrong labels that are left."""
        return Response(audit_figures(self.project))


class PeopleFigures(ProjectView):
    @documented({200: list[PersonQualityJson]})
    def get(self, request: Request, slug: str) -> Response:
        """Each person's volume, pace and agreement, with any warning."""
        return Response(people_figures(self.project))


class WorkScope(serializers.Serializer[Any]):
    scope = serializers.ChoiceField(list(SCOPES))


class PersonsWork(ProjectView):
    @documented({200: dict[str, int]})
    def get(self, request: Request, slug: str, id: int) -> Response:
        """How many sentences each scope would send back."""
        user = self.project.members.get(user=id).user_id
        counts = {scope: Count("pk", filter=within) for scope, within in SCOPES.items()}
        return Response(work_of(self.project, user, "all").aggregate(**counts))

    @documented({202: JobJson}, body=WorkScope, job_result=SentBackJson)
    @transaction.atomic
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Open a new round for sentences that this person annotated.

        `hasty`: those sent faster than they can be read. `unchecked`: all but those that a third
        person decided.
        """
        job = send_back_job.start(
            self.project,
            by=self.user,
            person=self.project.members.get(user=id).user_id,
            latest=answers_in(self.project).aggregate(latest=Max("pk", default=0))["latest"],
            **checked(WorkScope, request),
        )
        return Response(job_json(job), 202)
