"""The encoder that only predicts, against the transformers library's own."""

import subprocess
import sys

import pytest
import torch
from transformers import BertTokenizer

from extraction.networks import device
from extraction.networks.layer import SHORT, freeze_layers
from extraction.networks.pretrained import Pretrained
from extraction.networks.saved_bert import SavedBert
from tests.extraction.toy import save_tiny_encoder


@pytest.mark.parametrize("architecture", ["bert", "roberta", "xlm-roberta"])
@pytest.mark.parametrize("exact", [True, False])
def test_it_gives_each_layers_states(architecture, exact, tmp_path, monkeypatch):
    if exact:
        monkeypatch.setattr(device, "has_bfloat16", lambda _: False)
    theirs = Pretrained.load(save_tiny_encoder(tmp_path / "first", 32, 80, architecture))
    for weight in theirs.parameters():  # first weights are so small that attention is even
        weight.data += 0.2 * torch.randn_like(weight)
    theirs.save(tmp_path / "saved")
    ours = SavedBert.load(tmp_path / "saved")
    freeze_layers(ours)
    for length in (7, SHORT + 3):
        mask = torch.arange(length) < torch.tensor([[length], [3], [1]])
        ids = torch.randint(1, 40, mask.shape) * mask
        with torch.inference_mode():
            for found, expected in zip(ours(ids, mask), theirs(ids, mask), strict=True):
                error = (found.float() - expected)[mask].abs()
                assert error.max() < 1e-4 if exact else error.mean() < 0.03
    texts = ["Mia hits [SEP] Rex.", "é 李 " * 90]
    cut = [[(w.input_ids, w.words) for w in each.windows(texts)] for each in (ours, theirs)]
    assert cut[0] == cut[1]


def test_another_architecture_is_left_to_the_library(tmp_path):
    assert SavedBert.load(save_tiny_encoder(tmp_path, architecture="electra")) is None


def test_predicting_does_not_import_the_library(toy_model):
    code = (
        "import sys; from extraction.prediction.model import Model; "
        "print(next(Model.load(sys.argv[1]).predict(['Mia hits Rex .'])).events, *sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", code, toy_model], text=True)
    assert "Fight" in printed and "transformers" not in printed.split()


def test_a_vocabulary_without_capitals_reads_small_letters_unless_it_was_trained_so(tmp_path):
    def reads_capitals(encoder):
        (window,) = encoder.windows(["FBI Mia"])
        return 1 not in window.input_ids  # [UNK]

    folder = save_tiny_encoder(tmp_path / "cased")
    BertTokenizer.from_pretrained(folder, do_lower_case=False).save_pretrained(folder)
    assert not reads_capitals(Pretrained.load(folder))
    Pretrained.load(folder, untrained=True).save(tmp_path / "saved")
    assert reads_capitals(Pretrained.load(tmp_path / "saved"))
    assert reads_capitals(SavedBert.load(tmp_path / "saved"))
