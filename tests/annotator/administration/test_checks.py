import os
import secrets
import subprocess
import sys

import pytest
from django.core.exceptions import ImproperlyConfigured

from annotator.administration.checks import check_settings
from annotator.core import environment


def test_an_https_address_is_all_that_the_deployment_check_needs(pytestconfig):
    command = [sys.executable, "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    given = {"DJANGO_SETTINGS_MODULE": "annotator.settings", "DATABASE_URL": ""}
    given["SCENEMARK_URL"] = "https://labels.example.org"
    given["DJANGO_ALLOW_ASYNC_UNSAFE"] = ""
    done = subprocess.run(
        command, cwd=pytestconfig.rootpath, env=os.environ | given, capture_output=True, text=True
    )
    assert "no issues (0 silenced)" in done.stdout, done.stderr


@pytest.mark.parametrize(
    ("name", "value", "serious", "words"),
    [
        ("SECRET_KEY", "change-me", True, "SCENEMARK_SECRET_KEY needs"),
        ("METRICS_TOKEN", "a" * 40, True, "SCENEMARK_METRICS_TOKEN needs"),
        ("OIDC_CLIENT_ID", "scenemark", True, "SCENEMARK_OIDC_CLIENT_SECRET is missing"),
        ("OIDC_ISSUER", "http://id.example.org", True, "must start with https://"),
        ("SITE_URL", "http://labels.example.org", False, "unencrypted"),
    ],
)
def test_an_unsafe_or_missing_setting_is_named(settings, name, value, serious, words):
    settings.SECRET_KEY = secrets.token_hex(32)
    assert not any(message.is_serious() or words in message.msg for message in check_settings())
    setattr(settings, name, value)
    assert [m.is_serious() for m in check_settings() if words in m.msg] == [serious]


@pytest.mark.parametrize(
    ("name", "value", "read"),
    [
        ("SCENEMARK_URL", "labels.example.org", environment.site),
        ("SCENEMARK_URL", "https://example.org/labels", environment.site),
        ("SCENEMARK_URL", "https://example.org:port", environment.site),
        ("DATABASE_URL", "mysql://ann:hunter2@db/x", environment.database),
        ("DATABASE_URL", "postgres://ann:hunter2/x@db/x", environment.database),
        ("SCENEMARK_SMTP_URL", "ann:hunter2@mail", environment.mail),
        ("SIZE", "1 GB", lambda: environment.number("SIZE", 1)),
    ],
)
def test_unusable_text_is_refused_by_name_without_its_password(monkeypatch, name, value, read):
    monkeypatch.setenv(name, value)
    with pytest.raises(ImproperlyConfigured, match=name) as refusal:
        read()
    assert "hunter2" not in str(refusal.value)
