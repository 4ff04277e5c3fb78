import pytest
import torch

from extraction.networks.dropout import QuickDropout


def test_dropout_drops_its_share_at_every_place_and_keeps_the_mean():
    torch.manual_seed(0)
    dropout, ones = QuickDropout(0.1), torch.ones(20_001, 8)
    result = dropout(ones)
    assert (result == 0).float().mean(0).tolist() == pytest.approx([0.1] * 8, abs=0.01)
    assert result.mean() == pytest.approx(1, abs=0.005)
    assert torch.equal(dropout.eval()(ones), ones)
