import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from annotator.jobs.kinds import job_kind
from annotator.jobs.models import JobQueue


@job_kind("echo", JobQueue.LIGHT)
def echo(run):
    return {**run.arguments, "nice": os.nice(0)}


@job_kind("linger", JobQueue.MODEL)
def linger(run):
    """Starts a helper and never looks up. A second attempt ends at once."""
    if run.job.attempt == 1:
        helper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        try:
            run.progress(0.5, f"{os.getppid()} {os.getpid()} {helper.pid}")
            time.sleep(600)
        finally:
            Path(run.arguments["tidied"]).touch()
    return {}


@job_kind("die", JobQueue.LIGHT)
def die(run):
    os.kill(os.getpid(), signal.SIGKILL)
