from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client

from annotator.accounts import throttling
from annotator.accounts.models import Attempt, Token, User
from annotator.administration.people import invite

RIGHT = "the first password"


def sign_in(name, password, address="127.0.0.1", **more):
    body = {"username": name, "password": password, **more}
    return Client().post("/signin", body, REMOTE_ADDR=address)


@pytest.mark.parametrize("name", ["Émile", "émile", "ÉMILE", " e\u0301mile "])
def test_a_name_works_in_any_letter_case(emile, name):
    assert sign_in(name, RIGHT).status_code == 302


def test_a_name_is_taken_in_every_letter_case(emile, project, client):
    link = invite(project, "annotator", by=None)[1]
    page = client.post(link, {"username": "éMILE", "password1": RIGHT, "password2": RIGHT})
    assert "Someone has that name" in page.text
    assert User.objects.count() == 1


def test_a_wrong_name_and_a_wrong_password_look_the_same(emile):
    for page in sign_in("Émile", "wrong"), sign_in("nobody", "wrong"):
        assert "That name and password do not match." in page.text


def test_guessing_is_stopped_for_a_while_at_that_address_alone(emile):
    for name in ["Émile", "émile"] * 5:
        assert sign_in(name, "guess").status_code == 200
    refused = sign_in("Émile", RIGHT)
    assert refused.status_code == 429 and "Too many attempts" in refused.text
    Attempt.objects.update(at=F("at") - timedelta(minutes=14))
    assert sign_in("Émile", RIGHT).status_code == 429
    Attempt.objects.update(at=F("at") - timedelta(minutes=2))
    assert sign_in("Émile", RIGHT).status_code == 302

    for _ in range(30):
        sign_in("Émile", "guess", "127.0.0.2")
    assert sign_in("Émile", RIGHT).status_code == 302


def test_spreading_guesses_over_addresses_or_names_is_stopped_too(emile, monkeypatch):
    monkeypatch.setattr(throttling, "PER_NAME", 3)
    monkeypatch.setattr(throttling, "PER_ADDRESS", 3)
    by_address = [sign_in("Émile", "guess", f"127.0.1.{n}").status_code for n in range(4)]
    by_name = [sign_in(f"name{n}", "guess").status_code for n in range(4)]
    assert by_address == by_name == [200, 200, 200, 429]


def test_signing_in_often_is_not_guessing(emile):
    assert {sign_in("Émile", RIGHT).status_code for _ in range(12)} == {302}


def test_next_stays_on_this_site(emile):
    assert sign_in("Émile", RIGHT, next="/p/movies").url == "/p/movies"
    assert sign_in("Émile", RIGHT, next="https://elsewhere.example/").url == "/"


def test_a_token_is_stored_hashed_and_can_be_revoked(ann, client):
    made = ann.post("/api/tokens", {"name": "script"}).json()
    assert made["secret"] not in str(Token.objects.values()) + ann.get("/api/tokens").text
    header = {"Authorization": f"Token {made['secret']}"}
    assert client.get("/api/me", headers=header).json()["name"] == "ann"
    assert ann.delete(f"/api/tokens/{made['id']}").status_code == 204
    assert client.get("/api/me", headers=header).status_code == 401
