"""Choose the device for a worker's jobs: a GPU that works and is least shared, or the CPU."""

import json
import logging
import os
import subprocess
import sys
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from shutil import which

from django.conf import settings
from filelock import BaseFileLock, FileLock, Timeout

from annotator.core import environment

SETTING = "SCENEMARK_DEVICE"
# In another process, so that torch's memory is not held between jobs and a crash costs nothing.
PROBE = [sys.executable, "-P", "-m", "extraction.networks.gpus"]
PROBE_SECONDS = 120

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Device:
    name: str
    fault: str = ""  # why a GPU of this machine is not used
    seat: BaseFileLock | None = None  # on a GPU, held for as long as this object lives


def cpu(fault: str = "") -> Device:
    return Device(f"CPU, {os.cpu_count()} cores", fault)


def device_type(name: str) -> str:
    """torch's word for the device that a worker reported."""
    return "cpu" if name.startswith("CPU") else "mps" if name.startswith("Apple") else "cuda"


def claim_device() -> Device:
    """Choose a device, and name it in the environment that the jobs inherit."""
    named = environment.text(SETTING)
    if named == "cpu" or not (named or _may_have_gpu()):
        return cpu()
    gpus = _probe(named)
    faults = (f"{gpu['name']} cannot be used: {gpu['fault']}" for gpu in gpus if gpu["fault"])
    if fault := " ".join(f"{each.rstrip('.')}." for each in dict.fromkeys(faults)):
        logger.warning("%s", fault)
    if not (working := [gpu for gpu in gpus if not gpu["fault"]]):
        os.environ[SETTING] = "cpu"
        return cpu(fault)
    gpu, seat = _take_seat(working)
    os.environ[SETTING] = gpu["device"]
    return Device(f"{gpu['name']} ({gpu['device']})" if gpus[1:] else gpu["name"], fault, seat)


def _may_have_gpu() -> bool:
    """Most machines have none, and their workers are spared the loading of torch."""
    drivers = (Path("/dev", name).exists() for name in ("nvidiactl", "kfd", "dxg"))
    return sys.platform == "darwin" or bool(which("nvidia-smi")) or any(drivers)


def _probe(named: str) -> list[dict[str, str]]:
    command = [*PROBE, named] if named else PROBE
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=PROBE_SECONDS)
    except subprocess.TimeoutExpired:
        return [{"name": "The GPU", "fault": f"its test took more than {PROBE_SECONDS} seconds"}]
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2] or f"exit status {done.returncode}"
        return [{"name": "The GPU", "fault": f"its test crashed ({cause})"}]
    gpus: list[dict[str, str]] = json.loads(done.stdout.splitlines()[-1])
    return gpus


def _take_seat(gpus: list[dict[str, str]]) -> tuple[dict[str, str], BaseFileLock]:
    """Every card gets a first worker before any gets a second. A dead worker's seat is free."""
    for row in count():
        for gpu in gpus:
            path = settings.HOME / "locks" / f"gpu-{gpu['identity']}-{row}.lock"
            seat = FileLock(path, thread_local=False)
            try:
                seat.acquire(blocking=False)
            except Timeout:
                continue
            return gpu, seat
    raise AssertionError("the rows never end")
