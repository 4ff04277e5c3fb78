"""The auxiliary loss of each module, and the factors that weigh them (MaskDGNets, Eq. 17-22).

Each loss predicts which event types a window holds. It may hold several, so each type is a yes or
no.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from extraction.networks.network import NEVER

FOCUS = 2
LEAST_FACTOR, MOST_FACTOR = 0.1, 2.0


class TypeHead(nn.Module):
    def __init__(self, width: int, types: int) -> None:
        super().__init__()
        self.by_type = nn.Parameter(torch.randn(types, width) * 0.2 * width**-0.5)
        self.bias = nn.Parameter(torch.tensor(-2.0))

    def forward(self, features: Tensor) -> Tensor:  # [b, k or 1, d] -> log-odds [b, k]
        return (features.float() * self.by_type).sum(-1) + self.bias


class SideLoss(nn.Module):
    """Cross-entropy with a `focus` of 0, and the focal loss (Lin et al., 2017) above it."""

    def __init__(self, focus: float) -> None:
        super().__init__()
        self.balance = nn.Parameter(torch.tensor(0.0))
        self.focus = focus

    def forward(self, logits: Tensor, gold: Tensor, weights: Tensor) -> Tensor:
        """[b, k], [b, k], [k] -> [b]."""
        surprise = functional.binary_cross_entropy_with_logits(logits, gold, reduction="none")
        loss = (weights * (1 - (-surprise).exp()) ** self.focus * surprise).sum(-1)
        # A factor that only multiplied its loss would learn to be zero (Kendall et al., 2018).
        factor = LEAST_FACTOR + (MOST_FACTOR - LEAST_FACTOR) * self.balance.sigmoid()
        return factor * loss - (factor / MOST_FACTOR).log()


def pool(words: Tensor, mask: Tensor) -> Tensor:
    """The maximum over a window's words: [b, n, d], [b, n] -> [b, 1, d]."""
    return words.masked_fill(~mask[..., None], NEVER).max(1, keepdim=True).values
