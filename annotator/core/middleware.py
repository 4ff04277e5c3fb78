from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from annotator.core.pages import NOTHING_HERE, problem

Handler = Callable[[HttpRequest], HttpResponse]

POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)


def content_security_policy(get_response: Handler) -> Handler:
    def handle(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response["Content-Security-Policy"] = POLICY
        # Answers are private, and a stale page could show what its reader may no longer see.
        response.setdefault("Cache-Control", "no-store")
        return response

    return handle


def refuse_nul(get_response: Handler) -> Handler:
    """No name holds a NUL, and PostgreSQL raises an error when asked for one."""

    def handle(request: HttpRequest) -> HttpResponse:
        return (
            problem(request, 404, NOTHING_HERE) if "\0" in request.path else get_response(request)
        )

    return handle


def size_limit(get_response: Handler) -> Handler:
    """Django limits forms, but not the files in them."""

    def handle(request: HttpRequest) -> HttpResponse:
        if int(request.META.get("CONTENT_LENGTH") or 0) > settings.MAX_UPLOAD_MB * 2**20:
            advice = "Send it in parts, or use the import command on the server."
            return problem(request, 413, f"An upload may be {settings.MAX_UPLOAD_MB} MB. {advice}")
        return get_response(request)

    return handle
