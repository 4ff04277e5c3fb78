import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from extraction.commands import main
from extraction.events import Sentence
from extraction.formats.native import write_sentences
from tests.extraction.toy import SCHEMA, toy_sentences

# What a bare GPU image lacks. A module set to None in sys.modules cannot be imported.
BARE = """
import sys
absent = "django stanza spacy platformdirs lemminflect ftfy chardet lxml openpyxl pypdfium2 docx"
sys.modules.update(dict.fromkeys(absent.split()))
from extraction.commands import main
dataset, model, encoder = sys.argv[1:]
options = ["--out", model, "--encoder", encoder, "--epochs", "1", "--parser", "auto"]
main(["train", dataset, *options], standalone_mode=False)
main(["predict", model, dataset + "/dev.jsonl"], standalone_mode=False)
print(*(name for name, module in sys.modules.items() if module), file=sys.stderr)
"""


@pytest.fixture
def dataset(tmp_path):
    SCHEMA.save(tmp_path / "schema.json")
    write_sentences(tmp_path / "train.jsonl", toy_sentences(50))
    write_sentences(tmp_path / "dev.jsonl", toy_sentences(10, seed=1))
    return tmp_path


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_train_prints_the_scores_that_predict_and_score_give(dataset, tiny_encoder):
    model, dev = dataset / "model", dataset / "dev.jsonl"
    trained = run("train", dataset, "--out", model, "--encoder", tiny_encoder, "--epochs", 5)
    assert "epoch 5 of 5" in trained.stderr
    predicted = run("predict", model, dev).stdout
    events = [event for line in predicted.splitlines() for event in json.loads(line)["events"]]
    assert events and all(0 < event["confidence"] <= 1 for event in events)
    (dataset / "predicted.jsonl").write_text(predicted)
    scores = run("score", dev, dataset / "predicted.jsonl").stdout
    assert json.loads(scores) == json.loads(trained.stdout)


def test_predict_reads_the_action_of_a_script(toy_model, tmp_path):
    script = tmp_path / "barn.fountain"
    script.write_text("INT. BARN - DAY\n\nMia hits Rex.\n\nZOE\nStop it!\n")
    (line,) = map(json.loads, run("predict", toy_model, script).stdout.splitlines())
    assert line["text"] == "Mia hits Rex."
    assert line["events"][0]["trigger"]["text"] == "hits"


def test_a_folder_that_is_no_model_is_named(dataset):
    result = run("predict", dataset, dataset / "dev.jsonl")
    assert result.exit_code == 1 and "is not a saved model" in result.stderr


def test_both_commands_run_on_a_bare_gpu_image(dataset, tiny_encoder):
    command = [sys.executable, "-c", BARE, dataset, dataset / "model", tiny_encoder]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "No parser model could be loaded (stanza: " in done.stderr
    assert done.stdout.count('"document": "toy"') == 10
    assert "extraction.screenplay" not in done.stderr


def test_research_options_have_their_own_heading():
    usual, research = run("train", "--help").stdout.split("Research options:")
    for option in ("--graph", "--concepts", "--without", "--share"):
        assert option in research and option not in usual
    assert "--encoder" in usual


def test_recipes_reports_and_the_predictor_interface_load_no_torch():
    modules = "commands.train", "training.report", "prediction.predictor", "selection.ordering"
    code = f"import sys, {', '.join(f'extraction.{m}' for m in modules)}; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert "extraction.training.recipe" in loaded.stdout.split()
    assert "torch" not in loaded.stdout.split()


def test_word2vec_reads_more_text_but_none_of_a_held_out_film(dataset):
    more = [Sentence(f"a{n}", "other", f"zebra {n}") for n in range(5)]
    more += [Sentence(f"b{n}", "toy", f"quagga {n}") for n in range(5)]  # dev's film
    write_sentences(dataset / "more.jsonl", more)
    options = ["--out", dataset / "model", "--epochs", 1, "--text", dataset / "more.jsonl"]
    assert "only maskdg" in run("train", dataset, *options).stderr
    assert run("train", dataset, *options, "--model", "maskdg").exit_code == 0
    words = json.loads((dataset / "model/encoder/tokenizer.json").read_text())["model"]["vocab"]
    assert "zebra" in words and "quagga" not in words
