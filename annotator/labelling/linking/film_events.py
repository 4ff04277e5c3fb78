"""A film's text with its events and their links, as its page, its sheet and the queue show it."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Literal

from annotator.corpus.film_text import Entry, FilmText
from annotator.corpus.models import Film, Stage
from annotator.labelling.accepted import stored_labels
from annotator.labelling.linking.layer import choices_in, is_confirmed, overlay, with_names
from annotator.labelling.linking.models import ConfirmedLinks
from annotator.labelling.linking.reading import Reading, edits_of
from annotator.labelling.models import Suggestion
from annotator.projects.versions import Translator
from extraction.characters.interactions import LinkedSentence
from extraction.events import Event

Status = Literal["accepted", "repeated", "suggested"]
LinkState = Literal["confirmed", "proposed"]


class FilmEvents(FilmText):
    """It holds no events until `add_events`. The caller records who sees them."""

    def __init__(self, film: Film, translator: Translator) -> None:
        super().__init__(film)
        self.film, self.translator, self.schema = film, translator, translator.project.schema

    @cached_property
    def reading(self) -> Reading:
        return Reading(self, edits_of(self.film))

    @cached_property
    def confirmed(self) -> dict[int, tuple[Event, ...]]:
        """Each sentence's confirmed links, under the names that they were stored with."""
        rows = ConfirmedLinks.objects.filter(sentence__film=self.film)
        return {
            pk: self.translator.events(events, version)
            for pk, events, version in rows.values_list("pk", "events", "schema_version")
        }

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

    def add_links(self) -> None:
        """Give every event its confirmed links, and the resolver's where there are none."""
        for index, line in enumerate(self.lines):
            for entry in line.entries:
                if entry.events:
                    entry.events = self.linked(index, entry)

    def linked(self, line: int, entry: Entry) -> tuple[Event, ...]:
        confirmed = () if entry.suggested else self.confirmed.get(entry.id, ())
        confirmed = with_names(confirmed, self.reading.name_now)
        return overlay(self.proposed(line, entry), confirmed, self.schema)

    def proposed(self, line: int, entry: Entry) -> tuple[Event, ...]:
        if self.reading.is_too_long:
            return entry.events
        element = self.reading.element_of[line]
        return self.reading.resolver.link_events(element, entry.start, entry.events, self.schema)

    def is_confirmed(self, entry: Entry) -> bool:
        """True also where there is nothing to confirm."""
        confirmed = self.confirmed.get(entry.id, ())
        return not entry.suggested and is_confirmed(entry.events, confirmed, self.schema)

    def link_state(self, entry: Entry) -> LinkState | None:
        """None: no role of its events holds a person."""
        if not choices_in(entry.events, self.schema):
            return None
        return "confirmed" if self.is_confirmed(entry) else "proposed"

    def linked_sentences(self) -> Iterator[LinkedSentence]:
        """The sentences that have events. Call `add_links` first."""
        for line in self.lines:
            number, heading = self.sections[line.section]
            for entry in line.entries:
                if entry.events:
                    yield LinkedSentence(
                        str(entry.id),
                        line.section + 1 if number is None else number,
                        heading,
                        entry.text,
                        entry.events,
                        self.is_confirmed(entry),
                        entry.suggested,
                    )


def status_of(entry: Entry) -> Status:
    """A repeat shows the label of the sentence that it repeats, which is counted only there."""
    if entry.suggested:
        return "suggested"
    return "accepted" if entry.labelled_in == entry.id else "repeated"
