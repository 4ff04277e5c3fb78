"""The attributes that labelled files use and the project lacks, as an offer to add them."""

from typing import TypedDict

from annotator.importing.label_report import LabelPreviewJson
from extraction.attributes import negates
from extraction.formats.report import Report
from extraction.formats.spellings import values_for
from extraction.schema import Schema


class MissingAttributeJson(TypedDict):
    """`name`, `values` and `types` are what the schema change `add_attribute` takes."""

    name: str
    values: list[str]
    types: list[str]  # empty for every type
    events: int  # that have it in the files
    negated: int  # how many of those are left out without it


class PreviewWithOfferJson(LabelPreviewJson):
    missing_attributes: list[MissingAttributeJson]


def missing_attributes(report: Report, schema: Schema) -> list[MissingAttributeJson]:
    offers: dict[str, MissingAttributeJson] = {}
    for (type, name, value), count in report.lacking.items():
        values = list(schema.attributes.get(name) or values_for(name, [value]))
        new = MissingAttributeJson(name=name, values=values, types=[], events=0, negated=0)
        offer = offers.setdefault(name, new)
        if value not in offer["values"]:
            offer["values"].append(value)
        if name in schema.attribute_types and type in schema.event_types:
            offer["types"] = list(dict.fromkeys([*offer["types"], type]))
        offer["events"] += count
        offer["negated"] += count if negates([(name, value)]) else 0
    return sorted(offers.values(), key=lambda offer: (-offer["negated"], -offer["events"]))
