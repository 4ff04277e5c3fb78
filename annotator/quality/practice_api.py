from collections import defaultdict
from typing import Any, TypedDict, cast

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.core.api import checked, documented, row_id
from annotator.core.revisions import revision_field
from annotator.labelling.api import EventsField
from annotator.labelling.context import context_of
from annotator.projects.access import ProjectView, active_members
from annotator.projects.models import Member, Role
from annotator.quality import practice
from extraction.events import EventJson, events_from_json, events_to_json
from extraction.quality.feedback import differences
from extraction.words import word_spans


class StandingJson(TypedDict):
    answered: int
    needed: int
    score: float | None
    must_practise: bool


class ExerciseJson(TypedDict):
    id: int
    text: str
    words: list[tuple[int, int]]  # each one's start and end
    film: str
    heading: str
    before: list[str]
    after: list[str]


class PracticeJson(TypedDict):
    sentence: ExerciseJson | None
    pass_mark: float
    standing: StandingJson


class FeedbackJson(TypedDict):
    score: float
    right: list[EventJson]
    differences: list[str]
    note: str
    standing: StandingJson


class MarkedJson(TypedDict):
    id: int
    text: str
    usable: bool


class LearnerJson(StandingJson):
    id: int
    name: str


class SetupJson(TypedDict):
    pass_mark: float
    sentences: list[MarkedJson]
    people: list[LearnerJson]


def seconds_field() -> serializers.FloatField:
    return serializers.FloatField(min_value=0, max_value=1e9, default=0, help_text="Active time.")


class PracticeSubmit(serializers.Serializer[Any]):
    sentence = serializers.IntegerField()
    events = EventsField()
    seconds = seconds_field()


class PassMark(serializers.Serializer[Any]):
    pass_mark = serializers.FloatField(min_value=0, max_value=1)


class PracticeMarks(serializers.Serializer[Any]):
    sentences = serializers.ListField(
        child=row_id(),
        min_length=1,
        max_length=practice.MOST_SENTENCES,
    )
    note = serializers.CharField(required=False, allow_blank=True, max_length=2000)
    revision = revision_field()


class Passed(serializers.Serializer[Any]):
    passed = serializers.BooleanField()


def standing_json(member: Member, standing: practice.Standing) -> StandingJson:
    return cast(StandingJson, {**standing._asdict(), "must_practise": member.must_practise})


class Practice(ProjectView):
    role = Role.ANNOTATOR

    @documented({200: PracticeJson})
    def get(self, request: Request, slug: str) -> Response:
        """Your next practice sentence, and your score so far."""
        exercise = None
        if sentence := practice.next_sentence(self.member):
            around = context_of(sentence)._asdict()
            words = word_spans(sentence.text)
            exercise = {"id": sentence.pk, "text": sentence.text, "words": words, **around}
        standing = standing_json(self.member, practice.standing(self.member))
        mark = self.project.practice_mark
        return Response({"sentence": exercise, "pass_mark": mark, "standing": standing})

    @documented({200: FeedbackJson}, body=PracticeSubmit)
    def post(self, request: Request, slug: str) -> Response:
        """Answer your next practice sentence, and get the right answer back."""
        sent = checked(PracticeSubmit, request)
        given, right = practice.answer(
            self.member, sent["sentence"], sent["events"], sent["seconds"]
        )
        text = given.sentence.text
        return Response(
            {
                "score": given.score,
                "right": events_to_json(right, text),
                "differences": differences(events_from_json(given.events), right, text),
                "note": given.sentence.practice.note,
                "standing": standing_json(self.member, practice.standing(self.member)),
            }
        )


class Setup(ProjectView):
    @documented({200: SetupJson})
    def get(self, request: Request, slug: str) -> Response:
        """The practice sentences, the pass mark, and how each person stands."""
        project = self.project
        usable = set(practice.usable(project).values_list("pk", flat=True))
        marked = project.practice_sentences.order_by("pk").values_list("pk", "sentence__text")
        scores = defaultdict(list)
        answers = project.practice_answers.filter(counts=True)
        for user, score in answers.order_by("-pk").values_list("user", "score"):
            scores[user].append(score)
        members = active_members().filter(project=project).exclude(role=Role.ADMIN)
        people = [
            {
                "id": member.user_id,
                "name": member.user.username,
                **standing_json(
                    member, practice.standing_from(scores[member.user_id], len(usable))
                ),
            }
            for member in members.select_related("user", "project").order_by("user__username")
        ]
        sentences = [{"id": pk, "text": text, "usable": pk in usable} for pk, text in marked]
        mark = project.practice_mark
        return Response({"pass_mark": mark, "sentences": sentences, "people": people})

    @documented({204: None}, body=PassMark)
    def patch(self, request: Request, slug: str) -> Response:
        """Require new people to reach a score from 0 to 1 before they label. 0 requires none."""
        practice.require_pass(self.project, checked(PassMark, request)["pass_mark"], by=self.user)
        return Response(status=204)


class Marks(ProjectView):
    @documented({204: None}, body=PracticeMarks)
    def post(self, request: Request, slug: str) -> Response:
        """Make accepted sentences practice sentences. `note` is shown with the right answer."""
        given = checked(PracticeMarks, request)
        practice.mark(
            self.project,
            given["sentences"],
            given.get("note"),
            by=self.user,
            revision=given.get("revision"),
        )
        return Response(status=204)


class OneMark(ProjectView):
    @documented({204: None})
    def delete(self, request: Request, slug: str, id: int) -> Response:
        """Take a sentence out of practice."""
        practice.unmark(self.project, id, by=self.user)
        return Response(status=204)


class Pass(ProjectView):
    @documented({204: None}, body=Passed)
    def put(self, request: Request, slug: str, id: int) -> Response:
        """Let a person in without a pass, or have them pass again."""
        member = active_members().get(project=self.project, user=id)
        practice.set_passed(member, passed=checked(Passed, request)["passed"], by=self.user)
        return Response(status=204)
