"""Initialise each type's and role's weights from the encoder's vector for its name."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from extraction.networks.network import Network
from extraction.networks.spans import SpanHead

STRENGTH = 0.7


@torch.no_grad()
def start_from_names(network: Network[Any], *heads: SpanHead) -> None:
    """Make a span score higher for the label whose name its words resemble."""
    names = network.config.names()
    for head in heads:
        if len(names[head.rows]) > 1:
            meanings = torch.stack([_meaning(network, name) for name in names[head.rows]])
            head.favour(STRENGTH * functional.normalize(meanings - meanings.mean(0)))


def _meaning(network: Network[Any], name: str) -> Tensor:
    if not (windows := network.encoder.windows([name.replace("_", " ")])):
        return torch.zeros(network.encoder.width)
    batch = network.collate(windows[:1])
    tokens = network.encoder.eval()(batch.input_ids, batch.attention_mask)[-1]
    return functional.normalize(tokens.mean(1))[0]
