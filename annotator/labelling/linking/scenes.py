"""Which scenes have links to confirm, film by film."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from django.db.models import Count, Max

from annotator.core.revisions import revision_of
from annotator.core.rows import streamed
from annotator.corpus.film_text import Entry
from annotator.corpus.models import Film, Sentence, Stage
from annotator.labelling.linking.film_events import FilmEvents
from annotator.labelling.linking.layer import choices_in
from annotator.labelling.linking.models import LinkProgress
from annotator.labelling.models import Label
from annotator.projects.models import Project
from annotator.projects.versions import Translator
from extraction.schema import Schema

MAX_CHOICES = 26  # each has a letter of its own, so a scene with more comes in parts
SCREEN_CHOICES = 10  # short scenes share a page, up to about as many as fit on a screen
MAX_GAP = 60  # sentences between two scenes that share a page
FILMS_AT_ONCE = 8  # that one request reads to count their scenes
SENTENCES_AT_ONCE = 5000  # after which it reads no further film

_BEING_LABELLED = (Stage.FILTER, Stage.ANNOTATE, Stage.ADJUDICATE)


def accepted_events(project: Project, film: Film) -> FilmEvents:
    """The film with all its accepted labels. The caller records who sees them."""
    text = FilmEvents(film, Translator(project))
    text.add_events(text.labels(), suggestions=False)
    return text


def scenes_of(text: FilmEvents) -> Iterator[list[Entry]]:
    for _, lines in groupby(text.lines, lambda line: line.section):
        yield [entry for line in lines for entry in line.entries]


def in_parts(entries: Iterable[Entry], schema: Schema) -> list[list[Entry]]:
    """Those of a scene's sentences that could have links, cut to fit the keyboard."""
    parts: list[list[Entry]] = []
    room = 0
    for entry in entries:
        if choices := choices_in(entry.events, schema):
            if choices > room:
                parts.append([])
                room = MAX_CHOICES
            parts[-1].append(entry)
            room -= choices
    return parts


def waiting_scenes(text: FilmEvents) -> list[list[Entry]]:
    """The sentences to confirm, by scene. Scenes that are still being labelled go last."""
    scenes = sorted(scenes_of(text), key=lambda s: any(e.stage in _BEING_LABELLED for e in s))
    return [
        part
        for scene in scenes
        for part in in_parts((e for e in scene if not text.is_confirmed(e)), text.schema)
    ]


def on_pages(scenes: Iterable[list[Entry]], schema: Schema) -> list[list[Entry]]:
    """Join short scenes that follow each other, since most scenes have only an event or two."""
    pages: list[list[Entry]] = []
    room = 0
    for scene in filter(None, scenes):
        choices = sum(choices_in(entry.events, schema) for entry in scene)
        if choices > room or not 0 < scene[0].position - pages[-1][-1].position <= MAX_GAP:
            pages.append([])
            room = SCREEN_CHOICES
        pages[-1] += scene
        room -= choices
    return pages


class Progress:
    """The stored counts of waiting scenes, and the films whose labels have changed since."""

    def __init__(self, project: Project) -> None:
        self.project, self._revisions = project, _label_revisions(project)
        stored = LinkProgress.objects.filter(film__project=project)
        self.waiting = {
            film: waiting
            for film, revision, waiting in stored.values_list("film", "revision", "waiting")
            if self._revisions.get(film) == revision
        }

    @property
    def uncounted(self) -> list[int]:
        return sorted(self._revisions.keys() - self.waiting.keys())

    def count_more(self) -> None:
        read = 0
        for film in Film.objects.filter(pk__in=self.uncounted[:FILMS_AT_ONCE]):
            text = accepted_events(self.project, film)
            self.note(film, len(waiting_scenes(text)))
            if (read := read + len(text.entries)) >= SENTENCES_AT_ONCE:
                return

    def note(self, film: Film, waiting: int) -> None:
        if self.waiting.get(film.pk) != waiting:
            self.waiting[film.pk] = waiting
            counted = {"revision": self._revisions[film.pk], "waiting": waiting}
            LinkProgress.objects.update_or_create(counted, film=film)


def count_again(film_ids: Iterable[int]) -> None:
    """Call it when links change. A change of labels shows in their revision."""
    LinkProgress.objects.filter(film__in=film_ids).delete()


def _label_revisions(project: Project) -> dict[int, str]:
    """For each film with a label, its own or a repeat's, a hash that changes when those do."""
    labels = Label.objects.live(project).values_list("sentence__film").order_by()
    own = labels.annotate(count=Count("*"), latest=Max("at"))
    facts = defaultdict(list, {film: [(count, latest)] for film, count, latest in own})
    # Each text is looked up once, since "Beat." may have thousands of repeats.
    repeats = Sentence.objects.live(project).filter(stage=Stage.DUPLICATE)
    live = Sentence.objects.live_by_id(project.pk)
    twins = live.filter(digest__in=repeats.values("digest"), label__isnull=False)
    times = dict(twins.order_by("-pk").values_list("digest", "label__at"))
    counts = repeats.values_list("film", "digest").annotate(Count("pk")).order_by("film", "digest")
    for film, digest, count in streamed(counts):
        if digest in times:
            facts[film].append((count, times[digest]))
    schema = project.schema_version
    return {
        film: revision_of({"labels": str(each), "schema": schema}) for film, each in facts.items()
    }
