"""Single sign-on through OpenID Connect.

A person is known only by the provider's subject, and a new account needs an invitation.
Names and email addresses can be chosen or reused, so they never lead to an existing account.
"""

import logging
import re
from collections.abc import Mapping
from functools import cache, partial
from itertools import chain, count
from typing import Any
from urllib.parse import urlencode, urlsplit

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
TIMEOUT_SECONDS = 10
TENANT = "{tenantid}"  # in the issuer of Microsoft Entra's addresses for several organisations

logger = logging.getLogger(__name__)


class UnusableProviderError(Exception):
    """The provider's description of itself does not fit the settings."""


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
    from authlib.common.errors import AuthlibBaseError

    try:
        provider = _provider()
        sent: HttpResponse = provider.authorize_redirect(request, f"{settings.SITE_URL}/oidc/back")
    except (AuthlibBaseError, OSError, UnusableProviderError) as error:
        return _failure(request, error)
    wanted = request.GET.get("next", "")
    request.session["oidc_next"] = wanted if url_has_allowed_host_and_scheme(wanted, None) else "/"
    return sent


@require_http_methods(["GET", "POST"])
def back(request: HttpRequest) -> HttpResponse:
    from authlib.common.errors import AuthlibBaseError

    try:
        provider = _provider()
        if request.method == "POST":
            return _link(request)
        check = {"essential": True, "validate": partial(_is_issuer, provider)}
        claims = provider.authorize_access_token(request, claims_options={"iss": check})["userinfo"]
    except (AuthlibBaseError, OSError, KeyError, UnusableProviderError) as error:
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
    credentials = settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET, settings.OIDC_AUTH_METHOD
    return _client(settings.OIDC_ISSUER, *credentials)


@cache
def _client(issuer: str, client_id: str, secret: str, auth_method: str) -> Any:
    from authlib.integrations.django_client import OAuth

    url = f"{issuer.rstrip('/')}/.well-known/openid-configuration"
    metadata = _discover(url)
    if auth_method == "auto":
        offered = metadata.get("token_endpoint_auth_methods_supported") or []
        only_post = "client_secret_post" in offered and "client_secret_basic" not in offered
        auth_method = "client_secret_post" if only_post else "client_secret_basic"
    return OAuth().register(
        "provider",
        client_id=client_id,
        client_secret=secret,
        server_metadata_url=url,
        issuer=metadata["issuer"],
        client_kwargs={
            "scope": "openid profile email",
            "code_challenge_method": "S256",
            "token_endpoint_auth_method": auth_method,
            "default_timeout": TIMEOUT_SECONDS,
        },
    )


def _discover(url: str) -> dict[str, Any]:
    """The provider's metadata. Its issuer may have another path than `url`, but no other host.

    Microsoft Entra answers for a domain's name with an issuer that holds the tenant's id.
    """
    import requests

    response = requests.get(url, timeout=TIMEOUT_SECONDS)
    if response.status_code >= 500:
        response.raise_for_status()
    try:
        metadata: dict[str, Any] = response.json()
        issuer, _ = str(metadata["issuer"]), metadata["authorization_endpoint"]
    except (ValueError, KeyError, TypeError):
        raise UnusableProviderError(f"{url} does not describe a provider.") from None
    if urlsplit(issuer)[:2] != urlsplit(url)[:2]:
        raise UnusableProviderError(f"The provider gives its issuer as {issuer}, on another host.")
    return metadata


def _is_issuer(provider: Any, claims: Mapping[str, Any], issuer: object) -> bool:
    expected: str = provider.server_metadata["issuer"]
    if TENANT in expected and not claims.get("tid"):
        return False
    return issuer == expected.replace(TENANT, str(claims.get("tid")))


def _failure(request: HttpRequest, error: Exception) -> HttpResponse:
    logger.warning("Sign-in through the provider failed: %r", error)
    if isinstance(error, UnusableProviderError):
        advice = "Whoever runs this server should check SCENEMARK_OIDC_ISSUER."
        return problem(request, 502, f"{error} {advice}")
    if getattr(error, "error", None) == "invalid_client":
        advice = "Whoever runs this server should check the SCENEMARK_OIDC_ settings."
        return problem(request, 502, f"The provider refused Scenemark's id or secret. {advice}")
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
