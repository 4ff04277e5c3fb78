"""Choose the sentences to learn from, and put their labels on windows."""

import zlib
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from extraction.events import Sentence, Span
from extraction.networks.config import MAX_WIDTH, ModelConfig
from extraction.networks.windows import Label, Window
from extraction.schema import Schema
from extraction.words import is_bare

HELD_OUT_SHARE = 0.1
MOST_HELD_OUT = 500
MOST_UNLABELLED = 10_000_000  # characters
RARE = 0.003  # a share of the labels too small to justify wider or overlapping spans


def hold_out(sentences: Sequence[Sentence]) -> tuple[list[Sentence], list[Sentence]]:
    """Split into train and dev by a hash of the text, so that repeats stay on one side."""
    texts = sorted({s.text for s in sentences}, key=lambda text: (zlib.crc32(text.encode()), text))
    held = set(texts[: min(MOST_HELD_OUT, max(1, round(HELD_OUT_SHARE * len(texts))))])
    return [s for s in sentences if s.text not in held], [s for s in sentences if s.text in held]


def with_dev(
    train: Sequence[Sentence], dev: Sequence[Sentence]
) -> tuple[Sequence[Sentence], Sequence[Sentence], list[str]]:
    """Hold out a dev set if there is none, with a note that says so."""
    if dev:
        return train, dev, []
    train, dev = hold_out(train)
    return (
        train,
        dev,
        [f"There is no dev set, so {len(dev)} training sentences were held out as one."],
    )


def encoder_texts(
    train: Sequence[Sentence], dev: Sequence[Sentence], unlabelled: Iterable[str]
) -> list[str]:
    """The texts to train an encoder on: each once, none of dev's, and up to a size limit."""
    texts = dict.fromkeys(s.text for s in train)
    barred, size = {s.text for s in dev}, 0
    for text in unlabelled:
        if text not in barred and text not in texts:
            texts[text] = None
            if (size := size + len(text)) > MOST_UNLABELLED:
                break
    return list(texts)


def add_labels(windows: Sequence[Window], sentences: Sequence[Sentence], schema: Schema) -> None:
    """Put events on windows. Spans grow to whole words, and duplicate triggers merge."""
    types = {name: index for index, name in enumerate(schema.event_types)}
    for window in windows:
        for event in sentences[window.source].events:
            if trigger := _label(window, event.trigger, types[event.type]):
                roles = schema.event_types[event.type]
                labels = (_label(window, a.span, roles.index(a.role)) for a in event.arguments)
                merged = {*window.events.get(trigger, ()), *filter(None, labels)}
                window.events[trigger] = sorted(merged)
                if event.attributes:
                    given = dict(schema.with_known_attributes(event).attributes or ())
                    window.attributes.setdefault(trigger, given)


def fit_to_labels(config: ModelConfig, windows: Sequence[Window]) -> ModelConfig:
    """Configure the span widths and overlaps that the labels have, and drop rare wider labels."""
    triggers = [list(window.events) for window in windows]
    arguments = [own for window in windows for own in window.events.values()]
    trigger_width, argument_width = _width(triggers), _width(arguments)
    for window in windows:
        window.events = {
            trigger: [a for a in own if a.last - a.first < argument_width]
            for trigger, own in window.events.items()
            if trigger.last - trigger.first < trigger_width
        }
    counts = Counter(label.name for own in triggers for label in own)
    values = Counter(v for w in windows for t in w.events for v in w.attributes.get(t, {}).items())
    bare = [is_bare(w.text_of(a)) for w in windows for own in w.events.values() for a in own]
    return replace(
        config,
        trigger_width=trigger_width,
        argument_width=argument_width,
        type_counts=tuple(counts[n] for n in range(len(config.schema.event_types))),
        value_counts=tuple(values[value] for value in config.schema.marked_values()),
        triggers_overlap=_overlap(triggers),
        arguments_overlap=_overlap(arguments),
        bare_arguments=sum(bare) > RARE * len(bare),
    )


def _label(window: Window, span: Span, name: int) -> Label | None:
    words = window.words
    if (
        window.text[span.start : words[0].start].strip()
        or window.text[words[-1].end : span.end].strip()
    ):
        return None  # some of it lies outside this window
    first = bisect_right(words, span.start, key=lambda word: word.end)
    last = bisect_left(words, span.end, key=lambda word: word.start) - 1
    return Label(first, last, name) if first <= last else None


def _width(groups: list[list[Label]]) -> int:
    widths = [label.last - label.first + 1 for group in groups for label in group]
    return int(np.clip(np.quantile(widths or [1], 1 - RARE, method="higher"), 3, MAX_WIDTH))


def _overlap(groups: list[list[Label]]) -> bool:
    pairs = (pair for group in groups for pair in combinations(group, 2))
    overlaps = sum(a.first <= b.last and b.first <= a.last and a.name != b.name for a, b in pairs)
    return overlaps > RARE * sum(map(len, groups))
