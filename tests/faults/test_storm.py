import json
import subprocess
import sys

import pytest

from tests import services

WHY = "PostgreSQL and Redis are not installed."
on_services = pytest.param([], marks=pytest.mark.skipif(not services.installed(), reason=WHY))


@pytest.mark.parametrize("where", [on_services, ["--embedded"]], ids=["services", "embedded"])
def test_nothing_acknowledged_is_lost_or_doubled(pytestconfig, where):
    short = ["--people", "10", "--submits", "400", "--rounds", "1", "--hurry", "--no-models"]
    command = [sys.executable, "-m", "tests.faults.storm", *short, *where]
    done = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr[-5000:]
    report = json.loads(done.stdout)
    assert report["acknowledged"] > 300 and report["retries"] and report["late answers"]
    assert report["corrections"] and report["link_answers"]
    assert report["job_errors"] == [] and "status 500" not in report
