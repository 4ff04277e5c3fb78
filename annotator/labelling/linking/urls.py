from django.urls import path

from annotator.labelling.linking import api, cast_api

PROJECT = "api/projects/<slug:slug>"

urlpatterns = [
    path(f"{PROJECT}/links", api.Status.as_view()),
    path(f"{PROJECT}/links/hold", api.Hold.as_view()),
    path(f"{PROJECT}/links/answers", api.Answers.as_view()),
    path(f"{PROJECT}/links/agreement", api.Agreement.as_view()),
    path(f"{PROJECT}/links/<int:id>/confirm", api.Confirm.as_view()),
    path(f"{PROJECT}/links/<int:id>/skip", api.Skip.as_view()),
    path(f"{PROJECT}/links/<int:id>/release", api.Release.as_view()),
    path(f"{PROJECT}/films/<int:id>/links", api.OpenScene.as_view()),
    path(f"{PROJECT}/films/<int:id>/aliases", cast_api.Aliases.as_view()),
    path(f"{PROJECT}/films/<int:id>/aliases/remove", cast_api.RemoveAlias.as_view()),
    path(f"{PROJECT}/films/<int:id>/cast/rename", cast_api.RenameCharacter.as_view()),
    path(f"{PROJECT}/films/<int:id>/cast/part", cast_api.PartCharacter.as_view()),
    path(f"{PROJECT}/films/<int:id>/cast/add", cast_api.AddCharacter.as_view()),
    path(f"{PROJECT}/films/<int:id>/cast/remove", cast_api.RemoveCharacter.as_view()),
]
