"""The dynamic graph aggregation module (MaskDGNets, Eq. 12-16)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from extraction.networks.network import allow

SIMILARITY_WIDTH = 32


class GraphLayer(nn.Module):
    """Move the edges halfway to a learnt similarity, then convolve over them."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.view = nn.Linear(width, SIMILARITY_WIDTH, bias=False)
        self.weights = nn.Linear(width, width)
        self.norm = nn.LayerNorm(width)

    def forward(self, nodes: Tensor, edges: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """[b, v, d], [b, v, v], [b, v] -> the new nodes and edges."""
        edges = (edges + similarity(self.view(nodes), mask)) / 2
        scale = (edges.sum(-1, keepdim=True) + 1).rsqrt()  # 1 for the self-loop
        sent = scale * self.weights(nodes)
        return self.norm(nodes + (scale * (edges @ sent + sent)).relu()), edges


class DynamicGraph(nn.Module):
    """A graph network with a node for each event type, each role and each word of the window."""

    def __init__(self, width: int, types: int, roles: int, depth: int) -> None:
        super().__init__()
        self.by_type = nn.Parameter(torch.randn(types, width) * 0.5)
        self.by_role = nn.Parameter(torch.randn(roles, width) * 0.5)
        self.layers = nn.ModuleList(GraphLayer(width) for _ in range(depth))

    def forward(self, words: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """[b, n, d], [b, n] -> the words' nodes [b, n, d] and the types' [b, k, d]."""
        labels = torch.cat([self.by_type, self.by_role])
        # A label starts from the words that resemble it.
        fit = labels @ words.mT * words.shape[-1] ** -0.5 + allow(mask)[:, None]
        nodes = torch.cat([labels + fit.softmax(-1) @ words, words], 1)
        mask = functional.pad(mask, (len(labels), 0), value=True)
        edges = similarity(nodes, mask)
        for layer in self.layers:
            nodes, edges = layer(nodes, edges, mask)
        return nodes[:, len(labels) :], nodes[:, : len(self.by_type)]


def similarity(nodes: Tensor, mask: Tensor) -> Tensor:
    """The cosine of each pair where it is positive, and no edge elsewhere: [b, v, v]."""
    directions = functional.normalize(nodes, dim=-1) * mask[..., None]
    return (directions @ directions.mT).relu()
