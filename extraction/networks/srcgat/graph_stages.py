"""The default model's two graph stages: over the tree, and over the paths from a trigger."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from extraction.networks.network import NEVER, allow
from extraction.networks.srcgat.attention import HEADS, ConceptAttention, GraphAttention
from extraction.networks.srcgat.trees import Paths, children

STEPS = 12  # longer paths count as this long


@dataclass(frozen=True)
class Nodes:
    """The output of a graph stage."""

    states: Tensor  # [b, n, d]
    concepts: Tensor | None = None  # [b, n, c]: logits of each word's concept
    candidates: Tensor | None = None  # [b, n]: log-odds that the word is in an argument

    def concept_losses(self, mask: Tensor, gold: Tensor) -> Tensor:
        """`gold` [b, n, c] says which concepts each word has in the labels."""
        if self.concepts is None or self.candidates is None:
            return self.states.new_zeros(len(mask))
        which = -(self.concepts.float().log_softmax(-1) * gold).sum((1, 2))
        whether = functional.softplus(self.candidates) - self.candidates * gold.any(-1)
        return which + (whether * mask).sum(1)


class GraphBlock(nn.Module):
    """Eq. 2-9 with a residual connection and layer norm, and with candidates that are learned."""

    def __init__(self, width: int, concepts: int) -> None:
        """With no concepts, this is the plain graph attention of Eq. 5-6."""
        super().__init__()
        self.before, self.after = nn.LayerNorm(width), nn.LayerNorm(width)
        self.concepts = ConceptAttention(concepts, width) if concepts else None
        self.candidate = nn.Linear(width, 1)
        self.attention = GraphAttention(width, scale=width**-0.5)
        self.merge = nn.Linear((HEADS + 1) * width, 2 * width)
        self.narrow = nn.Linear(2 * width, width)

    def forward(self, states: Tensor, edges: Tensor, allowed: Tensor | None = None) -> Nodes:
        states = self.before(states)
        mix, gate = states, torch.full_like(states[..., 0], NEVER)
        logits = candidates = None
        if self.concepts:
            mix, logits = self.concepts(states, allowed)
            candidates = self.candidate(states).squeeze(-1).float()
            gate = functional.logsigmoid(candidates)
        heard = self.attention(self.attention.queries(states), states, edges, mix, gate)
        change = self.narrow(functional.gelu(self.merge(torch.cat([states, heard.flatten(2)], -1))))
        return Nodes(self.after(states + change), logits, candidates)


class TreeStage(nn.Module):
    """Every word attends at once to itself, its children and its parent."""

    def __init__(self, width: int, concepts: int, relations: int) -> None:
        super().__init__()
        self.by_relation = nn.Embedding(relations, width)
        nn.init.normal_(self.by_relation.weight, std=0.2)
        # At first, each head prefers one kind of edge: to itself, a child or the parent.
        self.by_edge = nn.Parameter(2 * torch.eye(3, HEADS))
        self.block = GraphBlock(width, concepts)

    def forward(self, states: Tensor, heads: Tensor, relations: Tensor) -> Nodes:
        below = children(heads)
        itself = torch.eye(heads.shape[1], dtype=torch.bool, device=heads.device).expand_as(below)
        kinds = torch.stack([itself, below, below.mT], -1)  # [b, n, n, 3]
        edges = (kinds.float() @ self.by_edge).mT + allow(kinds.any(-1))[:, :, None]
        nodes: Nodes = self.block(states + self.by_relation(relations), edges)
        return nodes


class PathStage(nn.Module):
    """Every word attends at once to the whole of its shortest path to the trigger."""

    def __init__(self, width: int, concepts: int) -> None:
        super().__init__()
        self.by_steps = nn.Embedding(2 * (STEPS + 1), width)
        nn.init.normal_(self.by_steps.weight, std=0.2)
        self.block = GraphBlock(width, concepts)

    def forward(self, states: Tensor, paths: Paths, allowed: Tensor) -> Nodes:
        up, down = paths.up.clamp(max=STEPS), paths.down.clamp(max=STEPS) + STEPS + 1
        states = states + self.by_steps(up) + self.by_steps(down)
        nodes: Nodes = self.block(states, allow(paths.nodes)[:, :, None], allowed)
        return nodes
