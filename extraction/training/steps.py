"""One update of a network's weights."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import torch

from extraction.networks.batch import Batch, in_batches
from extraction.networks.device import mixed_precision
from extraction.networks.dropout import quicken_dropout
from extraction.networks.network import Network
from extraction.networks.plan import Plan
from extraction.networks.windows import Window
from extraction.training.memory import keep_freed_memory
from extraction.training.optimiser import make_optimiser, set_rates

PART_TOKENS = {"cpu": 2048, "mps": 2048, "cuda": 16_384}
MAX_GRADIENT = 5.0


class Trainer:
    """Takes optimiser steps. A batch too large for memory uses gradient accumulation."""

    def __init__(self, network: Network[Any], plan: Plan) -> None:
        self.network, self.plan = network, plan
        quicken_dropout(network)
        keep_freed_memory()
        self.optimiser = make_optimiser(network, plan)
        self.weights: dict[str, torch.Tensor] = {
            name: w for name, w in network.named_parameters() if w.requires_grad
        }
        # Batch normalisation's running figures change too, and belong with an epoch's weights.
        self.weights |= {name: w for name, w in network.named_buffers() if ".running_" in name}
        self.max_tokens = PART_TOKENS[network.device.type]
        self.ran_out = False

    def __call__(
        self, windows: list[Window], step: int, steps: int, tick: Callable[[], None] = lambda: None
    ) -> None:
        self.network.train()
        self.network.encoder.train(self.plan.encoder_rate > 0)
        set_rates(self.optimiser, self.plan, step, steps)
        while not self._backward(windows, tick):
            self.ran_out = True
            self.max_tokens = (
                min(self.max_tokens, len(windows) * max(len(w.input_ids) for w in windows)) // 2
            )
        if self.plan.optimiser == "adamw":
            torch.nn.utils.clip_grad_norm_(self.weights.values(), MAX_GRADIENT, foreach=True)
        self.optimiser.step()

    def _backward(self, windows: list[Window], tick: Callable[[], None]) -> bool:
        network = self.network
        self.optimiser.zero_grad()
        for part in in_batches(windows, self.max_tokens):
            tick()
            try:
                batch = self._mask_words(network.collate(part))
                with mixed_precision(network.device):
                    losses = network.losses(batch)
                (losses.sum() / self.plan.batch_size).backward()
            except torch.OutOfMemoryError:
                if len(part) == 1:
                    raise
                return False
        return True

    def _mask_words(self, batch: Batch) -> Batch:
        """Mask some words, so that roles are learned from the sentence and not from names."""
        mask = self.network.encoder.tokenizer.mask_token_id
        if mask is None or not self.plan.hidden_share:
            return batch
        hidden = torch.rand_like(batch.mask, dtype=torch.float) < self.plan.hidden_share
        hidden &= batch.mask
        rows, first, last, _ = batch.triggers.unbind(1)
        hidden[rows, first] = hidden[rows, last] = False
        positions = torch.arange(batch.input_ids.shape[1], device=hidden.device)
        within = (batch.first_tokens[..., None] <= positions) & (
            positions <= batch.last_tokens[..., None]
        )
        tokens = batch.input_ids.masked_fill((within & hidden[..., None]).any(1), mask)
        features = None if batch.word_features is None else batch.word_features * ~hidden[..., None]
        return replace(batch, input_ids=tokens, word_features=features)
