"""Predict a script's events and link them, and write the result in a form for people to read."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from extraction.characters.interactions import LinkedSentence
from extraction.characters.page import page_data, page_html
from extraction.characters.resolver import Resolver
from extraction.characters.tables import event_table, write_edges
from extraction.events import Sentence
from extraction.formats.tables import write_csv_sheet, write_excel_sheet
from extraction.schema import Schema
from extraction.screenplay.paragraphs import Kind
from extraction.screenplay.reading import read_script
from extraction.sources import action_sentences

Predict = Callable[[Iterable[Sentence]], Iterable[Sentence]]


@dataclass(frozen=True)
class LinkedFilm:
    title: str
    sentences: Iterable[Sentence]
    headings: dict[int, str]  # by scene

    def places(self) -> Iterable[LinkedSentence]:
        for each in self.sentences:
            scene = number if isinstance(number := each.extra.get("scene"), int) else 0
            heading = self.headings.get(scene, "")
            yield LinkedSentence(each.id, scene, heading, each.text, each.events, suggested=True)


def link_script(path: Path, predict: Predict, schema: Schema) -> LinkedFilm:
    paragraphs = read_script(path)
    placed = list(action_sentences(path, paragraphs))
    predicted = predict(sentence for _, _, sentence in placed)
    resolver = Resolver(paragraphs)
    sentences = [
        replace(sentence, events=resolver.link_events(element, start, sentence.events, schema))
        for (element, start, _), sentence in zip(placed, predicted, strict=True)
    ]
    headings = {each.scene: each.text for each in paragraphs if each.kind is Kind.HEADING}
    return LinkedFilm(path.stem, sentences, headings)


def write_films(path: Path, format: str, films: Iterable[LinkedFilm], schema: Schema) -> None:
    """A sheet takes any number of films. A page and an edge list take one."""
    if format in ("csv", "xlsx"):
        write = write_csv_sheet if format == "csv" else write_excel_sheet
        write(path, *event_table((place for film in films for place in film.places()), schema))
        return
    (film,) = films
    if format == "edges":
        write_edges(path, film.places(), schema)
    else:
        data = page_data(film.title, film.places(), schema, max(film.headings, default=0))
        path.write_text(page_html(data), "utf-8", "replace", newline="\n")
