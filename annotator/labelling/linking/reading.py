"""Give a film's text and its cast's edits to the resolver, and keep what it read."""

import hashlib
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import cast

import msgspec
from django.core.cache import caches

import extraction
from annotator.corpus.film_text import FilmText
from annotator.corpus.models import Film
from annotator.labelling.linking.layer import names_in
from annotator.labelling.linking.models import ConfirmedLinks
from extraction.characters.cast import Cast
from extraction.characters.resolver import Resolver
from extraction.characters.text import PlainElement, key_of
from extraction.events import events_from_json
from extraction.formats.archives import files_in
from extraction.screenplay.paragraphs import Kind

# Characters of text, about five feature scripts. A page would wait too long for more.
MAX_TEXT = 1_000_000


def edits_of(film: Film) -> dict[str, str]:
    return dict(film.cast_edits.order_by("pk").values_list("form", "meaning"))


def linked_names(film: Film) -> list[str]:
    """The names in its confirmed links. An import or a correction may leave one out of the cast."""
    rows = ConfirmedLinks.objects.filter(sentence__film=film).values_list("events", flat=True)
    return names_in(events_from_json(event for events in rows for event in events))


class Reading:
    """`element_of` maps each of the text's lines to its index among the resolver's elements."""

    def __init__(self, text: FilmText, edits: dict[str, str]) -> None:
        self.edits, self._edited = edits, set(map(key_of, edits))
        elements: list[PlainElement] = []
        self.element_of: list[int] = []
        for line in text.lines:
            number, heading = text.sections[line.section]
            if number and (not elements or elements[-1].scene != line.section):
                elements.append(PlainElement(Kind.HEADING, line.section, heading))
            self.element_of.append(len(elements))
            elements.append(PlainElement(line.kind, line.section, line.text))
        self.is_too_long = sum(len(element.text) for element in elements) > MAX_TEXT
        cues = (element for element in elements if element.kind == Kind.CUE)
        self._elements = tuple(cues if self.is_too_long else elements)
        self._begun: Future[Resolver] | None = None

    def begin(self, pool: Executor) -> None:
        """Have another process read the film, unless it is kept."""
        if not caches["films"].has_key(_key(self._elements, tuple(self.edits.items()))):
            with suppress(BrokenExecutor):
                self._begun = pool.submit(Resolver, self._elements, self.edits)

    @cached_property
    def resolver(self) -> Resolver:
        """Up to a second the first time. For too long a text, it reads only the cues."""
        edits = tuple(self.edits.items())
        if self._begun:
            with suppress(BrokenExecutor):  # that process was killed, so this one reads the film
                return _keep(_key(self._elements, edits), self._begun.result())
        return _resolver(self._elements, edits)

    @property
    def cast(self) -> Cast:
        return self.resolver.cast

    def name_now(self, stored: str) -> str | None:
        """Links keep the name that was confirmed, so that a merge can be undone.

        None: an admin took the character out. A name that the script has lost stays as it is.
        """
        return self.cast.find(stored) or (None if key_of(stored) in self._edited else stored)


@lru_cache(maxsize=4)
def _resolver(elements: tuple[PlainElement, ...], edits: tuple[tuple[str, str], ...]) -> Resolver:
    key = _key(elements, edits)
    kept = cast(Resolver | None, caches["films"].get(key))
    return kept or _keep(key, Resolver(elements, dict(edits)))


def _key(elements: tuple[PlainElement, ...], edits: tuple[tuple[str, str], ...]) -> str:
    """A hash of all that a resolver depends on, so that a kept one is never stale."""
    return hashlib.sha256(_code() + msgspec.msgpack.encode((elements, edits))).hexdigest()


def _keep(key: str, resolver: Resolver) -> Resolver:
    with suppress(OSError):  # on a full disk, the film is only read again
        caches["films"].set(key, resolver)
    return resolver


def forget_readings() -> None:
    """They hold the films' text, which must not outlast a deleted script."""
    caches["films"].clear()


@cache
def _code() -> bytes:
    library = Path(extraction.__file__).parent
    files = (
        path
        for name in ("characters", "screenplay", "screening")
        for path in files_in(library / name)
    )
    return b"".join(hashlib.sha256(p.read_bytes()).digest() for p in files if p.suffix != ".pyc")
