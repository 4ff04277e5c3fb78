"""What SRC-GAT's graph and concepts add, where they should help most.

    python -m benchmarks.graph_study DATASET --sentences 300 --variants no-graph chain parsed-tree

Each seed draws its own training sentences, and every variant learns from those. The models are
scored on training sentences that were not drawn, so test is left alone. A gain is over the first
variant, with its 95% interval from the seeds' paired differences.
"""

import argparse
import json
import random
from collections import Counter
from pathlib import Path
from statistics import mean, stdev
from tempfile import TemporaryDirectory

from benchmarks.model_accuracy import VARIANTS, predicted
from extraction.formats.native import read_dataset
from extraction.prediction.model import Model
from extraction.scoring import Counts, score
from extraction.training.recipe import Recipe
from extraction.training.train import train

FAR, LONG = 5, 25  # words between an argument and its trigger, and words in a sentence
RARE = 0.04  # a role with a smaller share of the dataset's arguments
SEEDS = (0, 1, 2)
STUDENT_T = 4.303  # for a 95% interval from three values


def rare_roles(sentences):
    counts = Counter(a.role for s in sentences for e in s.events for a in e.arguments)
    return {role for role, count in counts.items() if count < RARE * counts.total()}


def slices(sentences, pairs, rare):
    """Trigger F1, and the F1 of arguments with their right trigger, in each kind of case."""

    def between(text, trigger, span):
        return len(text[min(trigger.end, span.end) : max(trigger.start, span.start)].split())

    cases = {
        "arguments": lambda text, event, a: True,
        "far": lambda text, event, a: between(text, event.trigger, a.span) >= FAR,
        "long": lambda text, event, a: len(text.split()) >= LONG,
        "rare": lambda text, event, a: a.role in rare,
    }
    result = {"triggers": 100 * score(pairs)["trigger_cls"].f1}
    for name, holds in cases.items():
        counts = Counts()
        for sentence, pair in zip(sentences, pairs, strict=True):
            counts += Counts.of(
                *(
                    {
                        (e.type, e.trigger, a.role, a.span)
                        for e in events
                        for a in e.arguments
                        if holds(sentence.text, e, a)
                    }
                    for events in pair
                )
            )
        result[name] = 100 * counts.f1
    return result


def run(data, variant, seed, options):
    shuffled = random.Random(seed).sample(data.train, len(data.train))
    labels, scored = shuffled[: options.sentences], shuffled[options.sentences :][: options.scored]
    with TemporaryDirectory() as folder:
        train(data.schema, labels, data.dev, Path(folder), Recipe(seed=seed, **VARIANTS[variant]))
        return slices(scored, predicted(Model.load(folder), scored), rare_roles(data.train))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--variants", nargs="+", choices=VARIANTS, default=["no-graph", "chain"])
    parser.add_argument("--sentences", type=int, default=300, help="to train on")
    parser.add_argument("--scored", type=int, default=2500, help="sentences to score on")
    options = parser.parse_args()
    data, first = read_dataset(options.dataset), None
    for variant in options.variants:
        runs = [run(data, variant, seed, options) for seed in SEEDS]
        first = first or runs
        line = {"variant": variant, "sentences": options.sentences}
        for name in runs[0]:
            gains = [ours[name] - base[name] for ours, base in zip(runs, first, strict=True)]
            line[name] = {
                "by_seed": [round(each[name], 1) for each in runs],
                "f1": round(mean(each[name] for each in runs), 1),
                "gain": round(mean(gains), 1),
                "interval": round(STUDENT_T * stdev(gains) / len(SEEDS) ** 0.5, 1),
            }
        print(json.dumps(line), flush=True)


if __name__ == "__main__":
    main()
