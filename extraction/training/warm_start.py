"""Initialise a network from an earlier one, which may have had another schema."""

from typing import Any

import torch

from extraction.networks.network import Network


@torch.no_grad()
def carry_over(old: Network[Any], new: Network[Any]) -> None:
    """Copy the weights. Types, roles, concepts and relations are matched by name."""
    old_names, new_names = old.config.names(), new.config.names()
    earlier = old.head_weights()
    for key, weight in new.head_weights().items():
        if key not in earlier or earlier[key].shape[1:] != weight.shape[1:]:
            continue
        if kind := next((part for part in key.split(".") if part in new_names), None):
            rows = dict(zip(old_names[kind], earlier[key], strict=False))
            for row, name in enumerate(new_names[kind]):
                if name in rows:
                    weight[row] = rows[name]
        elif earlier[key].shape == weight.shape:
            weight.copy_(earlier[key])
