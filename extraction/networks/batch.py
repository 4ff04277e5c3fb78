"""Pad windows into batches of tensors."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from extraction.networks.windows import Indices, Window


@dataclass(frozen=True)
class Batch:
    input_ids: Tensor  # [b, p]
    attention_mask: Tensor  # [b, p]
    first_tokens: Tensor  # [b, n]
    last_tokens: Tensor  # [b, n]
    shapes: Tensor  # [b, n]
    word_features: Tensor | None  # [b, n, l]: see `Network.word_features`
    mask: Tensor  # [b, n]
    heads: Tensor  # [b, n], a chain where the windows have no tree
    relations: Tensor  # [b, n]
    entities: Tensor  # rows of (window, first word, last word)
    triggers: Tensor  # rows of (window, first word, last word, type)
    arguments: Tensor  # rows of (trigger's row, first word, last word, place of the role)
    known: Tensor | None = None  # [b, types, 1 + k], unless everything is: see `Window.known`
    cues: Tensor | None = None  # this and the next are for the `AttributeHead`, if there is one
    attributes: Tensor | None = None

    def known_types(self) -> Tensor | float:
        """Weights [b, types] that keep a window from teaching what its labeller left out."""
        return 1.0 if self.known is None else self.known[..., 0]

    def known_roles(self) -> Tensor | float:
        """The same for the roles of each trigger: [t, k]."""
        rows, *_, types = self.triggers.unbind(1)
        return 1.0 if self.known is None else self.known[rows, types, 1:]


def collate(
    windows: Sequence[Window],
    relation_names: Sequence[str],
    device: torch.device,
    word_features: Indices | None,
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
        input_ids=padded(window.input_ids for window in windows),
        attention_mask=padded([1] * len(window.input_ids) for window in windows).bool(),
        first_tokens=padded(window.first_tokens for window in windows),
        last_tokens=padded(window.last_tokens for window in windows),
        shapes=padded(window.shapes for window in windows),
        word_features=None if word_features is None else torch.from_numpy(word_features).to(device),
        mask=mask,
        heads=torch.where(mask, heads, positions),
        relations=relations,
        entities=table(((row, *e) for row, tree in enumerate(trees) for e in tree.entities), 3),
        triggers=table(((row, *trigger) for row, trigger, _ in events), 4),
        arguments=table(((row, *a) for row, (*_, own) in enumerate(events) for a in own), 4),
        known=_known(windows, device),
    )


def _known(windows: Sequence[Window], device: torch.device) -> Tensor | None:
    partial = next((window.known for window in windows if window.known is not None), None)
    if partial is None:
        return None
    tables = [np.ones_like(partial) if w.known is None else w.known for w in windows]
    return torch.from_numpy(np.stack(tables)).float().to(device)


def in_batches(windows: Iterable[Window], max_tokens: int) -> Iterator[list[Window]]:
    """Group windows of similar length into batches of at most `max_tokens`, padding included."""
    batch: list[Window] = []
    for window in sorted(windows, key=lambda window: len(window.input_ids)):
        if batch and (len(batch) + 1) * len(window.input_ids) > max_tokens:
            yield batch
            batch = []
        batch.append(window)
    if batch:
        yield batch
