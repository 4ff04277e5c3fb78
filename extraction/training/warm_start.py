"""Initialise a network from an earlier one, which may have had another schema."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch

from extraction.networks.network import Network
from extraction.screening.pattern import Template
from extraction.training.teaching import Renaming


@torch.no_grad()
def carry_over(old: Network[Any], new: Network[Any], renaming: Renaming) -> None:
    """Copy the weights. Types, roles, concepts and relations are matched by today's name.

    A name into which several were merged starts from their mean.
    """
    old_names, new_names = old.config.names(), new.config.names()
    renamed = {"by_type": renaming.types, "by_role": renaming.roles}
    earlier = old.head_weights()
    for key, weight in new.head_weights().items():
        if key not in earlier or earlier[key].shape[1:] != weight.shape[1:]:
            continue
        if kind := next((part for part in key.split(".") if part in new_names), None):
            rows = defaultdict(list)
            for row, name in enumerate(old_names[kind]):
                rows[renamed.get(kind, {}).get(name, name)].append(row)
            for row, name in enumerate(new_names[kind]):
                if name in rows:
                    weight[row] = earlier[key][rows[name]].mean(0)
        elif earlier[key].shape == weight.shape:
            weight.copy_(earlier[key])


def carried_templates(
    old: Iterable[Template], new: Iterable[Template], renaming: Renaming
) -> list[Template]:
    """A type keeps the templates that its weights learnt to read. Other types take the new ones."""
    kept = [
        Template(name, each.pattern)
        for each in old
        if (name := renaming.types.get(each.type, each.type))
    ]
    settled = {each.type for each in kept}
    return kept + [Template(each.type, each.pattern) for each in new if each.type not in settled]
