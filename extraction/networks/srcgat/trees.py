"""Tensor operations on batches of trees. A tree lists each word's head; a root is its own head."""

from dataclasses import dataclass

import torch
from torch import Tensor


def children(heads: Tensor) -> Tensor:
    """Whether word j hangs from word q: [b, n] -> [b, q, j]."""
    words = torch.arange(heads.shape[1], device=heads.device)
    return (heads[:, None] == words[:, None]) & (heads != words)[:, None]


def ancestry(heads: Tensor) -> Tensor:
    """Whether word j is word i or above it: [b, n] -> [b, i, j]. Each round doubles the reach."""
    size = heads.shape[1]
    above = torch.eye(size, dtype=torch.bool, device=heads.device).expand(len(heads), -1, -1)
    rows = torch.arange(len(heads), device=heads.device)[:, None]
    for _ in range((size - 1).bit_length()):
        above = above | above[rows, heads]
        heads = heads.gather(1, heads)
    return above


@dataclass(frozen=True)
class Paths:
    """The shortest dependency paths from each trigger to every word of its window."""

    nodes: Tensor  # [t, i, j]: whether word j is on the path to word i
    top: Tensor  # [t, n]: the path's highest word
    up: Tensor  # [t, n]: steps from the trigger to the top
    down: Tensor  # [t, n]: steps from the top to the word


def shortest_paths(above: Tensor, sources: Tensor) -> Paths:  # [t, n, n], [t]
    words = torch.arange(above.shape[1], device=above.device)
    over_source = above[torch.arange(len(above), device=above.device), sources][:, None]
    shared = above & over_source
    depths, shared_depths = above.sum(-1), shared.sum(-1)
    top = (shared * depths[:, None].short()).argmax(-1)
    # Predicted heads need not form one tree. Words that no path joins meet at the trigger.
    top = torch.where(shared_depths > 0, top, sources[:, None])
    nodes = (above ^ over_source) | (words == top[..., None]) | (words == words[:, None])
    return Paths(nodes, top, over_source.sum(-1) - shared_depths, depths - shared_depths)
