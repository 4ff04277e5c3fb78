"""Train on a dataset folder and score on its test split: a JSON line for each variant.

    python -m benchmarks.model_accuracy DATASET --defaults --seeds 0 1 2
    python -m benchmarks.model_accuracy DATASET --sentences 500
    python -m benchmarks.model_accuracy MOVIE --starter --folds 3
    python -m benchmarks.model_accuracy MOVIE --sentences 100 --noisy-teacher 1000 0.3
    python -m benchmarks.model_accuracy DATASET --model maskdg --variants default no-dgam

Each run takes as long as `scenemark train`. The variants predicted-tree and parsed-tree need a
parser. Choose settings with `--split dev`, and leave test for the figure that is reported.
"""

import argparse
import json
import random
import time
from dataclasses import replace
from itertools import product
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.departures import DECODINGS, paper_graph_layers
from benchmarks.noisy_teacher import with_noise
from extraction.formats.native import Dataset, read_dataset
from extraction.prediction.model import Model
from extraction.scoring import MEASURES, Counts, score
from extraction.starter.building import Starter
from extraction.starter.lines import Adaptation
from extraction.training.defaults import train_default
from extraction.training.learning import Materials, learn
from extraction.training.recipe import MODELS, Recipe
from extraction.training.teaching import Teaching

SIDE_LOSSES = ("indrnn-loss", "maskam-loss", "dgam-loss")
VARIANTS = {
    "default": {},
    "plain-gat": {"concepts": "none"},
    "trigger-concepts": {"concepts": "triggers"},
    "argument-concepts": {"concepts": "arguments"},
    "no-graph": {"graph": "none"},
    "chain": {"graph": "chain"},
    "predicted-tree": {"graph": "predicted", "parser": "auto"},
    "parsed-tree": {"graph": "parsed", "parser": "auto"},
    "paper-graph-layers": {"graph": "parsed"},
    "25%": {"share": 0.25},
    "50%": {"share": 0.5},
    "75%": {"share": 0.75},
    "no-side-losses": {"without": SIDE_LOSSES},
    **{f"no-{part}": {"without": (part,)} for kind in MODELS.values() for part in kind.parts},
}


def calibration_error(outcomes):
    """The mean gap between confidence and share right, over five bins of equal size."""
    if not outcomes:
        return None
    bins = np.array_split(np.array(sorted(outcomes, key=lambda pair: pair[0]), dtype=float), 5)
    return sum(abs(part[:, 0].sum() - part[:, 1].sum()) for part in bins) / len(outcomes)


def f1s(pairs):
    """The five measures, and which event types a sentence holds."""
    types = (Counts.of({e.type for e in gold}, {e.type for e in found}) for gold, found in pairs)
    counts = score(pairs) | {"event_type": sum(types, Counts())}
    return {name: 100 * each.f1 for name, each in counts.items()}


def calibration(pairs):
    triggers, arguments = [], []
    for gold, events in pairs:
        true_triggers, true_arguments = (MEASURES[m](gold) for m in ("trigger_cls", "argument_cls"))
        for event in events:
            triggers.append((event.confidence, (event.type, event.trigger) in true_triggers))
            arguments += [
                (a.confidence, (event.type, a) in true_arguments) for a in event.arguments
            ]
    return {
        "trigger_calibration_error": calibration_error(triggers),
        "argument_calibration_error": calibration_error(arguments),
    }


def predicted(model, sentences):
    predictions = model.predict(sentence.text for sentence in sentences)
    return [(s.events, p.events) for s, p in zip(sentences, predictions, strict=True)]


