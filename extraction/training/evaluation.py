"""Calibrate a network on the dev sentences, and score it there."""

from collections.abc import Callable, Sequence
from typing import Any

from extraction.events import Sentence
from extraction.networks.network import Network
from extraction.networks.windows import Window
from extraction.prediction.calibration import Calibration
from extraction.prediction.candidates import find
from extraction.prediction.decoding import Decoder
from extraction.scoring import Scores, score

WORTH = -3.0  # the log-odds from which a trigger's arguments are sought, before calibration


def evaluate(
    network: Network[Any],
    windows: Sequence[Window],
    sentences: Sequence[Sentence],
    tick: Callable[[], None],
) -> tuple[Decoder, Scores]:
    found = find(network.eval(), windows, len(sentences), WORTH, tick)
    gold_triggers = {(n, e.type, e.trigger) for n, s in enumerate(sentences) for e in s.events}
    winners = [(n, t) for n, each in enumerate(found) for t in each.triggers if not t.beaten]
    triggers = Calibration.fit(
        [(t.logit, (n, t.name, t.span) in gold_triggers) for n, t in winners], len(gold_triggers)
    )
    if triggers.least_logit < WORTH:
        found = find(network, windows, len(sentences), triggers.least_logit, tick)
        winners = [(n, t) for n, each in enumerate(found) for t in each.triggers if not t.beaten]
    gold_arguments = {
        (n, e.type, a.role, a.span)
        for n, sentence in enumerate(sentences)
        for e in sentence.events
        for a in e.arguments
    }
    outcomes = [
        (a.logit, (n, t.name, a.name, a.span) in gold_arguments)
        for n, t in winners
        if t.logit >= triggers.least_logit
        for a in t.arguments
        if not a.beaten
    ]
    decoder = Decoder(triggers, Calibration.fit(outcomes, len(gold_arguments)))
    pairs = zip(sentences, found, strict=True)
    return decoder, score((sentence.events, decoder(each).events) for sentence, each in pairs)
