import math
import random
from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file

from extraction.errors import InputError
from extraction.events import Argument, Event, Sentence, Span
from extraction.networks.maskdg import word2vec
from extraction.networks.maskdg.word_vectors import WordVectors
from extraction.prediction.model import Model
from extraction.scoring import Counts, score
from extraction.training import checkpoint
from extraction.training import train as training
from extraction.training.recipe import Recipe
from extraction.training.train import train
from tests.extraction.toy import SCHEMA, toy_sentences
from tests.extraction.training.test_train import DEV, Stopped, stop_at


def f1(folder, sentences):
    predictions = Model.load(folder).predict(s.text for s in sentences)
    pairs = ((s.events, p.events) for s, p in zip(sentences, predictions, strict=True))
    return score(pairs)["argument_attached"].f1


def chinese(count, seed):
    rng, sentences = random.Random(seed), []
    for number in range(count):
        one, other = rng.sample(["李雷", "韩梅梅", "老王", "小张"], 2)
        verb = rng.choice(["殴打", "袭击", "看见"])
        a, b, c = len(one), len(one + verb), len(one + verb + other)
        roles = (Argument("Attacker", Span(0, a)), Argument("Victim", Span(b + 1, c + 1)))
        events = () if verb == "看见" else (Event("Fight", Span(a, b), roles),)
        sentences.append(Sentence(str(number), "toy", f"{one}{verb}了{other}。", events))
    return sentences


def test_it_learns_chinese_with_no_download_and_goes_on_from_itself(tmp_path):
    report = train(SCHEMA, chinese(60, 0), chinese(20, 1), tmp_path, Recipe("maskdg", epochs=8))
    assert (report.encoder, report.parser) == ("word2vec", None)
    assert f1(tmp_path, chinese(30, 2)) > 0.9
    warm = Recipe("maskdg", start_from=tmp_path, epochs=1)
    train(SCHEMA, chinese(8, 3), chinese(20, 1), tmp_path / "warm", warm)
    assert f1(tmp_path / "warm", chinese(30, 2)) > 0.9


def test_it_takes_a_pretrained_encoders_features(tiny_encoder, tmp_path):
    recipe = Recipe("maskdg", str(tiny_encoder), layers=1, epochs=8)
    assert train(SCHEMA, toy_sentences(50), DEV, tmp_path, recipe).encoder == str(tiny_encoder)
    assert f1(tmp_path, toy_sentences(30, seed=2)) > 0.9
    assert len(Model.load(tmp_path).network.encoder.layers()) == 1


@pytest.mark.skipif(torch.cuda.is_available(), reason="on a GPU, the weights are not bit for bit")
def test_a_stopped_run_ends_as_an_unbroken_one(tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint, "LEAST_INTERVAL", 0)
    monkeypatch.setattr(checkpoint, "OVERHEAD", 1e9)
    data, recipe = (SCHEMA, toy_sentences(16), DEV[:5]), Recipe("maskdg", epochs=2)
    train(*data, tmp_path / "unbroken", recipe)
    with pytest.raises(Stopped):
        train(*data, tmp_path / "resumed", recipe, progress=stop_at(0.6), checkpoints=tmp_path)
    report = train(*data, tmp_path / "resumed", recipe, checkpoints=tmp_path)
    assert "checkpoint" in report.notes[-1]
    for name in ("network.safetensors", "encoder/vectors.safetensors"):
        first, second = (load_file(tmp_path / run / name) for run in ("unbroken", "resumed"))
        assert all(torch.equal(first[k], second[k]) for k in first if "num_batches" not in k)


def test_the_papers_preset_stops_twenty_epochs_after_its_best(tmp_path, monkeypatch):
    evaluate, epochs = training.evaluate, []

    def third_is_best(*arguments):
        decoder, scores = evaluate(*arguments)
        epochs.append(None)
        return decoder, dict.fromkeys(scores, Counts(9 if len(epochs) == 3 else 1, 10, 10))

    monkeypatch.setattr(training, "evaluate", third_is_best)
    report = train(SCHEMA, toy_sentences(4), DEV[:1], tmp_path, Recipe("maskdg-paper"))
    assert (report.best_epoch, report.epochs) == (3, 23)
    paces = [Recipe("maskdg-paper").kind.paper_plan.rate_share(step, 100) for step in (0, 25, 50)]
    assert paces == pytest.approx([1, (1 + math.cos(math.pi / 4)) / 2, 0.5])


def test_word2vec_puts_words_with_the_same_neighbours_together():
    rng = random.Random(0)
    topics = [[f"{letter * 3}{end}" for end in "abcdefgh"] for letter in "pqrstuvwxyz"]
    texts = [" ".join(rng.choices(rng.choice(topics), k=6)) for _ in range(3000)]
    torch.manual_seed(0)
    encoder = WordVectors.from_texts(texts, (), lambda share, phrase: None)
    words = [word for topic in topics for word in topic]
    vectors = encoder.table.weight[encoder.tokenizer.convert_tokens_to_ids(words)]
    nearest = (vectors @ vectors.T).fill_diagonal_(-1).argmax(1).tolist()
    assert all(word[0] == words[other][0] for word, other in zip(words, nearest, strict=True))


def test_a_block_costs_what_its_pairs_within_the_window_do():
    torch.manual_seed(0)
    vectors, contexts = torch.randn(2, 9, 4)
    words, noise = torch.randint(9, (1, 14)), torch.randint(9, (1, 3))
    owners = [-1, *[0] * 10, 1, 1, -1]
    expected = 0
    for i, word in enumerate(words[0]):
        for j, other in enumerate(words[0]):
            windows = [size for size in range(1, 8) if 0 < abs(i - j) <= size]
            if owners[i] == owners[j] != -1:
                true = (vectors[word] @ contexts[other]).sigmoid().log()
                false = (-contexts[noise[0]] @ vectors[word]).sigmoid().log().mean()
                expected -= len(windows) / 7 * (true + word2vec.NEGATIVES * false)
    found = word2vec.block_loss(vectors, contexts, words, torch.tensor([owners]), noise)
    torch.testing.assert_close(found, expected)


def test_chinese_words_are_found_without_a_dictionary():
    encoder = WordVectors.random(["韩梅梅，跑。"] * 3 + ["李雷，跑。"] * 3)
    assert encoder.tokenizer.tokenize("李雷韩梅梅跑") == ["李雷", "韩梅梅", "跑"]


@pytest.mark.parametrize(
    "choices",
    [
        {"graph": "parsed"},
        {"layers": 2},
        {"without": ("reader",)},
        {"model": "src-gat", "encoder": "word2vec"},
    ],
)
def test_choices_that_belong_to_the_other_model_are_refused(choices):
    with pytest.raises(InputError):
        replace(Recipe("maskdg"), **choices)
