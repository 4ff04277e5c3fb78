"""What turns text into a vector for each word piece, whether pretrained or not."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from extraction.networks.windows import Cutter

MAX_WINDOW = 512  # pieces; the graph layers' memory grows with its square


class Encoder(nn.Module, ABC):
    def __init__(self, tokenizer: Any, width: int, window: int = MAX_WINDOW) -> None:
        super().__init__()
        self.tokenizer, self.width = tokenizer, width
        self.cut = Cutter(tokenizer, min(window, MAX_WINDOW))

    @abstractmethod
    def forward(self, pieces: Tensor, mask: Tensor) -> list[Tensor]:
        """The embeddings and each layer's output: [b, p] -> [b, p, d] each."""

    @abstractmethod
    def layers(self) -> list[nn.Module]:
        """The parts that training may change, from the bottom up."""

    @abstractmethod
    def save(self, folder: Path) -> None: ...


def pick(states: Tensor, positions: Tensor) -> Tensor:  # [b, p, d], [b, n] -> [b, n, d]
    rows = torch.arange(len(states), device=states.device)[:, None] * states.shape[1]
    return nn.functional.embedding(rows + positions, states.flatten(0, 1))


def pool_words(states: Tensor, first: Tensor, last: Tensor) -> Tensor:
    """A word is the mean of its first and last piece: [b, p, d], [b, n], [b, n] -> [b, n, d].

    It is scaled to a standard size, so that the layers above suit any encoder.
    """
    words = (pick(states, first) + pick(states, last)) / 2
    return nn.functional.layer_norm(words, words.shape[-1:])
