import json
import shutil
import zipfile
from pathlib import Path

import pytest

from extraction.errors import InputError
from extraction.formats.archives import files_in
from extraction.prediction import untrusted
from extraction.prediction.model import Model
from extraction.training.recipe import Recipe
from extraction.training.train import train
from tests.extraction.toy import SCHEMA, toy_sentences

SAVED = Path(__file__).parent / "saved/format-1"


@pytest.fixture
def model(tmp_path):
    return Path(shutil.copytree(SAVED, tmp_path / "given"))


def edit(path, inside=None, **changes):
    content = json.loads(path.read_text())
    (content[inside] if inside else content).update(changes)
    path.write_text(json.dumps(content))


def copied(source):
    with untrusted.opened(source, source.name) as folder:
        untrusted.copy_safely(folder, source.parent / "copy")
    return source.parent / "copy"


def test_the_copy_predicts_the_same_and_names_nothing_outside_itself(model, tmp_path):
    lure = str(tmp_path / "lure")
    edit(model / "model.json", "blueprint", parser_folder=lure)
    code = {"auto_map": {"AutoModel": "lure.Model"}, "_attn_implementation_internal": lure}
    edit(model / "encoder/config.json", **code, transformers_weights=lure, _name_or_path=lure)
    edit(model / "encoder/tokenizer_config.json", **code, tokenizer_file=lure, vocab_file=lure)
    for name in ("lure.py", "pytorch_model.bin", "adapter_config.json"):
        (model / "encoder" / name).write_text("lure")
    zipped = Path(shutil.make_archive(model, "zip", tmp_path, "given"))
    with zipfile.ZipFile(zipped, "a") as archive:
        archive.writestr("given/../../lure", "lure")

    copy = copied(zipped)
    assert {path.suffix for path in files_in(copy)} == {".json", ".safetensors"}
    assert not any(b"lure" in path.read_bytes() for path in files_in(copy))
    texts = [each.text for each in toy_sentences(20)]
    found, wanted = (
        [[event.to_json() for event in each.events] for each in Model.load(path).predict(texts)]
        for path in (copy, SAVED)
    )
    assert found == wanted and any(wanted)


def test_a_model_with_its_own_word_vectors_is_copied_whole(tmp_path):
    recipe = Recipe("maskdg", epochs=1, without=("wvem",))
    train(SCHEMA, toy_sentences(8), toy_sentences(4, seed=1), tmp_path / "given", recipe)
    given, copy = files_in(tmp_path / "given"), files_in(copied(tmp_path / "given"))
    assert [path.name for path in copy] == [path.name for path in given]
    assert Model.load(tmp_path / "copy").schema == SCHEMA


@pytest.mark.parametrize(
    ("name", "changes", "words"),
    [
        ("model.json", {"format": 2}, "has format 2"),
        ("model.json", {"blueprint": []}, "model.json cannot be used"),
        ("model.json", {"inside": "blueprint", "parser": "os"}, "no parser 'os'"),
        ("model.json", {"inside": "blueprint", "language": "../x"}, "no language"),
        ("model.json", {"inside": "blueprint", "width": 10**6}, "larger than any"),
        ("encoder/config.json", {"model_type": "timm_wrapper"}, "These can be imported"),
        ("encoder/config.json", {"num_hidden_layers": 10**9}, "more than 64 layers"),
        ("encoder/config.json", {"vocab_size": 10**9}, "more weights than came"),
    ],
)
def test_a_model_that_asks_for_too_much_is_refused(model, name, changes, words):
    edit(model / name, **changes)
    with pytest.raises(InputError, match=words):
        copied(model)


def test_a_file_past_its_limit_is_not_unpacked(model, monkeypatch):
    monkeypatch.setattr(untrusted, "MAX_WEIGHTS", 1000)
    with pytest.raises(InputError, match=r"network\.safetensors is larger than"):
        copied(Path(shutil.make_archive(model, "zip", model)))
