from django.urls import path

from annotator.importing.screening import api

urlpatterns = [
    path("api/projects/<slug:slug>/templates", api.Templates.as_view()),
    path("api/projects/<slug:slug>/templates/<int:id>", api.OneTemplate.as_view()),
    path("api/projects/<slug:slug>/templates/preview", api.TryPattern.as_view()),
    path("api/projects/<slug:slug>/templates/screen", api.ScreenAgain.as_view()),
    path("api/projects/<slug:slug>/templates/proposals", api.Proposals.as_view()),
    path("api/projects/<slug:slug>/templates/file", api.TemplateFile.as_view()),
]
