"""What makes training cheaper, or starts it better, does what it says."""

import pytest
import torch

from extraction.networks import device
from extraction.networks.plan import Plan
from extraction.networks.srcgat.priors import STRENGTH
from extraction.prediction.model import Model
from extraction.training.plan import make_plan
from extraction.training.recipe import Recipe
from extraction.training.steps import Trainer
from tests.extraction.networks.helpers import labelled_windows, untrained
from tests.extraction.toy import toy_sentences


@pytest.mark.parametrize(("lowest_span", "low_steps"), [(1.0, 10), (0.2, 8), (-3.0, 0)])
def test_low_layers_stop_learning_first(tiny_encoder, lowest_span, low_steps):
    network = untrained(tiny_encoder, graph="chain")
    trainer = Trainer(network, Plan(1, 4, 1e-3, 1e-3, lowest_span=lowest_span))
    windows = labelled_windows(network, toy_sentences(4))
    weights = [next(layer.parameters()) for layer in network.encoder.layers()]
    changes = [0, 0]
    for step in range(10):
        before = [weight.clone() for weight in weights]
        trainer(windows, step, 10)
        for level, weight in enumerate(weights):
            changes[level] += not torch.equal(weight, before[level])
    assert changes == [low_steps, 10]


def test_more_labels_never_get_far_fewer_steps(tiny_encoder):
    network, most = untrained(tiny_encoder, graph="chain"), 0
    for sentences in range(50, 10_000, 10):
        plan = make_plan(Recipe(), network, sentences, warm=False)
        steps = plan.epochs * sentences / plan.batch_size
        assert steps > 0.7 * most, sentences
        most = max(most, steps)


def test_a_type_starts_out_leaning_to_its_own_name(tiny_encoder):
    network = untrained(tiny_encoder, graph="chain")
    weights = network.trigger_head.own["by_type"]
    before = weights.detach().clone()
    network.initialise()
    leanings = (weights - before)[:, 2, : network.encoder.width]
    batch = network.collate(network.encoder.windows(["Fight", "Travel"]))
    with torch.no_grad():
        tokens = network.encoder(batch.input_ids, batch.attention_mask)[-1]
    names = (tokens * batch.attention_mask[..., None]).sum(1) / batch.attention_mask.sum(
        1, keepdim=True
    )
    assert (names @ leanings.T).argmax(0).tolist() == [0, 1]
    assert leanings.norm(dim=1).tolist() == pytest.approx([STRENGTH] * 2, abs=1e-4)


def test_bfloat16_finds_the_events_that_float32_does(toy_model, monkeypatch):
    model, texts = Model.load(toy_model, device="cpu"), [s.text for s in toy_sentences(30, seed=5)]
    found = []
    for has in (False, True):
        monkeypatch.setattr(device, "has_bfloat16", lambda _, has=has: has)
        found.append([event for each in model.predict(texts) for event in each.events])
    exact, rounded = ([event.confidence for event in events] for events in found)
    assert found[0] == found[1]
    assert rounded != exact and rounded == pytest.approx(exact, abs=0.03)
