"""Confirmed links on their way into an export, and back from an imported file."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from django.db.models import QuerySet

from annotator.core.rows import among
from annotator.corpus.film_text import FilmText
from annotator.corpus.models import Film, Paragraph, Sentence, Stage, Visibility
from annotator.labelling.accepted import Accepted
from annotator.labelling.linking.layer import as_confirmed, names_in, overlay, with_names
from annotator.labelling.linking.models import CastEdit, ConfirmedLinks
from annotator.labelling.linking.reading import Reading, edits_of, linked_names
from annotator.labelling.linking.scenes import count_again
from annotator.projects.models import Project
from extraction import events as native
from extraction.characters.text import key_of, normal
from extraction.events import MAX_CHARACTER_NAME, Event


class ExportedLinks:
    """Adds links to the accepted labels of an export, under the names that the casts now have."""

    def __init__(self, accepted: Accepted) -> None:
        self.accepted, self.sentences = accepted, 0
        self._names: dict[int, dict[str, str | None]] = {}

    def add_to(self, rows: Mapping[int, native.Sentence]) -> dict[int, native.Sentence]:
        linked, schema = dict(rows), self.accepted.project.schema
        stored = ConfirmedLinks.objects.filter(pk__in=among(rows))
        for pk, film, events, version in stored.values_list(
            "pk", "sentence__film", "events", "schema_version"
        ):
            confirmed = self.accepted.events(events, version)
            confirmed = with_names(confirmed, self._names_now(film, names_in(confirmed)).get)
            linked[pk] = replace(rows[pk], events=overlay(rows[pk].events, confirmed, schema))
            self.sentences += bool(names_in(linked[pk].events))
        return linked

    def _names_now(self, film_id: int, names: list[str]) -> dict[str, str | None]:
        """Rows come in any order of films, so only each film's names are kept, not its text."""
        if not self._names.setdefault(film_id, {}).keys() >= set(names):
            film = Film.objects.get(pk=film_id)
            name_now = Reading(FilmText(film), edits_of(film)).name_now
            self._names[film_id] = {n: name_now(n) for n in (*names, *linked_names(film))}
        return self._names[film_id]


def linked_repeats(project: Project) -> QuerySet[Sentence]:
    """Repeats with links of their own. An export holds their text once, with its first place's."""
    links = ConfirmedLinks.objects.values("sentence")
    repeats = Sentence.objects.by_id(project.pk).filter(pk__in=links, stage=Stage.DUPLICATE)
    return repeats.filter(visibility=Visibility.LIVE)


def importable(events: Iterable[Event]) -> list[Event]:
    """The events with links that a person confirmed. A link with a confidence is a proposal."""
    return [
        event
        for event in events
        if names_in([event])
        and all(argument.link_confidence is None for argument in event.arguments)
        and all(each.confidence is None for each in event.implied or ())
    ]


def store_imported(project: Project, rows: Iterable[tuple[Sentence, Sequence[Event]]]) -> None:
    """In the caller's transaction. Links that a person confirmed in this project stay."""
    linked = {s: own for s, events in rows if (own := importable(events))}
    if not linked:
        return
    ConfirmedLinks.objects.filter(sentence__in=linked, answer=None).delete()
    ConfirmedLinks.objects.bulk_create(
        (
            ConfirmedLinks(
                sentence=sentence,
                events=[event.to_json() for event in as_confirmed(events, project.schema)],
                schema_version=project.schema_version,
            )
            for sentence, events in linked.items()
        ),
        ignore_conflicts=True,
    )
    films = {sentence.film_id for sentence in linked}
    count_again(films)
    # With no script to go by, the file's names are the cast, and none may be merged by a guess.
    scripted = {film for film in films if Paragraph.objects.filter(script__film=film).exists()}
    names = {
        (sentence.film_id, normal(name)[:MAX_CHARACTER_NAME])
        for sentence, events in linked.items()
        for name in names_in(events)
        if sentence.film_id not in scripted and key_of(name)
    }
    edits = (CastEdit(film_id=film, form=name, meaning=name) for film, name in sorted(names))
    CastEdit.objects.bulk_create(edits, ignore_conflicts=True)
