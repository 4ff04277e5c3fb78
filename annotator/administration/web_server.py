"""The web server. Run as a module, it is an extra process that shares its parent's socket."""

import gc
import resource
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.db import connection
from django.urls import get_resolver
from waitress.server import create_server

from annotator.administration.request_threads import Relay
from annotator.jobs.processes import interrupt_main_thread, when_told_to_stop

THREADS = 4
CONNECTIONS = 1000  # a browser keeps up to six open
# How long a busy thread keeps the others waiting, which a request does again after each query.
SWITCH_SECONDS = 0.0005


def prepare_server(listener: socket.socket) -> Callable[[], None]:
    """Load everything. The function returned serves until a KeyboardInterrupt."""
    from annotator.wsgi import application

    get_resolver().check()  # imports the views, which the first request would otherwise wait for
    gc.freeze()
    sys.setswitchinterval(SWITCH_SECONDS)
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError):  # the hard limit is lower
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 4 * CONNECTIONS), hard))
    proxy: dict[str, Any] = {
        "trusted_proxy": settings.PROXY,
        "trusted_proxy_count": settings.PROXY_COUNT,
        "trusted_proxy_headers": "x-forwarded-for",
    }
    server = create_server(
        application,
        sockets=[listener],
        threads=THREADS,
        # PostgreSQL works while a thread waits for it, so there the threads do better at once.
        _dispatcher=Relay(THREADS) if connection.vendor == "sqlite" else None,  # type: ignore[arg-type]
        connection_limit=CONNECTIONS,
        asyncore_use_poll=True,
        ident="",
        # With an https address, whatever arrives here has come through the proxy that ends TLS.
        # X-Forwarded-Proto is ignored: a second proxy overwrites it with "http", or adds to it.
        url_scheme="https" if settings.HTTPS else "http",
        # Somewhat larger bodies are read, so that their sender can be told the limit.
        max_request_body_size=2 * settings.MAX_UPLOAD_MB * 2**20,
        **(proxy if settings.PROXY else {}),
    )
    return server.run


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        when_told_to_stop(interrupt_main_thread)
        prepare_server(socket.socket(fileno=int(sys.argv[1])))()
