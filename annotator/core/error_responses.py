"""Turn an exception in an API view into an answer of the form {"detail": "a plain reason"}."""

import logging
from collections.abc import Iterator
from typing import Any

from django.core.exceptions import ObjectDoesNotExist, RequestDataTooBig
from django.http import HttpResponse
from rest_framework import exceptions
from rest_framework.response import Response
from rest_framework.views import exception_handler

from annotator.core.errors import ConflictError
from annotator.core.failures import is_disk_full, is_outage
from annotator.core.pages import server_error
from extraction.errors import InputError
from extraction.messages import storable

SIGNED_OUT = "You are not signed in, or your sign-in has expired. Sign in, or send an API token."
STALE_PAGE = "This page is from an earlier sign-in. Reload it, and try again."

logger = logging.getLogger(__name__)


def answer_error(error: Exception, context: dict[str, Any]) -> HttpResponse | None:
    if isinstance(error, ConflictError):
        return _refusal(str(error), 409, **error.extra)
    if isinstance(error, InputError):
        return _refusal(str(error), 400)
    if isinstance(error, exceptions.ValidationError):
        return _refusal(" ".join(_messages(error.detail)), 400)
    if isinstance(error, ObjectDoesNotExist):
        return _refusal("Not found.", 404)
    if isinstance(error, RequestDataTooBig):
        return _refusal("The request is too large.", 413)
    if is_outage(error) or is_disk_full(error):  # every request fails alike: spare the traceback
        logger.warning("%s: %s", type(error).__name__, error)
        return server_error(context["request"])
    if isinstance(error, exceptions.NotAuthenticated):
        error.detail = exceptions.ErrorDetail(SIGNED_OUT)
    if isinstance(error, exceptions.PermissionDenied) and str(error).startswith("CSRF Failed"):
        return _refusal(STALE_PAGE, 403)
    return exception_handler(error, context)


def _refusal(detail: str, status: int, **extra: object) -> Response:
    return Response({"detail": storable(detail), **extra}, status)


def _messages(detail: object, prefix: str = "") -> Iterator[str]:
    if isinstance(detail, dict):
        for key, value in detail.items():
            yield from _messages(value, prefix if key == "non_field_errors" else f"{prefix}{key}: ")
    elif isinstance(detail, list):
        for item in detail:
            yield from _messages(item, prefix)
    else:
        yield f"{prefix}{detail}"
