"""The batched layers against the paper's equations, read one word at a time."""

import pytest
import torch
from torch.nn.functional import gelu, leaky_relu

from extraction.networks.srcgat.trees import ancestry, shortest_paths
from tests.extraction.networks.helpers import labelled_windows, path_between, untrained
from tests.extraction.toy import SCHEMA, toy_sentences


def concept_mix(layer, word, concepts):
    """Eq. 2-4."""
    vectors = [layer.by_concept[concept] for concept in concepts]
    hidden = [(layer.joint.weight @ torch.cat([u, word])).relu() for u in vectors]
    scores = [(layer.score.weight[0] @ h).exp() for h in hidden]
    return sum(score / sum(scores) * u for score, u in zip(scores, vectors, strict=True))


def heads_of(layer, word, members, weights=None):
    """Eq. 7, and the sum in Eq. 8, for each head."""
    for matrix in layer.bilinear.weight.chunk(3):
        scores = [leaky_relu(layer.scale * h @ matrix @ word, 0.2).exp() for h in members]
        scores = [s * w for s, w in zip(scores, weights or [1] * len(scores), strict=True)]
        yield sum(score / sum(scores) * h for score, h in zip(scores, members, strict=True))


def state(layer, word, words, heads, kept, mixes):
    """Eq. 9, depth first."""
    below = [child for child in kept if heads[child] == word and child != word]
    members = [state(layer, child, words, heads, kept, mixes) for child in below]
    members += [mixes[word]] if word in mixes else []
    return (sum(heads_of(layer, words[word], members)) / 3).sigmoid() if members else words[word]


def concepts_of(type_index):
    roles = list(SCHEMA.event_types.values())[type_index]
    return sorted({SCHEMA.concepts.index(SCHEMA.roles[role]) for role in roles})


@pytest.mark.parametrize("concepts", ["both", "triggers", "arguments", "none"])
@torch.no_grad()
def test_the_printed_model_follows_the_equations(tiny_encoder, concepts):
    network = untrained(tiny_encoder, model="src-gat-paper", graph="parsed", concepts=concepts)
    windows = labelled_windows(network, toy_sentences(5, seed=2))
    batch = network.collate(windows)
    encoded = network.encode(batch)
    arguments = network.arguments(batch, encoded, batch.triggers)

    def mixes(row, stage, allowed):
        named = [w for first, last in windows[row].tree.entities for w in range(first, last + 1)]
        used = named if concepts in (stage, "both") else []
        return {w: concept_mix(network.concepts, encoded.words[row, w], allowed) for w in used}

    for row, window in enumerate(windows):
        every = range(len(window.words))
        around = encoded.words[row], window.tree.heads, every, mixes(row, "triggers", range(3))
        for word in every:
            h = state(network.tree.attention, word, *around)
            chances = torch.cat([network.no_type(h), network.by_type(h)]).softmax(0)[1:]
            torch.testing.assert_close(encoded.triggers[row, word, 0].sigmoid(), chances)

    assert len(batch.triggers) >= 3
    for logits, (row, trigger, _, kind) in zip(arguments, batch.triggers.tolist(), strict=True):
        tree = windows[row].tree
        roles = [list(SCHEMA.roles).index(r) for r in list(SCHEMA.event_types.values())[kind]]
        root = next(word for word, head in enumerate(tree.heads) if word == head)
        for first, last in tree.entities:
            end = min(
                range(first, last + 1), key=lambda w: len(path_between(tree.heads, w, root)[0])
            )
            path, top = path_between(tree.heads, trigger, end)
            own = mixes(row, "arguments", concepts_of(kind))
            h = state(network.path.attention, top, encoded.words[row], tree.heads, path, own)
            chances = torch.cat([network.no_role(h), network.by_role(h)[roles]]).softmax(0)[1:]
            torch.testing.assert_close(logits[first, last - first, : len(roles)].sigmoid(), chances)
        assert (logits > -100).any(-1).sum() == len(tree.entities)


def block_state(block, states, word, neighbours, concepts, edge_weights=None):
    """What the default model makes of Eq. 2-9 for one word."""
    states = block.before(states)
    members = [*states[neighbours], concept_mix(block.concepts, states[word], concepts)]
    gate = block.candidate(states[word]).sigmoid()
    heard = []
    for head in range(3):
        weights = [w[head] for w in edge_weights] if edge_weights else [1] * len(neighbours)
        heard.append(list(heads_of(block.attention, states[word], members, [*weights, gate]))[head])
    return block.after(
        states[word] + block.narrow(gelu(block.merge(torch.cat([states[word], *heard]))))
    )


@torch.no_grad()
def test_the_default_stages_attend_over_tree_neighbours_and_over_paths(tiny_encoder):
    network = untrained(tiny_encoder, graph="parsed")
    tree, stage = network.tree, network.paths
    heads, trigger, states = [2, 0, 2, 4, 2, 4], 1, torch.randn(6, 16)
    relations = torch.tensor([0, 1, 0, 1, 1, 0])
    over_tree = tree(states[None], torch.tensor([heads]), relations[None]).states[0]
    paths = shortest_paths(ancestry(torch.tensor([heads])), torch.tensor([trigger]))
    over_paths = stage(states[None], paths, network.type_concepts[1:]).states[0]
    steps = stage.by_steps(paths.up[0]) + stage.by_steps(paths.down[0] + 13)
    for word in range(6):
        kinds = {heads[word]: 2} | {w: 1 for w in range(6) if heads[w] == word} | {word: 0}
        weights = [tree.by_edge[kind].exp() for kind in kinds.values()]
        inputs = states + tree.by_relation(relations)
        expected = block_state(tree.block, inputs, word, list(kinds), range(3), weights)
        torch.testing.assert_close(over_tree[word], expected)
        path = list(path_between(heads, trigger, word)[0])
        expected = block_state(stage.block, states + steps, word, path, concepts_of(1))
        torch.testing.assert_close(over_paths[word], expected)
