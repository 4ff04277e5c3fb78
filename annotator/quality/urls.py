from django.urls import path

from annotator.quality import api, practice_api

PROJECT = "api/projects/<slug:slug>"

urlpatterns = [
    path(f"{PROJECT}/quality/agreement", api.AgreementFigures.as_view()),
    path(f"{PROJECT}/quality/agreement/parts", api.AgreementParts.as_view()),
    path(f"{PROJECT}/quality/audits", api.Audits.as_view()),
    path(f"{PROJECT}/quality/people", api.PeopleFigures.as_view()),
    path(f"{PROJECT}/quality/people/<int:id>/send-back", api.PersonsWork.as_view()),
    path(f"{PROJECT}/practice", practice_api.Practice.as_view()),
    path(f"{PROJECT}/practice/setup", practice_api.Setup.as_view()),
    path(f"{PROJECT}/practice/sentences", practice_api.Marks.as_view()),
    path(f"{PROJECT}/practice/sentences/<int:id>", practice_api.OneMark.as_view()),
    path(f"{PROJECT}/practice/people/<int:id>", practice_api.Pass.as_view()),
]
