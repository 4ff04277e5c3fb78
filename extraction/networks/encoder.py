"""The base class of encoders, which turn text into a vector for each subword token."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from extraction.errors import InputError, first_line
from extraction.networks.windows import WindowSplitter
from extraction.progress import Progress

MAX_WINDOW = 512  # tokens; the graph layers' memory grows with its square


class Encoder(nn.Module, ABC):
    tokenizer: Any  # the transformers library's wrapper of the vocabulary, which training uses

    def __init__(self, vocabulary: Tokenizer, width: int, window: int = MAX_WINDOW) -> None:
        super().__init__()
        self.width = width
        self.windows = WindowSplitter(vocabulary, min(window, MAX_WINDOW))

    @abstractmethod
    def forward(self, input_ids: Tensor, mask: Tensor) -> list[Tensor]:
        """The embeddings and each layer's output: [b, p] -> [b, p, d] each."""

    @abstractmethod
    def layers(self) -> list[nn.Module]:
        """The layers that training may change, from the bottom up."""

    @abstractmethod
    def save(self, folder: Path) -> None: ...


class Transformer(Encoder):
    """An encoder with a configuration in the transformers library's terms."""

    def __init__(self, vocabulary: Tokenizer, config: Any) -> None:
        # RoBERTa spends two of its positions on padding.
        positions = getattr(config, "max_position_embeddings", MAX_WINDOW) - 2
        super().__init__(vocabulary, config.hidden_size, positions)
        self.config = config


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


class EncoderError(InputError):
    """An encoder could not be downloaded or opened."""


@contextmanager
def loading_encoder(name: str | Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # a download that breaks off raises its HTTP client's own errors
        cause = first_line(error)
        raise EncoderError(f"The encoder {name} could not be loaded: {cause}") from error


def pick(states: Tensor, positions: Tensor) -> Tensor:  # [b, p, d], [b, n] -> [b, n, d]
    rows = torch.arange(len(states), device=states.device)[:, None] * states.shape[1]
    return nn.functional.embedding(rows + positions, states.flatten(0, 1))


def pool_words(states: Tensor, first: Tensor, last: Tensor) -> Tensor:
    """Average each word's first and last token: [b, p, d], [b, n], [b, n] -> [b, n, d].

    The result is normalised, so that the layers above suit any encoder.
    """
    words = (pick(states, first) + pick(states, last)) / 2
    return nn.functional.layer_norm(words, words.shape[-1:])
