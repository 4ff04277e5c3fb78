"""Encode a window again for one trigger, through a copy of the encoder's top layers."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from extraction.networks.offsets import offsets
from extraction.networks.pretrained import Pretrained

REACH = 16
# Our layer's parts, and their names in BERT, RoBERTa, MiniLM, E5 and their kin.
_BERT = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "merge": "attention.output.dense",
    "first_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "second_norm": "output.LayerNorm",
}


class Layer(nn.Module):
    """A transformer layer in BERT's form."""

    def __init__(self, width: int, inner: int, heads: int) -> None:
        super().__init__()
        self.query, self.key, self.value, self.merge = (nn.Linear(width, width) for _ in range(4))
        self.widen, self.narrow = nn.Linear(width, inner), nn.Linear(inner, width)
        self.first_norm, self.second_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.dropout = nn.Dropout(0.1)
        self.heads = heads

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:  # [t, p, d], [t, p] -> [t, p, d]
        query, key, value = (
            part(states).unflatten(-1, (self.heads, -1)).transpose(1, 2)
            for part in (self.query, self.key, self.value)
        )
        mixed = functional.scaled_dot_product_attention(query, key, value, mask[:, None, None])
        states = self.first_norm(
            states + self.dropout(self.merge(mixed.transpose(1, 2).flatten(2)))
        )
        change = self.narrow(functional.gelu(self.widen(states)))
        result: Tensor = self.second_norm(states + self.dropout(change))
        return result

    def take_weights(self, original: nn.Module) -> bool:
        """Copy the weights of an encoder's layer if it has this form. Return whether it has."""
        theirs = original.state_dict()
        copied = {}
        for name, weight in self.state_dict().items():
            part, _, kind = name.partition(".")
            copied[name] = theirs.get(f"{_BERT[part]}.{kind}", torch.empty(0))
            if copied[name].shape != weight.shape:
                return False
        self.load_state_dict(copied)
        return True


class TriggerReader(nn.Module):
    """Mark the trigger's type and each token's distance from it, and encode again."""

    def __init__(self, encoder: Pretrained, types: int, depth: int) -> None:
        super().__init__()
        config, width = encoder.transformer.config, encoder.width
        inner = getattr(config, "intermediate_size", 4 * width)
        originals = encoder.layers()[-depth:] if depth else []
        self.layers = nn.ModuleList()
        copied = []
        for original in originals:
            layer = Layer(width, inner, config.num_attention_heads)
            copied.append(layer.take_weights(original))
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
