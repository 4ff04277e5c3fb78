import subprocess

import pytest

PASSWORD, NEW = "a long passphrase", "another long passphrase"


@pytest.mark.parametrize(
    ("path", "form", "heading"),
    [
        (
            "/password",
            {"old_password": PASSWORD, "new_password1": NEW, "new_password2": NEW},
            "Password changed",
        ),
        ("/email", {"old_password": PASSWORD, "email": "ann@example.org"}, "Email address saved"),
        ("/password/forgotten", {"email": "nobody@example.org"}, "Check your mail"),
    ],
)
def test_success_looks_like_success(ann, client, settings, path, form, heading):
    settings.EMAIL_HOST = "127.0.0.1"
    ann.user.set_password(PASSWORD)
    ann.user.save()
    client.force_login(ann.user)
    page = client.post(path, form).text
    assert f"<h1>{heading}</h1>" in page and "did not work" not in page


def test_advice_is_not_headed_as_a_failure(ann, client):
    client.force_login(ann.user)
    for path in "/password", "/password/forgotten":
        assert "did not work" not in client.get(path).text


def test_the_command_that_admins_are_told_runs_with_nothing_on_the_path(admin, ann):
    command = admin.get("/api/me").json().get("command", "scenemark")
    ran = subprocess.run(f"{command} --help", shell=True, env={"PATH": ""}, capture_output=True)
    assert b"Usage: scenemark" in ran.stdout, ran.stderr
    assert str(ann.get("/api/me").json()["command"]) == ""  # the server's paths are for admins
