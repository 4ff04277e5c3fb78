"""Choose the device and the floating-point precision."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@cache
def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware supports bfloat16. Emulated, it is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


@contextmanager
def mixed_precision(device: torch.device) -> Iterator[None]:
    """Compute in bfloat16 where the hardware supports it, and in float32 elsewhere."""
    with ExitStack() as modes:
        if has_bfloat16(device):
            modes.enter_context(torch.autocast(device.type, torch.bfloat16))
            if device.type == "cpu" and torch.is_grad_enabled():
                # In bfloat16, the fused kernel's backward pass costs as much as all the rest.
                modes.enter_context(sdpa_kernel(SDPBackend.MATH))
            elif device.type == "cuda":
                # cuDNN's kernel is planned anew for each shape, and few batches share one.
                modes.enter_context(sdpa_kernel([SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]))
        yield
