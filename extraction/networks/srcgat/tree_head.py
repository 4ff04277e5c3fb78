"""A small dependency parser on the shared encoder, so that prediction needs no other parser."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from extraction.networks.batch import Batch
from extraction.networks.encoder import pick
from extraction.networks.network import allow
from extraction.networks.offsets import offsets

REACH = 12


class TreeHead(nn.Module):
    """Predict each word's head and its relation to it. It is trained on a real parser's trees."""

    def __init__(self, inputs: int, width: int, relations: int) -> None:
        super().__init__()
        self.project = nn.Linear(inputs, 4 * width)
        self.nearness = nn.Embedding.from_pretrained(torch.zeros(2 * REACH + 1, 1), freeze=False)
        self.by_relation = nn.Linear(width, relations)

    def forward(self, words: Tensor, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        """[b, n, d] -> heads [b, n], relations [b, n], and losses [b] against the batch's trees."""
        seeks, offers, as_child, as_head = self.project(words).chunk(4, -1)
        positions = torch.arange(words.shape[1], device=words.device)
        nearness = self.nearness(offsets(len(positions), positions, positions, REACH)).squeeze(-1)
        arcs = seeks @ offers.mT * seeks.shape[-1] ** -0.5 + 10 * nearness
        arcs = arcs + allow(batch.mask)[:, None]  # [b, n, n]
        heads = torch.where(batch.mask, arcs.argmax(-1), positions)
        chosen = batch.heads if self.training else heads
        relations = self.by_relation(functional.gelu(as_child + pick(as_head, chosen)))
        losses = functional.cross_entropy(arcs.mT, batch.heads, reduction="none")
        losses = losses + functional.cross_entropy(relations.mT, batch.relations, reduction="none")
        if self.training:  # the graph must learn from relations that no true head gave away
            relations = self.by_relation(functional.gelu(as_child + pick(as_head, heads)))
        return heads, relations.argmax(-1), (losses * batch.mask).sum(1)
