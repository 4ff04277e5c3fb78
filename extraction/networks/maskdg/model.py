"""MaskDGNets' four modules in a row, under the span heads that SRC-GAT has."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from extraction.networks.batch import Batch
from extraction.networks.blueprint import Blueprint
from extraction.networks.encoder import Encoder, pick, pool_words
from extraction.networks.maskdg.dynamic_graph import DynamicGraph
from extraction.networks.maskdg.indrnn import BiIndRnn
from extraction.networks.maskdg.mask_attention import MaskAttention
from extraction.networks.maskdg.side_losses import FOCUS, SideLoss, TypeHead, pool
from extraction.networks.maskdg.wvem import Wvem
from extraction.networks.network import Network, Reading
from extraction.networks.spans import SpanHead, offsets, span_losses
from extraction.networks.windows import SHAPES

LETTER_WIDTH = 64
DEPTH, GRAPH_DEPTH, ARGUMENT_DEPTH = 2, 2, 2
REACH = 24
DROPOUT = 0.25

State = dict[str, Tensor]  # by module, the log-odds [b, k] that a window holds each event type


class Recurrence(nn.Module):
    """Layers of Bi-IndRNN+, each added to what it read."""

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
    spelled = True
    type_weights: Tensor  # [k]

    def __init__(self, encoder: Encoder, blueprint: Blueprint) -> None:
        super().__init__(encoder, blueprint)
        width, has = blueprint.width, blueprint.has
        types, roles = len(blueprint.schema.event_types), len(blueprint.schema.roles)
        self.word_width = width
        self.dropout = nn.Dropout(DROPOUT)
        self.wvem = Wvem(encoder.width, LETTER_WIDTH, width) if has("wvem") else None
        self.plain = None if self.wvem else nn.Linear(encoder.width, width)
        self.by_shape = nn.Embedding(SHAPES, width)
        self.sequence = Recurrence(width, DEPTH * has("indrnn"))
        self.attention = MaskAttention(width) if has("maskam") else None
        self.graph = DynamicGraph(width, types, roles, GRAPH_DEPTH) if has("dgam") else None
        self.trigger_head = SpanHead(width, types, "by_type", blueprint.trigger_width)

        self.by_type = nn.Embedding(types, width)
        self.by_offset = nn.Embedding(2 * REACH + 1, width)
        self.from_trigger = nn.Linear(width, width)
        self.rereading = Recurrence(width, ARGUMENT_DEPTH * has("indrnn"))
        self.argument_head = SpanHead(width, max(1, roles), "by_role", blueprint.argument_width)
        for table in (self.by_shape, self.by_type, self.by_offset):
            nn.init.normal_(table.weight, std=0.3)

        focus = {"indrnn": FOCUS, "maskam": FOCUS, "dgam": 0}
        self.type_heads = nn.ModuleDict({m: TypeHead(width, types) for m in focus if has(m)})
        self.side_losses = nn.ModuleDict(
            {m: SideLoss(focus[m]) for m in self.type_heads if has(f"{m}-loss")}
        )
        counts = torch.tensor(blueprint.type_counts or [1] * types).clamp(min=1).float()
        weights = counts**-0.25  # full inverse frequency would let one rare label steer a batch
        weights *= counts.sum() / (counts * weights).sum()
        self.register_buffer("type_weights", weights, persistent=False)

    def read(self, batch: Batch) -> Reading[State]:
        mask = batch.mask
        pieces = self.encoder(batch.pieces, batch.piece_mask)[-1]
        words = self.dropout(pool_words(pieces, batch.first_pieces, batch.last_pieces))
        if self.wvem:
            words = self.wvem(words, batch.letters, batch.first_pieces, mask)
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
        # A trigger needs its type's node to hold that the window has such an event.
        gate = functional.logsigmoid(types["dgam"]) if self.graph else sequence.new_zeros(1, 1)
        if not self.blueprint.has("main-loss"):  # the heads still learn, but teach nothing
            sequence, gate = sequence.detach(), gate.detach()
        triggers = self.trigger_head(self.dropout(sequence), mask) + gate[:, None, None]
        return Reading(triggers, sequence, types)

    def arguments(self, batch: Batch, reading: Reading[State], triggers: Tensor) -> Tensor:
        rows, first, last, types = triggers.unbind(1)
        words, mask = reading.words.index_select(0, rows), batch.mask[rows]
        event = self.from_trigger(pick(words, first[:, None])) + self.by_type(types)[:, None]
        words = words + event + self.by_offset(offsets(words.shape[1], first, last, REACH))
        words = self.dropout(self.rereading(words, mask))
        logits: Tensor = self.argument_head(words, mask, self.type_roles[types])
        return logits

    def losses(self, batch: Batch) -> Tensor:
        reading, (rows, _, _, types) = self.read(batch), batch.triggers.unbind(1)
        losses = span_losses(reading.triggers, batch.triggers, self.type_weights)
        if len(rows):
            own = span_losses(self.arguments(batch, reading, batch.triggers), batch.arguments)
            losses = losses.index_add(0, rows, own * self.type_weights[types])
        gold = losses.new_zeros(len(losses), len(self.type_weights))
        gold[rows, types] = 1
        for module, loss in self.side_losses.items():
            losses = losses + loss(reading.state[module], gold, self.type_weights)
        return losses
