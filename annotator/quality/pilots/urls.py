from django.urls import path

from annotator.quality.pilots import admin_api, api

PILOTS = "api/projects/<slug:slug>/pilots"

urlpatterns = [
    path(PILOTS, admin_api.Pilots.as_view()),
    path(f"{PILOTS}/work", api.PilotWork.as_view()),
    path(f"{PILOTS}/work/<int:id>", api.OnePilotAnswer.as_view()),
    path(f"{PILOTS}/<int:id>", admin_api.OnePilot.as_view()),
    path(f"{PILOTS}/<int:id>/reveal", admin_api.RevealPilot.as_view()),
    path(f"{PILOTS}/<int:id>/sentences/<int:item>", admin_api.SettleSentence.as_view()),
]
