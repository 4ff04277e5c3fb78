"""Train on a dataset folder and score on its test split: a JSON line for each variant.

    python benchmarks/model_accuracy.py DATASET --seeds 0 1 2
    python benchmarks/model_accuracy.py DATASET --sentences 500
    python benchmarks/model_accuracy.py DATASET --variants plain-gat no-graph paper

Each run takes as long as `scenemark train`. The variants predicted-tree and parsed-tree need a
parser. Choose settings with `--split dev`, and leave test for the figure that is reported.
"""

import argparse
import json
import time
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import numpy as np

from extraction.formats.native import read_dataset
from extraction.prediction.model import Model
from extraction.scoring import MEASURES, score
from extraction.training.recipe import Recipe
from extraction.training.train import train

VARIANTS = {
    "default": {},
    "plain-gat": {"concepts": "none"},
    "trigger-concepts": {"concepts": "triggers"},
    "argument-concepts": {"concepts": "arguments"},
    "no-graph": {"graph": "none"},
    "chain": {"graph": "chain"},
    "predicted-tree": {"graph": "predicted"},
    "parsed-tree": {"graph": "parsed"},
    "25%": {"share": 0.25},
    "50%": {"share": 0.5},
    "75%": {"share": 0.75},
    "paper": {"model": "src-gat-paper"},
}


def calibration_error(outcomes):
    """The mean gap between confidence and share right, over five bins of equal size."""
    if not outcomes:
        return None
    bins = np.array_split(np.array(sorted(outcomes, key=lambda pair: pair[0]), dtype=float), 5)
    return sum(abs(part[:, 0].sum() - part[:, 1].sum()) for part in bins) / len(outcomes)


def measure(folder, sentences):
    predictions = Model.load(folder).predict(sentence.text for sentence in sentences)
    pairs = [(s.events, p.events) for s, p in zip(sentences, predictions, strict=True)]
    triggers, arguments = [], []
    for gold, events in pairs:
        true_triggers, true_arguments = (
            MEASURES["trigger_cls"](gold),
            MEASURES["argument_cls"](gold),
        )
        for event in events:
            triggers.append((event.confidence, (event.type, event.trigger) in true_triggers))
            arguments += [
                (a.confidence, (event.type, a) in true_arguments) for a in event.arguments
            ]
    return {name: 100 * counts.f1 for name, counts in score(pairs).items()} | {
        "trigger_calibration_error": calibration_error(triggers),
        "argument_calibration_error": calibration_error(arguments),
    }


def run(data, recipe, split):
    with TemporaryDirectory() as folder:
        started = time.process_time()
        report = train(data.schema, data.train, data.dev, Path(folder), recipe)
        times = {"seconds": report.seconds, "cpu_seconds": time.process_time() - started}
        return report, measure(folder, getattr(data, split)) | times


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--variants", nargs="+", choices=VARIANTS, default=["default"])
    parser.add_argument("--seeds", nargs="+", type=int, default=[0])
    parser.add_argument("--sentences", type=int, help="train on so many, drawn by the seed")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--encoder")
    parser.add_argument("--epochs", type=int)
    options = parser.parse_args()
    data = read_dataset(options.dataset)
    shared = {"encoder": options.encoder, "epochs": options.epochs}
    if options.sentences:
        shared["share"] = options.sentences / len(data.train)
    for variant in options.variants:
        recipes = (Recipe(seed=seed, **shared | VARIANTS[variant]) for seed in options.seeds)
        reports, runs = zip(*(run(data, recipe, options.split) for recipe in recipes), strict=True)
        about = ("encoder", "graph", "device", "epochs", "train_sentences")
        line = {"variant": variant} | {key: getattr(reports[0], key) for key in about}
        for key in runs[0]:
            values = [each[key] for each in runs if each[key] is not None]
            line[key] = round(mean(values), 3) if values else None
        line["by_seed"] = [[round(r["trigger_cls"], 1), round(r["argument_cls"], 1)] for r in runs]
        print(json.dumps(line), flush=True)


if __name__ == "__main__":
    main()
