from django.urls import path

from annotator.labelling import api, blindness_api, queue_api

urlpatterns = [
    path("api/projects/<slug:slug>/queues/<slug:queue>/next", queue_api.Next.as_view()),
    path("api/projects/<slug:slug>/queues/<slug:queue>/hold", queue_api.Hold.as_view()),
    path("api/assignments/<int:id>/submit", api.SubmitAnswer.as_view()),
    path("api/assignments/<int:id>/draft", api.SaveDraft.as_view()),
    path("api/assignments/<int:id>/skip", api.Skip.as_view()),
    path("api/assignments/<int:id>/resume", api.Resume.as_view()),
    path("api/assignments/<int:id>/release", api.Release.as_view()),
    path("api/assignments/<int:id>/flag", api.RaiseFlag.as_view()),
    path("api/assignments/<int:id>", api.OneAssignment.as_view()),
    path("api/projects/<slug:slug>/queues", queue_api.Queues.as_view()),
    path("api/projects/<slug:slug>/never-annotate", blindness_api.NeverAnnotate.as_view()),
    path("api/projects/<slug:slug>/answers", queue_api.Answers.as_view()),
    path("api/projects/<slug:slug>/overruled", queue_api.Overruled.as_view()),
]
