import pytest
import torch

from extraction.errors import InputError
from extraction.networks import device as devices
from extraction.networks import gpus
from extraction.prediction.model import Model
from extraction.training.encoders import pretrained_for
from extraction.training.recipe import Recipe
from extraction.training.train import train
from tests.extraction.networks.helpers import labelled_windows, untrained
from tests.extraction.networks.test_batching import VARIANTS
from tests.extraction.toy import SCHEMA, toy_sentences

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_cuda)])
@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: " ".join(variant.values()))
def test_bfloat16_gives_nearly_the_same_loss_and_finite_gradients(tiny_encoder, variant, device):
    network = untrained(tiny_encoder, **variant).to(device)
    batch = network.collate(labelled_windows(network, toy_sentences(6, seed=2)))
    exact = network.losses(batch).sum().item()
    with torch.autocast(device, torch.bfloat16):
        loss = network.losses(batch).sum()
        encoded = network.encode(batch)
        assert network.arguments(batch, encoded, batch.triggers).dtype == torch.float32
    loss.backward()
    assert loss.item() == pytest.approx(exact, rel=0.05)
    assert all(w.grad.isfinite().all() for w in network.parameters() if w.grad is not None)


@needs_cuda
def test_a_model_trained_on_the_gpu_predicts_the_same_on_the_cpu(tiny_encoder, tmp_path):
    dev = toy_sentences(20, seed=1)
    report = train(SCHEMA, toy_sentences(50), dev, tmp_path, Recipe(encoder=str(tiny_encoder)))
    assert report.device == "cuda"
    assert report.scores["argument_cls"]["f1"] > 0.9
    on_gpu, on_cpu = (
        [p.events for p in Model.load(tmp_path, device=device).predict(s.text for s in dev)]
        for device in ("cuda", "cpu")
    )
    assert on_gpu == on_cpu


@needs_cuda
def test_each_gpu_passes_its_proof_and_has_an_identity_of_its_own():
    found = list(map(gpus.try_gpu, gpus.listed_gpus()))
    assert [gpu.fault for gpu in found] == [""] * torch.cuda.device_count()
    assert len({gpu.identity for gpu in found}) == len(found)
    assert devices.best_device().type == "cuda"


def test_the_proof_needs_the_right_results(monkeypatch):
    with torch.inference_mode():
        gpus.prove(torch.device("cpu"))
    right = gpus._gradient(torch.device("cpu"))
    results = iter([torch.zeros_like(right), right])
    monkeypatch.setattr(gpus, "_gradient", lambda _: next(results))
    with pytest.raises(RuntimeError, match="differ"):
        gpus.prove(torch.device("cpu"))


def test_a_gpu_that_fails_gives_way_to_the_cpu_and_says_why(monkeypatch, caplog):
    monkeypatch.setenv("SCENEMARK_DEVICE", "cuda:99")
    assert devices.best_device.__wrapped__().type == "cpu"
    assert "GPU cuda:99 cannot be used: " in caplog.text
    monkeypatch.setenv("SCENEMARK_DEVICE", "fast")
    with pytest.raises(InputError, match="SCENEMARK_DEVICE must be"):
        devices.best_device.__wrapped__()


def test_on_a_gpu_the_printed_model_has_its_papers_encoder():
    def encoder(model, device, language="en"):
        return pretrained_for(Recipe(model), torch.device(device), language)[0].split("/")[1]

    assert encoder("src-gat-paper", "cuda") == "bert-base-cased"
    assert encoder("src-gat-paper", "cuda", "zh") == "bert-base-chinese"
    assert encoder("src-gat", "cuda") == "roberta-base"
    assert encoder("src-gat", "mps") == encoder("src-gat", "cpu")
