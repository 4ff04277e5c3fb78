"""Start each type and role from what its name means to the encoder."""

import torch
from torch import Tensor
from torch.nn import functional

from extraction.networks.srcgat.default import SrcGat

STRENGTH = 0.7


@torch.no_grad()
def start_from_names(network: SrcGat) -> None:
    """A span then scores higher for the label whose name its words resemble."""
    names = network.blueprint.names()
    for head in (network.trigger_head, network.argument_head):
        if len(names[head.rows]) > 1:
            meanings = torch.stack([_meaning(network, name) for name in names[head.rows]])
            head.favour(STRENGTH * functional.normalize(meanings - meanings.mean(0)))


def _meaning(network: SrcGat, name: str) -> Tensor:
    if not (windows := network.encoder.cut([name.replace("_", " ")])):
        return torch.zeros(network.encoder.width)
    batch = network.collate(windows[:1])
    pieces = network.encoder.eval()(batch.pieces, batch.piece_mask)[-1]
    return functional.normalize(pieces.mean(1))[0]
