"""A pretrained transformer (SRC-GAT, Eq. 1) and its tokenizer."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from extraction.networks.encoder import Transformer, loading_encoder


class Pretrained(Transformer):
    def __init__(self, transformer: Any, tokenizer: Any) -> None:
        super().__init__(tokenizer.backend_tokenizer, transformer.config)
        self.transformer, self.tokenizer = transformer, tokenizer

    @classmethod
    def load(
        cls, name: str | Path, layers: int | None = None, *, untrained: bool = False
    ) -> "Pretrained":
        """Load from a folder or the Hugging Face hub, without running code or pickles from there.

        With `layers`, only that many of the lower layers are kept. An `untrained` encoder is one
        that none of our networks has been trained with, so its tokenizer may still be put right.
        """
        from transformers import AutoConfig, AutoModel, AutoTokenizer  # slow to import
        from transformers.utils import logging

        logging.set_verbosity_error()
        logging.disable_progress_bar()
        with loading_encoder(name):
            config = AutoConfig.from_pretrained(name, trust_remote_code=False)
            if config.is_encoder_decoder:
                raise ValueError("it is an encoder-decoder model")
            if hasattr(config, "attention_probs_dropout_prob"):
                config.attention_probs_dropout_prob = 0.0  # it rules out the fused CPU kernel
            if layers and layers < config.num_hidden_layers:
                config.num_hidden_layers = layers
                if getattr(config, "layer_types", None):
                    config.layer_types = config.layer_types[:layers]
            tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            if not tokenizer.is_fast:
                raise ValueError("its tokenizer gives no offsets")
            if untrained and _lacks_capitals(tokenizer):
                tokenizer = AutoTokenizer.from_pretrained(
                    name, do_lower_case=True, trust_remote_code=False
                )
            transformer = AutoModel.from_pretrained(
                name,
                config=config,
                dtype=torch.float32,
                use_safetensors=True,
                trust_remote_code=False,
            )
        return cls(transformer, tokenizer)

    def save(self, folder: Path) -> None:
        self.transformer.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    def layers(self) -> list[nn.Module]:
        """The transformer's layers, or the whole model as one if it has no plain list of them."""
        depth = self.transformer.config.num_hidden_layers
        stacks = (m for m in self.transformer.modules() if isinstance(m, nn.ModuleList))
        return next((list(stack) for stack in stacks if len(stack) == depth), [self.transformer])

    def forward(self, input_ids: Tensor, mask: Tensor) -> list[Tensor]:
        output = self.transformer(
            input_ids=input_ids, attention_mask=mask, output_hidden_states=True
        )
        return [*output.hidden_states[:-1], output.last_hidden_state]


def _lacks_capitals(tokenizer: Any) -> bool:
    """Whether it keeps capitals that its vocabulary lacks, as that of bert-base-chinese does."""
    upper, lower = (tokenizer(text)["input_ids"] for text in ("FBI Mia", "fbi mia"))
    return tokenizer.unk_token_id in upper and tokenizer.unk_token_id not in lower
