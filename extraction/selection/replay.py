"""Choose a quick retrain's examples: the new labels, and enough old ones to avoid forgetting."""

import random
from collections.abc import Sequence

from extraction.events import Sentence

OLD_PER_NEW = 2
FEWEST_OLD = 300


def label_key(sentence: Sentence) -> tuple[str, frozenset[object]]:
    return sentence.text, frozenset(sentence.events)


def replay(today: Sequence[Sentence], before: Sequence[Sentence], seed: int) -> list[int]:
    """The positions in `today` to train on. Their number grows with the new labels only."""
    known = set(map(label_key, before))
    new = [n for n, sentence in enumerate(today) if label_key(sentence) not in known]
    old = [n for n, sentence in enumerate(today) if label_key(sentence) in known]
    count = min(len(old), max(FEWEST_OLD, OLD_PER_NEW * len(new)))
    return sorted(new + random.Random(seed).sample(old, count))
