"""MaskDGNets' four modules in sequence, followed by the same span heads as SRC-GAT."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from extraction.networks.batch import Batch
from extraction.networks.config import ModelConfig
from extraction.networks.encoder import Encoder, pick, pool_words
from extraction.networks.maskdg.characters import character_ids
from extraction.networks.maskdg.dynamic_graph import DynamicGraph
from extraction.networks.maskdg.indrnn import BiIndRnn
from extraction.networks.maskdg.mask_attention import MaskAttention
from extraction.networks.maskdg.side_losses import FOCUS, SideLoss, TypeHead, pool
from extraction.networks.maskdg.wvem import Wvem
from extraction.networks.network import Encoded, Network
from extraction.networks.offsets import offsets
from extraction.networks.spans import SpanHead, span_losses
from extraction.networks.windows import SHAPES, Indices, Window

CHARACTER_WIDTH = 64
DEPTH, GRAPH_DEPTH, ARGUMENT_DEPTH = 2, 2, 2
REACH = 24
DROPOUT = 0.25

State = dict[str, Tensor]  # by module, the log-odds [b, k] that a window holds each event type


class Recurrence(nn.Module):
    """Layers of Bi-IndRNN+ with residual connections."""

    def __init__(self, width: int, depth: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(BiIndRnn(width) for _ in range(depth))
        self.dropout = nn.Dropout(DROPOUT)
        self.norm = nn.LayerNorm(width)

    def forward(self, words: Tensor, mask: Tensor) -> Tensor:  # [b, n, d], [b, n] -> [b, n, d]
        for layer in self.layers:
            words = words + self.dropout(layer(words, mask))
        result: Tensor = self.norm(words)
        return result


class MaskDg(Network[State]):
    type_weights: Tensor  # [k]

    def __init__(self, encoder: Encoder, config: ModelConfig) -> None:
        super().__init__(encoder, config)
        width, has = config.width, config.has
        types, roles = len(config.schema.event_types), len(config.schema.roles)
        self.word_width = width
        self.dropout = nn.Dropout(DROPOUT)
        self.wvem = Wvem(encoder.width, CHARACTER_WIDTH, width) if has("wvem") else None
        self.plain = None if self.wvem else nn.Linear(encoder.width, width)
        self.by_shape = nn.Embedding(SHAPES, width)
        self.sequence = Recurrence(width, DEPTH * has("indrnn"))
        self.attention = MaskAttention(width) if has("maskam") else None
        self.graph = DynamicGraph(width, types, roles, GRAPH_DEPTH) if has("dgam") else None
        self.trigger_head = SpanHead(width, types, "by_type", config.trigger_width)

        self.by_type = nn.Embedding(types, width)
        self.by_offset = nn.Embedding(2 * REACH + 1, width)
        self.from_trigger = nn.Linear(width, width)
        self.rereading = Recurrence(width, ARGUMENT_DEPTH * has("indrnn"))
        self.argument_head = SpanHead(width, max(1, roles), "by_role", config.argument_width)
        for table in (self.by_shape, self.by_type, self.by_offset):
            nn.init.normal_(table.weight, std=0.3)

        focus = {"indrnn": FOCUS, "maskam": FOCUS, "dgam": 0}
        self.type_heads = nn.ModuleDict({m: TypeHead(width, types) for m in focus if has(m)})
        self.side_losses = nn.ModuleDict(
            {m: SideLoss(focus[m]) for m in self.type_heads if has(f"{m}-loss")}
        )
        counts = torch.tensor(config.type_counts or [1] * types).clamp(min=1).float()
        weights = counts**-0.25  # full inverse frequency would let one rare label steer a batch
        weights *= counts.sum() / (counts * weights).sum()
        self.register_buffer("type_weights", weights, persistent=False)

    def word_features(self, windows: Sequence[Window]) -> Indices:
        return character_ids(windows)

    def encode(self, batch: Batch) -> Encoded[State]:
        mask = batch.mask
        tokens = self.encoder(batch.input_ids, batch.attention_mask)[-1]
        words = self.dropout(pool_words(tokens, batch.first_tokens, batch.last_tokens))
        if self.wvem:
            words = self.wvem(words, batch.word_features, batch.first_tokens, mask)
        elif self.plain:
            words = self.plain(words)
        words = self.dropout(words + self.by_shape(batch.shapes))
        sequence = self.sequence(words, mask)
        summaries = {"indrnn": pool(sequence, mask)}
        if self.attention:
            sequence = sequence + self.dropout(self.attention(words, sequence, mask))
            summaries["maskam"] = pool(sequence, mask)
        if self.graph:
            sequence, summaries["dgam"] = self.graph(sequence, mask)
        types = {module: head(summaries[module]) for module, head in self.type_heads.items()}
        # A trigger scores high only if its type's node also predicts that event in the window.
        gate = functional.logsigmoid(types["dgam"]) if self.graph else sequence.new_zeros(1, 1)
        if not self.config.has("main-loss"):  # the span heads learn, but pass no gradient down
            sequence, gate = sequence.detach(), gate.detach()
        triggers = self.trigger_head(self.dropout(sequence), mask) + gate[:, None, None]
        return Encoded(triggers, sequence, types)

    def arguments(self, batch: Batch, encoded: Encoded[State], triggers: Tensor) -> Tensor:
        rows, first, last, types = triggers.unbind(1)
        words, mask = encoded.words.index_select(0, rows), batch.mask[rows]
        event = self.from_trigger(pick(words, first[:, None])) + self.by_type(types)[:, None]
        words = words + event + self.by_offset(offsets(words.shape[1], first, last, REACH))
        words = self.dropout(self.rereading(words, mask))
        logits: Tensor = self.argument_head(words, mask, self.type_roles[types])
        return logits

    def losses(self, batch: Batch) -> Tensor:
        encoded, (rows, _, _, types) = self.encode(batch), batch.triggers.unbind(1)
        weights = self.type_weights * batch.known_types()
        losses = span_losses(encoded.triggers, batch.triggers, weights)
        if len(rows):
            logits = self.arguments(batch, encoded, batch.triggers)
            own = span_losses(logits, batch.arguments, batch.known_roles())
            losses = losses.index_add(0, rows, own * self.type_weights[types])
            losses = losses + self.attribute_losses(batch, encoded.words)
        gold = losses.new_zeros(len(losses), len(self.type_weights))
        gold[rows, types] = 1
        for module, loss in self.side_losses.items():
            losses = losses + loss(encoded.state[module], gold, self.type_weights)
        return losses
