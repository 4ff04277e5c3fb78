import json
import shutil
from itertools import count, islice

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.errors import InputError
from extraction.events import events_to_json
from extraction.networks.srcgat.default import SrcGat
from extraction.prediction.calibration import Calibration
from extraction.prediction.decoding import Decoder
from extraction.prediction.model import Model
from extraction.validation import parse_events
from tests.extraction.networks.helpers import untrained
from tests.extraction.toy import SCHEMA, toy_sentences

PARTS = ["Mia", "hits", " ", "\r\n", "\u0301", "\x1c", "🔥", "李", "\u200d", "ضرب", ".", "[SEP]"]


@pytest.fixture(scope="module")
def model(toy_model):
    return Model.load(toy_model)


@pytest.fixture(scope="module")
def eager(tiny_encoder):
    """Suggests every span that it does not rule out."""
    network = untrained(tiny_encoder, triggers_overlap=True, arguments_overlap=True)
    return Model(network, Decoder(Calibration(shift=20), Calibration(shift=20)))


def test_predictions_come_in_order_and_do_not_depend_on_their_neighbours(model):
    texts = ["", *(sentence.text for sentence in toy_sentences(12, seed=3)), "  "]
    for text, prediction in zip(texts, model.predict(texts), strict=True):
        (alone,) = model.predict([text])
        assert prediction.events == alone.events
        assert prediction.trigger_uncertainty == pytest.approx(alone.trigger_uncertainty, abs=1e-3)
        np.testing.assert_allclose(prediction.vector, alone.vector, atol=1e-4)
        assert np.linalg.norm(prediction.vector) == pytest.approx(1 if text.strip() else 0)


def test_an_endless_stream_is_read_only_a_little_ahead(model):
    numbers = count()
    predictions = model.predict("Mia hits Rex ." for _ in numbers)
    assert [p.events[0].type for p in islice(predictions, 3)] == ["Fight"] * 3
    assert next(numbers) <= 12_000


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.sampled_from(PARTS), max_size=12).map("".join))
def test_every_prediction_passes_the_validator(eager, text):
    (prediction,) = eager.predict([text])
    assert parse_events(events_to_json(prediction.events, text), text, SCHEMA) == prediction.events
    assert 0 <= prediction.trigger_uncertainty <= 1 and 0 <= prediction.argument_uncertainty <= 1


def test_text_longer_than_the_window_is_read_to_its_end(eager):
    text = "Mia hits Rex . " * 40
    (prediction,) = eager.predict([text])
    assert len(eager.network.encoder.windows([text])) > 2
    assert len(set(prediction.events)) == len(prediction.events) <= 200
    starts = [event.trigger.start for event in prediction.events]
    assert starts == sorted(starts) and starts[0] < 50 and starts[-1] > len(text) - 50


def test_a_full_gpu_gets_smaller_batches(model, monkeypatch):
    texts = [sentence.text for sentence in toy_sentences(20)]
    expected, read = [p.events for p in model.predict(texts)], SrcGat.encode

    def small_memory(self, batch):
        if batch.input_ids.numel() > 40:
            raise torch.OutOfMemoryError
        return read(self, batch)

    monkeypatch.setattr(SrcGat, "encode", small_memory)
    assert [p.events for p in model.predict(texts)] == expected


def test_half_an_emoji_is_refused(model):
    with pytest.raises(InputError, match="half an emoji"):
        list(model.predict(["Mia \ud83d runs"]))


def test_a_saved_model_holds_only_json_and_safetensors(toy_model):
    assert {p.suffix for p in toy_model.rglob("*") if p.is_file()} == {".json", ".safetensors"}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("model.json", None, "it has no model.json"),
        ("model.json", "{", "cannot be opened"),
        ("model.json", json.dumps({"format": 99}), "it has format 99"),
        ("network.safetensors", "cut short", "cannot be opened"),
        ("encoder/model.safetensors", "cut short", "could not be loaded"),
    ],
)
def test_a_damaged_folder_is_refused_with_the_cause(toy_model, tmp_path, name, content, cause):
    folder = shutil.copytree(toy_model, tmp_path / "model")
    (folder / name).unlink()
    if content:
        (folder / name).write_text(content)
    with pytest.raises(InputError, match=cause):
        Model.load(folder)


@pytest.mark.parametrize("threshold", [0, 1, 50, "0.5", None, float("nan")])
def test_a_threshold_that_was_edited_to_nonsense_is_refused(toy_model, tmp_path, threshold):
    path = shutil.copytree(toy_model, tmp_path / "model") / "model.json"
    description = json.loads(path.read_text())
    description["calibration"]["triggers"]["threshold"] = threshold
    path.write_text(json.dumps(description))
    with pytest.raises(InputError, match="threshold between 0 and 1"):
        Model.load(path.parent)


def test_punctuation_and_bare_prepositions_are_never_arguments(eager):
    text = "Mia - runs into the barn, -- and hits Rex."
    (prediction,) = eager.predict([text])
    found = {text[slice(*a.span)] for event in prediction.events for a in event.arguments}
    assert found & {"Mia", "barn", "Rex"}
    assert not found & {"-", "--", ",", ", -", ".", "into", "the", "and"}
