"""Run a network over texts, and collect the spans that it does not rule out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from extraction.errors import InputError
from extraction.events import Span
from extraction.networks.batch import in_batches
from extraction.networks.device import mixed_precision
from extraction.networks.network import Network
from extraction.networks.windows import Label, Window
from extraction.validation import parse_events

FLOOR = -6.0  # log-odds below which a span is not even a candidate
BATCH_PIECES = {"cpu": 768, "cuda": 16_384}


@dataclass(slots=True)
class Candidate:
    name: str  # an event type or a role
    span: Span
    logit: float
    beaten: bool  # by a likelier span that it may not overlap
    arguments: list["Candidate"] = field(default_factory=list)


@dataclass(slots=True)
class Findings:
    """What a network found in one text."""

    vector: NDArray[np.float32]  # the sum over its words
    triggers: list[Candidate] = field(default_factory=list)


def find(
    network: Network[Any],
    windows: Sequence[Window],
    texts: int,
    worth: float,
    tick: Callable[[], None] = lambda: None,
) -> list[Findings]:
    """Arguments are sought for the triggers whose log-odds reach `worth`."""
    found = [Findings(np.zeros(network.word_width, np.float32)) for _ in range(texts)]
    pieces = BATCH_PIECES[network.device.type]
    waiting = list(in_batches(windows, pieces))
    while waiting:
        batch = waiting.pop()
        try:
            results = _read(network, batch, worth, pieces)
        except torch.OutOfMemoryError:
            if pieces == 1:
                raise
            pieces //= 2
            waiting = list(in_batches((w for part in [*waiting, batch] for w in part), pieces))
            continue
        for window, result in zip(batch, results, strict=True):
            found[window.source].vector += result.vector
            found[window.source].triggers += result.triggers
        tick()
    return found


@torch.inference_mode()
def _read(
    network: Network[Any], windows: list[Window], worth: float, pieces: int
) -> list[Findings]:
    blueprint = network.blueprint
    types = list(blueprint.schema.event_types)
    batch = network.collate(windows)
    with mixed_precision(network.device):
        reading = network.read(batch)
    vectors = (reading.words * batch.mask[..., None]).float().sum(1).cpu().numpy()
    found = [Findings(vector) for vector in vectors]
    wanted = []
    for row, (window, best) in enumerate(zip(windows, _best(reading.triggers), strict=True)):
        for label, trigger in _compete(best, window, types, blueprint.triggers_overlap):
            if label.first in window.own:
                found[row].triggers.append(trigger)
                if trigger.logit >= worth and not trigger.beaten:
                    wanted.append((row, label, trigger))
    step = max(1, pieces // batch.pieces.shape[1])
    for part in (wanted[start : start + step] for start in range(0, len(wanted), step)):
        rows = torch.tensor([(row, *label) for row, label, _ in part], device=network.device)
        with mixed_precision(network.device):
            logits = network.arguments(batch, reading, rows)
        for (row, _, trigger), best in zip(part, _best(logits), strict=True):
            roles = blueprint.schema.event_types[trigger.name]
            rivals = _compete(best, windows[row], roles, blueprint.arguments_overlap)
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


def _compete(
    best: list[tuple[Label, float]], window: Window, names: Sequence[str], may_overlap: bool
) -> Iterator[tuple[Label, Candidate]]:
    """Spans with the same label never overlap. Others do if they did in training."""
    winners: list[Label] = []
    for label, logit in best:
        span = Span(window.words[label.first].start, window.words[label.last].end)
        if not _valid(span, window.text):
            continue
        beaten = any(
            label.first <= rival.last and rival.first <= label.last
            for rival in winners
            if rival.name == label.name or not may_overlap
        )
        if not beaten:
            winners.append(label)
        yield label, Candidate(names[label.name], span, logit, beaten)


def _valid(span: Span, text: str) -> bool:
    """A stray accent or control character counts as a word, but cannot be labelled."""
    if text.isascii() and not text[span.start].isspace():
        return True
    try:
        parse_events([{"type": "any", "trigger": span._asdict()}], text)
    except InputError:
        return False
    return True
