import shutil
from dataclasses import replace

import pytest
import torch
from click.testing import CliRunner

from extraction.commands import main
from extraction.events import Event, Span
from extraction.formats.native import write_sentences
from extraction.prediction.model import Model
from extraction.prediction.predictor import Prediction
from extraction.screening.pattern import Template
from extraction.starter.building import Starter
from extraction.training import course, learning, recipe
from extraction.training.course import Amounts, choose_course, strong_encoder_fits
from extraction.training.learning import Materials, learn
from extraction.training.recipe import Recipe
from extraction.training.teacher import choose_texts, label_texts
from extraction.training.teaching import Foundation, Renaming, Teaching, usable
from tests.extraction.toy import SCHEMA, toy_sentences

LABELS, DEV = toy_sentences(30), toy_sentences(20, seed=1)
TEXTS = [sentence.text for sentence in toy_sentences(60, seed=2)]


@pytest.fixture
def tiny_defaults(tiny_encoder, monkeypatch):
    """The tiny encoder is both the fast and the strong one, and a few texts are worth a teacher."""
    monkeypatch.setitem(recipe.FAST_ENCODERS, "en", (str(tiny_encoder), 2))
    monkeypatch.setitem(recipe.STRONG_ENCODERS, "en", str(tiny_encoder))
    monkeypatch.setattr(course, "FEWEST_UNLABELLED", 10)


def test_a_teacher_is_used_only_with_the_time_and_the_text_for_it():
    plenty = Amounts(1000, unlabelled=50_000)
    taught = choose_course(Recipe(), plenty, minutes=15)
    assert taught.teacher and 1000 <= taught.unlabelled <= 10_000 and taught.seconds <= 15 * 60
    assert not choose_course(Recipe(), plenty, minutes=2).teacher
    assert not choose_course(Recipe(), replace(plenty, size=400), minutes=15).teacher
    assert not choose_course(Recipe(), replace(plenty, unlabelled=200), minutes=15).teacher
    assert not choose_course(Recipe(model="maskdg"), plenty, minutes=15).teacher


def test_a_gpu_teaches_where_a_cpu_has_no_time_to():
    amounts = Amounts(400, unlabelled=50_000, starter=6000)
    assert choose_course(Recipe(), amounts, device="cuda").teacher
    assert not choose_course(Recipe(), amounts).teacher


def test_with_enough_labels_a_gpu_reads_the_starters_sentences_into_the_strong_encoder(
    tiny_defaults, tiny_encoder, tmp_path, monkeypatch
):
    amounts = Amounts(2000, unlabelled=50_000, starter=6000)
    on_gpu = choose_course(Recipe(), amounts, device="cuda")
    assert choose_course(Recipe(), amounts).from_starter
    assert not on_gpu.from_starter and not on_gpu.teacher
    monkeypatch.setattr(learning, "choose_course", lambda *_, **__: on_gpu)
    lines = Teaching("starter", toy_sentences(40, seed=2), passes=1)
    starter = Foundation(tmp_path / "never opened", str(tiny_encoder), lines, Renaming())
    report = learn(Materials(SCHEMA, LABELS, DEV, starter), tmp_path, Recipe(epochs=1))
    assert set(report.taught_by) == {"starter"}


def test_dev_chooses_between_the_student_and_the_plain_model(tiny_defaults, tmp_path):
    materials, quick = Materials(SCHEMA, LABELS, DEV, unlabelled=TEXTS), Recipe(epochs=3)
    phrases = set()
    report = learn(materials, tmp_path, quick, minutes=60, progress=lambda _, p: phrases.add(p))
    plain = learn(materials, tmp_path / "plain", quick, minutes=0)
    assert "Teacher: Labelling more text" in phrases and not plain.taught_by
    assert report.dev_score >= plain.dev_score
    assert ("teacher" in report.taught_by) != any("left out" in note for note in report.notes)
    assert Model.load(tmp_path).network.config.taught_by == report.taught_by


def test_a_teacher_that_cannot_be_loaded_is_done_without(tiny_defaults, tmp_path, monkeypatch):
    monkeypatch.setitem(recipe.STRONG_ENCODERS, "en", str(tmp_path))
    materials = Materials(SCHEMA, LABELS, DEV, unlabelled=TEXTS)
    report = learn(materials, tmp_path / "model", Recipe(epochs=1), minutes=60)
    assert report.notes[0].startswith("Training went on without a teacher. The encoder")


def test_a_starter_that_labels_otherwise_gets_a_rival(
    toy_model, tiny_defaults, tmp_path, monkeypatch
):
    monkeypatch.setattr(learning, "ENOUGH_TO_START_AFRESH", 10)
    encoder = Model.load(toy_model).network.config.encoder

    def has_rival(renaming):
        starter, phrases = Foundation(toy_model, encoder, Teaching("starter", LABELS), renaming), []
        materials = Materials(SCHEMA, LABELS, DEV, starter)
        learn(materials, tmp_path, Recipe(epochs=4), progress=lambda _, p: phrases.append(p))
        return any(phrase.startswith("Afresh") for phrase in phrases)

    assert has_rival(Renaming({"Fight": None})) and not has_rival(Renaming())


