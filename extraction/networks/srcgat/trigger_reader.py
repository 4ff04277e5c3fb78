"""Encode a window again for one trigger, through a copy of the encoder's top layers."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from extraction.networks.encoder import Transformer
from extraction.networks.layer import Layer
from extraction.networks.offsets import offsets

REACH = 16


class TriggerReader(nn.Module):
    """Mark the trigger's type and each token's distance from it, and encode again."""

    def __init__(self, encoder: Transformer, types: int, depth: int) -> None:
        super().__init__()
        config, width = encoder.config, encoder.width
        inner = getattr(config, "intermediate_size", 4 * width)
        originals = encoder.layers()[-depth:] if depth else []
        self.layers = nn.ModuleList()
        copied = []
        for original in originals:
            layer = Layer(width, inner, config.num_attention_heads)
            copied.append(layer.take_weights(original.state_dict()))
            self.layers.append(layer)
        # Copies take the place of their originals. New layers go on top of the encoder instead.
        self.source = -1 - len(originals) if all(copied) else -1
        self.by_type = nn.Parameter(torch.randn(types, width) * 0.1 + torch.randn(width) * 0.3)
        self.by_offset = nn.Embedding.from_pretrained(
            torch.zeros(2 * REACH + 1, width), freeze=False
        )

    def forward(
        self, states: Tensor, mask: Tensor, first: Tensor, last: Tensor, types: Tensor
    ) -> Tensor:
        """From the encoder's output `source` [t, p, d], and each trigger's tokens and type [t]."""
        distances = offsets(states.shape[1], first, last, REACH)
        marks = (distances == REACH)[..., None] * functional.embedding(types, self.by_type)[:, None]
        states = states + marks + self.by_offset(distances)
        for layer in self.layers:
            states = layer(states, mask)
        return states
