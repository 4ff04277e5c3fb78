"""`./run` on machines that the pinned versions do and do not cover."""

import platform
import runpy
import sys
from pathlib import Path

import pytest

RUN = runpy.run_path(str(Path(__file__).parent.parent / "run"))


@pytest.mark.parametrize(
    ("system", "machine", "version", "python", "said"),
    [
        ("Linux", "x86_64", "2.28", (3, 11, 0), ""),
        ("Linux", "aarch64", "2.41", (3, 14, 9), ""),
        ("Darwin", "arm64", "14.0", (3, 13, 1), ""),
        ("Darwin", "arm64", "26.1", (3, 13, 1), ""),
        ("Darwin", "arm64", "13.7.1", (3, 13, 1), "this is macOS 13.7.1"),
        ("Darwin", "x86_64", "15.1", (3, 13, 1), "Intel Macs"),
        ("Linux", "x86_64", "2.36", (3, 15, 0), "this is 3.15"),
        ("Linux", "x86_64", "2.36", (3, 9, 6), "this is 3.9"),
        ("Linux", "x86_64", "2.17", (3, 12, 0), "glibc 2.28"),
        ("Linux", "x86_64", "", (3, 12, 0), "glibc 2.28"),
        ("Linux", "armv7l", "2.36", (3, 12, 0), "armv7l"),
        ("Windows", "AMD64", "", (3, 12, 0), "this is Windows"),
    ],
)
def test_an_unsupported_machine_is_told_why(monkeypatch, system, machine, version, python, said):
    with monkeypatch.context() as patch:
        patch.setattr(platform, "system", lambda: system)
        patch.setattr(platform, "machine", lambda: machine)
        patch.setattr(platform, "mac_ver", lambda: (version, (), machine))
        patch.setattr(platform, "libc_ver", lambda: ("glibc" if version else "", version))
        patch.setattr(sys, "version_info", python)
        need = RUN["unsupported"]()
    assert (said in need and "\n" not in need) if said else not need
