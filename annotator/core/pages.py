"""Pages that only say something: an error, or the outcome of a form."""

import sys

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from annotator.core.failures import DISK_FULL, is_disk_full, is_outage

NOTHING_HERE = "There is nothing at this address."
WRONG_HOST = (
    "This server does not answer to that name. Whoever runs it can set SCENEMARK_URL to the "
    "address that people use, or add the name to SCENEMARK_HOSTS."
)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    wrong_host = isinstance(exception, DisallowedHost)
    return problem(request, 400, WRONG_HOST if wrong_host else "The request is not well formed.")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return problem(request, 403, f"Go back, reload the page and try again. {reason}")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem(request, 404, NOTHING_HERE)


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    if error and is_disk_full(error):
        return problem(request, 507, DISK_FULL)
    if error and is_outage(error):
        response = problem(request, 503, "The database is not answering. Try again in a moment.")
        response["Retry-After"] = "2"
        return response
    return problem(request, 500, "The server failed. Its log has the cause.")


def problem(request: HttpRequest, status: int, detail: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": detail}, status=status)
    return message(request, "That did not work", detail, status)


def message(request: HttpRequest, heading: str, detail: str, status: int = 200) -> HttpResponse:
    return render(request, "message.html", {"heading": heading, "detail": detail}, status=status)
