"""Find the GPUs, and prove each by computing on it. Run as a module, it prints them as JSON.

torch may list a card for which it has no kernels, and then fails at the first real work.
"""

import json
import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from shutil import which

import torch
from torch import Tensor
from torch.nn import functional

from extraction.errors import first_line


@dataclass(frozen=True)
class Gpu:
    device: str  # as torch names it
    name: str
    identity: str  # the same in every process and container that sees this card
    fault: str = ""  # why it cannot be used


def listed_gpus() -> list[str]:
    """The devices that are worth trying. A card that torch cannot see is listed, to say why."""
    if count := torch.cuda.device_count():
        return [f"cuda:{index}" for index in range(count)]
    if torch.backends.mps.is_available():
        return ["mps"]
    return ["cuda:0"] if which("nvidia-smi") and Path("/dev/nvidiactl").exists() else []


def try_gpu(device: str) -> Gpu:
    name, identity = "Apple GPU" if device == "mps" else f"GPU {device}", device
    try:
        if device != "mps":
            card = torch.cuda.get_device_properties(device)
            name, identity = card.name, str(card.uuid)
        prove(torch.device(device))
    except Exception as error:  # drivers and builds fail with errors of several classes
        return Gpu(device, name, identity, first_line(error))
    return Gpu(device, name, identity)


def prove(device: torch.device) -> None:
    """Raise unless the kinds of kernel that a network uses give the CPU's results there."""
    found, expected = _gradient(device).cpu(), _gradient(torch.device("cpu"))
    if not torch.allclose(found, expected, rtol=0.02, atol=0.02):
        raise RuntimeError("its results differ from the CPU's")


@torch.inference_mode(False)
@torch.enable_grad()
def _gradient(device: torch.device) -> Tensor:
    table = torch.arange(256.0).square().sin().view(16, 16).to(device).requires_grad_()
    ids = torch.arange(16, device=device).view(2, 8)
    states = functional.layer_norm(functional.embedding(ids, table) @ table, (16,))[:, None]
    mixed = functional.scaled_dot_product_attention(
        states, states, states, (ids % 8 < 6)[:, None, None]
    )
    spans = functional.gelu(mixed[:, 0]).unfold(1, 3, 1).cumsum(-1)
    totals = table[0].index_put((ids[0] // 2,), spans.sum((0, 1, 3))[:8], accumulate=True)
    return torch.autograd.grad(totals.sum() / 16, table)[0]


if __name__ == "__main__":
    print(json.dumps([asdict(try_gpu(device)) for device in sys.argv[1:] or listed_gpus()]))
