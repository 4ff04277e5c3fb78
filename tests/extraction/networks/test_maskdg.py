"""Each module against a plain loop over its definition, on a window that is padded."""

import math

import pytest
import torch
from torch.testing import assert_close

from extraction.networks.maskdg.dynamic_graph import DynamicGraph
from extraction.networks.maskdg.indrnn import BiIndRnn
from extraction.networks.maskdg.mask_attention import REACHES, MaskAttention
from extraction.networks.maskdg.side_losses import LEAST_FACTOR, MOST_FACTOR, SideLoss, TypeHead
from extraction.networks.maskdg.wvem import Wvem
from extraction.networks.spans import span_losses
from extraction.training.recipe import MODELS
from tests.extraction.networks.helpers import labelled_windows, untrained
from tests.extraction.toy import toy_sentences

WORDS, WIDTH = 13, 8
MASK = (torch.arange(WORDS + 3) < WORDS)[None]


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def features():
    return torch.randn(1, WORDS + 3, WIDTH)


def standard(values):
    return (values - values.mean()) / (values.var(correction=0) + 1e-5).sqrt()


def test_wvem_multiplies_the_squeezed_word_with_its_pooled_characters():
    module, vectors = Wvem(WIDTH, 4, 6), features()
    letters = torch.randint(1, 99, (1, WORDS + 3, 3))
    letters[:, ::2, 1:] = 0
    groups = torch.tensor([[0, 0, 1, 2, 2, 2, 3, 4, 5, 5, 6, 7, 7, 0, 0, 0]])
    found = module(vectors, letters, groups, MASK)[0]

    def maximum(places):
        rows = [module.letters.weight[row] for n in places for row in letters[0, n] if row]
        return standard(torch.stack(rows).max(0).values)

    for n in range(WORDS):
        wide = module.squeeze(vectors[0, n])
        word = torch.stack([(wide[2 * i] + wide[2 * i + 1]) / 2 for i in range(6)])
        same_word = [j for j in range(WORDS) if groups[0, j] == groups[0, n]]
        characters = module.from_word(maximum(same_word))
        assert_close(
            found[n], word + characters + word * characters + module.from_own(maximum([n]))
        )


def test_each_recurrent_unit_hears_only_itself_in_each_direction():
    module, words = BiIndRnn(WIDTH).train(), features()
    found = module(words, MASK)[0]
    padded = [torch.zeros(WIDTH), *words[0, :WORDS], torch.zeros(WIDTH)]
    inputs = []
    for n in range(WORDS):
        local = module.convolution(torch.cat(padded[n : n + 3]))
        inputs.append(module.inputs(torch.maximum(local[::2], local[1::2])).tolist())
    states = torch.zeros(WORDS, WIDTH)
    for unit, memory in enumerate(module.memory.sigmoid().tolist()):
        state = 0.0
        for n in range(WORDS) if unit < WIDTH // 2 else reversed(range(WORDS)):
            state = max(0.0, math.sqrt(1 - memory**2) * inputs[n][unit] + memory * state)
            states[n, unit] = state
    expected = torch.stack([standard(unit) for unit in states.T], 1)
    assert_close(found[:WORDS], expected, atol=1e-4, rtol=1e-4)


def test_a_batch_of_one_word_trains():
    module = BiIndRnn(WIDTH).train()
    assert module(torch.randn(1, 1, WIDTH), torch.tensor([[True]])).isfinite().all()


def test_words_attend_to_the_sequence_within_each_heads_reach():
    module, words, sequence = MaskAttention(WIDTH), features(), features()
    found = module(words, sequence, MASK)[0]
    queries, keys, values = (
        module.query(words)[0],
        module.key(sequence)[0],
        module.value(sequence)[0],
    )
    size = WIDTH // len(REACHES)
    for i in range(WORDS):
        heard = []
        for head, reach in enumerate(REACHES):
            own = slice(head * size, (head + 1) * size)
            seen = [j for j in range(WORDS) if abs(i - j) <= reach]
            scores = torch.stack([queries[i, own] @ keys[j, own] / size**0.5 for j in seen])
            heard.append(scores.softmax(0) @ values[seen, own])
        assert_close(found[i], module.merge(torch.cat(heard)))


