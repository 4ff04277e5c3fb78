"""A film in the order of its script, with the events of each sentence."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from annotator.browsing.characters import Cast
from annotator.browsing.showing import standing_for, stored_labels
from annotator.corpus.models import Film, Paragraph, Scene, Stage, Visibility
from annotator.labelling.models import Suggestion
from annotator.projects.versions import Translator
from extraction.events import Event
from extraction.screenplay.paragraphs import Kind

STRETCH = 20  # sentences that stand in for a scene, where a file of sentences has none


@dataclass(slots=True)
class Entry:
    id: int
    text: str
    start: int  # in its line
    stage: str
    position: int = 0  # in its film, from 1
    labelled_in: int = 0  # itself, or the sentence that it repeats
    events: tuple[Event, ...] = ()
    suggested: bool = False


class Section(NamedTuple):
    number: int | None  # None: no scene of a script
    heading: str


@dataclass(slots=True)
class Line:
    section: int
    kind: str
    text: str
    entries: list[Entry] = field(default_factory=list)


class Reading:
    """It holds no events until the caller, who answers for blindness, adds them."""

    def __init__(self, film: Film, translator: Translator) -> None:
        self.film, self.translator = film, translator
        self.sections: list[Section] = []
        by_paragraph: dict[int | None, list[Entry]] = defaultdict(list)
        rows = film.sentences.filter(visibility=Visibility.LIVE).order_by("pk")
        for row in rows.values_list("paragraph", "pk", "text", "start", "stage"):
            by_paragraph[row[0]].append(Entry(*row[1:]))
        self.lines = [*self._script(by_paragraph), *self._loose(by_paragraph[None])]
        self.entries = [entry for line in self.lines for entry in line.entries]
        repeats = [entry.text for entry in self.entries if entry.stage == Stage.DUPLICATE]
        originals = standing_for(translator.project, repeats)
        for position, entry in enumerate(self.entries, 1):
            entry.position, entry.labelled_in = position, entry.id
            if entry.stage == Stage.DUPLICATE:
                entry.labelled_in = originals.get(entry.text, entry.id)
        cues = (line.text for line in self.lines if line.kind == Kind.CUE)
        self.cast = Cast(cues, dict(film.aliases.values_list("name", "character")))

    def labels(self) -> dict[int, tuple[Event, ...]]:
        never = (Stage.UNMATCHED, Stage.FILTER, Stage.NO_EVENT, Stage.UNUSABLE)
        ids = {entry.labelled_in for entry in self.entries if entry.stage not in never}
        return stored_labels(ids, self.translator)

    def add_events(self, labels: dict[int, tuple[Event, ...]], *, suggestions: bool) -> None:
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

    def _script(self, by_paragraph: dict[int | None, list[Entry]]) -> Iterator[Line]:
        scripts = self.film.scripts.filter(visibility=Visibility.LIVE).values("pk")
        scenes = Scene.objects.filter(script__in=scripts).values_list("pk", "number", "heading")
        sections = {pk: Section(number, heading) for pk, number, heading in scenes}
        paragraphs = Paragraph.objects.filter(script__in=scripts).order_by("script", "position")
        current = None
        for pk, scene, kind, text in paragraphs.values_list("pk", "scene", "kind", "text"):
            entries = by_paragraph.get(pk, [])
            if kind == Kind.OTHER and not entries:
                continue
            if scene != current or not self.sections:
                current = scene
                self.sections.append(sections.get(scene, Section(0, "")))
            if kind != Kind.HEADING or entries:
                entries.sort(key=lambda entry: entry.start)
                yield Line(len(self.sections) - 1, kind, text, entries)

    def _loose(self, entries: list[Entry]) -> Iterator[Line]:
        for place, entry in enumerate(entries):
            if place % STRETCH == 0:
                last = min(place + STRETCH, len(entries))
                self.sections.append(Section(None, f"Sentences {place + 1} to {last}"))
            entry.start = 0
            yield Line(len(self.sections) - 1, Kind.ACTION, entry.text, [entry])
