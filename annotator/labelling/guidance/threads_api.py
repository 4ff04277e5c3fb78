from collections.abc import Sequence
from datetime import datetime
from typing import Any, TypedDict

from django.db.models import Exists, OuterRef, QuerySet
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.core.api import checked, documented
from annotator.core.paging import PageQuery, on_page, page_count
from annotator.labelling.guidance import threads
from annotator.labelling.guidance.models import Reply
from annotator.labelling.models import Flag
from annotator.projects.access import ProjectView
from annotator.projects.models import Role

PAGE = 10


class FollowUp(serializers.Serializer[Any]):
    text = serializers.CharField(max_length=2000)


class AdminReply(FollowUp):
    resolve = serializers.BooleanField(default=False)


class ReadReplies(serializers.Serializer[Any]):
    give_up_slot = serializers.BooleanField(
        default=False, help_text="Needed while you may still be given the sentence to annotate."
    )


class QuestionJson(TypedDict):
    id: int
    text: str
    film: str
    comment: str
    at: datetime
    resolved: bool
    replies: list[threads.ReplyJson]  # without the unread ones
    unread: int
    cost: threads.Cost | None  # of reading the unread ones


class QuestionsJson(TypedDict):
    unread: int  # the questions with a new reply
    pages: int
    questions: list[QuestionJson]


class OwnFlagsView(ProjectView):
    role = Role.ANNOTATOR

    def own(self) -> QuerySet[Flag]:
        return Flag.objects.filter(project=self.project, user=self.user)

    def shown(self, flags: QuerySet[Flag]) -> Sequence[QuestionJson]:
        rows = list(flags.select_related("sentence__film").prefetch_related("replies__user"))
        unread = {flag.pk: sum(reply.unread for reply in flag.replies.all()) for flag in rows}
        costs = threads.costs_of_reading(self.member, [f.sentence_id for f in rows if unread[f.pk]])
        return [
            {
                "id": flag.pk,
                "text": flag.sentence.text,
                "film": flag.sentence.film.title,
                "comment": flag.comment,
                "at": flag.at,
                "resolved": flag.resolved_at is not None,
                "replies": threads.replies_json(flag.replies.all(), for_author=True),
                "unread": unread[flag.pk],
                "cost": costs.get(flag.sentence_id) if unread[flag.pk] else None,
            }
            for flag in rows
        ]


class Questions(OwnFlagsView):
    @documented({200: QuestionsJson}, query=PageQuery)
    def get(self, request: Request, slug: str) -> Response:
        """Your flags and their replies: those with a new reply first, and then the newest."""
        page = checked(PageQuery, request)["page"]
        own = self.own().alias(new=Exists(Reply.objects.filter(flag=OuterRef("pk"), unread=True)))
        return Response(
            {
                "unread": own.filter(new=True).count(),
                "pages": page_count(own.count(), PAGE),
                "questions": self.shown(own.order_by("-new", "-pk")[on_page(page, PAGE)]),
            }
        )


class ReadQuestion(OwnFlagsView):
    @documented({200: QuestionJson}, body=ReadReplies)
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Open the new replies to your flag. You can then not annotate or correct its sentence."""
        threads.read_replies(self.own().get(pk=id), by=self.member, **checked(ReadReplies, request))
        return Response(self.shown(self.own().filter(pk=id))[0])


class FollowUpQuestion(OwnFlagsView):
    @documented({200: QuestionJson}, body=FollowUp)
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Add to your flag, which puts it back on the admins' list."""
        threads.reply(self.own().get(pk=id), checked(FollowUp, request)["text"], by=self.member)
        return Response(self.shown(self.own().filter(pk=id))[0])


class ReplyToFlag(ProjectView):
    @documented({204: None}, body=AdminReply)
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Reply to a flag, and perhaps resolve it. Its author finds the reply in My work."""
        flag = Flag.objects.get(project=self.project, pk=id)
        threads.reply(flag, by=self.member, **checked(AdminReply, request))
        return Response(status=204)
