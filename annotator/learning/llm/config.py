"""The installation's LLM. It lives in the environment alone, so no table or backup has its key."""

import json
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from annotator.core import environment
from extraction.errors import InputError
from extraction.llm.endpoint import Endpoint


def configured_endpoint() -> Endpoint | None:
    address = environment.address("SCENEMARK_LLM_URL", "https", "http")
    model = environment.text("SCENEMARK_LLM_MODEL")
    if address is None and not model:
        return None
    if address is None or not model:
        raise ImproperlyConfigured("An LLM needs both SCENEMARK_LLM_URL and SCENEMARK_LLM_MODEL.")
    if "@" in address.netloc:
        raise ImproperlyConfigured("SCENEMARK_LLM_URL cannot hold a key: use SCENEMARK_LLM_KEY.")
    try:
        return Endpoint(
            address.geturl(),
            model,
            environment.text("SCENEMARK_LLM_KEY"),
            environment.number("SCENEMARK_LLM_TIMEOUT", int(Endpoint.timeout)),
            environment.number("SCENEMARK_LLM_PARALLEL", Endpoint.parallel),
            _options(),
        )
    except InputError as error:
        raise ImproperlyConfigured(f"{error} See the SCENEMARK_LLM_ settings.") from None


def destination_of(endpoint: Endpoint | None) -> str:
    """Where text goes, as an admin is told and agrees to. The path may be secret, so is omitted."""
    return f"{endpoint.model} at {urlsplit(endpoint.address).netloc}" if endpoint else ""


def _options() -> dict[str, object]:
    try:
        options = json.loads(environment.text("SCENEMARK_LLM_OPTIONS", "{}"))
    except ValueError:
        options = None
    if not isinstance(options, dict):
        raise ImproperlyConfigured("SCENEMARK_LLM_OPTIONS must be a JSON object.")
    return options
