"""A saved model's speed and memory, against its bare encoder on ready batches.

    python -m benchmarks.model_speed MODEL DATASET [--stream 100000] [--versus OTHER_MODEL]

The baseline is the model's own encoder as the transformers library runs it, in the precision that
we use on this device: bfloat16 weights to predict, where the hardware has them, and mixed
precision to train. It gets the same sentences, already cut into tokens and sorted into the same
batches. Its backward pass leaves the embeddings out, as ours does.

For a model of parsed trees, give SCENEMARK_HOME an empty folder, or the cache will answer.
"""

import argparse
import json
import random
import resource
import time
from collections import deque
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import torch

from extraction.formats.native import read_dataset
from extraction.networks.batch import in_batches
from extraction.networks.build import build_network
from extraction.networks.device import best_device, kernels, mixed_precision, precision
from extraction.networks.pretrained import Pretrained
from extraction.networks.windows import add_trees
from extraction.prediction.folder import load_model
from extraction.prediction.layout import ENCODER
from extraction.prediction.model import Model
from extraction.prediction.spans import BATCH_TOKENS
from extraction.training.examples import add_labels, fit_to_labels
from extraction.training.loop import shuffled_batches
from extraction.training.plan import make_plan
from extraction.training.recipe import Recipe
from extraction.training.steps import Trainer

SCENE = 10  # sentences
STEPS = 10
TURNS = 3  # in which the two sides alternate, so that both meet the same other work


def timed(work, *arguments):
    """Seconds. On a CPU they are CPU seconds per thread, which a busy machine disturbs less."""
    device = best_device()
    clock = time.process_time if device.type == "cpu" else time.perf_counter
    started = clock()
    work(*arguments)
    if device.type == "cpu":
        return (clock() - started) / torch.get_num_threads()
    torch.accelerator.synchronize()
    return clock() - started


def drain(model, texts):
    deque(model.predict(texts), maxlen=0)


def bare(transformer, batch):
    return transformer(batch.input_ids, attention_mask=batch.attention_mask).last_hidden_state


def prediction(model, folder, texts):
    network, device = model.network, model.network.device
    transformer = Pretrained.load(folder / ENCODER).transformer.to(device, precision(device))
    transformer.pooler = None  # which we do not run

    @torch.inference_mode()
    def baseline(batches):
        with kernels(device):
            for batch in batches:
                bare(transformer, batch)

    def batches(part):
        groups = in_batches(network.encoder.windows(part), BATCH_TOKENS[device.type])
        return [network.collate(group) for group in groups]

    ours = theirs = 0
    drain(model, texts[:SCENE])
    baseline(batches(texts[:SCENE]))
    for part in (texts[start::TURNS] for start in range(TURNS)):
        theirs += timed(baseline, batches(part))
        ours += timed(drain, model, part)
    endless = cycle(texts)
    scenes = [timed(drain, model, list(islice(endless, SCENE))) for _ in range(15)]
    return {
        "prediction_over_baseline": round(ours / theirs, 2),
        "precision": str(precision(device)).removeprefix("torch."),
        "sentences_per_second": round(len(texts) / ours),
        f"scene_of_{SCENE}_sentences_ms": round(1000 * median(scenes)),
    }


def versus(model, other, texts):
    for each in (model, other):
        drain(each, ["A first sentence warms the model up."])
    turns = [[timed(drain, each, texts[n::3]) for each in (model, other)] for n in range(3)]
    ours, theirs = map(sum, zip(*turns, strict=True))
    return {
        "sentences_per_second": round(len(texts) / ours),
        "times_as_fast": round(theirs / ours, 1),
    }


def memory(model, texts, count):
    peaks = []
    for size in (count // 2, count - count // 2):
        drain(model, islice(cycle(texts), size))
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
    return {"streamed": count, "peak_memory_at_end_over_halfway": round(peaks[1] / peaks[0], 3)}


def training(model, folder, sentences):
    network = load_model(folder)[0]
    windows = network.encoder.windows([sentence.text for sentence in sentences])
    add_labels(windows, sentences, model.schema)
    config = fit_to_labels(network.config, windows)
    network = build_network(network.encoder, config).to(model.network.device)
    plan = make_plan(Recipe(network.config.model), network, len(windows), warm=False)
    trainer = Trainer(network, plan)

    def baseline(batch):
        network.encoder.train().requires_grad_(False)
        for layer in network.encoder.layers():
            layer.requires_grad_(True)
        with mixed_precision(network.device):
            loss = bare(network.encoder.transformer, batch).square().mean()
        loss.backward()

    times = []
    for group in shuffled_batches(windows, plan.batch_size, random.Random(0))[: STEPS + 1]:
        add_trees(group, model.parser)
        ours = timed(trainer, group, 0, 10**9)  # at the start of a run, every layer learns
        network.zero_grad()
        times.append((ours, timed(baseline, network.collate(group))))
    ours, theirs = map(sum, zip(*times[1:], strict=True))
    return {"training_step_over_baseline": round(ours / theirs, 2)}


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("model", type=Path)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--sentences", type=int, default=1500, help="to time prediction on")
    parser.add_argument("--stream", type=int, default=5000, help="sentences to watch memory over")
    parser.add_argument("--versus", type=Path, help="compare with this model, not the encoder")
    options = parser.parse_args()
    model, data = Model.load(options.model), read_dataset(options.dataset)
    texts = [sentence.text for sentence in data.dev + data.train][: options.sentences]
    config = model.network.config
    result = {"encoder": config.encoder, "graph": config.graph}
    result |= {"device": model.network.device.type, "threads": torch.get_num_threads()}
    if options.versus:
        result |= versus(model, Model.load(options.versus), texts)
    else:
        result |= prediction(model, options.model, texts)
    result |= memory(model, texts, options.stream) if options.stream else {}
    print(
        json.dumps(result | ({} if options.versus else training(model, options.model, data.train)))
    )


if __name__ == "__main__":
    main()