def run(data, recipe, options, folder):
    sentences, unused, teaching, starter = data.train, [], [], None
    if options.sentences:
        shuffled = random.Random(recipe.seed).sample(data.train, len(data.train))
        sentences = shuffled[: options.sentences]
        unused = shuffled[options.sentences :][: options.unused]
        if options.noisy_teacher:
            count, noise = options.noisy_teacher
            true = shuffled[options.sentences + len(unused) :][: int(count)]
            teaching = [Teaching("noisy", with_noise(true, data.schema, noise, recipe.seed))]
    if options.starter:
        Starter(seed=recipe.seed).build()
        starter = Starter(seed=recipe.seed).foundation(Adaptation(data.schema))
    started = time.process_time()
    if options.defaults:
        report = train_default(replace(data, train=sentences), folder, recipe, starter=Starter())
    else:
        materials = Materials(data.schema, sentences, data.dev, starter, teaching)
        report = learn(materials, folder, recipe)
    result = {"seconds": report.seconds, "cpu_seconds": time.process_time() - started}
    model, scored = Model.load(folder), getattr(data, options.split)
    pairs = predicted(model, scored)
    result |= f1s(pairs) | calibration(pairs)
    result |= {f"dev_{m}": 100 * report.scores[m]["f1"] for m in ("trigger_cls", "argument_cls")}
    if teaching:
        own = [(a.events, b.events) for a, b in zip(true, teaching[0].sentences, strict=True)]
        result |= {f"teacher_{m}": f1 for m, f1 in f1s(own).items() if m.endswith("_cls")}
    wider = {"with_unused": pairs + predicted(model, unused)} if unused else {}
    for name in options.decodings:
        wider[name] = predicted(DECODINGS[name](model), scored + unused)
    for name, own in wider.items():
        result |= {f"{name}_{m}": f1 for m, f1 in f1s(own).items() if m.endswith(("_cls", "_type"))}
    return report, result


def by_film(data, folds):
    """Datasets whose test splits are the folds of the train and test films. Dev stays as it is."""
    sentences = [*data.train, *data.test]
    films = sorted({sentence.document for sentence in sentences})
    random.Random(0).shuffle(films)
    for fold in range(folds):
        held = set(films[fold::folds])
        test = [s for s in sentences if s.document in held]
        texts = {s.text for s in test}
        train = [s for s in sentences if s.document not in held and s.text not in texts]
        yield Dataset(data.schema, train, data.dev, test)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    add = parser.add_argument
    add("dataset", type=Path)
    add("--variants", nargs="+", choices=VARIANTS, default=["default"])
    add("--seeds", nargs="+", type=int, default=[0])
    add("--sentences", type=int, help="train on so many, drawn by the seed")
    add("--unused", type=int, default=0, help="also score on so many of the sentences left over")
    add("--decodings", nargs="+", choices=DECODINGS, default=[], help="also predict in these ways")
    add("--defaults", action="store_true", help="choose the encoder as `scenemark train` does")
    add("--starter", action="store_true", help="build on the starter of the same seed")
    add("--folds", type=int, help="cross-validate by film, and give the mean over the folds")
    add(
        "--noisy-teacher",
        nargs=2,
        type=float,
        metavar=("COUNT", "NOISE"),
        help="with --sentences: also learn from so many more, with this share of mistakes planted",
    )
    add("--split", choices=["dev", "test"], default="test")
    add("--keep", type=Path, help="a folder for the models")
    add("--model", choices=MODELS, default="src-gat")
    add("--encoder")
    add("--layers", type=int)
    add("--epochs", type=int)
    options = parser.parse_args()
    data = read_dataset(options.dataset)
    parts = list(by_film(data, options.folds)) if options.folds else [data]
    shared = {name: getattr(options, name) for name in ("model", "encoder", "layers", "epochs")}
    for variant in options.variants:
        reports, runs = [], []
        for seed, (fold, part) in product(options.seeds, enumerate(parts)):
            recipe = Recipe(seed=seed, **shared | VARIANTS[variant])
            with (
                TemporaryDirectory() as scratch,
                paper_graph_layers(variant == "paper-graph-layers"),
            ):
                folder = (options.keep or Path(scratch)) / f"{variant}-{seed}-{fold}"
                report, result = run(part, recipe, options, folder)
            reports.append(report), runs.append(result)
        about = ("model", "encoder", "graph", "device", "epochs", "train_sentences")
        line = {"dataset": options.dataset.name, "variant": variant, "seeds": options.seeds}
        line |= {key: getattr(reports[0], key) for key in about}
        for key in runs[0]:
            values = [each[key] for each in runs if each[key] is not None]
            line[key] = round(mean(values), 2) if values else None
        line["by_run"] = [[round(r["trigger_cls"], 1), round(r["argument_cls"], 1)] for r in runs]
        print(json.dumps(line), flush=True)


if __name__ == "__main__":
    main()
