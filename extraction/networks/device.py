"""Choose the device and the floating-point precision."""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

from extraction.errors import InputError
from extraction.networks.gpus import listed_gpus, try_gpu

logger = logging.getLogger(__name__)


@cache
def best_device() -> torch.device:
    """The first GPU that works, of all or of the one that SCENEMARK_DEVICE names, or the CPU."""
    named = os.environ.get("SCENEMARK_DEVICE", "")
    if not re.fullmatch(r"|cpu|mps|cuda:\d+", named):
        raise InputError(f"SCENEMARK_DEVICE must be cpu, mps or cuda:N, not {named!r}.")
    if named == "cpu":
        return torch.device("cpu")
    for gpu in map(try_gpu, [named] if named else listed_gpus()):
        if gpu.fault:
            logger.warning("%s cannot be used: %s", gpu.name, gpu.fault)
            continue
        if (device := torch.device(gpu.device)).type == "cuda":
            torch.cuda.set_device(device)  # or other libraries would take memory on the first
        return device
    return torch.device("cpu")


@cache
def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware supports bfloat16. Emulated, it is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def precision(device: torch.device) -> torch.dtype:
    return torch.bfloat16 if has_bfloat16(device) else torch.float32


def kernels(device: torch.device) -> AbstractContextManager[object]:
    """Choose the attention kernels that are fastest for our batches."""
    if has_bfloat16(device) and device.type == "cuda":
        # cuDNN's kernel is planned anew for each shape, and few batches share one.
        return sdpa_kernel([SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH])
    if has_bfloat16(device) and torch.is_grad_enabled():
        # In bfloat16, the fused kernel's backward pass costs as much as all the rest.
        return sdpa_kernel(SDPBackend.MATH)
    return nullcontext()


@contextmanager
def mixed_precision(device: torch.device) -> Iterator[None]:
    """Compute in bfloat16 where the hardware supports it, and in float32 elsewhere."""
    casting = torch.autocast(device.type, torch.bfloat16) if has_bfloat16(device) else nullcontext()
    with casting, kernels(device):
        yield
