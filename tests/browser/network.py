"""Stand between a page and the server."""

import socket
from contextlib import contextmanager

PROBE = "/static/icon.svg?intercepted"


def intercept(page, pattern, handler=lambda route: route.abort(), **options):
    """`page.route`, and then a wait until it holds: Chromium can let the next request through."""
    page.route(pattern, handler, **options)
    page.route(lambda url: url.endswith(PROBE), lambda route: route.fulfill(status=204))
    while page.evaluate("async (url) => (await fetch(url)).status", PROBE) != 204:
        pass


@contextmanager
def hanging_once(page, pattern):
    """The next such request gets no reply, and the page's time limits pass ten times as fast."""
    page.evaluate("""() => {
        const timeout = AbortSignal.timeout;
        AbortSignal.timeout = (ms) => timeout.call(AbortSignal, ms / 10);
    }""")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/"
        intercept(page, pattern, lambda route: route.continue_(url=url), times=1)
        yield
    page.errors.clear()
