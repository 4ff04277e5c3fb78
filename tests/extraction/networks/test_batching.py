import pytest
import torch

from extraction.networks.batch import in_batches
from extraction.networks.spans import SpanHead
from tests.extraction.networks.helpers import labelled_windows, untrained
from tests.extraction.toy import save_tiny_encoder, toy_sentences

VARIANTS = [
    {"graph": "chain"},
    {"graph": "parsed"},
    {"graph": "predicted"},
    {"graph": "none"},
    {"graph": "parsed", "concepts": "none"},
    {"graph": "parsed", "model": "src-gat-paper"},
    {"model": "maskdg", "encoder": "word2vec"},
    {"model": "maskdg"},
]


@torch.no_grad()
def outputs(network, windows):
    """Each window's trigger and argument logits without padding, and the loss of them all."""
    batch = network.collate(windows)
    encoded = network.encode(batch)
    results = []
    for row, window in enumerate(windows):
        size = len(window.words)
        arguments = network.arguments(batch, encoded, torch.tensor([[row, 1, 1, 0]]))
        results.append((encoded.triggers[row, :size], arguments[0, :size]))
    return results, network.losses(batch)


def assert_batching_changes_nothing(network):
    windows = labelled_windows(network, toy_sentences(6, seed=2))
    assert len({len(window.words) for window in windows}) > 2
    together, loss = outputs(network, windows)
    backwards, _ = outputs(network, windows[::-1])
    alone = [outputs(network, [window]) for window in windows]
    torch.testing.assert_close(backwards[::-1], together, atol=1e-4, rtol=1e-4)
    torch.testing.assert_close([one[0] for one, _ in alone], together, atol=1e-4, rtol=1e-4)
    torch.testing.assert_close(torch.cat([own for _, own in alone]), loss, atol=1e-3, rtol=1e-4)


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: " ".join(variant.values()))
def test_padding_and_order_change_no_result(tiny_encoder, variant):
    assert_batching_changes_nothing(untrained(tiny_encoder, **variant))


@pytest.mark.parametrize("architecture", ["roberta", "distilbert", "modernbert"])
def test_other_kinds_of_encoder_work(tmp_path, architecture):
    network = untrained(save_tiny_encoder(tmp_path, architecture=architecture))
    assert_batching_changes_nothing(network)


@torch.no_grad()
def test_the_reader_starts_as_a_copy_of_the_top_layers(tiny_encoder):
    network = untrained(tiny_encoder)
    batch = network.collate(labelled_windows(network, toy_sentences(3)))
    layers = network.encoder(batch.input_ids, batch.attention_mask)
    states = layers[network.reader.source]
    for layer in network.reader.layers:
        states = layer(states, batch.attention_mask)
    torch.testing.assert_close(
        states[batch.attention_mask], layers[-1][batch.attention_mask], atol=1e-4, rtol=0
    )


@torch.no_grad()
def test_span_scores_equal_a_sum_for_each_span():
    torch.manual_seed(0)
    head, words = SpanHead(8, 4, "by_role", 3), torch.randn(1, 5, 8)
    logits = head(words, torch.tensor([[True] * 4 + [False]]), torch.tensor([[2, 0, -1]]))[0]
    opens, closes = head.pairing(words[0]).chunk(2, -1)
    for first in range(5):
        for last in range(first, first + 3):
            for place, label in enumerate([2, 0, -1]):
                found = logits[first, last - first, place]
                if last > 3 or label < 0:
                    assert found < -1000
                    continue
                ends = words[0, first], words[0, last], words[0, first : last + 1].mean(0)
                expected = ((head.own["by_role"][label] + head.shared) * torch.stack(ends)).sum()
                expected += opens[first] @ closes[last] / 32**0.5 + head.by_width[last - first]
                torch.testing.assert_close(found, expected)


def test_batches_keep_to_their_size_and_lose_nothing(tiny_encoder):
    windows = labelled_windows(untrained(tiny_encoder), toy_sentences(30))
    batches = list(in_batches(windows, 40))
    assert sorted(w.source for batch in batches for w in batch) == list(range(30))
    assert all(len(batch) * max(len(w.input_ids) for w in batch) <= 40 for batch in batches)
