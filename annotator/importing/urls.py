from django.urls import path

from annotator.importing import label_api, list_api, script_api, upload_api

PROJECT = "api/projects/<slug:slug>"

urlpatterns = [
    path(f"{PROJECT}/imports", upload_api.Upload.as_view()),
    path(f"{PROJECT}/imports/<int:id>", upload_api.Reports.as_view()),
    path(f"{PROJECT}/scripts", list_api.Scripts.as_view()),
    path(f"{PROJECT}/scripts/films/<int:id>", list_api.OneFilm.as_view()),
    path(f"{PROJECT}/scripts/<int:id>", script_api.OneScript.as_view()),
    path(f"{PROJECT}/scripts/<int:id>/paragraphs", script_api.Paragraphs.as_view()),
    path(
        f"{PROJECT}/scripts/<int:id>/paragraphs/<int:paragraph>", script_api.OneParagraph.as_view()
    ),
    path(f"{PROJECT}/label-imports", label_api.LabelImports.as_view()),
    path(f"{PROJECT}/label-imports/<int:id>/confirm", label_api.ConfirmImport.as_view()),
]
