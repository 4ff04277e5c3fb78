"""The configuration that a network is built from. It is saved beside the weights."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields

from extraction.events import Json
from extraction.schema import Schema
from extraction.screening.pattern import Template

MAX_WIDTH = 64  # words in a span


@dataclass(frozen=True)
class ModelConfig:
    schema: Schema
    model: str
    encoder: str  # where the pretrained weights came from, or the name of the model's own encoder
    graph: str = "chain"
    concepts: str = "both"
    language: str = "en"
    parser: str | None = None
    parser_folder: str | None = None
    relations: tuple[str, ...] = ("next",)  # the first stands in for any that is not listed
    trigger_width: int = 3
    argument_width: int = 4
    # Whether spans with different labels overlap in the training sentences.
    triggers_overlap: bool = False
    arguments_overlap: bool = False
    # Whether their arguments may be mere punctuation or function words.
    bare_arguments: bool = field(default=False, repr=False)
    type_counts: tuple[int, ...] = ()  # of events in the training sentences
    # The same for each of the schema's `marked_values`. With any, there is an attribute head.
    value_counts: tuple[int, ...] = field(default=(), repr=False)
    width: int = 128  # of the layers on top of the encoder
    without: tuple[str, ...] = ()
    templates: tuple[Template, ...] = field(default=(), repr=False)  # whose matches it reads
    # The forms of the templates' words, so that the model needs no dictionary where it is used.
    word_forms: Mapping[str, Sequence[str]] = field(default_factory=dict, repr=False)
    # How many machine-labelled sentences it learnt from, by their source.
    taught_by: Mapping[str, int] = field(default_factory=dict, repr=False)

    def has(self, part: str) -> bool:
        return part not in self.without

    def uses_concepts(self, stage: str) -> bool:
        return self.graph != "none" and self.concepts in (stage, "both")

    def names(self) -> dict[str, list[str]]:
        """The name of each row in the weights called `by_type`, `by_role` and so on."""
        return {
            "by_type": list(self.schema.event_types),
            "by_role": list(self.schema.roles),
            "by_concept": list(self.schema.concepts),
            "by_value": list(map(repr, self.schema.marked_values())),
            "by_relation": list(self.relations),
        }

    def to_json(self) -> Json:
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        return {**values, "schema": self.schema.to_json()}

    @classmethod
    def from_json(cls, raw: Json) -> "ModelConfig":
        tuples = {name: tuple(value) for name, value in raw.items() if isinstance(value, list)}
        tuples["templates"] = tuple(Template(*each) for each in raw.get("templates", ()))
        return cls(**{**raw, **tuples, "schema": Schema.from_json(raw["schema"])})
