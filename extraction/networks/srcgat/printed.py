"""SRC-GAT as its paper prints it in section 3, for comparison."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from extraction.networks.batch import Batch
from extraction.networks.config import ModelConfig
from extraction.networks.encoder import Encoder, pick
from extraction.networks.network import NEVER, Encoded, Network, allow
from extraction.networks.srcgat.attention import ConceptAttention, GraphAttention
from extraction.networks.srcgat.trees import ancestry, children, shortest_paths


class Ascent(nn.Module):
    """Apply Eq. 7-9 from the leaves up, one level at a time for the whole batch.

    A word with neither a child nor concepts has nothing to sum, and keeps the encoder's state.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.attention = GraphAttention(width)

    def forward(
        self, words: Tensor, heads: Tensor, kept: Tensor, concepts: Tensor, candidates: Tensor
    ) -> Tensor:
        """`kept` [b, n] is the part of each tree to walk: all of it, or one path."""
        below = children(heads) & kept[:, None]
        levels = ancestry(heads).sum(-1) * (kept & (below.any(-1) | candidates))
        queries, edges, gate = self.attention.queries(words), allow(below), allow(candidates)
        states = words
        for level in range(int(levels.max()), 0, -1):
            heard = self.attention(queries, states, edges[:, :, None], concepts, gate)
            states = torch.where((levels == level)[..., None], heard.mean(2).sigmoid(), states)
        return states


class SrcGatPaper(Network[None]):
    """One softmax for each word's event type, and one for each named entity's role."""

    def __init__(self, encoder: Encoder, config: ModelConfig) -> None:
        super().__init__(encoder, config)
        schema, width = config.schema, encoder.width
        self.dropout = nn.Dropout(0.5)
        self.concepts = ConceptAttention(len(schema.concepts), width)
        self.tree, self.path = Ascent(width), Ascent(width)
        self.by_type, self.no_type = nn.Linear(width, len(schema.event_types)), nn.Linear(width, 1)
        self.by_role, self.no_role = (
            nn.Linear(width, max(1, len(schema.roles))),
            nn.Linear(width, 1),
        )

    @property
    def needs_trees(self) -> bool:
        return True  # even a chain, for the names that come with it

    def encode(self, batch: Batch) -> Encoded[None]:
        words, types = self._types(batch)
        odds = _log_odds(types).masked_fill(~batch.mask[..., None], NEVER)
        return Encoded(odds[:, :, None], words, None)

    def arguments(self, batch: Batch, encoded: Encoded[None], triggers: Tensor) -> Tensor:
        widths = self.config.argument_width
        shape = (len(triggers), batch.mask.shape[1], widths, self.type_roles.shape[1])
        logits = torch.full(shape, NEVER, device=self.device)
        if len(pairs := self._pairs(batch, triggers)):
            owners, first, last = pairs.unbind(1)
            roles = self._roles(batch, encoded.words, triggers, pairs)
            logits[owners, first, last - first] = _log_odds(roles)
        return logits

    def losses(self, batch: Batch) -> Tensor:
        words, types = self._types(batch)
        rows, first, _, gold_types = batch.triggers.unbind(1)
        wanted = torch.zeros_like(batch.heads).index_put((rows, first), gold_types + 1)
        losses = (functional.cross_entropy(types.mT, wanted, reduction="none") * batch.mask).sum(1)
        losses = losses + self.attribute_losses(batch, words)
        if not len(pairs := self._pairs(batch, batch.triggers)):
            return losses
        same = (pairs[:, None] == batch.arguments[:, :3]).all(-1)  # [pairs, arguments]
        wanted = functional.pad(same * (batch.arguments[:, 3] + 1), (0, 1)).amax(1)
        roles = self._roles(batch, words, batch.triggers, pairs)
        by_pair = functional.cross_entropy(roles, wanted, reduction="none")
        return losses.index_add(0, rows[pairs[:, 0]], by_pair)

    def _types(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The words [b, n, d], and logits [b, n, 1 + k] with "no event" first."""
        tokens = self.encoder(batch.input_ids, batch.attention_mask)[-1]
        words = self.dropout(pick(tokens, batch.first_tokens))
        candidates = self._candidates(batch, "triggers")
        states = self.tree(words, batch.heads, batch.mask, self.concepts(words)[0], candidates)
        return words, torch.cat([self.no_type(states), self.by_type(states)], -1).float()

    def _roles(self, batch: Batch, words: Tensor, triggers: Tensor, pairs: Tensor) -> Tensor:
        """Logits [pairs, 1 + k] with "no role" first, from the top of each shortest path."""
        owners, first, last = pairs.unbind(1)
        rows, sources, _, types = triggers[owners].unbind(1)
        words, heads = words.index_select(0, rows), batch.heads[rows]
        above = ancestry(heads)
        # A name of several words joins the tree at its highest one.
        ends = above.sum(-1).masked_fill(~_covers(first, last, heads), heads.shape[1] + 1).argmin(1)
        paths, each = shortest_paths(above, sources), torch.arange(len(pairs), device=self.device)
        concepts = self.concepts(words, self.type_concepts[types])[0]
        candidates = self._candidates(batch, "arguments")[rows]
        states = self.path(words, heads, paths.nodes[each, ends], concepts, candidates)
        tops = pick(states, paths.top[each, ends][:, None]).squeeze(1)
        allowed = self.type_roles[types]
        roles = self.by_role(tops).gather(1, allowed.clamp(min=0)).masked_fill(allowed < 0, NEVER)
        return torch.cat([self.no_role(tops), roles], -1).float()

    def _pairs(self, batch: Batch, triggers: Tensor) -> Tensor:
        """Rows of (trigger's row, first word, last word), for each entity in a trigger's window."""
        rows, first, last = batch.entities.unbind(1)
        fits = last - first < self.config.argument_width
        owners, entities = ((triggers[:, :1] == rows) & fits).nonzero().unbind(1)
        return torch.stack([owners, first[entities], last[entities]], 1)

    def _candidates(self, batch: Batch, stage: str) -> Tensor:
        """[b, n]: the words that have a concept node."""
        rows, first, last = batch.entities.unbind(1)
        inside = _covers(first, last, batch.heads).long()
        named = torch.zeros_like(batch.heads).index_add(0, rows, inside) > 0
        return named & self.config.uses_concepts(stage)


def _covers(first: Tensor, last: Tensor, like: Tensor) -> Tensor:
    positions = torch.arange(like.shape[1], device=like.device)
    return (first[:, None] <= positions) & (positions <= last[:, None])


def _log_odds(logits: Tensor) -> Tensor:
    """The log-odds of each label of a softmax except the first."""
    return logits.softmax(-1)[..., 1:].logit(1e-7)
