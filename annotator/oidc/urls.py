from django.urls import path

from annotator.oidc import views

urlpatterns = [
    path("oidc", views.start),
    path("oidc/back", views.back),
]
