"""The training loop, for any network."""

import math
import random
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate

import torch

from extraction.networks.windows import Window
from extraction.progress import Progress
from extraction.scoring import Scores, combined_f1
from extraction.training.checkpoint import Checkpoint, TrainState, overwrite
from extraction.training.steps import Trainer


def run_epochs(
    trainer: Trainer,
    run: TrainState,
    epochs: Sequence[Sequence[Window]],
    seed: int,
    *,
    evaluate: Callable[[Callable[[], None]], Scores],
    evaluate_every: int,
    progress: Progress,
    checkpoint: Checkpoint | None,
) -> int:
    """Train from the state in `run`, and leave the network with its best epoch's weights.

    Return the last epoch that was run.
    """
    plan = trainer.plan
    starts = [0, *accumulate(math.ceil(len(own) / plan.batch_size) for own in epochs)]
    steps, epoch = starts[-1], plan.epochs
    for epoch in range(bisect_right(starts, run.step), plan.epochs + 1):
        rng = random.Random(f"{seed} {epoch}")
        batches = shuffled_batches(epochs[epoch - 1], plan.batch_size, rng)
        phrase = f"epoch {epoch} of {plan.epochs}"
        for batch in batches[run.step - starts[epoch - 1] :]:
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
    return epoch


def share_out(
    labelled: Sequence[Window], taught: Sequence[Window], epochs: int, seed: int
) -> list[list[Window]]:
    """Each epoch's windows: all that people labelled, and a part of those that machines did.

    The last epoch has people's alone, so that they have the last word where the two disagree.
    """
    shuffled, mixed = random.Random(seed).sample(taught, len(taught)), max(1, epochs - 1)
    return [[*labelled, *(shuffled[n::mixed] if n < mixed else ())] for n in range(epochs)]


def shuffled_batches(
    windows: Sequence[Window], size: int, rng: random.Random
) -> list[list[Window]]:
    """Batch windows of similar length together, to keep padding small, in random order."""
    ordered = sorted(windows, key=lambda window: len(window.input_ids) * rng.uniform(1, 1.1))
    batches = [ordered[start : start + size] for start in range(0, len(ordered), size)]
    rng.shuffle(batches)
    return batches
