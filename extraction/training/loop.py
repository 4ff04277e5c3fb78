"""The training loop, for any network."""

import math
import random
from collections.abc import Callable, Sequence
from functools import partial

import torch

from extraction.networks.windows import Window
from extraction.progress import Progress
from extraction.scoring import Scores, merit
from extraction.training.checkpoint import Checkpoint, Run, overwrite
from extraction.training.steps import Stepper


def run_epochs(
    stepper: Stepper,
    run: Run,
    windows: Sequence[Window],
    seed: int,
    *,
    judge: Callable[[Callable[[], None]], Scores],
    judge_every: int,
    progress: Progress,
    checkpoint: Checkpoint | None,
) -> None:
    """Train from where `run` stands, and leave the network with its best epoch's weights."""
    plan = stepper.plan
    per_epoch = math.ceil(len(windows) / plan.batch_size)
    steps = plan.epochs * per_epoch
    for epoch in range(run.step // per_epoch + 1, plan.epochs + 1):
        batches = shuffled_batches(windows, plan.batch_size, random.Random(f"{seed} {epoch}"))
        phrase = f"epoch {epoch} of {plan.epochs}"
        for batch in batches[run.step % per_epoch :]:
            if checkpoint:
                checkpoint.save_if_due(run)
            # Seeding each step lets a resumed run end exactly as an unbroken one would.
            torch.manual_seed(random.Random(f"{seed} step {run.step}").getrandbits(32))
            tick = partial(progress, run.step / steps, f"Training, {phrase}")
            stepper(batch, run.step, steps, tick)
            run.step += 1
        if (plan.epochs - epoch) % judge_every == 0:
            scores = judge(partial(progress, run.step / steps, f"Scoring {phrase}"))
            if merit(scores) >= run.best_merit:
                run.best_epoch, run.best_merit = epoch, merit(scores)
                run.best_weights = {
                    k: w.detach().to("cpu", copy=True) for k, w in run.weights.items()
                }
            elif plan.patience and epoch - run.best_epoch >= plan.patience:
                break
    overwrite(run.weights, run.best_weights)


def shuffled_batches(
    windows: Sequence[Window], size: int, rng: random.Random
) -> list[list[Window]]:
    """Windows of nearly the same length go together, so that little is spent on padding."""
    ordered = sorted(windows, key=lambda window: len(window.pieces) * rng.uniform(1, 1.1))
    batches = [ordered[start : start + size] for start in range(0, len(ordered), size)]
    rng.shuffle(batches)
    return batches
