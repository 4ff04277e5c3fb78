"""A film's events as a sheet, and its interactions as an edge list."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from extraction.characters.interactions import LinkedSentence, characters_in, interactions
from extraction.characters.roles import person_roles
from extraction.events import Event
from extraction.formats.tables import Cells, write_csv_sheet
from extraction.schema import Schema

Table = tuple[list[str], Iterator[Cells]]  # the header and the rows


def character_cell(event: Event, role: str) -> str:
    return "; ".join(characters_in(event, role))


def attribute_cells(event: Event, schema: Schema) -> list[str]:
    """The event's value of each attribute, default or not. It is empty where one does not apply."""
    values, own = dict(event.attributes or ()), schema.attributes_of(event.type)
    return [values.get(name, own[name][0]) if name in own else "" for name in schema.attributes]


def event_table(sentences: Iterable[LinkedSentence], schema: Schema) -> Table:
    """A row for each event. Each role has a column of words, and a person role one of names."""
    people = {role for type in schema.event_types for role in person_roles(schema, type)}
    columns = ["id", "scene", "heading", "sentence", "type", "trigger"]
    for role in schema.roles:
        columns += [role, f"{role} character"] if role in people else [role]
    columns += [*schema.attributes, "implied roles", "links", "confidence"]

    def row(sentence: LinkedSentence, event: Event) -> Cells:
        text = sentence.text
        cells: Cells = [sentence.id, sentence.scene, sentence.heading, text, event.type]
        cells.append(text[slice(*event.trigger)])
        for role in schema.roles:
            cells.append("; ".join(text[slice(*a.span)] for a in event.arguments if a.role == role))
            cells += [character_cell(event, role)] if role in people else []
        cells += attribute_cells(event, schema)
        cells.append("; ".join(dict.fromkeys(each.role for each in event.implied or ())))
        cells.append("confirmed" if sentence.confirmed else "proposed")
        return [*cells, "" if event.confidence is None else round(event.confidence, 3)]

    return columns, (row(sentence, event) for sentence in sentences for event in sentence.events)


def edge_table(sentences: Iterable[LinkedSentence], schema: Schema) -> Table:
    """A row for each actor and target, since graph tools merge or drop parallel edges."""
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    confirmed: Counter[tuple[str, str]] = Counter()
    for actor, target, type, sentence in interactions(sentences, schema):
        counts[actor, target][type] += 1
        confirmed[actor, target] += sentence.confirmed
    types = [type for type in schema.event_types if len(person_roles(schema, type)) > 1]
    # Gephi reads "Type" as the edge's direction.
    columns = ["Source", "Target", "Type", "Weight", "Confirmed", *(f"{t} events" for t in types)]
    return columns, (
        [*pair, "Directed", seen.total(), confirmed[pair], *(seen[type] for type in types)]
        for pair, seen in sorted(counts.items(), key=lambda item: -item[1].total())
    )


def write_edges(path: Path, sentences: Iterable[LinkedSentence], schema: Schema) -> None:
    write_csv_sheet(path, *edge_table(sentences, schema))
