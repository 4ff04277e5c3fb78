import re
from email import message_from_bytes, policy
from queue import Queue

import pytest
from aiosmtpd.controller import Controller
from django.test import Client

from annotator.accounts.passwords import password_link
from annotator.core import environment
from tests.services import free_port

OLD, NEW = "the first password", "a second password"
TWICE = {"new_password1": NEW, "new_password2": NEW}


@pytest.fixture
def inbox(settings, monkeypatch):
    """A real mail server on loopback."""
    letters = Queue()

    class Handler:
        async def handle_DATA(self, server, session, envelope):
            letters.put(message_from_bytes(envelope.content, policy=policy.default))
            return "250 OK"

    server = Controller(Handler(), "127.0.0.1", free_port(), ready_timeout=60)
    server.start()
    monkeypatch.setenv("SCENEMARK_SMTP_URL", f"smtp://127.0.0.1:{server.port}")
    for name, value in environment.mail().items():
        setattr(settings, name, value)
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    yield letters
    server.stop()


def follow(link):
    browser = Client()
    browser.post(browser.get(link).url, TWICE)
    return browser


def test_a_link_sets_the_password_once(emile, client):
    link = password_link(emile)
    assert follow(link).get("/api/me").json()["name"] == "Émile"
    assert client.login(username="Émile", password=NEW)
    spent = Client().get(link)
    assert spent.status_code == 404 and "has been used" in spent.text


def test_changing_a_password_needs_the_old_one_and_ends_other_sessions(emile, client):
    elsewhere = Client()
    for browser in client, elsewhere:
        browser.force_login(emile)
    assert "not your present" in client.post("/password", {"old_password": "?", **TWICE}).text
    weak = {"old_password": OLD, "new_password1": "password", "new_password2": "password"}
    assert "too common" in client.post("/password", weak).text
    assert "Password changed" in client.post("/password", {"old_password": OLD, **TWICE}).text
    assert (client.get("/api/me").status_code, elsewhere.get("/api/me").status_code) == (200, 401)
    assert Client().login(username="Émile", password=NEW)


def test_an_open_session_cannot_be_used_to_guess_the_password(emile, client):
    client.force_login(emile)
    tries = [client.post("/password", {"old_password": n, **TWICE}) for n in range(11)]
    assert [page.status_code for page in tries] == [200] * 10 + [429]


def test_with_no_mail_server_the_page_says_whom_to_ask(db, client):
    assert "on the People page" in client.get("/password/forgotten").text


def test_a_forgotten_password_is_reset_by_mail(emile, client, inbox):
    client.force_login(emile)
    client.post("/email", {"old_password": OLD, "email": "new@example.org"})
    client.post("/email", {"old_password": "wrong", "email": "thief@example.org"})
    unknown, known = (
        Client().post("/password/forgotten", {"email": email})
        for email in ("thief@example.org", "New@Example.org")
    )
    assert unknown.text == known.text
    letter = inbox.get(timeout=60)
    assert letter["To"] == "new@example.org" and inbox.empty()
    [link] = re.findall(r"http\S+", letter.get_content())
    assert follow(link).get("/api/me").json()["name"] == "Émile"
