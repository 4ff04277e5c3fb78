"""What training and prediction ask of a network, whichever it is."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import torch
from torch import Tensor, nn

from extraction.networks.batch import Batch, collate
from extraction.networks.blueprint import Blueprint
from extraction.networks.encoder import Encoder
from extraction.networks.windows import Window

NEVER = -1e4  # a logit that rules something out, yet leaves an empty softmax finite

State = TypeVar("State")


@dataclass(frozen=True)
class Reading(Generic[State]):
    triggers: Tensor  # [b, n, w, k]: log-odds by first word, further words and event type
    words: Tensor  # [b, n, d]
    state: State  # whatever the network wants back when it is asked for arguments


class Network(nn.Module, ABC, Generic[State]):
    copied: tuple[str, ...] = ()  # weights taken from the encoder, which learn at its slower rate
    spelled = False  # whether it reads `Batch.letters`
    type_roles: Tensor  # [types, k]: the roles that each type allows, then -1
    role_concepts: Tensor  # [roles]
    type_concepts: Tensor  # [types, c]: whether one of the type's roles has the concept

    def __init__(self, encoder: Encoder, blueprint: Blueprint) -> None:
        super().__init__()
        self.encoder = encoder
        self.blueprint = blueprint
        self.word_width = encoder.width  # of `Reading.words`
        schema = blueprint.schema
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
        """Whether windows must bring their trees to be read."""
        return self.blueprint.graph == "parsed"

    def collate(self, windows: Sequence[Window]) -> Batch:
        return collate(windows, self.blueprint.relations, self.device, spelled=self.spelled)

    def own_weights(self) -> dict[str, Tensor]:
        """All but the encoder's."""
        return {k: v for k, v in self.state_dict().items() if not k.startswith("encoder.")}

    @abstractmethod
    def read(self, batch: Batch) -> Reading[State]:
        """Encode the windows and score every trigger."""

    @abstractmethod
    def arguments(self, batch: Batch, reading: Reading[State], triggers: Tensor) -> Tensor:
        """Log-odds [t, n, w, k] for triggers given as in `Batch.triggers`."""

    @abstractmethod
    def losses(self, batch: Batch) -> Tensor:
        """One for each window: [b]."""


def allow(present: Tensor) -> Tensor:
    """A mask as something to add to scores."""
    return torch.where(present, 0.0, NEVER)
