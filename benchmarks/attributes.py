"""Score the attribute head on a small corpus, by cross-validation over its documents.

python benchmarks/attributes.py CORPUS [--folds 2] [--epochs N] [--model src-gat] [--seed 0]

Each fold's model holds out some of its own training sentences as dev, and is scored on documents
that it never saw. Besides the measures of `scenemark score`, the head is scored on every true
trigger, and so is the same head before any training, when it knows only its cue words. A line after
each fold gives the totals so far.
"""

import argparse
import json
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch

from extraction.events import Event, Sentence, Span
from extraction.formats.reading import read_rows
from extraction.formats.report import Report
from extraction.formats.schemas import load_schema
from extraction.formats.sources import find_sources
from extraction.networks.attribute_head import AttributeHead
from extraction.networks.network import Network
from extraction.prediction.model import Model
from extraction.scoring import Events, score, scores_to_json
from extraction.training.examples import add_labels
from extraction.training.recipe import Recipe
from extraction.training.train import train

Pairs = list[tuple[Events, Events]]


@torch.inference_mode()
def on_true_triggers(
    network: Network[Any], heads: Sequence[AttributeHead], sentence: Sentence
) -> Iterator[list[Event]]:
    """Each head's events, for the sentence's own triggers."""
    windows = network.encoder.windows([sentence.text])
    add_labels(windows, [sentence], network.config.schema)
    batch, types = network.collate(windows), list(network.config.schema.event_types)
    words = network.encode(batch).words
    labels = [
        (types[t.name], Span(w.words[t.first].start, w.words[t.last].end))
        for w in windows
        for t in w.events
    ]
    for head in heads:
        found = list(zip(labels, head.predict(batch, words, batch.triggers), strict=True))
        yield [
            Event(event.type, event.trigger).with_attributes(dict(values))
            for event in sentence.events
            for (type, span), values in found
            if type == event.type and span.overlaps(event.trigger)
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--folds", type=int, default=2)
    parser.add_argument("--epochs", type=int)
    parser.add_argument("--model", default="src-gat")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    schema = load_schema(options.corpus)
    rows = [row.sentence for row in read_rows(find_sources([options.corpus]), Report(), schema)]
    documents = sorted({row.document for row in rows})
    whole: Pairs = []
    given: dict[str, Pairs] = {"true_triggers": [], "true_triggers_untrained": []}
    for fold in range(options.folds):
        held = set(documents[fold :: options.folds])
        test = [row for row in rows if row.document in held]
        with TemporaryDirectory() as folder:
            recipe = Recipe(options.model, seed=options.seed, epochs=options.epochs, parser="none")
            train(schema, [r for r in rows if r.document not in held], [], Path(folder), recipe)
            model = Model.load(folder)
        found = model.predict(row.text for row in test)
        whole += [(row.events, each.events) for row, each in zip(test, found, strict=True)]
        network = model.network
        assert network.attribute_head, "The training documents have no attribute."
        fresh = AttributeHead(network.word_width, network.config).to(network.device)
        for row in (row for row in test if row.events):
            own = on_true_triggers(network, [network.attribute_head, fresh], row)
            for pairs, events in zip(given.values(), own, strict=True):
                pairs.append((row.events, events))
        scores = score(whole) | {name: score(own)["attribute_cls"] for name, own in given.items()}
        sizes = {"folds": fold + 1, "sentences": len(whole), "cpu_seconds": time.process_time()}
        print(json.dumps({**sizes, **scores_to_json(scores)}), flush=True)


if __name__ == "__main__":
    main()
