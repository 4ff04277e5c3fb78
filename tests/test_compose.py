"""What Compose itself makes of our file. `config` needs no Docker engine."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
COMPOSE = shutil.which("docker-compose")
OURS = ("web", "light", "model", "gpu")


@pytest.fixture
def configured(tmp_path):
    if not COMPOSE or b"version 1." in subprocess.check_output([COMPOSE, "version"]):
        pytest.skip("needs docker-compose, version 2 or later")

    def services(**given):
        shutil.copy(ROOT / "docker/compose.yaml", tmp_path)
        given |= {"POSTGRES_PASSWORD": "password", "SCENEMARK_SECRET_KEY": "key"}
        (tmp_path / ".env").write_text("".join(f"{k}={v}\n" for k, v in given.items()))
        bare = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
        command = [COMPOSE, "config", "--format", "json"]
        return json.loads(subprocess.check_output(command, cwd=tmp_path, env=bare))["services"]

    return services


def test_the_defaults(configured):
    services = configured()
    web = services["web"]
    assert web["environment"]["DATABASE_URL"] == "postgres://scenemark@postgres/scenemark"
    assert web["environment"]["SCENEMARK_PROXY"] == "*"
    assert "gpu" not in services and services["model"]["deploy"]["replicas"] == 1
    assert not web["build"].get("args")  # an empty one would replace the Dockerfile's default


def test_every_documented_setting_reaches_every_service(configured):
    names = re.findall(r"`(SCENEMARK_\w+[A-Z])`", (ROOT / "docs/deployment.md").read_text())
    given = {name: name.lower() for name in (*names, "DATABASE_URL", "REDIS_URL")}
    given |= {"SCENEMARK_SECRET_KEY": "key"}
    assert {"SCENEMARK_STARTER", "SCENEMARK_RETRAIN_MINUTES", "SCENEMARK_LLM_KEY"} <= set(given)
    services = configured(**given, COMPOSE_PROFILES="gpu", MODEL_WORKERS=0, TORCH_INDEX="mirror")
    for name in OURS:
        assert given.items() <= services[name]["environment"].items()
    assert services["model"]["deploy"]["replicas"] == 0
    assert services["web"]["build"]["args"] == {"TORCH_INDEX": "mirror"}
