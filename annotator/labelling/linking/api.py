from collections import Counter
from collections.abc import Callable
from typing import Any, TypedDict

from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.core.api import checked, documented
from annotator.core.errors import ConflictError
from annotator.corpus.models import Sentence
from annotator.corpus.priorities import film_access
from annotator.labelling.blindness import open_up
from annotator.labelling.linking import answers
from annotator.labelling.linking.agreement import LinkAgreement, share_agreed
from annotator.labelling.linking.leases import MAX_HELD, Desk, expire_leases, waiting_for_a_second
from annotator.labelling.linking.models import LinkAssignment
from annotator.labelling.linking.payloads import LinkSceneJson, scene_json
from annotator.labelling.models import State
from annotator.projects.access import ProjectView
from annotator.projects.models import Role
from extraction.quality.intervals import Estimate

RECENT = 10
DIFFERENCES = 50


class HoldScenes(serializers.Serializer[Any]):
    count = serializers.IntegerField(min_value=1, max_value=MAX_HELD, default=1)


class SceneWrite(serializers.Serializer[Any]):
    revision = serializers.IntegerField(
        required=False, help_text="The revision that you read. If it is stale, the answer is 409."
    )
    key = serializers.CharField(required=False, max_length=100, help_text="The same for a retry.")


class LinkedEvents(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    events = serializers.JSONField(help_text="As you got them, with the links that you confirm.")


class SceneAnswer(SceneWrite):
    sentences = LinkedEvents(many=True, allow_empty=False)
    schema_version = serializers.IntegerField(required=False, min_value=1)
    seconds = serializers.FloatField(required=False, min_value=0, max_value=10**7)


class SceneOf(serializers.Serializer[Any]):
    sentence = serializers.IntegerField()


class LinkQueueJson(TypedDict):
    available: bool
    pending: int  # scenes, with those that wait for a second person
    counting: bool  # some films are not counted yet, so ask again


class LinkReceiptJson(TypedDict):
    revision: int


class LinkDifferenceJson(TypedDict):
    sentence: int
    film_id: int
    film: str
    text: str
    words: str
    role: str  # for an implied participant; `words` is then the trigger
    first: list[str]
    second: list[str]


class LinkAgreementJson(TypedDict):
    scenes: int
    waiting: int  # for their second answer
    arguments: int
    same_arguments: Estimate | None
    implied: int  # the empty roles that either person filled
    same_implied: Estimate | None
    differences: list[LinkDifferenceJson]


class LinkView(ProjectView):
    role = Role.ANNOTATOR

    def own(self, id: int) -> LinkAssignment:
        return LinkAssignment.objects.get(pk=id, project=self.project, user=self.user)

    def write(self, assignment: LinkAssignment, act: Callable[[], None]) -> Response:
        try:
            act()
        except ConflictError as refusal:
            if refusal.extra.get("code") == "stale":
                refusal.extra["current"] = scene_json(Desk(self.member), assignment)
            raise
        return Response(LinkReceiptJson(revision=assignment.revision))


class Status(LinkView):
    @documented({200: LinkQueueJson})
    def get(self, request: Request, slug: str) -> Response:
        """Whether the Link queue has a scene for you now, and how many wait in it."""
        if not self.project.link_queue:
            return Response(LinkQueueJson(available=False, pending=0, counting=False))
        expire_leases(self.project)
        desk = Desk(self.member)
        desk.progress.count_more()
        available = not self.member.must_practise and desk.has_offer()
        waiting = Counter(each.film_id for each in waiting_for_a_second(self.project))
        waiting.update(desk.progress.waiting)
        pending = waiting.total() - sum(waiting[film] for film in film_access(self.project).paused)
        counting = bool(desk.progress.uncounted)
        return Response(LinkQueueJson(available=available, pending=pending, counting=counting))


class Hold(LinkView):
    @documented({200: list[LinkSceneJson]}, body=HoldScenes)
    def post(self, request: Request, slug: str) -> Response:
        """Your open scenes, oldest first, topped up to `count`. Renews their leases.

        It counts as seeing their accepted labels. While the queue is off, there are none.
        """
        count = checked(HoldScenes, request)["count"]
        if self.member.must_practise:
            raise PermissionDenied("Pass the practice first.")
        desk = Desk(self.member)
        held = desk.hold(count) if self.project.link_queue else []
        return Response([scene_json(desk, assignment) for assignment in held])


class Answers(LinkView):
    @documented({200: list[LinkSceneJson]})
    def get(self, request: Request, slug: str) -> Response:
        """The 10 scenes that you confirmed or skipped last, newest first."""
        desk = Desk(self.member)
        finished = desk.own.filter(state__in=(State.SUBMITTED, State.SKIPPED))
        return Response([scene_json(desk, a) for a in finished.order_by("-finished_at")[:RECENT]])


class Confirm(LinkView):
    @documented({200: LinkReceiptJson}, body=SceneAnswer)
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Confirm a scene's links, or correct your earlier answer.

        An argument in a person role that has no character means nobody in the cast.
        409: the revision is stale, or the scene has gone to someone else.
        """
        assignment, given = self.own(id), checked(SceneAnswer, request)
        given["sentences"] = {row["id"]: row["events"] for row in given["sentences"]}
        write = answers.Write(**given)
        return self.write(assignment, lambda: answers.confirm(assignment, write, by=self.member))


class Skip(LinkView):
    @documented({200: LinkReceiptJson}, body=SceneWrite)
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Leave a scene to someone else."""
        assignment, write = self.own(id), answers.Write(**checked(SceneWrite, request))
        return self.write(assignment, lambda: answers.skip(assignment, write))


class Release(LinkView):
    @documented({204: None})
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Hand a scene back before its lease ends."""
        answers.release(self.own(id))
        return Response(status=204)


class OpenScene(ProjectView):
    @documented({200: LinkSceneJson}, body=SceneOf)
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Lease the scene of one of a film's sentences, to confirm or correct its links."""
        film, desk = self.project.films.get(pk=id), Desk(self.member)
        assignment = desk.open_again(film, checked(SceneOf, request)["sentence"])
        return Response(scene_json(desk, assignment))


class Agreement(ProjectView):
    @documented({200: LinkAgreementJson})
    def get(self, request: Request, slug: str) -> Response:
        """Agreement on the scenes that two people linked, and up to 50 of their differences."""
        agreement = LinkAgreement(self.project)
        differing = [each for each in agreement.compared if each.first != each.second]
        differing = differing[-DIFFERENCES:]
        opened = open_up(self.member, {each.sentence for each in differing})
        sentences = Sentence.objects.select_related("film").in_bulk(opened)
        differences = [
            LinkDifferenceJson(
                sentence=sentence.pk,
                film_id=sentence.film_id,
                film=sentence.film.title,
                text=sentence.text,
                words=sentence.text[slice(*each.span)],
                role=each.role,
                first=sorted(each.first),
                second=sorted(each.second),
            )
            for each in differing
            if (sentence := sentences.get(each.sentence))
        ]
        return Response(
            LinkAgreementJson(
                scenes=agreement.scenes,
                waiting=len(waiting_for_a_second(self.project)),
                arguments=len(agreement.arguments),
                same_arguments=share_agreed(agreement.arguments),
                implied=len(agreement.implied),
                same_implied=share_agreed(agreement.implied),
                differences=differences,
            )
        )
