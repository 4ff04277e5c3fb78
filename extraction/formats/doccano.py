"""doccano's JSON Lines export of a sequence-labelling project with relations."""

from collections.abc import Iterator

from extraction.errors import InputError
from extraction.events import Json, Span
from extraction.formats.entries import Context, Entry, other_keys
from extraction.formats.records import need, objects
from extraction.formats.relations import (
    CODE_POINTS,
    LabelledSpan,
    Relation,
    conversions,
    labelled_text,
)
from extraction.words import word_spans

_KEYS = {"entities", "relations", "label", "labels", "Comments"}


def read(record: Json, context: Context) -> Iterator[Entry]:
    # Older versions call the text "data".
    key = "data" if "text" not in record and "data" in record else "text"
    text = need(record, key, str)
    marks = _in_code_points(text, list(_marks(record)), context)
    links = [
        Relation(str(item.get("from_id")), str(item.get("to_id")), need(item, "type", str))
        for item in objects(record, "relations")
    ]
    if not marks:
        context.lose("row with no span read as “no event” (doccano does not say if it was seen)")
    if record.get("Comments"):
        context.lose("row's comments left out")
    document = labelled_text(context.name(record.get("id")), text, marks, links, context)
    shared = {**other_keys(record, {key, *_KEYS}), "document": record.get("document")}
    yield from document.entries(shared, context.lose)


def _marks(record: Json) -> Iterator[LabelledSpan]:
    # A project without relations lists its spans as [start, end, label].
    key = next((key for key in ("entities", "label", "labels") if key in record), "entities")
    for number, item in enumerate(need(record, key, list)):
        match item:
            case {"start_offset": int(start), "end_offset": int(end), "label": str(label)}:
                yield LabelledSpan(str(item.get("id", number)), label, Span(start, end))
            case [int(start), int(end), str(label)]:
                yield LabelledSpan(str(number), label, Span(start, end))
            case _:
                raise InputError(f"Each of '{key}' needs a start_offset, end_offset and label.")


def _in_code_points(text: str, marks: list[LabelledSpan], context: Context) -> list[LabelledSpan]:
    """doccano keeps the offsets of whatever made a span, and no words to check them by."""
    options = list(conversions(text, marks))
    if len(options) == 1:
        return marks
    words = word_spans(text)
    starts, ends = {word.start for word in words}, {word.end for word in words}

    def fit(option: tuple[str, list[LabelledSpan]]) -> tuple[int, bool]:
        edges = sum((mark.span.start in starts) + (mark.span.end in ends) for mark in option[1])
        return edges, option[0] == "UTF-16 units"  # on a tie, what its editor writes

    unit, best = max(options, key=fit)
    if unit != CODE_POINTS:
        context.lose(f"row's offsets converted from {unit}")
    return best
