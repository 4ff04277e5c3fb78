"""The settings that a recipe leaves open: epochs, batch size and learning rates."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal

from extraction.networks.network import Network
from extraction.networks.pretrained import Pretrained
from extraction.training.recipe import Recipe

# Batches grow only once a run has so many steps, so that more labels never mean far fewer.
ENOUGH_STEPS = 640


@dataclass(frozen=True)
class Plan:
    epochs: int
    batch_size: int
    rate: float
    encoder_rate: float = 0.0  # 0 freezes the encoder
    optimiser: Literal["adamw", "adagrad"] = "adamw"
    schedule: Literal["linear", "cosine", "steady"] = "linear"
    warm_up: float = 0.08  # of the run
    decay: float = 0.01
    hidden_share: float = 0.0  # of the words, which are masked at random
    # The share of the run for which the lowest layer learns. Those above it go on for longer.
    lowest_span: float = 1.0
    patience: int | None = None  # epochs without a better dev score, after which training stops

    def pace(self, step: int, steps: int, span: float = 1.0) -> float:
        """The share of a learning rate to use, for weights that learn for `span` of the run."""
        if self.schedule == "steady":
            return 1.0
        rise = (step + 1) / max(self.warm_up * steps, 1)
        fall = min(max((span - step / steps) / (span - self.warm_up), 0), 1)
        return min(rise, fall if self.schedule == "linear" else math.sin(fall * math.pi / 2) ** 2)


PRINTED = {
    "src-gat-paper": Plan(20, 25, 0.005, optimiser="adagrad", schedule="steady"),  # Table 1
    "maskdg-paper": Plan(  # Section 4.2.2
        200, 32, 1e-4, 1e-4, schedule="cosine", warm_up=0, decay=1e-5, patience=20
    ),
}


def make_plan(recipe: Recipe, network: Network[Any], sentences: int, *, warm: bool) -> Plan:
    plan = PRINTED.get(recipe.model)
    if plan is None:
        tuning = isinstance(network.encoder, Pretrained)
        plan = _fine_tuning(network, sentences) if tuning else _from_nothing(sentences)
        if warm:
            plan = replace(plan, epochs=max(2, round(plan.epochs / 3)))
    if "fine-tuning" in recipe.without:
        plan = replace(plan, encoder_rate=0.0)
    if "masking" in recipe.without:
        plan = replace(plan, hidden_share=0.0)
    return replace(plan, epochs=recipe.epochs or plan.epochs)


def _fine_tuning(network: Network[Any], sentences: int) -> Plan:
    # 20 epochs for 50 sentences, 6 for 500 and 4 for 5,000. A GPU has time for twice as many.
    epochs = round(min(30, max(1000 / sentences, 2.5 + 80 / sentences**0.5)))
    on_gpu, wide = network.device.type == "cuda", network.encoder.width > 512
    return Plan(
        epochs * (2 if on_gpu else 1),
        batch_size=min(16, max(8, sentences * epochs // ENOUGH_STEPS)),
        rate=1e-3,
        # Wider encoders need smaller steps: 5e-5 for BERT-base.
        encoder_rate=2e-4 * min(1.0, 384 / network.encoder.width) ** 2,
        hidden_share=0.08,
        # Below 0, the lowest layers never learn. A deep, wide encoder has enough above them.
        lowest_span=1.0 if on_gpu else -0.5 if wide and len(network.encoder.layers()) > 6 else 0.2,
    )


def _from_nothing(sentences: int) -> Plan:
    return Plan(
        round(min(60, 4 + 600 / sentences**0.5)),
        batch_size=8 if sentences < 1000 else 32,
        rate=3e-3,
        encoder_rate=1e-3,
        schedule="cosine",
        hidden_share=0.08,
    )
