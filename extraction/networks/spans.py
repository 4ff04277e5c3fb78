"""Score each pair of span and label independently, so that spans may overlap."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from extraction.networks.config import MAX_WIDTH
from extraction.networks.network import NEVER

PAIRING = 32
PRIOR = -5.0  # few spans have a label; starting there saves the first steps


class SpanHead(nn.Module):
    """Score spans by their first word, last word, mean word, how their ends match, and width.

    Each label has its own weights, added to weights that all labels share.
    """

    def __init__(self, inputs: int, labels: int, rows: str, widths: int) -> None:
        """`rows` says what the labels are, as in `ModelConfig.names`."""
        super().__init__()
        self.own = nn.ParameterDict({rows: torch.randn(labels, 3, inputs) * 0.2 * inputs**-0.5})
        self.bias = nn.ParameterDict({rows: torch.zeros(labels, 1)})
        self.shared = nn.Parameter(torch.zeros(3, inputs))
        self.pairing = nn.Linear(inputs, 2 * PAIRING)
        self.by_width = nn.Parameter(PRIOR - 2 * torch.arange(1.0, MAX_WIDTH + 1).log())
        self.rows, self.widths = rows, widths

    def favour(self, directions: Tensor) -> None:
        """Add [k, d'] to each label's weights for the first d' values of a span's mean word."""
        self.own[self.rows].data[:, 2, : directions.shape[1]] += directions

    def forward(self, words: Tensor, mask: Tensor, labels: Tensor | None = None) -> Tensor:
        """[b, n, d], [b, n] -> [b, n, w, k]. `labels` [b, k] picks each row's; -1 is none."""
        weights = self.own[self.rows] + self.shared
        scores = (words @ weights.flatten(0, 1).T).float().unflatten(-1, (-1, 3))
        scores = scores + self.bias[self.rows]  # [b, n, k, 3]
        if labels is not None:
            picks = labels.clamp(min=0)[:, None, :, None].expand(-1, words.shape[1], -1, 3)
            scores = scores.gather(2, picks)
        starts, ends, insides = scores.unbind(-1)
        widths = min(self.widths, words.shape[1])
        counts = torch.arange(1, widths + 1, device=words.device)[:, None]
        opens, closes = self.pairing(words).chunk(2, -1)
        fit = (opens[:, :, None] * _ahead(closes, widths)).sum(-1, keepdim=True) / PAIRING**0.5
        logits = (
            starts[:, :, None] + _ahead(ends, widths) + _ahead(insides, widths).cumsum(2) / counts
        )
        logits = logits + fit + self.by_width[:widths, None]
        possible = _ahead(mask[..., None], widths)
        if labels is not None:
            possible = possible & (labels >= 0)[:, None, None]
        scored: Tensor = logits.masked_fill(~possible, NEVER)
        return scored


def span_losses(logits: Tensor, gold: Tensor, weights: Tensor | float = 1.0) -> Tensor:
    """Each row's binary cross-entropy, from [b, n, w, k] and rows of (b, first, last, k).

    `weights` [k] or [b, k] apply to wrong and right spans alike, so probabilities stay unbiased.
    """
    rows, first, last, labels = gold.unbind(1)
    right = logits[rows, first, last - first, labels]
    by_label = functional.softplus(logits).sum((1, 2))
    return (by_label.index_put((rows, labels), -right, accumulate=True) * weights).sum(1)


def _ahead(values: Tensor, widths: int) -> Tensor:
    """Each word with those after it, and zeros past the end: [b, n, d] -> [b, n, w, d]."""
    return functional.pad(values, (0, 0, 0, widths - 1)).unfold(1, widths, 1).transpose(2, 3)
