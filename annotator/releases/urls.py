from django.urls import path

from annotator.releases import api, export_api

RELEASE = "api/projects/<slug:slug>/releases/<str:name>"

urlpatterns = [
    path("api/projects/<slug:slug>/releases", api.Releases.as_view()),
    path(f"{RELEASE}/download", api.ReleaseFile.as_view()),
    path(f"{RELEASE}/card", api.ReleaseCard.as_view()),
    path(f"{RELEASE}/exports", api.ReleaseExports.as_view()),
    path("api/projects/<slug:slug>/release-comparisons", api.Comparisons.as_view()),
    path("api/projects/<slug:slug>/datasets", export_api.Datasets.as_view()),
    path("api/projects/<slug:slug>/exports", export_api.Exports.as_view()),
    path("api/projects/<slug:slug>/downloads/<int:id>", export_api.Download.as_view()),
]
