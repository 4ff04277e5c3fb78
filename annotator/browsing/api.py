from typing import Any, TypedDict

from django.db import transaction
from django.db.models import F
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.accounts.models import User
from annotator.browsing import attention
from annotator.browsing.history import HistoryJson, history
from annotator.browsing.search import ResultsJson, Search, results
from annotator.core.api import checked, documented, row_id
from annotator.core.paging import PageQuery
from annotator.corpus.lookup import live_sentences
from annotator.corpus.models import Sentence, Stage
from annotator.labelling import rounds
from annotator.labelling.blindness import reveal
from annotator.projects.access import ProjectView
from annotator.projects.log import record

MOST_AT_ONCE = 200
MOST_CHOICES = 500


class SentenceQuery(PageQuery):
    q = serializers.CharField(required=False, allow_blank=True, max_length=200)
    film = row_id(required=False)
    stage = serializers.ChoiceField(Stage.values, required=False)
    type = serializers.CharField(required=False, max_length=100)
    role = serializers.CharField(required=False, max_length=100)
    person = row_id(required=False)
    no_event = serializers.BooleanField(required=False)
    labelled = serializers.BooleanField(required=False, help_text="It has an accepted label.")


class SentenceIds(serializers.Serializer[Any]):
    sentences = serializers.ListField(child=row_id(), min_length=1, max_length=MOST_AT_ONCE)


class SentenceIdsWithReason(SentenceIds):
    reason = serializers.CharField(allow_blank=True, max_length=300, default="")


class NamedJson(TypedDict):
    id: int
    name: str


class ChoicesJson(TypedDict):
    films: list[NamedJson]
    people: list[NamedJson]


class ChangedJson(TypedDict):
    changed: int


class Sentences(ProjectView):
    @documented({200: ResultsJson}, query=SentenceQuery)
    def get(self, request: Request, slug: str) -> Response:
        """Search the sentences. `q` holds words, "a phrase" or an imported row's id."""
        given = checked(SentenceQuery, request)
        page = given.pop("page")
        return Response(results(self.member, Search(**given), page))


class Choices(ProjectView):
    @documented({200: ChoicesJson})
    def get(self, request: Request, slug: str) -> Response:
        """The people, and the first 500 films, that a search can be narrowed to."""
        films = self.project.films.order_by("title").values("id", name=F("title"))
        members = User.objects.filter(pk__in=self.project.members.values("user"))
        people = members.order_by("username").values("id", name=F("username"))
        return Response({"films": list(films[:MOST_CHOICES]), "people": list(people)})


class SentencesView(ProjectView):
    def sentence(self, id: int) -> Sentence:
        return live_sentences(self.project, [id])[0]

    def own(self, ids: list[int]) -> list[int]:
        """Checked first, so that a bad id changes nothing."""
        return [sentence.pk for sentence in live_sentences(self.project, ids)]


class OneSentence(SentencesView):
    @documented({200: HistoryJson})
    def get(self, request: Request, slug: str, id: int) -> Response:
        """A sentence's history. What you may still have to label blind stays sealed."""
        return Response(history(self.member, self.sentence(id)))


class Reveal(SentencesView):
    @documented({204: None})
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Unseal a sentence's answers and comments. You will never be given it to annotate."""
        reveal(self.member, [self.sentence(id).pk])
        record(self.project, "revealed a sentence's answers", by=self.user, sentence=id)
        return Response(status=204)


class SendBack(SentencesView):
    @documented({200: ChangedJson}, body=SentenceIdsWithReason)
    def post(self, request: Request, slug: str) -> Response:
        """Open a new round for each sentence. Its accepted label stands until that ends."""
        given = checked(SentenceIdsWithReason, request)
        ids = self.own(given["sentences"])
        sent = rounds.send_back(self.project, ids, by=self.user, reason=given["reason"])
        return Response({"changed": sent})


class SetAside(SentencesView):
    @documented({200: ChangedJson}, body=SentenceIds)
    @transaction.atomic
    def post(self, request: Request, slug: str) -> Response:
        """End these sentences' rounds. An earlier accepted label stays."""
        ids = self.own(checked(SentenceIds, request)["sentences"])
        for pk in ids:
            rounds.set_aside(self.project, pk, by=self.user)
        return Response({"changed": len(ids)})


class OfferAgain(SentencesView):
    @documented({200: ChangedJson}, body=SentenceIds)
    def post(self, request: Request, slug: str) -> Response:
        """Offer these sentences again to the people who skipped them."""
        ids = self.own(checked(SentenceIds, request)["sentences"])
        return Response({"changed": attention.offer_again(self.project, ids, by=self.user)})


class Flags(ProjectView):
    @documented({200: attention.FlagsJson}, query=PageQuery)
    def get(self, request: Request, slug: str) -> Response:
        """Open flags, oldest first."""
        return Response(attention.flags_json(self.member, **checked(PageQuery, request)))


class ResolveFlag(ProjectView):
    @documented({204: None})
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Take a flag off the list. It stays in its sentence's history."""
        attention.resolve_flag(self.project, id, by=self.user)
        return Response(status=204)


class Stuck(ProjectView):
    @documented({200: attention.StuckListJson}, query=PageQuery)
    def get(self, request: Request, slug: str) -> Response:
        """Sentences that too few people are left to finish."""
        return Response(attention.stuck_json(self.project, **checked(PageQuery, request)))
