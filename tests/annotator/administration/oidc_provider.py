"""A small OpenID Connect provider on loopback, which can be told to sign false claims."""

import secrets
import threading
import time
from urllib.parse import urlencode

import flask
import pytest
from authlib.oauth2.rfc7636 import create_s256_code_challenge
from joserfc import jwt
from joserfc.jwk import KeySet, RSAKey
from werkzeug.serving import make_server


@pytest.fixture(scope="module")
def issuer():
    app, asked = flask.Flask(__name__), {}
    key, forged = (RSAKey.generate_key(2048, {"kid": "one"}) for _ in range(2))
    server = make_server("127.0.0.1", 0, app, threaded=True)
    url = f"http://127.0.0.1:{server.port}"

    @app.get("/.well-known/openid-configuration")
    @app.get("/<path:kind>/.well-known/openid-configuration")
    def describe(kind=""):
        paths = {"authorization_endpoint": "ask", "token_endpoint": "token", "jwks_uri": "keys"}
        usual = {"issuer": url, **{name: f"{url}/{path}" for name, path in paths.items()}}
        post = {"token_endpoint": f"{url}/token?post"}
        methods = "token_endpoint_auth_methods_supported"
        kinds = {
            "": {},
            "common/v2.0": {"issuer": url + "/{tenantid}/v2.0"},  # as Microsoft Entra answers
            "campus.example/v2.0": {"issuer": f"{url}/campus-id/v2.0"},
            "post-only": {**post, methods: ["client_secret_post"]},
            "post-for-us": {**post, methods: ["client_secret_post", "client_secret_basic"]},
            "elsewhere": {"issuer": "https://x.example"},
        }
        return usual | kinds[kind] if kind in kinds else flask.abort(404)

    @app.get("/keys")
    def keys():
        return KeySet([key]).as_dict(private=False)

    @app.post("/ask")
    def ask():
        query, code = flask.request.args, secrets.token_hex()
        asked[code] = query, flask.request.json
        answer = {"code": code} if flask.request.json else {"error": "access_denied"}
        answer["state"] = query["state"]
        return flask.redirect(f"{query['redirect_uri']}?{urlencode(answer)}")

    @app.post("/token")
    def token():
        query, chosen = asked.pop(flask.request.form["code"])
        verifier, now = flask.request.form["code_verifier"], int(time.time())
        assert create_s256_code_challenge(verifier) == query["code_challenge"]
        sent = flask.request.form if "post" in flask.request.args else flask.request.authorization
        if "secret" not in (sent.get("client_secret"), sent.get("password")):
            return {"error": "invalid_client"}, 401
        claims = {"iss": url, "aud": query["client_id"], "nonce": query["nonce"], "iat": now}
        claims |= {"exp": now + 600, "email": chosen["sub"], **chosen}
        signed = jwt.encode({"alg": "RS256"}, claims, forged if "forged" in chosen else key)
        return {"access_token": "unused", "token_type": "Bearer", "id_token": signed}

    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield url
    server.shutdown()
