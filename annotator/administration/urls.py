from django.urls import path

from annotator.administration import api, joining, people_api

urlpatterns = [
    path("setup/<slug:secret>", joining.join),
    path("join/<slug:secret>", joining.join),
    path("api/me", api.Me.as_view()),
    path("api/projects", api.Projects.as_view()),
    path("api/projects/<slug:slug>", api.OneProject.as_view()),
    path("api/projects/<slug:slug>/people", people_api.People.as_view()),
    path("api/projects/<slug:slug>/people/<int:id>", people_api.OnePerson.as_view()),
    path("api/projects/<slug:slug>/invitations", people_api.Invitations.as_view()),
    path("api/projects/<slug:slug>/invitations/<int:id>", people_api.OneInvitation.as_view()),
    path("api/projects/<slug:slug>/log", people_api.Log.as_view()),
]
