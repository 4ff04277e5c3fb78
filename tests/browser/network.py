"""Stand between a page and the server."""

PROBE = "/static/icon.svg?intercepted"


def intercept(page, pattern, handler=lambda route: route.abort(), **options):
    """`page.route`, and then a wait until it holds: Chromium can let the next request through."""
    page.route(pattern, handler, **options)
    page.route(lambda url: url.endswith(PROBE), lambda route: route.fulfill(status=204))
    while page.evaluate("async (url) => (await fetch(url)).status", PROBE) != 204:
        pass
