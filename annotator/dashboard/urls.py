from django.urls import path

from annotator.dashboard import api

urlpatterns = [
    path("api/projects/<slug:slug>/dashboard", api.Overview.as_view()),
    path("api/projects/<slug:slug>/dashboard/balance", api.Balance.as_view()),
]
