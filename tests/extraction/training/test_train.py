import json
from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file

from extraction.errors import InputError
from extraction.events import Argument, Event, Sentence, Span
from extraction.networks.srcgat.default import SrcGat
from extraction.prediction.model import Model
from extraction.schema import Schema
from extraction.scoring import Counts, score, scores_to_json
from extraction.training import checkpoint
from extraction.training import train as training
from extraction.training.recipe import Recipe
from extraction.training.train import train
from tests.extraction.toy import SCHEMA, toy_sentences

DEV = toy_sentences(20, seed=1)


class Stopped(Exception):
    pass


def weights(folder):
    return load_file(folder / "network.safetensors") | load_file(
        folder / "encoder/model.safetensors"
    )


def same_weights(first, second):
    second = weights(second)
    return all(torch.equal(value, second[name]) for name, value in weights(first).items())


def stop_at(share):
    def progress(done, phrase):
        if done > share:
            raise Stopped

    return progress


@pytest.fixture
def recipe(tiny_encoder):
    return Recipe(encoder=str(tiny_encoder), epochs=2)


def test_fifty_sentences_teach_the_toy_language(toy_model):
    unseen = toy_sentences(40, seed=2)
    predictions = Model.load(toy_model).predict(s.text for s in unseen)
    scores = score((s.events, p.events) for s, p in zip(unseen, predictions, strict=True))
    assert scores["argument_attached"].f1 > 0.9


def test_the_report_gives_the_saved_models_scores_and_what_was_done(recipe, tmp_path):
    shares = []
    recipe = replace(recipe, epochs=4)
    report = train(
        SCHEMA, toy_sentences(50), DEV, tmp_path, recipe, progress=lambda s, _: shares.append(s)
    )
    predictions = Model.load(tmp_path).predict(s.text for s in DEV)
    scores = score((s.events, p.events) for s, p in zip(DEV, predictions, strict=True))
    assert scores["trigger_cls"].correct
    assert json.loads(json.dumps(report.to_json()))["scores"] == scores_to_json(scores)
    assert (report.graph, report.parser, report.train_sentences) == ("chain", None, 50)
    assert any("chain of neighbouring words" in note for note in report.notes)
    assert shares == sorted(shares) and shares[-1] == 1 and len(shares) > 4 * 50 / 8


def test_without_dev_some_sentences_are_held_out(recipe, tmp_path):
    report = train(SCHEMA, toy_sentences(50), [], tmp_path, replace(recipe, epochs=1))
    assert report.dev_sentences and report.train_sentences + report.dev_sentences == 50
    assert "held out" in report.notes[0]


def test_a_share_trains_on_part_of_the_sentences(recipe, tmp_path):
    report = train(SCHEMA, toy_sentences(40), DEV, tmp_path, replace(recipe, epochs=1, share=0.25))
    assert report.train_sentences == 10


def test_a_stopped_run_ends_as_an_unbroken_one_and_the_seed_decides(recipe, tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint, "LEAST_INTERVAL", 0)
    monkeypatch.setattr(checkpoint, "OVERHEAD", 1e9)
    saved, data = tmp_path / "checkpoints", (SCHEMA, toy_sentences(24), DEV[:5])
    train(*data, tmp_path / "unbroken", recipe)
    with pytest.raises(Stopped):
        train(*data, tmp_path / "resumed", recipe, progress=stop_at(0.6), checkpoints=saved)
    kept = (saved / "checkpoint.safetensors").read_bytes()
    phrases = set()
    report = train(
        *data, tmp_path / "resumed", recipe, progress=lambda _, p: phrases.add(p), checkpoints=saved
    )
    assert "checkpoint" in report.notes[-1] and "Training, epoch 1 of 2" not in phrases
    assert same_weights(tmp_path / "unbroken", tmp_path / "resumed")
    assert not any(saved.iterdir())

    (saved / "checkpoint.safetensors").write_bytes(kept)
    report = train(*data, tmp_path / "other", replace(recipe, seed=1), checkpoints=saved)
    assert "checkpoint" not in report.notes[-1]
    assert not same_weights(tmp_path / "unbroken", tmp_path / "other")


def test_the_best_epoch_is_kept_rather_than_the_last(recipe, tmp_path, monkeypatch):
    evaluate, seen = training.evaluate, []

    def second_is_best(network, *rest):
        seen.append(network.head_weights()["reader.by_type"].cpu().clone())
        decoder, scores = evaluate(network, *rest)
        return decoder, dict.fromkeys(scores, Counts(9 if len(seen) == 2 else 1, 10, 10))

    monkeypatch.setattr(training, "evaluate", second_is_best)
    report = train(SCHEMA, toy_sentences(16), DEV[:4], tmp_path, replace(recipe, epochs=3))
    assert report.best_epoch == 2
    assert torch.equal(weights(tmp_path)["reader.by_type"], seen[1])
    assert not torch.equal(seen[1], seen[2])


