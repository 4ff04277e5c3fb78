"""Turn the environment's text into settings. Text that cannot be used is refused by name."""

import os
import shlex
import sys
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, quote, unquote, urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

from annotator.core.home import home_folder

LOOPBACK = ("127.0.0.1", "localhost", "::1")
PRAGMAS = (
    "journal_mode=WAL",
    "synchronous=FULL",  # a commit is on the disk before it is acknowledged
    "journal_size_limit=67108864",  # the log shrinks again after a long backup
    "cache_size=-32000",  # KiB. The dashboard's joins take three times as long in the usual 2 MB
)


def text(name: str, default: str = "") -> str:
    """Compose passes an unset variable as an empty one."""
    return os.environ.get(name, "").strip() or default


def number(name: str, default: int) -> int:
    value = text(name, str(default))
    if not value.isdecimal() or not int(value):
        raise ImproperlyConfigured(f"{name} must be a whole number above 0, not {value!r}.")
    return int(value)


def choice(name: str, *choices: str) -> str:
    """The first choice is the default."""
    value = text(name, choices[0]).lower()
    if value not in choices:
        raise ImproperlyConfigured(f"{name} must be {' or '.join(choices)}, not {value!r}.")
    return value


def address(name: str, *schemes: str, default: str = "") -> SplitResult | None:
    if not (value := text(name, default)):
        return None
    try:
        parts = urlsplit(value)
        if parts.scheme in schemes and parts.hostname and parts.port != 0:
            return parts
    except ValueError:
        pass
    # The value is not shown, since it may hold a password.
    starts = " or ".join(f"{scheme}://" for scheme in schemes)
    raise ImproperlyConfigured(f"{name} must be {starts}, a host and perhaps a port.")


def site() -> SplitResult:
    """By default, where the server last listened, so that a command's links lead there."""
    last = home_folder() / "address"
    default = (last.exists() and last.read_text()) or "http://127.0.0.1:8000"
    parts = address("SCENEMARK_URL", "https", "http", default=default)
    assert parts is not None
    if parts.path.strip("/") or parts.query or parts.fragment:
        raise ImproperlyConfigured("SCENEMARK_URL cannot have a path: Scenemark needs a host.")
    return parts


def database() -> dict[str, Any]:
    url = text("DATABASE_URL") or f"sqlite:///{quote(str(home_folder() / 'scenemark.sqlite3'))}"
    try:
        parsed: dict[str, Any] = dict(dj_database_url.parse(url, conn_max_age=None))
    except ValueError:
        parsed = {"ENGINE": ""}
    if parsed["ENGINE"].endswith(".postgresql"):
        options = {"connect_timeout": 5, **parsed.get("OPTIONS", {})}
        return {**parsed, "CONN_HEALTH_CHECKS": True, "OPTIONS": options}
    if parsed["ENGINE"].endswith(".sqlite3"):
        # Writers queue without lock errors only with all three of WAL, a timeout and IMMEDIATE.
        options = {
            "timeout": 60,
            "transaction_mode": "IMMEDIATE",
            "init_command": "; ".join(f"PRAGMA {pragma}" for pragma in PRAGMAS),
        }
        return {**parsed, "ENGINE": "annotator.core.sqlite", "OPTIONS": options}
    raise ImproperlyConfigured(
        "DATABASE_URL must look like postgres://user:password@host:5432/name, "
        "with any / ? # or @ in the password percent-encoded."
    )


def command_line(*arguments: str) -> str:
    """A `scenemark` command that works on this installation from any folder, with any PATH."""
    home = text("SCENEMARK_HOME") and f"SCENEMARK_HOME={shlex.quote(str(home_folder()))} "
    return home + shlex.join([str(Path(sys.executable).with_name("scenemark")), *arguments])


def mail() -> dict[str, Any]:
    """Django's EMAIL_* settings. Mail that leaves this machine is encrypted."""
    server = address("SCENEMARK_SMTP_URL", "smtp", "smtps")
    if server is None:
        return {"EMAIL_HOST": ""}
    wrapped = server.scheme == "smtps"
    return {
        "EMAIL_HOST": server.hostname,
        "EMAIL_PORT": server.port or (465 if wrapped else 587 if server.username else 25),
        "EMAIL_HOST_USER": unquote(server.username or ""),
        "EMAIL_HOST_PASSWORD": unquote(server.password or ""),
        "EMAIL_USE_SSL": wrapped,
        "EMAIL_USE_TLS": not wrapped and server.hostname not in LOOPBACK,
        "EMAIL_TIMEOUT": 10,
    }
