"""Write UIMA CAS for INCEpTION: a file for each document, and the type system that they share."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from extraction.events import SPLITS, Json, Sentence, Span
from extraction.formats.assembling import Assembled, assemble, checksum, with_stems
from extraction.formats.native import Splits
from extraction.formats.records import json_line, write_lines
from extraction.formats.report import Lose, Report
from extraction.formats.sources import INDEX
from extraction.formats.tokens import Tokens
from extraction.formats.uima_layers import DKPRO, METADATA, REAL_NAME, SENTENCE, TOKEN
from extraction.schema import Schema

EVENT, ENTITY, RELATION = (f"webanno.custom.{name}" for name in ("Event", "Entity", "Relation"))
SLOT = f"{EVENT}ArgumentsLink"  # INCEpTION names a slot's type for its layer and feature
CHAIN, LINK = (f"{DKPRO}.coref.type.Coreference{name}" for name in ("Chain", "Link"))
_STRING = "uima.cas.String"
_NOT_XML = re.compile("[\x00-\x08\x0e-\x1b\ufffe\uffff]|([\x0b\x0c\x1c-\x1f])")
_TAKEN = {"label", "arguments", "begin", "end", "sofa", "type", "self", "get", "set", "value"}


def _write(folder: Path, splits: Splits, schema: Schema, report: Report, suffix: str) -> None:
    writer = _Writer(schema, report, suffix)
    writer.types.to_xml(folder / "TypeSystem.xml")
    for split in SPLITS:
        (folder / split).mkdir()
        listed = writer.write_files(folder / split, splits(split))
        write_lines(folder / split / INDEX, map(json_line, listed))


write_xmi = partial(_write, suffix=".xmi")
write_json = partial(_write, suffix=".json")


class _Writer:
    def __init__(self, schema: Schema, report: Report, suffix: str) -> None:
        self.schema, self.report, self.suffix = schema, report, suffix
        self.features: dict[str, str] = {}
        for number, name in enumerate(schema.attributes, 1):
            plain = re.fullmatch("[A-Z][A-Za-z0-9]*", name) and name.lower() not in _TAKEN
            self.features[name] = name if plain else f"attribute{number}"
        self.types = _type_system(self.features)

    def write_files(self, folder: Path, sentences: Iterable[Sentence]) -> Iterator[Json]:
        for stem, document in with_stems(assemble(sentences, self.report)):
            lose, path = self.report.loser(stem), folder / f"{stem}{self.suffix}"
            if self.suffix == ".xmi" and _NOT_XML.search(document.text):
                lose("text whose control characters are replaced, because XML cannot hold them")
                text = _NOT_XML.sub(lambda found: " " if found[1] else "\ufffd", document.text)
                document = replace(document, text=text)
            cas = self._cas(document, path.name, lose)
            (cas.to_xmi if self.suffix == ".xmi" else cas.to_json)(path)
            yield {"file": stem, "crc32": checksum(document.text), **document.listing()}

    def _cas(self, document: Assembled, title: str, lose: Lose) -> Any:
        from cassis import Cas

        cas = Cas(self.types, sofa_string=document.text, sofa_mime="text")

        def add(type: str, span: Span, **features: Any) -> Any:
            cas.add(item := self._new(type, begin=span.start, end=span.end, **features))
            return item

        add(METADATA, Span(0, len(document.text)), documentTitle=title, documentId=title)
        tokens = Tokens(document.as_one(), lose, document.edges())
        for span, _ in document.rows:
            add(SENTENCE, span)
        for start, end in zip(tokens.starts, tokens.ends, strict=True):
            add(TOKEN, Span(start, end))
        entities: dict[str, Any] = {}
        at: dict[Span, Any] = {}
        for entity in document.continuous_entities(lose):
            item = add(ENTITY, entity.spans[0], label=entity.type)
            entities.setdefault(entity.id, item)
            at.setdefault(entity.spans[0], item)
        for event in tokens.events:
            slots = []
            for argument in event.arguments:
                if (span := argument.span) not in at:
                    at[span] = add(ENTITY, span, label=self.schema.roles[argument.role])
                slots.append(self._new(SLOT, role=argument.role, target=at[span]))
            values = {self.features[name]: value for name, value in event.attributes or ()}
            # Others' scripts load this with cassis, which fails on an empty array in JSON.
            arguments = self._new("uima.cas.FSArray", elements=slots) if slots else None
            add(EVENT, event.trigger, label=event.type, arguments=arguments, **values)
        anchors = {entity.id: entity.spans[0] for entity in document.entities}
        for relation in document.relations:
            spans = [anchors[member] for member in relation.members]
            if not relation.roles:
                link = None
                for span in reversed(spans):
                    link = add(LINK, span, next=link, referenceRelation=link and relation.type)
                cas.add(self._new(CHAIN, first=link))
            elif all(member in entities for member in relation.members):
                source, target = (entities[member] for member in relation.members)
                add(RELATION, spans[1], Governor=source, Dependent=target, label=relation.type)
            else:
                lose("relation of an event left out, because a relation layer joins one span layer")
        return cas

    def _new(self, type: str, **features: Any) -> Any:
        return self.types.get_type(type)(**features)


def _type_system(attributes: dict[str, str]) -> Any:
    from cassis import TypeSystem

    types = TypeSystem()

    def declare(name: str, parent: str = "uima.tcas.Annotation", **features: str) -> Any:
        type = types.create_type(name, parent)
        for feature, range in features.items():
            types.create_feature(type, feature, range)
        return type

    declare(METADATA, "uima.tcas.DocumentAnnotation", documentTitle=_STRING, documentId=_STRING)
    declare(SENTENCE)
    declare(TOKEN)
    declare(ENTITY, label=_STRING)
    declare(RELATION, Governor=ENTITY, Dependent=ENTITY, label=_STRING)
    declare(SLOT, "uima.cas.TOP", role=_STRING, target=ENTITY)
    declare(LINK, next=LINK, referenceType=_STRING, referenceRelation=_STRING)
    declare(CHAIN, "uima.cas.AnnotationBase", first=LINK)
    event = declare(EVENT, label=_STRING)
    types.create_feature(
        event, "arguments", "uima.cas.FSArray", elementType=SLOT, multipleReferencesAllowed=False
    )
    for name, feature in attributes.items():
        types.create_feature(event, feature, _STRING, description=f"{REAL_NAME}{name}")
    return types
