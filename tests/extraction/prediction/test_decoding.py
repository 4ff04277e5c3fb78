import numpy as np
import pytest
import torch

from extraction.events import Argument, Event, Sentence, Span
from extraction.prediction.calibration import Calibration
from extraction.prediction.decoding import Decoder
from extraction.prediction.spans import ScoredSpan, TextSpans
from extraction.training import evaluation


def candidate(name, start, chance, suppressed=False, arguments=()):
    logit = float(np.log(chance / (1 - chance)))
    return ScoredSpan(name, Span(start, start + 1), logit, suppressed, list(arguments))


def decode(*triggers):
    return Decoder(Calibration(), Calibration())(TextSpans(np.ones(4, np.float32), list(triggers)))


def test_uncertainty_counts_near_misses_and_suppressed_rivals():
    arguments = candidate("Victim", 4, 0.8), candidate("Weapon", 6, 0.25)
    prediction = decode(
        candidate("Fight", 2, 0.9, arguments=arguments),
        candidate("Death", 2, 0.6, suppressed=True),
        candidate("Travel", 8, 0.3),
    )
    assert prediction.events == (Event("Fight", Span(2, 3), (Argument("Victim", Span(4, 5)),)),)
    assert prediction.events[0].confidence == pytest.approx(0.9)
    assert prediction.trigger_uncertainty == pytest.approx(1 - 0.9 * 0.4 * 0.7)
    assert prediction.argument_uncertainty == pytest.approx(1 - 0.8 * 0.75)


def test_near_misses_are_the_two_likeliest_on_words_of_their_own():
    triggers = [
        candidate("Fight", 2, 0.9),
        candidate("Death", 2, 0.45),  # on the suggested trigger
        candidate("Death", 4, 0.45, suppressed=True),
        candidate("Travel", 6, 0.2),
        candidate("Fight", 8, 0.4, arguments=[candidate("Victim", 9, 0.8)]),
        candidate("Travel", 10, 0.15),
    ]
    near_misses = Decoder(Calibration(), Calibration()).near_misses
    assert near_misses(TextSpans(np.ones(4, np.float32), triggers)) == (
        Event("Fight", Span(8, 9), (Argument("Victim", Span(9, 10)),)),
        Event("Travel", Span(6, 7)),
    )
    assert near_misses(TextSpans(np.ones(4, np.float32), [candidate("Travel", 6, 0.09)])) == ()


def test_a_sentence_with_no_event_can_be_uncertain():
    assert decode(candidate("Travel", 8, 0.45)).trigger_uncertainty == pytest.approx(0.45)
    assert decode().trigger_uncertainty == 0


def test_the_uncertainties_answer_to_both_documented_names():
    prediction = decode(candidate("Fight", 0, 0.9, arguments=[candidate("Victim", 2, 0.8)]))
    assert (prediction.trigger_doubt, prediction.argument_doubt) == pytest.approx((0.1, 0.2))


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


def test_rival_triggers_pool_their_belief_in_one_event():
    rivals = [
        candidate("Fight", 2, 0.2),
        candidate("Fight", 4, 0.35, arguments=[candidate("Victim", 6, 0.8)]),
        candidate("Travel", 8, 0.45),
        candidate("Death", 10, 0.9),
        candidate("Death", 12, 0.4),
    ]
    assert [event.type for event in decode(*rivals).events] == ["Death"]
    decoder = Decoder(Calibration(pooled=True), Calibration())
    prediction = decoder(TextSpans(np.ones(4, np.float32), rivals))
    fight, death = prediction.events
    assert fight == Event("Fight", Span(4, 5), (Argument("Victim", Span(6, 7)),))
    assert (fight.confidence, death.trigger) == (pytest.approx(0.35), Span(10, 11))
    assert prediction.trigger_uncertainty == pytest.approx(1 - 0.8 * 0.35 * 0.55 * 0.9 * 0.6)
    assert decoder.min_trigger_logit < rivals[1].logit


@pytest.mark.parametrize("events_are_real", [True, False])
def test_dev_decides_whether_rivals_pool(monkeypatch, events_are_real):
    """Half the sentences are clear. In the others, the network wavers between five words."""
    victim = candidate("Victim", 20, 0.9)
    clear = [candidate("Fight", 0, 0.95, arguments=[victim])]
    wavering = [candidate("Fight", 2 * n, 0.2 - n / 100, arguments=[victim]) for n in range(5)]
    event = Event("Fight", Span(0, 1), (Argument("Victim", victim.span),))
    golds = [(event,)] * 5 + [(event,) if events_are_real else ()] * 5
    found = [TextSpans(np.ones(4, np.float32), own) for own in [clear] * 5 + [wavering] * 5]
    monkeypatch.setattr(evaluation, "find", lambda *_: found)
    monkeypatch.setattr(Calibration, "fit", lambda *_: Calibration())
    dev = [Sentence(str(n), "toy", "x " * 11, gold) for n, gold in enumerate(golds)]
    decoder, scores = evaluation.evaluate(torch.nn.Identity(), [], dev, lambda: None)
    assert decoder.triggers.pooled == events_are_real
    assert scores["argument_cls"].f1 == 1