def test_a_batch_that_overflows_memory_goes_through_in_parts(recipe, tmp_path, monkeypatch):
    loss, rows = SrcGat.losses, []

    def small_memory(self, batch):
        if batch.input_ids.numel() > 30:
            raise torch.OutOfMemoryError
        rows.append(len(batch.input_ids))
        return loss(self, batch)

    monkeypatch.setattr(SrcGat, "losses", small_memory)
    report = train(SCHEMA, toy_sentences(16), DEV, tmp_path, replace(recipe, epochs=1))
    assert sum(rows) >= 16
    assert "ran out of memory" in report.notes[-1]


def test_a_warm_start_keeps_what_it_knew_under_a_changed_schema(toy_model, tmp_path):
    schema = Schema(
        ("time", *SCHEMA.concepts),
        {"Time": "time", **SCHEMA.roles},
        {"Death": ("Victim",), "Travel": ("Time", "Destination", "Traveler")}
        | {"Fight": SCHEMA.event_types["Fight"]},
    )
    recipe = Recipe(start_from=toy_model, epochs=1)
    report = train(schema, toy_sentences(8), DEV, tmp_path, recipe)
    assert report.scores["argument_cls"]["f1"] > 0.85
    assert Model.load(tmp_path).schema == schema


def test_overlapping_arguments_and_shared_triggers_are_learned(recipe, tmp_path):
    schema = Schema(SCHEMA.concepts, SCHEMA.roles, {**SCHEMA.event_types, "Death": ("Victim",)})
    mia, stabs, captain_ames, ames = Span(0, 3), Span(4, 9), Span(10, 22), Span(18, 22)
    arguments = ("Attacker", mia), ("Weapon", mia), ("Victim", captain_ames), ("Weapon", ames)
    events = (
        Event("Fight", stabs, tuple(Argument(*each) for each in arguments)),
        Event("Death", stabs, (Argument("Victim", ames),)),
    )
    sentences = [Sentence("1", "toy", "Mia stabs Captain Ames .", events)] * 8
    train(schema, sentences, sentences * 3, tmp_path, replace(recipe, epochs=40))
    (prediction,) = Model.load(tmp_path).predict([sentences[0].text])
    assert set(prediction.events) == set(events)


def test_the_printed_model_trains_on_a_frozen_encoder(recipe, tiny_encoder, tmp_path):
    report = train(SCHEMA, toy_sentences(30), DEV, tmp_path, replace(recipe, model="src-gat-paper"))
    assert "capitalised words" in report.notes[-1]
    saved = weights(tmp_path)
    original = load_file(tiny_encoder / "model.safetensors")
    assert all(torch.equal(saved[name], value) for name, value in original.items())
    assert len(list(Model.load(tmp_path).predict(["Mia hits Rex .", "waits"]))) == 2


def test_a_schema_without_roles_trains(recipe, tmp_path):
    schema = Schema((), {}, {"Fight": (), "Travel": ()})
    sentences = [
        replace(s, events=tuple(Event(e.type, e.trigger) for e in s.events))
        for s in toy_sentences(50)
    ]
    report = train(schema, sentences, [], tmp_path, replace(recipe, epochs=5))
    assert report.scores["trigger_cls"]["correct"]


@pytest.mark.parametrize(
    ("sentences", "cause"),
    [
        ([], "too few"),
        ([replace(s, events=()) for s in DEV], "None of the training sentences has an event"),
        ([Sentence("s7", "toy", "Mia", (Event("Dining", Span(0, 3)),))], "s7.*no event type"),
    ],
)
def test_sentences_that_cannot_be_learned_from_are_refused(recipe, tmp_path, sentences, cause):
    with pytest.raises(InputError, match=cause):
        train(SCHEMA, sentences, [], tmp_path, recipe)


def test_a_folder_of_other_things_is_not_overwritten(recipe, tmp_path):
    (tmp_path / "encoder").mkdir()
    with pytest.raises(InputError, match="would replace its encoder"):
        train(SCHEMA, DEV, DEV, tmp_path, recipe)


@pytest.mark.parametrize(
    "choices",
    [
        {"model": "bert"},
        {"parser": "corenlp"},
        {"epochs": 0},
        {"share": 1.5},
        {"seed": -1},
        {"model": "src-gat-paper", "graph": "none"},
    ],
)
def test_a_recipe_refuses_what_cannot_be_trained(choices):
    with pytest.raises(InputError):
        Recipe(**choices)
