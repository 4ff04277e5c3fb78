import numpy as np
import pytest

from extraction.events import Argument, Event, Span
from extraction.prediction.calibration import Calibration
from extraction.prediction.candidates import Candidate, Findings
from extraction.prediction.decoding import Decoder


def candidate(name, start, chance, beaten=False, arguments=()):
    logit = float(np.log(chance / (1 - chance)))
    return Candidate(name, Span(start, start + 1), logit, beaten, list(arguments))


def decode(*triggers):
    return Decoder(Calibration(), Calibration())(Findings(np.ones(4, np.float32), list(triggers)))


def test_doubt_counts_near_misses_and_beaten_rivals():
    arguments = candidate("Victim", 4, 0.8), candidate("Weapon", 6, 0.25)
    prediction = decode(
        candidate("Fight", 2, 0.9, arguments=arguments),
        candidate("Death", 2, 0.6, beaten=True),
        candidate("Travel", 8, 0.3),
    )
    assert prediction.events == (Event("Fight", Span(2, 3), (Argument("Victim", Span(4, 5)),)),)
    assert prediction.events[0].confidence == pytest.approx(0.9)
    assert prediction.trigger_doubt == pytest.approx(1 - 0.9 * 0.4 * 0.7)
    assert prediction.argument_doubt == pytest.approx(1 - 0.8 * 0.75)


def test_a_sentence_with_no_event_can_be_in_doubt():
    assert decode(candidate("Travel", 8, 0.45)).trigger_doubt == pytest.approx(0.45)
    assert decode().trigger_doubt == 0


def test_calibration_undoes_overconfidence():
    rng = np.random.default_rng(0)
    true_logits = rng.normal(0, 2, 5000)
    right = rng.random(5000) < 1 / (1 + np.exp(-true_logits))
    fitted = Calibration.fit(list(zip(3 * true_logits + 1, right, strict=True)), int(right.sum()))
    for logit in (-2, 0, 2):
        assert fitted.confidence(3 * logit + 1) == pytest.approx(1 / (1 + np.exp(-logit)), abs=0.03)
    assert fitted.confidence(fitted.least_logit) == pytest.approx(fitted.threshold)


@pytest.mark.parametrize("right", [True, False])
def test_a_tiny_one_sided_dev_set_keeps_the_order_of_confidences(right):
    fitted = Calibration.fit([(9.0, right), (-5.0, right), (4.0, right)], 3)
    assert 0 < fitted.confidence(-3) < fitted.confidence(3) < 1
