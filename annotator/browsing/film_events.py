"""A film's text with its events and characters, as the reader and the sheet both show it."""

from collections.abc import Mapping
from typing import Literal

from annotator.browsing.characters import cast_of
from annotator.browsing.sentences import stored_labels
from annotator.corpus.film_text import Entry, FilmText
from annotator.corpus.models import Film, Stage
from annotator.labelling.models import Suggestion
from annotator.projects.versions import Translator
from extraction.events import Event

Status = Literal["accepted", "repeated", "suggested"]


class FilmEvents(FilmText):
    """It holds no events until `add_events`. The caller records who sees them."""

    def __init__(self, film: Film, translator: Translator) -> None:
        super().__init__(film)
        self.film, self.translator, self.cast = film, translator, cast_of(film, self)

    def labels(self) -> dict[int, tuple[Event, ...]]:
        never = (Stage.UNMATCHED, Stage.FILTER, Stage.NO_EVENT, Stage.UNUSABLE)
        ids = {entry.labelled_in for entry in self.entries if entry.stage not in never}
        return stored_labels(ids, self.translator)

    def add_events(self, labels: Mapping[int, tuple[Event, ...]], *, suggestions: bool) -> None:
        """A suggestion shows only where no label does, and no person has ruled an event out."""
        stored = Suggestion.objects.filter(sentence__film=self.film).exclude(events=[])
        rows = stored.values_list("pk", "events", "schema_version") if suggestions else ()
        proposed = {pk: (events, version) for pk, events, version in rows}
        for entry in self.entries:
            found = proposed.get(entry.id) or proposed.get(entry.labelled_in)
            if entry.labelled_in in labels:
                entry.events = labels[entry.labelled_in]
            elif found and entry.stage not in (Stage.NO_EVENT, Stage.UNUSABLE):
                entry.events, entry.suggested = self.translator.events(*found), True

    def characters_in(self, entry: Entry, event: Event) -> list[str]:
        texts = (entry.text[slice(*argument.span)] for argument in event.arguments)
        return list(dict.fromkeys(name for text in texts for name in self.cast.named_in(text)))


def status_of(entry: Entry) -> Status:
    """A repeat shows the label of the sentence that it repeats, which is counted only there."""
    if entry.suggested:
        return "suggested"
    return "accepted" if entry.labelled_in == entry.id else "repeated"
