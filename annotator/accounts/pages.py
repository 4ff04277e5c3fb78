"""The pages for signing in, and for changing a password or an email address."""

import logging
from typing import Any

from django.conf import settings
from django.contrib.auth import update_session_auth_hash, user_logged_in, views
from django.contrib.auth.decorators import login_required
from django.contrib.sessions.backends.db import SessionStore
from django.core.exceptions import NON_FIELD_ERRORS
from django.dispatch import receiver
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from annotator.accounts.forms import ChangePasswordForm, EmailForm, ForgottenForm, SignInForm
from annotator.accounts.models import User
from annotator.accounts.passwords import mail_password_links
from annotator.accounts.throttling import forget_attempts
from annotator.core.pages import message, problem

NO_MAIL = (
    "This server sends no mail. An admin of your project can make you a link to choose a new "
    "password, on the People page. Whoever runs the server can make one too."
)
NO_PASSWORD = "You sign in without a password, so there is nothing to change here."

form_page = require_http_methods(["GET", "HEAD", "POST"])
logger = logging.getLogger(__name__)


@receiver(user_logged_in)
def _after_sign_in(user: User, **_: Any) -> None:
    forget_attempts(user.username)
    SessionStore.clear_expired()
    logger.info("Signed in.", extra={"user": user.pk})


class SignIn(views.LoginView):
    form_class = SignInForm
    template_name = "form.html"
    extra_context = {
        "heading": "Sign in",
        "button": "Sign in",
        "other_link": "/password/forgotten",
        "other_text": "I forgot my password",
    }

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if settings.DEMO:
            return redirect(settings.LOGIN_URL)
        return super().get(request, *args, **kwargs)

    def form_invalid(self, form: Any) -> HttpResponse:
        response = super().form_invalid(form)
        response.status_code = _status(form)
        return response


class ChoosePassword(views.PasswordResetConfirmView):
    template_name = "form.html"
    extra_context = {"heading": "Choose a password", "button": "Save and sign in"}
    post_reset_login = True
    success_url = "/"

    def render_to_response(self, context: dict[str, Any], **options: Any) -> HttpResponse:
        if not self.validlink:
            spent = "This link has been used or has expired. Ask for a new one."
            return problem(self.request, 404, spent)
        return super().render_to_response({**context, "lead": f"For {self.user}."}, **options)


@form_page
@login_required
def change_password(request: HttpRequest) -> HttpResponse:
    form = ChangePasswordForm(request, data=request.POST or None)
    if not form.owner.has_usable_password():
        return message(request, "No password to change", NO_PASSWORD)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        return message(request, "Password changed", "Your other sessions have ended.")
    link = {"other_link": "/email", "other_text": "Set an email address, in case you forget it"}
    return _form(request, form, "Change your password", **(link if settings.EMAIL_HOST else {}))


@form_page
@login_required
def change_email(request: HttpRequest) -> HttpResponse:
    form = EmailForm(request, data=request.POST or None)
    form.initial["email"] = form.owner.email
    if not settings.EMAIL_HOST:
        return problem(request, 404, NO_MAIL)
    if form.is_valid():
        form.owner.email = form.cleaned_data["email"]
        form.owner.save(update_fields=["email"])
        return message(request, "Email address saved", "It is used only for password links.")
    return _form(request, form, "Your email address", lead="It is used only for password links.")


@form_page
def forgotten(request: HttpRequest) -> HttpResponse:
    if not settings.EMAIL_HOST:
        return message(request, "Ask an admin for a link", NO_MAIL)
    form = ForgottenForm(request, data=request.POST or None)
    if form.is_valid():
        mail_password_links(form.cleaned_data["email"])
        sent = "If an account has that address, a link is on its way there."
        return message(request, "Check your mail", sent)
    return _form(request, form, "Choose a new password", button="Send me a link")


def _form(request: HttpRequest, form: BaseForm, heading: str, **more: str) -> HttpResponse:
    page = {"form": form, "heading": heading, "button": "Save", **more}
    return render(request, "form.html", page, status=_status(form))


def _status(form: BaseForm) -> int:
    fields = [NON_FIELD_ERRORS, *form.fields]
    return 429 if any(form.has_error(field, "throttled") for field in fields) else 200
