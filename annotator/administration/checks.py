"""Unsafe or missing settings. `serve`, `worker` and `manage.py check --deploy` name them."""

from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core import checks
from django.core.exceptions import ImproperlyConfigured

from annotator.core import environment
from annotator.core.environment import LOOPBACK
from annotator.learning.llm.config import configured_endpoint

TAG = "scenemark"
SHORTEST_SECRET = 32
RANDOM = "`openssl rand -hex 32` makes one."
OIDC = ("OIDC_ISSUER", "OIDC_CLIENT_ID", "OIDC_CLIENT_SECRET")


def check_settings(**_: Any) -> list[checks.CheckMessage]:
    return [*map(checks.Error, _errors()), *map(checks.Warning, _warnings())]


def _errors() -> Iterator[str]:
    secrets = {"SECRET_KEY": settings.SECRET_KEY, "METRICS_TOKEN": settings.METRICS_TOKEN}
    for name, secret in secrets.items():
        if secret and (len(secret) < SHORTEST_SECRET or len(set(secret)) < 5):
            yield f"SCENEMARK_{name} needs {SHORTEST_SECRET} random characters or more. {RANDOM}"
    oidc = {name: getattr(settings, name) for name in OIDC}
    if any(oidc.values()):
        for name in (name for name, value in oidc.items() if not value):
            yield f"SCENEMARK_{name} is missing, and sign-in through a provider needs it."
    if _is_in_the_clear(settings.OIDC_ISSUER):
        yield "SCENEMARK_OIDC_ISSUER must start with https://."
    if settings.S3_BUCKET and not (find_spec("storages") and find_spec("boto3")):
        yield "SCENEMARK_S3_BUCKET needs the s3 extra: pip install 'scenemark[s3]'."
    try:
        configured_endpoint()
    except ImproperlyConfigured as error:
        yield str(error)


def _warnings() -> Iterator[str]:
    if _is_in_the_clear(environment.text("SCENEMARK_LLM_URL")):
        yield "Text, and any key, travel unencrypted to SCENEMARK_LLM_URL. Use https if you can."
    if _is_in_the_clear(settings.SITE_URL):
        yield (
            f"Passwords travel unencrypted to {settings.SITE_URL}. Put a proxy with HTTPS in "
            "front, and set SCENEMARK_URL to its address."
        )
    if "postgresql" in settings.DATABASES["default"]["ENGINE"]:
        if not settings.REDIS_URL:
            yield "REDIS_URL is not set, so workers on other machines will start their jobs late."
        if not environment.text("SCENEMARK_SECRET_KEY"):
            yield (
                "SCENEMARK_SECRET_KEY is not set, so sessions and password links work only where "
                f"{settings.HOME} is shared. {RANDOM}"
            )
    if not (settings.STATIC_ROOT / "app" / "main.js").exists():
        yield "The pages have not been built. `./run setup` builds them."


def _is_in_the_clear(url: str) -> bool:
    return bool(url) and urlsplit(url).scheme != "https" and urlsplit(url).hostname not in LOOPBACK
