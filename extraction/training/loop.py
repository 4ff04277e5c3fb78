"""The training loop, for any network."""

import math
import random
from collections.abc import Callable, Sequence
from functools import partial

import torch
from torch import Tensor

from extraction.networks.windows import Window
from extraction.scoring import Scores
from extraction.training.checkpoint import Checkpoint, Run, overwrite
from extraction.training.report import Progress
from extraction.training.steps import Stepper

EASY = 0.1  # added to each loss, so that a window that was got right still comes up at times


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
    lengths = torch.tensor([len(window.pieces) for window in windows])
    counts = [len(windows), *[math.ceil(plan.revisited * len(windows))] * (plan.epochs - 1)]
    steps, end = sum(math.ceil(count / plan.batch_size) for count in counts), 0
    for epoch, count in enumerate(counts, 1):
        start, end = end, end + math.ceil(count / plan.batch_size)
        if run.step >= end:
            continue
        if run.step == start:
            _seed(seed, f"epoch {epoch}")
            run.chosen = choose_batches(run.losses, lengths, count, plan.batch_size)
        phrase = f"epoch {epoch} of {plan.epochs}"
        for row in run.chosen[run.step - start :]:
            if checkpoint:
                checkpoint.save_if_due(run)
            progress(run.step / steps, f"Training, {phrase}")
            _seed(seed, f"step {run.step}")
            batch = row[row >= 0].tolist()
            losses = stepper([windows[index] for index in batch], plan.pace(run.step, steps))
            run.losses[batch] = torch.tensor(losses)
            run.step += 1
        if (plan.epochs - epoch) % judge_every == 0:
            scores = judge(partial(progress, run.step / steps, f"Scoring {phrase}"))
            merit = scores["trigger_cls"].f1 + scores["argument_cls"].f1
            if merit >= run.best_merit:
                run.best_epoch, run.best_merit = epoch, merit
                run.best_weights = {
                    k: w.detach().to("cpu", copy=True) for k, w in run.weights.items()
                }
    overwrite(run.weights, run.best_weights)


def choose_batches(losses: Tensor, lengths: Tensor, count: int, size: int) -> Tensor:
    """Rows of window numbers, filled up with -1.

    Windows with a high loss are likelier to be among the `count`. Those of nearly the same length
    go together, so that little is spent on padding.
    """
    chosen = torch.multinomial(losses.clamp(min=0) + EASY, count)
    chosen = chosen[(lengths[chosen] * (1 + 0.1 * torch.rand(count))).argsort()]
    rows = torch.nn.functional.pad(chosen, (0, -count % size), value=-1).view(-1, size)
    return rows[torch.randperm(len(rows))]


def _seed(seed: int, moment: str) -> None:
    """Seeding each step anew lets a resumed run end exactly as an unbroken one would."""
    torch.manual_seed(random.Random(f"{seed} {moment}").getrandbits(32))
