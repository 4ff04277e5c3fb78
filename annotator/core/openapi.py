"""The OpenAPI document. Each TypedDict that a call returns becomes a component of that name."""

import re
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from drf_spectacular.openapi import AutoSchema
from msgspec.json import schema_components

from annotator.core.stable_calls import STABLE_CALLS

STABILITY = {
    "stable": "Stable: scripts can rely on this call.",
    "pages": "For Scenemark's own pages: this call may change in any version.",
}

_components: dict[str, Any] = {}


def json_schema(hint: Any) -> dict[str, Any]:
    """The schema of a type hint, which refers to the named types in it as components."""
    [schema], named = schema_components([hint], ref_template="#/components/schemas/{name}")
    for name, component in named.items():
        if _components.setdefault(name, component) != component:
            raise ImproperlyConfigured(f"Two different types of the API are named {name}.")
    return schema


def mark_stability(result: dict[str, Any], **_: object) -> dict[str, Any]:
    for path, calls in result["paths"].items():
        for method, call in calls.items():
            stability = "stable" if (method.upper(), path) in STABLE_CALLS else "pages"
            call["x-stability"] = stability
            call["description"] = f"{call.get('description', '')}\n\n{STABILITY[stability]}"
    return result


def add_components(result: dict[str, Any], **_: object) -> dict[str, Any]:
    result["components"]["schemas"].update(sorted(_components.items()))
    return result


class Schema(AutoSchema):
    def get_operation_id(self) -> str:
        """The default drops the path's variables, so a list and one of its items would collide."""
        words = re.findall(r"\w+", self.path.removeprefix("/api/").replace("{slug}", ""))
        return "_".join([self.method.lower(), *words])

    def get_tags(self) -> list[str]:
        """By app. The default goes by the path, and files nearly everything under "projects"."""
        return [type(self.view).__module__.split(".")[1]]
