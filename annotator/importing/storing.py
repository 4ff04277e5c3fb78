"""Store one script, or one file of sentences, hidden. The caller holds the import lock."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from annotator.core.rows import draft, insert, insert_values, paced
from annotator.corpus.initial_stage import place_as_duplicate
from annotator.corpus.models import Film, Paragraph, Scene, Script, Sentence, Stage
from annotator.importing.duplicates import place_new
from annotator.importing.rereading import READER
from annotator.projects.models import Project
from extraction import events
from extraction.messages import counted
from extraction.screening.screen import Screen
from extraction.screenplay import paragraphs as read
from extraction.screenplay.conventions import parse_heading
from extraction.screenplay.paragraphs import Kind


@dataclass
class StoredCounts:
    stages: Counter[str] = field(default_factory=Counter)
    displaced: list[int] = field(default_factory=list)  # digests for `resolve_duplicates`
    with_events: int = 0

    def summary(self) -> str:
        total, repeats = self.stages.total(), self.stages[Stage.DUPLICATE]
        queued = total - repeats - self.stages[Stage.UNMATCHED]
        text = f"{counted(total, 'sentence')}, {queued:,} queued"
        return f"{text}, {counted(repeats, 'repeat')} left out" if repeats else text


def labelled_kinds(project: Project) -> tuple[Kind, ...]:
    return (Kind.ACTION, Kind.DIALOGUE) if project.include_dialogue else (Kind.ACTION,)


def script_digest(paragraphs: Iterable[read.Paragraph]) -> str:
    """The same for the same words, whatever the file's name, format, encoding or margins."""
    story = "".join(p.text for p in paragraphs if p.kind is not Kind.OTHER)
    return READER + hashlib.sha256(story.replace(" ", "").encode()).hexdigest()[len(READER) :]


def new_scene(script: Script, number: int, heading: str) -> Scene:
    _, place, time = parse_heading(heading)
    return Scene(script=script, number=number, heading=heading, place=place, time_of_day=time)


def new_sentence(script: Script, film: Film, text: str, **fields: object) -> Sentence:
    ids = {"project_id": script.project_id, "script_id": script.pk, "film_id": film.pk}
    return draft(
        Sentence, text=text, split=film.split, visibility=script.visibility, **ids, **fields
    )


def store_script(
    script: Script,
    film: Film,
    paragraphs: Sequence[read.Paragraph],
    cuts: Sequence[tuple[int, int, str]],
    screen: Screen | None,
    reread: Mapping[str, int] | None = None,
) -> StoredCounts:
    """`reread` has the texts that an earlier draft holds in another form, with its digest."""
    headings = ["", *(p.text for p in paragraphs if p.kind is Kind.HEADING)]
    insert([new_scene(script, number, heading) for number, heading in enumerate(headings)])
    scenes = list(script.scenes.order_by("number").values_list("pk", flat=True))
    insert_values(
        Paragraph,
        ["script_id", "scene_id", "position", "kind", "text"],
        ((script.pk, scenes[p.scene], at, str(p.kind), p.text) for at, p in enumerate(paragraphs)),
    )
    places = list(script.paragraphs.order_by("position").values_list("pk", "scene"))
    counts = StoredCounts()
    for part in paced(cuts):
        sentences = [
            new_sentence(
                script, film, text, start=start, paragraph_id=places[at][0], scene_id=places[at][1]
            )
            for at, start, text in part
        ]
        _store(script.project, sentences, screen, counts, reread)
    return counts


def store_rows(
    script: Script,
    rows: Iterator[events.Sentence],
    films_for: Callable[[list[events.Sentence]], dict[str, Film]],
    screen: Screen | None,
    progress: Callable[[int], None],
) -> StoredCounts:
    counts = StoredCounts()
    for chunk in paced(row for row in rows if row.text.strip()):
        films = films_for(chunk)
        sentences = [
            new_sentence(
                script, films[row.document], row.text, key=row.id, extra=dict(row.extra) or None
            )
            for row in chunk
        ]
        _store(script.project, sentences, screen, counts)
        counts.with_events += sum(bool(row.events) for row in chunk)
        progress(counts.stages.total())
    return counts


def _store(
    project: Project,
    sentences: list[Sentence],
    screen: Screen | None,
    counts: StoredCounts,
    reread: Mapping[str, int] | None = None,
) -> None:
    new = []
    for sentence in sentences:
        if reread and sentence.text in reread:
            place_as_duplicate(sentence, screened=bool(screen))
            sentence.digest = reread[sentence.text]  # so it takes over if that form is archived
        else:
            new.append(sentence)
    counts.displaced += place_new(new, project, screen)
    counts.stages.update(sentence.stage for sentence in sentences)
    insert(sentences)
