"""Choose the epochs, batch size and learning rates that a recipe leaves open."""

from dataclasses import replace
from typing import Any

from extraction.networks.network import Network
from extraction.networks.plan import Plan
from extraction.training.recipe import Recipe, usual_epochs

# Batches grow only once a run has so many steps, so that more labels never mean far fewer.
ENOUGH_STEPS = 640
# A GPU takes hardly longer for a large batch than for a small one.
LARGEST_BATCH, LARGEST_GPU_BATCH = 16, 48


def make_plan(
    recipe: Recipe, network: Network[Any], sentences: int, *, warm: bool, taught: int = 0
) -> Plan:
    """`taught` counts the readings of machine-labelled sentences, over the whole run."""
    plan = recipe.kind.paper_plan
    if plan is None:
        own = recipe.own_encoder
        plan = own.plan(sentences) if own else _fine_tuning(network, sentences, taught)
        if warm:
            plan = replace(plan, epochs=max(2, round(plan.epochs / 3)))
    if "fine-tuning" in recipe.without:
        plan = replace(plan, encoder_rate=0.0)
    if "masking" in recipe.without:
        plan = replace(plan, hidden_share=0.0)
    return replace(
        plan,
        epochs=recipe.epochs or plan.epochs,
        rate=plan.rate * recipe.rate_share,
        encoder_rate=plan.encoder_rate * recipe.rate_share,
    )


def _fine_tuning(network: Network[Any], sentences: int, taught: int) -> Plan:
    epochs = usual_epochs(sentences)  # a GPU has time for twice as many
    on_gpu, wide = network.device.type == "cuda", network.encoder.width > 512
    largest = LARGEST_GPU_BATCH if on_gpu else LARGEST_BATCH
    return Plan(
        epochs * (2 if on_gpu else 1),
        batch_size=min(largest, max(8, (sentences * epochs + taught) // ENOUGH_STEPS)),
        rate=1e-3,
        # Wider encoders need smaller steps: 5e-5 for BERT-base.
        encoder_rate=2e-4 * min(1.0, 384 / network.encoder.width) ** 2,
        hidden_share=0.08,
        # Below 0, the lowest layers never learn. A deep, wide encoder has enough above them.
        lowest_span=1.0 if on_gpu else -0.5 if wide and len(network.encoder.layers()) > 6 else 0.2,
    )
