"""A saved encoder of BERT's form, opened for prediction without the transformers library.

Importing that library takes longer than predicting a short script.
"""

import json
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn

from extraction.networks.encoder import Transformer, loading_encoder
from extraction.networks.layer import Layer

ROBERTAS = ("roberta", "xlm-roberta", "camembert")  # which count positions from the padding's id


class SavedBert(Transformer):
    def __init__(self, config: Any, weights: dict[str, Tensor], vocabulary: Tokenizer) -> None:
        super().__init__(vocabulary, config)
        width, epsilon = config.hidden_size, config.layer_norm_eps
        self.tokens, self.positions, self.segments = (
            nn.Embedding.from_pretrained(weights[f"embeddings.{name}_embeddings.weight"].float())
            for name in ("word", "position", "token_type")
        )
        self.norm = nn.LayerNorm(width, epsilon)
        self.norm.load_state_dict(_under("embeddings.LayerNorm.", weights))
        self.stack = nn.ModuleList()
        for level in range(config.num_hidden_layers):
            with torch.device("meta"):  # so that no first weights are drawn
                layer = Layer(width, config.intermediate_size, config.num_attention_heads, epsilon)
            if not layer.take_weights(_under(f"encoder.layer.{level}.", weights), copy=False):
                raise ValueError(f"the weights of its layer {level} do not fit its config.json")
            self.stack.append(layer)

    @classmethod
    def load(cls, folder: Path) -> "SavedBert | None":
        """Return None for an encoder of another form."""
        with loading_encoder(folder):
            settings = json.loads((folder / "config.json").read_bytes())
            if not (
                settings["model_type"] in ("bert", *ROBERTAS)
                and settings.get("hidden_act") == "gelu"
                and settings.get("position_embedding_type", "absolute") == "absolute"
                and not settings.get("is_decoder")
            ):
                return None
            # The oldest models call a layer norm's weights gamma and beta.
            weights = {
                name.replace(".gamma", ".weight").replace(".beta", ".bias"): weight
                for name, weight in load_file(folder / "model.safetensors").items()
            }
            vocabulary = Tokenizer.from_file(str(folder / "tokenizer.json"))
            return cls(SimpleNamespace(**settings), weights, vocabulary)

    def save(self, folder: Path) -> None:
        raise TypeError("this encoder was opened only to predict")

    def layers(self) -> list[nn.Module]:
        return list(self.stack)

    def forward(self, input_ids: Tensor, mask: Tensor) -> list[Tensor]:
        if self.config.model_type in ROBERTAS:
            real = input_ids != self.config.pad_token_id
            positions = real.cumsum(1) * real + self.config.pad_token_id
        else:
            positions = torch.arange(input_ids.shape[1], device=input_ids.device)
        embedded = self.tokens(input_ids) + self.segments.weight[0] + self.positions(positions)
        outputs = [self.norm(embedded)]
        for layer in self.stack:
            outputs.append(layer(outputs[-1], mask))
        return outputs


def _under(prefix: str, weights: dict[str, Tensor]) -> dict[str, Tensor]:
    return {k.removeprefix(prefix): w.float() for k, w in weights.items() if k.startswith(prefix)}
