"""Run a network over texts, and collect the spans that score above a low floor."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from extraction.errors import InputError
from extraction.events import Attribute, Span
from extraction.networks.batch import in_batches
from extraction.networks.device import mixed_precision
from extraction.networks.network import Network
from extraction.networks.windows import Label, Window
from extraction.validation import parse_events
from extraction.words import is_bare

FLOOR = -6.0  # log-odds below which a span is not even a candidate
BATCH_TOKENS = {"cpu": 768, "mps": 4096, "cuda": 16_384}


@dataclass(slots=True)
class ScoredSpan:
    name: str  # an event type or a role
    span: Span
    logit: float
    suppressed: bool  # by a likelier span that it may not overlap
    arguments: list["ScoredSpan"] = field(default_factory=list)
    attributes: tuple[Attribute, ...] = ()


@dataclass(slots=True)
class TextSpans:
    """The scored triggers of one text, each with its scored arguments."""

    vector: NDArray[np.float32]  # the sum over its words
    triggers: list[ScoredSpan] = field(default_factory=list)


def find(
    network: Network[Any],
    windows: Sequence[Window],
    texts: int,
    min_logit: float,
    tick: Callable[[], None] = lambda: None,
) -> list[TextSpans]:
    """Score each text's triggers, and the arguments of those whose log-odds reach `min_logit`."""
    found = [TextSpans(np.zeros(network.word_width, np.float32)) for _ in range(texts)]
    max_tokens = BATCH_TOKENS[network.device.type]
    waiting = list(in_batches(windows, max_tokens))
    while waiting:
        batch = waiting.pop()
        try:
            results = _find_in_batch(network, batch, min_logit, max_tokens)
        except torch.OutOfMemoryError:
            if max_tokens == 1:
                raise
            max_tokens //= 2
            waiting = list(in_batches((w for part in [*waiting, batch] for w in part), max_tokens))
            continue
        for window, result in zip(batch, results, strict=True):
            found[window.source].vector += result.vector
            found[window.source].triggers += result.triggers
        tick()
    return found


@torch.inference_mode()
def _find_in_batch(
    network: Network[Any], windows: list[Window], min_logit: float, max_tokens: int
) -> list[TextSpans]:
    config = network.config
    types = list(config.schema.event_types)
    batch = network.collate(windows)
    with mixed_precision(network.device):
        encoded = network.encode(batch)
    vectors = (encoded.words * batch.mask[..., None]).float().sum(1).cpu().numpy()
    found = [TextSpans(vector) for vector in vectors]
    wanted = []
    for row, (window, best) in enumerate(zip(windows, _best(encoded.triggers), strict=True)):
        for label, trigger in _suppress_overlaps(best, window, types, config.triggers_overlap):
            if label.first in window.own:
                found[row].triggers.append(trigger)
                if trigger.logit >= min_logit and not trigger.suppressed:
                    wanted.append((row, label, trigger))
    step = max(1, max_tokens // batch.input_ids.shape[1])
    for part in (wanted[start : start + step] for start in range(0, len(wanted), step)):
        rows = torch.tensor([(row, *label) for row, label, _ in part], device=network.device)
        with mixed_precision(network.device):
            logits = network.arguments(batch, encoded, rows)
        if head := network.attribute_head:
            for (*_, trigger), own in zip(
                part, head.predict(batch, encoded.words, rows), strict=True
            ):
                trigger.attributes = own
        for (row, _, trigger), best in zip(part, _best(logits), strict=True):
            roles = config.schema.event_types[trigger.name]
            if not config.bare_arguments:
                best = [each for each in best if not is_bare(windows[row].text_of(each[0]))]
            rivals = _suppress_overlaps(best, windows[row], roles, config.arguments_overlap)
            trigger.arguments = [argument for _, argument in rivals]
    return found


def _best(logits: Tensor) -> list[list[tuple[Label, float]]]:
    """Each row's spans above the floor, likeliest first, from [b, n, w, k]."""
    rows, words, widths, names = logits.shape
    values, places = logits.flatten(1).topk(min(words * widths * names, 16 + words))
    values, places = values.float().cpu(), places.cpu()
    above = values > FLOOR
    best: list[list[tuple[Label, float]]] = [[] for _ in range(rows)]
    columns = above.nonzero()[:, 0].tolist(), places[above].tolist(), values[above].tolist()
    for row, place, logit in zip(*columns, strict=True):
        first, further = divmod(place // names, widths)
        best[row].append((Label(first, first + further, place % names), logit))
    return best


def _suppress_overlaps(
    best: list[tuple[Label, float]], window: Window, names: Sequence[str], may_overlap: bool
) -> Iterator[tuple[Label, ScoredSpan]]:
    """Mark each span that overlaps a likelier one as suppressed.

    Spans with the same label never overlap. Others may if they did in training.
    """
    winners: list[Label] = []
    for label, logit in best:
        span = Span(window.words[label.first].start, window.words[label.last].end)
        if not _valid(span, window.text):
            continue
        suppressed = any(
            label.first <= rival.last and rival.first <= label.last
            for rival in winners
            if rival.name == label.name or not may_overlap
        )
        if not suppressed:
            winners.append(label)
        yield label, ScoredSpan(names[label.name], span, logit, suppressed)


def _valid(span: Span, text: str) -> bool:
    """Whether the span may be labelled. A stray accent or control character may not."""
    if text.isascii() and not text[span.start].isspace():
        return True
    try:
        parse_events([{"type": "any", "trigger": span._asdict()}], text)
    except InputError:
        return False
    return True
