"""Choose the epochs, batch size and learning rates that a recipe leaves open."""

from dataclasses import replace
from typing import Any

from extraction.networks.network import Network
from extraction.networks.plan import Plan
from extraction.training.recipe import Recipe

# Batches grow only once a run has so many steps, so that more labels never mean far fewer.
ENOUGH_STEPS = 640


def make_plan(recipe: Recipe, network: Network[Any], sentences: int, *, warm: bool) -> Plan:
    plan = recipe.kind.paper_plan
    if plan is None:
        own = recipe.own_encoder
        plan = own.plan(sentences) if own else _fine_tuning(network, sentences)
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
