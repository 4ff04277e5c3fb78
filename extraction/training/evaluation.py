"""Calibrate a network on the dev sentences, and score it there."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from extraction.events import Sentence
from extraction.networks.network import Network
from extraction.networks.windows import Window
from extraction.prediction.calibration import Calibration
from extraction.prediction.decoding import RULED_OUT, Decoder, chosen
from extraction.prediction.spans import TextSpans, find
from extraction.scoring import Scores, combined_f1, score
from extraction.validation import MAX_EVENTS

POOLING_GAIN = 0.01  # in combined_f1, that pooling must show on dev; less may be chance


def evaluate(
    network: Network[Any],
    windows: Sequence[Window],
    sentences: Sequence[Sentence],
    tick: Callable[[], None],
) -> tuple[Decoder, Scores]:
    found = find(network.eval(), windows, len(sentences), RULED_OUT, tick)
    gold = {(n, e.type, e.trigger) for n, s in enumerate(sentences) for e in s.events}
    winners = [(n, t) for n, each in enumerate(found) for t in each.triggers if not t.suppressed]
    triggers = Calibration.fit(
        [(t.logit, (n, t.name, t.span) in gold) for n, t in winners], len(gold)
    )
    if triggers.least_logit < RULED_OUT:
        found = find(network, windows, len(sentences), triggers.least_logit, tick)
    plain, pooled = (
        _with_arguments(replace(triggers, pooled=pooled), found, sentences)
        for pooled in (False, True)
    )
    return pooled if combined_f1(pooled[1]) >= combined_f1(plain[1]) + POOLING_GAIN else plain


def _with_arguments(
    triggers: Calibration, found: list[TextSpans], sentences: Sequence[Sentence]
) -> tuple[Decoder, Scores]:
    gold = {
        (n, e.type, a.role, a.span)
        for n, sentence in enumerate(sentences)
        for e in sentence.events
        for a in e.arguments
    }
    outcomes = [
        (a.logit, (n, t.name, a.name, a.span) in gold)
        for n, each in enumerate(found)
        for t in chosen(each.triggers, triggers, MAX_EVENTS)
        for a in t.arguments
        if not a.suppressed
    ]
    decoder = Decoder(triggers, Calibration.fit(outcomes, len(gold)))
    pairs = zip(sentences, found, strict=True)
    return decoder, score((sentence.events, decoder(each).events) for sentence, each in pairs)
