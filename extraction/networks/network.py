"""The base class of networks: the methods that training and prediction call."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

import torch
from torch import Tensor, nn

from extraction.networks.attribute_head import AttributeHead
from extraction.networks.batch import Batch, collate
from extraction.networks.config import ModelConfig
from extraction.networks.encoder import Encoder
from extraction.networks.windows import Indices, Window

NEVER = -1e4  # a logit that rules something out, yet leaves an empty softmax finite

State = TypeVar("State")


@dataclass(frozen=True)
class Encoded(Generic[State]):
    """The result of encoding a batch, which `Network.arguments` builds on."""

    triggers: Tensor  # [b, n, w, k]: log-odds by first word, further words and event type
    words: Tensor  # [b, n, d]
    state: State  # anything else that the network needs to score arguments


class Network(nn.Module, ABC, Generic[State]):
    copied: tuple[str, ...] = ()  # weights taken from the encoder, which learn at its slower rate
    type_roles: Tensor  # [types, k]: the roles that each type allows, then -1
    role_concepts: Tensor  # [roles]
    type_concepts: Tensor  # [types, c]: whether one of the type's roles has the concept

    def __init__(self, encoder: Encoder, config: ModelConfig) -> None:
        super().__init__()
        self.encoder = encoder
        self.config = config
        self.word_width = encoder.width  # of `Encoded.words`
        self.attribute_head: AttributeHead | None = None  # see `build_network`
        schema = config.schema
        roles, types = list(schema.roles), schema.event_types.values()
        most = max(1, *map(len, types))
        tables = {
            "type_roles": [[*map(roles.index, own), *[-1] * (most - len(own))] for own in types],
            "role_concepts": [schema.concepts.index(schema.roles[role]) for role in roles],
            "type_concepts": [
                [any(schema.roles[role] == concept for role in own) for concept in schema.concepts]
                for own in types
            ],
        }
        for name, table in tables.items():
            self.register_buffer(name, torch.tensor(table), persistent=False)

    @property
    def device(self) -> torch.device:
        return self.type_roles.device

    @property
    def needs_trees(self) -> bool:
        """Whether windows need their dependency trees before they are encoded."""
        return self.config.graph == "parsed"

    def collate(self, windows: Sequence[Window]) -> Batch:
        batch = collate(windows, self.config.relations, self.device, self.word_features(windows))
        if head := self.attribute_head:
            return replace(batch, cues=head.find_cues(windows), attributes=head.gold(windows))
        return batch

    def attribute_losses(self, batch: Batch, words: Tensor) -> Tensor | float:
        """What `losses` adds for the attributes of each window's events, from `Encoded.words`."""
        return self.attribute_head.losses(batch, words) if self.attribute_head else 0.0

    def word_features(self, windows: Sequence[Window]) -> Indices | None:
        """Extra ids [b, n, l] for each word, if the network reads any. Masked words get zeros."""
        return None

    def initialise(self) -> None:
        """Set first weights that need the encoder. Not called for a saved model or a warm start."""
        return None

    def head_weights(self) -> dict[str, Tensor]:
        """All weights except the encoder's."""
        return {k: v for k, v in self.state_dict().items() if not k.startswith("encoder.")}

    @abstractmethod
    def encode(self, batch: Batch) -> Encoded[State]:
        """Encode the windows and score every trigger."""

    @abstractmethod
    def arguments(self, batch: Batch, encoded: Encoded[State], triggers: Tensor) -> Tensor:
        """Log-odds [t, n, w, k] for triggers given as in `Batch.triggers`."""

    @abstractmethod
    def losses(self, batch: Batch) -> Tensor:
        """The training loss of each window: [b]."""


def allow(present: Tensor) -> Tensor:
    """Turn a boolean mask into an additive one: 0 where it is true, and NEVER elsewhere."""
    return torch.where(present, 0.0, NEVER)
