import os
import subprocess
import sys

import pytest

from tests.annotator.administration.oidc_provider import issuer  # noqa: F401


@pytest.fixture
def elsewhere(tmp_path, pytestconfig):
    """Run `scenemark` on an installation of its own in `tmp_path / "home"`, by default SQLite."""

    def command(*arguments):
        return [sys.executable, "-m", "annotator.commands", *map(str, arguments)]

    def environment(later=False, **more):
        return os.environ | {
            "DJANGO_SETTINGS_MODULE": "tests.probes.settings" if later else "annotator.settings",
            "PYTHONPATH": str(pytestconfig.rootpath),
            "SCENEMARK_HOME": str(tmp_path / "home"),
            "DATABASE_URL": "",
            **more,
        }

    def run(*arguments, code=0, **given):
        env = environment(**given)
        done = subprocess.run(command(*arguments), env=env, capture_output=True, text=True)
        assert done.returncode == code and "Traceback" not in done.stderr, done.stderr
        return done.stdout + done.stderr

    run.command, run.environment = command, environment
    return run


@pytest.fixture
def change(project, admin):
    """`change("rename_type", "Fight", to="Brawl")` returns what the preview said it would touch."""

    def apply(action, name, **more):
        edit = {"action": action, "name": name, **more}
        impact = admin.post(f"{admin.base}/schema/preview", edit)
        response = admin.post(f"{admin.base}/schema/changes", edit)
        assert response.status_code == 201, response.content
        project.refresh_from_db()
        return impact.json()

    return apply
