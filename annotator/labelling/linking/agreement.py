"""How often two people give a scene the same links, and where they differ."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from annotator.core.rows import among
from annotator.corpus.film_text import FilmText
from annotator.corpus.models import Film, Sentence, Visibility
from annotator.labelling.linking.layer import empty_roles, with_names
from annotator.labelling.linking.models import LinkAnswer, LinkAssignment
from annotator.labelling.linking.reading import Reading, edits_of
from annotator.labelling.models import State
from annotator.projects.models import Project
from annotator.projects.versions import Translator
from extraction.characters.interactions import characters_in
from extraction.events import Event, Span
from extraction.quality.intervals import Estimate, share_of

Choices = dict[tuple[Span, str], frozenset[str]]


class Compared(NamedTuple):
    """One thing that both people decided."""

    sentence: int
    span: Span  # an argument, or the trigger of an event with an empty role
    role: str  # that empty role
    first: frozenset[str]
    second: frozenset[str]


class LinkAgreement:
    def __init__(self, project: Project) -> None:
        self.project, self._translator = project, Translator(project)
        self._reading = cache(_reading)
        seconds = LinkAssignment.objects.filter(project=project, state=State.SUBMITTED)
        seconds = seconds.exclude(first=None).select_related("answer", "first__answer")
        self.compared = [c for each in seconds.order_by("film", "pk") for c in self._compare(each)]
        sentences = Sentence.objects.filter(pk__in=among({c.sentence for c in self.compared}))
        self.scenes = sentences.values("script", "scene").distinct().count()
        self.arguments = [each for each in self.compared if not each.role]
        # An empty role that both left empty would only flatter the figure.
        self.implied = [each for each in self.compared if each.role and each.first | each.second]

    def _compare(self, second: LinkAssignment) -> Iterator[Compared]:
        assert second.answer and second.first and second.first.answer
        answers = second.first.answer, second.answer
        live = Sentence.objects.filter(pk__in=second.sentences, visibility=Visibility.LIVE)
        for pk in live.order_by("pk").values_list("pk", flat=True):
            ours, theirs = (self._events(answer, pk) for answer in answers)
            if self._choices(ours) != self._choices(theirs):  # perhaps only in a name since merged
                name_now = self._reading(second.film).name_now
                ours, theirs = with_names(ours, name_now), with_names(theirs, name_now)
            first, other = self._choices(ours), self._choices(theirs)
            for key in sorted(first.keys() & other.keys()):
                yield Compared(pk, *key, first[key], other[key])

    def _events(self, answer: LinkAnswer, sentence: int) -> tuple[Event, ...]:
        return self._translator.events(answer.events.get(str(sentence), ()), answer.schema_version)

    def _choices(self, events: tuple[Event, ...]) -> Choices:
        named = {(a.span, ""): frozenset(a.who) for event in events for a in event.arguments}
        return named | {
            (event.trigger, role): frozenset(characters_in(event, role))
            for event in events
            for role in empty_roles(event, self.project.schema)
        }


def share_agreed(compared: list[Compared]) -> Estimate | None:
    return share_of(sum(each.first == each.second for each in compared), len(compared))


def _reading(film: Film) -> Reading:
    return Reading(FilmText(film), edits_of(film))
