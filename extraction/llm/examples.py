"""Find the labelled sentences that are nearest to a text, by the words that they share."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable

from extraction.events import Sentence
from extraction.words import word_spans

LONGEST = 600  # characters; a longer example would cost more tokens than it is worth
STEM = 5  # letters, so that "shoots" meets "shooting" in any language that adds endings


class ExampleIndex:
    """Ranks by the cosine of TF-IDF vectors, which needs no model."""

    def __init__(self, labelled: Iterable[Sentence]) -> None:
        self.sentences = list({s.text: s for s in labelled if len(s.text) <= LONGEST}.values())
        stems = [_stems(sentence.text) for sentence in self.sentences]
        counts = Counter(stem for own in stems for stem in own)
        self.weights = {stem: math.log(1 + len(stems) / n) for stem, n in counts.items()}
        self.postings: dict[str, list[tuple[int, float]]] = defaultdict(list)
        for position, own in enumerate(stems):
            length = math.hypot(*(self.weights[stem] for stem in own))
            for stem in own:
                self.postings[stem].append((position, self.weights[stem] / length))

    def nearest(self, text: str, count: int) -> list[Sentence]:
        """The nearest first. The text's own label is never among them."""
        scores = [0.0] * len(self.sentences)
        for stem in _stems(text):
            for position, weight in self.postings.get(stem, ()):
                scores[position] += weight * self.weights[stem]
        ranked = sorted(range(len(scores)), key=scores.__getitem__, reverse=True)[: count + 1]
        return [self.sentences[n] for n in ranked if self.sentences[n].text != text][:count]


def _stems(text: str) -> list[str]:
    words = (text[start:end].casefold() for start, end in word_spans(text))
    return sorted({word[:STEM] for word in words if word.isalnum()})
