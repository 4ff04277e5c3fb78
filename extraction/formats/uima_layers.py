"""Find the events in a UIMA CAS: a span layer with slots, or with a relation layer on it."""

from collections.abc import Iterator
from operator import attrgetter
from pathlib import PurePath
from typing import Any

from extraction.attributes import is_known
from extraction.errors import InputError
from extraction.events import Span
from extraction.formats import standoff
from extraction.formats.documents import Document, sentences_in
from extraction.formats.entries import Context
from extraction.formats.names import NameMatcher, folded
from extraction.formats.relations import LabelledSpan, Relation, add_events
from extraction.formats.spellings import attributes_in

DKPRO = "de.tudarmstadt.ukp.dkpro.core.api"
SENTENCE, TOKEN = f"{DKPRO}.segmentation.type.Sentence", f"{DKPRO}.segmentation.type.Token"
METADATA = f"{DKPRO}.metadata.type.DocumentMetaData"
REAL_NAME = "The attribute "  # starts the description of a feature that we wrote
_STRUCTURE = (
    *("uima.", f"{DKPRO}.segmentation.", f"{DKPRO}.metadata.", "org.dkpro.core.api."),
    *("de.tudarmstadt.ukp.clarin.", "de.tudarmstadt.ukp.inception."),
)
_GRAMMAR = (f"{DKPRO}.lexmorph.", f"{DKPRO}.syntax.")
_LABELS = ("eventtype", "label", "type", "value", "role", "category", "kind", "class", "tag")


def document_in(cas: Any, context: Context) -> Document:
    if not isinstance(text := cas.sofa_string, str):
        raise InputError("This CAS has no text.")
    layers: dict[str, list[Any]] = {}
    for item in sorted(cas.select_all_fs(), key=attrgetter("xmiID")):
        layers.setdefault(item.type.name, []).append(item)
    title = next((item.get("documentTitle") for item in layers.get(METADATA, ())), None)
    sentences = sorted(Span(item.begin, item.end) for item in layers.get(SENTENCE, ()))
    name = PurePath(title).stem if title else context.stem
    document = Document(name, text, sentences or sentences_in(text))
    reader = _LayerReader(context)
    for layer, items in layers.items():
        if layer.startswith(_GRAMMAR):
            context.lose(f"layer {items[0].type.short_name} left out")
        elif not layer.startswith(_STRUCTURE):
            reader.add(cas.typesystem, items)
    # Where one layer holds the events, a label in another is no trigger, whatever it says.
    ours = cas.typesystem.contains_type("webanno.custom.EventArgumentsLink")
    if ours or any(mark.trigger for mark in reader.marks):
        reader.marks = [mark._replace(trigger=bool(mark.trigger)) for mark in reader.marks]
    add_events(document, reader.marks, [*reader.known_links()], context)
    _add_chains(document, reader.chains)
    return document


class _LayerReader:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.types = NameMatcher(context.schema.event_types if context.schema else ())
        self.marks: list[LabelledSpan] = []
        self.links: list[Relation] = []
        self.chains: list[Any] = []
        self.fillers: dict[str, Span] = {}

    def add(self, types: Any, items: list[Any]) -> None:
        layer = items[0].type
        features = {f.name: f for f in layer.all_features if f.name not in ("begin", "end", "sofa")}
        plain = [f for f in features.values() if types.is_primitive(f.rangeType)]
        label = self._label_feature(layer, plain, items)
        if "first" in features:
            self.chains += items
        elif {"Governor", "Dependent"} <= features.keys():
            for item in items:
                name = (label and item.get(label)) or ""
                self.links.append(Relation(_key(item.Governor), _key(item.Dependent), name))
        elif types.is_instance_of(layer, "uima.tcas.Annotation") and "next" not in features:
            slots = [f.name for f in features.values() if f not in plain]
            self._add_spans(items, label, [f for f in plain if f.name != label], slots)

    def _add_spans(
        self, items: list[Any], label: str | None, others: list[Any], slots: list[str]
    ) -> None:
        layer = items[0].type
        names = [(label and item.get(label)) or layer.short_name for item in items]
        has_slots = any(layer.get_feature(name).elementType for name in slots)
        expected = self.context.schema is None or any(map(self.types.find, names))
        are_events = has_slots and (expected or layer.short_name == "Event")
        for item, name in zip(items, names, strict=True):
            values = {_real_name(feature): item.get(feature.name) or None for feature in others}
            attributes = tuple(attributes_in({"attributes": values}).items())
            span = Span(item.begin, item.end)
            self.marks.append(LabelledSpan(_key(item), name, span, attributes, are_events or None))
            for slot in slots:
                value = item.get(slot)
                for filler in getattr(value, "elements", [value]) or ():
                    # A slot is a role and its target. Other features point at a span themselves.
                    role = getattr(filler, "role", None) or slot
                    if hasattr(target := getattr(filler, "target", filler), "begin"):
                        self.links.append(Relation(_key(item), _key(target), role))
                        self.fillers[_key(target)] = Span(target.begin, target.end)

    def _label_feature(self, layer: Any, plain: list[Any], items: list[Any]) -> str | None:
        """The feature that holds a span's type, or None if the layer's own name is the type."""
        texts = [f.name for f in plain if isinstance(_first_value(items, f.name), str)]
        for name in texts:
            if any(self.types.find(item.get(name) or "") for item in items):
                return str(name)
        if self.types.find(layer.short_name):
            return None
        rank = {name: place for place, name in enumerate(_LABELS)}
        options = (name for name in texts if not is_known(name))
        return min(options, key=lambda name: rank.get(folded(name), len(rank)), default=None)

    def known_links(self) -> Iterator[Relation]:
        """A slot may be filled from a layer that is otherwise not read, such as the tokens."""
        keys = {mark.key for mark in self.marks}
        for link in self.links:
            if link.target not in keys and (span := self.fillers.get(link.target)):
                keys.add(link.target)
                self.marks.append(LabelledSpan(link.target, standoff.UNTYPED, span, (), False))
            if link.source in keys and link.target in keys:
                yield link
            else:
                self.context.lose("relation left out, because it joins spans of an unread layer")


def _add_chains(document: Document, chains: list[Any]) -> None:
    at = {e.spans[0]: e.id for e in document.entities if not e.trigger}
    for chain in chains:
        members, link = dict[int, str](), chain.first
        type = getattr(link, "referenceRelation", None) or standoff.COREFERENCE
        while link is not None and id(link) not in members:
            if (span := Span(link.begin, link.end)) not in at:
                at[span] = _key(link)
                document.entities.append(standoff.Entity(at[span], standoff.UNTYPED, (span,)))
            members[id(link)], link = at[span], link.get("next")
        document.relations.append(standoff.Relation(type, tuple(members.values())))


def _key(item: Any) -> str:
    return f"T{getattr(item, 'xmiID', '')}"


def _first_value(items: list[Any], feature: str) -> object:
    return next((value for item in items if (value := item.get(feature)) is not None), None)


def _real_name(feature: Any) -> str:
    description = feature.description or ""
    is_ours = description.startswith(REAL_NAME)
    return str(description.removeprefix(REAL_NAME) if is_ours else feature.name)
