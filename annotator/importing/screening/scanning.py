"""Walk a project's sentences in short reads, so that memory stays flat and no lock is held."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec
from django.db.models import QuerySet

from annotator.core.rows import json_text
from annotator.corpus.initial_stage import stored_matches
from annotator.corpus.models import Origin, Sentence, Stage
from annotator.projects.models import Project
from extraction.screening.screen import Screen, Template
from extraction.screening.sieve import Sieve

CHUNK = 2500

Matches = list[tuple[str, int, int, int | None]]  # as `Sentence.matches` holds them


class Row(NamedTuple):
    id: int
    text: str
    matches: Matches | None
    digest: int
    split: str
    visibility: int
    stage: str
    origin: str
    lane: int


def chunks(sentences: QuerySet[Sentence], after: int = 0) -> Iterator[list[Row]]:
    names = [json_text(name) if name == "matches" else name for name in Row._fields]
    rows, decode = (
        sentences.order_by("pk").values_list(*names),
        msgspec.json.Decoder(Matches).decode,
    )
    while chunk := [
        tuple.__new__(Row, (pk, text, matches and decode(matches), *rest))
        for pk, text, matches, *rest in rows.filter(pk__gt=after)[:CHUNK]
    ]:
        yield chunk
        if len(chunk) < CHUNK:
            return
        after = chunk[-1].id


class Matcher:
    """Finds the matches of today's templates. Stored ones serve where no change can touch them."""

    def __init__(self, project: Project) -> None:
        rows = list(project.templates.order_by("pk"))
        self.templates = tuple(Template(row.type, row.pattern, row.pk) for row in rows)
        self.unapplied = {row.pk: row.unapplied for row in rows if row.unapplied}
        self._applied: dict[int | None, str] = {
            row.pk: row.type for row in rows if not row.unapplied
        }
        self._sieve = Sieve(t for t in self.templates if t.id in self.unapplied)
        self._screen = Screen(self.templates)

    def matches_in(self, rows: Sequence[Row]) -> list[Matches | None]:
        direct, none, unmatched = Origin.DIRECT.value, Origin.NONE.value, Stage.UNMATCHED.value
        found, type_of = [], self._applied.get
        for row, is_stale in zip(rows, self._sieve.passes([r.text for r in rows]), strict=True):
            for name, _, _, pk in row.matches or ():
                is_stale = is_stale or type_of(pk) != name
            # These came in without being screened.
            if is_stale or row.origin == direct or (row.origin == none and row.stage != unmatched):
                found.append(stored_matches(self._screen.matches(row.text)))
            else:
                found.append(row.matches)
        return found
