import json
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from extraction.commands import main
from extraction.formats.native import Dataset, write_sentences
from extraction.scoring import MEASURES
from extraction.selection.simulation import Simulation
from extraction.training.recipe import Recipe
from tests.extraction.toy import SCHEMA, save_tiny_encoder, toy_sentences

SENTENCES = [replace(each, text=f"{each.text} {each.id}") for each in toy_sentences(100)]


@pytest.fixture
def dataset(tmp_path):
    SCHEMA.save(tmp_path / "schema.json")
    write_sentences(tmp_path / "train.jsonl", SENTENCES[:70])
    write_sentences(tmp_path / "dev.jsonl", SENTENCES[70:80])
    write_sentences(tmp_path / "test.jsonl", SENTENCES[80:])
    return tmp_path


def simulate(*arguments):
    return CliRunner().invoke(main, ["simulate", *map(str, arguments)])


def test_both_curves_are_printed_and_drawn(dataset):
    encoder, chart = save_tiny_encoder(dataset / "encoder"), dataset / "curves.svg"
    options = ["--sizes", "70, 20", "--encoder", encoder, "--epochs", 2, "--chart", chart]
    options.append("--no-starter")
    result = simulate(dataset, *options)
    assert result.exit_code == 0, result.output
    points = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(point["order"], point["sentences"]) for point in points] == [
        ("active", 20),
        ("active", 70),
        ("random", 20),
        ("random", 70),
    ]
    events = sum(len(sentence.events) for sentence in SENTENCES[80:])
    for point in points:
        assert point["scores"].keys() == MEASURES.keys()
        assert point["scores"]["trigger_cls"]["gold"] == events
    # Before the first model, there are only the templates' hints.
    assert 20 < points[0]["actions"] <= points[0]["actions_unaided"]
    assert points[0]["team_actions"] > points[0]["actions"] + points[0]["actions_unaided"]
    # Both orders end with every sentence labelled, each once.
    assert points[1]["actions_unaided"] == points[3]["actions_unaided"]
    assert len(ElementTree.parse(chart).findall(".//{*}polyline")) == 4
    assert "argument classification F1" in result.stderr


def test_size_0_scores_the_starter_and_costs_nothing(dataset, tiny_encoder):
    result = simulate(dataset, "--sizes", "0", "--encoder", tiny_encoder)
    active, random = map(json.loads, result.stdout.splitlines())
    assert "Starter:" in result.stderr
    assert (active["sentences"], active["actions"], active["team_actions"]) == (0, 0, 0)
    assert active["scores"] == random["scores"]


@pytest.mark.parametrize(
    ("sizes", "cause"),
    [("20,x", "commas between"), ("-1", "commas between"), ("20,71", "70 sentences to train on")],
)
def test_bad_sizes_are_refused_before_any_training(dataset, sizes, cause):
    result = simulate(dataset, "--sizes", sizes)
    assert result.exit_code != 0 and cause in result.stderr and not result.stdout


def test_text_from_dev_or_test_is_never_labelled():
    data = Dataset(SCHEMA, SENTENCES[:50], SENTENCES[40:45], SENTENCES[45:60])
    simulation = Simulation(data, Recipe())
    assert set(simulation.pool) == set(SENTENCES[:40])
    assert simulation.default_sizes() == [10, 20, 40]
