import shutil

import pytest
import torch

from extraction.errors import InputError
from extraction.networks.windows import add_trees
from extraction.prediction.folder import load_model
from extraction.prediction.model import Model
from extraction.syntax.cache import cached
from extraction.syntax.parsers import find_parser
from extraction.syntax.tree import Parser, Tree, chain
from extraction.training.recipe import Recipe
from extraction.training.train import train
from tests.extraction.syntax.treebank import TREEBANK
from tests.extraction.toy import SCHEMA, toy_sentences


@pytest.mark.parametrize("name", ["stanza", "spacy"])
def test_a_parser_gives_one_tree_over_our_words(name, request):
    parser = find_parser("auto", "en", request.getfixturevalue(f"{name}_folder"))
    assert parser.name == name
    words, heads, relations, _ = TREEBANK[2]
    odd = ["Mia", "'", "s", "🔥", ".", "李", "\u200b", "Rex", "runs", "."]
    known, other = parser.parse([words, odd])
    assert (known.heads, known.entities) == (heads, [[0, 1], [3, 3]])
    assert [relation.lower() for relation in known.relations] == relations
    assert len(other.heads) == len(odd)
    assert sum(word == head for word, head in enumerate(other.heads)) == 1


def test_a_named_folder_without_a_model_is_an_error(tmp_path):
    with pytest.raises(InputError, match="No parser model could be loaded from"):
        find_parser("auto", "en", tmp_path)


def test_a_model_that_was_cut_short_is_named_like_a_missing_one(stanza_folder, tmp_path):
    folder = shutil.copytree(stanza_folder, tmp_path / "stanza")
    for weights in folder.rglob("depparse/*.pt"):
        weights.write_bytes(weights.read_bytes()[:2000])
    with pytest.raises(InputError, match="No parser model could be loaded from"):
        find_parser("stanza", "en", folder)


def test_each_sentence_is_parsed_once_for_each_version():
    asked = []

    def parse(texts):
        asked.extend(texts)
        return [chain(words) for words in texts]

    first, second = ["Mia", "runs"], ["Rex"]
    cached(Parser("toy", "1", parse)).parse([first, first])
    assert cached(Parser("toy", "1", parse)).parse([second, first]) == [chain(second), chain(first)]
    cached(Parser("toy", "2", parse)).parse([first])
    assert asked == [first, second, first]


def test_later_roots_hang_from_the_first():
    assert Tree.joined([1, 1, 3, 3], ["dep"] * 4, []).heads == [1, 1, 3, 1]


def test_a_model_that_predicts_its_trees_needs_no_parser_later(
    spacy_folder, tiny_encoder, tmp_path
):
    folder, sentences = shutil.copytree(spacy_folder, tmp_path / "parser"), toy_sentences(50)
    recipe = Recipe(encoder=str(tiny_encoder), parser="spacy", parser_folder=folder, epochs=20)
    report = train(SCHEMA, sentences, sentences, tmp_path / "model", recipe)
    assert (report.graph, report.parser) == ("predicted", "spacy")
    shutil.rmtree(folder)
    model = Model.load(tmp_path / "model")
    assert next(model.predict(["Mia hits Rex ."])).events[0].type == "Fight"

    network, _ = load_model(tmp_path / "model")
    windows = network.encoder.windows([sentence.text for sentence in sentences])
    with torch.no_grad():
        guessed = network.encode(network.collate(windows)).state.heads
    add_trees(windows, find_parser("spacy", "en", spacy_folder))
    taught = network.collate(windows)
    assert (guessed == taught.heads)[taught.mask].float().mean() > 0.7


def test_a_model_of_parsed_trees_never_predicts_on_another_graph(
    spacy_folder, tiny_encoder, tmp_path
):
    folder, out = shutil.copytree(spacy_folder, tmp_path / "parser"), tmp_path / "model"
    recipe = Recipe(
        "src-gat-paper", str(tiny_encoder), parser="auto", parser_folder=folder, epochs=1
    )
    assert train(SCHEMA, toy_sentences(20), [], out, recipe).graph == "parsed"
    shutil.rmtree(folder)
    with pytest.raises(InputError, match="No parser model could be loaded"):
        Model.load(out)
    assert len(list(Model.load(out, parser_folder=spacy_folder).predict(["Mia hits Rex ."]))) == 1


def test_a_graph_that_needs_a_parser_is_not_swapped_for_the_chain(tmp_path):
    with pytest.raises(InputError, match="needs a parser"):
        train(SCHEMA, toy_sentences(20), [], tmp_path, Recipe(parser="none", graph="parsed"))
