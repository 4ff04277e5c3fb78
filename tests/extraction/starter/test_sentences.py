from collections import Counter

import pytest

from extraction.errors import InputError
from extraction.events import Argument, Event, Span
from extraction.schema import movie_schema
from extraction.starter.lines import SHIPPED
from extraction.starter.marks import parse_marked, read_marked
from extraction.validation import check_schema
from extraction.words import word_spans


def test_marks_become_offsets_in_the_plain_text():
    text, events = parse_marked("[Zoë|1Attacker,2Traveler] [fires|1=Fire] and [runs|2=Travel].")
    assert text == "Zoë fires and runs."
    assert events == (
        Event("Exchange of Fire", Span(4, 9), (Argument("Attacker", Span(0, 3)),)),
        Event("Travel", Span(14, 18), (Argument("Traveler", Span(0, 3)),)),
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("[Mia|Attacker] waits.", "no trigger"),
        ("[hits|=Fight] and [kicks|=Fight]", "same number"),
        ("[Mia hits Rex.", "not closed"),
        ("[hits|=Fight!]", "not a label"),
    ],
)
def test_a_faulty_line_is_named(line, cause):
    with pytest.raises(InputError, match=cause):
        parse_marked(line)


def test_a_folder_without_sentences_is_named(tmp_path):
    with pytest.raises(InputError, match=r"no \.txt files"):
        read_marked(tmp_path)


def test_the_shipped_sentences_keep_to_the_schema_and_cover_it():
    schema, sentences = movie_schema(), read_marked(SHIPPED)
    assert len({sentence.text for sentence in sentences}) == len(sentences)
    for sentence in sentences:
        check_schema(sentence.events, schema)
        starts, ends = zip(*word_spans(sentence.text), strict=True)
        spans = [s for e in sentence.events for s in (e.trigger, *(a.span for a in e.arguments))]
        assert all(span.start in starts and span.end in ends for span in spans), sentence.text
    events = [event for sentence in sentences for event in sentence.events]
    types = Counter(event.type for event in events)
    roles = Counter(argument.role for event in events for argument in event.arguments)
    assert min(types[name] for name in schema.event_types) >= 100
    assert min(roles[name] for name in schema.roles) >= 50
