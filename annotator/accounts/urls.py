from django.contrib.auth import views
from django.urls import path

from annotator.accounts import api

sign_in = views.LoginView.as_view(
    template_name="form.html", extra_context={"heading": "Sign in", "button": "Sign in"}
)
set_password = views.PasswordResetConfirmView.as_view(
    template_name="form.html",
    extra_context={"heading": "Choose a password", "button": "Save and sign in"},
    post_reset_login=True,
    success_url="/",
)

urlpatterns = [
    path("signin", sign_in),
    path("signout", views.LogoutView.as_view()),
    path("password/<uidb64>/<token>", set_password),
    path("api/tokens", api.Tokens.as_view()),
    path("api/tokens/<int:id>", api.OneToken.as_view()),
]
