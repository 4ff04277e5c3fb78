"""How a worker chooses its device. A short program stands in for the test of the cards."""

import json
import os
import sys

import pytest

from annotator.jobs import devices
from annotator.jobs.lifecycle import report_in


def card(number, fault=""):
    return {"device": f"cuda:{number}", "name": "T4", "identity": f"id{number}", "fault": fault}


@pytest.fixture
def start(monkeypatch):
    """Start a worker on a machine whose test runs this code. Return its device, and its jobs'."""
    monkeypatch.setattr(devices, "_may_have_gpu", lambda: True)

    def start(code):
        monkeypatch.setenv(devices.SETTING, "")
        monkeypatch.setattr(devices, "PROBE", [sys.executable, "-Sc", code])
        return devices.claim_device(), os.environ[devices.SETTING]

    return start


def test_workers_share_out_the_cards_that_work(start):
    code = f"print({json.dumps([card(0), card(1, 'no kernel image'), card(2)])!r})"
    workers = [start(code) for _ in range(3)]
    assert [chosen for _, chosen in workers] == ["cuda:0", "cuda:2", "cuda:0"]
    assert workers[1][0].name == "T4 (cuda:2)"
    workers[1][0].seat.release()  # as when it dies
    assert start(code)[1] == "cuda:2"


@pytest.mark.parametrize(
    ("code", "why"),
    [
        (f"print({json.dumps([card(0, 'no kernel image')])!r})", "T4 cannot be used: no kernel"),
        ("import os; os._exit(139)", "its test crashed (exit status 139)"),
    ],
)
def test_it_falls_back_to_the_cpu_and_the_dashboard_says_why(start, admin, project, code, why):
    device, chosen = start(code)
    report_in("worker", "model", device.name, device.fault)
    [shown] = admin.get(f"/api/projects/{project.slug}/dashboard").json()["workers"]
    assert chosen == devices.device_type(shown["device"]) == "cpu"
    assert why in shown["device_fault"]


def test_the_real_test_refuses_a_card_that_is_not_there(monkeypatch, pytestconfig):
    monkeypatch.setenv("PYTHONPATH", str(pytestconfig.rootpath))
    monkeypatch.setenv(devices.SETTING, "cuda:99")
    assert devices.claim_device().fault.startswith("GPU cuda:99 cannot be used: ")
    assert os.environ[devices.SETTING] == "cpu"
