"""What API views share: checked input, and OpenAPI drawn from type hints."""

from collections.abc import Callable, Hashable
from functools import cache
from typing import Any, TypedDict, TypeVar, cast

from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.serializers import BaseSerializer, IntegerField, Serializer

from annotator.core.openapi import json_schema

F = TypeVar("F", bound=Callable[..., Any])
FILE = {"type": "string", "format": "binary"}


class Problem(TypedDict):
    detail: str


def row_id(**options: Any) -> IntegerField:
    return IntegerField(min_value=1, max_value=2**62, **options)


def checked(form: type[BaseSerializer[Any]], request: Request) -> dict[str, Any]:
    """The request's body, or its query string for a GET, once the serializer accepts it."""
    data = request.query_params if request.method == "GET" else request.data
    if data is None:
        raise ValidationError({"non_field_errors": ["No data provided"]})
    return dict(_validator(cast(Hashable, form)).run_validation(data))


@cache
def _validator(form: Callable[[], BaseSerializer[Any]]) -> BaseSerializer[Any]:
    """One instance serves every request, since making one copies all of its fields."""
    return form()


def documented(
    answers: dict[int, Any],
    *,
    body: type[BaseSerializer[Any]] | None = None,
    query: type[Serializer[Any]] | None = None,
    job_result: Any = None,
) -> Callable[[F], F]:
    """Describe a call: `answers` maps a status to a type hint, `bytes` for a file, or None.

    `job_result` is the type of what the job that the call starts will give.
    """
    responses: dict[Any, Any] = {"4XX": json_schema(Problem)}
    for status, hint in answers.items():
        key = (status, "application/octet-stream") if hint is bytes else status
        responses[key] = FILE if hint is bytes else hint and json_schema(hint)
    return extend_schema(
        request=body,
        parameters=[query] if query else None,
        responses=responses,
        extensions=job_result and {"x-job-result": json_schema(job_result)},
    )
