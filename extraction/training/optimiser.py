"""Set up the optimiser: which weights learn, at what rate, and for how much of the run."""

from typing import Any

import torch

from extraction.networks.network import Network
from extraction.networks.plan import Plan

SETTLING_SHARE = 0.75  # of the encoder's layers, from the bottom, stop before the end


def make_optimiser(network: Network[Any], plan: Plan) -> torch.optim.Optimizer:
    """Make the optimiser, and freeze what is not trained, such as a transformer's embeddings."""
    network.encoder.requires_grad_(False)
    groups = []
    layers = network.encoder.layers() if plan.encoder_rate else []
    for level, layer in enumerate(layers):
        height = min(1.0, (level + 1) / (SETTLING_SHARE * len(layers)))
        span = plan.lowest_span + (1 - plan.lowest_span) * height
        if span > plan.warm_up:
            groups.append((list(layer.requires_grad_().parameters()), plan.encoder_rate, span))
    own = {k: w for k, w in network.named_parameters() if not k.startswith("encoder.")}
    copied = [w for name, w in own.items() if name.startswith(network.copied)]
    new = [w for name, w in own.items() if not name.startswith(network.copied)]
    groups += [(copied, plan.encoder_rate or plan.rate / 5, 1.0), (new, plan.rate, 1.0)]
    settings = [
        {"params": w, "lr": rate, "top": rate, "span": span} for w, rate, span in groups if w
    ]
    if plan.optimiser == "adagrad":
        return torch.optim.Adagrad(settings)
    return torch.optim.AdamW(settings, betas=(0.9, 0.98), weight_decay=plan.decay, fused=True)


def set_rates(optimiser: torch.optim.Optimizer, plan: Plan, step: int, steps: int) -> None:
    """Set this step's learning rates. Finished layers are frozen (Brock et al., 2017)."""
    for group in optimiser.param_groups:
        group["lr"] = group["top"] * plan.rate_share(step, steps, group["span"])
        for weight in group["params"]:
            weight.requires_grad_(group["lr"] > 0)
