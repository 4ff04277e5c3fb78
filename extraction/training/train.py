"""Train a model and save it."""

import math
import random
import time
from collections.abc import Callable, Iterable, Sequence
from hashlib import sha256
from pathlib import Path

from extraction.errors import InputError
from extraction.events import Sentence
from extraction.prediction.decoding import Decoder
from extraction.prediction.folder import check_writable, save_model
from extraction.progress import Progress, between, silently
from extraction.schema import Schema
from extraction.scoring import Scores, scores_to_json
from extraction.training.checkpoint import Checkpoint, Run
from extraction.training.evaluation import evaluate
from extraction.training.examples import hold_out
from extraction.training.loop import run_epochs
from extraction.training.plan import make_plan
from extraction.training.preparation import prepare
from extraction.training.recipe import Recipe
from extraction.training.report import Report
from extraction.training.steps import Stepper
from extraction.validation import check_schema

FEW_EVENTS = 30


def train(
    schema: Schema,
    train_sentences: Sequence[Sentence],
    dev_sentences: Sequence[Sentence],
    out: Path,
    recipe: Recipe,
    *,
    unlabelled: Iterable[str] = (),
    progress: Progress = silently,
    checkpoints: Path | None = None,
) -> Report:
    """Save in `out` the epoch that scores best on dev.

    `unlabelled` is more text for word2vec, and is read only by a model that uses it.
    A run that stops early leaves a checkpoint in the folder `checkpoints`, and the same call
    goes on from there.
    """
    started = time.monotonic()
    sentences, dev, notes = _choose_sentences(schema, train_sentences, dev_sentences, recipe)
    ready = prepare(schema, sentences, dev, unlabelled, recipe, between(progress, 0, 0.04))
    check_writable(out)
    network, blueprint = ready.network, ready.network.blueprint
    notes += ready.notes
    plan = make_plan(recipe, network, len(sentences), warm=ready.warm)
    stepper = Stepper(network, plan)
    run = Run(dict(stepper.weights), stepper.optimiser)
    checkpoint = None
    if checkpoints:
        examples = [
            (s.text, [(e.type, e.trigger, e.arguments) for e in s.events]) for s in sentences + dev
        ]
        # Other unlabelled text gives word2vec another vocabulary.
        words = sorted(network.encoder.tokenizer.get_vocab().items()) if recipe.uses_word2vec else 0
        fingerprint = sha256(repr((recipe, blueprint, plan, examples, words)).encode()).hexdigest()
        checkpoint = Checkpoint(checkpoints, fingerprint)
        if checkpoint.restore(run):
            notes.append("Training went on from the checkpoint of an earlier run.")

    def judge(tick: Callable[[], None]) -> tuple[Decoder, Scores]:
        return evaluate(network, ready.dev, dev, tick)

    run_epochs(
        stepper,
        run,
        ready.train,
        recipe.seed,
        judge=lambda tick: judge(tick)[1],
        judge_every=math.ceil(2 * len(dev) / len(sentences)),
        progress=between(progress, 0.04, 0.98),
        checkpoint=checkpoint,
    )
    decoder, scores = judge(lambda: progress(0.98, "Calibrating confidences"))
    progress(0.99, "Saving the model")
    save_model(out, network, decoder)
    if checkpoint:
        checkpoint.remove()
    if stepper.ran_out:
        notes.append("The GPU ran out of memory, so each batch went through in smaller parts.")
    progress(1.0, "Done")
    return Report(
        scores_to_json(scores),
        recipe.model,
        blueprint.encoder,
        blueprint.graph,
        blueprint.parser,
        network.device.type,
        round(time.monotonic() - started, 1),
        math.ceil(run.step / math.ceil(len(ready.train) / plan.batch_size)),
        run.best_epoch,
        len(sentences),
        len(dev),
        notes,
    )


def _choose_sentences(
    schema: Schema, train: Sequence[Sentence], dev: Sequence[Sentence], recipe: Recipe
) -> tuple[list[Sentence], list[Sentence], list[str]]:
    for sentence in (*train, *dev):
        try:
            check_schema(sentence.events, schema)
        except InputError as error:
            raise InputError(f"Sentence {sentence.id}: {error}") from None
    notes = []
    if not dev:
        train, dev = hold_out(train)
        notes.append(f"There is no dev set, so {len(dev)} training sentences were held out as one.")
    if not train:
        raise InputError("There are too few labelled sentences to train on.")
    if (events := sum(len(sentence.events) for sentence in dev)) < FEW_EVENTS:
        notes.append(f"The scores rest on few events ({events}), so they are rough.")
    if recipe.share < 1:
        shuffled = random.Random(recipe.seed).sample(train, len(train))
        train = shuffled[: max(1, round(recipe.share * len(train)))]
    return list(train), list(dev), notes
