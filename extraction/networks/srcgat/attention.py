"""The two layers of SRC-GAT, shared by the printed model and the default one."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from extraction.networks.network import NEVER

HEADS = 3


class ConceptAttention(nn.Module):
    """Mix the superior role concepts for each word (SRC-GAT, Eq. 2-4)."""

    def __init__(self, concepts: int, width: int) -> None:
        super().__init__()
        self.by_concept = nn.Parameter(torch.randn(concepts, width))  # u
        self.joint = nn.Linear(2 * width, width, bias=False)  # W_a
        self.score = nn.Linear(width, 1, bias=False)  # W_b

    def forward(self, words: Tensor, allowed: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """[b, n, d], [b, c] -> the mix [b, n, d] and the logits behind it [b, n, c]."""
        # W_a [u || h] is a sum of two products, so no pair needs to be put together.
        for_concepts, for_words = self.joint.weight.chunk(2, dim=1)
        pairs = (words @ for_words.T)[:, :, None] + self.by_concept @ for_concepts.T  # [b, n, c, d]
        logits = self.score(pairs.relu()).squeeze(-1)
        if allowed is not None:
            logits = logits.masked_fill(~allowed[:, None], NEVER)
        return logits.softmax(-1) @ self.by_concept, logits


class GraphAttention(nn.Module):
    """Attend from each word to its neighbours and to its concepts (SRC-GAT, Eq. 5-9)."""

    def __init__(self, width: int, scale: float = 1.0) -> None:
        super().__init__()
        self.bilinear = nn.Linear(width, HEADS * width, bias=False)  # W_g, for each head
        self.scale = scale

    def queries(self, words: Tensor) -> Tensor:  # [b, n, d] -> [b, n, m, d]
        queries: Tensor = self.bilinear(words).unflatten(-1, (HEADS, -1))
        return queries * self.scale

    def forward(
        self, queries: Tensor, nodes: Tensor, edges: Tensor, concepts: Tensor, candidates: Tensor
    ) -> Tensor:
        """Each head's weighted sum, [b, n, m, d].

        `edges` [b, n, m or 1, n] and `candidates` [b, n] are added to the scores of the `nodes`
        and the `concepts` (both [b, n, d]): 0 is a plain edge, and NEVER is none.
        """
        near = functional.leaky_relu(torch.einsum("bqmd,bjd->bqmj", queries, nodes), 0.2) + edges
        own = functional.leaky_relu((queries * concepts[:, :, None]).sum(-1), 0.2)  # [b, n, m]
        weights = torch.cat([near, (own + candidates[..., None])[..., None]], -1).softmax(-1)
        from_nodes = torch.einsum("bqmj,bjd->bqmd", weights[..., :-1], nodes)
        return from_nodes + weights[..., -1:] * concepts[:, :, None]
