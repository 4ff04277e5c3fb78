from django.urls import path

from annotator.jobs import api

urlpatterns = [
    path("api/jobs/<int:id>", api.OneJob.as_view()),
    path("api/jobs/<int:id>/cancel", api.CancelJob.as_view()),
    path("api/projects/<slug:slug>/jobs", api.Jobs.as_view()),
]
