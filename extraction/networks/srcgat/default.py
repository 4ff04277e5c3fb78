"""The default model: SRC-GAT with learned spans, and a second encoding for each trigger."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from extraction.networks.batch import Batch
from extraction.networks.config import ModelConfig
from extraction.networks.encoder import Transformer, pick, pool_words
from extraction.networks.network import Encoded, Network
from extraction.networks.spans import SpanHead, span_losses
from extraction.networks.srcgat.graph_stages import Nodes, PathStage, TreeStage
from extraction.networks.srcgat.priors import start_from_names
from extraction.networks.srcgat.template_evidence import TemplateEvidence
from extraction.networks.srcgat.tree_head import TreeHead
from extraction.networks.srcgat.trees import ancestry, shortest_paths
from extraction.networks.srcgat.trigger_reader import TriggerReader
from extraction.networks.windows import SHAPES, Indices, Window

TRIGGER_WEIGHT = 2.0  # most errors start at the trigger
CONCEPT_WEIGHT = 0.2
TREE_WEIGHT = 0.1
READER_LAYERS = 2


@dataclass(frozen=True)
class State:
    tokens: Tensor  # [b, p, d], for the trigger reader
    nodes: Nodes
    heads: Tensor  # [b, n]
    tree_losses: Tensor  # [b]


class SrcGat(Network[State]):
    copied = ("reader.layers.",)

    def __init__(self, encoder: Transformer, config: ModelConfig) -> None:
        super().__init__(encoder, config)
        schema, wide, narrow = config.schema, encoder.width, config.width
        types, relations = len(schema.event_types), len(config.relations)
        concepts = {
            stage: len(schema.concepts) * config.uses_concepts(stage)
            for stage in ("triggers", "arguments")
        }
        graph = config.graph != "none"
        self.dropout = nn.Dropout(0.1)
        self.by_shape = nn.Embedding(SHAPES, narrow)
        self.word_nodes = nn.Linear(2 * wide, narrow)
        self.tree_head = TreeHead(wide, narrow, relations) if config.graph == "predicted" else None
        self.tree = TreeStage(narrow, concepts["triggers"], relations) if graph else None
        self.trigger_head = SpanHead(wide + narrow, types, "by_type", config.trigger_width)

        self.reader = TriggerReader(encoder, types, READER_LAYERS * config.has("reader"))
        self.by_type = nn.Embedding(types, narrow)
        self.argument_nodes = nn.Linear(wide + narrow, narrow)
        self.trigger_nodes = nn.Linear(wide + narrow, narrow)
        self.paths = PathStage(narrow, concepts["arguments"]) if graph else None
        roles = max(1, len(schema.roles))
        self.argument_head = SpanHead(wide + narrow, roles, "by_role", config.argument_width)
        for table in (self.by_shape, self.by_type):
            nn.init.normal_(table.weight, std=0.2)
        self.evidence = TemplateEvidence(config) if config.templates else None

    def word_features(self, windows: Sequence[Window]) -> Indices | None:
        return self.evidence.places(windows) if self.evidence else None

    def initialise(self) -> None:
        if self.config.has("priors"):
            start_from_names(self, self.trigger_head, self.argument_head)

    def encode(self, batch: Batch) -> Encoded[State]:
        layers = self.encoder(batch.input_ids, batch.attention_mask)
        # The top layers of a sentence encoder blur which word stands where; the embeddings do not.
        plain, words = (
            pool_words(layers[level], batch.first_tokens, batch.last_tokens) for level in (0, -1)
        )
        words = self.dropout(words)
        heads, relations, tree_losses = batch.heads, batch.relations, words.new_zeros(len(words))
        if self.tree_head:
            heads, relations, tree_losses = self.tree_head(words, batch)
        states = self.word_nodes(torch.cat([words, plain], -1)) + self.by_shape(batch.shapes)
        gains = words.new_zeros(1, 1, 1)
        if self.evidence:
            matched, gains = self.evidence(batch.word_features)
            states = states + matched
        nodes = self.tree(states, heads, relations) if self.tree else Nodes(states)
        triggers = self.trigger_head(torch.cat([words, nodes.states], -1), batch.mask)
        triggers = triggers + gains[:, :, None]
        return Encoded(
            triggers, words, State(layers[self.reader.source], nodes, heads, tree_losses)
        )

    def arguments(self, batch: Batch, encoded: Encoded[State], triggers: Tensor) -> Tensor:
        return self._arguments(batch, encoded.state, triggers)[0]

    def losses(self, batch: Batch) -> Tensor:
        encoded, rows = self.encode(batch), batch.triggers[:, 0]
        by_trigger = self._gold_concepts(batch)
        by_window = by_trigger.new_zeros(len(batch.mask), *by_trigger.shape[1:])
        by_window = by_window.index_add(0, rows, by_trigger).clamp(max=1)
        losses = (
            TRIGGER_WEIGHT * span_losses(encoded.triggers, batch.triggers, batch.known_types())
            + CONCEPT_WEIGHT * encoded.state.nodes.concept_losses(batch.mask, by_window)
            + TREE_WEIGHT * encoded.state.tree_losses
        )
        if not len(rows):
            return losses
        losses = losses + self.attribute_losses(batch, encoded.words)
        logits, nodes = self._arguments(batch, encoded.state, batch.triggers)
        side = nodes.concept_losses(batch.mask[rows], by_trigger)
        main = span_losses(logits, batch.arguments, batch.known_roles())
        return losses.index_add(0, rows, main + CONCEPT_WEIGHT * side)

    def _arguments(self, batch: Batch, state: State, triggers: Tensor) -> tuple[Tensor, Nodes]:
        rows, first, last, types = triggers.unbind(1)
        tokens = self.reader(
            state.tokens.index_select(0, rows),
            batch.attention_mask[rows],
            batch.first_tokens[rows, first],
            batch.last_tokens[rows, last],
            types,
        )
        words = pool_words(tokens, batch.first_tokens[rows], batch.last_tokens[rows])
        words = self.dropout(words)  # [t, n, d]
        both = torch.cat([words, state.nodes.states.index_select(0, rows)], -1)
        event = self.trigger_nodes(pick(both, first[:, None])) + self.by_type(types)[:, None]
        nodes = Nodes(self.argument_nodes(both) + event)
        if self.paths:
            paths = shortest_paths(ancestry(state.heads[rows]), first)
            nodes = self.paths(nodes.states, paths, self.type_concepts[types])
        both = torch.cat([words, nodes.states], -1)
        return self.argument_head(both, batch.mask[rows], self.type_roles[types]), nodes

    def _gold_concepts(self, batch: Batch) -> Tensor:
        """[t, n, c]: 1 where a word is in an argument whose role has the concept."""
        owners, first, last, places = batch.arguments.unbind(1)
        positions = torch.arange(batch.mask.shape[1], device=self.device)
        inside = (first[:, None] <= positions) & (positions <= last[:, None])
        concepts = self.role_concepts[self.type_roles[batch.triggers[owners, 3], places]]
        every = torch.arange(self.type_concepts.shape[1], device=self.device)
        marks = (inside[..., None] & (concepts[:, None, None] == every)).float()
        gold = marks.new_zeros(len(batch.triggers), *marks.shape[1:])
        return gold.index_add(0, owners, marks).clamp(max=1)
