from django.urls import path

from annotator.schemas import api

urlpatterns = [
    path("api/projects/<slug:slug>/schema/changes", api.Changes.as_view()),
    path("api/projects/<slug:slug>/schema/preview", api.PreviewChange.as_view()),
    path("api/projects/<slug:slug>/schema/looks", api.SetLooks.as_view()),
    path("api/projects/<slug:slug>/schema/second-look", api.SecondLook.as_view()),
    path("api/projects/<slug:slug>/schema/second-look/preview", api.PreviewSecondLook.as_view()),
]
