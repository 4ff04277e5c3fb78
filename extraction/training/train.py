"""Train a model and save it."""

import math
import random
import time
from collections.abc import Callable, Iterable, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from extraction.errors import InputError
from extraction.events import Sentence
from extraction.networks.network import Network
from extraction.networks.plan import Plan
from extraction.prediction.decoding import Decoder
from extraction.prediction.folder import check_writable, save_model
from extraction.progress import Progress, between, silently
from extraction.schema import Schema
from extraction.scoring import Scores, scores_to_json
from extraction.training.checkpoint import Checkpoint, TrainState
from extraction.training.evaluation import evaluate
from extraction.training.examples import with_dev
from extraction.training.loop import run_epochs, share_out
from extraction.training.plan import make_plan
from extraction.training.preparation import prepare
from extraction.training.recipe import Recipe
from extraction.training.report import Report
from extraction.training.steps import Trainer
from extraction.training.teaching import Teaching, usable
from extraction.validation import check_schema

FEW_EVENTS = 30


def train(
    schema: Schema,
    train_sentences: Sequence[Sentence],
    dev_sentences: Sequence[Sentence],
    out: Path,
    recipe: Recipe,
    *,
    teaching: Sequence[Teaching] = (),
    unlabelled: Iterable[str] = (),
    progress: Progress = silently,
    checkpoints: Path | None = None,
) -> Report:
    """Train a model, and save in `out` the epoch that scores best on dev.

    `teaching` is machine-labelled; a sentence of it is left out if people labelled the same text.
    `unlabelled` is more text for a model that trains its own encoder; other models do not read it.
    A run that stops early leaves a checkpoint in the folder `checkpoints`, and the same call
    resumes from there.
    """
    started = time.monotonic()
    _check_labels([*train_sentences, *dev_sentences], schema)
    sentences, dev, notes = _choose_sentences(train_sentences, dev_sentences, recipe)
    teaching = usable(teaching, [*train_sentences, *dev], recipe.seed)
    taught = [sentence for each in teaching for sentence in each.sentences]
    _check_labels(taught, schema)
    ready = prepare(
        schema, sentences, dev, teaching, unlabelled, recipe, between(progress, 0, 0.04)
    )
    check_writable(out)
    network, config = ready.network, ready.network.config
    notes += ready.notes
    plan = make_plan(recipe, network, len(sentences), warm=ready.warm, taught=len(ready.taught))
    trainer = Trainer(network, plan)
    run = TrainState(dict(trainer.weights), trainer.optimiser)
    checkpoint = None
    if checkpoints:
        fingerprint = _fingerprint(recipe, network, plan, sentences + dev + taught)
        checkpoint = Checkpoint(checkpoints, fingerprint)
        if checkpoint.restore(run):
            notes.append("Training went on from the checkpoint of an earlier run.")

    def on_dev(tick: Callable[[], None]) -> tuple[Decoder, Scores]:
        return evaluate(network, ready.dev, dev, tick)

    epochs = run_epochs(
        trainer,
        run,
        share_out(ready.train, ready.taught, plan.epochs, recipe.seed),
        recipe.seed,
        evaluate=lambda tick: on_dev(tick)[1],
        evaluate_every=math.ceil(2 * len(dev) / len(sentences)),
        progress=between(progress, 0.04, 0.98),
        checkpoint=checkpoint,
    )
    decoder, scores = on_dev(lambda: progress(0.98, "Calibrating confidences"))
    progress(0.99, "Saving the model")
    save_model(out, network, decoder)
    if checkpoint:
        checkpoint.remove()
    if trainer.ran_out:
        notes.append("The GPU ran out of memory, so each batch went through in smaller parts.")
    progress(1.0, "Done")
    return Report(
        scores_to_json(scores),
        recipe.model,
        config.encoder,
        config.graph,
        config.parser,
        network.device.type,
        round(time.monotonic() - started, 1),
        epochs,
        run.best_epoch,
        len(sentences),
        len(dev),
        notes,
        dict(config.taught_by),
    )


def _fingerprint(
    recipe: Recipe, network: Network[Any], plan: Plan, sentences: Sequence[Sentence]
) -> str:
    """A digest of the data and settings, which a checkpoint must match to be resumed."""
    examples = [(s.text, [(e.type, e.trigger, e.arguments) for e in s.events]) for s in sentences]
    # An encoder that is trained here gets another vocabulary from other unlabelled text.
    words = sorted(network.encoder.tokenizer.get_vocab().items()) if recipe.own_encoder else 0
    described = repr((recipe, network.config, plan, examples, words))
    described += "".join(map(repr, network.config.templates))
    if network.attribute_head:
        described += repr([e.attributes for s in sentences for e in s.events])
    # Stored checkpoints name the configuration as model.json does.
    return sha256(described.replace("ModelConfig(", "Blueprint(", 1).encode()).hexdigest()


def _check_labels(sentences: Iterable[Sentence], schema: Schema) -> None:
    for sentence in sentences:
        try:
            check_schema(sentence.events, schema)
        except InputError as error:
            raise InputError(f"Sentence {sentence.id}: {error}") from None


def _choose_sentences(
    train: Sequence[Sentence], dev: Sequence[Sentence], recipe: Recipe
) -> tuple[list[Sentence], list[Sentence], list[str]]:
    train, dev, notes = with_dev(train, dev)
    if not train:
        raise InputError("There are too few labelled sentences to train on.")
    if (events := sum(len(sentence.events) for sentence in dev)) < FEW_EVENTS:
        notes.append(f"The scores rest on few events ({events}), so they are rough.")
    if recipe.share < 1:
        shuffled = random.Random(recipe.seed).sample(train, len(train))
        train = shuffled[: max(1, round(recipe.share * len(train)))]
    return list(train), list(dev), notes
