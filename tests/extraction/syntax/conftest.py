"""Toy models for the real Stanza and spaCy, trained on four sentences by their own trainers."""

import json

import pytest

from tests.extraction.syntax.treebank import TREEBANK


@pytest.fixture(autouse=True)
def own_parse_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SCENEMARK_HOME", str(tmp_path / "home"))


@pytest.fixture(scope="session")
def spacy_folder(tmp_path_factory):
    import spacy
    from spacy.training import Example

    spacy.util.fix_random_seed(0)
    pipeline = spacy.blank("en")
    pipeline.add_pipe("parser", config={"min_action_freq": 1})
    pipeline.add_pipe("ner")
    examples = [
        Example.from_dict(
            pipeline.make_doc(" ".join(words)),
            {
                "heads": heads,
                "deps": [r.replace("root", "ROOT") for r in relations],
                "entities": tags,
            },
        )
        for words, heads, relations, tags in TREEBANK
    ]
    optimiser = pipeline.initialize(lambda: examples)
    for _ in range(25):
        pipeline.update(examples, sgd=optimiser)
    folder = tmp_path_factory.mktemp("spacy")
    pipeline.to_disk(folder)
    return folder


@pytest.fixture(scope="session")
def stanza_folder(tmp_path_factory):
    from stanza.models import lemmatizer, ner_tagger, parser, tagger

    folder = tmp_path_factory.mktemp("stanza")
    trees, names = folder / "toy.conllu", folder / "toy.json"
    trees.write_text("".join(_conllu(*sentence) for sentence in TREEBANK))
    tagged = [
        [
            {"text": w, "ner": tag.replace("U-", "S-").replace("L-", "E-")}
            for w, tag in zip(words, tags, strict=True)
        ]
        for words, _, _, tags in TREEBANK
    ]
    names.write_text(json.dumps(tagged))
    small = "--no_pretrain --no_char --hidden_dim 32 --num_layers 1 --dropout 0 --word_dropout 0"
    steps = "--max_steps {0} --eval_interval {0}".format
    deep = "--deep_biaff_hidden_dim 32 --word_cutoff 0 --augment_nopunct 0"
    trainers = {
        "pos": (tagger, trees, f"{small} {steps(1)} {deep}"),
        "lemma": (lemmatizer, trees, "--dict_only"),
        "depparse": (
            parser,
            trees,
            f"{small} {steps(80)} {deep} --no_checkpoint --optim adam --lr 0.005",
        ),
        "ner": (ner_tagger, names, f"{small} {steps(40)} --optim adam --lr 0.02"),
    }
    for name, (trainer, data, options) in trainers.items():
        files = ["--train_file", data, "--eval_file", data, "--save_dir", folder / "en" / name]
        trainer.main(
            [*map(str, files), *f"--save_name toy.pt --shorthand en_toy {options}".split()]
        )
    packages = dict.fromkeys(["tokenize", *trainers], "toy")
    english = {name: {"toy": {}} for name in packages} | {"packages": {"default": packages}}
    (folder / "resources.json").write_text(json.dumps({"en": english}))
    return folder


def _conllu(words, heads, relations, _):
    rows = (
        [n + 1, word, word.lower(), "X", "X", "_", 0 if head == n else head + 1, relation, "_", "_"]
        for n, (word, head, relation) in enumerate(zip(words, heads, relations, strict=True))
    )
    return "".join("\t".join(map(str, row)) + "\n" for row in rows) + "\n"
