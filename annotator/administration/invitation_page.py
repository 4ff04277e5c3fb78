"""The page behind an invitation's link."""

from typing import Any

from django.contrib.auth import login
from django.contrib.auth.forms import UserCreationForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from annotator.accounts.models import User
from annotator.accounts.tokens import digest
from annotator.administration.people import accept_invitation, has_role, open_invitations
from annotator.core.errors import ConflictError
from annotator.core.pages import message, problem

SPENT = "This link has been used or has expired. Ask for a new one."


class AccountForm(UserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username"]


@require_http_methods(["GET", "HEAD", "POST"])
def join(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = open_invitations().filter(digest=digest(secret)).first()
    if invitation is None:
        return problem(request, 404, SPENT)
    project = invitation.project
    user = request.user if isinstance(request.user, User) else None
    if user and project and has_role(user, project, invitation.role):
        unused = (
            f"This invitation for an {invitation.role} has not been used. "
            "Send the link to the person whom it is for."
        )
        return message(request, f"You are in {project.name} already", unused)
    form = None if user else AccountForm(request.POST if request.method == "POST" else None)
    if request.method == "POST" and (form is None or form.is_valid()):
        joiner = form.save(commit=False) if form else user
        assert joiner is not None
        try:
            accept_invitation(invitation, joiner)
        except ConflictError:
            return problem(request, 404, SPENT)
        if form:
            login(request, joiner, "django.contrib.auth.backends.ModelBackend")
        return redirect(f"/p/{project.slug}" if project else "/")

    page: dict[str, Any] = {"form": form, "button": f"Join as {user}" if user else "Create account"}
    if project is None:
        page |= {"heading": "Welcome to Scenemark", "lead": "Create the first admin's account."}
    else:
        page |= {"heading": f"Join {project.name}", "lead": f"Your role: {invitation.role}."}
        if form:
            page |= {
                "other_link": f"/signin?next={request.path}",
                "other_text": "I have an account already",
            }
    return render(request, "form.html", page)
