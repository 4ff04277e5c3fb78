"""The product's own settings, on a throwaway data folder."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

for _name in [name for name in os.environ if name.startswith("SCENEMARK_")]:
    del os.environ[_name]
os.environ["SCENEMARK_HOME"] = tempfile.mkdtemp(prefix="scenemark-test-")
os.environ["SCENEMARK_PARSER"] = "none"
os.environ["SCENEMARK_STARTER"] = "off"  # or every movie project would have a worker build it
# A few sentences stand in for the starter's thousands.
os.environ["SCENEMARK_STARTER_SENTENCES"] = str(Path(__file__).parent / "starter")
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps an event loop in this thread
for _name in ("DATABASE_URL", "REDIS_URL"):
    # Only TEST_* addresses count, so that tests never touch a real installation's services.
    os.environ[_name] = os.environ.get(f"TEST_{_name}", "")
atexit.register(shutil.rmtree, os.environ["SCENEMARK_HOME"], ignore_errors=True)

from annotator.settings import *  # noqa: E402, F403
from annotator.settings import DATABASES  # noqa: E402

_database = DATABASES["default"]
_on_sqlite = not os.environ["DATABASE_URL"]
# A file, not memory: threads and worker processes share it.
_database["TEST"] = {"NAME": _database["NAME"] if _on_sqlite else f"scenemark_test_{os.getpid()}"}
_database["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
