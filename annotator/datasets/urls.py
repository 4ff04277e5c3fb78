from django.urls import path

from annotator.datasets import api

urlpatterns = [
    path("api/projects/<slug:slug>/datasets", api.Datasets.as_view()),
    path("api/projects/<slug:slug>/label-imports", api.LabelImports.as_view()),
    path("api/projects/<slug:slug>/label-imports/<int:id>/confirm", api.ConfirmImport.as_view()),
    path("api/projects/<slug:slug>/exports", api.Exports.as_view()),
    path("api/projects/<slug:slug>/downloads/<int:id>", api.Download.as_view()),
]
