from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.browsing.words import concordance
from annotator.core.api import checked, documented
from annotator.core.paging import PageQuery
from annotator.projects.access import ProjectView
from extraction.quality.inconsistency import WEIGHTS


class WordQuery(serializers.Serializer[Any]):
    q = serializers.CharField(max_length=200, help_text="A word or phrase, in any inflection.")
    marked = serializers.ChoiceField(["trigger", "filler", "not"], required=False)
    type = serializers.CharField(required=False, max_length=100)
    role = serializers.CharField(required=False, max_length=100)
    role_before = serializers.CharField(
        required=False, max_length=100, help_text="Of the nearest argument before the trigger."
    )
    role_after = serializers.CharField(required=False, max_length=100)


class WordPageQuery(WordQuery, PageQuery):
    pass


class KindQuery(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(list(WEIGHTS), required=False)


class Concordance(ProjectView):
    @documented({200: concordance.ConcordanceJson}, query=WordPageQuery)
    def get(self, request: Request, slug: str) -> Response:
        """Each use of a word in a sentence with an accepted label, marked or not."""
        given = checked(WordPageQuery, request)
        page = given.pop("page")
        return Response(concordance.concordance(self.member, concordance.WordSearch(**given), page))


class InconsistentWords(ProjectView):
    @documented({200: concordance.InconsistentWordsJson}, query=KindQuery)
    def get(self, request: Request, slug: str) -> Response:
        """The hundred triggers that are labelled least consistently, most suspicious first."""
        return Response(concordance.inconsistent_words(self.member, **checked(KindQuery, request)))
