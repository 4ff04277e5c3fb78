"""A transformer layer in BERT's form, as it is trained and as it predicts."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional

from extraction.networks.device import precision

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
SHORT = 64  # tokens, up to which plain products beat the CPU's fused attention kernel


class Layer(nn.Module):
    def __init__(self, width: int, inner: int, heads: int, epsilon: float = 1e-5) -> None:
        super().__init__()
        self.query, self.key, self.value, self.merge = (nn.Linear(width, width) for _ in range(4))
        self.widen, self.narrow = nn.Linear(width, inner), nn.Linear(inner, width)
        self.first_norm, self.second_norm = (nn.LayerNorm(width, epsilon) for _ in range(2))
        self.dropout = nn.Dropout(0.1)
        self.heads = heads

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:  # [b, p, d], [b, p] -> [b, p, d]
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

    def take_weights(self, theirs: Mapping[str, Tensor], *, copy: bool = True) -> bool:
        """Take another layer's weights if it has this form. Return whether it has."""
        taken = {}
        for name, weight in self.state_dict().items():
            part, _, kind = name.partition(".")
            taken[name] = theirs.get(f"{_BERT[part]}.{kind}", theirs.get(name, torch.empty(0)))
            if taken[name].shape != weight.shape:
                return False
        self.load_state_dict(taken, assign=not copy)
        return True


class FrozenLayer(nn.Module):
    """A `Layer` that can only predict, and does so in fewer steps, on the device where it is."""

    def __init__(self, layer: Layer) -> None:
        super().__init__()
        self.heads, self.dtype = layer.heads, precision(layer.query.weight.device)
        self.project = _FrozenLinear(self.dtype, layer.query, layer.key, layer.value)
        self.merge = _FrozenLinear(self.dtype, layer.merge)
        self.widen = _FrozenLinear(self.dtype, layer.widen)
        self.narrow = _FrozenLinear(self.dtype, layer.narrow)
        self.first_norm = layer.first_norm.to(self.dtype)
        self.second_norm = layer.second_norm.to(self.dtype)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:  # [b, p, d], [b, p] -> [b, p, d]
        with torch.autocast(states.device.type, enabled=False):
            states = states.to(self.dtype)
            parts = self.project(states).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
            mixed = _attend(parts, mask).transpose(1, 2).flatten(2)
            states = self.first_norm(self.merge(mixed).add_(states))
            change = self.narrow(self.widen(states, gelu=True))
            result: Tensor = self.second_norm(change.add_(states))
        return result


def freeze_layers(network: nn.Module) -> None:
    """Replace each `Layer`. The network can then be neither trained, saved nor moved."""
    for stack in [each for each in network.modules() if isinstance(each, nn.ModuleList)]:
        for level, layer in enumerate(stack):
            if isinstance(layer, Layer):
                stack[level] = FrozenLayer(layer)


class _FrozenLinear:
    """Linear maps side by side. On a CPU, bfloat16 weights are laid out once for its kernel."""

    def __init__(self, dtype: torch.dtype, *parts: nn.Linear) -> None:
        self.weight = torch.cat([part.weight.detach().to(dtype) for part in parts])
        self.bias = torch.cat([part.bias.detach().to(dtype) for part in parts])
        if self.weight.is_cpu and dtype == torch.bfloat16:
            self.weight = torch.ops.mkldnn._reorder_linear_weight(self.weight, None)

    def __call__(self, states: Tensor, *, gelu: bool = False) -> Tensor:
        if self.weight.is_mkldnn:
            after, variant = ("gelu", "none") if gelu else ("none", "")
            fused: Tensor = torch.ops.mkldnn._linear_pointwise(
                states, self.weight, self.bias, after, [], variant
            )
            return fused
        result = functional.linear(states, self.weight, self.bias)
        return functional.gelu(result) if gelu else result


def _attend(parts: Tensor, mask: Tensor) -> Tensor:  # [3, b, m, p, d], [b, p] -> [b, m, p, d]
    if not parts.is_cpu or mask.shape[1] > SHORT:
        query, key, value = parts
        return functional.scaled_dot_product_attention(query, key, value, mask[:, None, None])
    query, key, value = parts.contiguous()
    scores = (query @ key.mT).float().mul_(query.shape[-1] ** -0.5)
    # With the keys first, the softmax runs over long rows of memory, and not a few values at once.
    scores = scores.permute(3, 0, 1, 2).contiguous()  # [keys, b, m, p]
    scores += torch.where(mask.T, 0.0, -torch.inf)[..., None, None]
    weights = scores.softmax(0).permute(1, 2, 3, 0)
    mixed: Tensor = weights.to(value.dtype, memory_format=torch.contiguous_format) @ value
    return mixed
