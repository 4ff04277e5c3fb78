from django.urls import path

from annotator.browsing.words import api, corrections_api

PROJECT = "api/projects/<slug:slug>"

urlpatterns = [
    path(f"{PROJECT}/words", api.Concordance.as_view()),
    path(f"{PROJECT}/words/inconsistent", api.InconsistentWords.as_view()),
    path(f"{PROJECT}/corrections", corrections_api.Corrections.as_view()),
    path(f"{PROJECT}/corrections/preview", corrections_api.Preview.as_view()),
    path(f"{PROJECT}/corrections/uploads", corrections_api.ExportUploads.as_view()),
    path(f"{PROJECT}/corrections/<int:id>/undo", corrections_api.Undo.as_view()),
    path(f"{PROJECT}/sentences/<int:id>/label", corrections_api.EditableLabel.as_view()),
]
