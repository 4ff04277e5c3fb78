from django.contrib.auth.views import LogoutView
from django.urls import path

from annotator.accounts import api, pages

urlpatterns = [
    path("signin", pages.SignIn.as_view()),
    path("signout", LogoutView.as_view()),
    path("password", pages.change_password),
    path("password/forgotten", pages.forgotten),
    path("password/<uidb64>/<token>", pages.ChoosePassword.as_view()),
    path("email", pages.change_email),
    path("api/tokens", api.Tokens.as_view()),
    path("api/tokens/<int:id>", api.OneToken.as_view()),
]
