import logging
import time

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import resolve
from django.utils.functional import empty

from annotator.administration.metrics import request_seconds
from annotator.core.middleware import Handler

PROBES = ("/healthz", "/readyz", "/metrics")
METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE")

logger = logging.getLogger("annotator.requests")


def answer_probes(get_response: Handler) -> Handler:
    """Probes come straight to a process, by whatever address it has, so no host is checked."""

    def handle(request: HttpRequest) -> HttpResponse:
        view = resolve(request.path).func if request.path in PROBES else get_response
        return view(request)

    return handle


def observe(get_response: Handler) -> Handler:
    """Log and time each request by its route: a path may hold an invitation's secret."""

    def handle(request: HttpRequest) -> HttpResponse:
        began = time.perf_counter()
        response = get_response(request)
        seconds = time.perf_counter() - began
        facts = {
            "method": request.method if request.method in METHODS else "other",
            "route": f"/{request.resolver_match.route}" if request.resolver_match else "other",
            "status": response.status_code,
        }
        if settings.METRICS_TOKEN:
            request_seconds().labels(**facts).observe(seconds)
        if logger.isEnabledFor(logging.INFO):
            more = {"seconds": round(seconds, 4), "address": request.META.get("REMOTE_ADDR")}
            logger.info("Answered.", extra={**facts, **more, "user": _known_user(request)})
        return response

    return handle


def _known_user(request: HttpRequest) -> int | None:
    """Only if the view has looked them up: logging must not need the database."""
    user = getattr(request, "user", None)
    return None if getattr(user, "_wrapped", None) is empty else getattr(user, "pk", None)
