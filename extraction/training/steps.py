"""One update of a network's weights."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import torch

from extraction.networks.batch import Batch, collate, in_batches
from extraction.networks.device import mixed_precision
from extraction.networks.dropout import quicken_dropout
from extraction.networks.network import Network
from extraction.networks.windows import Window
from extraction.training.plan import Plan, make_optimiser

PART_PIECES = {"cpu": 1024, "cuda": 16_384}
MAX_GRADIENT = 5.0


class Stepper:
    """A batch too large for memory goes through in parts, whose gradients add up to the same."""

    def __init__(self, network: Network[Any], plan: Plan) -> None:
        self.network, self.plan = network, plan
        quicken_dropout(network)
        self.optimiser = make_optimiser(network, plan)
        self.rates = [group["lr"] for group in self.optimiser.param_groups]
        self.weights = {name: w for name, w in network.named_parameters() if w.requires_grad}
        self.pieces = PART_PIECES[network.device.type]
        self.ran_out = False

    def __call__(
        self, windows: list[Window], pace: float, tick: Callable[[], None] = lambda: None
    ) -> None:
        self.network.train()
        self.network.encoder.train(not self.plan.printed)
        while not self._backward(windows, tick):
            self.ran_out = True
            self.pieces = min(self.pieces, len(windows) * max(len(w.pieces) for w in windows)) // 2
        if not self.plan.printed:
            torch.nn.utils.clip_grad_norm_(self.weights.values(), MAX_GRADIENT, foreach=True)
        for group, rate in zip(self.optimiser.param_groups, self.rates, strict=True):
            group["lr"] = rate * pace
        self.optimiser.step()

    def _backward(self, windows: list[Window], tick: Callable[[], None]) -> bool:
        network = self.network
        self.optimiser.zero_grad()
        for part in in_batches(windows, self.pieces):
            tick()
            try:
                batch = self._hide_pieces(collate(part, network.blueprint, network.device))
                with mixed_precision(network.device):
                    losses = network.losses(batch)
                (losses.sum() / self.plan.batch_size).backward()
            except torch.OutOfMemoryError:
                if len(part) == 1:
                    raise
                return False
        return True

    def _hide_pieces(self, batch: Batch) -> Batch:
        """Mask some words, so that roles are learned from the sentence and not from names."""
        mask = self.network.encoder.tokenizer.mask_token_id
        if mask is None or not self.plan.hidden_share:
            return batch
        hidden = torch.rand_like(batch.mask, dtype=torch.float) < self.plan.hidden_share
        hidden &= batch.mask
        rows, first, last, _ = batch.triggers.unbind(1)
        hidden[rows, first] = hidden[rows, last] = False
        positions = torch.arange(batch.pieces.shape[1], device=hidden.device)
        within = (batch.first_pieces[..., None] <= positions) & (
            positions <= batch.last_pieces[..., None]
        )
        return replace(
            batch, pieces=batch.pieces.masked_fill((within & hidden[..., None]).any(1), mask)
        )
