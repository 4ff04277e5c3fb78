from django.urls import path

from annotator.browsing import api, dashboard_api, film_api, hours_api, priorities, sheet_api

PROJECT = "api/projects/<slug:slug>"

urlpatterns = [
    path(f"{PROJECT}/sentences", api.Sentences.as_view()),
    path(f"{PROJECT}/sentences/choices", api.Choices.as_view()),
    path(f"{PROJECT}/sentences/stuck", api.Stuck.as_view()),
    path(f"{PROJECT}/sentences/send-back", api.SendBack.as_view()),
    path(f"{PROJECT}/sentences/set-aside", api.SetAside.as_view()),
    path(f"{PROJECT}/sentences/offer-again", api.OfferAgain.as_view()),
    path(f"{PROJECT}/sentences/<int:id>", api.OneSentence.as_view()),
    path(f"{PROJECT}/sentences/<int:id>/reveal", api.Reveal.as_view()),
    path(f"{PROJECT}/flags", api.Flags.as_view()),
    path(f"{PROJECT}/flags/<int:id>/resolve", api.ResolveFlag.as_view()),
    path(f"{PROJECT}/films", film_api.Films.as_view()),
    path(f"{PROJECT}/films/<int:id>", film_api.OneFilm.as_view()),
    path(f"{PROJECT}/films/<int:id>/suggestions", film_api.ShowSuggestions.as_view()),
    path(f"{PROJECT}/films/<int:id>/interactions", film_api.Interactions.as_view()),
    path(f"{PROJECT}/films/<int:id>/priority", priorities.FilmPriority.as_view()),
    path(f"{PROJECT}/priorities", priorities.Priorities.as_view()),
    path(f"{PROJECT}/sheets", sheet_api.Sheets.as_view()),
    path(f"{PROJECT}/sheets/<int:id>", sheet_api.OneSheet.as_view()),
    path(f"{PROJECT}/hours", hours_api.Hours.as_view()),
    path(f"{PROJECT}/hours/sheet", hours_api.HoursSheet.as_view()),
    path(f"{PROJECT}/dashboard", dashboard_api.Overview.as_view()),
    path(f"{PROJECT}/dashboard/balance", dashboard_api.Balance.as_view()),
]
