"""The training loop, for any network."""

import math
import random
from collections.abc import Callable, Sequence
from functools import partial

import torch

from extraction.networks.windows import Window
from extraction.progress import Progress
from extraction.scoring import Scores, combined_f1
from extraction.training.checkpoint import Checkpoint, TrainState, overwrite
from extraction.training.steps import Trainer


def run_epochs(
    trainer: Trainer,
    run: TrainState,
    windows: Sequence[Window],
    seed: int,
    *,
    evaluate: Callable[[Callable[[], None]], Scores],
    evaluate_every: int,
    progress: Progress,
    checkpoint: Checkpoint | None,
) -> None:
    """Train from the state in `run`, and leave the network with its best epoch's weights."""
    plan = trainer.plan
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
            trainer(batch, run.step, steps, tick)
            run.step += 1
        if (plan.epochs - epoch) % evaluate_every == 0:
            scores = evaluate(partial(progress, run.step / steps, f"Scoring {phrase}"))
            if combined_f1(scores) >= run.best_score:
                run.best_epoch, run.best_score = epoch, combined_f1(scores)
                run.best_weights = {
                    k: w.detach().to("cpu", copy=True) for k, w in run.weights.items()
                }
            elif plan.patience and epoch - run.best_epoch >= plan.patience:
                break
    overwrite(run.weights, run.best_weights)


def shuffled_batches(
    windows: Sequence[Window], size: int, rng: random.Random
) -> list[list[Window]]:
    """Batch windows of similar length together, to keep padding small, in random order."""
    ordered = sorted(windows, key=lambda window: len(window.input_ids) * rng.uniform(1, 1.1))
    batches = [ordered[start : start + size] for start in range(0, len(ordered), size)]
    rng.shuffle(batches)
    return batches
