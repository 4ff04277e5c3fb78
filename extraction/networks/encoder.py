"""The base class of encoders, which turn text into a vector for each subword token."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from extraction.networks.windows import WindowSplitter
from extraction.progress import Progress

MAX_WINDOW = 512  # tokens; the graph layers' memory grows with its square


class Encoder(nn.Module, ABC):
    def __init__(self, tokenizer: Any, width: int, window: int = MAX_WINDOW) -> None:
        super().__init__()
        self.tokenizer, self.width = tokenizer, width
        self.windows = WindowSplitter(tokenizer, min(window, MAX_WINDOW))

    @abstractmethod
    def forward(self, input_ids: Tensor, mask: Tensor) -> list[Tensor]:
        """The embeddings and each layer's output: [b, p] -> [b, p, d] each."""

    @abstractmethod
    def layers(self) -> list[nn.Module]:
        """The layers that training may change, from the bottom up."""

    @abstractmethod
    def save(self, folder: Path) -> None: ...


class TextTrainedEncoder(Encoder):
    """An encoder that is trained on unlabelled text, and so needs no download."""

    @classmethod
    @abstractmethod
    def from_texts(
        cls, texts: Sequence[str], without: Collection[str], progress: Progress
    ) -> Encoder:
        """Train one on `texts`. `without` names the parts of the model that are turned off."""

    @classmethod
    @abstractmethod
    def load(cls, folder: Path) -> Encoder: ...


def pick(states: Tensor, positions: Tensor) -> Tensor:  # [b, p, d], [b, n] -> [b, n, d]
    rows = torch.arange(len(states), device=states.device)[:, None] * states.shape[1]
    return nn.functional.embedding(rows + positions, states.flatten(0, 1))


def pool_words(states: Tensor, first: Tensor, last: Tensor) -> Tensor:
    """Average each word's first and last token: [b, p, d], [b, n], [b, n] -> [b, n, d].

    The result is normalised, so that the layers above suit any encoder.
    """
    words = (pick(states, first) + pick(states, last)) / 2
    return nn.functional.layer_norm(words, words.shape[-1:])