def test_the_graph_updates_its_edges_and_convolves_with_self_loops():
    module, words = DynamicGraph(WIDTH, types=2, roles=3, depth=2), features()
    found_words, found_types = module(words, MASK)
    real = words[0, :WORDS]
    labels = [*module.by_type, *module.by_role]
    nodes = [label + (real @ label / WIDTH**0.5).softmax(0) @ real for label in labels] + [*real]

    def alike(vectors):
        return torch.tensor(
            [[max(0, (a @ b / a.norm() / b.norm()).item()) for b in vectors] for a in vectors]
        )

    edges = alike(nodes)
    for layer in module.layers:
        edges = (edges + alike([layer.view(node) for node in nodes])) / 2
        looped = edges + torch.eye(len(nodes))
        degrees, sent = looped.sum(1), [layer.weights(node) for node in nodes]
        heard = [
            sum(looped[i, j] / (degrees[i] * degrees[j]).sqrt() * s for j, s in enumerate(sent))
            for i in range(len(nodes))
        ]
        nodes = [layer.norm(node + more.relu()) for node, more in zip(nodes, heard, strict=True)]
    assert_close(found_types[0], torch.stack(nodes[:2]), atol=1e-5, rtol=1e-4)
    assert_close(found_words[0, :WORDS], torch.stack(nodes[5:]), atol=1e-5, rtol=1e-4)


@pytest.mark.parametrize("focus", [0, 2])
def test_a_side_loss_is_a_weighted_focal_loss(focus):
    head, pooled = TypeHead(WIDTH, 3), torch.randn(1, 1, WIDTH)
    gold, weights, loss = [1.0, 0.0, 1.0], [0.5, 1.0, 2.0], 0
    for row, present, weight in zip(head.by_type, gold, weights, strict=True):
        chance = (row @ pooled[0, 0] + head.bias).sigmoid().item()
        right = chance if present else 1 - chance
        loss -= weight * (1 - right) ** focus * math.log(right)
    factor = (LEAST_FACTOR + MOST_FACTOR) / 2
    found = SideLoss(focus)(head(pooled), torch.tensor([gold]), torch.tensor(weights)).item()
    assert found == pytest.approx(factor * loss - math.log(factor / MOST_FACTOR), rel=1e-5)


def test_a_balancing_factor_settles_above_zero_under_a_loss_that_never_falls():
    module = SideLoss(0)
    optimiser = torch.optim.Adam([module.balance], 0.1)
    for _ in range(300):
        optimiser.zero_grad()
        module(torch.full((1, 1), -2.0), torch.ones(1, 1), torch.ones(1)).backward()
        optimiser.step()
    factor = LEAST_FACTOR + (MOST_FACTOR - LEAST_FACTOR) * module.balance.sigmoid().item()
    assert factor == pytest.approx(1 / math.log1p(math.e**2), rel=0.02)


def test_the_main_loss_weighs_each_type():
    logits, weights = torch.randn(1, 3, 2, 2), torch.tensor([0.5, 3.0])
    gold = torch.zeros_like(logits)
    gold[0, 1, 1, 1] = 1
    each = torch.nn.functional.binary_cross_entropy_with_logits(logits, gold, reduction="none")
    found = span_losses(logits, torch.tensor([[0, 1, 2, 1]]), weights)
    assert_close(found[0], (each * weights).sum())


def test_rarer_types_weigh_more_and_the_mean_label_weighs_one():
    weights = untrained(
        None, model="maskdg", encoder="word2vec", type_counts=(160, 10)
    ).type_weights
    assert_close(weights[1] / weights[0], torch.tensor(2.0))
    assert_close(weights @ torch.tensor([160.0, 10.0]), torch.tensor(170.0))


def taught(without):
    """The parts that a step would change."""
    network = untrained(None, model="maskdg", encoder="word2vec", without=without).train()
    network.losses(network.collate(labelled_windows(network, toy_sentences(6)))).sum().backward()
    return {name for name, w in network.named_parameters() if w.grad is not None and w.grad.any()}


@pytest.mark.parametrize("part", [p for p in MODELS["maskdg-paper"].parts if p != "main-loss"])
def test_each_part_can_be_turned_off(part):
    whole, rest = taught(()), taught((part,))
    assert whole - rest and "trigger_head.shared" in rest


def test_without_any_loss_only_the_heads_learn():
    names = taught(("main-loss", "indrnn-loss", "maskam-loss", "dgam-loss"))
    assert "trigger_head.shared" in names
    assert not any(name.startswith(("encoder", "wvem", "sequence", "graph")) for name in names)
