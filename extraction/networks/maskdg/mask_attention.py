"""Masked attention (MaskDGNets, Eq. 10-11; Cheng et al., 2022)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from extraction.networks.encoder import MAX_WINDOW
from extraction.networks.network import allow

REACHES = (3, 10, 30, MAX_WINDOW)  # in words, one for each head


class MaskAttention(nn.Module):
    """Attend from word features to sequence features, with a limit on each head's distance."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.query, self.key, self.value, self.merge = (nn.Linear(width, width) for _ in range(4))

    def forward(self, words: Tensor, sequence: Tensor, mask: Tensor) -> Tensor:
        """[b, n, d], [b, n, d], [b, n] -> [b, n, d]."""
        query, key, value = (
            part.unflatten(-1, (len(REACHES), -1)).transpose(1, 2)
            for part in (self.query(words), self.key(sequence), self.value(sequence))
        )
        places = torch.arange(mask.shape[1], device=mask.device)
        near = (places[:, None] - places).abs() <= places.new_tensor(REACHES)[:, None, None]
        seen = allow(near & mask[:, None, None]).to(query.dtype)  # [b, m, n, n]
        heard = functional.scaled_dot_product_attention(query, key, value, seen)
        result: Tensor = self.merge(heard.transpose(1, 2).flatten(2))
        return result
