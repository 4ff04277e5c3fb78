"""Windows as padded tensors."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from extraction.networks.letters import spell
from extraction.networks.windows import Window


@dataclass(frozen=True)
class Batch:
    pieces: Tensor  # [b, p]
    piece_mask: Tensor  # [b, p]
    first_pieces: Tensor  # [b, n]
    last_pieces: Tensor  # [b, n]
    shapes: Tensor  # [b, n]
    letters: Tensor  # [b, n, l], or empty for a network that does not read them
    mask: Tensor  # [b, n]
    heads: Tensor  # [b, n], a chain where the windows have no tree
    relations: Tensor  # [b, n]
    entities: Tensor  # rows of (window, first word, last word)
    triggers: Tensor  # rows of (window, first word, last word, type)
    arguments: Tensor  # rows of (trigger's row, first word, last word, place of the role)


def collate(
    windows: Sequence[Window], relation_names: Sequence[str], device: torch.device, *, spelled: bool
) -> Batch:
    def padded(rows: Iterable[Any]) -> Tensor:
        rows = list(rows)
        table = np.zeros((len(rows), max(map(len, rows))), dtype=np.int64)
        for line, row in zip(table, rows, strict=True):
            line[: len(row)] = row
        return torch.from_numpy(table).to(device)

    def table(rows: Iterable[Sequence[int]], columns: int) -> Tensor:
        return torch.tensor(list(rows), dtype=torch.long, device=device).view(-1, columns)

    mask = padded([1] * len(window.words) for window in windows).bool()
    positions = torch.arange(mask.shape[1], device=device)
    heads, relations = (positions - 1).clamp(min=0), torch.zeros_like(mask, dtype=torch.long)
    if trees := [window.tree for window in windows if window.tree]:
        known = {name: index for index, name in enumerate(relation_names)}
        heads = padded(tree.heads for tree in trees)
        relations = padded([known.get(name, 0) for name in tree.relations] for tree in trees)
    events = [(row, *event) for row, w in enumerate(windows) for event in w.events.items()]
    return Batch(
        pieces=padded(window.pieces for window in windows),
        piece_mask=padded([1] * len(window.pieces) for window in windows).bool(),
        first_pieces=padded(window.first_pieces for window in windows),
        last_pieces=padded(window.last_pieces for window in windows),
        shapes=padded(window.shapes for window in windows),
        letters=torch.from_numpy(spell(windows)).to(device) if spelled else table([], 1),
        mask=mask,
        heads=torch.where(mask, heads, positions),
        relations=relations,
        entities=table(((row, *e) for row, tree in enumerate(trees) for e in tree.entities), 3),
        triggers=table(((row, *trigger) for row, trigger, _ in events), 4),
        arguments=table(((row, *a) for row, (*_, own) in enumerate(events) for a in own), 4),
    )


def in_batches(windows: Iterable[Window], pieces: int) -> Iterator[list[Window]]:
    """Windows of like length together, with about so many pieces at most, padding included."""
    batch: list[Window] = []
    for window in sorted(windows, key=lambda window: len(window.pieces)):
        if batch and (len(batch) + 1) * len(window.pieces) > pieces:
            yield batch
            batch = []
        batch.append(window)
    if batch:
        yield batch
