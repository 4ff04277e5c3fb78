"""The broker and /readyz against a real Redis that speaks TLS with a self-signed certificate."""

import pytest
import redis

from annotator.jobs import broker
from annotator.jobs.models import Job
from tests import services

pytestmark = pytest.mark.skipif(not services.installed(), reason="needs Redis")


class TlsRedis(services.Redis):
    prepare = services.Service.make_certificate
    answers = services.Service.answers

    def command(self):
        tls = "--tls-cert-file certificate --tls-key-file key --tls-auth-clients no --port 0"
        return [*super().command(), *tls.split(), "--tls-port", self.port]


@pytest.fixture(scope="module")
def server():
    with TlsRedis() as server:
        yield server


@pytest.mark.parametrize(
    ("host", "query", "trusted"),
    [
        ("127.0.0.1", "", False),
        ("127.0.0.1", "?ssl_ca_certs={certificate}", True),
        ("localhost", "?ssl_ca_certs={certificate}", False),  # not the certificate's name
        ("127.0.0.1", "?ssl_cert_reqs=none", True),
        ("127.0.0.1", "?ssl_cert_reqs=CERT_NONE", True),
    ],
)
def test_the_broker_and_readyz_verify_the_certificate_alike(
    db, client, settings, request, server, host, query, trusted
):
    query = query.format(certificate=server.folder / "certificate")
    settings.REDIS_URL = f"rediss://{host}:{server.port}/0{query}"
    broker.celery_app.cache_clear()
    request.addfinalizer(broker.celery_app.cache_clear)
    request.addfinalizer(broker.prepare_broker.cache_clear)
    with redis.Redis("127.0.0.1", server.port, ssl=True, ssl_cert_reqs="none") as inside:
        inside.flushall()
        broker.send(Job(pk=1, queue="light"))
        sent = bool(inside.llen("light"))
    assert (sent, client.get("/readyz").json()["broker"]) == (trusted, trusted)
