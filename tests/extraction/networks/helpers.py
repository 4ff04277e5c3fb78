import random
from dataclasses import replace

import torch

from extraction.networks.build import build_network
from extraction.networks.config import ModelConfig
from extraction.networks.maskdg.word_vectors import WordVectors
from extraction.networks.pretrained import Pretrained
from extraction.syntax.tree import Tree
from extraction.training.examples import add_labels
from tests.extraction.toy import SCHEMA, toy_sentences


def random_tree(size, rng):
    order = rng.sample(range(size), size)
    heads = [0] * size
    for place, word in enumerate(order):
        heads[word] = rng.choice(order[:place] or [word])
    entities = [[word, min(word + rng.randrange(2), size - 1)] for word in range(0, size, 3)]
    return Tree(heads, [rng.choice(["next", "obj"]) for _ in heads], entities)


def path_between(heads, first, second):
    """The words on the path, and the highest of them."""

    def climb(word):
        return [word] if heads[word] == word else [word, *climb(heads[word])]

    up, down = climb(first), climb(second)
    top = next(word for word in up if word in down)
    return {*up[: up.index(top)], top, *down[: down.index(top)]}, top


def untrained(encoder_folder, **choices):
    torch.manual_seed(0)
    config = ModelConfig(SCHEMA, "src-gat", "tiny", relations=("next", "obj"), width=16)
    config = replace(config, **choices)
    if config.encoder == "word2vec":
        encoder = WordVectors.random(sentence.text for sentence in toy_sentences(4))
    else:
        encoder = Pretrained.load(encoder_folder)
    return build_network(encoder, config).eval()


def labelled_windows(network, sentences):
    """With a tree drawn at random for each."""
    windows = network.encoder.windows([sentence.text for sentence in sentences])
    add_labels(windows, sentences, SCHEMA)
    rng = random.Random(0)
    for window in windows:
        window.tree = random_tree(len(window.words), rng)
    return windows
