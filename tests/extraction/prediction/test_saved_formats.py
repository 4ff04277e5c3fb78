"""People keep their models. `saved/` holds one of each format, and is never written again.

Its encoder began as random weights, and it learned only the toy sentences.
"""

from pathlib import Path

import pytest

from extraction.networks import device
from extraction.prediction.model import Model
from tests.extraction.toy import SCHEMA

SAVED = Path(__file__).parent / "saved"


def test_a_model_of_format_1_opens_and_predicts_as_it_did(monkeypatch):
    monkeypatch.setattr(device, "has_bfloat16", lambda _: False)  # the figures are float32's
    model = Model.load(SAVED / "format-1", device="cpu")
    text = "Captain Ames stabs Rex with the fire axe ."
    fight, quiet = model.predict([text, "Mia waits in the kitchen ."])
    (event,) = fight.events
    assert (model.schema, quiet.events) == (SCHEMA, ())
    assert (event.type, text[slice(*event.trigger)]) == ("Fight", "stabs")
    assert event.confidence == pytest.approx(0.9982, abs=1e-3)
    assert {(a.role, text[slice(*a.span)]): a.confidence for a in event.arguments} == pytest.approx(
        {
            ("Attacker", "Captain Ames"): 0.9969,
            ("Victim", "Rex"): 0.8978,
            ("Weapon", "axe"): 0.7809,
        },
        abs=1e-3,
    )
