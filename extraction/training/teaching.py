"""What a model may learn from besides people's labels. Importing this does not load torch."""

import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from extraction.events import Event, Sentence
from extraction.schema import Schema

# A key of `Sentence.extra`: the attributes that its labeller was asked for, if not all.
ASKED_FOR = "asked_for"


@dataclass(frozen=True)
class Teaching:
    """Sentences that a machine labelled. They teach a model, and nothing is scored against them."""

    source: str  # such as "starter" or "llm"; the saved model records it
    sentences: Sequence[Sentence]
    passes: float = 2.0  # how often a run reads each; below 1, it reads a sample
    # The types and roles that the source looked for, if not all. It teaches nothing about others.
    covers: Mapping[str, Sequence[str]] | None = None

    def known_attributes(self) -> list[set[str]]:
        """For each sentence, the attributes that it teaches.

        A source that never gives an attribute a value does not teach that it has the default.
        """
        given = {name for s in self.sentences for e in s.events for name, _ in e.attributes or ()}
        return [given.intersection(s.extra.get(ASKED_FOR, given)) for s in self.sentences]

    def known(self, schema: Schema) -> list[list[bool]] | None:
        """For each type, whether it is covered and then whether each of its roles is."""
        if self.covers is None:
            return None
        most = max(1, *map(len, schema.event_types.values()))
        return [
            [name in self.covers, *(role in self.covers.get(name, ()) for role in roles)]
            + [False] * (most - len(roles))
            for name, roles in schema.event_types.items()
        ]


@dataclass(frozen=True)
class Renaming:
    """Today's names for an earlier model's types and roles. Those not listed keep theirs."""

    types: Mapping[str, str | None] = field(default_factory=dict)  # None: retired
    roles: Mapping[str, str | None] = field(default_factory=dict)

    def apply(self, events: Iterable[Event], schema: Schema) -> tuple[Event, ...]:
        return schema.adopt(events, self.types, self.roles)


@dataclass(frozen=True)
class Foundation:
    """A saved model to build on, with its sentences, which are replayed so that it keeps them."""

    folder: Path
    encoder: str
    teaching: Teaching
    renaming: Renaming


def usable(teaching: Iterable[Teaching], labelled: Iterable[Sentence], seed: int) -> list[Teaching]:
    """The sentences that a run reads, each text once, and none that people have labelled.

    `labelled` includes dev, so that nothing that a model is scored on has taught it.
    """
    seen = {sentence.text for sentence in labelled}
    kept = []
    for each in teaching:
        own = list({s.text: s for s in each.sentences if s.text not in seen}.values())
        random.Random(seed).shuffle(own)
        own = own[: round(each.passes * len(own))]
        seen.update(sentence.text for sentence in own)
        if own:
            kept.append(replace(each, sentences=own, passes=max(1.0, each.passes)))
    return kept
