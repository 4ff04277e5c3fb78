"""Save the state of training now and then, so that a stopped run can resume."""

import json
import time
from dataclasses import dataclass, field
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor

LEAST_INTERVAL = 10.0  # seconds
OVERHEAD = 0.01  # of the run's time, at most


@dataclass
class TrainState:
    weights: dict[str, Tensor]  # those that learn
    optimiser: torch.optim.Optimizer
    step: int = 0
    best_epoch: int = 0
    best_score: float = -1.0
    best_weights: dict[str, Tensor] = field(default_factory=dict)


class Checkpoint:
    def __init__(self, folder: Path, fingerprint: str) -> None:
        """`fingerprint` stands for the data and settings. Another run's checkpoint is ignored."""
        self.path = folder / "checkpoint.safetensors"
        self.fingerprint = fingerprint
        self.due = time.monotonic() + LEAST_INTERVAL

    def save_if_due(self, run: TrainState) -> None:
        if (started := time.monotonic()) < self.due:
            return
        parts = {
            "now": run.weights,
            "best": run.best_weights,
            **run.optimiser.state_dict()["state"],
        }
        tensors = {f"{part}/{k}": v.detach() for part, own in parts.items() for k, v in own.items()}
        place = json.dumps([run.step, run.best_epoch, run.best_score])
        self.path.parent.mkdir(parents=True, exist_ok=True)
        partial = self.path.with_suffix(".partial")
        save_file(tensors, partial, {"fingerprint": self.fingerprint, "place": place})
        partial.replace(self.path)
        self.due = started + max(LEAST_INTERVAL, (time.monotonic() - started) / OVERHEAD)

    def restore(self, run: TrainState) -> bool:
        try:
            with safe_open(self.path, "pt") as file:
                about = file.metadata()
        except (OSError, SafetensorError):
            return False
        if about["fingerprint"] != self.fingerprint:
            return False
        parts: dict[str, dict[str, Tensor]] = {"best": {}}
        for key, tensor in load_file(self.path).items():
            part, _, name = key.partition("/")
            parts.setdefault(part, {})[name] = tensor.clone()
        overwrite(run.weights, parts.pop("now"))
        run.best_weights = parts.pop("best")
        state = {int(index): own for index, own in parts.items()}
        run.optimiser.load_state_dict({**run.optimiser.state_dict(), "state": state})
        run.step, run.best_epoch, run.best_score = json.loads(about["place"])
        return True

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)
        self.path.with_suffix(".partial").unlink(missing_ok=True)


@torch.no_grad()
def overwrite(weights: dict[str, Tensor], values: dict[str, Tensor]) -> None:
    for name, value in values.items():
        weights[name].copy_(value)
