import json
from dataclasses import replace

import pytest
from safetensors.torch import load_file

from extraction.events import Event, Sentence, Span
from extraction.prediction.folder import load_model
from extraction.prediction.model import Model
from extraction.scoring import score
from extraction.training.recipe import Recipe
from extraction.training.teaching import ASKED_FOR, Teaching
from extraction.training.train import train
from tests.extraction import toy

# No cue word signals either value, so both have to be learnt.
SCHEMA = replace(
    toy.SCHEMA,
    attributes={"Harm": ("slight", "grave", "unseen"), "Indoors": ("no", "yes")},
    attribute_types={"Harm": ("Fight",)},
)


def sentences(count, seed=0):
    def marked(sentence):
        text = sentence.text
        values = (
            {"Harm": "grave"}
            if "stabs" in text
            else {"Indoors": "yes"}
            if "kitchen" in text
            else {}
        )
        return replace(sentence, events=tuple(e.with_attributes(values) for e in sentence.events))

    return list(map(marked, toy.toy_sentences(count, seed)))


@pytest.mark.parametrize("model", ["src-gat", "maskdg"])
def test_a_saved_model_suggests_the_values_that_it_learnt(model, tiny_encoder, tmp_path):
    recipe = Recipe(model, encoder=str(tiny_encoder), epochs=20)
    report = train(SCHEMA, sentences(50), sentences(20, 1), tmp_path, recipe)
    unseen = sentences(40, 2)
    found = [each.events for each in Model.load(tmp_path).predict(s.text for s in unseen)]
    scores = score(zip((s.events for s in unseen), found, strict=True))
    assert scores["attribute_given_trigger"].f1 > 0.8 and report.scores["attribute_cls"]["correct"]
    assert all(SCHEMA.with_known_attributes(e) == e for events in found for e in events)


def test_without_a_labelled_value_there_is_no_head_and_an_older_model_opens(tiny_encoder, tmp_path):
    recipe = Recipe(encoder=str(tiny_encoder), epochs=1)
    plain, later = tmp_path / "plain", tmp_path / "later"
    report = train(SCHEMA, toy.toy_sentences(12), toy.toy_sentences(4, 1), plain, recipe)
    assert "attribute_cls" not in report.scores
    assert not any("attribute" in key for key in load_file(plain / "network.safetensors"))
    described = json.loads((plain / "model.json").read_bytes())
    del described["blueprint"]["value_counts"]
    (plain / "model.json").write_text(json.dumps(described))
    train(SCHEMA, sentences(12), sentences(4, 1), later, replace(recipe, start_from=plain))
    network, _ = load_model(later)
    head = network.attribute_head

    windows = network.encoder.windows(["Mia stabs Rex ."] * 2)
    for window in windows:
        window.events = {(1, 1, 0): []}
    windows[1].known_attributes = set()
    batch = network.collate(windows)
    taught, untaught = head.losses(batch, network.encode(batch).words).tolist()
    assert taught > 0 == untaught


def test_a_machine_teaches_only_the_attributes_that_it_gives_and_was_asked_for():
    grave = Event("Fight", Span(0, 1)).with_attributes({"Harm": "grave"})
    rows = [Sentence("1", "", "a", (grave,)), Sentence("2", "", "b", (), {ASKED_FOR: []})]
    assert Teaching("llm", rows).known_attributes() == [{"Harm"}, set()]
    assert Teaching("starter", toy.toy_sentences(1)).known_attributes() == [set()]
