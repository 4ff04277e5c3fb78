"""Stanza's toy models, downloaded from a server on this machine."""

import json
import shutil
import socket
import threading
from hashlib import md5
from http.server import HTTPServer, SimpleHTTPRequestHandler
from types import SimpleNamespace

import pytest

from extraction.errors import InputError
from extraction.syntax.parsers import find_parser
from extraction.training.recipe import Recipe
from extraction.training.train import train
from tests.extraction.syntax.treebank import TREEBANK
from tests.extraction.toy import SCHEMA, toy_sentences


@pytest.fixture
def files(tmp_path, monkeypatch):
    from extraction.syntax import stanza_files

    monkeypatch.setattr(stanza_files.common, "DEFAULT_MODEL_DIR", str(tmp_path / "stanza"))
    monkeypatch.setattr(stanza_files.common, "DEFAULT_MODEL_URL", "default")
    monkeypatch.setattr(stanza_files.hub, "HF_HUB_OFFLINE", False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return stanza_files


@pytest.fixture
def server(files, stanza_folder, tmp_path, monkeypatch):
    served = shutil.copytree(stanza_folder, tmp_path / "served")
    state = SimpleNamespace(folder=served, fetched=[], refuses=False)

    class Handler(SimpleHTTPRequestHandler):
        def send_head(self):
            if state.refuses and self.path.endswith(".pt"):
                return self.send_error(403)
            if self.command == "GET" and self.path.endswith(".pt"):
                state.fetched.append(self.path.split("/")[2])
            return super().send_head()

    with HTTPServer(("127.0.0.1", 0), lambda *a: Handler(*a, directory=served)) as http:
        address = f"http://127.0.0.1:{http.server_port}"
        index = json.loads((served / "resources.json").read_text())
        for path in served.glob("en/*/toy.pt"):
            index["en"][path.parent.name]["toy"]["md5"] = md5(path.read_bytes()).hexdigest()
        name = f"resources_{files.common.DEFAULT_RESOURCES_VERSION}.json"
        (served / name).write_text(json.dumps({**index, "url": address + "/{lang}/{filename}"}))
        monkeypatch.setattr(files.common, "DEFAULT_RESOURCES_URL", address)
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        yield state
        http.shutdown()


def test_each_needed_file_is_fetched_once_with_its_size_shown(server, tmp_path):
    said, (words, heads, *_) = [], TREEBANK[2]
    parser = find_parser("stanza", "en", entities=False, progress=lambda *a: said.append(a))
    assert [(tree.heads, tree.entities) for tree in parser.parse([words])] == [(heads, [])]
    assert server.fetched == ["pos", "lemma", "depparse"]
    assert said[-1][0] == 1 and said[-1][1].endswith(" MB): 100%")
    find_parser("stanza", "en", entities=False)
    (tmp_path / "stanza/en/pos/toy.pt").write_text("damaged")
    assert find_parser("stanza", "en").parse([words])[0].entities == [[0, 1], [3, 3]]
    assert server.fetched[3:] == ["pos", "ner"]


def test_a_wrong_or_cancelled_download_leaves_no_file(server, tmp_path):
    def cancel(*_):
        raise LookupError

    with pytest.raises(LookupError):
        find_parser("auto", "en", progress=cancel)
    (server.folder / "en/pos/toy.pt").write_text("a sign-in page")
    with pytest.raises(InputError, match="does not match its checksum"):
        find_parser("stanza", "en")
    assert not list((tmp_path / "stanza").rglob("toy.*"))


@pytest.mark.parametrize(
    ("download", "cause"), [(True, "refused the download with 403 Forbidden"), (False, "put off")]
)
def test_training_goes_on_and_gives_the_cause(
    server, tiny_encoder, tmp_path, monkeypatch, download, cause
):
    monkeypatch.setattr("spacy.util.is_package", lambda _: False)
    server.refuses = download
    recipe = Recipe(encoder=str(tiny_encoder), parser="auto", download_parser=download, epochs=1)
    report = train(SCHEMA, toy_sentences(20), [], tmp_path / "model", recipe)
    assert report.graph == "chain" and cause in " ".join(report.notes)
    assert not server.fetched


def test_it_gives_up_on_a_server_that_never_answers(files, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"http://127.0.0.1:{silent.getsockname()[1]}"
        monkeypatch.setattr(files.common, "DEFAULT_RESOURCES_URL", address)
        monkeypatch.setattr(files, "PATIENCE", 0.1)
        with pytest.raises(InputError, match=r"stanza: .*timed out"):
            find_parser("stanza", "en")
