"""The settings that a recipe leaves open: encoder, epochs, batch size and learning rates."""

from dataclasses import dataclass
from typing import Any

import torch

from extraction.networks.network import Network
from extraction.training.recipe import Recipe

# By device, and by whether the text is in Latin letters.
ENCODERS = {
    ("cpu", True): "sentence-transformers/all-MiniLM-L12-v2",
    ("cpu", False): "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    ("cuda", True): "google-bert/bert-base-cased",
    ("cuda", False): "google-bert/bert-base-multilingual-cased",
}
WARM_UP = 0.08


@dataclass(frozen=True)
class Plan:
    epochs: int
    batch_size: int
    rate: float
    encoder_rate: float = 0.0
    hidden_share: float = 0.0  # of the word pieces, which are masked at random
    printed: bool = False  # AdaGrad at a steady rate on a frozen encoder, as in the paper

    def pace(self, step: int, steps: int) -> float:
        """The share of the learning rates to use: up quickly, then down to nothing."""
        rise, fall = (step + 1) / (WARM_UP * steps), (steps - step) / ((1 - WARM_UP) * steps)
        return 1.0 if self.printed else min(rise, fall, 1.0)


def make_plan(recipe: Recipe, network: Network[Any], sentences: int, *, warm: bool) -> Plan:
    if recipe.model == "src-gat-paper":
        return Plan(recipe.epochs or 20, batch_size=25, rate=0.005, printed=True)  # Table 1
    # 20 epochs for 50 sentences, 6 for 500 and 3 for 5,000. A GPU has time for twice as many.
    epochs = round(min(30, max(3, 1000 / sentences, 2 + 90 / sentences**0.5)))
    if network.device.type == "cuda":
        epochs *= 2
    if warm:
        epochs = max(2, round(epochs / 3))
    return Plan(
        recipe.epochs or epochs,
        batch_size=8 if sentences < 1000 else 16,
        rate=1e-3,
        # Wider encoders need smaller steps: 5e-5 for BERT-base.
        encoder_rate=2e-4 * min(1.0, 384 / network.encoder.width) ** 2,
        hidden_share=0.08,
    )


def make_optimiser(network: Network[Any], plan: Plan) -> torch.optim.Optimizer:
    """Also freezes what the plan does not train. The embeddings are always among that."""
    network.encoder.requires_grad_(False)
    if plan.printed:
        return torch.optim.Adagrad([p for p in network.parameters() if p.requires_grad], plan.rate)
    for layer in network.encoder.layers():
        layer.requires_grad_(True)
    pretrained: list[torch.Tensor] = []
    new: list[torch.Tensor] = []
    for name, weight in network.named_parameters():
        if weight.requires_grad:
            (pretrained if name.startswith(network.pretrained) else new).append(weight)
    groups = [{"params": pretrained, "lr": plan.encoder_rate}, {"params": new, "lr": plan.rate}]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
