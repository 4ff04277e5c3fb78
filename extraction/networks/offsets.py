"""Where words stand in relation to a trigger."""

import torch
from torch import Tensor


def offsets(size: int, first: Tensor, last: Tensor, reach: int) -> Tensor:
    """Each position's distance from a span, from 0 (far before) to 2 * reach: [t] -> [t, size]."""
    positions = torch.arange(size, device=first.device)
    before = (positions - first[:, None]).clamp(-reach, 0)
    return before + (positions - last[:, None]).clamp(0, reach) + reach
