"""The real `scenemark serve`."""

import json
import signal

from click.testing import CliRunner
from prometheus_client.parser import text_string_to_metric_families

from annotator.commands import main
from tests.faults.site import Server
from tests.services import is_running, until

TOKEN = "0123456789abcdef" * 2
SITE = "https://labels.example.org"


def test_metrics_are_off_by_default_and_readiness_names_what_is_missing(db, client):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    ready = client.get("/readyz")
    parts = {"database": True, "broker": True, "storage": True, "workers": False}
    assert (ready.status_code, ready.json()) == (200, {"status": "degraded", **parts})


def test_two_web_processes_behind_a_proxy_and_ctrl_c(shared_database, tmp_path):
    given = {"SCENEMARK_URL": SITE, "SCENEMARK_METRICS_TOKEN": TOKEN, "SCENEMARK_LOG": "json"}
    proxied = {"Host": "labels.example.org", "X-Forwarded-For": "127.0.0.9"}
    with (tmp_path / "log").open("w") as log, Server("--processes", 2, log=log, **given) as server:
        until(lambda: server.get("/readyz").json()["status"] == "ok")
        page = server.get("/signin", headers=proxied)
        assert page.status_code == 200 and "Secure" in page.headers["Set-Cookie"]
        assert "max-age" in page.headers["Strict-Transport-Security"]
        for _ in range(20):
            server.get("/join/a-secret")

        assert server.get("/metrics").status_code == 401
        text = server.get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"}).text
        samples = [s for family in text_string_to_metric_families(text) for s in family.samples]
        counts = {s.labels["route"]: s.value for s in samples if s.name.endswith("seconds_count")}
        assert counts == {"/signin": 1, "/join/<slug:secret>": 20}
        assert [s.value for s in samples if s.name == "scenemark_workers"] == [1, 1]

        assert CliRunner().invoke(main, ["worker", "--check"]).exit_code == 0
        family = [process.pid for process in server.family()]
        assert len(family) == 5  # two for the web, two workers, and one that tries sentences
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 0
        assert not any(map(is_running, family))

    assert "No worker" in CliRunner().invoke(main, ["worker", "--check"]).output
    printed = (tmp_path / "log").read_text()
    assert "Traceback" not in printed and "a-secret" not in printed
    first = next(json.loads(line) for line in printed.splitlines() if '"/signin"' in line)
    assert (first["level"], first["status"], first["address"]) == ("INFO", 200, "127.0.0.9")
