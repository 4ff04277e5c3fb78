"""The starter's sentences, in the movie schema's names or those of a schema that grew from it."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from extraction.events import Argument, Event, Sentence, Span
from extraction.languages import ENGLISH
from extraction.prediction.predictor import Prediction, Predictor
from extraction.schema import Schema, movie_schema
from extraction.starter.marks import read_marked
from extraction.training.teaching import Renaming, Teaching

SOURCE = "starter"
SHIPPED = Path(__file__).parent / "sentences"

Translate = Callable[[tuple[Event, ...]], tuple[Event, ...]]


def sentence_folder() -> Path:
    return Path(os.environ.get("SCENEMARK_STARTER_SENTENCES") or SHIPPED)


def starter_sentences() -> tuple[Sentence, ...]:
    """Original action lines, model-labelled by the movie guidelines. Each file is one document."""
    return read_marked(sentence_folder())


@dataclass(frozen=True)
class Adaptation:
    """How the movie schema maps onto `schema`.

    `translate` takes events from the movie schema's names to today's. Without it, types and roles
    are matched by name. Either way, whatever `schema` lacks is dropped.
    """

    schema: Schema
    translate: Translate | None = None

    def events(self, events: tuple[Event, ...]) -> tuple[Event, ...]:
        return self.schema.adopt(self.translate(events) if self.translate else events, {}, {})

    def suits(self, language: str) -> bool:
        """Whether the starter knows the language, and at least half of the schema's types."""
        return language == ENGLISH and 2 * len(self._covers()) >= len(self.schema.event_types)

    def teaching(self, passes: float) -> Teaching:
        sentences = [replace(s, events=self.events(s.events)) for s in starter_sentences()]
        return Teaching(SOURCE, sentences, passes, self._covers())

    def renaming(self) -> Renaming:
        movie = movie_schema()
        types: dict[str, str | None] = dict.fromkeys(movie.event_types)
        roles: dict[str, str | None] = dict.fromkeys(movie.roles)
        for name, event in self._probes().items():
            types[name] = event.type
            roles |= {movie.event_types[name][a.span.start]: a.role for a in event.arguments}
        return Renaming(types, roles)

    def _covers(self) -> dict[str, list[str]]:
        covers: dict[str, list[str]] = {}
        for event in self._probes().values():
            covers.setdefault(event.type, []).extend(a.role for a in event.arguments)
        return covers

    def _probes(self) -> dict[str, Event]:
        """What becomes of an event of each type, whose nth role is on the nth character."""
        found = {}
        for name, roles in movie_schema().event_types.items():
            arguments = tuple(Argument(role, Span(n, n + 1)) for n, role in enumerate(roles))
            for event in self.events((Event(name, Span(0, 1), arguments),)):
                found[name] = event
        return found


class AdaptedPredictor:
    """The starter's model, predicting in an adapted schema's names."""

    def __init__(self, model: Predictor, adaptation: Adaptation) -> None:
        self.model, self.adaptation, self.schema = model, adaptation, adaptation.schema

    def predict(self, texts: Iterable[str], *, near_misses: bool = False) -> Iterator[Prediction]:
        adapted = self.adaptation.events
        for each in self.model.predict(texts, near_misses=near_misses):
            yield replace(each, events=adapted(each.events), near_misses=adapted(each.near_misses))
