import os
import subprocess
import sys

import pytest


@pytest.fixture
def elsewhere(tmp_path, pytestconfig):
    """Run `scenemark` on an installation of its own in `tmp_path / "home"`, by default SQLite."""

    def run(*arguments, code=0, later=False, **more):
        given = {
            "DJANGO_SETTINGS_MODULE": "tests.probes.settings" if later else "annotator.settings",
            "PYTHONPATH": str(pytestconfig.rootpath),
            "SCENEMARK_HOME": str(tmp_path / "home"),
            "DATABASE_URL": "",
            **more,
        }
        command = [sys.executable, "-m", "annotator", *map(str, arguments)]
        done = subprocess.run(command, env=os.environ | given, capture_output=True, text=True)
        assert done.returncode == code and "Traceback" not in done.stderr, done.stderr
        return done.stdout + done.stderr

    return run
