"""Start a network from an earlier one, whose schema may have been another."""

from typing import Any

import torch

from extraction.networks.network import Network


@torch.no_grad()
def carry_over(old: Network[Any], new: Network[Any]) -> None:
    """Types, roles, concepts and relations keep their weights by name. New ones start afresh."""
    old_names, new_names = old.blueprint.names(), new.blueprint.names()
    earlier = old.own_weights()
    for key, weight in new.own_weights().items():
        if key not in earlier or earlier[key].shape[1:] != weight.shape[1:]:
            continue
        if kind := next((part for part in key.split(".") if part in new_names), None):
            rows = dict(zip(old_names[kind], earlier[key], strict=False))
            for row, name in enumerate(new_names[kind]):
                if name in rows:
                    weight[row] = rows[name]
        elif earlier[key].shape == weight.shape:
            weight.copy_(earlier[key])
