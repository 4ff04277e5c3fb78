"""The real server behind two real nginx proxies: one that ends TLS, and a plain one."""

import json
import signal
import sys

import pytest
from django.conf import global_settings
from requests.adapters import HTTPAdapter

from annotator.accounts.models import User
from tests import services
from tests.faults.site import Server, session

CONFIGURATION = """
daemon off; master_process off; pid pid; events {{}}
http {{
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    proxy_set_header Host $http_host;
    proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
    proxy_set_header X-Forwarded-Proto $scheme;
    server {{
        listen 127.0.0.1:{outer} ssl;
        ssl_certificate certificate; ssl_certificate_key key;
        location / {{ proxy_pass http://127.0.0.1:{inner}; }}
    }}
    server {{
        listen 127.0.0.1:{inner};
        location / {{ proxy_pass http://127.0.0.1:{server}; }}
    }}
}}
"""


class Nginx(services.Service):
    crash_signal = signal.SIGTERM

    def __init__(self, server_port):
        self.server_port = server_port

    def prepare(self):
        self.make_certificate()
        ports = {"outer": self.port, "inner": services.free_port(), "server": self.server_port}
        (self.folder / "nginx.conf").write_text(CONFIGURATION.format(**ports))

    def command(self):
        return ["nginx", "-e", "stderr", "-p", self.folder, "-c", "nginx.conf"]


class FromElsewhere(HTTPAdapter):
    """Calls from a loopback address that is not the proxies'."""

    def init_poolmanager(self, *arguments, **options):
        super().init_poolmanager(*arguments, source_address=("127.0.0.9", 0), **options)


@pytest.mark.skipif(
    sys.platform != "linux" or not services.program("nginx"), reason="needs nginx on Linux"
)
def test_signing_in_behind_a_tls_balancer_and_a_proxy(shared_database, tmp_path, settings):
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS  # those of the server
    User.objects.create_user("ann", password="a long password")
    with (tmp_path / "log").open("w") as log:
        server = Server("--no-workers", "--processes", 1, log=log)
        with Nginx(server.port) as nginx, session() as browser:
            site = f"https://127.0.0.1:{nginx.port}"
            given = {"SCENEMARK_URL": site, "SCENEMARK_PROXY_COUNT": "2", "SCENEMARK_LOG": "json"}
            server.environment |= given
            browser.verify = str(nginx.folder / "certificate")
            browser.mount(site, FromElsewhere())
            browser.headers.update({"Origin": site, "X-Forwarded-For": "127.0.0.66"})  # a lie
            with server:
                assert browser.get(f"{site}/signin", allow_redirects=False).status_code == 200
                form = {"username": "ann", "password": "a long password"}
                form["csrfmiddlewaretoken"] = browser.cookies["csrftoken"]
                browser.post(f"{site}/signin", form, allow_redirects=False)
                assert browser.get(f"{site}/api/me").json()["name"] == "ann"
                added_to = {"X-Forwarded-Proto": "https, https"}
                assert server.get("/signin", headers=added_to).status_code == 200
    lines = (tmp_path / "log").read_text().splitlines()
    assert next(json.loads(line) for line in lines if '"/api/me"' in line)["address"] == "127.0.0.9"
