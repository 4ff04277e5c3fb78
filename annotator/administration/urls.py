from django.conf import settings
from django.urls import path

from annotator.administration import (
    api,
    demo_api,
    health,
    invitation_page,
    metrics,
    oidc,
    password_resets,
    people_api,
    schema_api,
)

urlpatterns = [
    path("setup/<slug:secret>", invitation_page.join),
    path("join/<slug:secret>", invitation_page.join),
    path("reset/<int:admin>/<uidb64>/<token>", password_resets.choose_password),
    path("api/me", api.Me.as_view()),
    path("api/projects", api.Projects.as_view()),
    path("api/projects/<slug:slug>", api.OneProject.as_view()),
    path("api/projects/<slug:slug>/people", people_api.People.as_view()),
    path("api/projects/<slug:slug>/people/<int:id>", people_api.OnePerson.as_view()),
    path(
        "api/projects/<slug:slug>/people/<int:id>/password-link", people_api.PasswordLink.as_view()
    ),
    path("api/projects/<slug:slug>/invitations", people_api.Invitations.as_view()),
    path("api/projects/<slug:slug>/invitations/<int:id>", people_api.OneInvitation.as_view()),
    path("api/projects/<slug:slug>/log", people_api.Log.as_view()),
    path("api/projects/<slug:slug>/schema/changes", schema_api.Changes.as_view()),
    path("api/projects/<slug:slug>/schema/preview", schema_api.PreviewChange.as_view()),
    path("api/projects/<slug:slug>/schema/looks", schema_api.KeysAndColours.as_view()),
    path("api/projects/<slug:slug>/schema/second-look", schema_api.SecondLook.as_view()),
    path(
        "api/projects/<slug:slug>/schema/second-look/preview",
        schema_api.PreviewSecondLook.as_view(),
    ),
    path("oidc", oidc.start),
    path("oidc/back", oidc.back),
    path("healthz", health.alive),
    path("readyz", health.ready),
    path("metrics", metrics.metrics),
]

if settings.DEMO:
    urlpatterns += [
        path("demo", demo_api.sign_in),
        path("api/demo/switch", demo_api.Switch.as_view()),
    ]
