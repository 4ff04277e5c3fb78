"""Counts taken from the very rows that a release holds."""

from collections import Counter
from collections.abc import Iterable, Iterator

from extraction.events import SPLITS, Json, Sentence


class Tally:
    def __init__(self) -> None:
        self.films = {split: Counter[str]() for split in SPLITS}
        self.types = {split: Counter[str]() for split in SPLITS}
        self.roles = {split: Counter[str]() for split in SPLITS}

    def counted(self, split: str, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        films, types, roles = self.films[split], self.types[split], self.roles[split]
        for sentence in sentences:
            films[sentence.document] += 1
            for event in sentence.events:
                types[event.type] += 1
                for argument in event.arguments:
                    roles[argument.role] += 1
            yield sentence

    def to_json(self) -> Json:
        return {
            split: {
                "films": len(self.films[split]),
                "sentences": self.films[split].total(),
                "events": self.types[split].total(),
                "arguments": self.roles[split].total(),
            }
            for split in SPLITS
        }
