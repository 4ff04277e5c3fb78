"""The pretrained encoder (SRC-GAT, Eq. 1) and its tokenizer."""

from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging

from extraction.errors import InputError
from extraction.networks.windows import Cutter

MAX_WINDOW = 512  # pieces; the graph layers' memory grows with its square


class Encoder(nn.Module):
    def __init__(self, transformer: Any, tokenizer: Any) -> None:
        super().__init__()
        self.transformer = transformer
        self.tokenizer = tokenizer
        self.width: int = transformer.config.hidden_size
        # RoBERTa spends two of its positions on padding.
        positions = getattr(transformer.config, "max_position_embeddings", MAX_WINDOW) - 2
        self.cut = Cutter(tokenizer, min(MAX_WINDOW, positions))

    @classmethod
    def load(cls, name: str | Path) -> "Encoder":
        """From a folder or the Hugging Face hub. Neither code nor pickles are taken from there."""
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            config = AutoConfig.from_pretrained(name, trust_remote_code=False)
            if config.is_encoder_decoder:
                raise ValueError("it is an encoder-decoder model")
            if hasattr(config, "attention_probs_dropout_prob"):
                config.attention_probs_dropout_prob = 0.0  # it rules out the fused CPU kernel
            tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            if not tokenizer.is_fast:
                raise ValueError("its tokenizer gives no offsets")
            transformer = AutoModel.from_pretrained(
                name,
                config=config,
                dtype=torch.float32,
                use_safetensors=True,
                trust_remote_code=False,
            )
        except (OSError, ValueError, SafetensorError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise InputError(f"The encoder {name} could not be loaded: {cause}") from error
        return cls(transformer, tokenizer)

    def save(self, folder: Path) -> None:
        self.transformer.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    def layers(self) -> list[nn.Module]:
        """The stack from the bottom up, or the whole encoder as one where it has no plain stack."""
        depth = self.transformer.config.num_hidden_layers
        stacks = (m for m in self.transformer.modules() if isinstance(m, nn.ModuleList))
        return next((list(stack) for stack in stacks if len(stack) == depth), [self.transformer])

    def forward(self, pieces: Tensor, mask: Tensor) -> list[Tensor]:
        """The embeddings and each layer's output: [b, p] -> [b, p, d] each."""
        output = self.transformer(input_ids=pieces, attention_mask=mask, output_hidden_states=True)
        return [*output.hidden_states[:-1], output.last_hidden_state]


def pick(states: Tensor, positions: Tensor) -> Tensor:  # [b, p, d], [b, n] -> [b, n, d]
    rows = torch.arange(len(states), device=states.device)[:, None] * states.shape[1]
    return nn.functional.embedding(rows + positions, states.flatten(0, 1))


def pool_words(states: Tensor, first: Tensor, last: Tensor) -> Tensor:
    """A word is the mean of its first and last piece: [b, p, d], [b, n], [b, n] -> [b, n, d]."""
    return (pick(states, first) + pick(states, last)) / 2
