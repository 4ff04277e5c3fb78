from django.urls import path

from annotator.labelling.guidance import precedents_api, threads_api, versions_api

PROJECT = "api/projects/<slug:slug>"

urlpatterns = [
    path("api/assignments/<int:id>/precedents", precedents_api.OfferPrecedents.as_view()),
    path(f"{PROJECT}/precedents", precedents_api.Precedents.as_view()),
    path(f"{PROJECT}/precedents/<int:id>", precedents_api.OnePrecedent.as_view()),
    path(f"{PROJECT}/questions", threads_api.Questions.as_view()),
    path(f"{PROJECT}/questions/<int:id>/read", threads_api.ReadQuestion.as_view()),
    path(f"{PROJECT}/questions/<int:id>/replies", threads_api.FollowUpQuestion.as_view()),
    path(f"{PROJECT}/flags/<int:id>/replies", threads_api.ReplyToFlag.as_view()),
    path(f"{PROJECT}/guidelines/versions", versions_api.Versions.as_view()),
    path(f"{PROJECT}/guidelines/changes", versions_api.Changes.as_view()),
    path(f"{PROJECT}/guidelines/read", versions_api.Read.as_view()),
]
