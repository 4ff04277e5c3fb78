"""Short scripts for the tests, written as Fountain."""

from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import dedent

from extraction.characters.cast import Edits
from extraction.characters.resolver import Resolver
from extraction.events import Argument, Event, Span
from extraction.schema import Schema, movie_schema
from extraction.screenplay.reading import read_script

OPENING = """
INT. DINER - NIGHT

NORA VANCE, 40, shakes the rain from her hat. OTTO wipes his hands.

NORA
Coffee.

OTTO
We're closed, Sheriff Vance.

Nora takes off her coat. Otto shakes his head.
"""


def resolve(text: str, edits: Edits | None = None, opening: str = OPENING) -> Resolver:
    with TemporaryDirectory() as folder:
        path = Path(folder, "film.fountain")
        path.write_text(f"{opening}\n{dedent(text)}", "utf-8")
        return Resolver(read_script(path), edits)


def place_of(resolver: Resolver, marked: str) -> tuple[int, Span]:
    """Where the words in brackets are, in the last element that has all of these words."""
    before, words, after = marked.replace("]", "[").split("[")
    texts = [element.text for element in resolver.elements]
    index = max(n for n, text in enumerate(texts) if before + words + after in text)
    start = texts[index].index(before + words + after) + len(before)
    return index, Span(start, start + len(words))


def who(resolver: Resolver, marked: str) -> tuple[str, ...]:
    return resolver.link(*place_of(resolver, marked)).characters


def linked(
    resolver: Resolver, type: str, trigger: str, schema: Schema | None = None, **roles: str
) -> Event:
    element, span = place_of(resolver, trigger)
    arguments = (Argument(role, place_of(resolver, words)[1]) for role, words in roles.items())
    event = Event(type, span, tuple(arguments))
    return resolver.link_events(element, 0, [event], schema or movie_schema())[0]