def test_no_machine_label_teaches_a_text_that_people_labelled():
    taught = [
        Teaching("a", [*DEV, *toy_sentences(40, seed=2)]),
        Teaching("b", toy_sentences(40, 2)),
    ]
    (kept,) = usable(taught, DEV, seed=0)
    assert not {s.text for s in kept.sentences} & {s.text for s in DEV}


def test_the_filters_verdicts_choose_and_correct_the_teachers_texts():
    texts = ["rain", "snow", "Mia hits Rex", "kept, near", "kept, missed"]
    with_templates = Recipe(templates=(Template("Fight", "hit"),))
    assert set(choose_texts(texts, texts[3:], with_templates, 3)) == set(texts[2:])
    near = Event("Fight", Span(0, 4))

    class Teacher:
        def predict(self, texts, near_misses):
            return (Prediction((), near_misses=(near,) * ("miss" not in t)) for t in texts)

    labelled = label_texts(Teacher(), ["rain", *texts[3:]], texts[3:])
    assert [(s.text, s.events) for s in labelled] == [("rain", ()), ("kept, near", (near,))]


def test_train_builds_on_the_starter_unless_told_not_to(tiny_defaults, tmp_path, monkeypatch):
    monkeypatch.setenv("SCENEMARK_HOME", str(tmp_path / "home"))
    monkeypatch.setattr("extraction.training.defaults.best_device", lambda: torch.device("cpu"))
    SCHEMA.save(tmp_path / "schema.json")
    write_sentences(tmp_path / "train.jsonl", LABELS)

    def taught_by(*options):
        command = ["train", str(tmp_path), "--out", str(tmp_path / "model"), "--epochs", "1"]
        CliRunner().invoke(main, [*command, *options], catch_exceptions=False)
        return set(Model.load(tmp_path / "model").network.config.taught_by)

    assert taught_by("--no-starter") == taught_by("--graph", "none") == set()
    assert not Starter().folder.exists()
    assert taught_by() == {"starter"}


def test_the_strong_encoder_needs_enough_labels_and_the_time():
    movie = Amounts(5552, starter=6600, size=80)
    assert strong_encoder_fits(Recipe(), movie, minutes=20, speed=2)
    assert not strong_encoder_fits(Recipe(), movie, minutes=20, speed=0.9)
    assert not strong_encoder_fits(Recipe(epochs=12), movie, minutes=20, speed=2)
    assert not strong_encoder_fits(Recipe(), replace(movie, size=400), minutes=20, speed=2)
    assert not strong_encoder_fits(Recipe(), Amounts(100), minutes=20, speed=2)


def test_train_takes_the_strong_encoder_if_it_can(
    tiny_defaults, tiny_encoder, tmp_path, monkeypatch
):
    strong = shutil.copytree(tiny_encoder, tmp_path / "strong")
    monkeypatch.setitem(recipe.STRONG_ENCODERS, "en", str(strong))
    monkeypatch.setattr(course, "FEWEST_FOR_STRONG", 10)
    monkeypatch.setattr("extraction.training.defaults.best_device", lambda: torch.device("cpu"))
    monkeypatch.setattr("extraction.training.preparation.best_device", lambda: torch.device("cpu"))
    monkeypatch.setenv("SCENEMARK_HOME", str(tmp_path / "home"))
    SCHEMA.save(tmp_path / "schema.json")
    write_sentences(tmp_path / "train.jsonl", LABELS)

    def trained(*options):
        command = ["train", str(tmp_path), "--out", str(tmp_path / "model"), "--epochs", "1"]
        result = CliRunner().invoke(main, [*command, *options], catch_exceptions=False)
        return Model.load(tmp_path / "model").network.config, result.stderr

    config, _ = trained()
    assert config.encoder == str(strong) and config.templates and "starter" in config.taught_by
    assert not Starter().folder.exists()
    assert trained("--minutes", "0", "--no-starter")[0].encoder == str(tiny_encoder)
    (strong / "config.json").unlink()
    config, said = trained("--no-starter")
    assert config.encoder == str(tiny_encoder) and "went on with the fast encoder" in said


def test_a_model_that_reads_templates_needs_no_dictionary(tiny_encoder, tmp_path, monkeypatch):
    learn(
        Materials(SCHEMA, LABELS, DEV),
        tmp_path,
        Recipe(encoder=str(tiny_encoder), epochs=1, templates=(Template("Fight", "stab"),)),
    )
    monkeypatch.delattr("extraction.screening.inflection._Table")
    screen = Model.load(tmp_path).network.evidence.screen
    assert [match.type for match in screen.matches("Rex is stabbed")] == ["Fight"]
