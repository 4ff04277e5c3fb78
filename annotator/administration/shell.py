"""The HTML page that loads the browser app."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from annotator.accounts.models import User
from annotator.administration.api import me_json, project_json
from annotator.projects.access import active_members


@require_safe
@login_required
@ensure_csrf_cookie
def shell(request: HttpRequest) -> HttpResponse:
    """It embeds the answers to the app's first API calls, to save a round trip."""
    assert isinstance(request.user, User)
    answers: dict[str, object] = {"/api/me": me_json(request.user)}
    slug = request.path.removeprefix("/p/").partition("/")[0]
    own = active_members().filter(user=request.user, project__slug=slug)
    for member in own.select_related("project"):
        answers[f"/api/projects/{slug}"] = project_json(member.project, member.role)
    return render(request, "shell.html", {"answers": answers})
