"""Keep the memory that a training step frees, for the next step."""

import ctypes
import platform

M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4  # glibc's names for the settings of malloc


def keep_freed_memory() -> None:
    """glibc would return large blocks, and faulting them in takes up to a sixth of a step."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(M_TRIM_THRESHOLD, -1)
        libc.mallopt(M_MMAP_MAX, 0)
