"""Single sign-on through OpenID Connect.

A person is known only by the provider's subject, and a new account needs an invitation.
Names and email addresses can be chosen or reused, so they never lead to an existing account.
"""

import logging
import re
from functools import cache
from itertools import chain, count
from typing import Any
from urllib.parse import urlencode

from django.conf import settings
from django.contrib.auth import login
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_GET, require_http_methods

from annotator.accounts.models import Identity, User
from annotator.accounts.tokens import digest
from annotator.administration.people import open_invitations
from annotator.core.pages import problem

INVITATION_PATH = re.compile(r"/(?:join|setup)/([\w-]+)")
NOT_INVITED = (
    "No account here belongs to that sign-in. Open your invitation's link, "
    "or sign in with your password and link the two from “Change password”."
)

logger = logging.getLogger(__name__)


def offer(request: HttpRequest) -> dict[str, str]:
    """A context processor: the provider's link, on the pages where it helps."""
    if not settings.OIDC_ISSUER:
        return {}
    if request.path == "/password":
        return {"provider_link": "/oidc", "provider_text": f"Link with {settings.OIDC_NAME}"}
    invited = INVITATION_PATH.fullmatch(request.path)
    if request.path != "/signin" and not invited:
        return {}
    query = urlencode({"next": request.path if invited else request.GET.get("next", "/")})
    return {"provider_link": f"/oidc?{query}", "provider_text": f"Use {settings.OIDC_NAME}"}


@require_GET
def start(request: HttpRequest) -> HttpResponse:
    provider = _provider()
    wanted = request.GET.get("next", "")
    request.session["oidc_next"] = wanted if url_has_allowed_host_and_scheme(wanted, None) else "/"
    try:
        sent: HttpResponse = provider.authorize_redirect(request, f"{settings.SITE_URL}/oidc/back")
    except OSError as error:
        return _failure(request, error)
    return sent


@require_http_methods(["GET", "POST"])
def back(request: HttpRequest) -> HttpResponse:
    from authlib.common.errors import AuthlibBaseError

    provider = _provider()
    if request.method == "POST":
        return _link(request)
    try:
        claims = provider.authorize_access_token(request)["userinfo"]
    except (AuthlibBaseError, OSError, KeyError) as error:
        return _failure(request, error)
    who = {"issuer": claims["iss"], "subject": claims["sub"]}
    wanted = request.session.pop("oidc_next", "/")
    if identity := Identity.objects.filter(**who).first():
        user = identity.user
    elif request.user.is_authenticated:
        request.session["oidc_identity"] = who
        lead = f"From now on, {_name_in(claims)} there can sign in as {request.user} here."
        page = {"heading": f"Link with {settings.OIDC_NAME}", "lead": lead, "button": "Link them"}
        return render(request, "form.html", page)
    elif _is_invitation(wanted):
        user = _add_user(_name_in(claims), who)
    else:
        return problem(request, 403, NOT_INVITED)
    if not user.is_active:
        return problem(request, 403, "This account has been closed.")
    login(request, user)
    return HttpResponseRedirect(wanted)


def _link(request: HttpRequest) -> HttpResponse:
    who = request.session.pop("oidc_identity", None)
    if who is None or not request.user.is_authenticated:
        return problem(request, 403, "There is no sign-in waiting to be linked.")
    Identity.objects.get_or_create(**who, defaults={"user": request.user})
    return redirect("/account")


def _provider() -> Any:
    if not settings.OIDC_ISSUER:
        raise Http404
    return _client(settings.OIDC_ISSUER, settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET)


@cache
def _client(issuer: str, client_id: str, secret: str) -> Any:
    from authlib.integrations.django_client import OAuth

    return OAuth().register(
        "provider",
        client_id=client_id,
        client_secret=secret,
        server_metadata_url=f"{issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={
            "scope": "openid profile email",
            "code_challenge_method": "S256",
            "default_timeout": 10,
        },
    )


def _failure(request: HttpRequest, error: Exception) -> HttpResponse:
    logger.warning("Sign-in through the provider failed: %r", error)
    if isinstance(error, OSError):
        return problem(request, 502, "The sign-in provider did not answer. Try again later.")
    return problem(request, 400, "The sign-in was refused or has expired. Try again.")


def _is_invitation(path: str) -> bool:
    link = INVITATION_PATH.fullmatch(path)
    return bool(link and open_invitations().filter(digest=digest(link[1])).exists())


def _name_in(claims: dict[str, Any]) -> str:
    given = claims.get("preferred_username") or claims.get("email") or claims.get("name") or ""
    return re.sub(r"[^\w.+-]+", "-", str(given).partition("@")[0])[:100] or "person"


@transaction.atomic
def _add_user(name: str, who: dict[str, str]) -> User:
    names = chain([name], (f"{name}-{number}" for number in count(2)))
    user = User.objects.create_user(next(n for n in names if not User.objects.named(n)))
    Identity.objects.create(user=user, **who)
    return user
